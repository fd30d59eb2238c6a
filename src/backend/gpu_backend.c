#include "backend/gpu/batch.h"
#include "backend/gpu/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct gpu_backend {
    struct backend base;
    struct batcher batcher;
    uint32_t numbers[MAX_DEVICES]; /* the runtime's, of each device in `base` */
};

static bool features_agree(enum feature_state wanted, enum feature_state present) {
    return wanted < FEATURE_OFF || present < FEATURE_OFF || wanted == present;
}

bool device_runs(const struct device *device, const struct target_id *target) {
    const struct target_id *const own = &device->target;
    return own->target &&
           (own->target == target->target || target_covers(target->target, own->target)) &&
           features_agree(target->xnack, own->xnack) &&
           features_agree(target->sramecc, own->sramecc);
}

/* HSA_OVERRIDE_GFX_VERSION, and as "NODE=VERSION" those for single nodes; empty if none is set. */
static void gpu_read_override(char *text, size_t size) {
    static const char name[] = "HSA_OVERRIDE_GFX_VERSION";
    *text = '\0';
    for (char *const *entry = environ; entry && *entry; entry++) {
        if (strncmp(*entry, name, sizeof name - 1) != 0)
            continue;
        const char *const rest = *entry + sizeof name - 1;
        const size_t used = strlen(text);
        if ((*rest == '=' || *rest == '_') && rest[1])
            snprintf(text + used, size - used, "%s%s", used ? " " : "", rest + 1);
    }
}

/* Refuses what a runtime would answer with a bare error number, or with a crash. */
static bool check_job(const struct backend *backend, struct job *job) {
    const struct program *const program = &job->program;
    const struct device *const device = &backend->devices[job->device];
    const uint32_t lds = program_descriptor(program).lds;
    if (!program->has_symtab)
        return fail(&job->error, COP_UNSUPPORTED,
                    "the code object is stripped, and GPU runtimes need its .symtab\nlink it again "
                    "without stripping, or use --backend model");
    if (backend->kind == BACKEND_HIP && !program->has_metadata)
        return fail(&job->error, COP_UNSUPPORTED,
                    "the kernel has no entry in an AMDGPU metadata note, which HIP needs\nuse "
                    "--backend hsa, or build it with an .amdgpu_metadata block");
    if (program->kernarg_size > MOST_KERNARG_BYTES)
        return fail(&job->error, COP_UNSUPPORTED,
                    "the kernel has %u bytes of arguments, past the limit of %d\na probe takes two "
                    "pointers",
                    program->kernarg_size, MOST_KERNARG_BYTES);
    return !device->max_lds || lds <= device->max_lds ||
           fail(&job->error, COP_UNSUPPORTED,
                "the probe has %u bytes of LDS, but the runtime allows %u on this %s\nuse --lds %u "
                "or less",
                lds, device->max_lds, device->architecture, device->max_lds);
}

static bool share_a_module(const struct job *a, const struct job *b) {
    return a->program.is_cop_probe && b->program.is_cop_probe && a->device == b->device &&
           a->is_coarse == b->is_coarse && target_id_equal(&a->program.target, &b->program.target);
}

static void run_some(struct gpu_backend *self, struct job *const *jobs, size_t count) {
    bool taken[BATCH_JOBS];
    for (size_t i = 0; i < count; i++)
        taken[i] = !check_job(&self->base, jobs[i]);
    for (size_t first = 0; first < count; first++) {
        struct job *batch[BATCH_JOBS];
        size_t size = 0;
        for (size_t i = first; i < count && (size || i == first); i++) {
            if (!taken[i] && (i == first || share_a_module(jobs[first], jobs[i]))) {
                batch[size++] = jobs[i];
                taken[i] = true;
            }
        }
        if (size)
            batcher_run(&self->batcher, self->numbers[batch[0]->device], batch, size);
    }
}

static void run(struct backend *backend, struct job *const *jobs, size_t count) {
    struct gpu_backend *const self = (struct gpu_backend *)backend;
    self->batcher.halt.status = COP_OK;
    self->batcher.stop = backend->stop;
    for (size_t first = 0; first < count; first += BATCH_JOBS)
        run_some(self, jobs + first, MIN(count - first, BATCH_JOBS));
}

static void explain(const struct backend *backend, uint8_t cause, cop_message *note) {
    (void)backend, (void)cause; /* a GPU has only this one */
    message_format(note, COP_OK, "the kernel ended without storing some results");
}

static void close_backend(struct backend *backend) {
    batcher_release(&((struct gpu_backend *)backend)->batcher);
    free(backend);
}

static struct worker worker_for(enum backend_kind kind, double timeout) {
    return (struct worker){
        .driver = driver_of(kind), .timeout = timeout, .grace = WORKER_GRACE_SECONDS};
}

bool gpu_survey(enum backend_kind kind, double timeout, struct gpu_survey *survey,
                cop_message *error) {
    struct worker worker = worker_for(kind, timeout);
    const bool ok = worker_start(&worker, survey, error);
    process_stop(&worker.process);
    return ok;
}

static void show_device(struct gpu_backend *self, uint32_t number) {
    self->numbers[self->base.device_count] = number;
    self->base.devices[self->base.device_count++] = self->batcher.survey.devices[number];
}

bool gpu_backend_open(enum backend_kind kind, double timeout, struct backend **backend,
                      cop_message *error) {
    struct gpu_backend *const self = calloc(1, sizeof *self);
    *backend = NULL;
    if (!self)
        return out_of_memory(error);
    const struct gpu_survey *const survey = &self->batcher.survey;
    self->base =
        (struct backend){.kind = kind, .run = run, .explain = explain, .close = close_backend};
    self->batcher.worker = worker_for(kind, timeout);
    self->batcher.is_fresh = true;
    if (!worker_start(&self->batcher.worker, &self->batcher.survey, error)) {
        free(self);
        return false;
    }
    memcpy(self->base.runtime, survey->runtime, sizeof self->base.runtime);
    gpu_read_override(self->base.gfx_override, sizeof self->base.gfx_override);
    for (uint32_t number = 0; number < survey->device_count; number++)
        show_device(self, number);
    *backend = &self->base;
    return true;
}

/* As in HIP, the list ends at the first entry that is not the number of a GPU. */
static void show_only(struct gpu_backend *self, const char *list) {
    uint64_t shown = 0;
    uint64_t number;
    self->base.device_count = 0;
    for (const char *comma; list; list = comma ? comma + 1 : NULL) {
        comma = strchr(list, ',');
        if (!text_to_unsigned(text_trim(comma ? text_between(list, comma) : text_of(list)),
                              &number) ||
            number >= self->batcher.survey.device_count)
            return;
        if (!(shown >> number & 1))
            show_device(self, (uint32_t)number);
        shown |= UINT64_C(1) << number;
    }
}

struct backend *gpu_backend_find(double timeout) {
    const char *const filter = library_hip_filter();
    struct backend *backend = NULL;
    cop_message unused;
    for (enum backend_kind kind = 0; kind < BACKEND_MODEL && !backend; kind++) {
        if (!library_is_promising(driver_of(kind)) ||
            !gpu_backend_open(kind, timeout, &backend, &unused) || kind != BACKEND_HSA || !filter)
            continue;
        show_only((struct gpu_backend *)backend, getenv(filter));
        if (!backend->device_count) { /* HIP may yet understand the list */
            close_backend(backend);
            backend = NULL;
        }
    }
    return backend;
}
