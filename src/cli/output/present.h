/* Showing one probe's result, in each of the formats. */
#ifndef CLI_PRESENT_H
#define CLI_PRESENT_H

#include "cli/options/backend_options.h"
#include "cli/options/probe_options.h"

extern const struct option_group format_options; /* --format, --svg */

struct presentation {
    const struct arguments *arguments;
    cop_runner *runner; /* that gave the result, for formats that run more probes */
    cop_record *record;
};

/* Checks --format before anything is run. */
enum exit_status check_format(const struct arguments *arguments);

/* Prints the result on standard output, and its error, warnings and notes on standard error. */
enum exit_status present(const struct presentation *presentation);

/* Gives a notice if the body has no instruction. */
bool tell_if_empty(const cop_probe *probe);

/* The formats that have files of their own. Each prints a record that has a result. */
enum exit_status format_table(const struct presentation *presentation);
enum exit_status format_map(const struct presentation *presentation);

/* "gfx1100, wave32, 4096 bytes of LDS, on the model (predicted, not measured)" */
void describe_run(cop_record *record, struct buffer *text);

/* Eight hex digits, with ?? for each undefined byte. */
char *put_value(char *out, cop_values values, size_t index);

#endif
