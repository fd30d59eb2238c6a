#include "model/float/rules.h"

unsigned float_denormal_mode(const struct operation *operation, enum float_type type) {
    if (type == FLOAT_F32)
        return operation->modes.denorm32;
    if (type == FLOAT_F16 || type == FLOAT_F64)
        return operation->modes.denorm16;
    return KEEP_DENORMALS;
}

bool float_omod_applies(const struct operation *operation, enum float_type type) {
    return operation->omod && element_is_float(operation->result) &&
           (float_has(operation, WITH_STEADY_OMOD) ||
            (!operation->modes.ieee && !(float_denormal_mode(operation, type) & KEEP_OUTPUTS)));
}

struct rounding float_rounding(const struct operation *operation, enum float_type type) {
    const struct modes *modes = &operation->modes;
    struct rounding rounding = {
        .flushes = !(float_denormal_mode(operation, type) & KEEP_OUTPUTS) ||
                   float_omod_applies(operation, type),
        .saturates = modes->fp16_overflow && float_format(type).bits <= 16,
    };
    if (type == FLOAT_F32)
        rounding.mode = (enum round_mode)modes->round32;
    else if (type == FLOAT_F16 || type == FLOAT_F64)
        rounding.mode = (enum round_mode)modes->round16;
    return rounding;
}

uint64_t float_input(const struct operation *operation, enum float_type type, uint64_t bits) {
    return float_denormal_mode(operation, type) & KEEP_INPUTS ? bits : float_flush(type, bits);
}

uint64_t float_source_bits(const struct operation *operation, const struct lane *lane,
                           unsigned index) {
    return float_input(operation, float_type_of(operation->sources[index]), lane->sources[index]);
}

struct real float_source(const struct operation *operation, const struct lane *lane,
                         unsigned index) {
    return float_unpack(float_type_of(operation->sources[index]),
                        float_source_bits(operation, lane, index));
}

struct outcome float_result_as(const struct operation *operation, enum float_type type,
                               struct real value, struct rounding rounding) {
    const bool quiets = operation->modes.ieee;
    struct outcome outcome = {float_round(type, quiets ? real_quiet(value) : value, rounding)};
    if (value.kind == REAL_NAN && !float_has(operation, WITH_KNOWN_NANS)) {
        const uint64_t certain = float_infinity(type) | (quiets ? float_quiet_bit(type) : 0);
        outcome.unknown = low_bits(float_format(type).bits) & ~certain;
        outcome.doubt = DOUBT_NAN_BITS;
    }
    return outcome;
}

struct outcome float_result(const struct operation *operation, struct real value) {
    const enum float_type type = float_type_of(operation->result);
    const struct rounding rounding = float_rounding(operation, type);
    struct outcome outcome = float_result_as(operation, type, value, rounding);
    /* Hardly any capture has directed rounding. */
    if (rounding.mode != ROUND_NEAREST_EVEN)
        outcome.evidence = EVIDENCE_MANUAL;
    return outcome;
}

struct outcome float_passed(const struct operation *operation, enum float_type type,
                            uint64_t bits) {
    if (!operation->modes.ieee || !float_is_nan(type, bits))
        return (struct outcome){bits};
    const struct outcome quieted = {bits | float_quiet_bit(type)};
    return float_has(operation, WITH_KNOWN_NANS) ? quieted
                                                 : float_either(quieted, bits, DOUBT_NAN_BITS);
}

struct outcome float_either(struct outcome outcome, uint64_t other, enum doubt doubt) {
    if ((outcome.bits ^ other) & ~outcome.unknown)
        outcome.doubt = (uint8_t)doubt;
    outcome.unknown |= outcome.bits ^ other;
    return outcome;
}

struct outcome float_pair(struct outcome low, struct outcome high) {
    return (struct outcome){.bits = (low.bits & UINT16_MAX) | high.bits << 16,
                            .unknown = (low.unknown & UINT16_MAX) | high.unknown << 16,
                            .doubt = MAX(low.doubt, high.doubt),
                            .evidence = MAX(low.evidence, high.evidence)};
}

struct operation float_flushing(const struct operation *operation) {
    struct operation flushing = *operation;
    flushing.modes.denorm32 = 0;
    flushing.modes.denorm16 = 0;
    return flushing;
}
