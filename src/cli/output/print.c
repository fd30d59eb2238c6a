#include "cli/output/print.h"

#include "base/file.h"

enum exit_status print_text(struct buffer *text) {
    const enum exit_status status = text->failed ? report_out_of_memory() : EXIT_DONE;
    if (!status)
        fputs(buffer_text(text), stdout);
    buffer_free(text);
    return status;
}

enum exit_status print_json(struct buffer *json) {
    buffer_puts(json, "\n");
    return print_text(json);
}

bool print_part(struct buffer *text, cop_message *error) {
    if (text->failed)
        return out_of_memory(error);
    const bool ok = file_replace("-", text->data, text->size, error);
    buffer_clear(text);
    return ok;
}
