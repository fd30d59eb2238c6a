#include "model/lds/ds.h"

#include "model/lds/races.h"
#include "model/registers.h"

/* Nothing orders an asynchronous arrival with the wave's other accesses, but waits. */
static void check_async_order(struct model *model, const struct prepared_insn *prepared) {
    struct wave *const wave = model->wave;
    const bool is_async = opcode_has(prepared->insn.op, ASYNC);
    if (is_async ? wave->flights[QUEUE_DS].oldest != wave->flights[QUEUE_DS].next
                 : wave->async_arrivals && meaning_touches_lds(prepared->meaning))
        spoil_workgroup(model, MISUSE_ASYNC_ARRIVAL);
    wave->async_arrivals += is_async;
}

/* gfx125x transposes as if all lanes were active (CDNA5 manual, 11.2.4), unless none is. */
static void transpose_in_all_lanes(struct model *model, const struct prepared_insn *prepared) {
    const struct operand exec = {REG_EXEC, 1};
    const struct scalar saved = read_scalar(model, exec);
    if (saved.value & ~saved.unknown)
        write_scalar(model, exec, known(UINT32_MAX));
    execute_ds_load(model, prepared);
    write_scalar(model, exec, saved);
}

static void clear_next_footprint(struct model *model) {
    struct wave *const wave = model->wave;
    if (races_matter(model))
        memset(wave->footprints[wave->flights[QUEUE_DS].next % QUEUE_LENGTH].lanes, 0,
               sizeof wave->footprints->lanes);
}

void count_flat_as_ds(struct model *model) {
    const struct flights *const flights = &model->wave->flights[QUEUE_DS];
    if (target_in(model->isa.target, ANY_GFX9) || flights->oldest == flights->next)
        return;
    clear_next_footprint(model);
    start_flight(model, QUEUE_DS, (struct operand){0}, 0);
}

bool execute_ds(struct model *model, const struct prepared_insn *prepared) {
    check_async_order(model, prepared);
    clear_next_footprint(model);
    switch (prepared->meaning->action) {
    case ACTION_DS_LOAD: execute_ds_load(model, prepared); return true;
    case ACTION_DS_TRANSPOSE:
        if (target_in(model->isa.target, GFX125X))
            transpose_in_all_lanes(model, prepared);
        else
            execute_ds_load(model, prepared);
        return true;
    case ACTION_DS_STORE: execute_ds_store(model, prepared); return true;
    case ACTION_DS_ATOMIC:
    case ACTION_DS_SRC2:
    case ACTION_DS_COUNTER: return execute_ds_atomic(model, prepared);
    case ACTION_DS_NOP: start_flight(model, QUEUE_DS, (struct operand){0}, 0); return true;
    default: execute_ds_shuffle(model, prepared); return true;
    }
}
