/* Comparisons and classes against C's operators. */
#include "base/hash.h"
#include "model/float/names.h"
#include "support/reference_float.h"

#include <math.h>
#include <stdio.h>

static bool holds(const char *predicate, double a, double b) {
    const bool is_negated = predicate[0] == 'N';
    const struct {
        const char *name;
        bool value;
    } predicates[] = {{"F", false},
                      {"LT", a < b},
                      {"EQ", a == b},
                      {"LE", a <= b},
                      {"GT", a > b},
                      {"LG", islessgreater(a, b)},
                      {"GE", a >= b},
                      {"U", isunordered(a, b)},
                      {"O", !isunordered(a, b)},
                      {"TRU", true}};
    for (size_t i = 0; i < COUNT_OF(predicates); i++)
        if (strcmp(predicates[i].name, predicate + is_negated) == 0)
            return predicates[i].value != is_negated;
    cr_assert_fail("no predicate %s", predicate);
    return false;
}

/* The manual's list of the mask's bits. */
static bool is_in_class(enum float_type type, uint64_t bits, uint64_t mask) {
    const double x = reference_value(type, bits);
    const double least = reference_value(type, 2 * float_quiet_bit(type));
    const bool is_quiet = bits & float_quiet_bit(type);
    const bool classes[] = {isnan(x) && !is_quiet,
                            isnan(x) && is_quiet,
                            x == -INFINITY,
                            isfinite(x) && x <= -least,
                            x < 0 && x > -least,
                            x == 0 && signbit(x),
                            x == 0 && !signbit(x),
                            x > 0 && x < least,
                            isfinite(x) && x >= least,
                            x == INFINITY};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        found |= classes[i] && mask >> i & 1;
    return found;
}

static void check_row(const struct float_row *row, uint64_t *seed) {
    struct operation operation = operation_of(row, "gfx1201");
    struct named_type type;
    char predicate[8];
    types_in(row->name, &type, &type);
    cr_assert_eq(sscanf(row->name, "%*[^_]_%*[^_]_%7[^_]", predicate), 1);
    for (unsigned count = 0; count < 2000; count++) {
        struct lane lane = {0};
        double values[2];
        operation.modes.denorm32 = operation.modes.denorm16 = count % 4;
        for (size_t i = 0; i < 2; i++) {
            lane.sources[i] = awkward_float(seed, type.format, lane.sources[0]);
            const bool is_flushed =
                count % 2 == 0 && !float_exponent_field(type.format, lane.sources[i]);
            values[i] = is_flushed ? 0 : reference_value(type.format, lane.sources[i]);
        }
        const bool expected = strcmp(predicate, "CLASS") == 0
                                  ? is_in_class(type.format, lane.sources[0], lane.sources[1])
                                  : holds(predicate, values[0], values[1]);
        if (row->function(&operation, &lane).flag != expected)
            cr_assert_fail("%s of %lx, %lx", row->name, lane.sources[0], lane.sources[1]);
    }
}

Test(float_compare, every_row_agrees_with_its_name) {
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT_OF(float_rows); i++)
        if (name_matches(float_rows[i].name, JUDGED_AS_COMPARISON))
            check_row(&float_rows[i], &seed);
}
