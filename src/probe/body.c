#include "probe/body.h"

#include "base/lines.h"
#include "isa/format.h"
#include "probe/convention.h"

void body_free(struct body *body) {
    assembler_free(&body->assembler);
    buffer_free(&body->spare);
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
        struct statement step = *source;
        if (!source->insn.op || at != source->first) {
            const uint32_t *const words = body_words(body) + at;
            if (!insn_decode(assembler->isa, words, count - at, &step.insn) ||
                (step.insn.op->flags & MODEL_ONLY))
                step.insn = (struct insn){0};
            step.first = at;
            step.length = insn_length(assembler->isa.target, words, count - at);
            for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
                step.columns[slot] = step.column;
        }
        buffer_append(&body->spare, &step, sizeof step);
        at += step.length;
    }
    const struct buffer whole = assembler->statements;
    assembler->statements = body->spare;
    body->spare = whole;
    return !assembler->statements.failed;
}

static void count_operand(struct body *body, struct operand operand, bool written) {
    const uint32_t end = operand.code % 256U + operand.count;
    registers_cover(body->assembler.isa.target, &body->registers, operand);
    if (written && operands_overlap(operand, (struct operand){REG_V0 + FIRST_RESULT, RESULTS}))
        body->outs = MAX(body->outs, MIN(end - FIRST_RESULT, RESULTS));
}

/* An id in M0 may be any. A wait needs none of its own, for it means the barrier last joined. */
static void count_barrier(struct body *body, struct operand id) {
    const uint32_t highest =
        id.code == REG_M0 ? MAX_NAMED_BARRIERS : id.code - (uint32_t)CONSTANT_ZERO;
    if (highest <= MAX_NAMED_BARRIERS && target_in(body->assembler.isa.target, GFX125X))
        body->registers.named_barriers = MAX(body->registers.named_barriers, highest);
}

static bool refuse_at(const struct statement *step, uint32_t column, cop_message *error) {
    error->line = step->line;
    error->column = column;
    return false;
}

static bool survey_step(struct body *body, const struct statement *step, cop_message *error) {
    if (step->first + step->length > body_word_count(body)) {
        message_format(error, COP_REFUSED,
                       "the body ends within an instruction: this one has %u words\nadd the "
                       "missing words, or it would swallow the code after the body",
                       step->length);
        return refuse_at(step, step->column, error);
    }
    body->is_contained &= step->insn.op && step->insn.op->format != FORMAT_GLOBAL &&
                          step->insn.op->format != FORMAT_SMEM;
    body->can_end |= step->insn.op && step->insn.op->action == ACTION_END;
    if (!step->insn.op) {
        body->unknown = body->unknown ? body->unknown : step;
        return true;
    }
    body->has_branches |= step->insn.op->immediate == IMMEDIATE_LABEL;
    if (step->insn.op->slots[SLOT_SOURCE0].kind == CLASS_BARRIER)
        count_barrier(body, step->insn.operands[SLOT_SOURCE0]);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!step->insn.operands[slot].count)
            continue;
        count_operand(body, step->insn.operands[slot], insn_writes_slot(&step->insn, slot));
        if (body->registers.vgprs > 256) {
            message_format(error, COP_REFUSED, "a probe has registers up to v255\nuse lower ones");
            return refuse_at(step, step->columns[slot], error);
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
    body->unknown = NULL;
    body->has_branches = body->can_end = false;
    body->is_contained = true;
    for (size_t i = 0; i < body_statement_count(body); i++)
        if (!survey_step(body, &body_statements(body)[i], error))
            return false;
    if (body->unknown)
        body->outs = RESULTS;
    return true;
}

bool insn_writes(const struct insn *insn, struct operand registers) {
    for (enum slot slot = 0; insn->op && slot <= SLOT_ADDRESS; slot++)
        if (insn_writes_slot(insn, slot) && operands_overlap(insn->operands[slot], registers))
            return true;
    return insn->op && operands_overlap(registers, (struct operand){REG_EXEC, 2}) &&
           (insn->op->action == ACTION_SAVE_EXEC || (insn->op->flags & SETS_EXEC));
}

bool body_check_reserved(const struct body *body, cop_message *error) {
    const struct operand offset = {OUTPUT_OFFSET_REGISTER, 1};
    const struct operand address = {OUTPUT_ADDRESS_REGISTER, 2};
    for (size_t i = 0; i < body_statement_count(body); i++) {
        const struct statement *const step = &body_statements(body)[i];
        for (enum slot slot = 0; step->insn.op && slot <= SLOT_ADDRESS; slot++) {
            const struct operand written = step->insn.operands[slot];
            const bool hits_offset = operands_overlap(written, offset);
            if (!insn_writes_slot(&step->insn, slot) ||
                (!hits_offset && !operands_overlap(written, address)))
                continue;
            message_format(
                error, COP_REFUSED,
                "the body writes %s, but %s is reserved: the kernel stores the results through "
                "it\nuse free registers: %s",
                operand_name(body->assembler.isa.target, written).text,
                hits_offset ? "v2" : "s[6:7]",
                hits_offset ? "v3, v8, v9, or v26 and up; v10 to v25 are the results"
                            : "s0 to s3, or s8 and up");
            return refuse_at(step, step->columns[slot], error);
        }
    }
    return true;
}
