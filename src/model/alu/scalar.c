/* Scalar arithmetic: the pipeline for a single lane. */
#include "model/alu/alu.h"
#include "model/flatten.h"

/* Flattened, so that the values stay in machine registers. */
FLATTENED __attribute__((noinline)) static void execute_tracking(struct model *model,
                                                                 const struct step *step) {
    const unsigned flags = step->meaning->flags;
    struct operation operation = step->operation;
    struct tracked_lane lane = {0};
    operation.modes = model->wave->modes;
    for (size_t i = 0; i < step->source_count; i++)
        lane.sources[i] = cut_element(&step->sources[i], operation.sources[i], 0,
                                      read_uniform(model, &step->sources[i]));
    if (step->cancels && !model->wave->awaited[step->sources[0].operand.code])
        lane.sources[0] = lane.sources[1] = known(0);
    if (flags & READS_FLAG)
        lane.flag = read_scalar(model, step->flags_in);
    const struct tracked_outcome outcome = evaluate(model, step, &operation, &lane, NULL);
    const struct scalar value = scalar_bits(outcome.value, 0, element_bits(operation.result));
    write_scalar(model, step->result, flags & SAVES_EXEC ? lane.sources[1] : value);
    if (flags & SETS_EXEC)
        write_scalar(model, (struct operand){REG_EXEC, step->result.count}, value);
    if (flags & SETS_FLAG)
        model->wave->scc = outcome.flag;
}

void execute_scalar(struct model *model, const struct step *step) {
    if (!step->has_fast_path || !try_fast_scalar(model, step))
        execute_tracking(model, step);
}
