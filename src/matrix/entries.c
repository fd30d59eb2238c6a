/* Every element of an operand, with its place. */
#include "matrix/matrix.h"

#include <stdlib.h>

static uint64_t entry_rank(const struct matrix_entry *entry) {
    uint64_t rank = (uint64_t)entry->place.lane << 16 | entry->place.bit;
    for (enum axis axis = 0; axis < AXES; axis++)
        rank = rank << 8 | entry->element.at[axis];
    return rank;
}

static int compare_entries(const void *a, const void *b) {
    return (entry_rank(a) > entry_rank(b)) - (entry_rank(a) < entry_rank(b));
}

void matrix_list_entries(const struct matrix *matrix, enum matrix_operand operand,
                         struct buffer *entries) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    struct matrix_entry entry = {0};
    buffer_clear(entries);
    do {
        entry.place = matrix_locate(matrix, operand, entry.element);
        for (unsigned copy = 0; copy <= rule->copies / COPY_LANES; copy++) {
            buffer_append(entries, &entry, sizeof entry);
            entry.place.lane += COPY_LANES;
        }
    } while (placement_next(rule, &entry.element));
    if (entries->size)
        qsort(entries->data, entries->size / sizeof entry, sizeof entry, compare_entries);
}
