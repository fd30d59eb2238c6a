#include "conform/draft.h"

#include "conform/fitting.h"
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

/* The v_s_ instructions have a meaning only with a scalar source, though they encode any. */
static void make_source_scalar(struct draft *draft) {
    enum { SOURCE_SGPR = 10 };
    struct insn changed = draft->insn;
    changed.operands[SLOT_SOURCE0].code = SOURCE_SGPR;
    if (meaning_of(changed.op)->action == ACTION_SALU &&
        is_vgpr(draft->insn.operands[SLOT_SOURCE0].code))
        draft_take(draft, &changed);
}

bool draft_take_form(struct draft *draft, unsigned form) {
    struct draft changed = *draft;
    if (!insn_example(draft->isa, draft->insn.op, form, &changed.insn) ||
        !aim_at_own_memory(&changed) || !insn_round_trips(draft->isa, &changed.insn))
        return false;
    if (opcode_has(changed.insn.op, BRANCHES)) /* over the one word that the scaffold puts there */
        insn_set_field(&changed.insn, FIELD_IMMEDIATE, 1);
    vary_selectors(&changed);
    make_source_scalar(&changed);
    *draft = changed;
    return true;
}

bool draft_start(struct draft *draft, struct isa isa, const struct opcode *op, uint64_t random) {
    *draft = (struct draft){.isa = isa,
                            .insn = {.op = op},
                            .script = script_for(op->mnemonic),
                            .settings = settings_unset(),
                            .wants_tame_rows = opcode_has(op, MATRIX),
                            .random = random};
    if (!is_modelled(isa.target, op) || is_unsafe_alone(op->mnemonic))
        return false;
    for (unsigned form = 0; form < opcode_form_count(op); form++)
        if (draft_take_form(draft, form))
            return true;
    return false;
}

bool fitting_exists(struct isa isa, const struct opcode *op) {
    struct draft draft;
    return draft_start(&draft, isa, op, 0);
}

bool fitting_make(cop_probe *probe, const struct opcode *op, cop_message *error) {
    const struct isa isa = {probe->target.target, probe_wave(probe)};
    struct draft draft;
    if (!draft_start(&draft, isa, op, 0))
        return refuse(error,
                      "cop cannot make a probe of %s for %s in wave%u\nwrite its operands out",
                      opcode_name(op), isa.target->name, isa.wave);
    return draft_write(&draft, probe, error);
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

/* Each four bits name two of four places, the lower one first. */
static uint32_t sparsity_indices(uint32_t random) {
    static const uint8_t pairs[] = {0x4, 0x8, 0xc, 0x9, 0xd, 0xe};
    uint32_t indices = 0;
    for (unsigned shift = 0; shift < 32; shift += 4, random /= COUNT_OF(pairs))
        indices |= (uint32_t)pairs[random % COUNT_OF(pairs)] << shift;
    return indices;
}

/* Scales within a few powers of two of 1, so that the products stay finite. */
static uint32_t tame_scales(uint32_t random) {
    return 0x7c7c7c7c + (random & 0x07070707);
}

void draft_shape_rows(const struct draft *draft, cop_probe *probe) {
    const struct operand *const operands = draft->insn.operands;
    const struct columns inputs = probe_inputs(probe);
    struct matrix matrix;
    if (!opcode_has(draft->insn.op, MATRIX) || !matrix_describe(&matrix, draft->isa, &draft->insn))
        return;
    for (unsigned column = 0; column < inputs.count; column++) {
        const struct register_range input = inputs.items[column];
        const struct operand held = {
            (uint16_t)((input.kind == COLUMN_AGPR ? REG_A0 : REG_V0) + input.first), 1};
        const bool is_factor = operands_overlap(held, operands[SLOT_SOURCE0]) ||
                               operands_overlap(held, operands[SLOT_SOURCE1]);
        const bool is_scale = operands_overlap(held, operands[SLOT_SOURCE3]) ||
                              operands_overlap(held, operands[SLOT_SOURCE4]);
        uint32_t *const values = (uint32_t *)probe->rows.data + column;
        for (size_t row = 0; row < cop_probe_row_count(probe); row++) {
            uint32_t *const value = values + row * inputs.count;
            if (is_factor && target_in(draft->isa.target, GFX11XX)) /* repeated in every 16 lanes */
                *value = values[(row - row % draft->isa.wave + row % 16) * inputs.count];
            else if (matrix.is_sparse && operands_overlap(held, operands[SLOT_SOURCE2]))
                *value = sparsity_indices(*value);
            else if (is_scale && draft->wants_tame_rows)
                *value = tame_scales(*value);
        }
    }
}
