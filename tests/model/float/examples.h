/* Results worked out by hand from the manuals' pseudo-code, or from the rules in docs/floats.md
 * where hardware contradicts it. */
#ifndef TESTS_MODEL_FLOAT_EXAMPLES_H
#define TESTS_MODEL_FLOAT_EXAMPLES_H

#include "model/float/rows.h"

/* f32 values. */
#define ZERO 0x00000000
#define HALF 0x3f000000
#define ONE 0x3f800000
#define TWO 0x40000000
#define THREE 0x40400000
#define FOUR 0x40800000
#define INFINITE 0x7f800000
#define MINUS(bits) ((bits) | 0x80000000)

static const struct example {
    const char *name;
    const char *target;
    uint64_t sources[MOST_SOURCES];
    uint64_t result;
    bool flag; /* read by v_div_fmas, and written by v_div_scale */
} examples[] = {
    {"V_MULLIT_F32", "gfx1030", {TWO, TWO, ONE}, FOUR},
    {"V_MULLIT_F32", "gfx1030", {TWO, TWO, ZERO}, 0xff7fffff},
    {"V_MULLIT_F32", "gfx1030", {TWO, MINUS(INFINITE), ONE}, 0xff7fffff},
    {"V_MULLIT_F32", "gfx1030", {ZERO, INFINITE, ONE}, ZERO},

    /* (1 + 2^-23)(1 - 2^-23) - 1 is -2^-46 fused, and 0 with a rounded product. */
    {"V_FMA_MIX_F32", "gfx1100", {0x3f800001, 0x3f7ffffe, MINUS(ONE)}, 0xa8800000},
    {"V_FMA_MIX_F32_BF16", "gfx1250", {0x3f800001, 0x3f7ffffe, MINUS(ONE)}, 0xa8800000},
    {"V_MAD_MIX_F32", "gfx900", {0x3f800001, 0x3f7ffffe, MINUS(ONE)}, ZERO},
    /* A tie in 16 bits plus 2^-40 goes up when it is rounded once, and to even when twice. */
    {"V_FMA_MIXLO_F16", "gfx1100", {0x3f801000, ONE, 0x2b800000}, 0x3c01},
    {"V_FMA_MIXHI_F16", "gfx1201", {0x3f801000, ONE, 0x2b800000}, 0x3c01},
    {"V_FMA_MIXLO_BF16", "gfx1250", {0x3f808000, ONE, 0x2b800000}, 0x3f81},
    {"V_FMA_MIXHI_BF16", "gfx1250", {0x3f808000, ONE, 0x2b800000}, 0x3f81},
    {"V_MAD_MIXLO_F16", "gfx900", {0x3f801000, ONE, 0x2b800000}, 0x3c00},
    {"V_MAD_MIXHI_F16", "gfx900", {TWO, THREE, ONE}, 0x4700},

    {"S_CVT_HI_F32_F16", "gfx1201", {0x42003c00}, THREE},
    {"V_CVT_PKRTZ_F16_F32", "gfx900", {0x3f801fff, 0xc8000000}, 0xfbff3c00},
    {"S_CVT_PK_RTZ_F16_F32", "gfx1150", {0x3f801fff, INFINITE}, 0x7c003c00},
    {"V_CVT_PK_F16_F32", "gfx950", {0x3f801fff, 0xc8000000}, 0xfc003c01},
    {"V_CVT_PK_BF16_F32", "gfx950", {0x3f808000, 0x3f818000}, 0x3f823f80},
    {"V_PACK_B32_F16", "gfx1100", {0x3c00, 0xc000}, 0xc0003c00},
    {"V_CVT_F32_UBYTE0", "gfx900", {0x04030201}, ONE},
    {"V_CVT_F32_UBYTE1", "gfx900", {0x04030201}, TWO},
    {"V_CVT_F32_UBYTE2", "gfx900", {0x04030201}, THREE},
    {"V_CVT_F32_UBYTE3", "gfx900", {0xff030201}, 0x437f0000},
    {"V_CVT_OFF_F32_I4", "gfx900", {8}, MINUS(HALF)},
    {"V_CVT_OFF_F32_I4", "gfx900", {7}, 0x3ee00000},
    {"V_CVT_PK_I16_F32", "gfx1100", {0xc0300000, INFINITE}, 0x7ffffffe},
    {"V_CVT_PK_U16_F32", "gfx1100", {0xc0300000, INFINITE}, 0xffff0000},
    {"V_CVT_PKNORM_I16_F32", "gfx900", {MINUS(TWO), HALF}, 0x40008001},
    {"V_CVT_PKNORM_U16_F32", "gfx900", {MINUS(TWO), HALF}, 0x80000000},
    {"V_CVT_PKNORM_I16_F16", "gfx900", {0x3c00, 0xb400}, 0xe0007fff},
    {"V_CVT_PKNORM_U16_F16", "gfx900", {0x3c00, 0x3400}, 0x4000ffff},
    {"V_CVT_PK_U8_F32", "gfx1201", {0x43800000, 6, 0x11223344}, 0x11ff3344},
    {"V_CVT_PKACCUM_U8_F32", "gfx900", {THREE, 1, 0x11223344}, 0x11220344},

    /* 2^100 / 1 scales only the denominator, and 1 / 2^127 only it too, but downward. */
    {"V_DIV_SCALE_F32", "gfx1201", {ONE, ONE, 0x71800000}, 0x5f800000, true},
    {"V_DIV_SCALE_F32", "gfx1201", {0x71800000, ONE, 0x71800000}, 0x71800000, true},
    {"V_DIV_SCALE_F32", "gfx1201", {0x7f000000, 0x7f000000, ONE}, 0x5f000000, true},
    {"V_DIV_SCALE_F32", "gfx1201", {THREE, TWO, THREE}, THREE},
    {"V_DIV_SCALE_F64", "gfx1201", {1, 1, 2}, 0x04d0000000000000},
    {"V_DIV_FMAS_F32", "gfx1201", {ONE, ONE, THREE}, FOUR},
    {"V_DIV_FMAS_F32", "gfx1201", {ONE, ONE, THREE}, 0x60800000, true},
    {"V_DIV_FMAS_F64", "gfx1201", {0, 0, 0x3ff0000000000000}, 0x37f0000000000000, true},
    {"V_DIV_FIXUP_F32", "gfx900", {HALF, MINUS(TWO), ONE}, MINUS(HALF)},
    {"V_DIV_FIXUP_F32", "gfx900", {HALF, ZERO, ZERO}, 0xffc00000},
    {"V_DIV_FIXUP_F32", "gfx1201", {0x7fc00000, ONE, MINUS(ONE)}, MINUS(INFINITE)},
    {"V_DIV_FIXUP_F64", "gfx900", {1, 0, 0xbff0000000000000}, 0xfff0000000000000},
    {"V_DIV_FIXUP_F16", "gfx900", {0x3c00, 0x7c01, 0x7d00}, 0x7f00},
    {"V_DIV_FIXUP_LEGACY_F16", "gfx900", {0x3c00, 0xfc00, 0x4000}, 0x8000},

    {"V_CUBEID_F32", "gfx900", {ONE, MINUS(THREE), TWO}, THREE},
    {"V_CUBEID_F32", "gfx900", {TWO, TWO, TWO}, FOUR},
    {"V_CUBESC_F32", "gfx900", {THREE, ONE, TWO}, MINUS(TWO)},
    {"V_CUBESC_F32", "gfx900", {ONE, TWO, MINUS(THREE)}, MINUS(ONE)},
    {"V_CUBETC_F32", "gfx900", {ONE, MINUS(THREE), TWO}, MINUS(TWO)},
    {"V_CUBETC_F32", "gfx900", {THREE, ONE, TWO}, MINUS(ONE)},
    {"V_CUBEMA_F32", "gfx900", {ONE, MINUS(TWO), HALF}, MINUS(FOUR)},
    {"V_TRIG_PREOP_F64", "gfx900", {0, 0}, 0x3fe45f306dc9c882},

    /* 3 * 8 + 8 * 4 - 1, which gfx11 gets wrong in the last place. */
    {"V_DOT2_F32_F16", "gfx1100", {0x48004200, 0x44004800, MINUS(ONE)}, 0x425c0001},
    {"V_DOT2_F32_F16", "gfx1201", {0x48004200, 0x44004800, MINUS(ONE)}, 0x425c0000},
    {"V_DOT2_F32_F16", "gfx1201", {0x7e00, 0x3c00, ONE}, 0xffc00a3d},
    {"V_DOT2C_F32_F16", "gfx90a", {0x48004200, 0x44004800, MINUS(ONE)}, 0x425c0000},
    {"V_DOT2_F32_BF16", "gfx1201", {0x41004040, 0x40804100, MINUS(ONE)}, 0x425c0000},
    {"V_DOT2C_F32_BF16", "gfx950", {0x41004040, 0x40804100, MINUS(ONE)}, 0x425c0000},
    /* 1024 + 1.5 - 2^-24, as rocjitsu's tests report it of both GPUs. */
    {"V_DOT2_F16_F16", "gfx1201", {0x3e006400, 0x3c003c00, 0x8001}, 0x6401},
    {"V_DOT2_F16_F16", "gfx1100", {0x3e006400, 0x3c003c00, 0x8001}, 0x6402},
    {"V_DOT2_BF16_BF16", "gfx1201", {0x41004040, 0x40804100, 0xbf80}, 0x425c},
    /* 0x40 is 2 in both formats; 0x38 is 1 in fp8 and 0.5 in bf8, and 0x3c 1.5 and 1. */
    {"V_DOT4_F32_FP8_FP8", "gfx1201", {0x40000038, 0x4000003c, ONE}, 0x40d00000},
    {"V_DOT4_F32_FP8_BF8", "gfx1201", {0x40000038, 0x4000003c, ONE}, 0x40c00000},
    {"V_DOT4_F32_BF8_FP8", "gfx1201", {0x40000038, 0x4000003c, ONE}, 0x40b80000},
    {"V_DOT4_F32_BF8_BF8", "gfx1201", {0x40000038, 0x4000003c, ONE}, 0x40b00000},
};

#endif
