/* Races between the waves of a workgroup, which the model runs one after another.
 *
 * The workgroup's barrier cuts a run into phases. For each byte of LDS, the model notes which waves
 * read and wrote it in the phase. A race may show only after the wave that loses it has read, so
 * the model learns the races in one pass and then runs the workgroup again, marking their outcomes
 * undefined.
 *
 * Named barriers start no phase. Where a kernel has any, a byte races only once two of its accesses
 * are found that they do not order; all of its accesses in that phase then count as unordered. */
#ifndef MODEL_RACES_H
#define MODEL_RACES_H

#include "model/memory/update.h"

static inline bool races_matter(const struct model *model) {
    return model->wave_count > 1;
}

/* The memory that following races takes when every byte of LDS has one. */
size_t races_footprint(size_t lds);

/* Forgets the races of the last workgroup. False without memory. */
bool races_start_group(struct model *model);
void races_start_pass(struct model *model);

/* Sets `*learned` if the pass found races that it did not know of at its start. Fails if they
 * were too many to follow. */
bool races_end_pass(struct model *model, bool *learned);

/* The current wave signals the workgroup's barrier. Its accesses that no wait has covered, and any
 * that it makes from here on, reach into the next phase. */
void races_signal(struct model *model);

/* How many times the barrier has opened in this pass. */
uint32_t races_phase(const struct model *model);

/* Starts the next phase. */
void races_pass_barrier(struct model *model);

/* Notes a read, and sets the causes of the bytes that another wave may or may not have written. */
void races_read(struct model *model, uint32_t address, uint32_t size, uint8_t *causes);

/* Notes an update that found `old` and changed these bytes, and marks those whose final value
 * depends on the order of the waves, in LDS itself. */
void races_write(struct model *model, const struct update *update, uint64_t old, uint64_t changed);

void races_free(struct races *races);

#endif
