#include "inspect/local_gpus.h"

#include "object/code_object.h"

void local_gpus_find(struct local_gpus *gpus) {
    enum { TIMEOUT_SECONDS = 10 };
    for (enum backend_kind kind = 0; kind < BACKEND_MODEL && !gpus->count; kind++) {
        struct backend *backend;
        cop_message absent; /* which is no fault of the file's; 'cop doctor' explains it */
        if (!gpu_backend_open(kind, TIMEOUT_SECONDS, &backend, &absent))
            continue;
        gpus->count = backend->device_count;
        memcpy(gpus->devices, backend->devices, sizeof gpus->devices);
        backend->close(backend);
    }
}

/* A GPU that cop has no target for is known by its name alone. */
static bool is_named(const struct device *device, const struct target *target) {
    return text_is((struct text){device->architecture, strcspn(device->architecture, ":")},
                   target->name);
}

void local_gpus_see(struct local_gpus *gpus, const struct target_id *target) {
    gpus->any_seen = true;
    gpus->last_seen = *target;
    for (const struct device *device = gpus->devices; device < gpus->devices + gpus->count;
         device++)
        gpus->is_served |= device->target.target
                               ? device_runs(device, target)
                               : target->target->generic || target->target == &unknown_target ||
                                     is_named(device, target->target);
}

void local_gpus_conclude(const struct local_gpus *gpus, size_t members, struct findings *findings) {
    char name[TARGET_ID_SIZE];
    struct buffer list = {0};
    if (!gpus->count || !gpus->any_seen || gpus->is_served)
        return;
    for (size_t i = 0; i < gpus->count; i++)
        buffer_list_once(&list, 0, gpus->devices[i].architecture);
    add_fault(
        findings, "wrong-target",
        "the wrong target for this machine: the code is for %s%s, but the GPU is %s\nbuild it "
        "with --offload-arch=%s, or add --any-gpu if it is meant for another machine",
        target_id_format(&gpus->last_seen, name), members > 1 ? " and others" : "",
        buffer_text(&list), gpus->devices[0].architecture);
    findings->items.failed |= list.failed;
    buffer_free(&list);
}
