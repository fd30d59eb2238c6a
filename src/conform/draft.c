#include "conform/draft.h"

#include "conform/scaffold.h"
#include "conform/scripts.h"
#include "isa/example.h"
#include "isa/parse.h"
#include "matrix/matrix.h"
#include "model/meaning.h"

bool draft_take(struct draft *draft, const struct insn *changed) {
    char text[INSN_TEXT_SIZE];
    struct insn parsed;
    struct matrix matrix;
    cop_message unused;
    *insn_print(text, draft->isa, changed) = '\0';
    if (!insn_from_text(draft->isa, text, &parsed, &unused) || parsed.op != draft->insn.op ||
        !insn_round_trips(draft->isa, &parsed) ||
        (parsed.length == draft->insn.length &&
         memcmp(parsed.words, draft->insn.words, sizeof(uint32_t) * parsed.length) == 0))
        return false;
    if (opcode_has(parsed.op, MATRIX) && matrix_describe(&matrix, draft->isa, &parsed) &&
        !matrix_check_modifiers(&matrix, &unused))
        return false;
    draft->insn = parsed;
    return true;
}

/* An example has zero for the scalars that select lanes. Each becomes an SGPR, so that rows reach
 * it, or else a number that tells more. */
static void vary_selectors(struct draft *draft) {
    enum { FIRST_SGPR = 12, SOME_LANE = 5, GROUP_LANES = 8 };
    const struct meaning *const meaning = meaning_of(draft->insn.op);
    const bool has_groups = meaning->action == ACTION_LANES &&
                            meaning->variant >= LANES_BROADCAST && meaning->variant <= LANES_XOR;
    for (enum slot slot = SLOT_SOURCE1; slot < SLOT_COUNT; slot++) {
        struct insn changed = draft->insn;
        if (!changed.operands[slot].count || changed.operands[slot].code != CONSTANT_ZERO)
            continue;
        changed.operands[slot].code = (uint16_t)(FIRST_SGPR + 2 * (slot - SLOT_SOURCE1));
        if (has_groups && slot == SLOT_SOURCE2) /* few numbers are a group's size */
            changed.operands[slot].code = CONSTANT_ZERO + GROUP_LANES;
        if (draft_take(draft, &changed))
            continue;
        changed.operands[slot].code = CONSTANT_ZERO + SOME_LANE;
        draft_take(draft, &changed);
    }
}

bool draft_take_form(struct draft *draft, unsigned form) {
    struct draft changed = *draft;
    if (!insn_example(draft->isa, draft->insn.op, form, &changed.insn) ||
        !aim_at_own_memory(&changed) || !insn_round_trips(draft->isa, &changed.insn))
        return false;
    if (opcode_has(changed.insn.op, BRANCHES)) /* over the one word that the scaffold puts there */
        insn_set_field(&changed.insn, FIELD_IMMEDIATE, 1);
    vary_selectors(&changed);
    *draft = changed;
    return true;
}

bool draft_start(struct draft *draft, struct isa isa, const struct opcode *op, uint64_t random) {
    *draft = (struct draft){.isa = isa,
                            .insn = {.op = op},
                            .script = script_for(op->mnemonic),
                            .settings = settings_unset(),
                            .row_style = opcode_has(op, MATRIX) ? ROWS_EXACT : ROWS_MIXED,
                            .random = random};
    if (!is_modelled(isa.target, op) || is_unsafe_alone(op))
        return false;
    for (unsigned form = 0; form < opcode_form_count(op); form++)
        if (draft_take_form(draft, form))
            return true;
    return false;
}

unsigned draft_sole_operand_bits(const struct draft *draft) {
    const struct meaning *const meaning = meaning_of(draft->insn.op);
    const struct operand source = draft->insn.operands[SLOT_SOURCE0];
    const bool is_arithmetic = meaning->action == ACTION_VALU || meaning->action == ACTION_SALU;
    if (!is_arithmetic || source.count != 1 || meaning->sources[1] != ELEMENT_NONE ||
        (draft->insn.operands[SLOT_RESULT].flags & OPERAND_READ) ||
        insn_format(&draft->insn) == FORMAT_VOPD || insn_format(&draft->insn) == FORMAT_VOPD3 ||
        opcode_has(draft->insn.op, RELATIVE | READS_SCC | READS_EXEC | WRITES_EXEC))
        return 0;
    return element_bits(meaning->sources[0]) <= 16 ? 16 : 32;
}
