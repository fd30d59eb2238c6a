#include "probe/hazards.h"

#include "isa/format.h"
#include "probe/paths.h"

static const struct operand exec_mask = {REG_EXEC, 2};

static bool is_vector_alu(const struct statement *step) {
    return step->insn.op && step->insn.op->format >= FORMAT_VOP1;
}

static enum format format_at(const struct body *body, const struct statement *step) {
    return format_of(target_of(body), body_words(body)[step->first]);
}

static bool is_global(const struct body *body, const struct statement *step) {
    return !step->insn.op && format_at(body, step) == FORMAT_GLOBAL;
}

/* A body keeps a global access as raw words. Its operands stay empty if the decoder lacks it. */
static struct insn global_access(const struct body *body, const struct statement *step) {
    struct insn insn;
    return insn_decode(body->assembler.isa, body_words(body) + step->first, step->length, &insn)
               ? insn
               : (struct insn){0};
}

static unsigned wait_states_of(const struct body *body, const struct statement *step) {
    const bool is_nop = (body_words(body)[step->first] & 0xffff0000) == S_NOP_WORD;
    return 1 + (is_nop ? step->insn.immediate & 15U : 0);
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
    *wait_states += wait_states_of(walk->body, step);
    return *wait_states < 2;
}

static bool waits_for_operand_reads(const struct statement *step) {
    return step->insn.op && step->insn.op->immediate == IMMEDIATE_DEPCTR &&
           field_get(step->insn.immediate, 2, 3) == 0;
}

/* As in LLVM's GCNHazardRecognizer, any vector instruction in between clears this hazard. */
static bool visit_while_reading_scalars(struct walk *walk, const struct statement *step,
                                        unsigned *younger) {
    if (!step->insn.op || is_vector_alu(step) || waits_for_operand_reads(step) ||
        is_covered(walk, step, *younger))
        return false;
    const bool exec = insn_writes(&step->insn, exec_mask);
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

static bool visit_after_wide_store(struct walk *walk, const struct statement *step,
                                   unsigned *wait_states) {
    const unsigned needed = target_in(target_of(walk->body), GFX942 | GFX950) ? 2 : 1;
    const struct operand data = global_access(walk->body, walk->origin).operands[SLOT_DATA0];
    if (data.count > 2 && is_vector_alu(step) && insn_writes(&step->insn, data) &&
        first_warning(walk, step))
        warn(walk->body, step, step->column,
             "hazard on gfx9: this overwrites the data of the store on line %u too soon\nput "
             "'s_nop %u' before it",
             walk->origin->line, needed - *wait_states - 1);
    *wait_states += wait_states_of(walk->body, step);
    return *wait_states < needed;
}

static bool visit_after_vector_alu(struct walk *walk, const struct statement *step,
                                   unsigned *wait_states) {
    enum { NEEDED = 5 };
    const struct insn *const writer = &walk->origin->insn;
    if (is_global(walk->body, step)) {
        const struct operand base = global_access(walk->body, step).operands[SLOT_SOURCE2];
        const bool exec = insn_writes(writer, exec_mask);
        if ((exec || insn_writes(writer, base)) && first_warning(walk, step))
            warn(walk->body, step, step->column,
                 "hazard on gfx9: this global access reads %s too soon after the vector "
                 "instruction on line %u writes it\nput 's_nop %u' before it",
                 exec ? "EXEC" : operand_name(target_of(walk->body), base).text, walk->origin->line,
                 NEEDED - *wait_states - 1);
    }
    *wait_states += wait_states_of(walk->body, step);
    return *wait_states < NEEDED;
}

enum { AFTER_BRANCH, BEFORE_BRANCH };

/* The hazard holds both ways round, and whether or not the branch is taken. */
static bool visit_until_next_access(struct walk *walk, const struct statement *step,
                                    unsigned *stage) {
    if (is_ds(step) || is_global(walk->body, step)) {
        if (*stage == AFTER_BRANCH && is_ds(step) != is_ds(walk->origin) &&
            first_warning(walk, step))
            warn(walk->body, step, step->column,
                 "hazard on gfx101x: only a branch parts this from the %s access on line %u\nput "
                 "'s_waitcnt_vscnt null, 0' before it",
                 is_ds(step) ? "global" : "DS", walk->origin->line);
        return false;
    }
    *stage = does(step, ACTION_BRANCH) ? AFTER_BRANCH : *stage;
    return !has_flag(step, WAITS_STORES) || step->insn.immediate ||
           step->insn.operands[SLOT_SOURCE0].code != REG_NULL;
}

/* An access may be replayed until its address is translated. That is over when a load has landed,
 * and a scalar load waits for it too. */
static bool ends_replay(const struct walk *walk, const struct insn *access,
                        const struct statement *step, unsigned younger) {
    if (!step->insn.op)
        return format_at(walk->body, step) == FORMAT_SMEM;
    if (has_flag(step, WAITS_SOURCES))
        return step->insn.immediate <= younger;
    return access->operands[SLOT_RESULT].count && does(step, ACTION_WAIT) &&
           wait_of(target_of(walk->body), &step->insn).left[QUEUE_LOADS] == 0;
}

static bool visit_while_replayable(struct walk *walk, const struct statement *step,
                                   unsigned *younger) {
    const struct insn access = global_access(walk->body, walk->origin);
    const struct operand sources[] = {exec_mask, access.operands[SLOT_ADDRESS],
                                      access.operands[SLOT_DATA0], access.operands[SLOT_SOURCE2]};
    if (ends_replay(walk, &access, step, *younger))
        return false;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (!insn_writes(&step->insn, sources[i]))
            continue;
        if (first_warning(walk, step))
            warn(walk->body, step, step->column,
                 "hazard on gfx125x: this writes %s while the global access on line %u may still "
                 "read it\nput 's_wait_xcnt 0' between them",
                 i ? operand_name(target_of(walk->body), sources[i]).text : "EXEC",
                 walk->origin->line);
        return false;
    }
    *younger += is_global(walk->body, step);
    return *younger < LONGEST_COUNT;
}

/* Those with a global access, which only a body with undecoded words can have. */
static void check_global_hazards(struct body *body, const struct statement *step, bool *warned) {
    const struct target *const target = target_of(body);
    const bool global = is_global(body, step);
    if (target_in(target, ANY_GFX9) && global)
        walk_paths(&(struct walk){body, step, visit_after_wide_store, warned});
    if (target_in(target, ANY_GFX9) && is_vector_alu(step))
        walk_paths(&(struct walk){body, step, visit_after_vector_alu, warned});
    if (target_in(target, GFX101X) && (global || is_ds(step)))
        walk_paths(&(struct walk){body, step, visit_until_next_access, warned, BEFORE_BRANCH});
    if (target_in(target, GFX125X) && global)
        walk_paths(&(struct walk){body, step, visit_while_replayable, warned});
}

void hazards_check_from(struct body *body, size_t index, bool *warned) {
    const struct statement *const step = &body_statements(body)[index];
    const struct opcode *const op = step->insn.op;
    const struct target *const target = target_of(body);
    if (is_ds(step) && target_in(target, GFX101X))
        walk_paths(&(struct walk){body, step, visit_while_reading_scalars, warned});
    if (target_in(target, ANY_GFX9) && writes_m0(step))
        walk_paths(&(struct walk){body, step, visit_after_m0_write, warned});
    if (target_in(target, GFX908) && op && op->slots[SLOT_SOURCE0].kind == CLASS_AGPR)
        walk_paths(&(struct walk){body, step, visit_after_agpr_read, warned});
    if (has_flag(step, ASYNC))
        check_async_barrier(body, index);
    if (body->unknown)
        check_global_hazards(body, step, warned);
}
