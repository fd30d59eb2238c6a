#include "cli/output/kernel_banks_report.h"

#include "banks/cost.h"
#include "base/utf8.h"
#include "cli/output/banks_report.h"
#include "cli/output/report.h"
#include "cli/output/tile_report.h"

#include <stdlib.h>

/* The texts of one access. */
struct described {
    char insn[INSN_TEXT_SIZE];
    struct buffer address;
    struct buffer remark; /* the assumptions, or why there is no prediction */
    struct buffer basis;
    const char *file;
    unsigned line;
};

/* A formula where there is a short one, and else the first few addresses. */
static void put_address(const struct lds_access *access, struct buffer *text) {
    enum { SHOWN = 8 };
    char formula[FORMULA_SIZE];
    if (access_find_formula(access, formula, &text->failed)) {
        buffer_puts(text, formula);
        return;
    }
    for (unsigned lane = 0, shown = 0; lane < access->isa.wave && shown < SHOWN; lane++)
        if (access_has_lane(access, lane))
            buffer_printf(text, "%s%d", shown++ ? ", " : "{", (int32_t)access->addresses[lane]);
    buffer_puts(text, __builtin_popcountll(access->active) > SHOWN ? ", ...}" : "}");
}

static void describe(const struct kernel_banks_report *report, const struct kernel_access *access,
                     struct described *described) {
    const struct lds_access *const worst = &access->worst.access;
    *described = (struct described){.file = NULL};
    *insn_print(described->insn, worst->isa, &worst->insn) = '\0';
    if (report->lines)
        described->file = source_lines_find(
            report->lines, report->routine->address + access->offset, &described->line);
    if (access->verdict != VERDICT_PREDICTED) {
        kernel_access_explain(report->banks, access, &described->remark);
        return;
    }
    put_address(worst, &described->address);
    kernel_access_assumptions(access, &described->remark);
    banks_put_basis(&access->worst.basis, &described->basis);
}

static void release(struct described *described, struct buffer *out) {
    out->failed |= described->address.failed || described->remark.failed || described->basis.failed;
    buffer_free(&described->address);
    buffer_free(&described->remark);
    buffer_free(&described->basis);
}

static void open_json(const struct kernel_banks_report *report, struct buffer *out) {
    char target[TARGET_ID_SIZE];
    json_open_object(out, NULL);
    json_add_text(out, "kernel", report->routine->name);
    json_add_unsigned(out, "member", report->routine->member);
    json_add_string(out, "target", target_id_format(&report->routine->object->target, target));
    json_add_words(out, "group", report->banks->group, NULL, 3, 0);
}

static void put_json(const struct kernel_banks_report *report, const struct kernel_access *access,
                     const struct described *described, struct buffer *out) {
    open_json(report, out);
    json_add_unsigned(out, "offset", access->offset);
    json_add_string(out, "text", described->insn);
    if (access->verdict == VERDICT_PREDICTED) {
        json_add_unsigned(out, "cycles", access->cycles);
        json_add_unsigned(out, "ways", access->ways);
        json_add_unsigned(out, "wave", access->wave);
        json_add_string(out, "address", buffer_text(&described->address));
        json_add_string(out, "basis", buffer_text(&described->basis));
    } else {
        json_add_null(out, "cycles");
        json_add_null(out, "ways");
    }
    if (described->remark.size)
        json_add_string(out, access->verdict == VERDICT_PREDICTED ? "assumes" : "reason",
                        buffer_text(&described->remark));
    if (described->file) {
        json_add_string(out, "file", described->file);
        json_add_unsigned(out, "line", described->line);
    }
    json_close_object(out);
    buffer_puts(out, "\n");
}

#define INDENT "                        "

static void put_row(const struct kernel_access *access, const struct described *described,
                    struct buffer *out) {
    const struct lds_access *const worst = &access->worst.access;
    char offset[16];
    snprintf(offset, sizeof offset, "0x%x", access->offset);
    if (access->verdict == VERDICT_PREDICTED)
        buffer_printf(out, "%8s  %6u  %4u  %s", offset, access->cycles, access->ways,
                      described->insn);
    else
        buffer_printf(out, "%8s  %6s  %4s  %s", offset, "?", "?", described->insn);
    if (described->file) {
        buffer_puts(out, "  ; ");
        put_printable(out, text_of(basename(described->file)));
        buffer_printf(out, ":%u", described->line);
    }
    if (access->verdict != VERDICT_PREDICTED) {
        buffer_printf(out, "\n" INDENT "%s\n", buffer_text(&described->remark));
        return;
    }
    buffer_printf(out, "\n" INDENT "at %s", buffer_text(&described->address));
    if (access->wave)
        buffer_printf(out, ", in wave %u", access->wave);
    if (worst->active != low_bits(worst->isa.wave)) {
        buffer_printf(out, ", for lane%s ", plural((uint64_t)__builtin_popcountll(worst->active)));
        put_ranges(out, worst->active);
    }
    if (described->remark.size)
        buffer_printf(out, "\n" INDENT "assumes: %s", buffer_text(&described->remark));
    buffer_puts(out, "\n");
}

static void put_heading(const struct kernel_banks_report *report, struct buffer *out) {
    const struct kernel_banks *const banks = report->banks;
    char target[TARGET_ID_SIZE];
    put_printable(out, report->routine->name);
    buffer_printf(out,
                  " (%s, wave%u): workgroup of %u x %u x %u%s\n"
                  "  offset  cycles  ways  access\n",
                  target_id_format(&report->routine->object->target, target), banks->graph.isa.wave,
                  banks->group[0], banks->group[1], banks->group[2],
                  banks->group_is_guessed ? " assumed; --group sets it" : "");
}

/* Adds a table to the list of those that are used, unless it is there. */
static void note_basis(const struct buffer *basis, struct buffer *bases) {
    char line[256];
    snprintf(line, sizeof line, "predicted from: %s\n", buffer_text(basis));
    if (basis->size && !strstr(buffer_text(bases), line))
        buffer_puts(bases, line);
}

static void put_tile(const struct kernel_banks_report *report, struct tile tile,
                     struct buffer *out) {
    struct buffer addresses[LIMIT_ACCESSES] = {{0}};
    struct tile_report search = {tile};
    for (size_t i = 0; i < tile.count; i++) {
        put_address(&tile.accesses[i].access, &addresses[i]);
        search.addresses[i] = buffer_text(&addresses[i]);
    }
    tile_report_suggest(&search);
    if (report->style.json) {
        open_json(report, out);
        json_add_unsigned(out, "tile_end", tile.end);
        tile_report_add_members(&search, out);
        json_close_object(out);
        buffer_puts(out, "\n");
    } else {
        buffer_printf(out, "\nThe tile that ends at byte %u: ", tile.end);
        tile_report_put(&search, out);
    }
    for (size_t i = 0; i < tile.count; i++) {
        out->failed |= addresses[i].failed;
        buffer_free(&addresses[i]);
    }
}

static void put_suggestions(const struct kernel_banks_report *report, struct buffer *out) {
    struct tile_access *const accesses = malloc(LIMIT_ACCESSES * sizeof *accesses);
    struct tile tile = {accesses, 0, report->style.pitch, report->style.from};
    out->failed |= !accesses;
    while (accesses &&
           (tile.count = kernel_banks_next_tile(report->banks, tile.from, &tile.end, accesses)))
        if (tile_cost(&tile).ways > 1)
            put_tile(report, tile, out);
    free(accesses);
}

void kernel_banks_put(const struct kernel_banks_report *report, struct buffer *out) {
    struct buffer bases = {0};
    if (!report->style.json)
        put_heading(report, out);
    for (size_t i = 0; i < kernel_banks_count(report->banks); i++) {
        const struct kernel_access *const access = kernel_banks_at(report->banks, i);
        struct described described;
        describe(report, access, &described);
        if (report->style.json)
            put_json(report, access, &described, out);
        else
            put_row(access, &described, out);
        note_basis(&described.basis, &bases);
        release(&described, out);
    }
    if (!report->style.json)
        buffer_puts(out, buffer_text(&bases));
    out->failed |= bases.failed;
    buffer_free(&bases);
    if (report->style.suggests)
        put_suggestions(report, out);
    if (!report->style.json)
        buffer_puts(out, "\n");
}
