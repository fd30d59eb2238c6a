/* The model behind the backend interface. */
#include "backend/backend.h"
#include "model/model.h"

#include <stdlib.h>

/* The model has no clock, so that a timeout is the same on every machine. The least is enough to
 * fill and dump the largest LDS. */
enum { STEPS_A_SECOND = 1000000, LEAST_STEPS = 250000 };

struct model_backend {
    struct backend base;
    struct model *model;
    struct model_kernel kernel;
    uint64_t step_limit;
};

static void load(struct model_backend *self, const struct job *job) {
    const struct program *const program = &job->program;
    self->kernel = (struct model_kernel){
        .target = program->target,
        .descriptor = program_descriptor(program),
        .code = program->bytes + program->code_at,
        .code_size = program->code_size,
        .object = program->bytes,
        .step_limit = self->step_limit,
        .is_before_version_5 = program->version < 5,
        .lacks_arguments = program->argument_count > 2,
        .has_body = program->is_cop_probe,
        .body_at = program->body_at / 4,
        .body_words = program->body_words,
        .statements = job->body ? body_statements(job->body) : NULL,
        .statement_count = job->body ? body_statement_count(job->body) : 0,
        .kept_sgprs = DEFINED_SGPRS,
    };
    self->kernel.entry_address =
        program->descriptor_at + (uint64_t)self->kernel.descriptor.entry_offset;
    memcpy(self->kernel.kept_vectors, program->defined_vectors, sizeof program->defined_vectors);
    model_load(self->model, &self->kernel);
}

static bool run_job(struct model_backend *self, struct job *job) {
    const struct grid *const grid = &job->grid;
    const uint8_t *const input = job->input.size ? job->input.data : job->rows;
    const size_t input_size =
        job->input.size ? job->input.size : (size_t)grid->rows * job->program.input_row;
    uint8_t *const causes = buffer_resize(&job->causes, grid->output_size);
    if (!causes)
        return out_of_memory(&job->error);
    memset(causes, CAUSE_NEVER_STORED, grid->output_size);
    load(self, job);
    for (struct dispatch launch = {0}; grid_next_dispatch(grid, &launch);) {
        const struct model_dispatch dispatch = {
            .groups = launch.groups,
            .lanes = launch.lanes,
            .shown_lanes =
                MIN(grid->group_rows, grid->rows - launch.first_group * grid->group_rows),
            .input = input + launch.input_at,
            .input_size = MIN(launch.groups * grid->input_stride, input_size - launch.input_at),
            .output = (uint8_t *)job->output.data + launch.output_at,
            .output_causes = causes + launch.output_at,
            .output_size = launch.groups * grid->output_stride,
            .stop = self->base.stop,
        };
        if (!model_run(self->model, &dispatch, &job->error))
            return false;
    }
    job->evidence = evidence_name(model_evidence(self->model));
    messages_extend(&job->warnings, model_warnings(self->model));
    return true;
}

static void run(struct backend *backend, struct job *const *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (run_job((struct model_backend *)backend, jobs[i]))
            jobs[i]->error.status = COP_OK; /* a pass that was run again may have left one */
}

static void explain(const struct backend *backend, uint8_t cause, cop_message *note) {
    model_explain(((const struct model_backend *)backend)->model, cause, note);
}

static void close_backend(struct backend *backend) {
    model_free(((struct model_backend *)backend)->model);
    free(backend);
}

bool model_backend_open(double timeout, struct backend **backend, cop_message *error) {
    struct model_backend *const self = calloc(1, sizeof *self);
    if (!self || !(self->model = model_new())) {
        free(self);
        return out_of_memory(error);
    }
    self->base.kind = BACKEND_MODEL;
    self->base.run = run;
    self->base.explain = explain;
    self->base.close = close_backend;
    self->step_limit = MAX((uint64_t)(timeout * (double)STEPS_A_SECOND), LEAST_STEPS);
    *backend = &self->base;
    return true;
}
