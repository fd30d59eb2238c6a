/* The size of LDS for a probe that gives none. */
#ifndef PROBE_DEFAULT_LDS_H
#define PROBE_DEFAULT_LDS_H

#include "probe/body.h"
#include "probe/probe.h"

/* 4096 bytes, or as many as a workgroup of `lanes` needs for the private addresses in v1 or v2, if
 * the body reaches LDS through them or through what it computes from them. */
uint32_t default_lds(const struct body *body, uint32_t lanes);

/* The size that the probe gives, or else the default. It may have to assemble the body. */
uint32_t probe_lds(const cop_probe *probe);

/* Fills in the defaults of a probe that could not be patched, for its record. The size of LDS stays
 * open where it depends on the body. */
void probe_complete_refused(cop_probe *probe);

#endif
