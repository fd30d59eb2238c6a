/* What the Python package adds to a call of the library. */
#include "base/file.h"
#include "jobs.h"
#include "timing.h"

#include <cop/run.h>
#include <stdlib.h>

enum { ROWS = 1000000, ROW_WORDS = 4 };

struct call {
    cop_runner *runner;
    const uint32_t *rows;
};

/* As tools/bench/rows.py does: a new result each time, from rows in memory. */
static void run_rows(void *context) {
    static const char body[] = "v_add_nc_u32 v10, v4, v5";
    const struct call *const call = context;
    cop_record *const record = cop_record_new();
    cop_probe *const probe = cop_record_probe(record);
    cop_message error;
    require(cop_probe_set(probe, "target", TARGET, &error) == COP_OK &&
                cop_probe_set_body(probe, body, sizeof body - 1, &error) == COP_OK &&
                cop_probe_set_rows(probe, call->rows, ROWS, &error) == COP_OK &&
                cop_run(call->runner, probe, record) == COP_OK,
            "a million rows");
    cop_record_free(record);
}

void time_python(void) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    uint32_t *const rows = calloc(ROWS, ROW_WORDS * sizeof *rows);
    struct call call = {.rows = rows};
    struct buffer seconds = {0};
    cop_message error;
    require(rows && cop_runner_open(&options, &call.runner, &error) == COP_OK, "opening the model");
    for (uint32_t i = 0; i < ROWS * ROW_WORDS; i++)
        rows[i] = i;
    const struct timing in_c = time_function(run_rows, &call, 41, 1);
    shell("${COP_PYTHON:-/usr/bin/python3} \"$BENCH\"/rows.py >seconds");
    require(file_read("seconds", SIZE_MAX, &seconds, &error), "reading Python's time");
    print_row("a million rows from Python", (struct timing){strtod(buffer_text(&seconds), NULL)},
              "the C call", in_c.seconds);
    buffer_free(&seconds);
    cop_runner_close(call.runner);
    free(rows);
}
