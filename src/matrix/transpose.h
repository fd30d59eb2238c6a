/* The transposing DS loads, which exist to fetch a matrix whose tile has the other major order. */
#ifndef MATRIX_TRANSPOSE_H
#define MATRIX_TRANSPOSE_H

#include "isa/target.h"

/* The lane at whose address lies element n of lane `lane`. There, it is the element whose number is
 * `lane` modulo the elements that a lane loads. */
unsigned transposed_lane(const struct target *target, unsigned bits, unsigned lane, unsigned n);

struct transposing_load {
    uint16_t family;
    uint8_t bits;  /* of an element */
    uint8_t bytes; /* that a lane loads */
    char name[20];
};

/* NULL if the target has none for elements of this width. */
const struct transposing_load *transposing_load(const struct target *target, unsigned bits);

#endif
