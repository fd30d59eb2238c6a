/* What the commands that predict bank conflicts read: addresses, and tables of phases. */
#ifndef CLI_ACCESS_OPTIONS_H
#define CLI_ACCESS_OPTIONS_H

#include "banks/access.h"
#include "cli/options/command.h"

/* Gives each active lane the expression's value, and warns of addresses that are misaligned or
 * beyond LDS. With `has_rows`, the expression may use the address that the lane has. */
enum exit_status load_lane_addresses(const char *expression, bool has_rows,
                                     struct lds_access *access);

/* Reads the file of --phases into `storage`, which the caller frees. Without that option, the
 * tables are the published ones. */
enum exit_status load_phase_tables(const struct arguments *arguments, struct buffer *storage,
                                   struct phase_tables *tables);

#endif
