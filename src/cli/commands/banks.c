#include "banks/phases_file.h"
#include "base/file.h"
#include "cli/commands/banks_kernel.h"
#include "cli/commands/banks_tile.h"
#include "cli/options/access_options.h"
#include "cli/options/backend_options.h"
#include "cli/options/wave_options.h"
#include "cli/output/banks_report.h"
#include "probe/probe.h"

#include <inttypes.h>

static enum exit_status check_usage(const struct arguments *arguments) {
    static const char *const not_with_discover[] = {
        "stride", "rows", "address", "pitch", "suggest", "phases", "measure", "svg", NULL};
    const char *const rows = argument(arguments, "rows");
    const bool discovers = argument(arguments, "discover");
    if (!argument(arguments, "op"))
        return usage_error(arguments, "no instruction is given\nadd one such as --op ds_read_b128");
    const char *const misplaced =
        discovers ? argument_first_of(arguments, not_with_discover) : NULL;
    if (misplaced)
        return usage_error(arguments, "--discover does not go with --%s\nleave one of them out",
                           misplaced);
    if (!discovers && argument(arguments, "output"))
        return usage_error(arguments, "-o is for the table that --discover finds\nfor a picture, "
                                      "use --svg FILE");
    if (argument(arguments, "stride") && (rows || argument(arguments, "address")))
        return usage_error(arguments, "--stride and --%s both give the addresses\nuse one of them",
                           rows ? "rows" : "address");
    if (argument_is_stream(arguments, "rows") && argument_is_stream(arguments, "phases"))
        return usage_error(arguments, "standard input can be read only once\nname a file for "
                                      "--rows or for --phases");
    return EXIT_DONE;
}

static enum exit_status take_rows(const struct arguments *arguments, cop_probe *probe,
                                  struct lds_access *access) {
    const enum exit_status status = load_rows(arguments, probe);
    const size_t count = cop_probe_row_count(probe);
    if (status)
        return status;
    if (count > access->isa.wave)
        return usage_error(
            arguments, "there are %zu addresses, but a wave has %u lanes\ngive one wave's%s", count,
            access->isa.wave, access->isa.wave == 32 ? ", or use --wave 64" : "");
    access->active = low_bits((unsigned)count);
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t *const row = probe_rows(probe) + ROW_VALUES * lane;
        if (row[1] || row[2] || row[3])
            return usage_error(arguments,
                               "the row of lane %zu has several values\ngive one byte address a "
                               "line",
                               lane);
        access->addresses[lane] = row[0];
    }
    if (count < access->isa.wave)
        notice("there are addresses for %zu of %u lanes, so the others are inactive", count,
               access->isa.wave);
    return EXIT_DONE;
}

static enum exit_status load_addresses(const struct arguments *arguments, cop_probe *probe,
                                       struct banks_report *report) {
    struct lds_access *const access = &report->access;
    const char *const expression = argument(arguments, "address");
    const bool has_rows = argument(arguments, "rows");
    const bool is_given = has_rows || expression || argument(arguments, "stride");
    const bool is_fixed = access_adds_lane(access);
    uint64_t stride = BANK_BYTES;
    if (!is_given && !is_fixed)
        return usage_error(arguments, "no addresses are given\nadd --stride BYTES, --address "
                                      "EXPRESSION or --rows FILE");
    if (is_given && is_fixed)
        return usage_error(arguments, "an addtid instruction has no address of its own: lane L is "
                                      "at M0 + 4*L\nleave the addresses out");
    if (!argument_number(arguments, "stride", 0, LIMIT_PITCH, &stride))
        return EXIT_BAD_INPUT;
    if (expression || has_rows)
        buffer_puts(&report->addresses, expression ? expression : "address");
    else
        buffer_printf(&report->addresses, "%" PRIu64 "*lane", stride);
    access->active = low_bits(access->isa.wave);
    const enum exit_status status = report->addresses.failed ? report_out_of_memory()
                                    : has_rows               ? take_rows(arguments, probe, access)
                                                             : EXIT_DONE;
    return status ? status : load_lane_addresses(buffer_text(&report->addresses), has_rows, access);
}

static enum exit_status load_basis(const struct arguments *arguments, struct phase_tables tables,
                                   struct banks_report *report) {
    const bool only_measures = argument(arguments, "measure") && !argument(arguments, "phases") &&
                               !report->suggests && !argument(arguments, "svg");
    cop_message error;
    report->has_basis = access_choose_basis(&report->access, tables, &report->basis, &error);
    if (report->has_basis)
        predict(&report->access, &report->basis.table, &report->prediction);
    return report->has_basis || only_measures ? EXIT_DONE : report_error(NULL, &error);
}

static enum exit_status suggest(const struct arguments *arguments, struct phase_tables tables,
                                struct banks_report *report) {
    const char *const addresses = buffer_text(&report->addresses);
    const struct tile_access only = {report->access, report->basis};
    struct lds_layout layouts[LAYOUT_KINDS];
    struct buffer old = {0};
    uint64_t pitch = 0;
    if (!argument_number(arguments, "stride", 0, LIMIT_PITCH, &pitch) ||
        !argument_number(arguments, "pitch", 1, LIMIT_PITCH, &pitch))
        return EXIT_BAD_INPUT;
    buffer_printf(&old, strcmp(addresses, "address") == 0 ? "%s" : "(%s)", addresses);
    bool ok = !old.failed;
    report->suggestion_count =
        suggest_layouts(&(struct tile){&only, 1, (uint32_t)pitch, tables}, layouts);
    for (unsigned i = 0; i < report->suggestion_count; i++) {
        struct suggestion *const next = &report->suggestions[i];
        next->layout = layouts[i];
        layout_write(&next->layout, &report->access, buffer_text(&old), &next->address);
        layout_write_general(&next->layout, "address", &next->general);
        ok &= !next->address.failed && !next->general.failed;
    }
    buffer_free(&old);
    return ok ? EXIT_DONE : report_out_of_memory();
}

static enum exit_status measure(cop_runner *runner, const cop_probe *settings,
                                struct banks_report *report) {
    cop_message error;
    if (!measure_access(runner, settings, &report->access, &report->measurement, &error))
        return report_error(NULL, &error);
    if (report->measurement.access.median <= 0)
        notice("the access took no time, so this clock is not a real GPU's");
    return EXIT_DONE;
}

static void announce_probes(size_t count) {
    notice("timing %zu probes", count);
}

static enum exit_status discover(cop_runner *runner, const cop_probe *settings,
                                 const struct lds_access *access, const char *path) {
    struct phase_table table;
    cop_message error;
    if (!measure_phases(runner, settings, access, announce_probes, &table, &error))
        return report_error(NULL, &error);
    struct buffer text = {0};
    phases_write(&table, &text);
    const bool ok =
        (!text.failed || out_of_memory(&error)) && file_replace(path, text.data, text.size, &error);
    buffer_free(&text);
    if (ok)
        notice("found %u banks and %u phase%s", table.banks, table.phase_count,
               plural(table.phase_count));
    return ok ? EXIT_DONE : report_error(NULL, &error);
}

static enum exit_status examine(const struct arguments *arguments, cop_runner *runner,
                                cop_probe *probe, struct banks_report *report) {
    const char *const svg = argument(arguments, "svg");
    struct buffer storage = {0};
    struct phase_tables tables;
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    report->suggests = argument(arguments, "suggest");
    enum exit_status status = load_addresses(arguments, probe, report);
    status = status ? status : load_phase_tables(arguments, &storage, &tables);
    status = status ? status : load_basis(arguments, tables, report);
    if (!status && report->suggests)
        status = suggest(arguments, tables, report);
    buffer_free(&storage);
    if (!status && runner)
        status = measure(runner, probe, report);
    if (!status && svg)
        status = banks_save_picture(report, svg);
    if (!status && svg && is_standard_stream(svg))
        argument_drop(arguments, "format", "while the picture takes standard output");
    if (status || (svg && is_standard_stream(svg)))
        return status;
    return json ? banks_print_json(report) : banks_print(report);
}

static enum exit_status run_one_access(const struct arguments *arguments) {
    const char *const op = argument(arguments, "op");
    const char *const output = argument(arguments, "output");
    const bool discovers = argument(arguments, "discover");
    struct banks_report report = {0};
    cop_runner *runner = NULL;
    cop_probe probe;
    cop_message error;
    probe_init(&probe);
    enum exit_status status = check_usage(arguments);
    if (!status && (discovers || argument(arguments, "measure")))
        status = open_runner(arguments, &runner);
    status = status ? status : load_wave(arguments, runner, &probe, &report.access.isa);
    if (!status && !access_parse_insn(&report.access, op, &error))
        status = report_probe_error(&(struct source){"<op>", text_of(op), true}, &error);
    if (!status)
        status = discovers ? discover(runner, &probe, &report.access, output ? output : "-")
                           : examine(arguments, runner, &probe, &report);
    for (size_t i = 0; i < LAYOUT_KINDS; i++) {
        buffer_free(&report.suggestions[i].address);
        buffer_free(&report.suggestions[i].general);
    }
    buffer_free(&report.addresses);
    probe_release(&probe);
    cop_runner_close(runner);
    return status;
}

static enum exit_status run(const struct arguments *arguments) {
    struct isa isa;
    if (argument(arguments, "in"))
        return banks_examine_file(arguments);
    argument_drop(arguments, "group", "without --in");
    if (!argument(arguments, "access"))
        return run_one_access(arguments);
    const enum exit_status status = load_isa(arguments, &isa);
    return status ? status : banks_examine_tile(arguments, isa);
}

static const struct option_group access_options = {
    "Access", (const struct option_doc[]){
                  {"op", "INSTRUCTION", "a mnemonic, or a whole instruction with its offsets"},
                  {"stride", "BYTES", "lane L is at L * BYTES"},
                  {"address", "EXPRESSION",
                   "each lane's byte address, as C in 'lane'; with --rows,\n"
                   "'address' stands for the row's"},
                  {"rows", "FILE", "a byte address a line; further lanes are inactive"},
                  {"access", "OP@ADDRESS",
                   "one of several accesses to a tile; repeat it, in\n"
                   "place of the options above"},
                  {0}}};

static const struct option_group task_options = {
    "Tasks", (const struct option_doc[]){
                 {"svg", "FILE", "also draw the prediction as a picture"},
                 {"suggest", NULL, "search row paddings and XOR swizzles"},
                 {"pitch", "BYTES", "the row to pad first (the stride)"},
                 {"phases", "FILE", "predict from these tables, not the published ones"},
                 {"measure", NULL, "time the access on a GPU"},
                 {"discover", NULL, "find the banks and the phases on a GPU"},
                 {"output", "FILE", "where --discover writes its table (standard output)"},
                 {0}}};

const struct command banks_command = {
    .name = "banks",
    .summary = "predict or measure the bank conflicts of an LDS access",
    .usage = "banks --target GPU --op INSTRUCTION --stride BYTES [OPTION]...\n"
             "banks --target GPU --op INSTRUCTION --address EXPRESSION [OPTION]...\n"
             "banks --target GPU --op INSTRUCTION --rows FILE [OPTION]...\n"
             "banks --target GPU --access OP@ADDRESS... [--suggest]\n"
             "banks --in FILE [--kernel NAME] [--group X[,Y[,Z]]] [--suggest]\n"
             "banks --op INSTRUCTION --discover [-o FILE]",
    .description =
        "LDS serves a wave in phases. Lanes of one phase that want different words of one\n"
        "bank take turns. 'ways' is the cycles of the worst phase, and 'cycles' the sum\n"
        "over all. The prediction names the table of measured phases that it rests on.",
    .groups = {&wave_options, &access_options, &kernel_banks_options, &task_options,
               &backend_options, &table_or_json_options},
    .examples = "cop banks --target gfx942 --op ds_read_b128 --stride 128 --suggest\n"
                "cop banks --target gfx1100 --op ds_load_b32 --address 'lane*8' --svg banks.svg\n"
                "cop banks --target gfx942 --suggest --access 'ds_write_b128@lane*16' \\\n"
                "  --access 'ds_read_b128@(lane%16)*128 + (lane/16)*16'\n"
                "seq 0 64 1984 | cop banks --target gfx1201 --op ds_load_b64 --rows -",
    .run = run,
};
