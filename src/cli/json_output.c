#include "cli/json_output.h"

#include "cli/report.h"

#include <stdlib.h>

enum exit_status print_json(json_t *value) {
    char *const text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    if (!text)
        return report_out_of_memory();
    puts(text);
    free(text);
    return EXIT_DONE;
}

void json_push(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}
