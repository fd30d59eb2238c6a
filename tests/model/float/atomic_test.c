/* The float atomics: the adder against MPFR, and the manuals' table of denormal rules. */
#include "model/float/atomic.h"
#include "support/probes.h"
#include "support/reference_float.h"

#include <fenv.h>

static const struct target *target_named(const char *name) {
    struct target_id id;
    cr_assert(target_id_parse(name, &id, NULL));
    return id.target;
}

Test(float_atomics, sums_round_to_nearest_even) {
    uint64_t seed = 3;
    MPFR_DECL_INIT(exact, EXACT_PRECISION);
    for (enum float_type type = FLOAT_F64; type <= FLOAT_BF16; type++) {
        const struct float_atomic atomic = {target_named("gfx942"), FLOAT_ATOMIC_ADD, type,
                                            KEEP_DENORMALS, true};
        for (int i = 0; i < 50000; i++) {
            const uint64_t old = awkward_float(&seed, type, 0);
            const uint64_t data = awkward_float(&seed, type, old);
            mpfr_set_d(exact, reference_value(type, old), MPFR_RNDN);
            mpfr_add_d(exact, exact, reference_value(type, data), MPFR_RNDN);
            if (!reference_matches(type, float_atomic_apply(&atomic, old, data, 0).bits,
                                   reference_round(type, exact, (struct rounding){0})))
                cr_assert_fail("%lx + %lx in format %d", old, data, type);
        }
    }
}

/* From the chapter "Float Memory Atomics" of each manual. Memory holds 1 and the data is 2. */
Test(float_atomics, memory_has_denormal_rules_of_its_own) {
    static const struct {
        const char *target;
        enum float_atomic_kind kind;
        enum float_type type;
        unsigned mode;
        uint64_t expected;
    } cases[] = {
        {"gfx90a", FLOAT_ATOMIC_ADD, FLOAT_F32, 3, 0},
        {"gfx90a", FLOAT_ATOMIC_ADD, FLOAT_F16, 0, 3},
        {"gfx90a", FLOAT_ATOMIC_ADD, FLOAT_F64, 0, 3},
        {"gfx90a", FLOAT_ATOMIC_MAX, FLOAT_F64, 0, 2},
        {"gfx1100", FLOAT_ATOMIC_MAX, FLOAT_F32, 3, 2},
        {"gfx1201", FLOAT_ATOMIC_ADD, FLOAT_F32, 0, 3},
        {"gfx1201", FLOAT_ATOMIC_MIN, FLOAT_F32, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct float_atomic atomic = {target_named(cases[i].target), cases[i].kind,
                                            cases[i].type, cases[i].mode};
        const struct float_update update = float_atomic_apply(&atomic, 1, 2, 0);
        cr_expect(update.bits == cases[i].expected && !update.disputed, "case %zu", i);
    }
}

/* llc 22 takes these for exact: it gives global_atomic_add_f32 for an atomicrmw that must keep
 * denormals, and on gfx90a a loop. The RDNA3.5 manual, 13.2, has the operands flushed. */
Test(float_atomics, a_denormal_sum_in_memory_is_disputed_where_llvm_and_the_manual_differ) {
    static const char *const names[] = {"gfx942", "gfx950", "gfx1100", "gfx1151"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct float_atomic atomic = {target_named(names[i]), FLOAT_ATOMIC_ADD, FLOAT_F32, 3};
        const struct float_update absorbed = float_atomic_apply(&atomic, 1, 0x3f800000, 0);
        cr_expect(float_atomic_apply(&atomic, 1, 2, 0).disputed, "%s", names[i]);
        cr_expect(absorbed.bits == 0x3f800000 && !absorbed.disputed, "%s", names[i]);
    }
}

Test(float_atomics, the_hosts_rounding_mode_changes_nothing) {
    fesetround(FE_UPWARD);
    cr_assert_str_eq(
        hex_row(run_on_model("target=gfx942",
                             "v_mov_b32 v11, 0.7 / v_mov_b32 v12, v6 / ds_write_b32 v1, v4 / "
                             "ds_add_f32 v1, v5 / ds_read_b32 v10, v1",
                             "1.0 0x33800000 0.7"),
                0),
        "3f800000 3f333333 3f333333");
}
