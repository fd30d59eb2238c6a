/* Finding a runtime's shared library, and saying why it finds no GPU. */
#ifndef BACKEND_GPU_LIBRARY_H
#define BACKEND_GPU_LIBRARY_H

#include "backend/gpu/driver.h"

/* Whether the runtime could find a GPU, judged without loading it. */
bool library_is_promising(const struct driver *driver);

/* Opens the library and notes it in the survey. Returns NULL on an error. */
void *library_open(const struct driver *driver, struct gpu_survey *survey, cop_message *error);

/* A function of the library, and the place of its pointer in a struct. */
struct binding {
    const char *name;
    size_t at;
};

bool library_bind(void *library, const struct binding *bindings, size_t count, void *functions,
                  cop_message *error);

/* Says what keeps the runtime from a GPU. `error` holds the runtime's own failure, if any. */
void library_explain_no_gpu(const struct driver *driver, const char *device_file,
                            cop_message *error);

/* The variable that hides GPUs from HIP, if one is set; else NULL. */
const char *library_hip_filter(void);

#define KERNEL_DEVICE_FILE "/dev/kfd"

/* The file through which a runtime reaches the GPU: that one, or under WSL /dev/dxg. */
const char *library_device_file(void);

#endif
