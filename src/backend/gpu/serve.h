/* The worker's side: it holds a runtime, and answers requests until one fails. */
#ifndef BACKEND_GPU_SERVE_H
#define BACKEND_GPU_SERVE_H

#include "backend/gpu/driver.h"

/* Unasked, the worker first sends a cop_message and a struct gpu_survey. Then each request is this
 * header and its two parts, and each answer a cop_message. */
enum operation {
    OPERATION_LOAD,   /* the image; each kernel's name and symbol, terminated */
    OPERATION_PUT,    /* the input; the output */
    OPERATION_LAUNCH, /* the launches; nothing */
    OPERATION_GET,    /* no parts; the output follows the answer */
};

struct request {
    enum operation operation;
    uint32_t device;
    size_t sizes[2];
    size_t is_coarse; /* of a put; as wide as this, so that no padding is sent */
};

/* For process_start, with a driver as its context. */
void serve(int socket, const void *driver);

#endif
