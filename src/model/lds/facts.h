/* Facts of the DS instructions that the model shares with the lane maps and the bank conflicts. */
#ifndef MODEL_LDS_FACTS_H
#define MODEL_LDS_FACTS_H

#include "isa/insn.h"

/* The alignment that suits an access of so many bytes a lane. Three words take the room of four. */
static inline uint32_t ds_alignment(uint32_t bytes) {
    return bytes == 12 ? 16 : bytes;
}

/* The lanes among which a permute chooses. On gfx10 and gfx11, each half of a wave64 stands alone.
 */
static inline unsigned ds_permute_span(struct isa isa) {
    return target_in(isa.target, ANY_GFX10 | GFX11XX) ? 32 : isa.wave;
}

#endif
