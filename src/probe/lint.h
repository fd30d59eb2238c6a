/* Warnings on a body. It still runs as written. */
#ifndef PROBE_LINT_H
#define PROBE_LINT_H

#include "probe/body.h"

/* Adds what the analysis finds, and a warning of undecoded words. A patch lies within code that is
 * not known, which may have set M0. `may_replay` says whether XNACK may be on. */
void lint_body(struct body *body, bool is_patch, bool may_replay);

/* Warns of an s_endpgm, which in a probe loses the results. */
void lint_early_end(struct body *body);

/* Warns where v1 or v2, as the probe kernel sets them for `lanes` lanes, reach beyond LDS. It
 * must follow lint_body. */
void lint_private_addresses(struct body *body, uint32_t lanes, uint32_t lds);

#endif
