/* The float rows, and a way to call their functions without an instruction around them. */
#ifndef TESTS_MODEL_FLOAT_ROWS_H
#define TESTS_MODEL_FLOAT_ROWS_H

#include "model/float/rules.h"

#include <criterion/criterion.h>

struct float_row {
    const char *name; /* as V_ADD_F32 */
    lane_function *function;
    uint16_t variant;
    enum element result;
    enum element sources[MOST_SOURCES];
    const char *flags;
};

#define VECTOR(name, function, variant, result, first, second, third, flags)                       \
    {#name,                                                                                        \
     function,                                                                                     \
     variant,                                                                                      \
     ELEMENT_##result,                                                                             \
     {ELEMENT_##first, ELEMENT_##second, ELEMENT_##third},                                         \
     #flags},
#define SCALAR VECTOR
static const struct float_row float_rows[] = {
#include "model/float/rows.def"
};
#undef VECTOR
#undef SCALAR

/* In the modes that compilers set. */
static inline struct operation operation_of(const struct float_row *row, const char *target) {
    struct target_id id;
    cr_assert(target_id_parse(target, &id, NULL));
    return (struct operation){.target = id.target,
                              .modes = {.denorm32 = 3, .denorm16 = 3, .ieee = 1, .dx10_clamp = 1},
                              .result = row->result,
                              .sources = {row->sources[0], row->sources[1], row->sources[2]},
                              .variant = row->variant};
}

static inline const struct float_row *row_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(float_rows); i++)
        if (strcmp(float_rows[i].name, name) == 0)
            return &float_rows[i];
    cr_assert_fail("no row %s", name);
    return NULL;
}

#endif
