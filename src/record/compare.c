#include "record/compare.h"

#include "probe/column_types.h"

struct table {
    cop_values values;
    cop_values about;
    size_t columns;
    size_t rows;
};

struct rules {
    struct compare_rules given;
    const struct column_type *types; /* of the outputs; NULL where no value is approximate */
};

static struct table table_of(const cop_record *record, bool lds) {
    struct table table = {.values = cop_record_lds(record), .columns = 1};
    if (!lds) {
        table.values = cop_record_out(record, &table.columns);
        table.about = cop_record_about(record);
    }
    table.rows = table.columns ? table.values.count / table.columns : 0;
    return table;
}

/* What a record lacks counts as undefined. */
static void fetch(const struct table tables[2], const struct rules *rules, struct difference *at) {
    for (size_t side = 0; side < 2; side++) {
        const struct table *const table = &tables[side];
        const size_t index = at->row * table->columns + at->column;
        const bool present = at->row < table->rows && at->column < table->columns;
        at->words[side] = present ? table->values.words[index] : 0;
        at->undefined[side] = present ? table->values.undefined[index] : ALL_BYTES_UNDEFINED;
        at->is_approximate[side] =
            present && at->undefined[side] && table->about.count && !table->about.undefined[index];
        if (at->is_approximate[side])
            at->words[side] = table->about.words[index];
        if (at->is_approximate[side] && rules->given.has_ulps)
            at->undefined[side] = 0;
    }
}

static uint64_t distance_at(const struct table tables[2], const struct rules *rules,
                            const struct difference *at) {
    const struct column_type type = rules->types[at->column];
    uint64_t values[] = {at->words[0], at->words[1]};
    if (type.is_float && type.bits == 64) {
        const bool is_high = type.parts == HIGH_PART;
        struct difference other = {.row = at->row,
                                   .column = is_high ? at->column - 1 : at->column + 1};
        fetch(tables, rules, &other);
        for (size_t side = 0; side < 2 && !other.undefined[0] && !other.undefined[1]; side++)
            values[side] = is_high ? values[side] << 32 | other.words[side]
                                   : (uint64_t)other.words[side] << 32 | values[side];
    }
    const uint64_t distance = MAX(values[0], values[1]) - MIN(values[0], values[1]);
    const bool is_high_half = type.bits == 16 && type.parts == HIGH_PART && !(distance & 0xffff);
    return is_high_half ? distance >> 16 : distance;
}

static void compare_tables(const cop_record *a, const cop_record *b, bool lds,
                           const struct rules *rules, struct comparison *comparison) {
    const struct table tables[] = {table_of(a, lds), table_of(b, lds)};
    struct difference at = {.in_lds = lds};
    for (; at.row < MAX(tables[0].rows, tables[1].rows); at.row++) {
        for (at.column = 0; at.column < MAX(tables[0].columns, tables[1].columns); at.column++) {
            fetch(tables, rules, &at);
            if (at.undefined[0] || (at.undefined[1] && !rules->given.a_is_expected)) {
                comparison->uncompared++;
                continue;
            }
            const bool may_be_near = rules->types && (at.is_approximate[0] || at.is_approximate[1]);
            comparison->compared++;
            comparison->approximate += may_be_near;
            const uint64_t distance = may_be_near ? distance_at(tables, rules, &at) : 0;
            comparison->largest_distance = MAX(comparison->largest_distance, distance);
            if (!at.undefined[1] &&
                (may_be_near ? distance <= rules->given.ulps : at.words[0] == at.words[1]))
                continue;
            comparison->too_far += may_be_near;
            if (comparison->differing < KEPT_DIFFERENCES)
                comparison->first[comparison->differing] = at;
            comparison->differing++;
            if (rules->given.visit)
                rules->given.visit(rules->given.context, &at);
        }
    }
}

static enum verdict compare(const cop_record *a, const cop_record *b, const struct rules *rules,
                            struct comparison *comparison) {
    *comparison = (struct comparison){0};
    if (cop_record_error(a) || cop_record_error(b)) {
        comparison->errors_agree = a->error.status == b->error.status;
        comparison->outcomes_differ = !comparison->errors_agree;
        return comparison->errors_agree ? VERDICT_SAME : VERDICT_DIFFERENT;
    }
    compare_tables(a, b, false, rules, comparison);
    compare_tables(a, b, true, rules, comparison);
    return comparison->differing  ? VERDICT_DIFFERENT
           : comparison->compared ? VERDICT_SAME
                                  : VERDICT_NOTHING_COMPARED;
}

enum verdict compare_records_by(const cop_record *a, const cop_record *b,
                                struct compare_rules rules, struct comparison *comparison) {
    if (!rules.has_ulps || (!cop_record_about(a).count && !cop_record_about(b).count))
        return compare(a, b, &(struct rules){rules}, comparison);
    const struct column_types types = probe_column_types(&b->probe);
    if (types.lacked_memory) {
        *comparison = (struct comparison){.lacked_memory = true};
        return VERDICT_NOTHING_COMPARED;
    }
    return compare(a, b, &(struct rules){rules, types.outputs}, comparison);
}
