#include "cli/output/tile_report.h"

#include "banks/cost.h"
#include "cli/output/banks_report.h"
#include "cli/output/report.h"

/* One access, as it is or in a new layout. */
struct costed_access {
    struct buffer op; /* with its offsets */
    struct buffer address;
    struct buffer basis;
    struct prediction prediction;
};

/* `layout` is NULL for the access as it is. False without memory. */
static bool cost_access(const struct tile_report *report, size_t index,
                        const struct lds_layout *layout, struct costed_access *costed) {
    const struct tile_access *const given = &report->tile.accesses[index];
    struct lds_access access = given->access;
    struct buffer old = {0};
    access_write_op(&access, &costed->op);
    banks_put_basis(&given->basis, &costed->basis);
    if (layout) {
        buffer_printf(&old, "(%s)", report->addresses[index]);
        layout_write(layout, &access, buffer_text(&old), &costed->address);
        layout_apply(layout, &access);
    } else {
        buffer_puts(&costed->address, report->addresses[index]);
    }
    predict(&access, &given->basis.table, &costed->prediction);
    const bool ok =
        !old.failed && !costed->op.failed && !costed->address.failed && !costed->basis.failed;
    buffer_free(&old);
    return ok;
}

static void free_costed(struct costed_access *costed) {
    buffer_free(&costed->op);
    buffer_free(&costed->address);
    buffer_free(&costed->basis);
}

static void put_accesses(const struct tile_report *report, const struct lds_layout *layout,
                         struct buffer *text) {
    buffer_puts(text, "  cycles  ways  access\n");
    for (size_t i = 0; i < report->tile.count; i++) {
        struct costed_access costed = {0};
        text->failed |= !cost_access(report, i, layout, &costed);
        buffer_printf(text, "  %6u  %4u  %s@%s\n", costed.prediction.cycles, costed.prediction.ways,
                      buffer_text(&costed.op), buffer_text(&costed.address));
        free_costed(&costed);
    }
}

void put_layout_heading(const struct lds_layout *layout, struct buffer *text) {
    if (layout->kind == LAYOUT_PADDED)
        buffer_printf(text, "\nPad each row of %u bytes with %u", layout->pitch, layout->padding);
    else
        buffer_puts(text, "\nSwizzle with XOR");
    buffer_printf(text, ": cycles %u, ways %u (%s), %u bytes of LDS\n", layout->cycles,
                  layout->ways, layout->ways == 1 ? "no conflicts" : "the best found",
                  layout->reach);
}

static void put_layouts(const struct tile_report *report, unsigned ways, struct buffer *text) {
    bool has_offsets = false;
    if (ways == 1) {
        buffer_puts(text, "\nThere are no conflicts, so there is nothing to suggest.\n");
        return;
    }
    if (!report->layout_count)
        buffer_puts(text, "\nNo row padding or XOR swizzle does better.\n");
    for (unsigned i = 0; i < report->layout_count; i++) {
        put_layout_heading(&report->layouts[i], text);
        buffer_puts(text, "  address = ");
        layout_write_general(&report->layouts[i], "address", text);
        buffer_puts(text, ";\n");
        put_accesses(report, &report->layouts[i], text);
    }
    if (tile_assumes_fill(&report->tile))
        buffer_puts(text, "\n" FILL_NOTE);
    for (size_t i = 0; i < report->tile.count; i++)
        has_offsets |= access_has_offsets(&report->tile.accesses[i].access);
    if (has_offsets && (!report->layout_count || report->layouts[0].ways > 1))
        buffer_puts(text, "The instructions' offsets were held fixed. To search more layouts,\n"
                          "leave them out and add them to the addresses.\n");
}

void tile_report_put(const struct tile_report *report, struct buffer *text) {
    const struct tile *const tile = &report->tile;
    const struct isa isa = tile->accesses->access.isa;
    const struct tile_cost now = tile_cost(tile);
    buffer_printf(text, "%zu access%s on %s, wave%u\npredicted: cycles %u, ways %u%s\nbasis: ",
                  tile->count, tile->count == 1 ? "" : "es", isa.target->name, isa.wave, now.cycles,
                  now.ways, now.ways == 1 ? " (no conflicts)" : "");
    tile_put_bases(tile, text);
    buffer_puts(text, "\n");
    put_accesses(report, NULL, text);
    if (report->suggests)
        put_layouts(report, now.ways, text);
}

enum exit_status tile_report_print(const struct tile_report *report) {
    struct buffer text = {0};
    tile_report_put(report, &text);
    return print_text(&text);
}

static void add_accesses(struct buffer *out, const struct tile_report *report,
                         const struct lds_layout *layout) {
    json_open_array(out, "accesses");
    for (size_t i = 0; i < report->tile.count; i++) {
        struct costed_access costed = {0};
        out->failed |= !cost_access(report, i, layout, &costed);
        json_open_object(out, NULL);
        json_add_string(out, "op", buffer_text(&costed.op));
        json_add_string(out, "address", buffer_text(&costed.address));
        json_add_unsigned(out, "cycles", costed.prediction.cycles);
        json_add_unsigned(out, "ways", costed.prediction.ways);
        json_add_string(out, "basis", buffer_text(&costed.basis));
        json_close_object(out);
        free_costed(&costed);
    }
    json_close_array(out);
}

static void add_layouts(struct buffer *out, const struct tile_report *report) {
    json_open_array(out, "suggestions");
    for (unsigned i = 0; i < report->layout_count; i++) {
        const struct lds_layout *const layout = &report->layouts[i];
        struct buffer general = {0};
        layout_write_general(layout, "address", &general);
        out->failed |= general.failed;
        json_open_object(out, NULL);
        json_add_string(out, "kind", layout_kind_name(layout));
        json_add_string(out, "layout", buffer_text(&general));
        json_add_unsigned(out, "cycles", layout->cycles);
        json_add_unsigned(out, "ways", layout->ways);
        json_add_unsigned(out, "lds", layout->reach);
        add_accesses(out, report, layout);
        json_close_object(out);
        buffer_free(&general);
    }
    json_close_array(out);
}

void tile_report_add_members(const struct tile_report *report, struct buffer *out) {
    const struct tile_cost now = tile_cost(&report->tile);
    struct buffer bases = {0};
    tile_put_bases(&report->tile, &bases);
    out->failed |= bases.failed;
    json_add_unsigned(out, "cycles", now.cycles);
    json_add_unsigned(out, "ways", now.ways);
    json_add_string(out, "basis", buffer_text(&bases));
    add_accesses(out, report, NULL);
    if (report->suggests)
        add_layouts(out, report);
    buffer_free(&bases);
}

enum exit_status tile_report_print_json(const struct tile_report *report) {
    const struct isa isa = report->tile.accesses->access.isa;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "target", isa.target->name);
    json_add_unsigned(&out, "wave", isa.wave);
    tile_report_add_members(report, &out);
    json_close_object(&out);
    return print_json(&out);
}
