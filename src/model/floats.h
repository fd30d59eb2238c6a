/* The float operations of DS atomics, in integers, so that the host's modes cannot reach them. */
#ifndef MODEL_FLOATS_H
#define MODEL_FLOATS_H

#include "isa/opcode.h"

struct float_format {
    unsigned exponent_bits;
    unsigned fraction_bits;
};

/* A denormal mode's bits, as in the descriptor. */
enum { KEEP_INPUTS = 1, KEEP_OUTPUTS = 2 };

struct float_format float_format_of(enum value_type type);
bool float_is_nan(struct float_format format, uint64_t bits);
bool float_is_denormal(struct float_format format, uint64_t bits);

/* Gives a finite number's magnitude as significand * 2^exponent, where a denormal's exponent is 1.
 * False for an infinity or a NaN. */
bool float_split(struct float_format format, uint64_t bits, uint64_t *significand, int *exponent);

/* What an atomic leaves in memory. `disputed` tells that AMD's emulator would leave another value
 * than the one measured on gfx103x, which this is. */
struct float_outcome {
    uint64_t bits;
    bool disputed;
};

/* Always to nearest even. */
uint64_t float_add(struct float_format format, unsigned denormals, uint64_t memory, uint64_t data);

/* `prefers_numbers` is the rule of gfx12's min_num and max_num. */
struct float_outcome float_min_max(struct float_format format, unsigned denormals, bool is_max,
                                   bool prefers_numbers, uint64_t memory, uint64_t data);

struct float_outcome float_compare_store(struct float_format format, unsigned denormals,
                                         uint64_t memory, uint64_t compared, uint64_t data);

#endif
