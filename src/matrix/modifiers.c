/* What the modifiers of a matrix instruction may be, and the broadcasts of cbsz, abid and blgp. */
#include "matrix/matrix.h"

#include <stdio.h>

/* For each value of blgp, B's lane L is read from lane (L + step) % span + first. */
static const struct {
    uint8_t step, span, first;
} lane_groups[8] = {{0, 64, 0}, {0, 32, 0},  {0, 32, 32}, {16, 64, 0},
                    {0, 16, 0}, {0, 16, 16}, {0, 16, 32}, {0, 16, 48}};

/* In the others, these fields choose the indices or the formats, or negate. */
static bool has_broadcast_fields(const struct matrix *matrix) {
    return matrix->is_mfma && !matrix->is_sparse && !matrix->has_formats &&
           matrix->pipe != PIPE_DGEMM;
}

struct matrix_modifiers matrix_modifier_limits(const struct matrix *matrix) {
    const struct placement_rule *const index = &matrix->rules[MATRIX_INDEX];
    const uint8_t last_set = (uint8_t)(matrix->is_sparse ? 31U / index->slots / index->width : 0);
    struct matrix_modifiers most = {0};
    if (has_broadcast_fields(matrix))
        most = (struct matrix_modifiers){.cbsz = 4, .abid = 15, .blgp = COUNT_OF(lane_groups) - 1};
    else if (matrix->is_mfma && matrix->is_sparse)
        most = (struct matrix_modifiers){.cbsz = 4, .abid = last_set};
    else
        most.index_key = last_set;
    if (matrix->scale_block)
        most.scale_parts[MATRIX_A] = most.scale_parts[MATRIX_B] = matrix->is_mfma ? 3 : 1;
    return most;
}

bool matrix_broadcasts(const struct matrix *matrix, enum matrix_operand operand) {
    return has_broadcast_fields(matrix) && ((operand == MATRIX_A && matrix->modifiers.cbsz) ||
                                            (operand == MATRIX_B && matrix->modifiers.blgp));
}

/* cbsz groups neighbouring blocks, as the calculator has it. The formula in the CDNA3 manual
 * agrees only where all the blocks form one group. */
struct matrix_place matrix_locate(const struct matrix *matrix, enum matrix_operand operand,
                                  struct matrix_element element) {
    const struct matrix_modifiers *const given = &matrix->modifiers;
    const bool broadcasts = matrix_broadcasts(matrix, operand);
    if (broadcasts && operand == MATRIX_A)
        element.at[AXIS_BLOCK] = field_set(element.at[AXIS_BLOCK], 0, given->cbsz, given->abid);
    struct matrix_place place = placement_locate(&matrix->rules[operand], element);
    if (broadcasts && operand == MATRIX_B)
        place.lane = (place.lane + lane_groups[given->blgp].step) % lane_groups[given->blgp].span +
                     lane_groups[given->blgp].first;
    return place;
}

const char *matrix_broadcast_text(const struct matrix *matrix, enum matrix_operand operand,
                                  char text[BROADCAST_TEXT_SIZE]) {
    const struct matrix_modifiers *const given = &matrix->modifiers;
    if (operand == MATRIX_A)
        snprintf(text, BROADCAST_TEXT_SIZE, "block = block / %u * %u + %u", 1U << given->cbsz,
                 1U << given->cbsz, given->abid);
    else if (lane_groups[given->blgp].step)
        snprintf(text, BROADCAST_TEXT_SIZE, "lane = (lane + %u) %% 64",
                 lane_groups[given->blgp].step);
    else
        snprintf(text, BROADCAST_TEXT_SIZE, "lane = lane %% %u + %u", lane_groups[given->blgp].span,
                 lane_groups[given->blgp].first);
    return text;
}

static bool check_broadcasts(const struct matrix *matrix, cop_message *error) {
    const struct matrix_modifiers *const given = &matrix->modifiers;
    const bool takes_blgp = !target_in(matrix->isa.target, GFX942 | GFX950) || matrix->blocks > 1 ||
                            matrix->pipe != PIPE_XDL;
    if (1U << given->cbsz > matrix->blocks)
        return refuse(
            error,
            "cbsz:%u broadcasts to %u blocks, and the instruction has %u\nuse a cbsz of at "
            "most %d",
            given->cbsz, 1U << given->cbsz, matrix->blocks, __builtin_ctz(matrix->blocks));
    if (given->abid >> given->cbsz)
        return refuse(error,
                      "abid:%u is not among the blocks that cbsz:%u groups\nuse an abid below %u, "
                      "or a larger cbsz",
                      given->abid, given->cbsz, 1U << given->cbsz);
    return takes_blgp || !given->blgp ||
           refuse(error, "this instruction does not support blgp on %s\nleave it out",
                  matrix->isa.target->name);
}

/* Only fp4 takes a scale other than E8M0, and two such scales must be alike. */
static bool has_legal_scales(const struct matrix *matrix) {
    const uint8_t *const formats = matrix->modifiers.scale_formats;
    for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++)
        if (formats[input] > 2 || (formats[input] && matrix->types[input] != MATRIX_FP4))
            return false;
    return formats[MATRIX_A] == formats[MATRIX_B] ||
           matrix->types[MATRIX_A] != matrix->types[MATRIX_B];
}

bool matrix_check_modifiers(const struct matrix *matrix, cop_message *error) {
    const struct matrix_modifiers *const given = &matrix->modifiers;
    if (matrix->has_formats && MAX(given->formats[MATRIX_A], given->formats[MATRIX_B]) > MATRIX_FP4)
        return refuse(error, "there is no format %u\nuse 0 to 4, for fp8, bf8, fp6, bf6 and fp4",
                      MAX(given->formats[MATRIX_A], given->formats[MATRIX_B]));
    if (!has_legal_scales(matrix))
        return refuse(error, "these formats of data and of scales do not go together\nuse E8M0, or "
                             "for fp4 alone E5M3 or E4M3, the same for A and B");
    return !has_broadcast_fields(matrix) || check_broadcasts(matrix, error);
}
