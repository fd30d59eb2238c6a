#include "cli/output/json_output.h"
#include "cli/output/present.h"
#include "record/hw_oracle.h"

enum exit_status format_hw_oracle(const struct presentation *presentation) {
    struct buffer json = {0};
    cop_message error;
    return hw_oracle_write(presentation->record, &json, &error) ? print_json(&json)
                                                                : report_error(NULL, &error);
}
