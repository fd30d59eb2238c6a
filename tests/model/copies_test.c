/* When a load into LDS lands, and gfx120x's transposing loads. coverage/worked.h has what each
 * such load moves. */
#include "support/probes.h"

struct copy_case {
    const char *settings, *body;
    unsigned lane;
    const char *row;
};

static void check_cases(const struct copy_case *cases, size_t count) {
    for (const struct copy_case *each = cases; each < cases + count; each++) {
        const char *const got = hex_row(run_on_model(each->settings, each->body, NULL), each->lane);
        cr_expect_str_eq(got, each->row, "%s: %s gives %s", each->settings, each->body, got);
    }
}

#define UNDEFINED "\?\?\?\?\?\?\?\?"
#define M0 "s_mov_b32 m0, 64 / v_lshlrev_b32 v3, 2, v0 / "
#define READ " / s_waitcnt vmcnt(0) / ds_read_b32 v10, v3 "
#define ASYNC "global_load_async_to_lds_b64 v2, v1, s[4:5] offset:8 / "

/* The instruction's offset moves both addresses. */
Test(copies, land_in_lds_at_a_wait) {
    static const struct copy_case cases[] = {
        {"target=gfx942", M0 "global_load_lds_dword v1, s[4:5] offset:4" READ "offset:68", 5,
         "b0000005"},
        {"target=gfx900", M0 "global_load_dword v1, s[4:5] lds" READ "offset:64", 63, "a000003f"},
        {"target=gfx950", M0 "global_load_lds_dwordx3 v1, s[4:5]" READ "offset:64", 7, UNDEFINED},
        {"target=gfx1250", ASYNC "s_wait_asynccnt 0 / ds_load_b64 v[10:11], v2 offset:8", 3,
         "c0000003 d0000003"},
    };
    check_cases(cases, COUNT_OF(cases));
}

Test(copies, are_undefined_when_used_early) {
    static const struct copy_case cases[] = {
        {"target=gfx942", M0 "global_load_lds_dword v1, s[4:5] / ds_read_b32 v10, v3 offset:64", 5,
         UNDEFINED},
        {"target=gfx942",
         M0 "global_load_lds_dword v1, s[4:5] / ds_write_b32 v3, v5 offset:64" READ "offset:64", 5,
         UNDEFINED},
        {"target=gfx942",
         M0
         "global_load_lds_dword v1, s[4:5] / s_mov_b32 m0, 320 / s_nop 0 / global_load_lds_dword "
         "v1, s[4:5] / s_waitcnt vmcnt(1) / ds_read2_b32 v[10:11], v3 offset0:16 offset1:80",
         5, "a0000005 " UNDEFINED},
        {"target=gfx1250",
         "global_load_async_to_lds_b32 v2, v1, s[4:5] / global_load_async_to_lds_b128 v1, v1, "
         "s[4:5] / s_wait_idle / ds_load_b32 v10, v2",
         1, UNDEFINED},
        {"target=gfx1250", ASYNC "s_wait_loadcnt 0 / ds_load_b32 v10, v2 offset:8", 3, UNDEFINED},
    };
    check_cases(cases, COUNT_OF(cases));
    assert_contains(notes_of(run_on_model(cases[0].settings, cases[0].body, NULL)), "line 3");
}

/* Lane 8 gets the first element at each address of lanes 8 to 15. */
Test(copies, gfx120x_transposes_in_both_wave_sizes) {
    static const struct copy_case cases[] = {
        {"target=gfx1201", "global_load_tr_b128 v[10:13], v1, s[4:5] / s_wait_loadcnt 0", 8,
         "00090008 000b000a 000d000c 000f000e"},
        {"target=gfx1201 wave=64", "global_load_tr_b128 v[10:11], v1, s[4:5] / s_wait_loadcnt 0", 8,
         "00090008 000b000a"},
        {"target=gfx1201 wave=64", "global_load_tr_b128 v[10:11], v1, s[4:5] / s_wait_loadcnt 0",
         40, "000d000c 000f000e"},
    };
    check_cases(cases, COUNT_OF(cases));
}
