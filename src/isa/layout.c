#include "isa/layout.h"

/* clang-format off */
#define VOP3(mark, result, mask) {mark, 2, {16, 10}, {result, mask, {32, 9}, {41, 9}, {50, 9}}}
#define FIELD(shift, width) {shift, width}
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* The formats that are the same in every generation.
 *                    fixed      words opcode   result   mask sources */
static const struct layout common[] = {
    [FORMAT_SOPP]  = {0xbf800000, 1, {16, 7}, .immediate = {0, 16}},
    [FORMAT_SOP1]  = {0xbe800000, 1, {8, 8},  {{16, 7}, {0}, {0, 8}}},
    [FORMAT_SOP2]  = {0x80000000, 1, {23, 7}, {{16, 7}, {0}, {0, 8}, {8, 8}}},
    [FORMAT_SOPC]  = {0xbf000000, 1, {16, 7}, {{0},     {0}, {0, 8}, {8, 8}}},
    [FORMAT_SOPK]  = {0xb0000000, 1, {23, 5}, {{16, 7}, {0}, {16, 7}}, .immediate = {0, 16}},
    [FORMAT_VOP1]  = {0x7e000000, 1, {9, 8},  {{17, 8}, {0}, {0, 9}}},
    [FORMAT_VOP2]  = {0x00000000, 1, {25, 6}, {{17, 8}, {0}, {0, 9}, {9, 8}}},
    [FORMAT_VOPC]  = {0x7c000000, 1, {17, 8}, {{0},     {0}, {0, 9}, {9, 8}}},
    /* As gfx9 has it for the AGPR moves, with op_sel_hi set. */
    [FORMAT_VOP3P] = {0x18000000d3804000, 2, {16, 7}, {{0, 8}, {0}, {32, 9}}},
};

/* These have two: gfx9's, and the later one. */
static const struct layout ds[] = {
    {0xd8000000, 2, {17, 8}, {{56, 8}, {0}, {32, 8}, {40, 8}, {48, 8}}, {0, 16}, {16, 1}, {25, 1}},
    {0xd8000000, 2, {18, 8}, {{56, 8}, {0}, {32, 8}, {40, 8}, {48, 8}}, {0, 16}, {17, 1}},
};
static const struct layout vop3[] = {
    VOP3(0xd0000000, FIELD(0, 8), FIELD(8, 7)),
    VOP3(0xd4000000, FIELD(0, 8), FIELD(8, 7)),
};
static const struct layout vop3_compare[] = {
    VOP3(0xd0000000, FIELD(0, 0), FIELD(0, 8)),
    VOP3(0xd4000000, FIELD(0, 0), FIELD(0, 8)),
};
static const struct layout vop3_exec_compare = VOP3(0xd4000000 | REG_EXEC, FIELD(0, 0), FIELD(0, 0));
/* clang-format on */

const struct layout *layout_of_format(const struct target *target, enum format format) {
    const bool later = target_in(target, FROM_GFX10);
    return format == FORMAT_DS     ? &ds[later]
           : format == FORMAT_VOP3 ? &vop3[later]
                                   : &common[format];
}

const struct layout *layout_of_insn(const struct target *target, const struct insn *insn) {
    if (!insn->promoted || insn->op->format != FORMAT_VOPC)
        return layout_of_format(target, insn_format(insn));
    const bool later = target_in(target, FROM_GFX10);
    return later && (insn->op->flags & SETS_EXEC) ? &vop3_exec_compare : &vop3_compare[later];
}
