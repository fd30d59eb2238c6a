#include "sweep/fitted.h"

#include "conform/draft.h"
#include "isa/example.h"
#include "probe/edge_rows.h"
#include "sweep/random_rows.h"

const struct opcode *bare_mnemonic(const cop_probe *probe, struct text value) {
    const struct target *const target = probe->target.target;
    const struct opcode *const op = target && value.length ? opcode_named(target, value) : NULL;
    char example[INSN_TEXT_SIZE];
    cop_message unused;
    if (!op || !probe_check(probe, &unused))
        return NULL;
    const struct isa isa = {target, probe_wave(probe)};
    return strchr(insn_example_text(isa, op, example), ' ') && draft_exists(isa, op) ? op : NULL;
}

static bool fit_rows(cop_probe *probe, struct random_rows random, cop_message *error) {
    const bool wants_all_edges = probe->options[OPTION_EDGE_ROWS];
    if (random.count)
        return probe_set_random_rows(probe, random.count, random.seed, error);
    if (probe->rows.size)
        return true;
    const struct column_types types = probe_column_types(probe);
    if (types.lacked_memory)
        return out_of_memory(error);
    probe->options[OPTION_EDGE_ROWS] = 0;
    /* An instruction without inputs keeps the default rows. */
    return add_edge_rows(probe, types.inputs,
                         wants_all_edges ? USUAL_EDGE_ROWS : MOST_EDGES * MOST_EDGES, error) ||
           error->status == COP_REFUSED;
}

bool fit_probe(cop_probe *probe, const struct opcode *op, struct random_rows random,
               cop_message *error) {
    struct draft draft;
    if (random.count) /* they are made again, for the instruction's own inputs */
        buffer_clear(&probe->rows);
    const bool has_given_rows = probe->rows.size;
    draft_start(&draft, (struct isa){probe->target.target, probe_wave(probe)}, op, 0);
    if (!draft_write(&draft, probe, error) || !fit_rows(probe, random, error))
        return false;
    if (!has_given_rows && probe->rows.size)
        draft_shape_rows(&draft, probe);
    return true;
}
