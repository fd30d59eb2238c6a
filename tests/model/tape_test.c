/* A workgroup of four waves may take the tape, and one of a single wave never does. */
#include "isa/example.h"
#include "model/coverage/machines.h"

#include <stdlib.h>

enum { INPUTS = 6, FIRST_INPUT = 4, WAVES = 4 };

Test(tape, keeps_the_bytes_that_a_conversion_leaves) {
    /* In E4M3, 1.5 is 0x3c. An output starts as 0. */
    const char *const settings = "target=gfx1250 inputs=v[4:5] outputs=v10";
    const char *const body = "v_cvt_sr_fp8_f16 v10, v4, v5 / v_xor_b32 v10, 0x100, v10";
    const char *const rows = sh_ok("for i in {1..128}; do echo 1.5f16 0; done");
    cr_expect_str_eq(hex_row(run_on_model(settings, body, rows), 70), "0000013c");
    cr_expect_str_eq(
        hex_row(run_on_model(settings, format_text("v_mov_b32 v10, 0x7000 / %s", body), rows), 70),
        "0000713c");
}

/* Every wave starts with the same row, which the loads read in a workgroup of either size. */
static const char *make_rows(unsigned wave) {
    struct buffer text = {0};
    unsigned short seed[3] = {1};
    for (unsigned row = 0; row < WAVES * wave; row++)
        for (unsigned i = 1; i <= INPUTS; i++)
            buffer_printf(&text, "%u%c", row % wave ? (uint32_t)jrand48(seed) : 0x89abcdef * i,
                          i < INPUTS ? ' ' : '\n');
    const char *const rows = format_text("%s", buffer_text(&text));
    buffer_free(&text);
    return rows;
}

static void put_value(struct buffer *body, unsigned code) {
    const unsigned input = FIRST_INPUT + code % INPUTS;
    if (code < REG_VCC)
        buffer_printf(body, "s_mov_b32 s%u, 0x3c40%04x\n", code, code);
    else if (is_agpr(code))
        buffer_printf(body, "v_accvgpr_write_b32 a%u, v%u\n", code - REG_A0, input);
    else if (code >= REG_V0 + FIRST_INPUT + INPUTS)
        buffer_printf(body, "v_mov_b32 v%u, v%u\n", code - REG_V0, input);
}

/* Gives values to the sources, and perhaps to the result. Then changes the result in place, so that
 * any bytes left over from other lanes show. */
static void write_body(struct buffer *body, const struct insn *insn, const char *text,
                       bool sets_result) {
    const struct operand result = insn->operands[SLOT_RESULT];
    buffer_clear(body);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        for (unsigned i = 0; i < insn->operands[slot].count && opcode_unit(insn->op) == UNIT_VALU;
             i++)
            if (slot != SLOT_RESULT)
                put_value(body, insn->operands[slot].code + i);
    for (unsigned i = 0; i < result.count && sets_result; i++)
        put_value(body, result.code + i);
    buffer_printf(body, "%s\n", text);
    if (result.code < REG_VCC && result.count)
        buffer_printf(body, "v_mov_b32 v10, s%u\n", result.code);
    else if (is_agpr(result.code))
        buffer_printf(body, "v_accvgpr_read_b32 v10, a%u\n", result.code - REG_A0);
    else if (result.code > REG_V0 + 10)
        buffer_printf(body, "v_mov_b32 v10, v%u\n", result.code - REG_V0);
    buffer_puts(body, "v_xor_b32 v10, 0x1010101, v10\nv_mov_b32 v30, v10\n");
}

/* Each word of the results, and which of its bytes are undefined. Gives nothing for an instruction
 * that is not modelled. */
static void run_in_groups(struct isa isa, unsigned waves, const char *body, const char *rows,
                          uint64_t *results) {
    const cop_record *const record =
        run_on_model(format_text("target=%s wave=%u inputs=v[4:9] outputs=v30 group=%u",
                                 isa.target->name, isa.wave, waves * isa.wave),
                     body, rows);
    size_t columns;
    if (cop_record_error(record) && cop_record_error(record)->status == COP_UNSUPPORTED)
        return;
    cr_assert_null(cop_record_error(record), "%s%s", body, cop_record_error(record)->text);
    const cop_values out = cop_record_out(record, &columns);
    for (size_t i = 0; i < out.count; i++)
        results[i] = out.words[i] | (uint64_t)out.undefined[i] << 32;
}

static void compare(struct isa isa, const struct insn *insn, const char *text, const char *rows) {
    struct buffer body = {0};
    for (int sets_result = 0; sets_result < 2; sets_result++) {
        uint64_t alone[WAVES * MAX_LANES] = {0};
        uint64_t together[WAVES * MAX_LANES] = {0};
        write_body(&body, insn, text, sets_result);
        run_in_groups(isa, 1, buffer_text(&body), rows, alone);
        run_in_groups(isa, WAVES, buffer_text(&body), rows, together);
        if (memcmp(alone, together, sizeof alone) != 0)
            cr_expect_fail("the tape differs on %s for\n%s", isa.target->name, buffer_text(&body));
    }
    buffer_free(&body);
}

/* The tape holds no DPP, matrix products or indexed registers, and needs all lanes active. */
static void compare_forms(struct isa isa, const struct opcode *op, const char *rows) {
    const char *const name = opcode_name(op);
    const char *const wait =
        target_in(isa.target, FROM_GFX12) ? "s_wait_loadcnt 0" : "s_waitcnt vmcnt(0)";
    const bool is_load = text_starts_with(text_of(name), "global_load") &&
                         !opcode_has(op, READS_M0 | MOVES_LDS) && !strstr(name, "addtid");
    for (unsigned form = 0; form < opcode_form_count(op); form++) {
        char text[INSN_TEXT_SIZE];
        struct insn insn;
        if (!insn_example(isa, op, form, &insn))
            continue;
        *insn_print(text, isa, &insn) = '\0';
        if (is_load && insn.operands[SLOT_RESULT].count) { /* from the input's first row */
            compare(isa, &insn,
                    format_text("v_and_b32 v3, 4, v4\n%.*s, v3, s[4:5]\n%s",
                                (int)strcspn(text, ","), text, wait),
                    rows);
            return;
        }
        if (opcode_unit(op) == UNIT_VALU && !opcode_has(op, MATRIX | RELATIVE | WRITES_EXEC) &&
            insn.operands[SLOT_RESULT].count && insn_extension(&insn) != EXTENSION_DPP16 &&
            insn_extension(&insn) != EXTENSION_DPP8)
            compare(isa, &insn,
                    strstr(text, "dst_sel:DWORD")
                        ? format_text("%.*s dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE",
                                      (int)(strstr(text, "dst_sel") - text), text)
                        : text,
                    rows);
    }
}

/* Each row of the tables is tried on the newest machine that has it. */
Test(tape, gives_what_single_waves_give_for_every_instruction) {
    bool *const is_done = calloc(opcode_count, sizeof *is_done);
    for (size_t i = COUNT_OF(machines); i-- > 0;) {
        const struct isa isa = isa_of(&machines[i]);
        const char *const rows = make_rows(isa.wave);
        for (size_t row = 0; row < opcode_count; row++) {
            if (is_done[row] || !opcode_exists(&opcodes[row], isa.target))
                continue;
            is_done[row] = true;
            compare_forms(isa, &opcodes[row], rows);
        }
    }
    free(is_done);
}
