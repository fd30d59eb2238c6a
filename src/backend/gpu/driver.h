/* What cop needs of a GPU runtime. HIP and HSA each implement it, and only a worker calls it. */
#ifndef BACKEND_GPU_DRIVER_H
#define BACKEND_GPU_DRIVER_H

#include "backend/gpu_backend.h"

enum { MOST_KERNELS = BATCH_JOBS, MOST_LAUNCHES = 2 * BATCH_JOBS, MOST_KERNARG_BYTES = 4096 };

/* A kernel of the loaded module, on one job's part of the buffers. */
struct launch {
    uint32_t kernel;
    uint32_t groups;
    uint32_t lanes;
    uint32_t more_lds; /* what the descriptor has beyond the metadata, by which HIP allocates */
    uint32_t kernarg_size;
    uint32_t version; /* of the code object */
    uint64_t input_at;
    uint64_t output_at;
};

struct driver {
    const char *title;
    const char *variable;     /* that names the library */
    const char *const *files; /* its usual names, the newest first, and then NULL */
    const char *package;      /* Debian's */
    size_t state_size;        /* each function's `state` is that many bytes, at first zero */

    /* Binds the library, starts it, and fills in the version and the GPUs. */
    bool (*start)(void *state, void *library, struct gpu_survey *survey, cop_message *error);

    /* One module is loaded at a time, and its image lasts until it is unloaded. */
    bool (*load)(void *state, uint32_t device, const struct buffer *image, cop_message *error);
    bool (*find)(void *state, uint32_t kernel, const char *name, const char *symbol,
                 cop_message *error);

    /* Also releases the buffers. */
    bool (*unload)(void *state, cop_message *error);

    /* Gives the GPU both buffers. If `is_coarse`, they must go into its own memory. */
    bool (*put)(void *state, const struct buffer *input, const struct buffer *output,
                bool is_coarse, cop_message *error);

    /* Runs the launches one after another, and waits for the last, however long that takes. */
    bool (*launch)(void *state, const struct launch *launches, size_t count, cop_message *error);
    bool (*get)(void *state, struct buffer *output, cop_message *error);
};

extern const struct driver hip_driver, hsa_driver;

static inline const struct driver *driver_of(enum backend_kind kind) {
    return kind == BACKEND_HIP ? &hip_driver : &hsa_driver;
}

/* Why a runtime's call failed, as far as users care. */
enum trouble {
    TROUBLE_OTHER,
    TROUBLE_NO_GPU,
    TROUBLE_NO_RESOURCES,
    TROUBLE_WRONG_TARGET,
    TROUBLE_BAD_OBJECT,
    TROUBLE_NO_KERNEL,
    TROUBLE_TOO_LARGE,
    TROUBLE_MEMORY_FAULT,
    TROUBLE_ILLEGAL_INSTRUCTION,
    TROUBLE_EXCEPTION,
};

/* A table of these ends with the code 0, whose trouble is that of all codes not listed. */
struct runtime_code {
    int code;
    enum trouble trouble;
};

/* True for success. Any other code becomes an error in plain words. */
bool driver_check(const struct runtime_code *codes, const char *call, int code, cop_message *error);

/* Adds a GPU, whose `architecture` is like "gfx90a:xnack-". Those past MAX_DEVICES are dropped. */
void driver_add_device(struct gpu_survey *survey, const char *name, const char *architecture,
                       uint32_t max_lds);

#endif
