/* Formulas in `lane`, in C's notation: reading one, and finding one that gives known values. */
#ifndef MAP_FORMULA_H
#define MAP_FORMULA_H

#include "base/message.h"

enum { NO_VALUE = -1, FORMULA_SIZE = 256 };

/* Evaluates the text for one lane. Where `address` is not NULL, the text may use that name too. An
 * error has a line and a column. */
bool formula_evaluate(const char *text, unsigned lane, const uint32_t *address, int64_t *value,
                      cop_message *error);

/* A function of `lane` and of `n`, the number of an element within the lane. */
struct samples {
    const int32_t *values; /* at [n * lanes + lane]; NO_VALUE where any will do */
    unsigned lanes;
    unsigned elements;
};

/* Writes the shortest formula that gives every value: a weighted sum of bit fields, an XOR of them,
 * or a multiple of the lane that wraps around. False if no short one does. Lack of memory sets
 * `*failed`. */
bool formula_find(struct samples samples, char text[FORMULA_SIZE], bool *failed);

#endif
