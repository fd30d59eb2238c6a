/* A prediction for people: banks across, cycles down, and in each cell the lane that is served. */
#include "cli/output/banks_report.h"
#include "cli/output/chart.h"
#include "cli/output/report.h"
#include "cli/output/tile_report.h"

enum { CYCLES_SHOWN = 4, CONFLICTS_SHOWN = 8, COLUMNS = 64, PICTURE_COLUMNS = 32 };

static void put_title(const struct banks_report *report, struct buffer *title) {
    const struct lds_access *const access = &report->access;
    const struct prediction *const prediction = &report->prediction;
    access_write_op(access, title);
    buffer_printf(title, " on %s, wave%u", access->isa.target->name, access->isa.wave);
    if (strcmp(buffer_text(&report->addresses), "address") != 0)
        buffer_printf(title, ", at %.120s", buffer_text(&report->addresses));
    if (!report->has_basis) {
        buffer_puts(title, "\nbasis: none, so there is no prediction\n");
        return;
    }
    buffer_printf(title, "\npredicted: cycles %u, ways %u", prediction->cycles, prediction->ways);
    if (prediction->ways == 1)
        buffer_puts(title, " (no conflicts)");
    else
        buffer_printf(title, " (conflicts cost %u of the cycles)",
                      prediction->cycles - prediction->phase_count);
    buffer_puts(title, "\nbasis: ");
    banks_put_basis(&report->basis, title);
    buffer_printf(title, ", %u banks\ntable from: %s\n", prediction->banks,
                  report->basis.table.source);
}

/* Aligned wide accesses fill several banks alike, so one column stands for those. */
static unsigned banks_in_column(const struct lds_access *access) {
    return access_misaligned_lane(access) >= 0 ? 1 : access_pitch(access->insn.op) / BANK_BYTES;
}

struct marks {
    bool shared, more;
};

static void add_served(struct chart *chart, const struct bank_queue *queue, unsigned cycle,
                       struct marks *marks) {
    const enum paint paint = queue->length > 1 ? PAINT_BAD : PAINT_GOOD;
    if (cycle >= queue->length) {
        chart_add_cell(chart, PAINT_FAINT, "%s", "");
    } else if (cycle + 1 == CYCLES_SHOWN && queue->length > CYCLES_SHOWN) {
        chart_add_cell(chart, paint, "+%u", queue->length - cycle);
        marks->more = true;
    } else {
        const uint64_t lanes = queue->lanes[cycle];
        const bool shared = lanes & (lanes - 1);
        chart_add_cell(chart, paint, "%d%s", __builtin_ctzll(lanes), shared ? "*" : "");
        marks->shared |= shared;
    }
}

/* The banks from `first` up to `end`. Phases that leave them idle get one row. */
static void add_band(struct chart *chart, const struct banks_report *report, unsigned first,
                     unsigned end, struct marks *marks) {
    const struct lds_access *const access = &report->access;
    const struct prediction *const prediction = &report->prediction;
    const unsigned step = banks_in_column(access);
    const unsigned used = step == 1 ? 1 : opcode_behaviour(access->insn.op)->bytes / BANK_BYTES;
    struct bank_queue queue;
    chart_add_row(chart, true, "bank");
    for (unsigned bank = first; bank < end; bank += step) {
        if (step == 1)
            chart_add_cell(chart, PAINT_HEADING, "%u", bank);
        else
            chart_add_cell(chart, PAINT_HEADING, "%u-%u", bank, bank + used - 1);
    }
    for (unsigned i = 0; i < prediction->phase_count; i++) {
        for (unsigned cycle = 0, depth = 1; cycle < MIN(depth, CYCLES_SHOWN); cycle++) {
            if (cycle)
                chart_add_row(chart, false, "%s", "");
            else
                chart_add_row(chart, false, "phase %u", i);
            for (unsigned bank = first; bank < end; bank += step) {
                bank_queue(access, &prediction->phases[i], prediction->banks, bank, &queue);
                add_served(chart, &queue, cycle, marks);
                depth = MAX(depth, queue.length);
            }
        }
    }
}

static void build_grid(struct chart *chart, const void *subject, unsigned columns) {
    const struct banks_report *const report = subject;
    const unsigned span = columns * banks_in_column(&report->access);
    struct marks marks = {0};
    put_title(report, &chart->title);
    if (!report->has_basis)
        return;
    for (unsigned first = 0; first < report->prediction.banks; first += span)
        add_band(chart, report, first, MIN(first + span, report->prediction.banks), &marks);
    buffer_puts(&chart->legend,
                "A row is a cycle, and a cell the lane that a bank serves in it.\n");
    if (marks.shared)
        buffer_puts(&chart->legend, "N*: lane N and others, which share the word at no cost\n");
    if (marks.more)
        buffer_puts(&chart->legend, "+N: N more cycles, whose lanes are listed below\n");
}

static void put_phase(const struct banks_report *report, unsigned index, struct buffer *text) {
    const struct phase *const phase = &report->prediction.phases[index];
    struct conflict conflict = {0};
    unsigned count = 0;
    buffer_printf(text, "phase %u: lanes ", index);
    put_ranges(text, phase->lanes);
    if (access_parts(&report->access) > 1)
        buffer_printf(text, " at offset%u", phase->part);
    buffer_printf(text, "; %u cycle%s\n", phase->ways, phase->ways > 1 ? "s" : "");
    while (next_conflict(&report->access, phase, report->prediction.banks, &conflict)) {
        if (++count > CONFLICTS_SHOWN)
            continue;
        buffer_puts(text, "  lanes ");
        put_ranges(text, conflict.lanes);
        if (conflict.first_bank == conflict.last_bank)
            buffer_printf(text, " collide on bank %u\n", conflict.first_bank);
        else
            buffer_printf(text, " collide on banks %u-%u\n", conflict.first_bank,
                          conflict.last_bank);
    }
    if (count > CONFLICTS_SHOWN)
        buffer_printf(text, "  and %u more; --format json lists all\n", count - CONFLICTS_SHOWN);
}

static bool solves_conflicts(const struct banks_report *report) {
    for (unsigned i = 0; i < report->suggestion_count; i++)
        if (report->suggestions[i].layout.ways == 1)
            return true;
    return false;
}

static void put_fixed_offsets(const struct lds_access *access, struct buffer *text) {
    if (access_parts(access) > 1)
        buffer_puts(text, "The instruction's two offsets were held fixed. To search more layouts,\n"
                          "try an instruction with one address.\n");
    else if (access_offset(access, 0))
        buffer_puts(text, "The instruction's offset was held fixed. To search more layouts, leave\n"
                          "it out and add it to the addresses.\n");
}

static void put_suggestions(const struct banks_report *report, struct buffer *text) {
    if (report->prediction.ways == 1)
        buffer_puts(text, "\nThere are no conflicts, so there is nothing to suggest.\n");
    else if (!report->suggestion_count)
        buffer_puts(text, "\nNo row padding or XOR swizzle does better.\n");
    for (unsigned i = 0; i < report->suggestion_count; i++) {
        const struct suggestion *const suggestion = &report->suggestions[i];
        put_layout_heading(&suggestion->layout, text);
        buffer_printf(text, "  --address '%s'\n  every access to this data must use: %s\n",
                      buffer_text(&suggestion->address), buffer_text(&suggestion->general));
    }
    if (report->prediction.ways > 1)
        buffer_puts(text, "\n" FILL_NOTE);
    if (report->prediction.ways > 1 && !solves_conflicts(report))
        put_fixed_offsets(&report->access, text);
}

static void put_timing(const char *what, struct timing_summary timing, struct buffer *text) {
    buffer_printf(text, "  %-22s median %.2f, spread %.2f (from %.2f to %.2f)\n", what,
                  timing.median, timing.spread, timing.least, timing.most);
}

static void build_all(struct chart *chart, const void *subject, unsigned columns) {
    const struct banks_report *const report = subject;
    const struct measurement *const measured = &report->measurement;
    build_grid(chart, subject, columns);
    buffer_puts(&chart->legend, report->has_basis ? "\n" : "");
    for (unsigned i = 0; i < report->prediction.phase_count; i++)
        put_phase(report, i, &chart->legend);
    if (report->suggests)
        put_suggestions(report, &chart->legend);
    if (!measured->device)
        return;
    buffer_printf(&chart->legend,
                  "%sMeasured on %s through %s, in clock cycles an access, over %u samples:\n",
                  report->has_basis ? "\n" : "", measured->device, measured->backend,
                  measured->samples);
    put_timing("these addresses:", measured->access, &chart->legend);
    put_timing("consecutive addresses:", measured->consecutive, &chart->legend);
}

static void build_picture(struct chart *chart, const void *subject, unsigned columns) {
    const struct banks_report *const report = subject;
    const struct prediction *const prediction = &report->prediction;
    build_grid(chart, subject, columns);
    if (prediction->ways > 1)
        buffer_printf(&chart->legend, "Red lanes collide: %s.\n",
                      access_is_atomic(&report->access)
                          ? "in an atomic they take turns at a bank, even for the same word"
                          : "they want different words of one bank");
    for (unsigned i = 0; i < prediction->phase_count; i++)
        if (prediction->phases[i].ways > CYCLES_SHOWN)
            put_phase(report, i, &chart->legend);
}

enum exit_status banks_print(const struct banks_report *report) {
    return chart_print(build_all, report, COLUMNS);
}

enum exit_status banks_save_picture(const struct banks_report *report, const char *path) {
    return chart_save(build_picture, report, PICTURE_COLUMNS, path);
}
