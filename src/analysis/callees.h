/* The registers that a kernel needs for the functions that it calls. */
#ifndef ANALYSIS_CALLEES_H
#define ANALYSIS_CALLEES_H

#include "analysis/graph.h"
#include "object/code_object.h"

/* What is known of one object's functions. All zeros is a new one. */
struct callees {
    struct buffer functions;
    struct buffer links;
    struct buffer stack;
    struct graph graph;
    size_t member;   /* of its file */
    uint32_t search; /* counts the calls of callees_need */
};

/* Must come between one object and the next. */
static inline void callees_forget(struct callees *callees) {
    buffer_clear(&callees->functions);
    buffer_clear(&callees->links);
}

/* Does so if the next object is another member of the same file. */
static inline void callees_enter_member(struct callees *callees, size_t member) {
    if (callees->member != member)
        callees_forget(callees);
    callees->member = member;
}

/* The highest registers of the functions whose addresses a graph takes, and of theirs in turn.
 * `address` is that of the graph's entry. */
bool callees_need(struct callees *callees, const struct code_object *object,
                  const struct graph *graph, uint64_t address, struct registers *need,
                  cop_message *error);
void callees_free(struct callees *callees);

/* Raises the counts so that they include a touch, unless it is of a register with a name. Unlike an
 * operand, a touch may lie above v255. */
void registers_cover_touch(const struct target *target, struct registers *registers,
                           const struct touch *touch);

#endif
