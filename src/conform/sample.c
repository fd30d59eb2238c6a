#include "conform/sample.h"

struct differing_rows {
    size_t rows[KEPT_DIFFERING_ROWS]; /* in rising order */
    size_t count;
};

static void note_row(void *context, const struct difference *difference) {
    struct differing_rows *const found = context;
    if (found->count < KEPT_DIFFERING_ROWS &&
        (!found->count || found->rows[found->count - 1] != difference->row))
        found->rows[found->count++] = difference->row;
}

static void keep_rows(struct buffer *table, size_t count, const struct differing_rows *differing) {
    const size_t size = table->size / count;
    const size_t spacing = MAX(count / SAMPLED_ROWS, 1);
    uint8_t *const bytes = table->data;
    table->size = 0;
    for (size_t row = 0, next = 0; size && row < count; row++) {
        const bool differs = next < differing->count && differing->rows[next] == row;
        next += differs;
        if (differs || row % spacing == 0) {
            memmove(bytes + table->size, bytes + row * size, size);
            table->size += size;
        }
    }
}

bool record_keep_sample(cop_record *record, const cop_record *predicted,
                        struct compare_rules rules) {
    struct buffer *const tables[] = {&record->probe.rows, &record->out.words,
                                     &record->out.undefined, &record->about.words,
                                     &record->about.undefined};
    const size_t count = cop_probe_row_count(&record->probe);
    struct differing_rows differing = {0};
    struct comparison comparison = {0};
    rules.visit = note_row;
    rules.context = &differing;
    if (predicted)
        compare_records_by(predicted, record, rules, &comparison);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        keep_rows(tables[i], count, &differing);
    return !comparison.lacked_memory;
}
