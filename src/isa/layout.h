/* Where each format keeps its fields. The encoder and the decoder both read this. */
#ifndef ISA_LAYOUT_H
#define ISA_LAYOUT_H

#include "isa/insn.h"

/* Bits of an instruction's first 64. A width of 0 means that the format has no such field. */
struct field {
    uint8_t shift;
    uint8_t width;
};

struct layout {
    uint64_t fixed; /* the bits that mark the format */
    uint8_t words;  /* without a literal */
    struct field code;
    struct field slots[SLOT_COUNT];
    struct field immediate;
    struct field gds;
    struct field acc; /* set when the DATA operands are AGPRs */
};

/* The layout of a format, by which its opcode can be read. Not for MODEL_ONLY formats. */
const struct layout *layout_of_format(const struct target *target, enum format format);

/* The same, but knowing the row: some formats vary with it. */
const struct layout *layout_of_insn(const struct target *target, const struct insn *insn);

/* What is added to an opcode of VOP1, VOP2 or VOPC in the VOP3 form. */
static inline unsigned promotion_base(const struct target *target, enum format format) {
    if (format == FORMAT_VOP1)
        return target_in(target, ANY_GFX9) ? 0x140 : 0x180;
    return format == FORMAT_VOP2 ? 0x100 : 0;
}

/* From cop's numbering of an operand to the target's, and back. */
static inline unsigned renumber_operand(const struct target *target, unsigned code) {
    if ((code == SOURCE_LDS_DIRECT || code == LITERAL64) && target_in(target, WITH_LDS_DIRECT))
        return code ^ SOURCE_LDS_DIRECT ^ LITERAL64;
    return code ^ ((code | 1) == REG_NULL && target_in(target, FROM_GFX11));
}

#endif
