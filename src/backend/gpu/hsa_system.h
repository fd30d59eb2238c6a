/* A started HSA runtime: its functions, GPUs and memory pools. */
#ifndef BACKEND_GPU_HSA_SYSTEM_H
#define BACKEND_GPU_HSA_SYSTEM_H

#include "backend/gpu/hsa_api.h"
#include "backend/gpu/library.h"

struct rocr_system {
    struct rocr_api api;
    rocr_agent gpus[MAX_DEVICES];
    rocr_pool kernarg_pool; /* both are the host's, and need no copies */
    rocr_pool buffer_pool;
    rocr_pool coarse_pools[MAX_DEVICES]; /* each GPU's own memory, if it offers any */
};

bool rocr_start(struct rocr_system *system, void *library, struct gpu_survey *survey,
                cop_message *error);

/* Whether this process has started HSA, itself or through HIP. */
bool rocr_is_started(void);

bool rocr_check(const char *call, unsigned status, cop_message *error);

#define ROCR_CALL(system, name, ...) rocr_check(#name, (system)->api.name(__VA_ARGS__), error)

#endif
