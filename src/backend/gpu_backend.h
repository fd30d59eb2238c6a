/* HIP and HSA behind the backend interface. */
#ifndef BACKEND_GPU_BACKEND_H
#define BACKEND_GPU_BACKEND_H

#include "backend/backend.h"

/* What a runtime says of itself and of this machine. */
struct gpu_survey {
    char library[512]; /* its path; empty if none was opened */
    char runtime[64];  /* its name and version */
    size_t device_count;
    struct device devices[MAX_DEVICES];
};

/* Fails as gpu_backend_open does, but the survey then still holds what was found. */
bool gpu_survey(enum backend_kind kind, double timeout, struct gpu_survey *survey,
                cop_message *error);

/* For "auto": the first backend that has a GPU, or NULL. Where no runtime could find one, none is
 * loaded. HSA then also hides the GPUs that HIP would, so that either gives the same. */
struct backend *gpu_backend_find(double timeout);

#endif
