/* cop banks --format json. */
#include "cli/output/banks_report.h"
#include "cli/output/json_output.h"

static json_t *lanes_as_json(uint64_t lanes) {
    json_t *list = json_array();
    for (; lanes; lanes &= lanes - 1)
        json_push(&list, json_integer(__builtin_ctzll(lanes)));
    return list;
}

static json_t *phase_as_json(const struct banks_report *report, const struct phase *phase) {
    json_t *conflicts = json_array();
    for (struct conflict conflict = {0};
         next_conflict(&report->access, phase, report->prediction.banks, &conflict);) {
        json_t *banks = json_array();
        for (unsigned bank = conflict.first_bank; bank <= conflict.last_bank; bank++)
            json_push(&banks, json_integer(bank));
        json_push(&conflicts, json_pack("{so so si}", "banks", banks, "lanes",
                                        lanes_as_json(conflict.lanes), "ways", conflict.ways));
    }
    return json_pack("{so si si so}", "lanes", lanes_as_json(phase->lanes), "offset",
                     insn_byte_offset(&report->access.insn, phase->part), "ways", phase->ways,
                     "conflicts", conflicts);
}

static json_t *prediction_as_json(const struct banks_report *report) {
    const struct prediction *const prediction = &report->prediction;
    struct buffer basis = {0};
    if (!report->has_basis)
        return json_pack("{sn sn sn}", "cycles", "ways", "basis");
    json_t *phases = json_array();
    for (unsigned i = 0; i < prediction->phase_count; i++)
        json_push(&phases, phase_as_json(report, &prediction->phases[i]));
    banks_put_basis(&report->basis, &basis);
    json_t *const value = json_pack(
        "{si si ss sb ss si so}", "cycles", prediction->cycles, "ways", prediction->ways, "basis",
        basis.failed ? NULL : buffer_text(&basis), "extrapolated", report->basis.extrapolated,
        "source", report->basis.table.source, "banks", prediction->banks, "phases", phases);
    buffer_free(&basis);
    return value;
}

static json_t *suggestions_as_json(const struct banks_report *report) {
    json_t *list = json_array();
    for (unsigned i = 0; i < report->suggestion_count; i++) {
        const struct suggestion *const suggestion = &report->suggestions[i];
        const struct lds_layout *const layout = &suggestion->layout;
        json_push(&list, json_pack("{ss ss ss si si si}", "kind", layout_kind_name(layout),
                                   "address", buffer_text(&suggestion->address), "layout",
                                   buffer_text(&suggestion->general), "cycles", layout->cycles,
                                   "ways", layout->ways, "lds", layout->reach));
    }
    return json_pack("{so}", "suggestions", list);
}

static json_t *measurement_as_json(const struct measurement *measured) {
    return json_pack("{s{ss ss si sf sf sf sf sf}}", "measured", "backend", measured->backend,
                     "device", measured->device, "samples", measured->samples, "median",
                     measured->access.median, "spread", measured->access.spread, "least",
                     measured->access.least, "most", measured->access.most, "consecutive",
                     measured->consecutive.median);
}

/* Takes over `members`. If that fails, the object is released and becomes NULL. */
static void merge(json_t **object, json_t *members) {
    if (json_object_update_new(*object, members) == 0)
        return;
    json_decref(*object);
    *object = NULL;
}

enum exit_status banks_print_json(const struct banks_report *report) {
    const struct lds_access *const access = &report->access;
    json_t *addresses = json_array();
    for (unsigned lane = 0; lane < access->isa.wave && access_has_lane(access, lane); lane++)
        json_push(&addresses, json_integer(access->addresses[lane]));
    json_t *object =
        json_pack("{ss si ss}", "target", access->isa.target->name, "wave", access->isa.wave, "op",
                  opcode_name(access->insn.op, access->isa.target));
    merge(&object, prediction_as_json(report));
    merge(&object, json_pack("{so}", "addresses", addresses));
    if (report->suggests)
        merge(&object, suggestions_as_json(report));
    if (report->measurement.device)
        merge(&object, measurement_as_json(&report->measurement));
    return print_json(object);
}
