#include "isa/opcode.h"

enum {
    NO = -1,
    WITH_SRC2 = GFX900 | GFX908 | GFX101X,
    WITH_ADD_F64 = WITH_UNIFIED_AGPRS | GFX125X,
    WITH_PK_ADD = GFX942 | GFX950 | FROM_GFX12,
};

/* clang-format off */
/* Shapes:                result           mask             source 0         source 1 and 2 */
#define NOTHING          {{0}}
#define DS(r, a, d0, d1) {{CLASS_DATA, r}, {0},             {CLASS_VGPR, a}, {CLASS_DATA, d0}, {CLASS_DATA, d1}}
#define DS_GWS           {{0},             {0},             {CLASS_DATA, 1}}
#define SALU(r, a, b)    {{CLASS_SGPR, r}, {0},             {CLASS_SCALAR_SOURCE, a}, {CLASS_SCALAR_SOURCE, b}}
#define BARRIER_ID(r)    {{CLASS_SGPR, r}, {0},             {CLASS_BARRIER, 1}}
#define ONE_SGPR         {{0},             {0},             {CLASS_SGPR, 1}}
#define VALU(sources)    {{CLASS_VGPR, 1}, {0},             {CLASS_SOURCE, 1}, {CLASS_SOURCE, (sources) > 1}, {CLASS_SOURCE, (sources) > 2}}
#define VALU_64(a)       {{CLASS_VGPR, 2}, {0},             {CLASS_SOURCE, a}, {CLASS_SOURCE, 2}}
#define VALU_MASKS(o, i) {{CLASS_VGPR, 1}, {CLASS_MASK, o}, {CLASS_SOURCE, 1}, {CLASS_SOURCE, 1}, {CLASS_MASK, i}}
#define COMPARE          {{0},             {CLASS_MASK, 1}, {CLASS_SOURCE, 1}, {CLASS_SOURCE, 1}}
#define FIRST_LANE       {{CLASS_SGPR, 1}, {0},             {CLASS_VGPR, 1}}
#define ACC(r, a)        {{CLASS_##r, 1},  {0},             {CLASS_##a, 1}}

#define SAME                   {NULL, 0, 0, false}
#define GFX10_NAME(name, kept) {#name, FROM_GFX10, kept, false}
#define GFX11_NAME(name)       {#name, FROM_GFX11, FROM_GFX11, false}
#define GFX12_NAME(name)       {#name, FROM_GFX12, FROM_GFX12, false}
#define SWAPPED(name)          {#name, FROM_GFX11, 0, true}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are initialisers. */
const struct opcode opcodes[] = {
#define ROW(format, name, families, gfx9, gfx10, gfx11, gfx12, shape, immediate, action, function, \
            type, flags, later)                                                                    \
    {#name, later, flags, families, {gfx9, gfx10, gfx11, gfx12}, shape, FORMAT_##format,           \
     IMMEDIATE_##immediate, ACTION_##action, FUNCTION_##function, TYPE_##type},
#include "isa/opcodes.def"
#undef ROW
};
/* NOLINTEND(bugprone-macro-parentheses) */

enum row {
#define ROW(format, name, ...) ROW_##format##_##name,
#include "isa/opcodes.def"
#undef ROW
    ROW_COUNT
};

/* Each generation's opcodes, followed by a spare place for every row that it lacks. Two rows with
 * one opcode would initialise one element twice. */
enum { CODES = 256 * FORMAT_VOP3 + 1024 };
#define PLACE(generation, format, code, row) \
    [generation][(code) == NO ? CODES + (row) : 256 * (format) + (code)] = (row) + 1,
#pragma GCC diagnostic error "-Woverride-init"
static const uint16_t row_by_code[GENERATION_COUNT][CODES + ROW_COUNT] = {
#define ROW(format, name, families, gfx9, gfx10, gfx11, gfx12, ...)                                \
    PLACE(GFX9, FORMAT_##format, gfx9, ROW_##format##_##name)                                      \
    PLACE(GFX10, FORMAT_##format, gfx10, ROW_##format##_##name)                                    \
    PLACE(GFX11, FORMAT_##format, gfx11, ROW_##format##_##name)                                    \
    PLACE(GFX12, FORMAT_##format, gfx12, ROW_##format##_##name)
#include "isa/opcodes.def"
#undef ROW
};
/* clang-format on */

const size_t opcode_count = ROW_COUNT;
const struct opcode *const opcode_s_branch = &opcodes[ROW_SOPP_s_branch];

const struct opcode *opcode_by_code(const struct target *target, enum format format,
                                    unsigned code) {
    const unsigned row = row_by_code[target->family->generation][256 * format + code];
    return row && target_in(target, opcodes[row - 1].families) ? &opcodes[row - 1] : NULL;
}
