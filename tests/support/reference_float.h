/* Floats by MPFR, with the formats written out again from their specifications. */
#ifndef SUPPORT_REFERENCE_FLOAT_H
#define SUPPORT_REFERENCE_FLOAT_H

#include "model/float/real.h"

#include <mpfr.h>

/* Enough for any exact a * b + c in f64. */
enum { EXACT_PRECISION = 4400 };

/* The value of a code. Every float of every format is a double. */
double reference_value(enum float_type type, uint64_t bits);

/* What the format holds after rounding. It is NaN where an overflow gives that. */
double reference_round(enum float_type type, mpfr_srcptr exact, struct rounding rounding);

/* Whether the bits hold this value. Zeros differ by sign, and all NaNs are alike. */
bool reference_matches(enum float_type type, uint64_t bits, double expected);

/* Random bits, often with few ones or few zeros, and often close to `near`. */
uint64_t awkward_float(uint64_t *seed, enum float_type type, uint64_t near);

#endif
