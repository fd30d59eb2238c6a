/* Scalar arithmetic: the pipeline for a single lane. */
#include "model/alu/alu.h"
#include "model/flatten.h"

/* Flattened, so that the values stay in machine registers. */
FLATTENED __attribute__((noinline)) static void
execute_tracking(struct model *model, const struct prepared_insn *prepared) {
    const unsigned flags = prepared->meaning->flags;
    struct operation operation = prepared->operation;
    struct tracked_lane lane = {0};
    operation.modes = model->wave->modes;
    for (size_t i = 0; i < prepared->source_count; i++)
        lane.sources[i] = cut_element(&prepared->sources[i], operation.sources[i], 0,
                                      read_uniform(model, &prepared->sources[i]));
    if (prepared->cancels && !model->wave->awaited[prepared->sources[0].operand.code])
        lane.sources[0] = lane.sources[1] = known(0);
    if (flags & READS_FLAG)
        lane.flag = read_scalar(model, prepared->flags_in);
    const struct tracked_outcome outcome = evaluate(model, prepared, &operation, &lane, NULL);
    const struct scalar value = scalar_bits(outcome.value, 0, element_bits(operation.result));
    write_scalar(model, prepared->result, flags & SAVES_EXEC ? lane.sources[1] : value);
    if (flags & SETS_EXEC)
        write_scalar(model, (struct operand){REG_EXEC, prepared->result.count}, value);
    if (flags & SETS_FLAG)
        model->wave->scc = outcome.flag;
}

void execute_scalar(struct model *model, const struct prepared_insn *prepared) {
    if (!prepared->has_fast_path || !try_fast_scalar(model, prepared))
        execute_tracking(model, prepared);
}
