/* Following every path through a body, for the checks that warn of it. */
#ifndef PROBE_PATHS_H
#define PROBE_PATHS_H

#include "isa/counters.h"
#include "probe/lint.h"

#define warn(body, step, column, ...)                                                              \
    messages_add(&(body)->assembler.warnings, (step)->line, column, __VA_ARGS__)

enum { NOWHERE = UINT16_MAX, LONGEST_COUNT = 63 };

static inline const struct target *target_of(const struct body *body) {
    return body->assembler.isa.target;
}

static inline bool is_ds(const struct statement *step) {
    return step->insn.op && step->insn.op->format == FORMAT_DS;
}

static inline bool has_flag(const struct statement *step, enum opcode_flag flag) {
    return step->insn.op && (step->insn.op->flags & flag);
}

static inline bool counts_as_ds(const struct statement *step) {
    return is_ds(step) && !has_flag(step, ASYNC);
}

static inline bool does(const struct statement *step, enum action action) {
    return step->insn.op && step->insn.op->action == action;
}

static inline bool needs_m0(const struct statement *step) {
    return step->insn.gds || has_flag(step, ADD_LANE) || does(step, ACTION_DS_COUNTER);
}

static inline bool writes_m0(const struct statement *step) {
    return insn_writes(&step->insn, (struct operand){REG_M0, 1});
}

static inline int64_t branch_destination(const struct statement *step) {
    return (int64_t)step->first + 1 + (int16_t)step->insn.immediate;
}

/* The steps that can run next; NOWHERE where there is none in the body. */
void successors(const struct body *body, size_t index, uint16_t next[2]);

/* The visitor may change a count that it carries along the path, or end the path by returning
 * false. A step is seen again only with a lower count. */
struct walk {
    struct body *body;
    const struct statement *origin; /* NULL to start at the top of the body */
    bool (*visit)(struct walk *walk, const struct statement *step, unsigned *count);
    bool *warned; /* for each step, so that a fault is told once */
    unsigned first_count;
};

/* Follows every path from the origin. */
void walk_paths(struct walk *walk);

/* Whether the step has had no warning yet. From then on, it has. */
bool first_warning(struct walk *walk, const struct statement *step);

/* Whether the origin, a DS instruction, is over once the step has run. `younger` counts the DS
 * instructions since the origin, which finish after it. */
static inline bool is_covered(const struct walk *walk, const struct statement *step,
                              unsigned younger) {
    return younger >= LONGEST_COUNT ||
           (does(step, ACTION_WAIT) &&
            wait_of(target_of(walk->body), &step->insn).left[QUEUE_DS] <= younger);
}

#endif
