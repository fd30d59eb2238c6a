/* What the instructions that give one number compute, in terms of MPFR and the host's library. */
#ifndef TESTS_MODEL_FLOAT_FORMULAS_H
#define TESTS_MODEL_FLOAT_FORMULAS_H

#include "model/float/names.h"
#include "support/reference_float.h"

#include <math.h>

/* One lane: the sources after flushing, and how to round the result. */
struct trial {
    double a;
    double b;
    double c;
    struct named_type result;
    struct rounding rounding;
    const struct formula *formula;
};

typedef double choice(double a, double b);

struct formula {
    const char *names;
    double (*expect)(const struct trial *trial);
    enum { OBEYS_MODE, FLUSHES, FLUSHES_F32 } denormals;
    double (*whole)(double);
    int (*approximated)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    choice *first;
    choice *second;
};

/* a * b + c, rounded once. */
static double fused(const struct trial *trial, double a, double b, double c) {
    MPFR_DECL_INIT(product, 106);
    MPFR_DECL_INIT(exact, EXACT_PRECISION);
    mpfr_set_d(product, a, MPFR_RNDN);
    mpfr_mul_d(product, product, b, MPFR_RNDN);
    mpfr_add_d(exact, product, c, trial->rounding.mode == ROUND_DOWN ? MPFR_RNDD : MPFR_RNDN);
    return reference_round(trial->result.format, exact, trial->rounding);
}

/* a * b * 2^power, rounded once, or limited to an integer's range. */
static double scaled(const struct trial *trial, double a, double b, double power) {
    const double most = (double)low_bits(trial->result.integer_bits - trial->result.is_signed);
    MPFR_DECL_INIT(exact, 106);
    if (trial->result.integer_bits)
        return isnan(a) ? 0 : fmax(fmin(a, most), trial->result.is_signed ? -most - 1 : 0);
    mpfr_set_d(exact, a, MPFR_RNDN);
    mpfr_mul_d(exact, exact, b, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, (long)fmax(fmin(power, 1e5), -1e5), MPFR_RNDN);
    return reference_round(trial->result.format, exact, trial->rounding);
}

static double sum(const struct trial *trial) {
    return fused(trial, trial->a, 1, trial->b);
}

static double difference(const struct trial *trial) {
    return fused(trial, trial->b, -1, trial->a);
}

static double reversed_difference(const struct trial *trial) {
    return fused(trial, trial->a, -1, trial->b);
}

static double product(const struct trial *trial) {
    return scaled(trial, trial->a, trial->b, 0);
}

static double legacy_product(const struct trial *trial) {
    return trial->a == 0 || trial->b == 0 ? 0 : product(trial);
}

static double fused_sum(const struct trial *trial) {
    return fused(trial, trial->a, trial->b, trial->c);
}

static double legacy_fused_sum(const struct trial *trial) {
    return trial->a == 0 || trial->b == 0 ? fused(trial, 0, 0, trial->c) : fused_sum(trial);
}

static double stepwise_sum(const struct trial *trial) {
    return fused(trial, product(trial), 1, trial->c);
}

static double legacy_stepwise_sum(const struct trial *trial) {
    return fused(trial, legacy_product(trial), 1, trial->c);
}

static double converted(const struct trial *trial) {
    return scaled(trial, trial->a, 1, 0);
}

static double power_of_two_times(const struct trial *trial) {
    return scaled(trial, trial->a, 1, trial->b);
}

static double whole(const struct trial *trial) {
    return scaled(trial, trial->formula->whole(trial->a), 1, 0);
}

/* gfx1201 saturates a NaN by its sign here. */
static double whole_or_limit(const struct trial *trial) {
    const double value = isnan(trial->a) ? copysign(INFINITY, trial->a) : trial->a;
    return scaled(trial, trial->formula->whole(value), 1, 0);
}

static double round_ties_up(double value) {
    return floor(value) + (value - floor(value) >= 0.5);
}

static double normalised(const struct trial *trial) {
    const double most = trial->result.is_signed ? INT16_MAX : UINT16_MAX;
    return scaled(trial, rint((trial->a < -1 ? -1 : trial->a) * most), 1, 0);
}

static double fraction(const struct trial *trial) {
    const double value = fabs(fused(trial, floor(trial->a), -1, trial->a));
    const enum float_type format = trial->result.format;
    return value == 1 ? reference_value(format, float_one(format) - 1) : value;
}

static double mantissa(const struct trial *trial) {
    int ignored;
    return frexp(trial->a, &ignored);
}

static double exponent(const struct trial *trial) {
    return isfinite(trial->a) && trial->a != 0 ? ilogb(trial->a) + 1 : 0;
}

/* IEEE 754's minimum and maximum, and its minimumNumber and maximumNumber. */

static double minimum(double a, double b) {
    return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
}

static double maximum(double a, double b) {
    return -minimum(-a, -b);
}

static double min_number(double a, double b) {
    return isnan(a) ? b : isnan(b) ? a : minimum(a, b);
}

static double max_number(double a, double b) {
    return -min_number(-a, -b);
}

static double chosen(const struct trial *trial) {
    const double first = trial->formula->first(trial->a, trial->b);
    return trial->formula->second ? trial->formula->second(first, trial->c) : first;
}

static double median(const struct trial *trial) {
    if (isnan(trial->a) || isnan(trial->b) || isnan(trial->c))
        return min_number(min_number(trial->a, trial->b), trial->c);
    return maximum(minimum(trial->a, trial->b), minimum(maximum(trial->a, trial->b), trial->c));
}

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_ui_div(result, 1, x, mode);
}

/* MPFR's own gives +inf for -0, where IEEE 754 gives -inf. */
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_zero_p(x) ? reciprocal(result, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

/* The manuals give +0 at every whole or half turn other than -0. */
static int sine(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    const int direction = mpfr_sinu(result, x, 1, mode);
    if (mpfr_zero_p(result) && !mpfr_zero_p(x))
        mpfr_set_zero(result, 1);
    return direction;
}

static int cosine(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_cosu(result, x, 1, mode);
}

static double approximated(const struct trial *trial) {
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(narrow, 60);
    MPFR_DECL_INIT(wide, 192);
    mpfr_ptr close = trial->result.format == FLOAT_F64 ? wide : narrow;
    mpfr_set_d(x, trial->a, MPFR_RNDN);
    trial->formula->approximated(close, x, MPFR_RNDN);
    return reference_round(trial->result.format, close,
                           (struct rounding){.flushes = trial->rounding.flushes});
}

static const struct formula formulas[] = {
    {"^._(PK_)?ADD_", sum},
    {"^._SUB_", difference},
    {"^V_SUBREV_", reversed_difference},
    {"^._(PK_)?MUL_B?F", product},
    {"^V_MUL_LEGACY_", legacy_product},
    {"^V_FMAC?_LEGACY_F32", legacy_fused_sum, FLUSHES},
    {"^V_MA[CD]_LEGACY_F32", legacy_stepwise_sum, FLUSHES},
    {"^V_MA(C|D|DAK|DMK|D_LEGACY)_F", stepwise_sum, FLUSHES},
    {"^._(PK_)?FMA(C|AK|MK|_LEGACY)?_B?F", fused_sum},
    {"^._RNDNE_", whole, .whole = rint},
    {"^._CEIL_", whole, .whole = ceil},
    {"^._FLOOR_", whole, .whole = floor},
    {"^._TRUNC_|^._CVT_[IU](16|32)_F", whole, .whole = trunc},
    {"^V_CVT_FLR_", whole_or_limit, .whole = floor},
    {"^V_CVT_RPI_", whole_or_limit, .whole = round_ties_up},
    {"^V_CVT_NORM_", normalised},
    {"^._CVT_F[0-9]+_(B?F|I|U)(16|32|64)$", converted},
    {"^V_FRACT_", fraction},
    {"^V_FREXP_MANT_", mantissa},
    {"^V_FREXP_EXP_", exponent},
    {"^V_LDEXP_", power_of_two_times},
    {"^._(PK_)?MIN_", chosen, .first = min_number},
    {"^._(PK_)?MAX_", chosen, .first = max_number},
    {"^V_(PK_)?MIN3_", chosen, .first = min_number, .second = min_number},
    {"^V_(PK_)?MAX3_", chosen, .first = max_number, .second = max_number},
    {"^V_MINMAX_", chosen, .first = min_number, .second = max_number},
    {"^V_MAXMIN_", chosen, .first = max_number, .second = min_number},
    {"^._(PK_)?MINIMUM_", chosen, .first = minimum},
    {"^._(PK_)?MAXIMUM_", chosen, .first = maximum},
    {"^V_(PK_)?MINIMUM3_", chosen, .first = minimum, .second = minimum},
    {"^V_(PK_)?MAXIMUM3_", chosen, .first = maximum, .second = maximum},
    {"^V_MINIMUMMAXIMUM_", chosen, .first = minimum, .second = maximum},
    {"^V_MAXIMUMMINIMUM_", chosen, .first = maximum, .second = minimum},
    {"^V_MED3_", median},
    {"^V_(S_)?RCP_", approximated, FLUSHES_F32, .approximated = reciprocal},
    {"^V_(S_)?RSQ_", approximated, FLUSHES_F32, .approximated = reciprocal_root},
    {"^V_(S_)?SQRT_", approximated, FLUSHES_F32, .approximated = mpfr_sqrt},
    {"^V_(S_)?EXP_", approximated, FLUSHES_F32, .approximated = mpfr_exp2},
    {"^V_(S_)?LOG_", approximated, FLUSHES_F32, .approximated = mpfr_log2},
    {"^V_SIN_", approximated, .approximated = sine},
    {"^V_COS_", approximated, .approximated = cosine},
    {"^V_TANH_", approximated, .approximated = mpfr_tanh},
};

#endif
