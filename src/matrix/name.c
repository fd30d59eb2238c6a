/* What a matrix instruction's mnemonic says of it, as in v_mfma_f32_16x16x4_4b_f16. */
#include "matrix/matrix.h"

static const struct {
    char name[5];
    uint8_t bits;
} types[MATRIX_TYPES] = {
    [MATRIX_FP8] = {"fp8", 8},    [MATRIX_BF8] = {"bf8", 8},    [MATRIX_FP6] = {"fp6", 6},
    [MATRIX_BF6] = {"bf6", 6},    [MATRIX_FP4] = {"fp4", 4},    [MATRIX_F16] = {"f16", 16},
    [MATRIX_BF16] = {"bf16", 16}, [MATRIX_XF32] = {"xf32", 32}, [MATRIX_F32] = {"f32", 32},
    [MATRIX_F64] = {"f64", 64},   [MATRIX_E8M0] = {"e8m0", 8},  [MATRIX_E5M3] = {"e5m3", 8},
    [MATRIX_I32] = {"i32", 32},   [MATRIX_I8] = {"i8", 8},      [MATRIX_IU8] = {"iu8", 8},
    [MATRIX_IU4] = {"iu4", 4},    [MATRIX_U2] = {"u2", 2},
};

const char *matrix_type_name(enum matrix_type type) {
    return types[type].name;
}

unsigned matrix_type_bits(enum matrix_type type) {
    return types[type].bits;
}

const char *matrix_operand_name(enum matrix_operand operand) {
    static const char names[MATRIX_OPERANDS][8] = {"A",     "B",       "C",      "D",
                                                   "index", "scale_a", "scale_b"};
    return names[operand];
}

/* Each of these takes what it reads off the name, with an underscore that follows. */

static bool take_word(const char **name, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*name, word, length) != 0)
        return false;
    *name += length + ((*name)[length] == '_');
    return true;
}

static bool take_type(const char **name, enum matrix_type *type) {
    for (enum matrix_type each = 0; each < MATRIX_TYPES; each++) {
        if (take_word(name, types[each].name)) {
            *type = each;
            return true;
        }
    }
    return false;
}

static uint8_t take_number(const char **name, const char *suffix) {
    unsigned number = 0;
    for (; is_digit(**name); ++*name)
        number = 10 * number + digit_value(**name);
    take_word(name, suffix);
    return (uint8_t)number;
}

static bool take_family(const char **name, struct matrix *matrix) {
    matrix->is_mfma =
        text_starts_with(text_of(*name), "v_mfma") || text_starts_with(text_of(*name), "v_smfmac");
    matrix->is_sparse = take_word(name, "v_smfmac") || take_word(name, "v_swmmac");
    if (!matrix->is_sparse && !take_word(name, "v_mfma") && !take_word(name, "v_wmma"))
        return false;
    matrix->scale_block = take_word(name, "scale16") ? 16 : take_word(name, "scale") ? 32 : 0;
    return true;
}

static bool take_inputs(const char **name, struct matrix *matrix) {
    enum matrix_type *const inputs = matrix->types;
    matrix->has_formats = take_word(name, "f8f6f4");
    if (matrix->has_formats) {
        for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++)
            inputs[input] = MIN(matrix->modifiers.formats[input], MATRIX_FP4);
        return true;
    }
    if (take_word(name, "f4"))
        inputs[MATRIX_A] = MATRIX_FP4;
    else if (!take_type(name, &inputs[MATRIX_A]))
        return false;
    if (!take_type(name, &inputs[MATRIX_B]))
        inputs[MATRIX_B] = inputs[MATRIX_A];
    return true;
}

/* The names before gfx942 do not count the blocks. There, A fills the wave with one element of an
 * f32 or f64 a lane, two of the older bf16, or else four. */
static unsigned implied_blocks(const struct matrix *matrix, bool is_1k) {
    const enum matrix_type type = matrix->types[MATRIX_A];
    const unsigned in_lane = matrix_type_bits(type) >= 32    ? 1
                             : type == MATRIX_BF16 && !is_1k ? 2
                                                             : 4;
    return 64 * in_lane / (matrix->m * matrix->k);
}

static bool has_8_bit_format(const struct matrix *matrix) {
    return matrix->has_formats &&
           MIN(matrix->types[MATRIX_A], matrix->types[MATRIX_B]) <= MATRIX_BF8;
}

/* Sources: AMD's calculator, and for gfx950 and gfx1250 the scheduling models of LLVM 22. */
static unsigned cycles_of(const struct matrix *matrix) {
    const struct target *const target = matrix->isa.target;
    const enum matrix_type type = matrix->types[MATRIX_A];
    if (target_in(target, GFX11XX))
        return type == MATRIX_IU4 ? 16 : 32;
    if (target_in(target, GFX120X))
        return matrix_type_bits(type) == 16 ? 16 : 8;
    if (target_in(target, GFX125X))
        return matrix_type_is_integer(type) || matrix->pipe != PIPE_XDL || has_8_bit_format(matrix)
                   ? 16
                   : 8;
    if (type == MATRIX_F64)
        return matrix->m == 4 ? 16 : target_in(target, GFX950) ? 64 : 32;
    const bool is_fast = target_in(target, GFX942 | GFX950) && matrix->pipe == PIPE_XDL &&
                         matrix->blocks == 1 && !has_8_bit_format(matrix);
    return is_fast ? matrix->m : 2U * matrix->m;
}

static enum matrix_pipe pipe_of(const struct matrix *matrix) {
    if (matrix->types[MATRIX_A] == MATRIX_F64)
        return PIPE_DGEMM;
    return matrix->types[MATRIX_A] == MATRIX_F32 && !target_in(matrix->isa.target, GFX908 | GFX90A)
               ? PIPE_SGEMM
               : PIPE_XDL;
}

bool matrix_read_name(struct matrix *matrix, struct isa isa, const char *name,
                      struct matrix_modifiers modifiers) {
    static const enum matrix_type scale_types[] = {MATRIX_E8M0, MATRIX_E5M3, MATRIX_FP8,
                                                   MATRIX_FP8};
    *matrix = (struct matrix){isa, name, .blocks = 1, .modifiers = modifiers};
    if (!take_family(&name, matrix) || !take_type(&name, &matrix->types[MATRIX_D]))
        return false;
    if (!take_type(&name, &matrix->types[MATRIX_C])) /* only bf16f32 names C's too */
        matrix->types[MATRIX_C] = matrix->types[MATRIX_D];
    matrix->m = take_number(&name, "x");
    matrix->n = take_number(&name, "x");
    matrix->k = take_number(&name, "_");
    if (is_digit(*name))
        matrix->blocks = take_number(&name, "b");
    if (!matrix->m || !matrix->k || !take_inputs(&name, matrix))
        return false;
    if (target_in(isa.target, GFX908 | GFX90A))
        matrix->blocks = (uint8_t)implied_blocks(matrix, take_word(&name, "1k"));
    matrix->types[MATRIX_INDEX] = MATRIX_U2;
    matrix->types[MATRIX_SCALE_A] = scale_types[modifiers.scale_formats[MATRIX_A] & 3];
    matrix->types[MATRIX_SCALE_B] = scale_types[modifiers.scale_formats[MATRIX_B] & 3];
    matrix->pipe = pipe_of(matrix);
    matrix->cycles = (uint8_t)cycles_of(matrix);
    return true;
}
