/* The current wave's accesses in flight, and the waits that land them. */
#ifndef MODEL_FLIGHTS_H
#define MODEL_FLIGHTS_H

#include "model/machine.h"

/* Notes that an access has started, whose result no instruction may touch before a wait. */
void start_flight(struct model *model, enum queue queue, struct operand result, uint32_t bytes);

/* Finishes all but the youngest `left` accesses. */
static inline void land_flights(struct model *model, enum queue queue, unsigned left) {
    struct flights *const flights = &model->wave->flights[queue];
    for (; flights->next - flights->oldest > left; flights->oldest++) {
        const struct operand result = flights->items[flights->oldest % QUEUE_LENGTH].result;
        for (unsigned i = 0; i < result.count; i++)
            model->wave->awaited[result.code + i]--;
    }
}

/* Starts a write of SCC that lands with the scalar loads, or at a wait for this barrier. */
void start_scc_flight(struct model *model, struct scalar value, int32_t barrier);
void land_scc(struct model *model);

void execute_wait(struct model *model, const struct decoded *decoded);

/* The cause for a use of an SGPR that a scalar load has yet to write. */
uint8_t early_scalar_cause(struct model *model, unsigned code, enum cause_kind kind);

/* What SCC reads as while a write of it is in flight. */
struct scalar early_scc(struct model *model);

/* Marks, in the causes of a VGPR that is read, what loads have yet to write. */
void mark_read_early(struct model *model, unsigned code, uint32_t *causes);

/* The same after a write of some bytes and lanes, for the loads that may land after it. `writer` is
 * the queue of the load that writes, or QUEUE_COUNT for any other instruction. */
void mark_overwritten_early(struct model *model, unsigned code, uint32_t bytes, enum queue writer,
                            lane_mask lanes, uint32_t *causes);

#endif
