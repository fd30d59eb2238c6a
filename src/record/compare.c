#include "record/compare.h"

struct table {
    cop_values values;
    size_t columns;
    size_t rows;
};

static struct table table_of(const cop_record *record, bool lds) {
    struct table table = {cop_record_lds(record), 1, 0};
    if (!lds)
        table.values = cop_record_out(record, &table.columns);
    table.rows = table.columns ? table.values.count / table.columns : 0;
    return table;
}

/* What a record lacks counts as undefined. */
static void fetch(const struct table *table, size_t side, struct difference *at) {
    const size_t index = at->row * table->columns + at->column;
    const bool present = at->row < table->rows && at->column < table->columns;
    at->words[side] = present ? table->values.words[index] : 0;
    at->undefined[side] = present ? table->values.undefined[index] : ALL_BYTES_UNDEFINED;
}

static void compare_tables(const cop_record *a, const cop_record *b, bool lds, bool a_is_expected,
                           struct comparison *comparison) {
    const struct table left = table_of(a, lds);
    const struct table right = table_of(b, lds);
    struct difference at = {.in_lds = lds};
    for (; at.row < MAX(left.rows, right.rows); at.row++) {
        for (at.column = 0; at.column < MAX(left.columns, right.columns); at.column++) {
            fetch(&left, 0, &at);
            fetch(&right, 1, &at);
            if (at.undefined[0] || (at.undefined[1] && !a_is_expected)) {
                comparison->uncompared++;
                continue;
            }
            comparison->compared++;
            if (at.words[0] == at.words[1] && !at.undefined[1])
                continue;
            if (comparison->differing < KEPT_DIFFERENCES)
                comparison->first[comparison->differing] = at;
            comparison->differing++;
        }
    }
}

enum verdict compare_records(const cop_record *a, const cop_record *b, bool a_is_expected,
                             struct comparison *comparison) {
    *comparison = (struct comparison){0};
    if (cop_record_error(a) || cop_record_error(b)) {
        comparison->errors_agree = a->error.status == b->error.status;
        comparison->outcomes_differ = !comparison->errors_agree;
        return comparison->errors_agree ? VERDICT_SAME : VERDICT_DIFFERENT;
    }
    compare_tables(a, b, false, a_is_expected, comparison);
    compare_tables(a, b, true, a_is_expected, comparison);
    return comparison->differing  ? VERDICT_DIFFERENT
           : comparison->compared ? VERDICT_SAME
                                  : VERDICT_NOTHING_COMPARED;
}
