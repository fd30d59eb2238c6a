/* The options that describe a probe, which several commands share. Each function prints its own
 * errors. */
#ifndef CLI_PROBE_OPTIONS_H
#define CLI_PROBE_OPTIONS_H

#include "cli/output/report.h"

#include <cop/probe.h>

extern const struct option_group body_options;    /* --insn, --body, --strict */
extern const struct option_group setting_options; /* --target, --lds, --wave, the modes... */
extern const struct option_group row_options;     /* --rows, --inputs, --outputs, --group... */

/* Whether a given option is one of a probe's settings, and if so with which value: a switch is "1".
 */
bool option_as_setting(struct given_option given, struct given_option *setting);

/* As cop_probe_set, but an "lds-fill" that is no pattern names a file. It prints nothing. */
bool probe_set_option(cop_probe *probe, const char *name, const char *value, cop_message *error);

static inline bool has_body(const struct arguments *arguments) {
    return argument(arguments, "insn") || argument(arguments, "body");
}

/* Each fills in its part of the probe from what is given. */
enum exit_status load_settings(const struct arguments *arguments, cop_probe *probe);
enum exit_status load_body(const struct arguments *arguments, cop_probe *probe);
enum exit_status load_rows(const struct arguments *arguments, cop_probe *probe);

/* The name of a given option that only a run can use, such as "rows"; NULL if there is none. */
const char *given_run_input(const struct arguments *arguments);

/* Refuses to read two things from it. `readers` counts those that only the command knows of. */
enum exit_status check_standard_input(const struct arguments *arguments, size_t readers);

/* That check, and then the settings, the body and the rows. */
enum exit_status load_probe(const struct arguments *arguments, cop_probe *probe);

/* The body, under the name that messages give it. */
struct source body_source(const struct arguments *arguments, const cop_probe *probe);

/* Reports a message on a probe: against its body if it has a line. */
enum exit_status report_probe_error(const struct source *body, const cop_message *error);

#endif
