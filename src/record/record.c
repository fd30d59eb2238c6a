#include "record/record.h"

#include <stdlib.h>

const char *const record_text_keys[TEXT_COUNT] = {
    "id",           "backend", "evidence", "device", "runtime", "hsa_override_gfx_version",
    "extra_sha256", "fitted"};

void record_init(cop_record *record) {
    *record = (cop_record){0};
    probe_init(&record->probe);
}

/* Every buffer outside the probe. */
static void for_each_buffer(cop_record *record, void (*visit)(struct buffer *)) {
    struct buffer *const buffers[] = {
        &record->more,          &record->out.words,      &record->out.undefined, &record->lds.words,
        &record->lds.undefined, &record->warnings.items, &record->notes.items,   &record->json,
        &record->about.words,   &record->about.undefined};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        visit(buffers[i]);
    for (enum record_text text = 0; text < TEXT_COUNT; text++)
        visit(&record->texts[text]);
}

void record_release(cop_record *record) {
    probe_release(&record->probe);
    for_each_buffer(record, buffer_free);
}

void record_clear_result(cop_record *record) {
    for_each_buffer(record, buffer_clear);
    record->error.status = COP_OK;
    record->has_out = record->is_unwritten = false;
    record->columns = 0;
}

bool values_resize(struct values *values, size_t count) {
    return buffer_resize(&values->words, count * sizeof(uint32_t)) &&
           buffer_resize(&values->undefined, count);
}

const char *error_kind(cop_status status) {
    switch (status) {
    case COP_FAULT: return "fault";
    case COP_TIMEOUT: return "timeout";
    case COP_REFUSED:
    case COP_IO: return "refused";
    default: return "unsupported";
    }
}

cop_record *cop_record_new(void) {
    cop_record *const record = malloc(sizeof *record);
    if (record)
        record_init(record);
    return record;
}

void cop_record_free(cop_record *record) {
    if (record)
        record_release(record);
    free(record);
}

cop_probe *cop_record_probe(cop_record *record) {
    return &record->probe;
}

const char *cop_record_text(const cop_record *record, const char *key) {
    for (enum record_text text = 0; text < TEXT_COUNT; text++)
        if (strcmp(key, record_text_keys[text]) == 0 && record->texts[text].size)
            return record->texts[text].data;
    return NULL;
}

cop_status cop_record_copy_names(cop_record *record, const cop_record *original,
                                 cop_message *error) {
    return status_of(record == original ||
                         (buffer_copy(&record->texts[TEXT_ID], &original->texts[TEXT_ID]) &&
                          buffer_copy(&record->texts[TEXT_FITTED], &original->texts[TEXT_FITTED]) &&
                          buffer_copy(&record->more, &original->more)) ||
                         out_of_memory(error),
                     error);
}

const cop_message *cop_record_error(const cop_record *record) {
    return record->error.status == COP_OK ? NULL : &record->error;
}

static cop_values view_of(const struct values *values) {
    return (cop_values){values->words.data, values->undefined.data, values->undefined.size};
}

cop_values cop_record_out(const cop_record *record, size_t *columns) {
    *columns = record->columns;
    return view_of(&record->out);
}

cop_values cop_record_about(const cop_record *record) {
    return view_of(&record->about);
}

cop_values cop_record_lds(const cop_record *record) {
    return view_of(&record->lds);
}

const cop_message *cop_record_warning(const cop_record *record, size_t index) {
    return messages_at(&record->warnings, index);
}

const cop_message *cop_record_note(const cop_record *record, size_t index) {
    return messages_at(&record->notes, index);
}
