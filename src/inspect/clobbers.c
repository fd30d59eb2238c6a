#include "inspect/clobbers.h"

#include "analysis/live.h"

enum { RUNS_NAMED = 3 };

/* Names the first runs of free registers in the file that holds `code`, as "v3, v8 to v255". */
static void name_free_registers(const struct target *target, const struct register_set *live,
                                unsigned code, struct buffer *text) {
    const unsigned first = is_agpr(code) ? REG_A0 : is_vgpr(code) ? REG_V0 : 0;
    const unsigned end = first + (first ? 256 : target->family->sgprs);
    const char letter = (char)(is_agpr(code) ? 'a' : is_vgpr(code) ? 'v' : 's');
    for (unsigned from = first, to, runs = 0; from < end; from = to + 1) {
        for (to = from; to < end && !register_set_has(live, to);)
            to++;
        if (to == from || (++runs > RUNS_NAMED && to < end))
            continue;
        buffer_printf(text, "%s%c%u", runs > 1 ? ", " : "", letter, from - first);
        if (to > from + 1)
            buffer_printf(text, " to %c%u", letter, to - 1 - first);
    }
}

static void warn(struct body *body, const struct statement *statement, struct use use,
                 unsigned code, const struct register_set *live) {
    const struct target *const target = body->assembler.isa.target;
    struct buffer free_ones = {0};
    if (code >= REG_V0 || code < target->family->sgprs)
        name_free_registers(target, live, code, &free_ones);
    const bool has_free = free_ones.size && !free_ones.failed;
    messages_add(
        &body->assembler.warnings, statement->line,
        use.slot < SLOT_COUNT ? statement->columns[use.slot] : statement->column,
        "this overwrites %s, which the kernel still needs there\n%s%s",
        code == SOURCE_SCC ? "SCC" : operand_name(target, (struct operand){(uint16_t)code, 1}).text,
        has_free ? "free there: " : "save it and restore it, or insert elsewhere",
        has_free ? buffer_text(&free_ones) : "");
    buffer_free(&free_ones);
}

/* Each register is named once, at its first write. */
static void check_statement(struct body *body, const struct statement *statement,
                            const struct register_set *live, struct register_set *named) {
    struct use uses[INSN_MAX_USES];
    const unsigned count =
        statement->insn.op ? insn_uses(body->assembler.isa, &statement->insn, uses) : 0;
    for (unsigned i = 0; i < count; i++) {
        const struct operand operand = uses[i].operand;
        const unsigned end = operand.flags & OPERAND_WRITTEN ? operand.code + operand.count : 0;
        bool has_warned = operand.code == REG_NULL;
        for (unsigned code = operand.code; code < end; code++) {
            if (!has_warned && register_set_has(live, code) && !register_set_has(named, code)) {
                warn(body, statement, uses[i], code, live);
                has_warned = true;
            }
            register_set_add(named, code);
        }
    }
}

bool clobbers_check(const struct code *code, size_t at, struct body *body, cop_message *error) {
    struct graph graph = {0};
    struct register_set live;
    struct register_set named = {0};
    bool ok = graph_build(&graph, code->isa, code->bytes, code->count, error);
    const uint32_t step = ok ? graph_step_at(&graph, (int64_t)at) : NOWHERE;
    ok = ok && (step == NOWHERE || live_registers(&graph, step, &live) || out_of_memory(error));
    for (size_t i = 0; ok && step != NOWHERE && i < body_statement_count(body); i++)
        check_statement(body, &body_statements(body)[i], &live, &named);
    graph_free(&graph);
    return ok;
}
