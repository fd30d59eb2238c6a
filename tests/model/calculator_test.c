/* The calculator, on which cop banks --in and lint work out addresses. */
#include "isa/parse.h"
#include "model/calculator.h"
#include "support/llvm.h"

#include <fenv.h>

static void set_all_lanes(struct calculator *calculator, unsigned code, uint32_t value) {
    struct contents contents = {{0}};
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        contents.values[lane] = value;
    calculator_set(calculator, code, &contents);
}

/* 1 + 2^-25 is nearest to 1. */
Test(calculator, rounds_as_the_descriptor_says_whatever_the_host_does) {
    const struct isa isa = {target_named("gfx1100"), 32};
    struct calculator *const calculator = calculator_new(
        &(struct target_id){isa.target}, &(struct descriptor){.properties = PROPERTY_WAVE32});
    struct contents sum;
    struct insn insn;
    cop_message error;
    cr_assert(insn_from_text(isa, "v_add_f32 v2, v0, v1", &insn, &error));
    cr_assert(calculator_choose(calculator, &insn));
    set_all_lanes(calculator, REG_EXEC, UINT32_MAX);
    set_all_lanes(calculator, REG_V0, 0x3f800000);
    set_all_lanes(calculator, REG_V0 + 1, 0x33000000);
    fesetround(FE_UPWARD);
    calculator_run(calculator);
    calculator_get(calculator, REG_V0 + 2, &sum);
    calculator_free(calculator);
    cr_expect_eq(sum.values[0], 0x3f800000);
    cr_expect_eq(fegetround(), FE_UPWARD);
}
