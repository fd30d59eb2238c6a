/* Warnings on a body. It still runs as written. */
#ifndef PROBE_LINT_H
#define PROBE_LINT_H

#include "probe/body.h"

enum { LINT_MAX_STEPS = 4096 };

/* Adds warnings of missing waits, an unset M0, hazards and undecoded words, along every path
 * through the body. `m0_is_set` says whether the code before the body may have set M0. */
void lint_body(struct body *body, bool m0_is_set);

/* Warns of an s_endpgm, which in a probe loses the results. */
void lint_early_end(struct body *body);

/* Warns where v1 or v2, as the probe kernel sets them for `lanes` lanes, reach beyond LDS. */
void lint_private_addresses(struct body *body, uint32_t lanes, uint32_t lds);

/* Puts the warnings in the order of their lines. With `strict`, the first becomes the error. */
bool lint_conclude(struct messages *warnings, bool strict, cop_message *error);

#endif
