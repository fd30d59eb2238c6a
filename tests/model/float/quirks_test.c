/* NaNs, output modifiers and modes, by generation, and what must stay undefined or approximate. The
 * values are published captures, or follow from the rules in docs/floats.md. */
#include "model/float/rows.h"

/* What differs from the modes that compilers set, and the instruction's modifiers. */
enum {
    NO_IEEE = 1,
    FLUSH = 2,
    NO_DX10_CLAMP = 4,
    FP16_OVERFLOW = 8,
    CLAMP = 16,
    TOWARDS_ZERO = 32,
    MUL_2 = 64,
    MUL_4 = 128,
    DIV_2 = 192,
};

enum certainty { KNOWN, APPROXIMATE, UNDEFINED };

static const struct quirk {
    const char *name;
    const char *target;
    unsigned settings;
    uint64_t sources[MOST_SOURCES];
    uint64_t result;
    enum certainty certainty;
} quirks[] = {
    {"V_ADD_F32", "gfx1036", 0, {0x7f800001, 0xffc00002}, 0x7fc00001},
    {"V_ADD_F32", "gfx1036", NO_IEEE, {0x7f800001, 0}, 0x7f800001},
    {"V_SUB_F32", "gfx1036", NO_IEEE, {0x40000000, 0x7f800001}, 0xff800001},
    {"V_ADD_F32", "gfx1100", 0, {0x7f800000, 0xff800000}, 0xffc00000},
    {"V_FMA_F32", "gfx1201", 0, {0, 0x7f800000, 0x7fc12345}, 0xffc00000},
    {"V_ADD_F32", "gfx942", 0, {0x7f800000, 0xff800000}, .certainty = UNDEFINED},
    {"V_ADD_F32", "gfx942", CLAMP, {0x7f800000, 0xff800000}, 0},
    {"V_DIV_FIXUP_F32", "gfx1036", NO_IEEE, {0, 0x3f800000, 0x7f800001}, 0x7f800001},
    {"V_SUBREV_F32", "gfx1201", 0, {0x7fc00001, 0x7fc00002}, .certainty = UNDEFINED},

    {"V_MIN_F32", "gfx1036", 0, {0x3f800000, 0x7f800001}, 0x7fc00001},
    {"V_MIN_F32", "gfx900", 0, {0x3f800000, 0x7f800001}, 0x7fc00001},
    {"V_MIN_F32", "gfx1036", NO_IEEE, {0x3f800000, 0x7f800001}, 0x3f800000},
    {"V_MIN_F32", "gfx1201", 0, {0x3f800000, 0x7f800001}, 0x3f800000},
    {"V_MIN_F32", "gfx1036", NO_IEEE, {0x7f800001, 0x7fc00002}, 0x7f800001},
    {"V_MIN_F32", "gfx900", 0, {0x7fc00001, 0x7fc00002}, .certainty = UNDEFINED},
    {"V_MAXIMUM_F32", "gfx1201", 0, {0x7fc00001, 0x7f800002}, 0x7fc00001},
    {"V_MED3_F32", "gfx1201", 0, {0x80000000, 0, 0x80000000}, 0x80000000},
    {"V_MED3_F32", "gfx900", 0, {0x80000000, 0, 0x80000000}, .certainty = UNDEFINED},

    {"V_MUL_F32", "gfx1036", MUL_2 | FLUSH, {0x3f800000, 0x3f800000}, 0x3f800000},
    {"V_MUL_F32", "gfx1036", MUL_2 | NO_IEEE, {0x3f800000, 0x3f800000}, 0x3f800000},
    {"V_MUL_F32", "gfx1036", MUL_2 | NO_IEEE | FLUSH, {0x3f800000, 0x3f800000}, 0x40000000},
    {"V_MUL_F32", "gfx1201", MUL_2, {0x3f800000, 0x3f800000}, 0x40000000},
    {"V_MUL_F32", "gfx1201", MUL_2, {0x80000000, 0x3f800000}, 0},
    {"V_MUL_F32", "gfx1201", DIV_2, {0x80800000, 0x3f800000}, 0x80000000},
    {"V_MUL_F32", "gfx1201", DIV_2, {0x7f000000, 0x40000000}, 0x7f800000},
    {"V_FMA_F32", "gfx1201", MUL_2, {0x00800000, 0x3f7fffff, 0}, 0},
    {"V_RSQ_F32", "gfx1100", MUL_2 | NO_IEEE, {0x3f800000}, 0x40000000},
    {"V_RSQ_F32", "gfx1031", MUL_2 | NO_IEEE, {0x3f800000}, 0x40000000},
    {"V_RSQ_F32", "gfx1010", MUL_2 | NO_IEEE, {0x3f800000}, .certainty = UNDEFINED},
    {"V_TRUNC_F16", "gfx1201", MUL_4 | TOWARDS_ZERO, {0x7bff}, 0x7bff},
    {"V_RCP_F16", "gfx1201", MUL_4 | TOWARDS_ZERO, {0x0400}, 0x7c00},
    {"V_EXP_F32", "gfx1201", MUL_2 | TOWARDS_ZERO, {0x42fe0000}, 0x7f800000},
    {"V_ADD_F32", "gfx1030", CLAMP, {0x7fc00000, 0}, 0},
    {"V_ADD_F32", "gfx1030", CLAMP | NO_DX10_CLAMP, {0x7fc00000, 0}, 0x7fc00000},
    {"V_CVT_PKRTZ_F16_F32", "gfx1201", CLAMP | MUL_2, {0x40000000, 0x33800000}, 0x00014000},

    {"V_CVT_F16_F32", "gfx1201", 0, {0x387fe000}, 0x0400},
    {"V_CVT_F16_F32", "gfx1201", FLUSH, {0x387fe000}, 0},
    {"V_CVT_F16_F32", "gfx1201", FLUSH, {0x387ff000}, 0x0400},
    {"V_EXP_F16", "gfx1201", FP16_OVERFLOW | DIV_2, {0x4c00}, 0x77ff},
    {"V_EXP_F16", "gfx1201", FP16_OVERFLOW, {0x7c00}, 0x7c00},
    {"V_LOG_F16", "gfx1100", FP16_OVERFLOW, {0}, 0xfbff},

    {"V_CVT_PK_FP8_F32", "gfx1201", 0, {0x7fc12345, 0x7f800000}, 0x7fff},
    {"V_CVT_PK_BF8_F32", "gfx1201", FP16_OVERFLOW, {0x7f7fffff, 0x7f800000}, 0x7c7b},
    {"V_CVT_PK_FP8_F32", "gfx942", 0, {0x80000000, 0x3f800000}, 0x4000},
    {"V_CVT_PK_FP8_F32", "gfx942", 0, {0x7fc00000, 0x43780000}, 0x8080},
    {"V_CVT_PK_FP8_F32", "gfx950", FP16_OVERFLOW, {0x7f800000}, .certainty = UNDEFINED},
    {"V_CVT_PK_FP8_F32", "gfx1250", CLAMP, {0x3f800000, 0x47e00000}, 0xfe78},
    {"V_CVT_FLR_I32_F32", "gfx1035", 0, {0xffc00000}, 0x80000000},
    {"V_CVT_FLR_I32_F32", "gfx900", 0, {0x7fc00000}, .certainty = UNDEFINED},

    /* This segment starts after bit 1184 of 2/pi, where 0xfc7b follows. */
    {"V_TRIG_PREOP_F64", "gfx1201", 0, {UINT64_C(1996) << 52, 5}, 0},
    {"V_TRIG_PREOP_F64", "gfx900", 0, {UINT64_C(1996) << 52, 5}, UINT64_C(0xfc7b) << 2},

    {"V_RCP_F32", "gfx1100", 0, {0x3fc00000}, 0x3f2aaaab, APPROXIMATE},
    {"V_RCP_F32", "gfx1100", 0, {0x7f000000}, 0},
    {"V_SQRT_F32", "gfx1100", 0, {0x41100000}, 0x40400000, APPROXIMATE},
    {"V_SQRT_F32", "gfx900", 0, {0xbf800000}, 0xffc00000},
    {"V_EXP_F32", "gfx1100", 0, {0xc2fc0001}, 0},
    {"V_SIN_F32", "gfx1100", 0, {0xff7fffff}, 0},
    {"V_DOT2_F32_F16", "gfx90a", 0, {0x3c01, 0x3c01, 0x4b000000}, 0x4b000001, APPROXIMATE},
    {"V_DOT2_F32_F16", "gfx90a", 0, {0x8001, 0x0400, 0}, .certainty = UNDEFINED},
};

static struct outcome run(const struct quirk *quirk) {
    const struct float_row *row = row_named(quirk->name);
    const unsigned settings = quirk->settings;
    const uint8_t denormals = settings & FLUSH ? 0 : 3;
    const uint8_t rounding = settings & TOWARDS_ZERO ? ROUND_TO_ZERO : ROUND_NEAREST_EVEN;
    struct operation operation = operation_of(row, quirk->target);
    struct lane lane = {0};
    memcpy(lane.sources, quirk->sources, sizeof lane.sources);
    operation.modes = (struct modes){rounding,
                                     rounding,
                                     denormals,
                                     denormals,
                                     !(settings & NO_IEEE),
                                     !(settings & NO_DX10_CLAMP),
                                     settings & FP16_OVERFLOW};
    operation.clamp = settings & CLAMP;
    operation.omod = settings / MUL_2;
    struct outcome outcome = row->function(&operation, &lane);
    if (!strstr(row->flags, "OWN_FINISH"))
        float_finish(&operation, &outcome);
    return outcome;
}

Test(float_quirks, hold_on_each_generation) {
    for (size_t i = 0; i < COUNT_OF(quirks); i++) {
        const struct outcome outcome = run(&quirks[i]);
        const enum certainty certainty = outcome.unknown       ? UNDEFINED
                                         : outcome.approximate ? APPROXIMATE
                                                               : KNOWN;
        cr_expect(certainty == quirks[i].certainty &&
                      (outcome.unknown ? outcome.doubt : outcome.bits == quirks[i].result),
                  "case %zu of %s gives %lx, of certainty %d", i, quirks[i].name, outcome.bits,
                  certainty);
    }
}
