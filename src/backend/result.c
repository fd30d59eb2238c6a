#include "backend/result.h"

#include "probe/lint.h"

void result_name_backend(cop_record *record, const struct backend *backend, uint32_t device) {
    buffer_puts(&record->texts[TEXT_BACKEND], backend_names[backend->kind]);
    buffer_puts(&record->texts[TEXT_RUNTIME], backend->runtime);
    buffer_puts(&record->texts[TEXT_GFX_OVERRIDE], backend->gfx_override);
    if (device < backend->device_count)
        buffer_puts(&record->texts[TEXT_DEVICE], backend->devices[device].name);
}

struct collector {
    const uint8_t *output;
    const uint8_t *causes; /* NULL if all is defined */
    bool seen[256];
    bool any_seen;
};

__attribute__((noinline)) static void mark_undefined(struct collector *collector, size_t at,
                                                     uint32_t *word, uint8_t *marks) {
    collector->any_seen = true;
    for (unsigned byte = 0; byte < 4; byte++) {
        const uint8_t cause = collector->causes[at + byte];
        collector->seen[cause] = true;
        *marks |= (uint8_t)((cause != 0) << byte);
        *word &= cause ? ~(UINT32_C(0xff) << 8 * byte) : UINT32_MAX;
    }
}

/* Copies `count` words from the output to `first` and on, whose marks are still clear. */
static inline void take(struct collector *collector, size_t at, size_t count, struct values *values,
                        size_t first) {
    uint32_t *const words = (uint32_t *)values->words.data + first;
    const uint8_t *const output = collector->output + at;
    const uint8_t *const causes = collector->causes;
    for (size_t i = 0; i < count; i++) {
        words[i] = load32(output + 4 * i);
        if (causes && load32(causes + at + 4 * i))
            mark_undefined(collector, at + 4 * i, &words[i],
                           (uint8_t *)values->undefined.data + first + i);
    }
}

static bool take_values(cop_record *record, const struct job *job, struct collector *collector) {
    const struct grid *const grid = &job->grid;
    const size_t columns = record->columns;
    const size_t lds_words = job->program.output_prefix
                                 ? divide_up((uint32_t)record->probe.settings.value[SETTING_LDS], 4)
                                 : 0;
    if (!values_resize(&record->out, grid->rows * columns) ||
        !values_resize(&record->lds, grid->groups * lds_words))
        return false;
    memset(record->out.undefined.data, 0, record->out.undefined.size);
    memset(record->lds.undefined.data, 0, record->lds.undefined.size);
    for (size_t group = 0, row = 0; group < grid->groups; group++) {
        size_t at = grid_result_at(grid, &job->program, row);
        take(collector, group * grid->output_stride, lds_words, &record->lds, group * lds_words);
        for (const size_t end = MIN(row + grid->group_rows, grid->rows); row < end; row++) {
            take(collector, at, columns, &record->out, row * columns);
            at += RESULT_BYTES;
        }
    }
    return true;
}

/* The checks of the body may have seen the same fault already. */
static void add_new_warnings(struct messages *warnings, const struct messages *found) {
    for (size_t i = 0; i < messages_count(found); i++) {
        const cop_message *const warning = messages_at(found, i);
        bool is_new = true;
        for (size_t j = 0; j < messages_count(warnings); j++)
            is_new &= messages_at(warnings, j)->line != warning->line ||
                      strcmp(messages_at(warnings, j)->text, warning->text) != 0;
        if (is_new)
            messages_push(warnings, warning);
    }
}

static bool collect(cop_record *record, const struct backend *backend, const struct job *job) {
    struct collector collector = {.output = job->output.data,
                                  .causes = job->causes.size ? job->causes.data : NULL};
    add_new_warnings(&record->warnings, &job->warnings);
    if (job->error.status != COP_OK) {
        record->error = job->error;
        return false;
    }
    if (!lint_conclude(&record->warnings, record->probe.extras[EXTRA_STRICT], &record->error))
        return false;
    if (!take_values(record, job, &collector))
        return out_of_memory(&record->error);
    for (unsigned cause = 1; collector.any_seen && cause < COUNT_OF(collector.seen); cause++) {
        cop_message note;
        if (collector.seen[cause]) {
            backend->explain(backend, (uint8_t)cause, &note);
            messages_push(&record->notes, &note);
        }
    }
    return lint_conclude(&record->notes, false, &record->error);
}

void result_collect(cop_record *record, const struct backend *backend, const struct job *job) {
    record->has_out = collect(record, backend, job);
    if (!record->has_out)
        record->out.undefined.size = record->lds.undefined.size = record->columns = 0;
}
