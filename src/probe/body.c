#include "probe/body.h"

#include "base/lines.h"
#include "probe/convention.h"

void body_free(struct body *body) {
    assembler_free(&body->assembler);
    buffer_free(&body->spare);
    linter_free(&body->linter);
}

static bool assemble_lines(struct assembler *assembler, struct text text, size_t capacity,
                           cop_message *error) {
    struct text line;
    if (!check_not_utf16(text, error))
        return false;
    bool fits = true;
    assembler->most_words = capacity;
    while (fits && text_next_line(&text, &line)) {
        if (!assembler_line(assembler, text_without_bom(line), error))
            return false;
        fits = !assembler_is_full(assembler);
    }
    if (fits)
        return assembler_finish(assembler, error);
    message_format(error, COP_REFUSED,
                   "the body is too long: the sled holds %zu words, and this line goes past "
                   "them\nshorten the body, or repeat part of it with a loop",
                   capacity);
    error->line = assembler->line;
    return false;
}

/* Raw words may hold any number of instructions, and one may run on into the next statement. */
static bool split_raw_words(struct body *body) {
    struct assembler *const assembler = &body->assembler;
    const struct statement *source = body_statements(body);
    const size_t count = body_word_count(body);
    buffer_clear(&body->spare);
    for (uint32_t at = 0; at < count;) {
        while (at >= source->first + source->length)
            source++;
        struct statement statement = *source;
        if (!source->insn.op || at != source->first) {
            const uint32_t *const words = body_words(body) + at;
            if (!insn_decode(assembler->isa, words, count - at, &statement.insn))
                statement.insn = (struct insn){0};
            statement.first = at;
            statement.length = insn_length(assembler->isa.target, words, count - at);
            for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
                statement.columns[slot] = statement.column;
        }
        buffer_append(&body->spare, &statement, sizeof statement);
        at += statement.length;
    }
    buffer_swap(&assembler->statements, &body->spare);
    return !assembler->statements.failed;
}

static void count_operand(struct body *body, struct operand operand) {
    const bool written = operand.flags & OPERAND_WRITTEN;
    const uint32_t end = operand.code % 256U + operand.count;
    registers_cover(body->assembler.isa.target, &body->registers, operand);
    if (written && operands_overlap(operand, (struct operand){REG_V0 + FIRST_RESULT, RESULTS}))
        body->outs = MAX(body->outs, MIN(end - FIRST_RESULT, RESULTS));
}

static bool writes_reserved(struct operand operand) {
    return (operand.flags & OPERAND_WRITTEN) &&
           (operands_overlap(operand, (struct operand){OUTPUT_OFFSET_REGISTER, 1}) ||
            operands_overlap(operand, (struct operand){OUTPUT_ADDRESS_REGISTER, 2}));
}

/* An id in M0 may name any barrier. A wait names none: it is for the barrier last joined. */
static void count_barrier(struct body *body, struct operand id) {
    const uint32_t highest =
        id.code == REG_M0 ? MAX_NAMED_BARRIERS : id.code - (uint32_t)CONSTANT_ZERO;
    if (highest <= MAX_NAMED_BARRIERS && target_in(body->assembler.isa.target, GFX125X))
        body->registers.named_barriers = MAX(body->registers.named_barriers, highest);
}

static bool refuse_at(const struct statement *statement, uint32_t column, cop_message *error) {
    error->line = statement->line;
    error->column = column;
    return false;
}

static uint32_t column_of_use(const struct statement *statement, struct use use) {
    return use.slot < SLOT_COUNT ? statement->columns[use.slot] : statement->column;
}

/* Whether it reaches registers by a number that only the running wave knows, or makes later
 * instructions do so. */
static bool indexes_registers(const struct opcode *op) {
    return opcode_has(op, RELATIVE) || op->mnemonic == OP_S_SET_GPR_IDX_ON ||
           op->mnemonic == OP_S_SET_VGPR_MSB;
}

static void allow_for_indexing(struct body *body, const struct opcode *op) {
    const bool is_scalar_move = opcode_unit(op) == UNIT_SALU && op->mnemonic != OP_S_SET_GPR_IDX_ON;
    if (!is_scalar_move && op->mnemonic != OP_V_MOVRELS_B32)
        body->outs = RESULTS; /* it may write any of them */
    body->registers.vgprs = MAX(body->registers.vgprs, UNCHECKED_VGPRS);
    body->registers.sgprs = MAX(body->registers.sgprs, UNCHECKED_SGPRS);
}

static bool is_contained(const struct opcode *op) {
    return (opcode_space(op) == SPACE_NONE || opcode_space(op) == SPACE_LDS) &&
           opcode_unit(op) != UNIT_EXPORT && !opcode_has(op, MOVES_LDS | JUMPS | MESSAGES) &&
           !indexes_registers(op);
}

static bool survey_statement(struct body *body, const struct statement *statement,
                             cop_message *error) {
    if (statement->first + statement->length > body_word_count(body)) {
        message_format(error, COP_REFUSED,
                       "the body ends within an instruction: this one has %u words\nadd the "
                       "missing words, or it would swallow the code after the body",
                       statement->length);
        return refuse_at(statement, statement->column, error);
    }
    const struct opcode *const op = statement->insn.op;
    body->is_contained &= op && is_contained(op);
    if (!op) {
        body->unknown = body->unknown ? body->unknown : statement;
        return true;
    }
    body->has_matrix_product |= opcode_has(op, MATRIX);
    body->can_end |= opcode_has(op, ENDS | JUMPS);
    body->has_branches |= opcode_has(op, BRANCHES | JUMPS);
    if (indexes_registers(op))
        allow_for_indexing(body, op);
    if (opcode_has(op, BARRIER) && statement->insn.operands[SLOT_SOURCE0].count)
        count_barrier(body, statement->insn.operands[SLOT_SOURCE0]);
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(body->assembler.isa, &statement->insn, uses);
    for (unsigned i = 0; i < count; i++) {
        count_operand(body, uses[i].operand);
        if (!body->reserved_writer && writes_reserved(uses[i].operand)) {
            body->reserved_writer = statement;
            body->reserved_write = uses[i];
        }
        if (body->registers.vgprs > 256) {
            message_format(error, COP_REFUSED, "a probe has registers up to v255\nuse lower ones");
            return refuse_at(statement, column_of_use(statement, uses[i]), error);
        }
    }
    return true;
}

bool body_assemble(struct body *body, struct isa isa, struct text text, size_t capacity,
                   cop_message *error) {
    bool has_raw_words = false;
    assembler_reset(&body->assembler, isa);
    if (!assemble_lines(&body->assembler, text, capacity, error))
        return false;
    for (size_t i = 0; i < body_statement_count(body); i++)
        has_raw_words |= !body_statements(body)[i].insn.op;
    if (has_raw_words && !split_raw_words(body))
        return out_of_memory(error);
    body->registers = (struct registers){0};
    body->outs = 1;
    body->unknown = body->reserved_writer = NULL;
    body->has_matrix_product = body->has_branches = body->can_end = false;
    body->is_contained = true;
    for (size_t i = 0; i < body_statement_count(body); i++)
        if (!survey_statement(body, &body_statements(body)[i], error))
            return false;
    if (body->unknown)
        body->outs = RESULTS;
    return true;
}

bool insn_find_use(struct isa isa, const struct insn *insn, struct operand registers,
                   unsigned flags, struct use *found) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn->op ? insn_uses(isa, insn, uses) : 0;
    for (unsigned i = 0; i < count; i++) {
        *found = uses[i];
        if ((found->operand.flags & flags) && operands_overlap(found->operand, registers))
            return true;
    }
    return false;
}

bool body_check_reserved(const struct body *body, cop_message *error) {
    const struct statement *const statement = body->reserved_writer;
    if (!statement)
        return true;
    const struct use use = body->reserved_write;
    const bool hits_offset = is_vgpr(use.operand.code);
    message_format(error, COP_REFUSED,
                   "the body writes %s, but %s is reserved: the kernel stores the results through "
                   "it\nuse free registers: %s",
                   operand_name(body->assembler.isa.target, use.operand).text,
                   hits_offset ? "v2" : "s[6:7]",
                   hits_offset ? "v3, v8, v9, or v26 and up; v10 to v25 are the results"
                               : "s0 to s3, or s8 and up");
    return refuse_at(statement, column_of_use(statement, use), error);
}
