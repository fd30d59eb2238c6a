/* The instructions that are neither arithmetic nor plain accesses. */
#include "isa/example.h"
#include "model/coverage/worked.h"
#include "support/pattern.h"

/* By the manuals these only wait, hint, or act on caches, profilers and debuggers. */
#define CHANGE_NOTHING                                                                             \
    "^s_wait|nop$|pipeflush|clrexcp|clause|delay_alu|sleep|wakeup|setprio|version|prefetch|"       \
    "_inv|_wb|tensor_stop|discard|atc_probe|perflevel|ttracedata"

static void check_worked(const struct worked *worked) {
    const struct isa isa = worked_isa(worked);
    char *const body = format_text("%s", worked->body);
    for (char *star = strchr(body, '*'); star; star = strchr(star, '*'))
        *star = ' ';
    const cop_record *const record =
        run_on_model(format_text("target=%s wave=%u outs=%zu", worked->target, isa.wave,
                                 strlen(worked->expected) / 9 + 1),
                     body, worked->rows);
    if (cop_record_error(record))
        cr_expect_fail("%s: %s", body, cop_record_error(record)->text);
    else
        cr_expect_str_eq(hex_row(record, worked->row), worked->expected, "%s gives %s, not %s",
                         body, hex_row(record, worked->row), worked->expected);
}

static void check_idle(struct tally *tally, struct isa isa, const struct opcode *op) {
    char text[INSN_TEXT_SIZE];
    insn_example_text(isa, op, text);
    check_worked(&(struct worked){isa.target->name,
                                  format_text("v_mov_b32 v10, v4 / s_mov_b32 m0, 0 / %s", text), 1,
                                  "a0000001", .wave = isa.wave});
    tally->judged[op->mnemonic] = true;
}

Test(coverage, every_other_instruction_has_a_worked_case) {
    static struct tally tally;
    for (size_t i = 0; i < COUNT_OF(worked_cases); i++) {
        check_worked(&worked_cases[i]);
        tally_worked(&tally, &worked_cases[i]);
    }
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        const bool is_idle = name_matches(opcode_name(op), CHANGE_NOTHING);
        for (size_t i = 0; is_idle && i < COUNT_OF(machines); i++) {
            const struct isa isa = isa_of(&machines[i]);
            if (share_of(isa.target, op) == SHARE_WORKED)
                check_idle(&tally, isa, op);
        }
    }
    expect_whole_share(&tally, SHARE_WORKED);
}
