/* Sequences that the hardware runs wrongly unless a NOP or a wait parts them. The rules are those
 * of LLVM's GCNHazardRecognizer and SIInsertWaitcnts. */
#ifndef PROBE_HAZARDS_H
#define PROBE_HAZARDS_H

#include "probe/body.h"

enum { WITH_HAZARDS = ANY_GFX9 | GFX101X | GFX125X };

/* Warns of the hazards that start at a step. `warned` is as in struct walk. */
void hazards_check_from(struct body *body, size_t index, bool *warned);

#endif
