/* The float atomics of LDS and of memory. They round to nearest even in every mode. */
#ifndef MODEL_FLOAT_ATOMIC_H
#define MODEL_FLOAT_ATOMIC_H

#include "isa/target.h"
#include "model/float/format.h"

enum float_atomic_kind {
    FLOAT_ATOMIC_ADD,
    FLOAT_ATOMIC_MIN,
    FLOAT_ATOMIC_MAX,
    FLOAT_ATOMIC_COMPARE
};

struct float_atomic {
    const struct target *target;
    enum float_atomic_kind kind;
    enum float_type type; /* of one element */
    unsigned mode;        /* the wave's denormal mode for that type */
    bool is_lds;
};

/* What an atomic leaves behind. */
struct float_update {
    uint64_t bits;
    bool disputed; /* sources disagree, and none was measured on this target */
};

/* The denormal mode that the atomic really obeys. */
unsigned float_atomic_mode(const struct float_atomic *atomic);

/* A comparison stores `stored` if `old` equals `data`; the other kinds ignore it. */
struct float_update float_atomic_apply(const struct float_atomic *atomic, uint64_t old,
                                       uint64_t data, uint64_t stored);

#endif
