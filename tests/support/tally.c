#include "support/tally.h"

#include "isa/parse.h"
#include "model/meaning.h"

#include <criterion/criterion.h>

static bool is_float_row(enum mnemonic mnemonic) {
    static const bool rows[MNEMONIC_COUNT] = {
#define VECTOR(name, ...) [OP_##name] = true,
#define SCALAR VECTOR
#include "model/float/rows.def"
#undef VECTOR
#undef SCALAR
    };
    return rows[mnemonic];
}

enum share share_of(const struct target *target, const struct opcode *op) {
    const enum action action = meaning_of(op)->action;
    const char *const name = opcode_name(op);
    if (!opcode_exists(op, target) || !is_modelled(target, op) || is_float_row(op->mnemonic) ||
        opcode_has(op, MATRIX))
        return SHARE_ELSEWHERE;
    if (opcode_unit(op) == UNIT_LDS)
        return SHARE_LDS;
    if (strstr(name, "block"))
        return SHARE_WORKED;
    if (action == ACTION_LOAD || action == ACTION_STORE || action == ACTION_ATOMIC)
        return SHARE_MEMORY;
    const bool is_unusual = opcode_has(op, RELATIVE) || strstr(name, "dual") ||
                            strstr(name, "accvgpr") || strstr(name, "perm_pk") ||
                            strstr(name, "mqsad_u32") || opcode_has(op, DOT);
    return (action == ACTION_SALU || action == ACTION_VALU) && !is_unusual ? SHARE_INTEGER
                                                                           : SHARE_WORKED;
}

bool tally_line(struct tally *tally, struct isa isa, const char *line) {
    struct insn insn;
    struct insn second;
    cop_message error;
    if (!insn_from_text(isa, line, &insn, &error))
        return false;
    tally->judged[insn_mnemonic(&insn)] = true;
    if (insn_second_half(isa, &insn, &second))
        tally->judged[insn_mnemonic(&second)] = true;
    return true;
}

void expect_whole_share(struct tally *tally, enum share share) {
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        for (const struct target *target = targets; target < targets + target_count; target++)
            if (share_of(target, op) == share && !tally->judged[op->mnemonic]) {
                cr_expect_fail("%s has no expected result from outside the model", opcode_name(op));
                tally->judged[op->mnemonic] = true;
            }
}
