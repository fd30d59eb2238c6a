/* The code object that a runtime is given: one job's as it is, or many jobs' kernels in one. */
#ifndef BACKEND_GPU_MODULE_H
#define BACKEND_GPU_MODULE_H

#include "backend/backend.h"

struct module {
    struct buffer image;
    struct buffer names;           /* each kernel's name and symbol, terminated */
    uint32_t more_lds[BATCH_JOBS]; /* see struct launch */
};

/* Several jobs must be cop's own probes, whose code runs at any address, and have one target. */
bool module_build(struct module *module, struct job *const *jobs, size_t count, cop_message *error);
void module_release(struct module *module);

#endif
