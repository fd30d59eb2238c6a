#include "cli/commands/banks_tile.h"

#include "banks/cost.h"
#include "cli/options/access_options.h"
#include "cli/options/probe_options.h"
#include "cli/output/tile_report.h"

/* Reads OP@ADDRESS, and gives the part after the @. */
static enum exit_status load_access(const struct arguments *arguments, const char *text,
                                    struct lds_access *access, const char **address) {
    const char *const mark = strchr(text, '@');
    struct buffer op = {0};
    cop_message error;
    if (!mark)
        return usage_error(arguments,
                           "--access '%.64s' has no address\nwrite the instruction, an @ and each "
                           "lane's byte address, such as 'ds_read_b128@lane*16'",
                           text);
    *address = mark + 1 + strspn(mark + 1, " \t");
    access->active = low_bits(access->isa.wave);
    enum exit_status status =
        buffer_assign(&op, text, (size_t)(mark - text)) ? EXIT_DONE : report_out_of_memory();
    if (!status && !access_parse_insn(access, buffer_text(&op), &error))
        status = report_probe_error(&(struct source){"<access>", text_of(text), true}, &error);
    buffer_free(&op);
    if (!status && !access_check_movable(access, &error))
        return report_error(NULL, &error);
    return status ? status : load_lane_addresses(*address, false, access);
}

static enum exit_status load_tile(const struct arguments *arguments, struct isa isa,
                                  struct tile_access *accesses, struct tile_report *report) {
    struct tile *const tile = &report->tile;
    cop_message error;
    size_t place = 0;
    for (const char *given; (given = argument_next(arguments, "access", &place));) {
        if (tile->count == LIMIT_ACCESSES)
            return usage_error(arguments,
                               "there are more than %d accesses\nleave out those that only repeat "
                               "others at another row",
                               LIMIT_ACCESSES);
        struct tile_access *const next = &accesses[tile->count];
        *next = (struct tile_access){.access.isa = isa};
        const enum exit_status status =
            load_access(arguments, given, &next->access, &report->addresses[tile->count]);
        if (status)
            return status;
        if (!access_choose_basis(&next->access, tile->from, &next->basis, &error))
            return report_error(NULL, &error);
        tile->count++;
    }
    return EXIT_DONE;
}

enum exit_status banks_examine_tile(const struct arguments *arguments, struct isa isa) {
    static const char *const for_one_access[] = {"op",      "stride",   "address", "rows", "svg",
                                                 "measure", "discover", "output",  NULL};
    struct tile_access accesses[LIMIT_ACCESSES];
    struct buffer tables = {0};
    uint64_t pitch = 0;
    bool json;
    const char *const misplaced = argument_first_of(arguments, for_one_access);
    if (misplaced)
        return usage_error(arguments,
                           "--access does not go with --%s\ngive every access as --access "
                           "'OP@ADDRESS', or one with --op and --address",
                           misplaced);
    if (!argument_wants_json(arguments, &json) ||
        !argument_number(arguments, "pitch", 1, LIMIT_PITCH, &pitch))
        return EXIT_BAD_INPUT;
    struct tile_report report = {.tile = {accesses, .pitch = (uint32_t)pitch}};
    enum exit_status status = load_phase_tables(arguments, &tables, &report.tile.from);
    status = status ? status : load_tile(arguments, isa, accesses, &report);
    if (!status && argument(arguments, "suggest"))
        tile_report_suggest(&report);
    if (!status)
        status = json ? tile_report_print_json(&report) : tile_report_print(&report);
    buffer_free(&tables);
    return status;
}
