#include "probe/lint.h"

#include "isa/reach.h"
#include "probe/hazards.h"
#include "probe/paths.h"

static void check_early_use(struct walk *walk, const struct statement *step, unsigned younger) {
    const struct operand result = walk->origin->insn.operands[SLOT_RESULT];
    const struct target *const target = target_of(walk->body);
    for (enum slot slot = SLOT_COUNT; slot-- > 0;) {
        struct operand used = step->insn.operands[slot];
        /* One DS result may overwrite another, since they land in order. */
        if (!operands_overlap(used, result) || (slot == SLOT_RESULT && is_ds(step)) ||
            !first_warning(walk, step))
            continue;
        used = (struct operand){MAX(used.code, result.code), 1};
        warn(walk->body, step, step->columns[slot],
             "line %u %s %s, which line %u is still loading\nput '%s' before line %u", step->line,
             slot == SLOT_RESULT ? "overwrites" : "reads", operand_name(target, used).text,
             walk->origin->line, ds_wait_text(target, younger).text, step->line);
    }
}

static bool visit_while_in_flight(struct walk *walk, const struct statement *step,
                                  unsigned *younger) {
    if (is_covered(walk, step, *younger))
        return false;
    check_early_use(walk, step, *younger);
    if ((does(step, ACTION_BARRIER) || does(step, ACTION_BARRIER_SIGNAL)) &&
        walk->origin->insn.op->action < ACTION_DS_SWIZZLE && first_warning(walk, step))
        warn(walk->body, step, step->column,
             "this barrier has no wait before it, so line %u may still be under way when other "
             "waves go on\nput '%s' before the barrier",
             walk->origin->line, ds_wait_text(target_of(walk->body), 0).text);
    *younger += counts_as_ds(step);
    return true;
}

static bool uses_scc(const struct insn *insn) {
    const struct opcode *const op = insn->op;
    const bool is_scalar_alu = op->action >= ACTION_SALU && op->action <= ACTION_SAVE_EXEC;
    return (op->flags & (TESTS_SCC | SETS_SCC_LATE)) ||
           (is_scalar_alu && (!(op->flags & KEEPS_SCC) || op->function == FUNCTION_SELECT));
}

/* Whether it uses VCC, EXEC or M0 without naming it. */
static bool uses_unnamed(const struct statement *step, struct operand used) {
    const struct opcode *const op = step->insn.op;
    if (operands_overlap(used, (struct operand){REG_VCC, 2}))
        return has_flag(step, TESTS_VCC);
    if (operands_overlap(used, (struct operand){REG_EXEC, 2}))
        return has_flag(step, TESTS_EXEC) || does(step, ACTION_SAVE_EXEC) || is_ds(step) ||
               (op && op->format >= FORMAT_VOP1);
    return used.code == REG_M0 && (needs_m0(step) || does(step, ACTION_BARRIER_INIT));
}

/* For s_barrier_signal_isfirst, the wait for its barrier does as well. */
static bool lands_barrier_result(const struct walk *walk, const struct statement *step) {
    const struct operand id = walk->origin->insn.operands[SLOT_SOURCE0];
    if (does(step, ACTION_BARRIER_WAIT) && does(walk->origin, ACTION_BARRIER_SIGNAL))
        return is_inline_constant(id.code) &&
               (uint16_t)inline_constant_value(id.code, 1) == step->insn.immediate;
    return does(step, ACTION_WAIT) &&
           wait_of(target_of(walk->body), &step->insn).left[QUEUE_SCALAR] == 0;
}

/* The code after the body has its own use for SCC and the free registers. */
static void check_body_end(struct walk *walk, const struct statement *step) {
    const int64_t end = (int64_t)body_word_count(walk->body);
    const bool branches = does(step, ACTION_BRANCH);
    const bool goes_on =
        !does(step, ACTION_END) && !(branches && step->insn.op->function == FUNCTION_NONE);
    if (((goes_on && step->first + step->length == end) ||
         (branches && branch_destination(step) == end)) &&
        first_warning(walk, walk->origin))
        warn(walk->body, walk->origin, walk->origin->column,
             "the result of %s may land after the body has ended\nput 's_wait_kmcnt 0' after it",
             walk->origin->insn.op->name);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): every visitor has this type. */
static bool visit_until_landed(struct walk *walk, const struct statement *step, unsigned *count) {
    const bool in_scc = has_flag(walk->origin, SETS_SCC_LATE);
    const struct operand result =
        in_scc ? (struct operand){SOURCE_SCC, 1} : walk->origin->insn.operands[SLOT_RESULT];
    bool uses = in_scc ? step->insn.op && uses_scc(&step->insn) : uses_unnamed(step, result);
    (void)count;
    if (lands_barrier_result(walk, step))
        return false;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        uses |= operands_overlap(step->insn.operands[slot], result);
    if (!uses)
        check_body_end(walk, step);
    else if (first_warning(walk, step))
        warn(walk->body, step, step->column,
             "line %u uses %s, which line %u has yet to write\nput 's_wait_kmcnt 0' before line %u",
             step->line, in_scc ? "SCC" : operand_name(target_of(walk->body), result).text,
             walk->origin->line, step->line);
    return !uses;
}

static void check_barrier_result(struct walk *walk) {
    check_body_end(walk, walk->origin);
    walk_paths(walk);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): every visitor has this type. */
static bool visit_while_m0_unset(struct walk *walk, const struct statement *step, unsigned *count) {
    (void)count;
    if (needs_m0(step))
        warn(walk->body, step, step->column,
             "%s needs M0, which is never set before it\nput 's_mov_b32 m0, 0'%s first",
             opcode_name(step->insn.op, target_of(walk->body)),
             target_in(target_of(walk->body), ANY_GFX9) ? " and 's_nop 0'" : "");
    return step->insn.op && !writes_m0(step);
}

static void check_destination(struct body *body, size_t index) {
    const struct statement *const step = &body_statements(body)[index];
    const int64_t destination = branch_destination(step);
    const int64_t end = (int64_t)body_word_count(body);
    uint16_t next[2];
    successors(body, index, next);
    if (destination < 0 || destination > end)
        warn(body, step, step->column, "this branch leaves the body\nbranch to a label instead");
    else if (next[1] == NOWHERE && destination < end &&
             body_statement_count(body) <= LINT_MAX_STEPS)
        warn(body, step, step->column,
             "this branch lands inside an instruction: its number counts words\nbranch to a label "
             "instead");
}

static void check_from(struct body *body, size_t index, bool *warned) {
    const struct statement *const step = &body_statements(body)[index];
    const struct opcode *const op = step->insn.op;
    if (counts_as_ds(step))
        walk_paths(&(struct walk){body, step, visit_while_in_flight, warned});
    if (has_flag(step, SETS_SCC_LATE) || does(step, ACTION_BARRIER_STATE))
        check_barrier_result(&(struct walk){body, step, visit_until_landed, warned});
    if (op->immediate == IMMEDIATE_LABEL)
        check_destination(body, index);
}

void lint_body(struct body *body, bool m0_is_set) {
    const size_t count = MIN(body_statement_count(body), LINT_MAX_STEPS);
    bool warned[LINT_MAX_STEPS];
    bool any_needs_m0 = false;
    memset(warned, false, count);
    /* Backwards, so that a use is blamed on the latest load, which needs the strictest wait. */
    for (size_t i = count; i-- > 0;) {
        if (body_statements(body)[i].insn.op)
            check_from(body, i, warned);
        if (target_in(target_of(body), WITH_HAZARDS))
            hazards_check_from(body, i, warned);
        any_needs_m0 |= needs_m0(&body_statements(body)[i]);
    }
    if (any_needs_m0 && !m0_is_set)
        walk_paths(&(struct walk){body, NULL, visit_while_m0_unset, warned});
    if (body->unknown)
        warn(body, body->unknown, body->unknown->column,
             "cop cannot decode the word 0x%08x, so the body is unchecked\nmake sure that it "
             "writes no register that the kernel needs; --vgprs N raises the register count",
             body_words(body)[body->unknown->first]);
}

void lint_early_end(struct body *body) {
    for (size_t i = 0; i < body_statement_count(body); i++) {
        const struct statement *const step = &body_statements(body)[i];
        if (does(step, ACTION_END))
            warn(body, step, step->column,
                 "s_endpgm ends the wave before the kernel stores its results\nremove it, or "
                 "branch to a label at the end of the body");
    }
}

void lint_private_addresses(struct body *body, uint32_t lanes, uint32_t lds) {
    bool v1_is_intact = true;
    for (size_t i = 0; i < body_statement_count(body); i++) {
        const struct statement *const step = &body_statements(body)[i];
        const struct insn *const insn = &step->insn;
        const unsigned address = insn->operands[SLOT_ADDRESS].code;
        /* From here on, fewer lanes may be active. */
        if (!insn->op || insn->op->immediate == IMMEDIATE_LABEL ||
            insn_writes(insn, (struct operand){REG_EXEC, 2}))
            return;
        if (insn->op->action >= ACTION_DS_LOAD && insn->op->action <= ACTION_DS_ATOMIC &&
            !insn->gds && (address == REG_V0 + 2 || (address == REG_V0 + 1 && v1_is_intact))) {
            const uint32_t end = (address == REG_V0 + 1 ? 16 : 64) * (lanes - 1) +
                                 MAX(insn_byte_offset(insn, 0), insn_byte_offset(insn, 1)) +
                                 opcode_access_size(insn->op);
            if (end > lds)
                warn_of_reach(&body->assembler.warnings, target_of(body), step, lanes - 1, end,
                              lds);
        }
        v1_is_intact &= !insn_writes(insn, (struct operand){REG_V0 + 1, 1});
    }
}

bool lint_conclude(struct messages *warnings, bool strict, cop_message *error) {
    cop_message *const items = warnings->items.data;
    if (warnings->items.failed)
        return out_of_memory(error);
    for (size_t i = 1; i < messages_count(warnings); i++) { /* stable, and without allocation */
        const cop_message moved = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].line > moved.line; at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
    if (!strict || !messages_count(warnings))
        return true;
    *error = items[0];
    error->status = COP_REFUSED;
    warnings->items.size -= sizeof *items;
    memmove(items, items + 1, warnings->items.size);
    return false;
}
