/* The adder behind the dot products and the WMMA instructions of gfx11 and gfx120x. */
#ifndef MODEL_FLOAT_DOT_H
#define MODEL_FLOAT_DOT_H

#include "isa/target.h"
#include "model/float/format.h"

enum { MOST_DOT_PRODUCTS = 8 };

/* a[0] * b[0] + ... + c, where c has the result's format: f32, f16 or bf16. */
struct dot {
    enum float_type a_type;
    enum float_type b_type;
    enum float_type result_type;
    unsigned count; /* 2 on gfx11; 2 or 4 on gfx12, or 4 or 8 of the 8-bit formats */
    uint16_t a[MOST_DOT_PRODUCTS];
    uint16_t b[MOST_DOT_PRODUCTS];
    uint32_t c;
    bool fp16_overflow;
};

/* One step, to the bit, NaNs included. It obeys no rounding or denormal mode. */
uint32_t dot_step(const struct target *target, const struct dot *dot);

#endif
