/* omod and clamp, which work on a result that is already rounded. */
#include "model/float/rules.h"

/* A zero or a denormal becomes +0, but a number that halving makes tiny keeps its sign. */
static uint64_t scale(const struct operation *operation, enum float_type type, uint64_t bits) {
    static const int powers[] = {0, 1, 2, -1};
    const struct rounding rounding = float_rounding(operation, type);
    if (!float_exponent_field(type, bits))
        return 0;
    return float_round(type, real_scale(float_unpack(type, bits), powers[operation->omod]),
                       rounding);
}

static uint64_t clamp(const struct operation *operation, enum float_type type, uint64_t bits) {
    if (float_is_nan(type, bits))
        return operation->modes.dx10_clamp ? 0 : bits;
    return float_is_negative(type, bits) ? 0 : MIN(bits, float_one(type));
}

static struct outcome finish_one(const struct operation *operation, enum float_type type,
                                 struct outcome outcome) {
    const bool scales = float_omod_applies(operation, type);
    const bool is_nan = float_is_nan(type, outcome.bits) && outcome.doubt == DOUBT_NAN_BITS;
    if (scales)
        outcome.bits = scale(operation, type, outcome.bits);
    if (operation->clamp)
        outcome.bits = clamp(operation, type, outcome.bits);
    if (is_nan && !outcome.bits)
        outcome.unknown = 0;
    else if (!is_nan && outcome.unknown && (scales || operation->clamp))
        outcome.unknown = low_bits(float_format(type).bits);
    return outcome;
}

static struct outcome half_of(struct outcome outcome, unsigned shift) {
    outcome.bits = outcome.bits >> shift & UINT16_MAX;
    outcome.unknown = outcome.unknown >> shift & UINT16_MAX;
    return outcome;
}

void float_finish(const struct operation *operation, struct outcome *outcome) {
    const enum float_type type = float_type_of(operation->result);
    if (element_is_float(operation->result))
        *outcome = finish_one(operation, type, *outcome);
    else
        *outcome = float_pair(finish_one(operation, type, half_of(*outcome, 0)),
                              finish_one(operation, type, half_of(*outcome, 16)));
    if (!outcome->unknown)
        outcome->doubt = DOUBT_NONE;
}

struct outcome float_finish_flushed(const struct operation *operation, struct outcome outcome) {
    const struct operation flushing = float_flushing(operation);
    struct outcome by_mode = outcome;
    if (!operation->omod && !operation->clamp)
        return outcome;
    float_finish(&flushing, &outcome);
    if (float_has(operation, WITH_OMOD_AFTER_FLUSH))
        return outcome;
    float_finish(operation, &by_mode);
    return float_either(outcome, by_mode.bits, DOUBT_OUTPUT_MODIFIER);
}
