/* From an instruction, as words or as text, to its description. */
#include "isa/mnemonic.h"
#include "isa/parse.h"
#include "matrix/matrix.h"

static uint8_t field(const struct insn *insn, enum field name) {
    return (uint8_t)insn_field(insn, name);
}

static struct matrix_modifiers mfma_modifiers(const struct insn *insn) {
    struct matrix_modifiers given = {field(insn, FIELD_CBSZ), field(insn, FIELD_ABID),
                                     field(insn, FIELD_BLGP),
                                     .formats = {field(insn, FIELD_CBSZ), field(insn, FIELD_BLGP)}};
    for (enum matrix_operand input = MATRIX_A; input <= MATRIX_B; input++)
        given.scale_parts[input] = (uint8_t)(2 * field_get(field(insn, FIELD_OP_SEL_HI), input, 1) +
                                             field_get(field(insn, FIELD_OP_SEL), input, 1));
    return given;
}

static struct matrix_modifiers wmma_modifiers(const struct insn *insn) {
    return (struct matrix_modifiers){
        .neg_lo = field(insn, FIELD_NEG_LO),
        .neg_hi = field(insn, FIELD_NEG_HI),
        .index_key = field(insn, FIELD_INDEX_KEY),
        .high_half = field_get(field(insn, FIELD_OP_SEL), MATRIX_C, 1),
        .clamp = field(insn, FIELD_CLAMP),
        .formats = {field(insn, FIELD_MATRIX_A_FMT), field(insn, FIELD_MATRIX_B_FMT)},
        .scale_parts = {field(insn, FIELD_MATRIX_A_SCALE), field(insn, FIELD_MATRIX_B_SCALE)},
        .scale_formats = {field(insn, FIELD_MATRIX_A_SCALE_FMT),
                          field(insn, FIELD_MATRIX_B_SCALE_FMT)},
    };
}

bool matrix_describe(struct matrix *matrix, struct isa isa, const struct insn *insn) {
    return matrix_read_name(matrix, isa, opcode_name(insn->op),
                            target_in(isa.target, ANY_GFX9) ? mfma_modifiers(insn)
                                                            : wmma_modifiers(insn));
}

bool matrix_parse(struct matrix *matrix, struct isa isa, const char *text, cop_message *error) {
    struct scanner scanner = scanner_of(text_of(text), error);
    const struct text name = scan_name(&scanner);
    const struct opcode *const op = opcode_named(isa.target, name);
    struct parsed_insn parsed;
    if (!op)
        return mnemonic_explain(isa.target, name, error);
    if (!matrix_read_name(matrix, isa, opcode_name(op), (struct matrix_modifiers){0}))
        return refuse(
            error,
            "%s is not a matrix product\ngive an MFMA, SMFMAC, WMMA or SWMMAC; 'cop ops --all "
            "--target %s' lists the instructions",
            opcode_name(op), isa.target->name);
    if (!scan_at_end(&scanner)) {
        if (!parse_insn(&scanner, isa, name, &parsed)) {
            error->line = 1;
            return false;
        }
        matrix_describe(matrix, isa, &parsed.insn);
    }
    matrix_place_operands(matrix);
    return true;
}

bool matrix_modify(struct matrix *matrix, struct matrix_modifiers modifiers, cop_message *error) {
    matrix_read_name(matrix, matrix->isa, matrix->name, modifiers);
    matrix_place_operands(matrix);
    return matrix_check_modifiers(matrix, error);
}
