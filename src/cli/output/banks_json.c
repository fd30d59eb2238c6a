/* cop banks --format json. */
#include "cli/output/banks_report.h"
#include "cli/output/print.h"

static void add_lanes(struct buffer *out, uint64_t lanes) {
    json_open_array(out, "lanes");
    for (; lanes; lanes &= lanes - 1)
        json_add_signed(out, NULL, __builtin_ctzll(lanes));
    json_close_array(out);
}

static void add_phase(struct buffer *out, const struct banks_report *report,
                      const struct phase *phase) {
    json_open_object(out, NULL);
    add_lanes(out, phase->lanes);
    json_add_unsigned(out, "offset", access_offset(&report->access, phase->part));
    json_add_unsigned(out, "ways", phase->ways);
    json_open_array(out, "conflicts");
    for (struct conflict conflict = {0};
         next_conflict(&report->access, phase, report->prediction.banks, &conflict);) {
        json_open_object(out, NULL);
        json_open_array(out, "banks");
        for (unsigned bank = conflict.first_bank; bank <= conflict.last_bank; bank++)
            json_add_unsigned(out, NULL, bank);
        json_close_array(out);
        add_lanes(out, conflict.lanes);
        json_add_unsigned(out, "ways", conflict.ways);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
}

static void add_prediction(struct buffer *out, const struct banks_report *report) {
    const struct prediction *const prediction = &report->prediction;
    struct buffer basis = {0};
    if (!report->has_basis) {
        json_add_null(out, "cycles");
        json_add_null(out, "ways");
        json_add_null(out, "basis");
        return;
    }
    banks_put_basis(&report->basis, &basis);
    out->failed |= basis.failed;
    json_add_unsigned(out, "cycles", prediction->cycles);
    json_add_unsigned(out, "ways", prediction->ways);
    json_add_string(out, "basis", buffer_text(&basis));
    json_add_bool(out, "extrapolated", report->basis.extrapolated);
    json_add_string(out, "source", report->basis.table.source);
    json_add_unsigned(out, "banks", prediction->banks);
    json_open_array(out, "phases");
    for (unsigned i = 0; i < prediction->phase_count; i++)
        add_phase(out, report, &prediction->phases[i]);
    json_close_array(out);
    buffer_free(&basis);
}

static void add_suggestions(struct buffer *out, const struct banks_report *report) {
    json_open_array(out, "suggestions");
    for (unsigned i = 0; i < report->suggestion_count; i++) {
        const struct suggestion *const suggestion = &report->suggestions[i];
        const struct lds_layout *const layout = &suggestion->layout;
        json_open_object(out, NULL);
        json_add_string(out, "kind", layout_kind_name(layout));
        json_add_string(out, "address", buffer_text(&suggestion->address));
        json_add_string(out, "layout", buffer_text(&suggestion->general));
        json_add_unsigned(out, "cycles", layout->cycles);
        json_add_unsigned(out, "ways", layout->ways);
        json_add_unsigned(out, "lds", layout->reach);
        json_close_object(out);
    }
    json_close_array(out);
}

static void add_measurement(struct buffer *out, const struct measurement *measured) {
    json_open_object(out, "measured");
    json_add_string(out, "backend", measured->backend);
    json_add_string(out, "device", measured->device);
    json_add_unsigned(out, "samples", measured->samples);
    json_add_real(out, "median", measured->access.median);
    json_add_real(out, "spread", measured->access.spread);
    json_add_real(out, "least", measured->access.least);
    json_add_real(out, "most", measured->access.most);
    json_add_real(out, "consecutive", measured->consecutive.median);
    json_close_object(out);
}

enum exit_status banks_print_json(const struct banks_report *report) {
    const struct lds_access *const access = &report->access;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "target", access->isa.target->name);
    json_add_unsigned(&out, "wave", access->isa.wave);
    json_add_string(&out, "op", opcode_name(access->insn.op));
    add_prediction(&out, report);
    json_open_array(&out, "addresses");
    for (unsigned lane = 0; lane < access->isa.wave && access_has_lane(access, lane); lane++)
        json_add_unsigned(&out, NULL, access->addresses[lane]);
    json_close_array(&out);
    if (report->suggests)
        add_suggestions(&out, report);
    if (report->measurement.device)
        add_measurement(&out, &report->measurement);
    json_close_object(&out);
    return print_json(&out);
}
