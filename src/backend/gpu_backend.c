#include "backend/backend.h"

bool gpu_backend_open(enum backend_kind kind, double timeout, struct backend **backend,
                      cop_message *error) {
    (void)timeout;
    *backend = NULL;
    return fail(error, COP_UNAVAILABLE, "the %s backend is not written yet", backend_names[kind]);
}

bool device_runs(const struct device *device, const struct target_id *target) {
    return device->target.target == target->target;
}
