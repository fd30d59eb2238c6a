/* Every float row has an expected result from outside the model: a formula that MPFR evaluates, an
 * example, or one of the tests of comparisons and packed conversions. */
#include "base/hash.h"
#include "model/float/examples.h"
#include "model/float/formulas.h"

static const struct formula *formula_for(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        if (name_matches(name, formulas[i].names))
            return &formulas[i];
    return NULL;
}

Test(float_rows, none_lacks_an_expected_result) {
    for (size_t i = 0; i < COUNT_OF(float_rows); i++) {
        const char *name = float_rows[i].name;
        bool has_example = false;
        for (size_t j = 0; j < COUNT_OF(examples); j++)
            has_example |= strcmp(examples[j].name, name) == 0;
        cr_expect(has_example || name_matches(name, JUDGED_AS_COMPARISON) ||
                      name_matches(name, JUDGED_AS_PACKED) || formula_for(name),
                  "%s has no expected result", name);
    }
}

Test(float_rows, examples_hold) {
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct example *example = &examples[i];
        const struct float_row *row = row_named(example->name);
        struct operation operation = operation_of(row, example->target);
        struct lane lane = {.flag = example->flag};
        memcpy(lane.sources, example->sources, sizeof lane.sources);
        for (size_t j = 0; j < MOST_SOURCES; j++)
            if (row->sources[j] == ELEMENT_MIXED_F16 || row->sources[j] == ELEMENT_MIXED_BF16)
                operation.sources[j] = ELEMENT_F32;
        const struct outcome outcome = row->function(&operation, &lane);
        const uint64_t bits = outcome.bits & low_bits(element_bits(row->result));
        cr_expect(bits == example->result && !outcome.unknown && !outcome.approximate &&
                      (row->function != float_divide_scale || outcome.flag == example->flag),
                  "example %zu of %s gives %lx", i, example->name, bits);
    }
}

struct subject {
    const struct float_row *row;
    const struct formula *formula;
    struct operation operation;
    struct named_type result;
    struct named_type sources[MOST_SOURCES];
};

static struct subject subject_of(const struct float_row *row) {
    struct subject subject = {row, formula_for(row->name), operation_of(row, "gfx1201")};
    if (!subject.formula)
        return subject;
    types_in(row->name, &subject.result, &subject.sources[0]);
    subject.sources[1] = subject.sources[2] = subject.sources[0];
    if (subject.formula->expect == power_of_two_times)
        subject.sources[1] =
            (struct named_type){"", 0, subject.result.format == FLOAT_F16 ? 16 : 32, true};
    return subject;
}

static unsigned denormal_mode(const struct subject *subject, enum float_type format) {
    const struct modes *modes = &subject->operation.modes;
    if (subject->formula->denormals == FLUSHES ||
        (subject->formula->denormals == FLUSHES_F32 && format == FLOAT_F32))
        return 0;
    return format == FLOAT_BF16 ? 3 : format == FLOAT_F32 ? modes->denorm32 : modes->denorm16;
}

/* Cuts the bits to the source's type, as the pipeline would, and gives their value. */
static double source_value(const struct subject *subject, unsigned index, uint64_t *bits) {
    const struct named_type *type = &subject->sources[index];
    if (type->integer_bits) {
        *bits = type->is_signed ? (uint64_t)sign_extend(*bits, type->integer_bits)
                                : *bits & low_bits(type->integer_bits);
        return (double)(int64_t)*bits;
    }
    const double value = reference_value(type->format, *bits);
    const bool flushes = !(denormal_mode(subject, type->format) & 1);
    return flushes && !float_exponent_field(type->format, *bits) ? copysign(0, value) : value;
}

/* The two fields of each mode differ, so that a function that reads the wrong one fails. */
static void check_lane(struct subject *subject, struct lane lane, uint8_t round,
                       uint8_t denormals) {
    const enum float_type format = subject->result.format;
    struct modes *modes = &subject->operation.modes;
    *modes = (struct modes){round, round ^ 1, denormals, denormals ^ 3, true, true};
    const struct trial trial = {source_value(subject, 0, &lane.sources[0]),
                                source_value(subject, 1, &lane.sources[1]),
                                source_value(subject, 2, &lane.sources[2]),
                                subject->result,
                                {format == FLOAT_BF16  ? 0
                                 : format == FLOAT_F32 ? modes->round32
                                                       : modes->round16,
                                 !(denormal_mode(subject, format) & 2)},
                                subject->formula};
    const double expected = subject->formula->expect(&trial);
    const struct outcome outcome = subject->row->function(&subject->operation, &lane);
    const bool agrees =
        subject->result.integer_bits
            ? !((outcome.bits ^ (int64_t)expected) & low_bits(subject->result.integer_bits))
            : reference_matches(format, outcome.bits, expected);
    if (!agrees || (outcome.unknown && !isnan(expected)) ||
        (outcome.approximate && !subject->formula->approximated))
        cr_assert_fail("%s of %a, %a, %a in modes %u, %u is %a, not 0x%lx", subject->row->name,
                       trial.a, trial.b, trial.c, round, denormals, expected, outcome.bits);
}

static uint64_t random_source(uint64_t *seed, const struct named_type *type, uint64_t near) {
    if (!type->integer_bits)
        return awkward_float(seed, type->format, near ? near : float_one(type->format));
    return (uint64_t)((int64_t)random_next(seed) >> random_next(seed) % 64);
}

Test(float_rows, formulas_hold_in_every_mode) {
    uint64_t seed = 7;
    for (size_t i = 0; i < COUNT_OF(float_rows); i++) {
        struct subject subject = subject_of(&float_rows[i]);
        for (unsigned count = 0; subject.formula && count < 3200; count++) {
            struct lane lane = {0};
            for (size_t j = 0; j < MOST_SOURCES; j++)
                lane.sources[j] = random_source(&seed, &subject.sources[j], lane.sources[0]);
            check_lane(&subject, lane, count % 4, count / 4 % 4);
        }
    }
}

/* Each mode is tried on every input for which it can matter. */
static void check_every_input(const char *names) {
    for (size_t i = 0; i < COUNT_OF(float_rows); i++) {
        if (!name_matches(float_rows[i].name, names))
            continue;
        struct subject subject = subject_of(&float_rows[i]);
        const bool rounds = subject.formula->expect == fraction || subject.sources[0].integer_bits;
        for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
            const bool is_denormal = float_is_denormal(FLOAT_F16, bits);
            const bool may_vanish = subject.formula->approximated == reciprocal ||
                                    subject.formula->approximated == mpfr_exp2;
            const bool may_flush = subject.result.format != FLOAT_BF16 &&
                                   (is_denormal || (may_vanish && bits & 0x4000));
            for (int mode = 0; mode < (rounds || may_flush ? 4 : 1); mode++)
                for (int round = 0; round < (rounds && is_denormal ? 4 : 1); round++)
                    check_lane(&subject, (struct lane){{bits}}, mode ^ round, mode);
        }
    }
}

Test(float_rows, every_16_bit_input_converts_and_rounds) {
    check_every_input(
        "^V_(RNDNE|CEIL|FLOOR|TRUNC|FRACT|FREXP.*|CVT_(NORM_)?[FIU][0-9]+)_(B?F|I|U)16$");
}

Test(float_rows, every_16_bit_input_has_its_reciprocal_and_roots) {
    check_every_input("^V_(RCP|RSQ|SQRT)_B?F16");
}

Test(float_rows, every_16_bit_input_has_its_exponential_and_logarithm) {
    check_every_input("^V_(EXP|LOG|TANH)_B?F16");
}

Test(float_rows, every_16_bit_input_has_its_sine_and_cosine) {
    check_every_input("^V_(SIN|COS)_B?F16");
}

Test(float_rows, trig_preop_cuts_53_bits_from_two_over_pi) {
    const struct float_row *row = row_named("V_TRIG_PREOP_F64");
    const struct operation operation = operation_of(row, "gfx900");
    MPFR_DECL_INIT(rest, 1400);
    for (uint64_t field = 1076; field < 2048; field++)
        for (uint64_t segment = 0; segment < 4; segment++) {
            const long skipped = 53 * (long)segment + MAX((long)field - 1077, 0);
            mpfr_const_pi(rest, MPFR_RNDN);
            mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
            mpfr_mul_2si(rest, rest, skipped, MPFR_RNDN);
            mpfr_frac(rest, rest, MPFR_RNDN);
            mpfr_mul_2si(rest, rest, 53, MPFR_RNDN);
            mpfr_trunc(rest, rest);
            mpfr_mul_2si(rest, rest, (field >= 1968 ? 128 : 0) - 53 - skipped, MPFR_RNDN);
            const struct lane lane = {{field << 52, segment}};
            if (!reference_matches(FLOAT_F64, row->function(&operation, &lane).bits,
                                   mpfr_get_d(rest, MPFR_RNDZ)))
                cr_assert_fail("segment %lu for exponent %lu", segment, field);
        }
}
