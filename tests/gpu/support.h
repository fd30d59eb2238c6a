/* What the tests of the GPU backends share. */
#ifndef TESTS_GPU_SUPPORT_H
#define TESTS_GPU_SUPPORT_H

#include "support/probes.h"
#include "support/standin.h"

static const char *const gpu_backends[] = {"hsa", "hip"};

/* A probe, as the command line gives it, that holds TRAP_WORD. */
#define TRAP_WORD 0x12345678
#define TRAPPED "--insn 'v_mov_b32 v10, 0x12345678' --run --format hex"

static inline cop_runner *open_gpu(const char *backend, double timeout) {
    const cop_run_options options = {
        .size = sizeof options, .backend = backend, .timeout = timeout};
    cop_runner *runner;
    cop_message error;
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK, "%s", error.text);
    return runner;
}

/* Probe i gives FIRST_NUMBER + i in v10. */
enum { FIRST_NUMBER = 0x70000, MOST_NUMBERED = 600 };

struct numbered {
    size_t count;
    cop_record *records[MOST_NUMBERED];
};

static inline void numbered_set_body(struct numbered *set, size_t i, const char *more) {
    const char *const body = format_text("v_mov_b32 v10, %zu\n%s", FIRST_NUMBER + i, more);
    cop_message error;
    cr_assert(!cop_probe_set_body(cop_record_probe(set->records[i]), body, strlen(body), &error));
}

static inline void numbered_set(struct numbered *set, size_t i, const char *name,
                                const char *value) {
    cop_message error;
    cr_assert(!cop_probe_set(cop_record_probe(set->records[i]), name, value, &error));
}

static inline struct numbered numbered_new(size_t count) {
    struct numbered set = {count};
    for (size_t i = 0; i < count; i++) {
        set.records[i] = cop_record_new();
        numbered_set_body(&set, i, "");
    }
    return set;
}

static inline void numbered_run(struct numbered *set, cop_runner *runner) {
    const cop_probe *probes[MOST_NUMBERED];
    for (size_t i = 0; i < set->count; i++)
        probes[i] = cop_record_probe(set->records[i]);
    cop_run_many(runner, probes, set->records, set->count);
}

/* Checks all that have a result, and frees the set. Returns the others as "index:status ". */
static inline const char *numbered_finish(struct numbered *set) {
    const char *errors = "";
    for (size_t i = 0; i < set->count; i++) {
        const cop_message *const error = cop_record_error(set->records[i]);
        size_t columns;
        const cop_values out = cop_record_out(set->records[i], &columns);
        if (error)
            errors = format_text("%s%zu:%d ", errors, i, error->status);
        cr_assert(error || out.count >= 32);
        for (size_t at = 0; !error && at < out.count; at += columns)
            if (out.words[at] != FIRST_NUMBER + i || out.undefined[at])
                cr_assert_fail("probe %zu gave %x", i, out.words[at]);
        cop_record_free(set->records[i]);
    }
    return errors;
}

#endif
