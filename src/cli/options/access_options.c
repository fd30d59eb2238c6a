#include "cli/options/access_options.h"

#include "banks/phases_file.h"
#include "base/file.h"
#include "cli/output/report.h"
#include "map/formula.h"

#include <inttypes.h>

static enum exit_status warn_of_addresses(const struct lds_access *access) {
    struct messages warnings = {0};
    access_find_doubts(access, &warnings);
    for (size_t i = 0; i < messages_count(&warnings); i++)
        report(NULL, "warning", messages_at(&warnings, i));
    const bool failed = warnings.items.failed;
    buffer_free(&warnings.items);
    return failed ? report_out_of_memory() : EXIT_DONE;
}

enum exit_status load_lane_addresses(const char *expression, bool has_rows,
                                     struct lds_access *access) {
    const struct source source = {"<address>", text_of(expression), true};
    cop_message error;
    for (unsigned lane = 0; lane < access->isa.wave && access_has_lane(access, lane); lane++) {
        int64_t value;
        if (!formula_evaluate(expression, lane, has_rows ? &access->addresses[lane] : NULL, &value,
                              &error))
            return report_error(&source, &error);
        if (value < 0 || value > INT32_MAX) {
            message_format(&error, COP_REFUSED,
                           "the address of lane %u is %" PRId64 "\nuse byte addresses from 0 to %u",
                           lane, has_rows ? (int32_t)value : value,
                           access->isa.target->family->max_lds - 1);
            return report_error(NULL, &error);
        }
        access->addresses[lane] = (uint32_t)value;
    }
    return warn_of_addresses(access);
}

static void warn_of_idle_tables(struct phase_tables tables) {
    for (size_t i = 0; i < tables.count; i++) {
        cop_message warning;
        if (opcode_uses_banks(tables.items[i].op))
            continue;
        message_format(&warning, COP_OK,
                       "table %zu is ignored: %s is not a load, a store or an atomic at each "
                       "lane's LDS address\ngive it an op such as ds_read_b32",
                       i + 1, opcode_name(tables.items[i].op));
        report(NULL, "warning", &warning);
    }
}

enum exit_status load_phase_tables(const struct arguments *arguments, struct buffer *storage,
                                   struct phase_tables *tables) {
    const char *const path = argument(arguments, "phases");
    struct buffer text = {0};
    enum exit_status status = EXIT_DONE;
    cop_message error;
    if (path && !file_read(path, LIMIT_PHASES_FILE, &text, &error))
        status = report_error(NULL, &error);
    else if (path && !phases_parse((struct text){buffer_text(&text), text.size}, storage, &error))
        status =
            report_error(&(struct source){input_name(path), {text.data, text.size}, false}, &error);
    *tables = (struct phase_tables){storage->data, storage->size / sizeof(struct phase_table)};
    if (!status)
        warn_of_idle_tables(*tables);
    buffer_free(&text);
    return status;
}
