#include "cli/options/matrix_options.h"

#include "cli/options/wave_options.h"
#include "cli/output/report.h"

const struct option_group modifier_options = {
    "Modifiers", (const struct option_doc[]){
                     {"cbsz", "N", "MFMA: 2^N blocks share one block of A"},
                     {"abid", "N", "MFMA: that block; SMFMAC: the set of indices"},
                     {"blgp", "N", "MFMA: the lanes that B is read from"},
                     {"index-key", "N", "SWMMAC: the set of indices"},
                     {"high-half", NULL, "gfx11: a 16-bit C and D lie in the upper halves"},
                     {"a-format", "TYPE", "f8f6f4: fp8 (the default), bf8, fp6, bf6 or fp4"},
                     {"b-format", "TYPE", "likewise"},
                     {"a-scale", "N", "the byte of A's scales, or on gfx1250 their half-wave"},
                     {"b-scale", "N", "likewise"},
                     {0}}};

/* The largest value that an option may have for this instruction; 0 if it does not apply. */
struct modifier_limit {
    const char *name;
    uint8_t *field;
    unsigned most;
};

static enum exit_status refuse_modifier(const struct arguments *arguments, const char *name,
                                        const char *mnemonic) {
    return usage_error(arguments, "--%s does not move the operands of %s\nleave it out", name,
                       mnemonic);
}

static enum exit_status load_numbers(const struct arguments *arguments, struct matrix *matrix) {
    struct matrix_modifiers *const given = &matrix->modifiers;
    const struct matrix_modifiers most = matrix_modifier_limits(matrix);
    const struct modifier_limit limits[] = {
        {"cbsz", &given->cbsz, most.cbsz},
        {"abid", &given->abid, most.abid},
        {"blgp", &given->blgp, most.blgp},
        {"index-key", &given->index_key, most.index_key},
        {"a-scale", &given->scale_parts[MATRIX_A], most.scale_parts[MATRIX_A]},
        {"b-scale", &given->scale_parts[MATRIX_B], most.scale_parts[MATRIX_B]}};
    for (const struct modifier_limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        uint64_t value = *limit->field;
        if (!argument_number(arguments, limit->name, 0, limit->most ? limit->most : 255, &value))
            return EXIT_BAD_INPUT;
        if (!limit->most && value != *limit->field)
            return refuse_modifier(arguments, limit->name, matrix->name);
        *limit->field = (uint8_t)value;
    }
    return EXIT_DONE;
}

/* The options override what the instruction's own text says. */
static enum exit_status load_modifiers(const struct arguments *arguments, struct matrix *matrix) {
    static const char *const formats[] = {"fp8", "bf8", "fp6", "bf6", "fp4", NULL};
    const struct placement_rule *const result = &matrix->rules[MATRIX_D];
    for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++) {
        const char *const name = input == MATRIX_A ? "a-format" : "b-format";
        size_t format;
        if (!argument(arguments, name))
            continue;
        if (!matrix->has_formats)
            return refuse_modifier(arguments, name, matrix->name);
        if (!argument_choice(arguments, name, formats, &format))
            return EXIT_BAD_INPUT;
        matrix->modifiers.formats[input] = (uint8_t)format;
    }
    if (argument(arguments, "high-half") && result->stride == result->width)
        return refuse_modifier(arguments, "high-half", matrix->name);
    matrix->modifiers.high_half |= argument(arguments, "high-half") != NULL;
    return load_numbers(arguments, matrix);
}

enum exit_status load_matrix(const struct arguments *arguments, struct matrix *matrix) {
    struct buffer text = {0};
    struct isa isa;
    cop_message error;
    enum exit_status status = load_isa(arguments, &isa);
    arguments_join_operands(arguments, &text);
    if (!status && text.failed)
        status = report_out_of_memory();
    if (!status && !matrix_parse(matrix, isa, buffer_text(&text), &error))
        status = report_error(&(struct source){"<instruction>", text_of(buffer_text(&text)), true},
                              &error);
    buffer_free(&text);
    status = status ? status : load_modifiers(arguments, matrix);
    if (!status && !matrix_modify(matrix, matrix->modifiers, &error))
        status = report_error(NULL, &error);
    return status;
}
