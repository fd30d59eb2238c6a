/* The barriers of a workgroup of several waves, as LLVM's AMDGPUExecutionSynchronization defines
 * them. The model runs one order of the waves, and uses their clocks to tell whether another order
 * could differ. If it could change who meets whom, the workgroup's results are undefined. */
#ifndef MODEL_BARRIERS_H
#define MODEL_BARRIERS_H

#include "model/machine.h"

/* A barrier is this one, or a named one by its id, from 1. */
enum { WORKGROUP_BARRIER = 0, BARRIER_COUNT = 1 + MAX_NAMED_BARRIERS };

/* Forgets what was learned of the last workgroup. False without memory. */
bool barriers_start_group(struct model *model);

/* Comes after the waves have started. */
void barriers_start_pass(struct model *model);

/* Whether the pass gave out a count that turned out to depend on timing, and so must run again. */
bool barriers_learned(const struct model *model);

/* The current wave's operations. A signal sets the member count too, unless `members` is 0, and
 * says whether it was the first of its round, unless `is_first` is NULL. Leaving says whether no
 * member is left. */
void barrier_init(struct model *model, unsigned id, uint32_t members);
void barrier_join(struct model *model, unsigned id);
void barrier_join_null(struct model *model);
void barrier_signal(struct model *model, unsigned id, uint32_t members, struct scalar *is_first);
struct scalar barrier_leave(struct model *model);
struct scalar barrier_state(struct model *model, unsigned id);
void barrier_end_wave(struct model *model);

/* Each either passes, or stops the wave, which tries again when it is woken. */
void barrier_wait_for_workgroup(struct model *model);
void barrier_wait_for_joined(struct model *model, bool must_have_joined);

/* When no wave can run, wakes those at the workgroup's barrier, or fails on the deadlock. */
bool barriers_release(struct model *model);

/* Executes any barrier instruction. False if it has failed. */
bool execute_barrier(struct model *model, const struct insn *insn);

void barriers_free(struct barriers *barriers);

#endif
