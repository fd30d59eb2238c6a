/* What instructions read and write, which no comparison of words or text can show. The expected
 * lists follow the ISA manuals, and the code that LLVM compiles where the manuals are silent. */
#include "isa/parse.h"
#include "probe/body.h"
#include "support/llvm.h"

static const char *list_uses(struct isa isa, const struct insn *insn, enum operand_flag flag) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(isa, insn, uses);
    const char *list = "";
    for (unsigned i = 0; i < count; i++) {
        const struct operand plain = {uses[i].operand.code, uses[i].operand.count};
        if (uses[i].operand.flags & flag)
            list =
                format_text("%s%s%s", list, *list ? " " : "", operand_name(isa.target, plain).text);
    }
    return list;
}

static void check(const char *name, const char *line, const char *read, const char *written) {
    const struct target *const target = target_named(name);
    const struct isa isa = {target, target_default_wave(target)};
    struct insn insn;
    cop_message error;
    cr_assert(insn_from_text(isa, line, &insn, &error), "%s: %s", line, error.text);
    cr_expect_str_eq(list_uses(isa, &insn, OPERAND_READ), read, "%s reads %s", line,
                     list_uses(isa, &insn, OPERAND_READ));
    cr_expect_str_eq(list_uses(isa, &insn, OPERAND_WRITTEN), written, "%s writes %s", line,
                     list_uses(isa, &insn, OPERAND_WRITTEN));
}

/* clang-format off */
Test(uses, scalar) {
    check("gfx900", "s_addc_u32 s0, s1, 5", "s1 src_scc", "s0 src_scc");
    check("gfx900", "s_mul_i32 s0, s1, s2", "s1 s2", "s0");
    check("gfx900", "s_cmovk_i32 s0, 1", "s0 src_scc", "s0");
    check("gfx900", "s_and_saveexec_b64 s[0:1], vcc", "vcc exec", "s[0:1] exec src_scc");
    check("gfx1100", "s_cbranch_vccz 1", "vcc_lo", "");
    check("gfx1100", "s_sendmsg 1", "m0", "");
    check("gfx1250", "s_barrier_init 1", "m0", "");
}

Test(uses, vector) {
    check("gfx906", "v_fmac_f32 v0, v1, v2", "v0 v1 v2 exec", "v0");
    check("gfx900", "v_cmpx_eq_u32 vcc, v1, v2", "v1 v2 exec", "vcc exec");
    check("gfx1030", "v_cmpx_eq_u32 v1, v2", "v1 v2 exec_lo", "exec_lo");
    check("gfx1030", "v_div_fmas_f32 v0, v1, v2, v3", "v1 v2 v3 exec_lo vcc_lo", "v0");
    check("gfx1030", "v_writelane_b32 v0, s1, 2", "v0 s1", "v0");
    check("gfx1030", "v_swap_b32 v0, v1", "v0 v1 exec_lo", "v0 v1");
    check("gfx1030", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1", "v0 v1 exec_lo", "v0");
    check("gfx1100", "v_dual_cndmask_b32 v0, v1, v2 :: v_dual_mov_b32 v3, v4", "v1 v2 vcc_lo v4 exec_lo", "v0 v3");
}

Test(uses, memory) {
    check("gfx900", "ds_read_u16_d16_hi v0, v1", "v0 v1 exec", "v0");
    check("gfx900", "ds_write_b32 v0, v1 gds", "v0 v1 exec m0", "");
    check("gfx900", "s_atomic_add s0, s[2:3], 0 glc", "s0 s[2:3]", "s0");
    check("gfx900", "buffer_load_dword v1, s[4:7], 0 offen lds", "v1 s[4:7] exec m0", "");
    check("gfx942", "buffer_atomic_add v0, off, s[4:7], 0", "v0 s[4:7] exec", "");
    check("gfx942", "buffer_atomic_add v0, off, s[4:7], 0 sc0", "v0 s[4:7] exec", "v0");
    check("gfx1201", "buffer_atomic_add_u32 v0, off, s[4:7], null th:TH_ATOMIC_RETURN", "v0 s[4:7] exec_lo", "v0");
    check("gfx1100", "image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D", "v4 s[0:7] v9 exec_lo", "v0");
    check("gfx1201", "image_bvh8_intersect_ray v[20:29], [v[0:1], v[10:11], v[3:5], v[6:8], v9], s[0:3]",
          "v[0:1] s[0:3] v[10:11] v[3:5] v[6:8] v9 exec_lo", "v[20:29] v[3:5] v[6:8]");
}
/* clang-format on */

static bool may_share_a_batch(const char *name, const char *text) {
    const struct target *const target = target_named(name);
    struct body body = {0};
    cop_message error;
    cr_assert(body_assemble(&body, (struct isa){target, target_default_wave(target)}, text_of(text),
                            100, &error),
              "%s", error.text);
    const bool is_contained = body.is_contained;
    body_free(&body);
    return is_contained;
}

Test(uses, a_body_that_can_leave_its_buffers_runs_by_itself) {
    static const char *const leaving[][2] = {
        {"gfx900", "flat_store_dword v[0:1], v2"},
        {"gfx900", "s_store_dword s0, s[2:3], 0"},
        {"gfx900", "buffer_store_dword v0, off, s[4:7], 0"},
        {"gfx942", "global_load_lds_dword v[0:1], off"},
        {"gfx1100", "scratch_store_b32 off, v0, off"},
        {"gfx1100", "image_store v0, v1, s[0:7] dmask:1 dim:1D"},
        {"gfx1100", "s_setpc_b64 s[0:1]"},
        {"gfx1100", ".long 0xdc680000, 0x007c0200"}, /* flat_store_b32 */
        {"gfx1100", ".long 0xd7ff0001, 0x02020702"},
        {"gfx1250", "tensor_store_from_lds s[0:3], s[4:11]"},
    };
    for (size_t i = 0; i < COUNT_OF(leaving); i++)
        cr_expect_not(may_share_a_batch(leaving[i][0], leaving[i][1]), "%s", leaving[i][1]);
    cr_expect(may_share_a_batch("gfx1100", "ds_store_b32 v1, v4\n.long 0x06140b04"));
}
