#include "explain/trials.h"

#include "conform/draft.h"
#include "probe/edge_rows.h"

#include <cop/run.h>

enum { RANDOM_ROWS = 111 }; /* which with the pairs of edges fill ten waves of 64 */

struct bench {
    struct trials *trials;
    cop_runner *runner;
    cop_probe probe;
    cop_record plain;
    cop_record changed;
};

bool works_on_own_row(const struct opcode *op) {
    const bool is_atomic = opcode_has(op, LOADS) && opcode_has(op, STORES);
    const bool is_arithmetic = opcode_unit(op) == UNIT_VALU || opcode_unit(op) == UNIT_SALU;
    const bool counts_lanes = op->mnemonic == OP_V_MBCNT_LO_U32_B32 ||
                              op->mnemonic == OP_V_MBCNT_HI_U32_B32 ||
                              op->mnemonic == OP_V_PERMLANE_IDX_GEN_B32 ||
                              op->mnemonic == OP_DS_APPEND || op->mnemonic == OP_DS_CONSUME;
    return (is_atomic || is_arithmetic) && !counts_lanes &&
           !opcode_has(op, CROSSES_LANES | MATRIX | RELATIVE | BRANCHES | JUMPS);
}

static bool is_same_value(const cop_record *a, const cop_record *b, size_t index) {
    const struct result_value x = record_value(a, index);
    const struct result_value y = record_value(b, index);
    return x.word == y.word && x.undefined == y.undefined && x.is_approximate == y.is_approximate;
}

bool trials_agree_on(const struct target_group *a, const struct target_group *b, size_t row) {
    for (size_t column = 0; column < a->record.columns; column++)
        if (!is_same_value(&a->record, &b->record, row * a->record.columns + column))
            return false;
    return true;
}

static bool is_unknown(const cop_record *record, size_t index) {
    return record_value(record, index).undefined;
}

enum likeness { UNLIKE, LESS_SURE, ALIKE };

static enum likeness likeness_of(const cop_record *record, const cop_record *model) {
    enum likeness likeness = ALIKE;
    for (size_t i = 0; i < model->out.undefined.size && likeness != UNLIKE; i++)
        if (!is_same_value(record, model, i))
            likeness = is_unknown(record, i) ? LESS_SURE : UNLIKE;
    return likeness;
}

/* A mode that only makes the model unsure is not known to change anything. */
static bool has_other_number(const cop_record *a, const cop_record *b) {
    for (size_t i = 0; i < a->out.undefined.size; i++)
        if (!is_unknown(a, i) && !is_unknown(b, i) && !is_same_value(a, b, i))
            return true;
    return false;
}

static bool add_rows(struct bench *bench, const struct draft *draft, cop_message *error) {
    struct trials *const trials = bench->trials;
    cop_probe *const probe = &bench->probe;
    const cop_probe *const first = &trials->groups[0].record.probe;
    uint64_t state = 0;
    if (trials->group_count && first->row_width == probe->row_width)
        return buffer_copy(&probe->rows, &first->rows) || out_of_memory(error);
    const struct column_types types = probe_column_types(probe);
    if (types.lacked_memory)
        return out_of_memory(error);
    if (!trials->group_count)
        trials->types = types;
    if (!add_edge_rows(probe, types.inputs, (size_t)MOST_EDGES * MOST_EDGES, error))
        return error->status == COP_REFUSED; /* it has no input, so any rows do */
    if (!add_random_rows(probe, types.inputs, RANDOM_ROWS, draft->row_style, &state, error))
        return false;
    draft_shape_rows(draft, probe);
    return true;
}

/* False only without memory. Otherwise the record says how it went. */
static bool run_probe(struct bench *bench, cop_record *record, cop_message *error) {
    return cop_run(bench->runner, &bench->probe, record) != COP_NO_MEMORY || out_of_memory(error);
}

static bool try_modes(struct bench *bench, target_set family, cop_message *error) {
    int32_t *const values = bench->probe.settings.value;
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (!target_in(bench->probe.target.target, setting_infos[mode].families))
            continue;
        values[mode] = !setting_infos[mode].fallback;
        if (!run_probe(bench, &bench->changed, error))
            return false;
        values[mode] = UNSET;
        if (bench->changed.has_out && has_other_number(&bench->plain, &bench->changed))
            bench->trials->obeying[mode] |= family;
    }
    return true;
}

/* A target whose probe has another shape cannot be set beside the first. */
static void join_group(struct bench *bench, target_set family) {
    struct trials *const trials = bench->trials;
    const cop_record *const first = &trials->groups[0].record;
    const cop_record *const own = &bench->plain;
    if (trials->group_count &&
        (own->columns != first->columns || own->probe.row_width != first->probe.row_width ||
         own->out.undefined.size != first->out.undefined.size))
        return;
    for (struct target_group *group = trials->groups; group < trials->groups + trials->group_count;
         group++) {
        const enum likeness likeness = likeness_of(own, &group->record);
        if (likeness != UNLIKE) {
            trials->unsure |= likeness == LESS_SURE ? family : 0;
            group->targets |= family;
            return;
        }
    }
    for (size_t i = 0; i < trials->group_count; i++)
        trials->has_conflict |= has_other_number(&trials->groups[i].record, own);
    if (trials->group_count < MOST_TARGET_GROUPS) {
        trials->groups[trials->group_count++] = (struct target_group){family, *own};
        record_init(&bench->plain);
    }
}

/* Wave64 is the size that most targets share. */
static bool try_family(struct bench *bench, const struct opcode *op, const struct target *target,
                       target_set family, cop_message *error) {
    struct draft draft;
    const bool starts =
        (target_in(target, WITH_WAVE64) && draft_start(&draft, (struct isa){target, 64}, op, 0)) ||
        (target_in(target, WITH_WAVE32) && draft_start(&draft, (struct isa){target, 32}, op, 0));
    if (!starts)
        return true;
    probe_clear(&bench->probe);
    if (!target_id_parse(target->name, &bench->probe.target, error) ||
        !draft_write(&draft, &bench->probe, error) || !add_rows(bench, &draft, error) ||
        !run_probe(bench, &bench->plain, error))
        return false;
    if (!bench->plain.has_out) /* as where this build leaves the target out */
        return true;
    bench->trials->tried |= family;
    if (!try_modes(bench, family, error))
        return false;
    if (!bench->trials->group_count || works_on_own_row(op) ||
        draft.isa.wave == probe_wave(&bench->trials->groups[0].record.probe))
        join_group(bench, family);
    return true;
}

bool trials_run(struct trials *trials, enum mnemonic mnemonic, const struct target *target,
                cop_message *error) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct bench bench = {.trials = trials};
    *trials = (struct trials){0};
    probe_init(&bench.probe);
    record_init(&bench.plain);
    record_init(&bench.changed);
    bool ok = cop_runner_open(&options, &bench.runner, error) == COP_OK;
    for (target_set rest = targets_with(mnemonic); ok && rest;) {
        const target_set family = rest & targets_in(target->family->bit);
        const struct target *const member = target->generic ? first_target(family) : target;
        ok = try_family(&bench, opcode_find(member, mnemonic), member, family, error);
        rest &= ~family;
        target = rest ? first_target(rest) : NULL;
    }
    cop_runner_close(bench.runner);
    probe_release(&bench.probe);
    record_release(&bench.plain);
    record_release(&bench.changed);
    return ok;
}

void trials_release(struct trials *trials) {
    for (size_t i = 0; i < trials->group_count; i++)
        record_release(&trials->groups[i].record);
}
