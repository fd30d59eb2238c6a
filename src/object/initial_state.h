/* Where a descriptor asks the hardware to put a wave's first values. Source: LLVM's AMDGPUUsage. */
#ifndef OBJECT_INITIAL_STATE_H
#define OBJECT_INITIAL_STATE_H

#include "object/descriptor.h"

/* The first user SGPRs, by their bits in the descriptor's properties. */
enum user_sgpr { USER_SCRATCH_BUFFER, USER_DISPATCH_PACKET, USER_QUEUE, USER_ARGUMENTS };

/* The first SGPR of one of those, or -1 if the descriptor does not ask for it. */
static inline int descriptor_user_sgpr(const struct descriptor *descriptor, enum user_sgpr wanted) {
    int first = 0;
    for (enum user_sgpr each = 0; each < wanted; each++)
        if (field_get(descriptor->properties, each, 1))
            first += each == USER_SCRATCH_BUFFER ? 4 : 2;
    return field_get(descriptor->properties, wanted, 1) ? first : -1;
}

static inline unsigned descriptor_user_sgpr_count(const struct target *target,
                                                  const struct descriptor *descriptor) {
    return field_get(descriptor->rsrc2, 1, target_in(target, GFX125X) ? 6 : 5);
}

/* From gfx12, a field of ttmp8 holds the wave's index in its workgroup. */
enum { WAVE_INDEX_REGISTER = REG_TTMP0 + 8, WAVE_INDEX_SHIFT = 25, WAVE_INDEX_WIDTH = 5 };

/* Of how many axes, from X on, each lane gets its id. */
static inline unsigned descriptor_id_axes(const struct descriptor *descriptor) {
    return 1 + MIN(field_get(descriptor->rsrc2, 11, 2), 2U);
}

/* Whether those ids share v0, with ten bits each. Otherwise each has a register, from v0 on. */
static inline bool target_packs_ids(const struct target *target) {
    return target_in(target, WITH_UNIFIED_AGPRS | FROM_GFX11);
}

static inline unsigned descriptor_id_registers(const struct target *target,
                                               const struct descriptor *descriptor) {
    return target_packs_ids(target) ? 1 : descriptor_id_axes(descriptor);
}

#endif
