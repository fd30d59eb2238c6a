/* The parameters that place each operand of a matrix instruction, by generation.
 *
 * Sources: AMD's matrix instruction calculator up to gfx942 and gfx1201, and the CDNA4 and CDNA5
 * manuals (sections 7.1 to 7.5, and 7.12) for gfx950 and gfx1250. The tests hold those two to the
 * IREE compiler's layouts as well. */
#include "matrix/matrix.h"

/* gfx1250 also takes the instructions of gfx1201, whose rows of A have at most 256 bits. */
static bool is_wide_wmma(const struct matrix *matrix) {
    const unsigned stored = matrix->is_sparse ? matrix->k / 2U : matrix->k;
    return !matrix->is_mfma && stored * matrix_type_bits(matrix->types[MATRIX_A]) > 256;
}

/* The neighbours along K that one lane holds of A or B, counting the zeros of a sparse A. */
static unsigned input_run(const struct matrix *matrix, enum matrix_operand input) {
    const unsigned bits = matrix_type_bits(matrix->types[input]);
    const unsigned sparsity = matrix->is_sparse ? 2 : 1;
    if (matrix->is_mfma) {
        const unsigned share = (unsigned)matrix->k * matrix->m * matrix->blocks / 64;
        const unsigned most = bits < 8 ? share : 128 / bits * (input == MATRIX_A ? sparsity : 1);
        return MIN(share, most);
    }
    if (target_in(matrix->isa.target, GFX11XX))
        return matrix->k;
    if (!is_wide_wmma(matrix))
        return MIN(matrix->k / 2U, 64 / bits * sparsity);
    if (bits < 8)
        return 32;
    /* For sparse 8-bit inputs the manual has half this run. AMD's emulator rocjitsu reports that
     * Tensile's kernels need this one. */
    return matrix->has_formats || matrix->is_sparse ? 128 / bits * sparsity : 8;
}

/* Both wave sizes of gfx12 start from the rule for wave32. */
static unsigned planned_wave(const struct matrix *matrix) {
    return target_in(matrix->isa.target, FROM_GFX12) ? 32 : matrix->isa.wave;
}

/* The plan of A, of B, or of something that goes with their elements. */
static struct placement_plan input_plan(const struct matrix *matrix, enum matrix_operand input) {
    const bool is_a = input == MATRIX_A;
    const bool is_packed = is_a && matrix->is_sparse;
    const unsigned shared = is_packed ? SPARSE_GROUP : 1;
    return (struct placement_plan){
        .wave = planned_wave(matrix),
        .sizes = {matrix->blocks, is_a ? matrix->m : matrix->k, is_a ? matrix->k : matrix->n},
        .across = is_a ? AXIS_ROW : AXIS_COLUMN,
        .lanes_across = matrix->n,
        .lane_blocks = matrix->blocks,
        .shared = shared,
        .run = input_run(matrix, input) / shared,
        .width = matrix_type_bits(matrix->types[input]) * (is_packed ? SPARSE_STORED : 1),
    };
}

static struct placement_rule input_rule(const struct matrix *matrix, enum matrix_operand input) {
    struct placement_rule rule = placement_from_plan(input_plan(matrix, input));
    /* On gfx11, every 16 lanes hold the whole matrix. */
    if (target_in(matrix->isa.target, GFX11XX))
        rule.copies = (uint8_t)(matrix->isa.wave - COPY_LANES);
    return rule;
}

static struct placement_rule result_rule(const struct matrix *matrix, enum matrix_operand result) {
    const bool is_gfx11 = target_in(matrix->isa.target, GFX11XX);
    const unsigned bits = matrix_type_bits(matrix->types[result]);
    const unsigned run = matrix->is_mfma ? (bits == 64 ? 1 : 4) : is_gfx11 ? 1 : 8;
    struct placement_rule rule = placement_from_plan((struct placement_plan){
        .wave = planned_wave(matrix),
        .sizes = {matrix->blocks, matrix->m, matrix->n},
        .across = AXIS_COLUMN,
        .lanes_across = matrix->n,
        .lane_blocks = matrix->m == 4 ? matrix->blocks : 1,
        .shared = 1,
        .run = run,
        .width = bits,
    });
    /* On gfx11, a 16-bit result takes one half of a register. */
    if (is_gfx11 && bits == 16) {
        rule.stride = 32;
        rule.first_bit = matrix->modifiers.high_half ? 16 : 0;
    }
    return rule;
}

/* A lane has the indices of its own elements of A, except in gfx1250's instructions, where each
 * half of the wave has those of one half of K. */
static struct placement_rule index_rule(const struct matrix *matrix) {
    struct placement_plan plan = input_plan(matrix, MATRIX_A);
    plan.width = SPARSE_STORED * matrix_type_bits(MATRIX_U2);
    if (is_wide_wmma(matrix))
        plan.run = matrix->k / SPARSE_GROUP / 2;
    return placement_from_plan(plan);
}

/* A register has room for several sets of indices, and a modifier chooses one. */
static void choose_index_set(struct matrix *matrix) {
    const struct matrix_modifiers *const given = &matrix->modifiers;
    struct placement_rule *const rule = &matrix->rules[MATRIX_INDEX];
    const unsigned set = !matrix->is_mfma ? given->index_key : given->cbsz % 4 ? 0 : given->abid;
    rule->first_bit = (uint8_t)(set * rule->slots * rule->width % 32);
}

static struct placement_rule scale_rule(const struct matrix *matrix, enum matrix_operand input) {
    struct placement_plan plan = input_plan(matrix, input);
    const unsigned part = matrix->modifiers.scale_parts[input];
    plan.lanes_across = plan.sizes[plan.across];
    plan.shared = matrix->scale_block;
    plan.run = matrix->is_mfma ? 1 : matrix->k / matrix->scale_block;
    plan.width = 8;
    struct placement_rule rule = placement_from_plan(plan);
    if (matrix->is_mfma)
        rule.first_bit = (uint8_t)(8 * part);
    else
        rule.first_lane = (uint8_t)(plan.lanes_across * part % 32);
    return rule;
}

void matrix_place_operands(struct matrix *matrix) {
    struct placement_rule *const rules = matrix->rules;
    for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++) {
        rules[input] = input_rule(matrix, input);
        rules[MATRIX_C + input] = result_rule(matrix, MATRIX_C + input);
        if (matrix->scale_block)
            rules[MATRIX_SCALE_A + input] = scale_rule(matrix, input);
    }
    if (matrix->is_sparse)
        rules[MATRIX_INDEX] = index_rule(matrix);
    /* In wave64, an A or a B that fills just one register stays in the lower lanes. */
    for (enum matrix_operand operand = MATRIX_OPERANDS; operand-- > 0;) {
        const struct placement_rule *const data =
            &rules[operand == MATRIX_INDEX ? MATRIX_A : operand];
        rules[operand].wave = (uint8_t)matrix->isa.wave;
        if (planned_wave(matrix) < matrix->isa.wave && matrix_has(matrix, operand) &&
            placement_registers(data) > 1)
            placement_spread(&rules[operand]);
    }
    if (matrix->is_sparse)
        choose_index_set(matrix);
}

const char *matrix_source(const struct matrix *matrix) {
    if (target_in(matrix->isa.target, GFX950))
        return matrix->has_formats
                   ? "the CDNA4 manual and AMD's emulator; the calculator does not cover gfx950"
                   : "the CDNA4 manual; AMD's calculator does not cover gfx950";
    if (!target_in(matrix->isa.target, GFX125X))
        return "AMD's matrix instruction calculator";
    if (!is_wide_wmma(matrix) && matrix->pipe == PIPE_XDL)
        return "gfx1201's layout, since the CDNA5 manual does not list this instruction";
    return matrix->is_sparse && matrix_type_bits(matrix->types[MATRIX_A]) == 8
               ? "Tensile's kernels, by way of AMD's emulator; the CDNA5 manual differs"
               : "the CDNA5 manual; AMD's calculator does not cover gfx1250";
}
