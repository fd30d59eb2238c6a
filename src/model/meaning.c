#include "model/meaning.h"

#include "model/float/float.h"
#include "model/integer/integer.h"
#include "model/matrix/execute.h"

/* SCALAR and VECTOR(mnemonic, function, variant, result, three sources, flags) are arithmetic.
 * ACCESS(mnemonic, action, variant, element, flags) moves data to or from memory.
 * OTHER(mnemonic, action, variant) is the rest, and ROW the form that has every column.
 * ALIAS(mnemonic, other) means the same as another. */
#define ROW(name, action, function, variant, flags, result, a, b, c)                               \
    [OP_##name] = {ACTION_##action, FUNCTION_##function, variant,                                  \
                   flags,           ELEMENT_##result,    {ELEMENT_##a, ELEMENT_##b, ELEMENT_##c}},
#define SCALAR(name, function, variant, result, a, b, c, flags)                                    \
    ROW(name, SALU, function, variant, flags, result, a, b, c)
#define VECTOR(name, function, variant, result, a, b, c, flags)                                    \
    ROW(name, VALU, function, variant, flags, result, a, b, c)
#define ACCESS(name, action, variant, element, flags)                                              \
    ROW(name, action, none, variant, flags, element, NONE, NONE, NONE)
#define OTHER(name, action, variant) ACCESS(name, action, variant, NONE, 0)
#define ALIAS(name, other) OTHER(name, ALIAS, OP_##other)

static const struct meaning meanings[MNEMONIC_COUNT] = {
#include "model/alu/rows.def"
#include "model/float/rows.def"
#include "model/integer/scalar_rows.def"
#include "model/integer/vector_rows.def"
#include "model/lds/rows.def"
#include "model/memory/rows.def"
#include "model/rows.def"
};

const struct meaning *meaning_of(const struct opcode *op) {
    static const struct meaning cache = {ACTION_CACHE};
    static const struct meaning matrix = {ACTION_MATRIX};
    const struct meaning *const row = &meanings[op->mnemonic];
    if (row->action != ACTION_UNMODELLED)
        return row->action == ACTION_ALIAS ? &meanings[row->variant] : row;
    if (opcode_has(op, MATRIX))
        return &matrix;
    return opcode_has(op, CONTROLS_CACHE | PREFETCHES) ? &cache : row;
}

bool is_modelled(const struct target *target, const struct opcode *op) {
    const enum action action = meaning_of(op)->action;
    return action == ACTION_MATRIX ? matrix_is_modelled(target, op) : action != ACTION_UNMODELLED;
}
