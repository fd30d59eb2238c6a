/* Running probes on the model, through the public interface. */
#ifndef TESTS_SUPPORT_PROBES_H
#define TESTS_SUPPORT_PROBES_H

#include "support/shell.h"

#include <cop/run.h>

/* `settings` is like "target=gfx1100 wave=64"; in `body` and `rows`, " / " ends a line. `rows` may
 * be NULL. The probe lasts until the next call. */
cop_probe *make_probe(const char *settings, const char *body, const char *rows);

/* Runs such a probe. The record lasts until the next call. */
cop_record *run_on_model(const char *settings, const char *body, const char *rows);

/* A row as --format hex prints it, without the line end. The test fails if there is no result. */
const char *hex_row(const cop_record *record, size_t row);

/* All the warnings, or all the notes: "LINE: text; remedy", a line each. */
const char *warnings_of(const cop_record *record);
const char *notes_of(const cop_record *record);

#endif
