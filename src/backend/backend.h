/* What the model, HIP and HSA have in common: they run jobs. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "probe/body.h"
#include "probe/grid.h"

#include <stdatomic.h>

enum backend_kind {
    BACKEND_HSA,
    BACKEND_HIP,
    BACKEND_MODEL,
    BACKEND_COUNT
}; /* as "auto" prefers */
extern const char *const backend_names[BACKEND_COUNT];

enum { MAX_DEVICES = 64, BATCH_JOBS = 256 /* the most that share a module on a GPU */ };

struct device {
    char name[128];
    char architecture[64];   /* as the runtime spells it */
    struct target_id target; /* whose target is NULL if cop does not know the GPU */
    uint32_t max_lds;
};

/* One probe, ready to launch: grid_next_dispatch gives its launches. */
struct job {
    struct program program;
    struct grid grid;
    uint32_t device;
    const struct body *body; /* for the model's messages; may be NULL */
    bool is_contained;       /* its body cannot reach global memory, and so another job's buffers */
    bool must_store;         /* its body cannot end the wave, so a missing result is a fault */
    bool is_coarse;          /* its buffers belong in the GPU's own memory */
    struct buffer input;     /* grid.input_size bytes; empty if the rows serve as they are */
    const uint8_t *rows;

    /* The backend fills these. */
    struct buffer output; /* grid.output_size bytes, already allocated */
    struct buffer causes; /* for each of them, 0 if it is defined; empty if all are */
    cop_message error;    /* whose status stays COP_OK unless the job fails */
    struct messages warnings;
    const char *evidence; /* of the model's result, as evidence_name gives it */
};

struct backend {
    enum backend_kind kind;
    char runtime[64];      /* its name and version; empty for the model */
    char gfx_override[64]; /* HSA_OVERRIDE_GFX_VERSION, where that is set */
    size_t device_count;   /* 0 for the model, which runs any target */
    struct device devices[MAX_DEVICES];
    const atomic_int *stop; /* may be NULL; see runner_stop_on */

    /* Runs every job, whatever becomes of the others. */
    void (*run)(struct backend *backend, struct job *const *jobs, size_t count);

    /* Puts a cause from the last job into words. */
    void (*explain)(const struct backend *backend, uint8_t cause, cop_message *note);
    void (*close)(struct backend *backend);
};

/* `timeout` is in seconds, for one launch. */
bool model_backend_open(double timeout, struct backend **backend, cop_message *error);

/* Opens HIP or HSA. Fails with COP_UNAVAILABLE, and says what is missing, unless there is a GPU. */
bool gpu_backend_open(enum backend_kind kind, double timeout, struct backend **backend,
                      cop_message *error);

/* Whether the GPU can load a code object for this target. */
bool device_runs(const struct device *device, const struct target_id *target);

#endif
