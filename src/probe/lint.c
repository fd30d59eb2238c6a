#include "probe/lint.h"

#include "isa/counters.h"
#include "isa/reach.h"

#define warn(body, step, column, ...)                                                              \
    messages_add(&(body)->assembler.warnings, (step)->line, column, __VA_ARGS__)

enum { NOWHERE = UINT16_MAX, UNVISITED = 255, LONGEST_COUNT = 63 };

static const struct target *target_of(const struct body *body) {
    return body->assembler.isa.target;
}

static bool is_ds(const struct statement *step) {
    return step->insn.op && step->insn.op->format == FORMAT_DS;
}

static bool does(const struct statement *step, enum action action) {
    return step->insn.op && step->insn.op->action == action;
}

static int64_t branch_destination(const struct statement *step) {
    return (int64_t)step->first + 1 + (int16_t)step->insn.immediate;
}

/* The steps that can run next; NOWHERE where there is none in the body. */
static void successors(const struct body *body, size_t index, uint16_t next[2]) {
    const struct statement *const steps = body_statements(body);
    const struct opcode *const op = steps[index].insn.op;
    const size_t count = MIN(body_statement_count(body), LINT_MAX_STEPS);
    const bool stops = does(&steps[index], ACTION_END) ||
                       (does(&steps[index], ACTION_BRANCH) && op->function == FUNCTION_NONE);
    next[0] = stops || index + 1 >= count ? NOWHERE : (uint16_t)(index + 1);
    next[1] = NOWHERE;
    if (!op || op->immediate != IMMEDIATE_LABEL)
        return;
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(steps[middle].first <= branch_destination(&steps[index]) ? &low : &high) = middle;
    }
    if (steps[low].first == branch_destination(&steps[index]))
        next[1] = (uint16_t)low;
}

/* Follows every path from a step. The visitor may raise a count that it carries along the path, or
 * end the path by returning false. A step is seen again only with a lower count. */
struct walk {
    struct body *body;
    const struct statement *origin; /* NULL to start at the top of the body */
    bool (*visit)(struct walk *walk, const struct statement *step, unsigned *count);
    bool *warned; /* for each step, so that a fault is told once */
};

static void walk_paths(struct walk *walk) {
    const struct statement *const steps = body_statements(walk->body);
    const size_t total = MIN(body_statement_count(walk->body), LINT_MAX_STEPS);
    uint8_t least[LINT_MAX_STEPS];
    bool queued[LINT_MAX_STEPS];
    uint16_t queue[LINT_MAX_STEPS];
    uint16_t next[2] = {total ? 0 : NOWHERE, NOWHERE};
    size_t waiting = 0;
    unsigned count = 0;
    memset(least, UNVISITED, total);
    memset(queued, false, total);
    if (walk->origin)
        successors(walk->body, (size_t)(walk->origin - steps), next);
    for (;;) {
        for (size_t i = 0; i < 2; i++) {
            if (next[i] >= total || count >= least[next[i]])
                continue;
            least[next[i]] = (uint8_t)count;
            if (!queued[next[i]])
                queue[waiting++] = next[i];
            queued[next[i]] = true;
        }
        if (!waiting)
            return;
        const uint16_t index = queue[--waiting];
        queued[index] = false;
        count = least[index];
        next[0] = next[1] = NOWHERE;
        if (walk->visit(walk, &steps[index], &count))
            successors(walk->body, index, next);
    }
}

static bool first_warning(struct walk *walk, const struct statement *step) {
    bool *const warned = &walk->warned[step - body_statements(walk->body)];
    const bool first = !*warned;
    *warned = true;
    return first;
}

/* `younger` counts the DS instructions since the origin, which finish after it. */
static bool is_covered(const struct walk *walk, const struct statement *step, unsigned younger) {
    return younger >= LONGEST_COUNT ||
           (does(step, ACTION_WAIT) &&
            wait_of(target_of(walk->body), &step->insn).left[QUEUE_DS] <= younger);
}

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
    *younger += is_ds(step);
    return true;
}

static bool needs_m0(const struct statement *step) {
    const struct opcode *const op = step->insn.op;
    return op && (step->insn.gds || (op->flags & ADD_LANE) || op->action == ACTION_DS_COUNTER);
}

static bool writes_m0(const struct statement *step) {
    return insn_writes(&step->insn, (struct operand){REG_M0, 1});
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

static bool visit_after_m0_write(struct walk *walk, const struct statement *step, unsigned *count) {
    if (needs_m0(step) && (step->insn.gds || !does(step, ACTION_DS_COUNTER)))
        warn(walk->body, step, step->column,
             "hazard on gfx9: this reads M0 too soon after line %u writes it\nput 's_nop 0' "
             "between them",
             walk->origin->line);
    return ++*count < 1;
}

static bool visit_after_agpr_read(struct walk *walk, const struct statement *step,
                                  unsigned *wait_states) {
    const struct operand result = walk->origin->insn.operands[SLOT_RESULT];
    for (enum slot slot = SLOT_ADDRESS; is_ds(step) && slot < SLOT_COUNT; slot++)
        if (operands_overlap(step->insn.operands[slot], result) && first_warning(walk, step))
            warn(walk->body, step, step->columns[slot],
                 "hazard on gfx908: this uses the result of v_accvgpr_read on line %u too "
                 "soon\nput 's_nop 1' between them",
                 walk->origin->line);
    if (insn_writes(&step->insn, result))
        return false;
    const bool is_nop = (body_words(walk->body)[step->first] & 0xffff0000) == S_NOP_WORD;
    *wait_states += 1 + (is_nop ? step->insn.immediate & 15U : 0);
    return *wait_states < 2;
}

static bool waits_for_operand_reads(const struct statement *step) {
    return step->insn.op && step->insn.op->immediate == IMMEDIATE_DEPCTR &&
           field_get(step->insn.immediate, 2, 3) == 0;
}

/* As in LLVM's GCNHazardRecognizer, any vector instruction in between clears this hazard. */
static bool visit_while_reading_scalars(struct walk *walk, const struct statement *step,
                                        unsigned *younger) {
    if (!step->insn.op || step->insn.op->format >= FORMAT_VOP1 || waits_for_operand_reads(step) ||
        is_covered(walk, step, *younger))
        return false;
    const bool exec = insn_writes(&step->insn, (struct operand){REG_EXEC, 2});
    if (!exec && !(needs_m0(walk->origin) && writes_m0(step))) {
        *younger += is_ds(step);
        return true;
    }
    if (first_warning(walk, step))
        warn(walk->body, step, step->column,
             "hazard on gfx101x: this writes %s while line %u may still read it\nput "
             "'s_waitcnt_depctr 0xff03' between them",
             exec ? "EXEC" : "M0", walk->origin->line);
    return false;
}

static void check_async_barrier(struct body *body, size_t index) {
    const struct statement *const step = &body_statements(body)[index];
    if (index == 0 || !waits_for_operand_reads(step - 1) ||
        index + 1 == body_statement_count(body) || !waits_for_operand_reads(step + 1))
        warn(body, step, step->column,
             "hazard on gfx125x: %s must stand apart\nput 's_wait_alu 0xff83' before and after it",
             step->insn.op->name);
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
    const struct target *const target = target_of(body);
    if (is_ds(step))
        walk_paths(&(struct walk){body, step, visit_while_in_flight, warned});
    if (is_ds(step) && target_in(target, GFX101X))
        walk_paths(&(struct walk){body, step, visit_while_reading_scalars, warned});
    if (target_in(target, ANY_GFX9) && writes_m0(step))
        walk_paths(&(struct walk){body, step, visit_after_m0_write, warned});
    if (target_in(target, GFX908) && op->slots[SLOT_SOURCE0].kind == CLASS_AGPR)
        walk_paths(&(struct walk){body, step, visit_after_agpr_read, warned});
    if (op->flags & ASYNC)
        check_async_barrier(body, index);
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
