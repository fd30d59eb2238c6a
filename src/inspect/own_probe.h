/* Patching an object that cop made. It records its body, fill and dump, and its code depends on the
 * size of LDS, so all those must follow a patch. */
#ifndef INSPECT_OWN_PROBE_H
#define INSPECT_OWN_PROBE_H

#include "inspect/site.h"
#include "probe/program.h"

/* Whether the body that the kernel holds means the same in both wave sizes. */
bool own_probe_suits_any_wave(const struct code *code, const struct blob_layout *layout);

/* Brings the rest of `bytes` into step with their descriptor, with what `given` says of the fill
 * and the dump, and with the `written` words of a new body at `site`. */
bool own_probe_refresh(struct buffer *bytes, const cop_probe *given, struct site site,
                       size_t written, cop_message *error);

#endif
