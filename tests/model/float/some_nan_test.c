/* On gfx9 only a NaN's bits are undefined, and not that it is one. */
#include "model/expect.h"

static void gives(const char *body, const char *expected, const char *note) {
    const char *const whole = format_text("v_sub_f32 v8, v4, v4 / %s", body);
    expect_row(run_on_model("target=gfx942", whole, "inf 2.0 0"), whole, 0, expected, note);
}

#define SHOW_VCC " / v_cndmask_b32 v10, 0, 1, vcc"

Test(float_some_nan, what_asks_only_whether_it_is_a_nan_is_known) {
    gives("v_cmp_u_f32 vcc, v8, v8" SHOW_VCC, "00000001", "");
    gives("v_mov_b32 v9, v8 / v_mul_f32 v9, v9, v5 / v_cmp_lt_f32 vcc, v9, v5" SHOW_VCC, "00000000",
          "");
    gives("v_cmp_class_f32 vcc, v8, 3" SHOW_VCC, "00000001", "");
    gives("v_max_f32 v10, v8, v5", "40000000", "");
    gives("v_cvt_i32_f32 v10, v8", "00000000", "");
    gives("v_add_f32 v10, v8, v5 clamp", "00000000", "");
    gives("v_div_fixup_f32 v10, v8, v5, v5", "7f800000", "");
}

Test(float_some_nan, its_bits_stay_undefined) {
    gives("v_mov_b32 v10, v8", "????????", "line 1 gives a NaN");
    gives("v_max_f32 v10, v8, v8", "????????", "gives a NaN");
    gives("v_div_fixup_f32 v10, v5, v8, v5", "????????", "gives a NaN");
    gives("v_ashrrev_i32 v9, 1, v8 / v_cmp_u_f32 vcc, v9, v9" SHOW_VCC, "000000??", "gives a NaN");
}

Test(float_some_nan, a_quotient_does_not_reach_a_special_division) {
    gives("v_div_fixup_f32 v10, v30, v5, v6", "00000000", "");
}
