#include "inspect/findings.h"

void findings_add(struct findings *findings, bool is_fault, const char *kind, const char *format,
                  ...) {
    const struct finding finding = {findings->kernel, kind, is_fault, findings->texts.size};
    cop_message message;
    va_list values;
    va_start(values, format);
    message_vformat(&message, COP_OK, format, values);
    va_end(values);
    buffer_append(&findings->texts, message.text, strlen(message.text) + 1);
    buffer_append(&findings->texts, message.remedy, strlen(message.remedy) + 1);
    buffer_append(&findings->items, &finding, sizeof finding);
}

void findings_free(struct findings *findings) {
    buffer_free(&findings->items);
    buffer_free(&findings->texts);
}
