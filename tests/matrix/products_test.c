/* Every matrix instruction on the model, against a plain product of small whole numbers. */
#include "matrix/support.h"
#include "model/matrix/float_types.h"

enum { FIRST_REGISTER = 32, MOST_REGISTERS = 64, MOST_ELEMENTS = 4096 };

/* The operands of one instruction, as numbers and as the rows of a probe. */
static struct {
    struct matrix matrix;
    unsigned firsts[MATRIX_OPERANDS]; /* each one's first register, from FIRST_REGISTER */
    unsigned registers;
    unsigned seed;
    uint32_t rows[64 * MOST_REGISTERS];
    double numbers[MATRIX_OPERANDS][MOST_ELEMENTS];
} given;

static double *number_at(enum matrix_operand operand, unsigned block, unsigned row,
                         unsigned column) {
    const uint8_t *const sizes = given.matrix.rules[operand].sizes;
    return &given.numbers[operand][(block * sizes[AXIS_ROW] + row) * sizes[AXIS_COLUMN] + column];
}

static uint64_t encoded(enum matrix_operand operand, double number) {
    return matrix_type_is_integer(given.matrix.types[operand])
               ? (uint64_t)(int64_t)number
               : float_round(matrix_float_type(&given.matrix, operand),
                             float_unpack(FLOAT_F64, load64(&number)), (struct rounding){0});
}

static void put(enum matrix_operand operand, struct matrix_element element, unsigned part,
                double number) {
    const struct placement_rule *const rule = &given.matrix.rules[operand];
    const unsigned width = matrix_type_bits(given.matrix.types[operand]);
    const struct matrix_place place = placement_locate(rule, element);
    const uint64_t bits = encoded(operand, number);
    for (unsigned copy = 0; copy <= rule->copies; copy += 16) {
        uint32_t *const row = &given.rows[(place.lane + copy) * given.registers];
        for (unsigned i = 0, bit = place.bit + part * width; i < width; i++, bit++)
            row[given.firsts[operand] + bit / 32] |= (uint32_t)(bits >> i & 1) << bit % 32;
    }
}

static int random_below(int limit) {
    return rand_r(&given.seed) % limit;
}

/* Without neg_lo, iu8 and iu4 are unsigned. gfx11 adds a term of the other sign inexactly. */
static double random_number(enum matrix_operand operand) {
    const bool is_signed =
        given.matrix.types[operand] < MATRIX_IU8 && !target_in(given.matrix.isa.target, GFX11XX);
    return random_below(4) - 2 * is_signed;
}

static void fill(enum matrix_operand operand) {
    const struct matrix *const matrix = &given.matrix;
    struct matrix_element element = {0};
    const unsigned *const at = element.at;
    do {
        double *const number = number_at(operand, at[AXIS_BLOCK], at[AXIS_ROW], at[AXIS_COLUMN]);
        if (operand >= MATRIX_SCALE_A) {
            const unsigned k = at[operand == MATRIX_SCALE_A ? AXIS_COLUMN : AXIS_ROW];
            const size_t step = operand == MATRIX_SCALE_A ? 1 : matrix->n;
            *number = k % matrix->scale_block ? *(number - step) : 1 << random_below(3);
            put(operand, element, 0, *number);
        } else if (operand != MATRIX_A || !matrix->is_sparse) {
            put(operand, element, 0, *number = random_number(operand));
        } else if (at[AXIS_COLUMN] % 4 == 0) {
            const int first = random_below(3);
            const int indices[] = {first, first + 1 + random_below(3 - first)};
            for (unsigned part = 0; part < 2; part++) {
                put(MATRIX_A, element, part, number[indices[part]] = random_number(operand));
                put(MATRIX_INDEX, element, part, indices[part]);
            }
        }
    } while (placement_next(&matrix->rules[operand], &element));
}

static double expected_at(unsigned block, unsigned i, unsigned j) {
    double total = *number_at(MATRIX_C, block, i, j);
    for (unsigned k = 0; k < given.matrix.k; k++)
        total += *number_at(MATRIX_A, block, i, k) * *number_at(MATRIX_B, block, k, j) *
                 (given.matrix.scale_block
                      ? *number_at(MATRIX_SCALE_A, 0, i, k) * *number_at(MATRIX_SCALE_B, 0, k, j)
                      : 1);
    return total;
}

/* An MFMA gets its C and D in AGPRs. */
static const char *registers_of(enum matrix_operand operand) {
    const bool is_agpr = given.matrix.is_mfma && (operand == MATRIX_C || operand == MATRIX_D);
    const unsigned first = FIRST_REGISTER + given.firsts[operand];
    return format_text("%c[%u:%u]", is_agpr ? 'a' : 'v', first,
                       first + placement_registers(&given.matrix.rules[operand]) - 1);
}

/* C comes last, and D takes its place. Returns the probe's inputs. */
static const char *allot_registers(void) {
    static const enum matrix_operand order[] = {MATRIX_A, MATRIX_B, MATRIX_INDEX, MATRIX_SCALE_A,
                                                MATRIX_SCALE_B};
    unsigned next = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        given.firsts[order[i]] = next;
        if (matrix_has(&given.matrix, order[i]))
            next += round_up(placement_registers(&given.matrix.rules[order[i]]), 2);
    }
    given.firsts[MATRIX_C] = given.firsts[MATRIX_D] = next;
    given.registers = next + placement_registers(&given.matrix.rules[MATRIX_C]);
    return format_text("v[%d:%u],%s", FIRST_REGISTER, FIRST_REGISTER + next - 1,
                       registers_of(MATRIX_C));
}

static const char *body_with(const char *modifiers) {
    const bool is_sparse = given.matrix.is_sparse;
    const char *const scales =
        given.matrix.scale_block
            ? format_text(", %s, %s", registers_of(MATRIX_SCALE_A), registers_of(MATRIX_SCALE_B))
            : "";
    return format_text("%s %s, %s, %s, %s%s %s", given.matrix.name,
                       registers_of(is_sparse ? MATRIX_C : MATRIX_D), registers_of(MATRIX_A),
                       registers_of(MATRIX_B), registers_of(is_sparse ? MATRIX_INDEX : MATRIX_C),
                       scales, modifiers);
}

static void check_product(const struct matrix *matrix, const char *modifiers) {
    const struct placement_rule *const rule = &matrix->rules[MATRIX_D];
    struct matrix_element element = {0};
    cop_message error;
    unsigned wrong = 0;
    size_t columns;
    memset(&given, 0, sizeof given);
    given.matrix = *matrix;
    const char *const inputs = allot_registers();
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++)
        if (matrix_has(matrix, operand) && operand != MATRIX_D && operand != MATRIX_INDEX)
            fill(operand);
    cop_probe *const probe =
        make_probe(format_text("target=%s wave=%u inputs=%s outputs=%s", matrix->isa.target->name,
                               matrix->isa.wave, inputs, registers_of(MATRIX_D)),
                   body_with(modifiers), NULL);
    cr_assert(
        !cop_probe_set_wide_rows(probe, given.rows, matrix->isa.wave, given.registers, &error));
    const cop_values out = results_of(probe, &columns);
    do {
        const struct matrix_place place = placement_locate(rule, element);
        const size_t word = place.lane * columns + place.bit / 32;
        const uint64_t got =
            rule->width == 64 ? load64(&out.words[word]) : out.words[word] >> place.bit % 32;
        const double wanted =
            expected_at(element.at[AXIS_BLOCK], element.at[AXIS_ROW], element.at[AXIS_COLUMN]);
        wrong += out.undefined[word] || (got ^ encoded(MATRIX_D, wanted)) & low_bits(rule->width);
    } while (placement_next(rule, &element));
    cr_expect_eq(wrong, 0, "%s: %s: %u wrong", matrix->isa.target->name, cop_probe_body(probe),
                 wrong);
}

static void check_plain_product(const struct matrix *matrix) {
    check_product(matrix, "");
}

Test(matrix_products, every_instruction_multiplies_small_numbers) {
    visit_all_matrices(check_plain_product);
}

/* The operands are placed by `modifiers`, and the model reads `text`. */
Test(matrix_products, formats_and_selectors_move_the_operands) {
    static const struct {
        const char *target;
        unsigned wave;
        const char *name;
        struct matrix_modifiers modifiers;
        const char *text;
    } cases[] = {
        {"gfx942", 64, "v_smfmac_f32_16x16x32_f16", {.abid = 3}, "abid:3"},
        {"gfx950", 64, "v_smfmac_f32_32x32x32_bf16", {.abid = 1}, "abid:1"},
        {"gfx950", 64, "v_mfma_f32_16x16x128_f8f6f4", {.formats = {2, 1}}, "cbsz:2 blgp:1"},
        {"gfx950",
         64,
         "v_mfma_scale_f32_32x32x64_f8f6f4",
         {.formats = {4, 3}, .scale_parts = {1, 2}},
         "op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:4 blgp:3"},
        {"gfx1100", 32, "v_wmma_f16_16x16x16_f16", {.high_half = true}, "op_sel:[0,0,1]"},
        {"gfx1201", 64, "v_swmmac_f32_16x16x32_f16", {.index_key = 3}, "index_key:3"},
        {"gfx1250",
         32,
         "v_wmma_scale16_f32_16x16x128_f8f6f4",
         {.formats = {3, 4}, .scale_parts = {1, 0}, .scale_formats = {0, 2}},
         "matrix_a_fmt:MATRIX_FMT_BF6 matrix_b_fmt:MATRIX_FMT_FP4 matrix_a_scale:MATRIX_SCALE_ROW1 "
         "matrix_b_scale_fmt:MATRIX_SCALE_FMT_E4M3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct matrix matrix = matrix_named(cases[i].target, cases[i].wave, cases[i].name);
        cop_message error;
        cr_assert(matrix_modify(&matrix, cases[i].modifiers, &error), "%s", error.text);
        check_product(&matrix, cases[i].text);
    }
}
