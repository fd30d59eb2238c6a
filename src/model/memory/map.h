/* Global memory: the regions at which a kernel finds its dispatch packet, its arguments, its
 * buffers, and its own code and constants.
 *
 * Most kernels only read the input, and write each byte of their workgroup's output once. Nothing
 * can race then. When a kernel does anything else, its launch starts again on a copy of the input,
 * and follows its races as global_races.h describes. */
#ifndef MODEL_MEMORY_MAP_H
#define MODEL_MEMORY_MAP_H

#include "model/memory/access.h"

enum region { REGION_SYSTEM, REGION_CODE, REGION_INPUT, REGION_OUTPUT, REGION_COUNT };

/* Where the system's region has its parts. */
enum { PACKET_AT = 0, ARGUMENTS_AT = 64 };

/* The regions lie far apart, so that a stray access lands in none. */
static inline uint64_t region_address(enum region region) {
    return (UINT64_C(0x7f10) + 0x10U * region) << 32;
}

static inline uint64_t entry_address(const struct model *model) {
    return region_address(REGION_CODE) + model->kernel->entry_address;
}

/* A place is an address in 32 bits: the region, above the offset. */
enum { PLACE_OFFSET_BITS = 30 };

extern const struct space global_space;

/* Finds the place of `size` bytes. False if they lie in no region that allows the access, which is
 * a fault, or if the launch must restart. */
bool memory_locate(struct model *model, uint64_t address, uint32_t size, bool reads, bool writes,
                   uint32_t *place);

/* The current workgroup's part of the output. */
static inline size_t memory_share_size(const struct model *model) {
    return model->dispatch->output_size / model->dispatch->groups;
}

/* Comes before a launch's first pass. */
void memory_start_launch(struct model *model);

/* Comes after each pass of a launch. Says whether there must be another, and makes ready for it.
 * False without memory, or if the races are too many to follow. */
bool memory_end_pass(struct model *model, bool *again);

void memory_start_group(struct model *model, uint32_t group);

/* Takes back what the current workgroup has written, so that it can run again. */
void memory_undo_group(struct model *model);

void memory_free(struct memory *memory);

#endif
