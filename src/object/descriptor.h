/* The 64 bytes by which the hardware starts a kernel. The fields follow LLVM's AMDGPUUsage. */
#ifndef OBJECT_DESCRIPTOR_H
#define OBJECT_DESCRIPTOR_H

#include "isa/operand.h"
#include "object/settings.h"

struct descriptor {
    uint32_t lds;
    uint32_t scratch;
    uint32_t kernarg_size;
    uint32_t reserved0;
    int64_t entry_offset; /* from the descriptor's own address */
    uint8_t reserved1[20];
    uint32_t rsrc3;
    uint32_t rsrc1;
    uint32_t rsrc2;
    uint16_t properties;
    uint16_t kernarg_preload;
    uint32_t reserved2;
};
_Static_assert(sizeof(struct descriptor) == 64, "the hardware's layout");

enum { PROPERTY_WAVE32 = 1 << 10, RSRC1_WGP_MODE = 1 << 29, MAX_GROUP_LANES = 1024 };

enum { MAX_NAMED_BARRIERS = 16, NAMED_BARRIER_GRANULE = 4 };

/* One more than the highest register of each file that code names, and its highest barrier. */
struct registers {
    uint32_t vgprs;
    uint32_t agprs;
    uint32_t sgprs;
    uint32_t named_barriers; /* only gfx125x has any */
};

/* Raises the counts so that they include an operand. */
static inline void registers_cover(const struct target *target, struct registers *registers,
                                   struct operand operand) {
    const uint32_t end = operand.code % 256U + operand.count;
    if (!operand.count)
        return;
    if (is_agpr(operand.code))
        registers->agprs = MAX(registers->agprs, end);
    else if (is_vgpr(operand.code))
        registers->vgprs = MAX(registers->vgprs, end);
    else if (operand.code < target->family->sgprs)
        registers->sgprs = MAX(registers->sgprs, end);
}

static inline struct descriptor descriptor_load(const uint8_t *bytes) {
    struct descriptor descriptor;
    memcpy(&descriptor, bytes, sizeof descriptor);
    return descriptor;
}

static inline unsigned descriptor_wave(const struct target *target,
                                       const struct descriptor *descriptor) {
    return target_in(target, WITH_WAVE32) && (descriptor->properties & PROPERTY_WAVE32) ? 32 : 64;
}

struct settings descriptor_settings(const struct target *target,
                                    const struct descriptor *descriptor);

/* What the descriptor allocates, which is rounded up from what the code needs. */
struct registers descriptor_registers(const struct target *target,
                                      const struct descriptor *descriptor);

/* Writes the settings that are not UNSET, and the register counts unless `registers` is NULL. */
void descriptor_update(const struct target *target, struct descriptor *descriptor,
                       const struct settings *settings, const struct registers *registers);

/* Raises the counts to `least` where they are lower, and leaves every other field as it is. Where
 * AGPRs follow the VGPRs, `uses_agprs` tells a few of them from the allocation's rounding. */
void descriptor_raise(const struct target *target, struct descriptor *descriptor,
                      struct registers least, bool uses_agprs);

/* The metadata's counts, which cover both vector files and the scalar registers with names. */
uint32_t total_vector_registers(const struct target *target, struct registers registers);
uint32_t total_scalar_registers(const struct target *target, struct registers registers);

/* The most lanes in a workgroup whose registers fit the hardware. */
uint32_t descriptor_max_group(const struct target *target, const struct descriptor *descriptor);

#endif
