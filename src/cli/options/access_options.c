#include "cli/options/access_options.h"

#include "base/file.h"
#include "cli/output/report.h"
#include "map/formula.h"

#include <inttypes.h>

void warn_of_addresses(const struct lds_access *access) {
    const struct target *const target = access->isa.target;
    const int lane = access_misaligned_lane(access);
    cop_message warning;
    if (lane >= 0) {
        message_format(&warning, COP_OK,
                       "the address of lane %d is not a multiple of %u, and the tables are for "
                       "aligned accesses\nalign it; a GPU may be slower than predicted, or fault",
                       lane, access_alignment(access->insn.op));
        report(NULL, "warning", &warning);
    }
    if (access_reach(access) > target->family->max_lds) {
        message_format(&warning, COP_OK,
                       "the access reaches byte %" PRIu64 ", beyond the %u bytes of LDS that %s "
                       "has\ncheck the addresses",
                       access_reach(access) - 1, target->family->max_lds, target->name);
        report(NULL, "warning", &warning);
    }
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
    warn_of_addresses(access);
    return EXIT_DONE;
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
    buffer_free(&text);
    return status;
}
