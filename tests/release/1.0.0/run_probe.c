/* Runs a probe: on a gfx1100 if the machine has one, or else on the model. */
#include <cop/cop.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Each lane stores v4, adds v5 to it in LDS, and returns the old value and the new one. */
static const char body[] = "ds_store_b32 v1, v4\n"
                           "ds_add_rtn_u32 v10, v1, v5\n"
                           "ds_load_b32 v11, v1\n";
static const uint32_t rows[] = {7, 1, 0, 0, 40, 2, 0, 0};

static bool describe(cop_probe *probe, cop_message *error) {
    return cop_probe_set(probe, "target", "gfx1100", error) == COP_OK &&
           cop_probe_set_body(probe, body, strlen(body), error) == COP_OK &&
           cop_probe_set_rows(probe, rows, 2, error) == COP_OK;
}

static void print_result(const cop_record *result) {
    size_t columns;
    const cop_values out = cop_record_out(result, &columns);
    printf("backend: %s\n", cop_record_text(result, "backend"));
    for (size_t i = 0; i < out.count; i++) {
        printf("lane %zu, v%zu: ", i / columns, 10 + i % columns);
        if (out.undefined[i])
            puts("undefined");
        else
            printf("%" PRIu32 "\n", out.words[i]);
    }
}

int main(void) {
    cop_message error = {.status = COP_NO_MEMORY, .text = "out of memory"};
    const cop_run_options options = {.size = sizeof options, .backend = "auto"};
    cop_record *const record = cop_record_new();
    cop_runner *runner = NULL;
    const cop_message *failure = &error;
    if (record && describe(cop_record_probe(record), &error) &&
        cop_runner_open(&options, &runner, &error) == COP_OK) {
        cop_run(runner, cop_record_probe(record), record);
        failure = cop_record_error(record);
    }
    if (failure)
        fprintf(stderr, "error: %s\n%s\n", failure->text, failure->remedy);
    else
        print_result(record);
    cop_runner_close(runner);
    cop_record_free(record);
    return failure ? 1 : 0;
}
