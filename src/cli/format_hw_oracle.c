#include "cli/present.h"
#include "record/hw_oracle.h"

enum exit_status format_hw_oracle(const struct presentation *presentation) {
    json_t *report_json;
    cop_message error;
    const bool ok = hw_oracle_write(presentation->record, &report_json, &error);
    char *const text = ok ? json_dumps(report_json, JSON_INDENT(2)) : NULL;
    json_decref(report_json);
    if (!text)
        return ok ? report_out_of_memory() : report_error(NULL, &error);
    puts(text);
    free(text);
    return EXIT_DONE;
}
