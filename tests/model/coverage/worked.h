/* Results worked out by hand from the manuals, for the instructions that fit no formula. */
#ifndef TESTS_MODEL_COVERAGE_WORKED_H
#define TESTS_MODEL_COVERAGE_WORKED_H

#include "model/coverage/machines.h"

#include <stdio.h>

/* A star marks the lines that a case judges. Without rows, lane L has 0xa0000000 + L in v4,
 * 0xb0000000 + L in v5, and so on. */
struct worked {
    const char *target;
    const char *body;
    size_t row;
    const char *expected;
    const char *rows;
    unsigned wave; /* 0 for the target's usual one */
};

#define TAKEN(setup, branch)                                                                       \
    setup " / *" branch " end / v_mov_b32 v10, 1 / end: v_mov_b32 v11, 2", 0, "00000000 00000002"
#define NOT_TAKEN(setup, branch)                                                                   \
    setup " / *" branch " end / v_mov_b32 v10, 1 / end: s_nop 0", 0, "00000001"
#define FORK                                                                                       \
    "s_mov_b32 s10, 0 / s_mov_b64 s[8:9], 3 / *s_cbranch_i_fork s[8:9], taken / v_mov_b32 v10, 1 " \
    "/ s_branch end / "                                                                            \
    "taken: v_mov_b32 v10, 2 / end: *s_cbranch_join s10"
#define SHOW(register) " / v_mov_b32 v10, " register
#define EIGHT_ROWS "0 / 0 / 0 / 0 / 0 / 0 / 0 / 0 / "
#define TWO_WAVES EIGHT_ROWS EIGHT_ROWS EIGHT_ROWS EIGHT_ROWS "32"
/* Lane 0 of each wave reads what the other wave stored, which is defined only after a barrier. */
#define MEET(barrier)                                                                              \
    "ds_store_b32 v1, v4 / s_wait_dscnt 0 / " barrier                                              \
    " / v_xor_b32 v3, 512, v1 / ds_load_b32 v10, v3 / s_wait_dscnt 0"
#define NAMED_BARRIER                                                                              \
    "s_mov_b32 m0, 0x20000 / *s_barrier_init 1 / *s_barrier_join 1 / s_barrier_signal -1 / "       \
    "s_barrier_wait -1"
/* Memory holds the row, and the second operand is its last two words. */
#define SRC2(name, expected, rows)                                                                 \
    {"gfx900",                                                                                     \
     "ds_write_b128 v1, v[4:7] / *ds_" name                                                        \
     " v1 offset:2 / ds_read_b64 v[10:11], v1 / s_waitcnt 0",                                      \
     0, expected, rows}
/* A transposing load from memory must match the one from LDS. */
#define TRANSPOSE(name, last)                                                                      \
    {"gfx1250",                                                                                    \
     "v_mul_lo_u32 v4, v4, 0x9e3779b1 / v_mul_lo_u32 v5, v5, v4 / v_mul_lo_u32 v6, v6, v5 / "      \
     "ds_store_b128 v1, v[4:7] / global_store_b128 v2, v[4:7], s[6:7] / s_wait_storecnt_dscnt 0 "  \
     "/ "                                                                                          \
     "ds_load_" name " v[28:" #last                                                                \
     "], v1 / s_wait_dscnt 0 / v_mov_b32 v10, v28 / v_mov_b32 v11, v" #last                        \
     " / *global_load_" name " v[28:" #last "], v2, s[6:7] / s_wait_loadcnt 0 / "                  \
     "v_xor_b32 v10, v10, v28 / v_xor_b32 v11, v11, v" #last,                                      \
     21, "00000000 00000000"}
/* Lane 5 loads from this offset in its row, and reads the word that the load left in LDS. */
#define INTO_LDS(size, offset, stride, expected)                                                   \
    {"gfx950",                                                                                     \
     "s_mov_b32 m0, 0 / v_add_u32 v8, " #offset ", v1 / *global_load_lds_" size                    \
     " v8, s[4:5] / s_waitcnt 0 / v_mul_u32_u24 v3, " #stride                                      \
     ", v0 / ds_read_b32 v10, v3 / s_waitcnt 0",                                                   \
     5, expected}
#define ASYNC_INTO_LDS(size, last_byte, expected)                                                  \
    {"gfx1250",                                                                                    \
     "*global_load_async_to_lds_" size                                                             \
     " v2, v1, s[4:5] / s_wait_asynccnt 0 / ds_load_u8 v10, v2 offset:" #last_byte                 \
     " / ds_load_u8 v11, v2 offset:" #last_byte "+1 / s_wait_dscnt 0",                             \
     5, expected " 000000??"}
#define FLOATS "2.0 3.0 4.0 0x40004000"
#define DUAL(target, half, expected, rows)                                                         \
    {target, "v_mov_b32 v10, v6 / s_mov_b32 vcc_lo, 1 / *v_dual_mov_b32 v11, 0 :: v_dual_" half,   \
     0, expected " 00000000", rows}
#define DUAL_FIRST(half, expected, rows)                                                           \
    {"gfx1250", "*v_dual_" half " :: v_dual_mov_b32 v13, 0", 0, expected " 00000000 00000000", rows}

/* clang-format off */
static const struct worked worked_cases[] = {
    {"gfx900", FORK, 1, "00000002"},
    {"gfx900", FORK, 2, "00000001"},
    {"gfx900", "s_mov_b64 s[8:9], -1 / s_getpc_b64 s[10:11] / s_add_u32 s10, s10, 16 / s_addc_u32 s11, s11, 0 / "
               "*s_cbranch_g_fork s[8:9], s[10:11] / v_mov_b32 v10, 1 / v_mov_b32 v11, 2", 0, "00000000 00000002"},
    /* Registers by number. */
    {"gfx900", "s_mov_b32 s22, 7 / s_mov_b32 m0, 2 / s_nop 0 / *s_movrels_b32 s12, s20" SHOW("s12"), 0, "00000007"},
    {"gfx1030", "s_mov_b64 s[22:23], -2 / s_mov_b32 m0, 2 / *s_movrels_b64 s[12:13], s[20:21]" SHOW("s13"), 0, "ffffffff"},
    {"gfx1100", "s_mov_b32 m0, 2 / *s_movreld_b32 s20, 7" SHOW("s22"), 0, "00000007"},
    {"gfx1201", "s_mov_b32 m0, 2 / *s_movreld_b64 s[20:21], -2" SHOW("s23"), 0, "ffffffff"},
    {"gfx1030", "s_mov_b32 s17, 7 / s_mov_b32 m0, 0x14000a / *s_movrelsd_2_b32 s5, s7" SHOW("s25"), 0, "00000007"},
    {"gfx1030", "s_mov_b32 m0, 2 / *v_movrels_b32 v10, v4", 1, "c0000001"},
    {"gfx1100", "s_mov_b32 m0, 2 / *v_movreld_b32 v8, v4 / v_mov_b32 v11, 0", 1, "a0000001 00000000"},
    {"gfx1201", "s_mov_b32 m0, 2 / *v_movrelsd_b32 v8, v4 / v_mov_b32 v11, 0", 1, "c0000001 00000000"},
    {"gfx1030", "s_mov_b32 m0, 0x20001 / *v_movrelsd_2_b32 v8, v4 / v_mov_b32 v11, 0", 1, "b0000001 00000000"},
    {"gfx1030", "s_mov_b32 m0, 0x20001 / *v_swaprel_b32 v8, v4 / v_mov_b32 v11, v5", 1, "b0000001 00000000"},
    {"gfx900", "s_mov_b32 m0, 0 / *s_set_gpr_idx_on 1, gpr_idx(SRC0) / v_mov_b32 v10, v4 / *s_set_gpr_idx_idx 2 / v_mov_b32 v11, v4 / *s_set_gpr_idx_mode gpr_idx(DST) / v_mov_b32 v10, v4 / *s_set_gpr_idx_off / v_mov_b32 v13, v7", 0, "b0000000 c0000000 a0000000 d0000000"},
    {"gfx1250", "*s_set_vgpr_msb 0 / v_mov_b32 v10, v4", 0, "a0000000"},
    {"gfx90a", "*v_accvgpr_write_b32 a1, v4 / *v_accvgpr_mov_b32 a2, a1 / *v_accvgpr_read_b32 v10, a2", 3, "a0000003"},

    /* Lanes. */
    {"gfx1100", "s_mov_b32 exec_lo, 12 / *v_readfirstlane_b32 s12, v4 / s_mov_b32 exec_lo, -1" SHOW("s12"), 0, "a0000002"},
    {"gfx900", "*v_readlane_b32 s12, v4, 41" SHOW("s12"), 0, "a0000029"},
    {"gfx1030", "*v_writelane_b32 v10, 9, 35", 3, "00000009"},
    {"gfx1030", "s_mov_b32 s12, 0x500 / *v_permlane16_b32 v10, v4, s12, 0", 18, "a0000015"},
    {"gfx1100", "s_mov_b32 s12, 0x500 / *v_permlanex16_b32 v10, v4, 0, s12", 26, "a0000005"},
    {"gfx1201", "v_xor_b32 v8, 3, v0 / *v_permlane16_var_b32 v10, v4, v8 / *v_permlanex16_var_b32 v11, v4, v8", 17, "a0000012 a0000002"},
    {"gfx1100", "*v_permlane64_b32 v10, v4", 35, "a0000003", .wave = 64},
    {"gfx1250", "*v_permlane_bcast_b32 v10, v4, 11, 8 / *v_permlane_xor_b32 v11, v4, 6, 8", 17, "a0000013 a0000017"},
    {"gfx1250", "*v_permlane_up_b32 v10, v4, 2, 8 / *v_permlane_down_b32 v11, v4, 2, 8", 17, "a0000011 a0000013"},
    {"gfx1250", "*v_permlane_up_b32 v10, v4, 2, 8 / *v_permlane_down_b32 v11, v4, 2, 8", 22, "a0000014 a0000016"},
    {"gfx950", "v_mov_b32 v10, v4 / v_mov_b32 v11, v5 / *v_permlane16_swap_b32 v10, v11", 49, "b0000021 b0000031"},
    {"gfx950", "v_mov_b32 v10, v4 / v_mov_b32 v11, v5 / *v_permlane32_swap_b32 v10, v11", 1, "a0000001 a0000021"},
    {"gfx900", "v_mov_b32 v10, v4 / *v_swap_b32 v10, v11", 1, "00000000 a0000001"},
    {"gfx1100", "v_mov_b32 v10, v4 / *v_swap_b16 v10.h, v11.l", 1, "00000001 0000a000"},

    /* Wide results. Index 15 chooses the top of the first source, and 0 the bottom of the second. */
    {"gfx1250", "*v_perm_pk16_b4_u4 v[10:11], v4, v5, v[6:7]", 0, "5555565a a5555555", "0xa0000000 0x65 0x10f 0xf0000000"},
    {"gfx1250", "v_mov_b32 v8, 15 / v_mov_b32 v9, 0 / *v_perm_pk16_b6_u4 v[10:12], v6, v[4:5], v[8:9]", 0, "4104107f 10410410 04104104", "1 0 0xfc000000"},
    {"gfx1250", "v_mov_b32 v8, 0x1f / v_mov_b32 v9, 0 / *v_perm_pk16_b8_u4 v[10:13], v[6:7], v[4:5], v[8:9]", 0, "010102ab 01010101 01010101 01010101", "0x201 0 0 0xab000000"},
    {"gfx1030", "v_mov_b32 v14, 16 / *v_mqsad_u32_u8 v[10:13], v[4:5], v6, v[14:17]", 0, "00000012 00000004 00000006 00000008 00000010", "0x04030201 0x08070605 0x00010001"},

    /* The halves of VOPD. */
    DUAL("gfx1100", "cndmask_b32 v10, v4, v5", "40400000", FLOATS),
    DUAL("gfx1100", "add_nc_u32 v10, v4, v5", "00000005", "2 3"),
    DUAL("gfx1100", "and_b32 v10, v4, v5", "00000002", "6 3"),
    DUAL("gfx1100", "lshlrev_b32 v10, v4, v5", "0000000c", "2 3"),
    DUAL("gfx1250", "sub_nc_u32 v10, v4, v5", "ffffffff", "2 3"),
    DUAL("gfx1250", "lshrrev_b32 v10, v4, v5", "3ffffffe", "2 -8"),
    DUAL("gfx1250", "ashrrev_i32 v10, v4, v5", "fffffffe", "2 -8"),
    DUAL("gfx1250", "max_i32 v10, v4, v5", "00000002", "2 -8"),
    DUAL("gfx1250", "min_i32 v10, v4, v5", "fffffff8", "2 -8"),
    DUAL("gfx1250", "bitop2_b32 v10, v4, v5 bitop3:0x10", "00000004", "6 3"),
    DUAL("gfx1100", "add_f32 v10, v4, v5", "40a00000", FLOATS),
    DUAL("gfx1100", "sub_f32 v10, v4, v5", "bf800000", FLOATS),
    DUAL("gfx1100", "subrev_f32 v10, v4, v5", "3f800000", FLOATS),
    DUAL("gfx1100", "mul_f32 v10, v4, v5", "40c00000", FLOATS),
    DUAL("gfx1100", "mul_dx9_zero_f32 v10, v4, v5", "00000000", "0 inf"),
    DUAL("gfx1100", "fmac_f32 v10, v4, v5", "41200000", FLOATS),
    DUAL("gfx1250", "fma_f32 v10, v4, v5, v6", "41200000", FLOATS),
    DUAL("gfx1100", "fmaak_f32 v10, v4, v5, 0x41000000", "41600000", FLOATS),
    DUAL("gfx1100", "fmamk_f32 v10, v4, 0x41000000, v5", "41980000", FLOATS),
    DUAL("gfx1100", "max_f32 v10, v4, v5", "40400000", FLOATS),
    DUAL("gfx1100", "min_f32 v10, v4, v5", "40000000", FLOATS),
    DUAL("gfx1201", "max_num_f32 v10, v4, v5", "40400000", FLOATS),
    DUAL("gfx1201", "min_num_f32 v10, v4, v5", "40000000", FLOATS),
    DUAL("gfx1100", "dot2acc_f32_f16 v10, v7, v7", "41400000", FLOATS),
    DUAL("gfx1201", "dot2acc_f32_bf16 v10, v5, v7", "41200000", FLOATS),
    DUAL_FIRST("add_f64 v[10:11], v[4:5], v[6:7]", "00000000 40140000", "2.0f64 3.0f64"),
    DUAL_FIRST("mul_f64 v[10:11], v[4:5], v[6:7]", "00000000 40180000", "2.0f64 3.0f64"),
    DUAL_FIRST("fma_f64 v[10:11], v[4:5], v[6:7], v[4:5]", "00000000 40200000", "2.0f64 3.0f64"),
    DUAL_FIRST("max_num_f64 v[10:11], v[4:5], v[6:7]", "00000000 40080000", "2.0f64 3.0f64"),
    DUAL_FIRST("min_num_f64 v[10:11], v[4:5], v[6:7]", "00000000 40000000", "2.0f64 3.0f64"),

    /* Control flow. */
    {"gfx900", TAKEN("s_nop 0", "s_branch")},
    {"gfx1030", TAKEN("s_cmp_eq_u32 0, 1", "s_cbranch_scc0")},
    {"gfx1030", NOT_TAKEN("s_cmp_eq_u32 1, 1", "s_cbranch_scc0")},
    {"gfx1100", TAKEN("s_cmp_eq_u32 1, 1", "s_cbranch_scc1")},
    {"gfx1100", NOT_TAKEN("s_cmp_eq_u32 0, 1", "s_cbranch_scc1")},
    {"gfx1201", TAKEN("s_mov_b32 vcc_lo, 0", "s_cbranch_vccz")},
    {"gfx1201", NOT_TAKEN("s_mov_b32 vcc_lo, 8", "s_cbranch_vccz")},
    {"gfx900", TAKEN("s_lshl_b64 vcc, 1, 40", "s_cbranch_vccnz")},
    {"gfx900", NOT_TAKEN("s_mov_b64 vcc, 0", "s_cbranch_vccnz")},
    {"gfx1030", TAKEN("s_nop 0", "s_cbranch_execnz")},
    {"gfx1030", NOT_TAKEN("s_nop 0", "s_cbranch_execz")},
    {"gfx1030", "s_mov_b32 s12, 1 / s_mov_b32 exec_lo, 0 / *s_cbranch_execz end / s_mov_b32 s12, 2 / end: s_mov_b32 exec_lo, -1" SHOW("s12"), 0, "00000001"},
    {"gfx900", NOT_TAKEN("s_nop 0", "s_cbranch_cdbgsys")},
    {"gfx900", NOT_TAKEN("s_nop 0", "s_cbranch_cdbguser")},
    {"gfx900", NOT_TAKEN("s_nop 0", "s_cbranch_cdbgsys_or_user")},
    {"gfx900", NOT_TAKEN("s_nop 0", "s_cbranch_cdbgsys_and_user")},
    {"gfx1030", "*s_getpc_b64 s[12:13] / s_add_u32 s12, s12, 16 / s_addc_u32 s13, s13, 0 / *s_setpc_b64 s[12:13] / v_mov_b32 v10, 1 / v_mov_b32 v11, 2", 0, "00000000 00000002"},
    {"gfx900", "*s_call_b64 s[12:13], 2 / v_mov_b32 v10, v11 / s_branch 2 / v_mov_b32 v11, 2 / *s_swappc_b64 s[14:15], s[12:13] / s_sub_u32 s14, s14, s12 / v_mov_b32 v12, s14", 0, "00000002 00000002 00000010"},
    {"gfx1250", "*s_add_pc_i64 4 / v_mov_b32 v10, 1 / v_mov_b32 v11, 2", 0, "00000000 00000002"},
    {"gfx1030", "s_mov_b32 s13, 0 / *s_subvector_loop_begin s12, 3 / s_add_u32 s13, s13, 1 / v_mov_b32 v10, s13 / *s_subvector_loop_end s12, -3 / v_mov_b32 v11, s13", 40, "00000002 00000002", .wave = 64},
    {"gfx900", "*s_setvskip 1, 0 / v_mov_b32 v10, 1 / s_setvskip 1, 1 / v_mov_b32 v11, 2", 0, "00000000 00000002"},
    {"gfx1030", "v_readfirstlane_b32 s12, v0 / s_cmp_eq_u32 s12, 0 / s_cbranch_scc1 1 / *s_endpgm / *s_barrier / v_mov_b32 v10, 1", 0, "00000001", TWO_WAVES},

    {"gfx1100", "v_readfirstlane_b32 s12, v0 / s_cmp_eq_u32 s12, 0 / s_cbranch_scc1 2 / *s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) / s_endpgm / v_mov_b32 v10, 1", 0, "00000001", TWO_WAVES},

    /* Barriers. A state has 1 in bit 0, the members from bit 4, and the signals from bit 16. */
    {"gfx1201", MEET("*s_barrier_signal -1 / *s_barrier_wait -1"), 0, "00000020", TWO_WAVES},
    {"gfx1250", NAMED_BARRIER " / " MEET("s_barrier_signal 1 / s_barrier_wait 1"), 0, "00000020", TWO_WAVES},
    {"gfx1250", NAMED_BARRIER " / *s_get_barrier_state s12, 1 / s_wait_kmcnt 0 / v_and_b32 v10, 0xffffff, s12", 0, "00000021", TWO_WAVES},
    {"gfx1250", NAMED_BARRIER " / v_cmp_eq_u32 vcc_lo, 0, v0 / s_cbranch_vccz end / s_cmp_eq_u32 0, 0 / *s_barrier_leave / s_wait_kmcnt 0 / s_cselect_b32 s12, 1, 2" SHOW("s12") " / end: s_nop 0", 0, "00000002", TWO_WAVES},
    {"gfx1201", "s_cmp_eq_u32 0, 1 / *s_barrier_signal_isfirst -1 / s_barrier_wait -1 / s_cselect_b32 s12, 1, 2" SHOW("s12"), 0, "00000002"},

    /* Loads into LDS, and blocks, which move the registers that M0 names. */
    INTO_LDS("ubyte", 3, 4, "000000a0"),
    INTO_LDS("sbyte", 3, 4, "ffffffa0"),
    INTO_LDS("ushort", 2, 4, "0000a000"),
    INTO_LDS("sshort", 2, 4, "ffffa000"),
    INTO_LDS("dword", 4, 4, "b0000005"),
    INTO_LDS("dwordx3", 4, 16, "b0000005"),
    INTO_LDS("dwordx4", 0, 4, "b0000001"),
    ASYNC_INTO_LDS("b8", 0, "00000005"),
    ASYNC_INTO_LDS("b32", 3, "000000a0"),
    ASYNC_INTO_LDS("b64", 7, "000000b0"),
    ASYNC_INTO_LDS("b128", 15, "000000d0"),
    {"gfx1201", "s_mov_b32 m0, 2 / *global_load_block v[10:41], v1, s[4:5] / s_wait_loadcnt 0", 2, "00000000 b0000002 00000000"},
    {"gfx1201", "s_mov_b32 m0, 2 / *global_store_block v1, v[6:37], s[4:5] / s_wait_storecnt 0 / global_load_b64 v[10:11], v1, s[4:5] / s_wait_loadcnt 0", 2, "a0000002 d0000002"},

    /* The DS instructions that no published record has. */
    {"gfx900", "v_mov_b32 v10, v4 / *ds_nop", 0, "a0000000"},
    {"gfx950", "ds_write_b32 v1, v4 / *ds_pk_add_bf16 v1, v5 / ds_read_b32 v10, v1 / s_waitcnt 0", 0, "40a04040", "0x40003f80 0x40404000"},
    {"gfx1030", "ds_write_b64 v1, v[4:5] / *ds_condxchg32_rtn_b64 v[12:13], v1, v[6:7] / ds_read_b64 v[10:11], v1 / s_waitcnt 0", 0, "00000007 00000002 00000001 00000002", "1 2 0x80000007 9"},
    {"gfx1250", "s_mov_b32 exec_lo, 1 / ds_store_b64 v1, v[4:5] / *ds_atomic_barrier_arrive_rtn_b64 v[12:13], v1, v[6:7] / ds_load_b32 v10, v1 / s_wait_dscnt 0", 0, "00000003 00000000 00000005 00000009", "5 9 2 0"},
    {"gfx1250", "s_mov_b32 exec_lo, 1 / ds_store_b64 v1, v[4:5] / s_wait_dscnt 0 / *ds_atomic_async_barrier_arrive_b64 v1 / s_wait_asynccnt 0 / ds_load_b32 v10, v1 / s_wait_dscnt 0", 0, "00000004", "5 9"},
    /* In a group of 16 lanes, lane i gets element i of each lane's 16 in turn. */
    {"gfx950", "v_lshlrev_b32 v4, 4, v0 / ds_write_b128 v1, v[4:7] / *ds_read_b64_tr_b4 v[10:11], v1 / s_waitcnt 0", 1, "76543210 fedcba98"},
    {"gfx950", "v_mov_b32 v4, v0 / ds_write_b128 v1, v[4:7] / *ds_read_b96_tr_b6 v[10:12], v1 / s_waitcnt 0", 0, "440c2040 a2481c61 3ce34c2c"},
    TRANSPOSE("tr4_b64", 29),
    TRANSPOSE("tr6_b96", 30),
    TRANSPOSE("tr8_b64", 29),
    TRANSPOSE("tr16_b128", 31),
    SRC2("add_src2_u32", "0000000e 00000001", "9 1 5 2"),
    SRC2("sub_src2_u32", "00000004 00000001", "9 1 5 2"),
    SRC2("rsub_src2_u32", "fffffffc 00000001", "9 1 5 2"),
    SRC2("inc_src2_u32", "00000000 00000001", "9 1 5 2"),
    SRC2("dec_src2_u32", "00000005 00000001", "9 1 5 2"),
    SRC2("and_src2_b32", "00000001 00000001", "9 1 5 2"),
    SRC2("min_src2_f32", "c0400000 00000000", "-2.0 0 -3.0 0"),
    SRC2("max_src2_f32", "c0000000 00000000", "-3.0 0 -2.0 0"),
    SRC2("add_src2_f32", "40a00000 00000000", "2.0 0 3.0 0"),
    SRC2("add_src2_u64", "00000004 00000004", "-1 1 5 2"),
    SRC2("sub_src2_u64", "00000004 ffffffff", "9 1 5 2"),
    SRC2("rsub_src2_u64", "fffffffc 00000000", "9 1 5 2"),
    SRC2("inc_src2_u64", "0000000a 00000001", "9 1 5 2"),
    SRC2("dec_src2_u64", "00000008 00000001", "9 1 5 2"),
    SRC2("min_src2_i64", "00000005 fffffffe", "9 1 5 -2"),
    SRC2("max_src2_i64", "00000005 00000002", "9 -1 5 2"),
    SRC2("min_src2_u64", "00000005 00000002", "9 -1 5 2"),
    SRC2("max_src2_u64", "00000005 fffffffe", "9 1 5 -2"),
    SRC2("and_src2_b64", "00000001 00000002", "9 3 5 6"),
    SRC2("or_src2_b64", "0000000d 00000007", "9 3 5 6"),
    SRC2("xor_src2_b64", "0000000c 00000005", "9 3 5 6"),
    SRC2("write_src2_b64", "00000005 00000006", "9 3 5 6"),
    SRC2("min_src2_f64", "00000000 c0080000", "-2.0f64 -3.0f64"),
    SRC2("max_src2_f64", "00000000 c0000000", "-3.0f64 -2.0f64"),

    /* MODE. 1 + 2^-25 is above 1 only when it is rounded up. */
    {"gfx1030", "*s_round_mode 1 / v_add_f32 v10, v4, v5", 0, "3f800001", "1.0 0x33000000"},
    {"gfx1100", "*s_denorm_mode 12 / v_add_f32 v10, v4, v4", 0, "00000000", "1"},
    {"gfx900", "*s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1 / s_nop 1 / v_add_f32 v10, v4, v5", 0, "3f800001", "1.0 0x33000000"},
    {"gfx1100", "s_mov_b32 s12, 6 / *s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s12 / *s_getreg_b32 s13, hwreg(HW_REG_MODE, 0, 8)" SHOW("s13"), 0, "000000f6"},

    /* Clocks and ids can hold anything. */
    {"gfx900", "s_mov_b32 s12, 0 / *s_memtime s[12:13] / s_waitcnt 0" SHOW("s12"), 0, "????????"},
    {"gfx900", "s_mov_b32 s12, 0 / *s_memrealtime s[12:13] / s_waitcnt 0" SHOW("s12"), 0, "????????"},
    {"gfx1010", "s_mov_b32 s12, 0 / *s_get_waveid_in_workgroup s12 / s_waitcnt 0" SHOW("s12"), 0, "????????"},
    {"gfx1100", "s_mov_b32 s12, 0 / *s_sendmsg_rtn_b32 s12, sendmsg(MSG_RTN_GET_DOORBELL) / s_waitcnt 0" SHOW("s12"), 0, "????????"},
    {"gfx1100", "s_mov_b32 s13, 0 / *s_sendmsg_rtn_b64 s[12:13], sendmsg(MSG_RTN_GET_REALTIME) / s_waitcnt 0" SHOW("s13"), 0, "????????"},
    {"gfx1250", "s_mov_b32 s13, 0 / *s_get_shader_cycles_u64 s[12:13]" SHOW("s13"), 0, "????????"},

    /* Integer dot products. */
    {"gfx906", "*v_dot2_u32_u16 v10, v4, v5, v6", 0, "00010006", "0xffff0002 0x00010003 1"},
    {"gfx906", "*v_dot2_u32_u16 v10, v4, v5, v6 clamp", 0, "ffffffff", "0xffffffff 0xffffffff"},
    {"gfx906", "*v_dot2_i32_i16 v10, v4, v5, v6", 0, "00000006", "0xffff0002 0x00010003 1"},
    {"gfx906", "*v_dot2_i32_i16 v10, v4, v5, v6 clamp", 0, "7fffffff", "0x80008000 0x80008000"},
    {"gfx908", "v_mov_b32 v10, v6 / *v_dot2c_i32_i16 v10, v4, v5", 0, "00000006", "0xffff0002 0x00010003 1"},
    {"gfx906", "*v_dot4_u32_u8 v10, v4, v5, v6", 0, "0000010b", "0xff000102 0x01070503 1"},
    {"gfx906", "*v_dot4_i32_i8 v10, v4, v5, v6", 0, "0000000b", "0xff000102 0x01070503 1"},
    {"gfx908", "v_mov_b32 v10, v6 / *v_dot4c_i32_i8 v10, v4, v5", 0, "0000000b", "0xff000102 0x01070503 1"},
    {"gfx1100", "*v_dot4_i32_iu8 v10, v4, v5, v6 neg_lo:[1,0,0]", 0, "000002ea", "0xff 0xfe 1000"},
    {"gfx1100", "*v_dot4_i32_iu8 v10, v4, v5, v6 neg_lo:[0,1,0]", 0, "000001ea", "0xff 0xfe 1000"},
    {"gfx906", "*v_dot8_u32_u4 v10, v4, v5, v6", 0, "0000001b", "0xf0000012 0x10000753 1"},
    {"gfx906", "*v_dot8_i32_i4 v10, v4, v5, v6", 0, "0000000b", "0xf0000012 0x10000753 1"},
    {"gfx908", "v_mov_b32 v10, v6 / *v_dot8c_i32_i4 v10, v4, v5", 0, "0000000b", "0xf0000012 0x10000753 1"},
    {"gfx1100", "*v_dot8_i32_iu4 v10, v4, v5, v6 neg_lo:[1,1,0]", 0, "00000066", "0xf 0xe 100"},
};
/* clang-format on */

static inline struct isa worked_isa(const struct worked *worked) {
    const struct target *const target = target_named(worked->target);
    return (struct isa){target, worked->wave ? worked->wave : target_default_wave(target)};
}

static inline void tally_worked(struct tally *tally, const struct worked *worked) {
    const struct isa isa = worked_isa(worked);
    for (const char *star = strchr(worked->body, '*'); star; star = strchr(star + 1, '*')) {
        char name[64];
        const char *const second = strstr(star, ":: ");
        for (int half = 0; half <= (second != NULL); half++) {
            cr_assert_eq(sscanf(half ? second + 3 : star + 1, "%63s", name), 1);
            const struct opcode *const op = opcode_named(isa.target, text_of(name));
            cr_assert(op, "%s has no %s", worked->target, name);
            tally->judged[op->mnemonic] = true;
        }
    }
}

#endif
