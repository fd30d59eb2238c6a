#include "backend/result.h"

#include "isa/reach.h"
#include "model/model.h"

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

/* Clears the bytes that have a cause other than `ignored`, and returns a bit for each. */
static uint8_t clear_undefined(const uint8_t *causes, uint8_t ignored, uint32_t *word) {
    uint8_t marks = 0;
    for (unsigned byte = 0; byte < 4; byte++) {
        if (causes[byte] && causes[byte] != ignored) {
            marks |= (uint8_t)(1U << byte);
            *word &= ~(UINT32_C(0xff) << 8 * byte);
        }
    }
    return marks;
}

static bool are_zeros(const uint8_t *bytes, size_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Copies `count` words from the output to `first` and on, whose marks are still clear. */
static inline void take(struct collector *collector, size_t at, size_t count, struct values *values,
                        size_t first) {
    uint32_t *const words = (uint32_t *)values->words.data + first;
    uint8_t *const marks = (uint8_t *)values->undefined.data + first;
    if (count)
        memcpy(words, collector->output + at, count * sizeof *words);
    if (!collector->causes || are_zeros(collector->causes + at, count * sizeof *words))
        return;
    collector->any_seen = true;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *const causes = collector->causes + at + 4 * i;
        for (unsigned byte = 0; byte < 4; byte++)
            collector->seen[causes[byte]] = true;
        marks[i] = clear_undefined(causes, 0, &words[i]);
    }
}

static bool take_values(cop_record *record, const struct job *job, struct collector *collector) {
    const struct grid *const grid = &job->grid;
    const size_t columns = record->columns;
    const size_t row_bytes = job->program.output_row;
    const size_t lds_words = job->program.output_prefix
                                 ? divide_up((uint32_t)record->probe.settings.value[SETTING_LDS], 4)
                                 : 0;
    if (!values_resize(&record->out, grid->rows * columns) ||
        !values_resize(&record->lds, grid->groups * lds_words))
        return false;
    memset(record->out.undefined.data, 0, record->out.undefined.size);
    memset(record->lds.undefined.data, 0, record->lds.undefined.size);
    for (size_t group = 0; group < grid->groups; group++) {
        const size_t first = group * grid->group_rows;
        const size_t rows = MIN(grid->group_rows, grid->rows - first);
        const size_t at = grid_result_at(grid, &job->program, first);
        const size_t together = columns * sizeof(uint32_t) == row_bytes ? rows : 1;
        take(collector, group * grid->output_stride, lds_words, &record->lds, group * lds_words);
        for (size_t row = 0; row < rows; row += together)
            take(collector, at + row * row_bytes, together * columns, &record->out,
                 (first + row) * columns);
    }
    return true;
}

static bool take_approximations(cop_record *record, const struct job *job) {
    const uint8_t *const is_undefined = record->out.undefined.data;
    if (!values_resize(&record->about, record->out.undefined.size))
        return false;
    uint32_t *const words = record->about.words.data;
    uint8_t *const marks = record->about.undefined.data;
    bool has_any = false;
    for (size_t row = 0, i = 0; row < job->grid.rows; row++) {
        size_t at = grid_result_at(&job->grid, &job->program, row);
        for (size_t column = 0; column < record->columns; column++, i++, at += 4) {
            words[i] = load32((const uint8_t *)job->output.data + at);
            marks[i] = clear_undefined((const uint8_t *)job->causes.data + at, CAUSE_APPROXIMATE,
                                       &words[i]);
            if (marks[i] == is_undefined[i]) { /* no byte is approximate */
                words[i] = 0;
                marks[i] = ALL_BYTES_UNDEFINED;
            }
            has_any |= marks[i] != ALL_BYTES_UNDEFINED;
        }
    }
    if (!has_any)
        record->about.undefined.size = 0;
    return true;
}

/* Two warnings of one access beyond LDS differ in their text: the model names the first wave that
 * makes it, and the check of the body names the last. */
static bool is_same_fault(const cop_message *a, const cop_message *b) {
    return a->line == b->line &&
           (strcmp(a->text, b->text) == 0 || (is_warning_of_reach(a) && is_warning_of_reach(b)));
}

/* The checks of the body may have seen the same fault already. */
static void add_new_warnings(struct messages *warnings, const struct messages *found) {
    for (size_t i = 0; i < messages_count(found); i++) {
        const cop_message *const warning = messages_at(found, i);
        bool is_new = true;
        for (size_t j = 0; j < messages_count(warnings); j++)
            is_new &= !is_same_fault(messages_at(warnings, j), warning);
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
    if (!messages_conclude(&record->warnings, record->probe.options[OPTION_STRICT], &record->error))
        return false;
    if (job->evidence)
        buffer_puts(&record->texts[TEXT_EVIDENCE], job->evidence);
    if (!take_values(record, job, &collector) || record->texts[TEXT_EVIDENCE].failed ||
        (collector.seen[CAUSE_APPROXIMATE] && !take_approximations(record, job)))
        return out_of_memory(&record->error);
    for (unsigned cause = 1; collector.any_seen && cause < COUNT_OF(collector.seen); cause++) {
        cop_message note;
        if (collector.seen[cause] && cause != CAUSE_APPROXIMATE) {
            backend->explain(backend, (uint8_t)cause, &note);
            messages_push(&record->notes, &note);
        }
    }
    return messages_conclude(&record->notes, false, &record->error);
}

void result_collect(cop_record *record, const struct backend *backend, const struct job *job) {
    record->has_out = collect(record, backend, job);
    if (!record->has_out)
        record->out.undefined.size = record->about.undefined.size = record->lds.undefined.size =
            record->columns = 0;
}
