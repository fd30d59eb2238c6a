#include "cli/output/json_output.h"

#include "cli/output/report.h"

#include <stdlib.h>

static _Atomic bool lacked_memory;

static void *allocate(size_t size) {
    void *const block = malloc(size);
    if (!block)
        lacked_memory = true;
    return block;
}

void json_watch_memory(void) {
    json_set_alloc_funcs(allocate, free);
}

enum exit_status print_json_as(json_t *value, size_t flags) {
    char *const text = json_dumps(value, flags);
    const bool ok = text && !lacked_memory;
    json_decref(value);
    if (ok)
        puts(text);
    free(text);
    return ok ? EXIT_DONE : report_out_of_memory();
}

enum exit_status print_json(json_t *value) {
    return print_json_as(value, JSON_COMPACT);
}

void json_push(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}
