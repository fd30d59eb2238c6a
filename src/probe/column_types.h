/* What a body takes each of its inputs for, and what it leaves in each of its outputs. */
#ifndef PROBE_COLUMN_TYPES_H
#define PROBE_COLUMN_TYPES_H

#include "model/float/format.h"
#include "probe/probe.h"

enum column_part { LOW_PART = 1, HIGH_PART = 2 };

struct column_type {
    uint8_t bits; /* of one value: 16, 32 or 64; 0 for a register that the body does not use */
    /* Of enum column_part. For 16 bits, the halves that are used. For 64, which word this is: the
     * column after a low word always holds its high one. */
    uint8_t parts;
    bool is_float;
    uint8_t format; /* of a float: enum float_type */
};

struct column_types {
    struct column_type inputs[MOST_COLUMNS];
    struct column_type outputs[MOST_COLUMNS];
    bool lacked_memory; /* no register then counts as used */
};

/* Assembles the body. One that cop cannot assemble uses no register. */
struct column_types probe_column_types(const cop_probe *probe);

/* The floats that end in this column of a row: none, one, or two halves with the low one first. An
 * f64 ends in its high word. */
unsigned column_floats(struct column_type type, const uint32_t *word, uint64_t floats[2]);

/* Enough digits to tell the value from its neighbours; or "inf", "nan" or "snan", with any sign. */
struct float_text {
    char text[40];
};
struct float_text float_text(enum float_type type, uint64_t bits);

/* "f16", "bf16", "f32" or "f64". */
const char *float_type_name(enum float_type type);

#endif
