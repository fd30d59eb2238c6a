/* Where float instructions find their operands and leave their results, worked out from the
 * manuals. In fp8, 0x38 is 1, 0x40 is 2, 0x44 is 3 and 0x48 is 4; on gfx942 each is half of that.
 */
#include "isa/example.h"
#include "model/expect.h"
#include "support/llvm.h"
#include "support/pattern.h"

static void gives(const char *target, const char *line, const char *rows, const char *expected) {
    const char *const body = format_text("v_mov_b32 v10, 0x12345678 / %s", line);
    expect_row(run_on_model(format_text("target=%s", target), body, rows), body, 0, expected, "");
}

#define BYTES "0x48444038"

/* clang-format off */
Test(float_operands, small_formats_are_read_from_their_place) {
    gives("gfx942", "v_cvt_f32_fp8_sdwa v10, v4 src0_sel:BYTE_3", BYTES, "40000000");
    gives("gfx950", "v_cvt_pk_f32_fp8_sdwa v[10:11], v4 src0_sel:WORD_1", BYTES, "40400000 40800000");
    gives("gfx1201", "v_cvt_f32_fp8 v10, v4 byte_sel:1", BYTES, "40000000");
    gives("gfx1201", "v_cvt_f32_fp8 v10, v4 byte_sel:2", BYTES, "40400000");
    gives("gfx1201", "v_cvt_pk_f32_fp8_e64 v[10:11], v4 op_sel:[1,0]", BYTES, "40400000 40800000");
    gives("gfx1250", "v_cvt_f16_fp8 v10, v4 op_sel:[0,1] byte_sel:2", BYTES, "42005678");
    gives("gfx1250", "v_cvt_pk_f16_fp8 v10, v4.h", BYTES, "44004200");
    gives("gfx1250", "v_cvt_f32_fp8 v10, v4 clamp", "0x78", "3f800000");
    gives("gfx950", "v_cvt_scalef32_f32_fp8 v10, v4, 2.0 op_sel:[0,1,0]", BYTES, "40c00000");
    gives("gfx950", "v_cvt_scalef32_f16_fp8 v10, v4, 2.0 op_sel:[1,0,1]", BYTES, "44005678");
    gives("gfx950", "v_cvt_scalef32_pk_bf16_fp8 v10, v4, 0.5 op_sel:[1,0,0]", BYTES, "40003fc0");
    gives("gfx950", "v_cvt_scalef32_pk_f32_fp4 v[10:11], v4, 1.0 op_sel:[1,1,0]", "0x72000000", "3f800000 40c00000");
}

Test(float_operands, small_formats_are_written_to_their_place) {
    gives("gfx942", "v_cvt_pk_fp8_f32 v10, v4, -v5 op_sel:[0,0,1]", "1.0 2.0", "c8405678");
    gives("gfx1201", "v_cvt_pk_fp8_f32 v10, v4, v5 op_sel:[0,0,1]", "1.0 2.0", "40385678");
    gives("gfx1250", "v_cvt_pk_fp8_f32 v10.h, v4, v5", "1.0 2.0", "40385678");
    gives("gfx1250", "v_cvt_pk_fp8_f16 v10.h, v4", "0x40003c00", "40385678");
    gives("gfx950", "v_cvt_sr_fp8_f32 v10, v4, v5 op_sel:[0,0,1,0]", "1.0 0", "12343878");
    gives("gfx1201", "v_cvt_sr_fp8_f32 v10, v4, v5 byte_sel:2", "1.0625 0x80000000", "12395678");
    gives("gfx1250", "v_cvt_sr_fp8_f16 v10, v4.h, v5 byte_sel:1", "0x40003c00 0", "12344078");
    gives("gfx1250", "v_cvt_sr_fp8_f16 v10, v4.l, v5 byte_sel:3", "0x40003c00 0", "38345678");
    gives("gfx950", "v_cvt_sr_f16_f32 v10, v4, v5 op_sel:[0,0,1]", "2.0 0", "40005678");
    gives("gfx950", "v_cvt_scalef32_pk_fp8_f16 v10, -v4, 2.0 op_sel:[0,0,1]", "0x44004000", "c0b85678");
    gives("gfx950", "v_cvt_scalef32_pk_fp4_f32 v10, v4, v5, 1.0 op_sel:[0,0,1,1]", "1.0 6.0", "72345678");
    gives("gfx950", "v_cvt_scalef32_sr_pk_fp4_f32 v10, v[4:5], v6, 1.0 op_sel:[0,0,1,0]", "1.0 6.0 0", "12347278");
    gives("gfx1250", "v_cvt_scalef32_pk8_fp4_f16 v10, v[4:7], 1.0", "0x40003c00 0 0 0x46000000", "70000042");
}

Test(float_operands, lanes_share_scales) {
    const char *const body = "v_mov_b32 v8, 0x38 / v_mov_b32 v9, 0 / v_add_nc_u32 v3, 0x80007f, v0 / "
                             "v_cvt_scale_pk8_f16_fp8 v[12:15], v[8:9], v3 scale_sel:%d / v_mov_b32 v10, v12";
    const char *const settings = "target=gfx1250 outs=1";
    expect_row(run_on_model(settings, format_text(body, 0), NULL), body, 18, "00004400", "");
    expect_row(run_on_model(settings, format_text(body, 2), NULL), body, 18, "00004000", "");
}

Test(float_operands, mixed_and_packed_sources_take_their_modifiers) {
    gives("gfx900", "v_mad_mixhi_f16 v10, v4, -v4, v5 op_sel:[1,0,0] op_sel_hi:[1,1,0]", "0x40004200 1.0", "c5005678");
    gives("gfx1250", "v_fma_mix_f32_bf16 v10, v4, |v4|, v5 op_sel:[1,0,0] op_sel_hi:[1,1,0]", "0x4000c040 1.0", "40e00000");
    gives("gfx1250", "v_pk_add_bf16 v10, v4, v4 op_sel:[1,0] neg_hi:[0,1]", "0x40003f80", "00004040");
    gives("gfx942", "v_pk_mul_f32 v[10:11], v[4:5], v[6:7] op_sel:[1,0] neg_hi:[1,0]", "1.0 2.0 3.0 4.0", "40c00000 c1000000");
    gives("gfx1201", "v_dot2_f32_f16 v10, v4, v4, v5 neg_lo:[1,0,1] neg_hi:[0,0,1]", "0x42004000 -1.0", "40800000");
    gives("gfx1100", "v_dot4_i32_iu8 v10, v4, v5, 0 neg_lo:[0,1,0]", "0xff 0xff", "ffffff01");
    gives("gfx1030", "v_dot4_i32_i8 v10, v4, v5, 0", "0xff 0xff", "00000001");
    gives("gfx1030", "v_fmamk_f16 v10, v4, 0x4200, v5", "0x4000 0x3c00", "12344700");
    gives("gfx1250", "v_fmamk_f64 v[10:11], v[4:5], 3.0, v[6:7]", "2.0f64 1.0f64", "00000000 401c0000");
    gives("gfx1100", "v_ldexp_f16 v10.h, v4.l, -1", "0x4000", "3c005678");
    gives("gfx1201", "v_readfirstlane_b32 s12, v4 / v_s_rcp_f16 s13, -s12 mul:2 / v_mov_b32 v10, s13", "0x4400", "0000b800");
}
/* clang-format on */

Test(float_operands, every_float_instruction_runs_on_every_target) {
    for (const char *const *name = family_targets; *name; name++) {
        const struct target *const target = target_named(*name);
        const struct isa isa = {target, target_default_wave(target)};
        for (const struct opcode *op = opcodes; op < opcodes + opcode_count && !target->generic;
             op++) {
            const bool is_alu = opcode_unit(op) == UNIT_VALU || opcode_unit(op) == UNIT_SALU;
            char text[INSN_TEXT_SIZE];
            if (!is_alu || !opcode_exists(op, target) || opcode_has(op, MATRIX) ||
                strstr(opcode_name(op), "interp") ||
                !name_matches(opcode_name(op), "f(16|32|64)|[fb][pf][468]"))
                continue;
            const cop_record *const record = run_on_model(format_text("target=%s", *name),
                                                          insn_example_text(isa, op, text), NULL);
            cr_expect(!cop_record_error(record), "%s on %s: %s", text, *name,
                      cop_record_error(record) ? cop_record_error(record)->text : "");
        }
    }
}
