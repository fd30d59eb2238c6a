#include "cli/output/json_output.h"

#include "cli/output/report.h"

enum exit_status print_json(struct buffer *json) {
    const bool ok = !json->failed;
    if (ok)
        puts(buffer_text(json));
    buffer_free(json);
    return ok ? EXIT_DONE : report_out_of_memory();
}
