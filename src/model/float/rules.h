/* How an instruction's operands and result meet the wave's modes and its generation's quirks. */
#ifndef MODEL_FLOAT_RULES_H
#define MODEL_FLOAT_RULES_H

#include "model/float/float.h"

/* The families that have each quirk. docs/floats.md gives the sources. */
enum {
    /* A capture, of this generation or a neighbour, shows which NaN comes out. */
    WITH_KNOWN_NANS = FROM_GFX10,
    /* omod applies whatever the modes. */
    WITH_STEADY_OMOD = FROM_GFX12,
    /* omod ignores the denormal mode on the instructions that ignore it themselves. */
    WITH_OMOD_AFTER_FLUSH = GFX103X | FROM_GFX11,
    /* v_cvt_pk_rtz_f16_f32 is known to ignore omod and clamp. */
    WITH_BARE_TRUNCATING_PAIR = FROM_GFX12,
    /* min and max prefer a number even to a signalling NaN. */
    WITH_MIN_NUM = FROM_GFX12,
    /* v_fma_mixlo and mixhi are known to round once, straight to 16 bits. */
    WITH_FUSED_MIX = FROM_GFX11,
    /* The conversions that round down or to nearest are known to saturate a NaN by its sign. */
    WITH_SATURATED_NAN = FROM_GFX10,
    /* v_trig_preop_f64 is known to have fewer bits of 2/pi than the manuals say. */
    WITH_SHORT_TWO_OVER_PI = FROM_GFX12,
    /* The order and the precision of a dot product's additions are known. */
    WITH_KNOWN_DOT = GFX11XX | GFX120X,
    /* A dot product adds a term of the other sign as its ones' complement. */
    WITH_ONES_COMPLEMENT_DOT = GFX11XX,
    /* A float dot product ignores clamp. */
    WITH_BARE_DOT = FROM_GFX11,
    WITH_FNUZ = GFX942,
    /* The clamp bit of a conversion between f32 and fp8 chooses E5M3. */
    WITH_E5M3 = GFX125X,
};

static inline bool float_has(const struct operation *operation, unsigned quirk) {
    return target_in(operation->target, quirk);
}

/* bf16 and the shorter formats keep their denormals in every mode. */
unsigned float_denormal_mode(const struct operation *operation, enum float_type type);

/* A pair of halves ignores omod. */
bool float_omod_applies(const struct operation *operation, enum float_type type);

/* Where omod applies, the result is flushed in every mode. */
struct rounding float_rounding(const struct operation *operation, enum float_type type);

/* The bits, flushed if the mode asks for it. */
uint64_t float_input(const struct operation *operation, enum float_type type, uint64_t bits);

/* The same for a source, as bits or unpacked. */
uint64_t float_source_bits(const struct operation *operation, const struct lane *lane,
                           unsigned index);
struct real float_source(const struct operation *operation, const struct lane *lane,
                         unsigned index);

/* Rounds a value, and applies the rules for a NaN. The first takes the result's format and mode. */
struct outcome float_result(const struct operation *operation, struct real value);
struct outcome float_result_as(const struct operation *operation, enum float_type type,
                               struct real value, struct rounding rounding);

/* The result of an instruction that hands an operand on, and may quiet it. */
struct outcome float_passed(const struct operation *operation, enum float_type type, uint64_t bits);

/* A result of which the bits that differ from another reading of the sources are unknown. */
struct outcome float_either(struct outcome outcome, uint64_t other, enum doubt doubt);

struct outcome float_pair(struct outcome low, struct outcome high);

/* The operation, as an instruction that flushes in every mode sees it. */
struct operation float_flushing(const struct operation *operation);

/* float_finish for such an instruction, whose row has OWN_FINISH. */
struct outcome float_finish_flushed(const struct operation *operation, struct outcome outcome);

#endif
