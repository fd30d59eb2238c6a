#include "cli/output/json_output.h"
#include "cli/output/present.h"
#include "record/hw_oracle.h"

enum exit_status format_hw_oracle(const struct presentation *presentation) {
    json_t *report_json;
    cop_message error;
    if (hw_oracle_write(presentation->record, &report_json, &error))
        return print_json_as(report_json, JSON_INDENT(2));
    json_decref(report_json);
    return report_error(NULL, &error);
}
