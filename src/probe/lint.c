#include "probe/lint.h"

#include "isa/reach.h"

#include <stdlib.h>

#define warn(body, statement, column, ...)                                                         \
    messages_add(&(body)->assembler.warnings, (statement)->line, column, __VA_ARGS__)

static int compare_place(const void *word, const void *item) {
    const uint32_t wanted = *(const uint32_t *)word;
    const struct statement *const statement = item;
    return (wanted >= statement->first + statement->length) - (wanted < statement->first);
}

static const struct statement *statement_of(const struct body *body, const struct step *step) {
    return bsearch(&step->at, body_statements(body), body_statement_count(body),
                   sizeof(struct statement), compare_place);
}

static uint32_t line_of(const void *body, const struct step *step) {
    return statement_of(body, step)->line;
}

static void warn_of_defect(struct body *body, const struct defect *defect) {
    const struct graph *const graph = &body->linter.graph;
    const struct statement *const statement = statement_of(body, graph_step(graph, defect->step));
    const struct touch touch = defect->touch;
    const bool is_named = touch.count && touch.slot < SLOT_COUNT && statement->columns[touch.slot];
    cop_message warning;
    defect_describe(graph, defect, (struct step_lines){line_of, body}, &warning);
    warning.status = COP_OK;
    warning.line = statement->line;
    warning.column = is_named ? statement->columns[touch.slot] : statement->column;
    messages_push(&body->assembler.warnings, &warning);
}

void lint_body(struct body *body, bool is_patch, bool may_replay) {
    static const struct allocation without_scratch = {.lds = ANY_SIZE};
    const struct lint_request request = {is_patch ? CODE_PATCH : CODE_PROBE_BODY, may_replay, 0,
                                         is_patch ? NULL : &without_scratch};
    cop_message error;
    /* A sled is far too short for any failure but that of memory. */
    if (!lint_code(&body->linter, body->assembler.isa, body_words(body), body_word_count(body),
                   &request, &error))
        body->assembler.warnings.items.failed = true;
    else
        for (size_t i = 0; i < linter_count(&body->linter); i++)
            warn_of_defect(body, linter_defect(&body->linter, i));
    if (body->unknown)
        warn(body, body->unknown, body->unknown->column,
             "cop cannot decode the word 0x%08x, so the body is unchecked\nmake sure that it "
             "writes no register that the kernel needs; --vgprs N raises the register count",
             body_words(body)[body->unknown->first]);
}

void lint_early_end(struct body *body) {
    for (size_t i = 0; i < body_statement_count(body); i++) {
        const struct statement *const statement = &body_statements(body)[i];
        if (statement->insn.op && opcode_has(statement->insn.op, ENDS))
            warn(body, statement, statement->column,
                 "s_endpgm ends the wave before the kernel stores its results\nremove it, or "
                 "branch to a label at the end of the body");
    }
}

static bool writes(const struct graph *graph, const struct step *step, unsigned first,
                   unsigned count) {
    FOR_EACH_TOUCH (touch, graph, step)
        if ((touch->roles & ROLE_WRITE) && touch_overlaps(touch, first, count))
            return true;
    return false;
}

/* One past the last byte that a DS instruction touches, from this address. */
static uint32_t end_of_access(const struct insn *insn, uint32_t address) {
    const int32_t second = insn_has_two_addresses(insn) ? insn_byte_offset(insn, 1) : 0;
    return address + (uint32_t)MAX(insn_byte_offset(insn, 0), second) +
           opcode_behaviour(insn->op)->bytes;
}

void lint_private_addresses(struct body *body, uint32_t lanes, uint32_t lds) {
    const struct graph *const graph = &body->linter.graph;
    bool v1_is_intact = true;
    if (body->assembler.warnings.items.failed) /* the graph may be of an earlier body */
        return;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const struct step *const step = graph_step(graph, i);
        /* From here on, fewer lanes may be active. */
        if (!step->op || step->exit != EXIT_GOES_ON || writes(graph, step, REG_EXEC, 2))
            return;
        const struct statement *const statement = statement_of(body, step);
        const unsigned address = statement->insn.operands[SLOT_ADDRESS].code;
        if ((step->kinds & KIND(DS)) && step_has(step, LOADS | STORES) &&
            !(step->kinds & KIND(GDS)) &&
            (address == REG_V0 + 2 || (address == REG_V0 + 1 && v1_is_intact))) {
            const uint32_t end =
                end_of_access(&statement->insn, (address == REG_V0 + 1 ? 16 : 64) * (lanes - 1));
            if (end > lds)
                warn_of_reach(&body->assembler.warnings, graph->isa.target, statement, lanes - 1,
                              end, lds);
        }
        v1_is_intact &= !writes(graph, step, REG_V0 + 1, 1);
    }
}
