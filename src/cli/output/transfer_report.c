/* cop layout with a tile: the DS instructions, and their conflicts. */
#include "cli/output/layout_report.h"
#include "cli/output/report.h"
#include "map/map.h"

/* Appends the offset as an instruction can hold it, and what is left for the address. */
static void put_offset(uint32_t offset, struct buffer *text) {
    const uint32_t held = offset & UINT16_MAX;
    if (held)
        buffer_printf(text, " offset:%u", held);
    if (offset > held)
        buffer_printf(text, ", at address + %u", offset - held);
}

enum exit_status transfer_print(const struct transfer_report *report) {
    const struct transfer *const transfer = &report->transfer;
    const bool stores = access_stores(&transfer->access);
    struct buffer text = {0};
    layout_put_title(report->layout, &text);
    buffer_printf(&text, "\n%s\n%s a %s-major tile with a pitch of %u bytes, in %u %s%s%s:\n",
                  operand_heading(&report->layout->matrix, report->operand).text,
                  stores ? "to" : "from", transfer->shape.is_column_major ? "column" : "row",
                  transfer->shape.pitch, transfer->count,
                  transfer->transposes ? "transposing " : "", stores ? "store" : "load",
                  plural(transfer->count));
    buffer_printf(&text, "  address = %s\n", report->costs.addresses[0]);
    for (unsigned i = 0; i < transfer->count; i++) {
        buffer_printf(&text, "  %-10s %s", bits_name(transfer->steps[i].bit, transfer->bits).text,
                      access_name(&transfer->access));
        put_offset(transfer->steps[i].offset, &text);
        buffer_puts(&text, "\n");
    }
    if (transfer->bits < 32)
        buffer_puts(&text, stores ? "Each stores the low bits of a register, so shift the others "
                                    "down first.\n"
                                  : "Each fills the low bits of a register, so pack them "
                                    "afterwards.\n");
    buffer_puts(&text, "\n");
    if (report->costs.tile.count)
        tile_report_put(&report->costs, &text);
    else
        buffer_printf(&text,
                      "There is no table of phases for %s, so its conflicts are not known;\n"
                      "'cop banks --discover' on such a GPU writes one for --phases.\n",
                      transfer->access.isa.target->name);
    return print_text(&text);
}

enum exit_status transfer_print_json(const struct transfer_report *report) {
    const struct transfer *const transfer = &report->transfer;
    struct buffer out = {0};
    json_open_object(&out, NULL);
    layout_add_members(report->layout, &out);
    json_open_object(&out, "tile");
    json_add_string(&out, "major", transfer->shape.is_column_major ? "column" : "row");
    json_add_unsigned(&out, "pitch", transfer->shape.pitch);
    json_add_string(&out, "op", access_name(&transfer->access));
    json_add_string(&out, "address", report->costs.addresses[0]);
    json_add_words(&out, "addresses", transfer->access.addresses, NULL, transfer->access.isa.wave,
                   0);
    json_open_array(&out, "steps");
    for (unsigned i = 0; i < transfer->count; i++) {
        json_open_object(&out, NULL);
        json_add_unsigned(&out, "offset", transfer->steps[i].offset);
        json_add_unsigned(&out, "bit", transfer->steps[i].bit);
        json_add_unsigned(&out, "bits", transfer->bits);
        json_close_object(&out);
    }
    json_close_array(&out);
    if (report->costs.tile.count) {
        tile_report_add_members(&report->costs, &out);
    } else {
        json_add_null(&out, "cycles");
        json_add_null(&out, "ways");
        json_add_null(&out, "basis");
    }
    json_close_object(&out);
    json_close_object(&out);
    return print_json(&out);
}
