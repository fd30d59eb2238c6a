/* Each expectation is worked out from the rule in docs/model.md, not taken from the model. */
#include "isa/example.h"
#include "probe/blob.h"
#include "support/probes.h"

static void gives(const char *settings, const char *body, const char *rows, size_t row,
                  const char *expected) {
    const char *const got = hex_row(run_on_model(settings, body, rows), row);
    cr_expect_str_eq(got, expected, "%s: %s\nrow %zu is %s, not %s", settings, body, row, got,
                     expected);
}

#define RDNA2 "target=gfx1030"
#define RDNA3 "target=gfx1100"
#define ATOMIC(insn) "ds_write_b32 v1, v4 / " insn " / ds_read_b32 v10, v1"

/* clang-format off */
Test(model, integer_atomics) {
    gives(RDNA2, ATOMIC("ds_rsub_u32 v1, v5"), "3 10", 0, "00000007");
    gives(RDNA2, ATOMIC("ds_inc_u32 v1, v5"), "5 5", 0, "00000000");
    gives(RDNA2, ATOMIC("ds_dec_u32 v1, v5"), "9 5", 0, "00000005");
    gives(RDNA2, ATOMIC("ds_min_i32 v1, v5"), "1 -1", 0, "ffffffff");
    gives(RDNA2, ATOMIC("ds_mskor_b32 v1, v5, v6"), "0xffff 0xff0 0x10", 0, "0000f01f");
    gives(RDNA2, ATOMIC("ds_wrap_rtn_b32 v11, v1, v5, v6"), "3 4 10", 0, "0000000d 00000003");
    gives(RDNA2, ATOMIC("ds_cmpst_b32 v1, v5, v6"), "1 1 2", 0, "00000002");
    gives(RDNA3, ATOMIC("ds_cmpstore_b32 v1, v5, v6"), "1 2 1", 0, "00000002");
    gives("target=gfx1200", ATOMIC("ds_cond_sub_u32 v1, v5"), "1 2", 0, "00000001");
    gives("target=gfx1200", ATOMIC("ds_sub_clamp_u32 v1, v5"), "1 2", 0, "00000000");
    gives(RDNA2, "ds_write_b64 v1, v[4:5] / ds_condxchg32_rtn_b64 v[12:13], v1, v[6:7] / ds_read_b64 v[10:11], v1", "1 2 0x80000007 9", 0, "00000007 00000002 00000001 00000002");
    gives("target=gfx1010", "ds_write_b64 v1, v[4:5] / ds_sub_src2_u32 v1 offset:1 / ds_read_b32 v10, v1", "9 2", 0, "00000007");
    gives(RDNA3 " lds-fill=index32", "s_mov_b32 m0, 0 / s_mov_b32 exec_lo, 7 / ds_append v10 offset:8 / ds_consume v11 offset:8", NULL, 2, "00000002 00000005");
}

Test(model, float_atomics) {
    gives("target=gfx942 denorm32=3", ATOMIC("ds_add_f32 v1, v5"), "1 1", 0, "00000002");
    gives("target=gfx942 denorm32=0", ATOMIC("ds_add_f32 v1, v5"), "1 1", 0, "00000000");
    gives("target=gfx942 denorm32=1", ATOMIC("ds_add_f32 v1, v5"), "0x400000 0x400000", 0, "00800000");
    gives("target=gfx942 round32=1", ATOMIC("ds_add_f32 v1, v5"), "0x3f800000 0x33800000", 0, "3f800000");
    gives(RDNA2, ATOMIC("ds_add_f32 v1, v5"), "inf -inf", 0, "ffc00000");
    gives(RDNA2, ATOMIC("ds_min_f32 v1, v5"), "0 0x80000000", 0, "80000000");
    gives(RDNA2, ATOMIC("ds_max_f32 v1, v5"), "1.0 0x7f800001", 0, "7fc00001");
    gives(RDNA2 " denorm32=0", ATOMIC("ds_max_f32 v1, v5"), "-1.0 5", 0, "00000000");
    gives(RDNA3 " denorm32=0", ATOMIC("ds_max_f32 v1, v5"), "-1.0 5", 0, "????????");
    gives(RDNA3 " denorm32=0", ATOMIC("ds_max_f32 v1, v5"), "1.0 5", 0, "3f800000");
    gives("target=gfx1200", ATOMIC("ds_max_num_f32 v1, v5"), "1.0 0x7f800001", 0, "3f800000");
    gives("target=gfx942", ATOMIC("ds_pk_add_f16 v1, v5"), "0x7bff3c00 0x7bff4000", 0, "7c004200");
    gives("target=gfx942", ATOMIC("ds_pk_add_bf16 v1, v5"), "0x3f803f81 0x3b803b80", 0, "3f803f82");
}

Test(model, loads_and_stores) {
    gives(RDNA3, "ds_store_b32 v1, v4 / ds_load_i8 v10, v1 offset:1 / ds_load_u16 v11, v1 offset:2", "0xfedc8001", 0, "ffffff80 0000fedc");
    gives(RDNA3 " lds-fill=index32", "ds_load_2addr_stride64_b64 v[10:13], v1 offset0:1 offset1:2", NULL, 1, "00000084 00000085 00000104 00000105");
    gives(RDNA3, "ds_store_2addr_b32 v1, v4, v5 offset0:1 offset1:1 / ds_load_b32 v10, v1 offset:4", "1 2", 0, "00000001");
    gives(RDNA3 " lds-fill=index32", "s_mov_b32 m0, 0xabcd0010 / ds_load_addtid_b32 v10 offset:4", NULL, 3, "00000008");
    gives(RDNA3 " lds-fill=index8", "ds_load_b32 v10, v1 offset:244", NULL, 1, "07060504");
    gives("target=gfx90a", "v_accvgpr_write a255, v4 / ds_write_b32 v1, a255 / ds_read_b32 a0, v1 / s_waitcnt lgkmcnt(0) / v_accvgpr_read v10, a0", "7", 0, "00000007");
    gives(RDNA3, "ds_store_b32 v1, v4 offset:4096 / ds_load_b32 v10, v1 offset:4096 / ds_add_rtn_u32 v11, v1, v4 offset:4096", "7", 0, "00000000 00000000");
    gives("target=gfx950 lds-fill=index16", "v_lshlrev_b32 v3, 3, v0 / ds_read_b64_tr_b16 v[10:11], v3", NULL, 1, "00110001 00310021");
    gives("target=gfx1250 lds=327680 lds-fill=index32", "v_mov_b32 v3, 327676 / ds_load_b32 v10, v3", NULL, 0, "00013fff");
}

#define HALF "v_mov_b32 v10, 0x1111 / ds_write_b16 v1, v4 / ds_read_u16_d16_hi v10, v1"
Test(model, half_register_loads_depend_on_sram_ecc) {
    gives("target=gfx1250", HALF, "0xbeef", 0, "beef0000");
    gives("target=gfx1100", HALF, "0xbeef", 0, "beef1111");
    gives("target=gfx90a", HALF, "0xbeef", 0, "beef????");
    gives("target=gfx90a:sramecc+", HALF, "0xbeef", 0, "beef0000");
    gives("target=gfx90a:sramecc-", HALF, "0xbeef", 0, "beef1111");
    gives(RDNA3, "ds_store_b32 v1, v4 / ds_load_i8_d16 v10, v1 / ds_load_u8_d16_hi v10, v1", "0x80", 0, "0080ff80");
}

#define PULL "v_mov_b32 v3, 160 / ds_bpermute_b32 v10, v3, v4"
Test(model, between_lanes) {
    gives("target=gfx942", PULL, NULL, 0, "a0000028");
    gives("target=gfx1201 wave=64", PULL, NULL, 0, "a0000028");
    gives(RDNA2 " wave=64", PULL, NULL, 31, "a0000008");
    gives(RDNA3 " wave=64", PULL, NULL, 32, "a0000028");
    gives(RDNA3, "v_mov_b32 v3, 0 / ds_permute_b32 v10, v3, v4", NULL, 0, "a000001f");
    gives(RDNA3, "v_mov_b32 v3, 0 / ds_permute_b32 v10, v3, v4", NULL, 1, "00000000");
    gives(RDNA3, "s_mov_b32 exec_lo, 1 / v_mov_b32 v10, 9 / ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)", NULL, 0, "00000000");
    gives("target=gfx900", "ds_swizzle_b32 v10, v4 offset:swizzle(REVERSE,32)", NULL, 33, "a000003e");
    gives(RDNA3, "ds_swizzle_b32 v10, v4 offset:swizzle(FFT,0) / ds_swizzle_b32 v11, v4 offset:swizzle(ROTATE,1,2)", NULL, 1, "a0000010 a000001f");
}

#define SCC_TO_V11 " / s_cselect_b32 s9, 1, 0 / v_mov_b32 v10, s8 / v_mov_b32 v11, s9"
Test(model, scalar_instructions) {
    gives(RDNA3, "s_add_u32 s8, -1, 2" SCC_TO_V11, NULL, 0, "00000001 00000001");
    gives(RDNA3, "s_add_i32 s8, -1, 2" SCC_TO_V11, NULL, 0, "00000001 00000000");
    gives(RDNA3, "s_sub_i32 s8, 0x80000000, 1" SCC_TO_V11, NULL, 0, "7fffffff 00000001");
    gives(RDNA3, "s_sub_u32 s8, 1, 2 / s_subb_u32 s8, 5, 2" SCC_TO_V11, NULL, 0, "00000002 00000000");
    gives(RDNA3, "s_ashr_i32 s8, -16, 34" SCC_TO_V11, NULL, 0, "fffffffc 00000001");
    gives(RDNA3, "s_movk_i32 s8, 0x8000 / s_cmp_lt_i32 s8, 0" SCC_TO_V11, NULL, 0, "ffff8000 00000001");
    gives(RDNA3, "s_mov_b32 s8, 0x8002 / s_addk_i32 s8, -2 / s_cmpk_eq_u32 s8, 0x8000" SCC_TO_V11, NULL, 0, "00008000 00000001");
    gives(RDNA3, "s_mov_b32 s8, 1.0 / s_cmp_lt_u32 -1, 0" SCC_TO_V11, NULL, 0, "3f800000 00000000");
    gives(RDNA3, "s_mov_b64 s[8:9], 0xffffffff / s_lshl_b64 s[8:9], s[8:9], 4 / v_mov_b32 v10, s8 / v_mov_b32 v11, s9", NULL, 0, "fffffff0 0000000f");
    gives(RDNA3, "s_mov_b32 s8, 5 / top: v_add_nc_u32 v10, s8, v10 / s_sub_u32 s8, s8, 1 / s_cmp_lg_u32 s8, 0 / s_cbranch_scc1 top", NULL, 0, "0000000f");
}

Test(model, vector_instructions_on_64_bits) {
    gives("target=gfx900", "s_mov_b32 s8, 68 / v_lshlrev_b64 v[10:11], s8, v[4:5] / v_lshrrev_b64 v[12:13], v6, v[4:5] / v_ashrrev_i64 v[14:15], v6, v[4:5]", "0x12345678 0x9abcdef0 36", 0, "23456780 abcdef01 09abcdef 00000000 f9abcdef ffffffff");
    gives("target=gfx1200", "v_lshlrev_b64 v[10:11], v0, 1 / v_lshlrev_b64 v[12:13], 32, v[7:8]", NULL, 31, "80000000 00000000 00000000 d000001f");
    gives(RDNA3, "v_lshrrev_b64 v[10:11], 16, v[7:8]", "0 0 0 0x12345678", 0, "????1234 0000????");
    gives("target=gfx1250", "v_add_nc_u64 v[10:11], 0x100000001, v[4:5] / v_sub_nc_u64 v[12:13], v[6:7], v[4:5] / v_mul_u64 v[14:15], v[4:5], v[6:7]", "-1 1 3 0", 0, "00000000 00000003 00000004 fffffffe fffffffd 00000005");
}

Test(model, vector_instructions) {
    gives(RDNA3, "v_mad_i32_i24 v10, v4, v5, 1 / v_xad_u32 v11, v5, 6, 1 / v_or3_b32 v12, v5, 8, 16 / v_xad_u32 v13, v8, v8, v9", "0xffffff 3", 0, "fffffffe 00000006 0000001b ????????");
    gives(RDNA3, "v_subrev_nc_u32 v10, v4, v5 / v_mul_lo_u32 v11, v4, v5 / v_mul_hi_i32 v12, v4, v5 / v_ashrrev_i32 v13, 1, v4", "-4 3", 0, "00000007 fffffff4 ffffffff fffffffe");
    gives(RDNA3, "v_mul_u32_u24 v10, v4, v5 / v_mul_i32_i24 v11, v4, v5 / v_lshl_add_u32 v12, v5, 4, 1", "0x1ffffff 2", 0, "01fffffe fffffffe 00000021");
    gives("target=gfx900", "v_add_co_u32 v10, vcc, v4, v6 / v_addc_co_u32 v11, vcc, v5, v7, vcc", "-1 1 1 1", 0, "00000000 00000003");
    gives("target=gfx900", "v_mbcnt_lo_u32_b32 v10, -1, 0 / v_mbcnt_hi_u32_b32 v11, -1, v10", NULL, 40, "00000020 00000028");
    gives(RDNA3, "v_cmp_gt_i32 vcc_lo, v4, v5 / v_cndmask_b32 v10, v4, v5, vcc_lo / v_mov_b32 v11, vcc_lo", "1 -1 / -1 1", 0, "ffffffff 00000001");
    gives(RDNA3, "v_cmpx_lt_u32 4, v0 / v_readfirstlane_b32 s8, v4 / v_mov_b32 v10, s8", NULL, 5, "a0000005");
    gives(RDNA3, "v_cmpx_lt_u32 4, v0 / v_mov_b32 v10, 1", NULL, 4, "00000000");
    gives("target=gfx900", "v_cmp_eq_u32 vcc, 33, v0 / s_and_saveexec_b64 s[8:9], vcc / v_mov_b32 v10, exec_hi / v_mov_b32 v11, s9", NULL, 33, "00000002 ffffffff");
}
/* clang-format on */

Test(model, rows_go_to_workgroups_with_their_own_lds) {
    const char *const count =
        "v_mov_b32 v3, 0 / v_mov_b32 v8, 1 / ds_add_u32 v3, v8 / s_waitcnt lgkmcnt(0) / "
        "s_barrier / ds_read_b32 v10, v3 / v_mov_b32 v11, v0 / v_mov_b32 v12, v4";
    const char *const rows = sh_ok("seq 2100");
    gives(RDNA3 " lds-fill=zero", count, rows, 2047, "00000400 000003ff 00000800");
    gives(RDNA3 " lds-fill=zero", count, rows, 2099, "00000040 00000033 00000834");
    gives("target=gfx942 lds-fill=zero", count, rows, 513, "00000200 00000001 00000202");
    gives("target=gfx900 lds-fill=zero vgprs=256", count, rows, 257, "00000100 00000001 00000102");
    gives(RDNA3 " lds-fill=zero group=40", count, rows, 81, "00000040 00000001 00000052");
}

Test(model, faults_and_endless_loops_are_errors) {
    const cop_record *record = run_on_model(RDNA2, "ds_add_u64 v1, v[4:5] offset:4", NULL);
    cr_assert_eq(cop_record_error(record)->status, COP_FAULT);
    record = run_on_model(RDNA2, "s_nop 0 / top: s_branch top", NULL);
    cr_assert(cop_record_error(record)->status == COP_TIMEOUT &&
              cop_record_error(record)->line == 2);
    record = run_on_model("target=gfx1200", "s_barrier_wait -1", sh_ok("seq 64"));
    cr_assert_eq(cop_record_error(record)->status, COP_TIMEOUT);
}

static void run_every_ds_row(const struct target *target, unsigned wave) {
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        char text[INSN_TEXT_SIZE];
        if (opcode_unit(op) != UNIT_LDS || !opcode_exists(op, target))
            continue;
        insn_example_text((struct isa){target, wave}, op, text);
        const cop_record *const record =
            run_on_model(format_text("target=%s wave=%u lds-fill=index8", target->name, wave),
                         format_text("s_mov_b32 m0, 0 / s_nop 0 / %s", text), NULL);
        const bool may_lack = strstr(text, "gds") || strstr(text, "bvh");
        cr_assert_eq(cop_record_error(record) != NULL, may_lack, "%s: %s", target->name, text);
        cr_assert_str_empty(notes_of(record), "%s: %s", target->name, text);
    }
}

Test(model, every_ds_instruction_of_every_target_gives_a_defined_result) {
    for (const struct target *target = targets; target < targets + target_count; target++)
        for (unsigned wave = 32; wave <= 64 && blob_find(target); wave *= 2)
            if (target_has_wave(target, wave))
                run_every_ds_row(target, wave);
}

Test(model, a_jump_drops_the_low_two_bits_of_its_address) {
    gives(
        "target=gfx1201",
        "v_mov_b32 v10, 0 / s_getpc_b64 s[12:13] / s_add_u32 s12, s12, 19 / s_addc_u32 s13, s13, 0 "
        "/ "
        "s_setpc_b64 s[12:13] / v_or_b32 v10, 1, v10 / v_or_b32 v10, 2, v10 / v_or_b32 v10, 4, v10",
        NULL, 0, "00000006");
}
