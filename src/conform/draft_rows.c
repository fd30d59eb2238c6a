/* The rows that a draft's probe runs on. */
#include "conform/draft.h"
#include "matrix/matrix.h"

enum {
    PLAIN_EDGE_ROWS = MOST_EDGES * MOST_EDGES,
    RANDOM_ROWS = 64,
    MOST_TYPED_COLUMNS = 8, /* with more, edge rows would only repeat themselves at great length */
};

/* Each four bits name two of four places, the lower one first. */
static uint32_t sparsity_indices(uint32_t random) {
    static const uint8_t pairs[] = {0x4, 0x8, 0xc, 0x9, 0xd, 0xe};
    uint32_t indices = 0;
    for (unsigned shift = 0; shift < 32; shift += 4, random /= COUNT_OF(pairs))
        indices |= (uint32_t)pairs[random % COUNT_OF(pairs)] << shift;
    return indices;
}

static bool holds(const struct draft *draft, struct register_range input, enum slot slot) {
    const struct operand held = {(uint16_t)column_code(input), 1};
    return operands_overlap(held, draft->insn.operands[slot]);
}

/* The rows' types know nothing of what a matrix packs into bytes. */
static uint32_t shape_value(const struct draft *draft, const struct matrix *matrix,
                            struct register_range input, uint32_t value) {
    const bool is_a = holds(draft, input, SLOT_SOURCE0);
    const bool has_bytes = (is_a || holds(draft, input, SLOT_SOURCE1)) &&
                           matrix->types[is_a ? MATRIX_A : MATRIX_B] <= MATRIX_BF8;
    if (matrix->is_sparse && holds(draft, input, SLOT_SOURCE2))
        return sparsity_indices(value);
    if (draft->row_style == ROWS_MIXED)
        return value;
    if (holds(draft, input, SLOT_SOURCE3) || holds(draft, input, SLOT_SOURCE4))
        return 0x7f7f7f7f + (value & 0x01010101); /* scales of 1 and 2 */
    /* In both formats of eight bits, these lie between 1/8 and 2. */
    return has_bytes
               ? 0x30303030 | (value & (draft->row_style == ROWS_EXACT ? 0x8c8c8c8c : 0x8f8f8f8f))
               : value;
}

void draft_shape_rows(const struct draft *draft, cop_probe *probe) {
    const struct columns inputs = probe_inputs(probe);
    struct matrix matrix;
    if (!opcode_has(draft->insn.op, MATRIX) || !matrix_describe(&matrix, draft->isa, &draft->insn))
        return;
    for (unsigned column = 0; column < inputs.count; column++) {
        const struct register_range input = inputs.items[column];
        /* gfx11 wants A and B repeated in every 16 lanes. */
        const bool repeats =
            target_in(draft->isa.target, GFX11XX) &&
            (holds(draft, input, SLOT_SOURCE0) || holds(draft, input, SLOT_SOURCE1));
        uint32_t *const values = (uint32_t *)probe->rows.data + column;
        for (size_t row = 0; row < cop_probe_row_count(probe); row++) {
            const size_t from = repeats ? row - row % draft->isa.wave + row % 16 : row;
            values[row * inputs.count] =
                shape_value(draft, &matrix, input, values[from * inputs.count]);
        }
    }
}

bool draft_add_rows(struct draft *draft, cop_probe *probe, cop_message *error) {
    const struct opcode *const op = draft->insn.op;
    struct column_types types = probe_column_types(probe);
    size_t used = 0;
    if (types.lacked_memory)
        return out_of_memory(error);
    for (size_t i = 0; i < probe->row_width; i++)
        used += types.inputs[i].bits != 0;
    if (draft->wants_edges && draft->row_style == ROWS_MIXED && used &&
        used <= MOST_TYPED_COLUMNS && !add_edge_rows(probe, types.inputs, PLAIN_EDGE_ROWS, error))
        return false;
    /* A result's old value has no type, nor has what is reached through memory or M0. */
    const size_t first_untyped = !used || opcode_has(op, RELATIVE) ? 0 : ROW_VALUES;
    for (size_t i = first_untyped; i < probe->row_width; i++)
        types.inputs[i].bits = types.inputs[i].bits ? types.inputs[i].bits : 32;
    /* A scalar access is one case a wave. */
    const bool is_per_wave = opcode_unit(op) == UNIT_SMEM && opcode_has(op, LOADS | STORES);
    const uint32_t edges = probe->rows.size ? (uint32_t)cop_probe_row_count(probe) : 0;
    const uint32_t total =
        round_up(edges + RANDOM_ROWS / 2, is_per_wave ? 8 * RANDOM_ROWS : RANDOM_ROWS);
    if (!add_random_rows(probe, types.inputs, total - edges, draft->row_style, &draft->random,
                         error))
        return false;
    draft_shape_rows(draft, probe);
    return true;
}
