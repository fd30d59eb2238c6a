/* What a wave finds in its registers when it starts. Source: LLVM's AMDGPUUsage. For its index in
 * ttmp8, see registers.c. */
#include "model/memory/map.h"
#include "model/mode.h"
#include "model/wave.h"
#include "object/initial_state.h"

static void start_pointer(struct model *model, enum user_sgpr pointer, uint64_t offset) {
    const int first = descriptor_user_sgpr(&model->kernel->descriptor, pointer);
    if (first >= 0)
        write_scalar(model, (struct operand){(uint16_t)first, 2},
                     known(region_address(REGION_SYSTEM) + offset));
}

/* The grid has one dimension, so the workgroup's other coordinates are 0. */
static void start_group_ids(struct model *model, uint32_t group) {
    enum { FIRST_ID_BIT = 7 }; /* rsrc2 has a bit for each axis whose id it asks for */
    const uint32_t rsrc2 = model->kernel->descriptor.rsrc2;
    uint16_t next =
        (uint16_t)descriptor_user_sgpr_count(model->isa.target, &model->kernel->descriptor);
    if (target_in(model->isa.target, FROM_GFX12)) {
        write_scalar(model, (struct operand){REG_TTMP0 + 9, 1}, known(group));
        if (field_get(rsrc2, FIRST_ID_BIT + 1, 2))
            write_scalar(model, (struct operand){REG_TTMP0 + 7, 1}, known(0));
        return;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        if (field_get(rsrc2, FIRST_ID_BIT + axis, 1))
            write_scalar(model, (struct operand){next++, 1}, known(axis ? 0 : group));
}

/* Unless all three are packed in v0, the descriptor may ask for Y and Z in v1 and v2. */
void wave_set_lane_ids(struct model *model, uint32_t first_lane) {
    struct wave *const wave = model->wave;
    const unsigned registers =
        descriptor_id_registers(model->isa.target, &model->kernel->descriptor);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
        wave->vectors[0].values[lane] = first_lane + lane;
    for (unsigned axis = 1; axis < registers; axis++)
        memset(wave->vectors[axis].values, 0, sizeof wave->vectors[axis].values);
    memset(wave->vector_states, VECTOR_DEFINED, registers);
}

void wave_start(struct model *model, uint32_t group, uint32_t index) {
    struct wave *const wave = model->wave;
    const uint32_t first_lane = index * model->isa.wave;
    wave->index = index;
    wave->pc = 0;
    wave->status = WAVE_RUNNING;
    wave->signalled = wave->in_body = wave->scc_flight.active = false;
    wave->async_arrivals = wave->copies.oldest = wave->copies.next = 0;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        land_flights(model, queue, 0);
    forget_registers(model, (const uint64_t[8]){0}, 0);
    mode_start(model);
    start_pointer(model, USER_DISPATCH_PACKET, PACKET_AT);
    start_pointer(model, USER_ARGUMENTS, ARGUMENTS_AT);
    start_group_ids(model, group);
    write_scalar(model, (struct operand){REG_EXEC, 2},
                 known(low_bits(model->dispatch->lanes - first_lane) & model->all_lanes));
    wave_set_lane_ids(model, first_lane);
}
