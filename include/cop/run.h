/* Running probes, on a GPU or on the CPU model. */
#ifndef COP_RUN_H
#define COP_RUN_H

#include <cop/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a backend open from one probe to the next. One thread may use it at a time. */
typedef struct cop_runner cop_runner;

/* Zero the struct and set `size`; a field left zero has its default. */
typedef struct cop_run_options {
    size_t size; /* sizeof(cop_run_options) */
    /* "model", "hip", "hsa", or "auto" (the default): a GPU of the probe's target, else the model.
     * A named backend never falls back. */
    const char *backend;
    /* Seconds that one launch may take; 10 by default. The model has no clock, and counts a million
     * instructions in a workgroup as a second; it allows at least a quarter of that. */
    double timeout;
    uint32_t has_device; /* if 0, the first GPU of the probe's target is taken */
    uint32_t device;     /* counted from 0 among the backend's GPUs */
} cop_run_options;

/* Opens a runner; `options` may be NULL. Fails with COP_UNAVAILABLE if a named backend has no GPU.
 */
cop_status cop_runner_open(const cop_run_options *options, cop_runner **runner, cop_message *error);

/* Stops the runner's worker process, if it has one, and frees it. NULL is allowed. */
void cop_runner_close(cop_runner *runner);

/* Patches and runs a probe, and fills `result`, which says which backend ran it. Without a target
 * the probe gets the GPU's, or gfx1100 where there is none. The status is that of
 * cop_record_error(result). The probe may be the result's own; all else in the result, its id too,
 * is replaced. */
cop_status cop_run(cop_runner *runner, const cop_probe *probe, cop_record *result);

/* The same for `count` probes, each with its own result or error. On a GPU they share module
 * loads, which cost far more than probes do. A probe must not belong to another probe's result. */
void cop_run_many(cop_runner *runner, const cop_probe *const *probes, cop_record *const *results,
                  size_t count);

/* Runs a code object's kernel that follows the probe convention. `kernel` may be NULL for the only
 * one, or the one named "probe". Of `probe`, only the rows, the extra input, "outs", "group",
 * "strict", "coarse" and "edge-rows" count. */
cop_status cop_run_object(cop_runner *runner, const void *object, size_t size, const char *kernel,
                          const cop_probe *probe, cop_record *result);

#ifdef __cplusplus
}
#endif
#endif
