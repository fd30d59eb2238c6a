/* A model's life, and the passes of one launch. */
#include "model/lds/lds.h"
#include "model/memory/map.h"
#include "model/slices.h"
#include "model/sync/barriers.h"
#include "model/workgroup.h"

#include <stdlib.h>

struct model *model_new(void) {
    /* Pages that no probe touches are never mapped. */
    struct model *const model = calloc(1, sizeof *model);
    uint8_t *const lds = calloc(2, LDS_CAPACITY + LDS_SPARE);
    if (!model || !lds) {
        free(model);
        free(lds);
        return NULL;
    }
    model->lds.bytes = lds;
    model->lds.causes = lds + LDS_CAPACITY + LDS_SPARE;
    return model;
}

void model_free(struct model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < MAX_WAVES; i++)
        free(model->waves[i]);
    races_free(model->races);
    barriers_free(model->barriers);
    buffer_free(&model->tape);
    memory_free(&model->memory);
    buffer_free(&model->warnings.items);
    free(model->lds.bytes);
    free(model);
}

void model_load(struct model *model, const struct model_kernel *kernel) {
    const struct target *const target = kernel->target.target;
    model->kernel = kernel;
    const struct isa isa = {target, descriptor_wave(target, &kernel->descriptor)};
    const struct registers allocated = descriptor_registers(target, &kernel->descriptor);
    model->configuration += isa.target != model->isa.target || isa.wave != model->isa.wave ||
                            memcmp(&allocated, &model->allocated, sizeof allocated) != 0;
    model->isa = isa;
    model->allocated = allocated;
    model->settings = descriptor_settings(target, &kernel->descriptor);
    model->all_lanes = low_bits(model->isa.wave);
    model->causes.count = 0;
    model->evidence = EVIDENCE_MEASURED;
    buffer_clear(&model->warnings.items);
}

enum evidence model_evidence(const struct model *model) {
    return model->evidence;
}

const struct messages *model_warnings(const struct model *model) {
    return &model->warnings;
}

size_t model_footprint(size_t lds, size_t waves) {
    enum { BYTES_A_WAVE = 64 * 1024 }; /* of the registers that a usual body touches */
    return 2 * lds + waves * BYTES_A_WAVE + (waves > 1 ? races_footprint(lds) : 0);
}

static bool run_launch(struct model *model) {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        const bool ok = slices_run(model);
        bool again;
        if (!memory_end_pass(model, &again))
            return false;
        if (!again)
            return ok;
    }
    return refuse_deep_races(model);
}

bool model_run(struct model *model, const struct model_dispatch *dispatch, cop_message *error) {
    return workgroups_prepare(model, dispatch, error) && run_launch(model) &&
           (!model->warnings.items.failed || out_of_memory(error));
}
