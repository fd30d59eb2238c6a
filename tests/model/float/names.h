/* Which test gives each float row its expected results. What a test expects, it reads off the
 * instruction's name, and never off its row. */
#ifndef TESTS_MODEL_FLOAT_NAMES_H
#define TESTS_MODEL_FLOAT_NAMES_H

#include "model/float/rows.h"
#include "support/pattern.h"

#define JUDGED_AS_COMPARISON "^._CMPX?_"
#define JUDGED_AS_PACKED "^V_CVT_(SCALE|SR_|.*(FP|BF)8)"

struct named_type {
    const char *word;
    enum float_type format;
    unsigned integer_bits; /* 0 for a float */
    bool is_signed;
};

/* The first and the last type in a name: of the result and of the sources. */
static inline void types_in(const char *name, struct named_type *first, struct named_type *last) {
    static const struct named_type types[] = {
        {"_F64", FLOAT_F64}, {"_F32", FLOAT_F32},   {"_F16", FLOAT_F16}, {"_BF16", FLOAT_BF16},
        {"_FP8", FLOAT_FP8}, {"_BF8", FLOAT_BF8},   {"_FP6", FLOAT_FP6}, {"_BF6", FLOAT_BF6},
        {"_FP4", FLOAT_FP4}, {"_I32", 0, 32, true}, {"_U32", 0, 32},     {"_I16", 0, 16, true},
        {"_U16", 0, 16}};
    *first = *last = (struct named_type){0};
    for (const char *at = name; *at; at++)
        for (size_t i = 0; i < COUNT_OF(types); i++)
            if (strncmp(at, types[i].word, strlen(types[i].word)) == 0) {
                *last = types[i];
                *first = first->word ? *first : *last;
            }
    cr_assert(first->word, "%s names no type", name);
}

#endif
