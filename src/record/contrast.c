/* Each round takes the condition on an input or a lane that best tells the remaining rows with a
 * difference from the rows without one. What is left is sorted by the way in which it differs. */
#include "record/contrast.h"

#include <stdio.h>
#include <stdlib.h>

enum value_class {
    IS_SIGNALLING,
    IS_QUIET_NAN,
    IS_INFINITE,
    IS_DENORMAL,
    IS_NEGATIVE_ZERO,
    IS_ZERO,
    IS_NEGATIVE,
    HAS_TOP_BIT,
    CLASS_COUNT,
};
static const char *const class_phrases[CLASS_COUNT] = {
    "is a signalling NaN", "is a quiet NaN",     "is infinite", "is a denormal", "is -0", "is zero",
    "is negative",         "has its top bit set"};

/* A condition is a number: a class of one half of one input, or after those a kind of lane. */
enum {
    IN_UPPER_HALF = MOST_COLUMNS * 2 * CLASS_COUNT,
    IN_ODD_LANE,
    IN_EVEN_LANE,
    CONDITION_COUNT,
    MOST_CONDITIONS_A_ROW = MOST_COLUMNS * 2 + 2,
    MOST_ROUNDS = 6,
    FEWEST_ROWS_TO_GROUP = 3,
};

/* What a row's byte holds: 0 if it agrees, its symptom, or FIRST_GROUP plus its group. */
enum symptom { AGREES, UNDEFINED, OTHER_NAN, OTHER_SIGN, OFF_BY_ONE, PLAIN, FIRST_GROUP };
static const char *const symptom_phrases[FIRST_GROUP] = {
    [UNDEFINED] = "the result is undefined or approximate",
    [OTHER_NAN] = "both results are NaNs",
    [OTHER_SIGN] = "only the top bit differs",
    [OFF_BY_ONE] = "the results are one step apart",
    [PLAIN] = ""};
_Static_assert(MOST_ROUNDS + FIRST_GROUP <= MOST_DIFFERENCE_GROUPS, "with the group for LDS");

struct sorting {
    struct contrast *contrast;
    uint8_t *rows;
    size_t row_count;
    uint64_t lds_words;
    uint64_t quotas[MOST_DIFFERENCE_GROUPS];
};

const uint32_t *contrast_input_row(const struct contrast *contrast, size_t row) {
    const cop_probe *const probe = &contrast->records[0]->probe;
    return row < cop_probe_row_count(probe) ? probe_rows(probe) + row * probe->row_width : NULL;
}

bool contrast_uses_input(const struct contrast *contrast, unsigned column) {
    bool is_known = false;
    for (unsigned i = 0; i < MOST_COLUMNS && !is_known; i++)
        is_known = contrast->types.inputs[i].bits || contrast->types.outputs[i].bits;
    return !is_known || contrast->types.inputs[column].bits;
}

static enum value_class classify_float(enum float_type type, uint64_t bits) {
    if (float_is_nan(type, bits))
        return float_is_signalling(type, bits) ? IS_SIGNALLING : IS_QUIET_NAN;
    if (float_is_infinite(type, bits))
        return IS_INFINITE;
    if (float_is_denormal(type, bits))
        return IS_DENORMAL;
    if (float_is_zero(type, bits))
        return bits ? IS_NEGATIVE_ZERO : IS_ZERO;
    return float_is_negative(type, bits) ? IS_NEGATIVE : CLASS_COUNT;
}

/* Gives the class of each value that ends in this word, or CLASS_COUNT. */
static void classify(struct column_type type, const uint32_t *word, enum value_class classes[2]) {
    uint64_t floats[2];
    const unsigned count = column_floats(type, word, floats);
    classes[0] = classes[1] = CLASS_COUNT;
    for (unsigned i = 0; i < count; i++)
        classes[i] = classify_float(type.format, floats[i]);
    if (!type.is_float && type.bits)
        classes[0] = !*word ? IS_ZERO : *word >> 31 ? HAS_TOP_BIT : CLASS_COUNT;
}

static size_t conditions_of(const struct contrast *contrast, size_t row,
                            unsigned conditions[MOST_CONDITIONS_A_ROW]) {
    const uint32_t *const words = contrast_input_row(contrast, row);
    size_t count = 0;
    for (unsigned column = 0; words && column < contrast->inputs.count; column++) {
        enum value_class classes[2];
        classify(contrast->types.inputs[column], words + column, classes);
        for (unsigned half = 0; half < 2; half++)
            if (classes[half] != CLASS_COUNT)
                conditions[count++] = (column * 2 + half) * CLASS_COUNT + classes[half];
    }
    const cop_probe *const probe = &contrast->records[0]->probe;
    const size_t lane = probe->options[OPTION_GROUP] ? row % probe->options[OPTION_GROUP] : row;
    if (lane % probe_wave(probe) >= 32)
        conditions[count++] = IN_UPPER_HALF;
    conditions[count++] = lane % 2 ? IN_ODD_LANE : IN_EVEN_LANE;
    return count;
}

static void name_condition(const struct contrast *contrast, unsigned condition,
                           struct difference_group *group) {
    static const char *const lanes[] = {"the lane is in the upper half of its wave",
                                        "the lane is odd", "the lane is even"};
    if (condition >= IN_UPPER_HALF) {
        snprintf(group->condition, sizeof group->condition, "%s", lanes[condition - IN_UPPER_HALF]);
        return;
    }
    const unsigned column = condition / CLASS_COUNT / 2;
    const struct column_type type = contrast->types.inputs[column];
    struct register_range registers = contrast->inputs.items[column];
    const bool is_high = condition / CLASS_COUNT % 2 || type.parts == HIGH_PART;
    const bool is_half = type.is_float && type.bits == 16 && type.parts != LOW_PART;
    if (type.is_float && type.bits == 64)
        registers = (struct register_range){registers.kind, (uint8_t)(registers.first - 1), 2};
    snprintf(group->condition, sizeof group->condition, "%s%s %s",
             !is_half  ? ""
             : is_high ? "the high half of "
                       : "the low half of ",
             column_name(registers).text, class_phrases[condition % CLASS_COUNT]);
}

static bool is_nan_in(struct column_type type, uint32_t word) {
    enum value_class classes[2];
    classify(type, (const uint32_t[]){0, word} + 1, classes);
    return classes[0] <= IS_QUIET_NAN || classes[1] <= IS_QUIET_NAN;
}

static enum symptom symptom_of(struct column_type type, const struct difference *at) {
    const uint32_t a = at->words[0];
    const uint32_t b = at->words[1];
    if (at->undefined[1])
        return UNDEFINED;
    if (is_nan_in(type, a) && is_nan_in(type, b))
        return OTHER_NAN;
    if ((a ^ b) == UINT32_C(1) << (type.bits == 16 && type.parts == LOW_PART ? 15 : 31))
        return OTHER_SIGN;
    return a - b == 1 || b - a == 1 ? OFF_BY_ONE : PLAIN;
}

static void note_symptom(void *context, const struct difference *at) {
    struct sorting *const sorting = context;
    if (at->in_lds)
        sorting->lds_words++;
    else if (sorting->rows[at->row] == AGREES)
        sorting->rows[at->row] =
            (uint8_t)symptom_of(sorting->contrast->types.outputs[at->column], at);
}

/* The rows that agree, and those that differ and have no group yet. */
struct split {
    uint64_t agreeing;
    uint64_t differing;
};

/* A condition explains something if a good share of its rows differ, and far fewer of the others.
 */
static double merit(struct split with, struct split all) {
    const struct split without = {all.agreeing - with.agreeing, all.differing - with.differing};
    if (with.differing < 2 || !without.agreeing)
        return 0;
    const double share = (double)with.differing / (double)(with.differing + with.agreeing);
    const double elsewhere =
        (double)without.differing / (double)(without.differing + without.agreeing);
    const bool is_telling = with.agreeing ? share >= 0.25 && share >= 2 * elsewhere : true;
    return is_telling ? share * share * (double)with.differing : 0;
}

static bool group_by_best_condition(struct sorting *sorting) {
    struct contrast *const contrast = sorting->contrast;
    unsigned met[MOST_CONDITIONS_A_ROW];
    struct split splits[CONDITION_COUNT] = {0};
    struct split all = {0};
    unsigned best = 0;
    for (size_t row = 0; row < sorting->row_count; row++) {
        const bool agrees = sorting->rows[row] == AGREES;
        if (sorting->rows[row] >= FIRST_GROUP)
            continue;
        all.agreeing += agrees;
        all.differing += !agrees;
        for (size_t i = conditions_of(contrast, row, met); i-- > 0;) {
            splits[met[i]].agreeing += agrees;
            splits[met[i]].differing += !agrees;
        }
    }
    for (unsigned condition = 1; condition < CONDITION_COUNT; condition++)
        if (merit(splits[condition], all) > merit(splits[best], all))
            best = condition;
    if (merit(splits[best], all) == 0)
        return false;
    struct difference_group *const group = &contrast->groups[contrast->group_count];
    name_condition(contrast, best, group);
    group->rows = splits[best].differing;
    group->agreeing_rows = splits[best].agreeing;
    for (size_t row = 0; row < sorting->row_count; row++) {
        if (sorting->rows[row] == AGREES || sorting->rows[row] >= FIRST_GROUP)
            continue;
        for (size_t i = conditions_of(contrast, row, met); i-- > 0;)
            if (met[i] == best)
                sorting->rows[row] = (uint8_t)(FIRST_GROUP + contrast->group_count);
    }
    contrast->group_count++;
    return true;
}

static size_t count_rows(const struct sorting *sorting, enum symptom symptom) {
    size_t count = 0;
    for (size_t row = 0; row < sorting->row_count; row++)
        count += sorting->rows[row] == symptom;
    return count;
}

/* Rows with a rare symptom join the plain ones. */
static void group_by_symptom(struct sorting *sorting, enum symptom symptom) {
    struct contrast *const contrast = sorting->contrast;
    const size_t count = count_rows(sorting, symptom);
    const bool is_group = count >= (symptom == PLAIN ? 1 : FEWEST_ROWS_TO_GROUP);
    for (size_t row = 0; row < sorting->row_count; row++)
        if (sorting->rows[row] == symptom)
            sorting->rows[row] = (uint8_t)(is_group ? FIRST_GROUP + contrast->group_count : PLAIN);
    if (!is_group)
        return;
    struct difference_group *const group = &contrast->groups[contrast->group_count++];
    snprintf(group->condition, sizeof group->condition, "%s", symptom_phrases[symptom]);
    group->rows = count;
}

static void make_groups(struct sorting *sorting) {
    struct contrast *const contrast = sorting->contrast;
    const size_t differing = sorting->row_count - count_rows(sorting, AGREES);
    while (differing >= FEWEST_ROWS_TO_GROUP && contrast->group_count < MOST_ROUNDS &&
           group_by_best_condition(sorting)) {
    }
    for (enum symptom symptom = UNDEFINED; symptom <= PLAIN; symptom++)
        group_by_symptom(sorting, symptom);
    if (sorting->lds_words)
        contrast->groups[contrast->group_count++] =
            (struct difference_group){"the word is in LDS", sorting->lds_words};
}

static size_t group_of(const struct sorting *sorting, const struct difference *at) {
    return at->in_lds ? sorting->contrast->group_count - 1
                      : (size_t)(sorting->rows[at->row] - FIRST_GROUP);
}

static void count_value(void *context, const struct difference *at) {
    struct sorting *const sorting = context;
    sorting->contrast->groups[group_of(sorting, at)].values++;
}

/* Deals the examples out in whole rounds, so that a large group does not crowd out a small one. */
static void deal_examples(struct sorting *sorting, uint64_t examples) {
    struct contrast *const contrast = sorting->contrast;
    while (contrast->example_count < MIN(examples, contrast->comparison.differing)) {
        for (size_t i = 0; i < contrast->group_count; i++) {
            const bool gets_one = sorting->quotas[i] < contrast->groups[i].values &&
                                  (!sorting->quotas[i] || contrast->example_count < examples);
            sorting->quotas[i] += gets_one;
            contrast->example_count += gets_one;
        }
    }
}

static void keep_example(void *context, const struct difference *at) {
    struct sorting *const sorting = context;
    const size_t group = group_of(sorting, at);
    if (sorting->quotas[group]) {
        sorting->quotas[group]--;
        buffer_append(&sorting->contrast->groups[group].examples, at, sizeof *at);
    }
}

/* False without memory. */
static bool visit_differences(struct sorting *sorting, struct compare_rules rules,
                              difference_visitor *visit) {
    struct contrast *const contrast = sorting->contrast;
    rules.visit = visit;
    rules.context = sorting;
    compare_records_by(contrast->records[0], contrast->records[1], rules, &contrast->comparison);
    return !contrast->comparison.lacked_memory;
}

static size_t result_rows(const cop_record *record) {
    return record->columns ? record->out.undefined.size / record->columns : 0;
}

bool contrast_records(struct contrast *contrast, const cop_record *a, const cop_record *b,
                      struct compare_rules rules, uint64_t examples) {
    /* A test case may lack a target, which its result has. */
    const cop_probe *const probe = a->probe.target.target ? &a->probe : &b->probe;
    struct sorting sorting = {.contrast = contrast,
                              .row_count = MAX(result_rows(a), result_rows(b))};
    *contrast = (struct contrast){.records = {a, b},
                                  .inputs = probe_inputs(&a->probe),
                                  .outputs = probe_outputs(probe),
                                  .types = probe_column_types(probe)};
    sorting.rows = contrast->types.lacked_memory ? NULL : calloc(sorting.row_count + 1, 1);
    if (!sorting.rows)
        return false;
    bool ok = visit_differences(&sorting, rules, note_symptom);
    make_groups(&sorting);
    ok = ok && visit_differences(&sorting, rules, count_value);
    deal_examples(&sorting, examples);
    ok = ok && visit_differences(&sorting, rules, keep_example);
    free(sorting.rows);
    for (size_t i = 0; i < contrast->group_count; i++)
        ok &= !contrast->groups[i].examples.failed;
    return ok;
}

void contrast_release(struct contrast *contrast) {
    for (size_t i = 0; i < contrast->group_count; i++)
        buffer_free(&contrast->groups[i].examples);
}
