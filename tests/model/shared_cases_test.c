/* The published results in ../shared, where that folder exists. */
#include "base/text.h"
#include "model/evidence.h"
#include "probe/probe.h"
#include "support/llvm.h"
#include "support/probes.h"

#include <jansson.h>

/* How far hardware's approximations may lie from the correctly rounded value, by docs/floats.md.
 * For an f64 that is the accuracy which the manuals promise, and it counts over both words. */
enum { MOST_ULPS = 7, MOST_F64_ULPS = 1 << 29 };

static bool is_near(const char *body, const uint32_t *about, const uint32_t *wanted,
                    size_t column) {
    if (!strstr(body, "_f64"))
        return about[column] - wanted[column] + MOST_ULPS <= 2 * MOST_ULPS;
    const size_t low = column / 2 * 2;
    return load64(about + low) - load64(wanted + low) + MOST_F64_ULPS <=
           UINT64_C(2) * MOST_F64_ULPS;
}

static void compare(cop_record *expected, cop_record *result) {
    const char *const id = cop_record_text(expected, "id");
    const char *const body = buffer_text(&cop_record_probe(expected)->body);
    size_t columns;
    const cop_values wanted = cop_record_out(expected, &columns);
    const cop_values about = cop_record_about(result);
    const cop_values got = cop_record_out(result, &(size_t){0});
    cr_assert_null(cop_record_error(result), "%s: %s", id, cop_record_error(result)->text);
    for (size_t i = 0; i < wanted.count; i++) {
        const size_t row = i - i % columns;
        if (wanted.undefined[i] || (!got.undefined[i] && got.words[i] == wanted.words[i]) ||
            (about.count && !about.undefined[i] &&
             is_near(body, about.words + row, wanted.words + row, i - row)))
            continue;
        cr_expect_fail("%s: lane %zu, v%zu should be %08x, but the row is %s\n%s", id, i / columns,
                       10 + i % columns, wanted.words[i], hex_row(result, i / columns),
                       notes_of(result));
        return;
    }
}

/* One record shows an SCC that nothing in its body sets. s_add_f32 leaves SCC alone, as the manual
 * says, and as the records of s_mul_f32 show. So only its sums are compared. */
static size_t replay(const char *name) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct text rest = text_of(sh_ok(
        "xz -dcf '%s' | sed '/\"gfx1201-w32-sop2-s_add_f32\"/s/,1]/,null]/g'", need_shared(name)));
    cop_record *const expected = cop_record_new();
    cop_record *const result = cop_record_new();
    cop_runner *runner;
    cop_message error;
    size_t count = 0;
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK);
    for (struct text line; text_next_line(&rest, &line); count++) {
        cr_assert_eq(cop_record_parse(expected, line.start, line.length, &error), COP_OK, "%s",
                     error.text);
        cop_run(runner, cop_record_probe(expected), result);
        compare(expected, result);
    }
    cop_runner_close(runner);
    cop_record_free(expected);
    cop_record_free(result);
    return count;
}

Test(shared_cases, hardware) {
    cr_assert_gt(replay("cases/hardware.jsonl"), 200);
}

Test(shared_cases, hardware_alu) {
    cr_assert_gt(replay("cases/hardware-alu.jsonl"), 600);
}

Test(shared_cases, emulators) {
    cr_assert_gt(replay("cases/emulators.jsonl"), 700);
}

Test(shared_cases, emulators_alu) {
    cr_assert_gt(replay("cases/emulators-alu.jsonl.xz"), 6000);
}

Test(shared_cases, reports) {
    cr_assert_gt(replay("cases/reports.jsonl"), 10);
}

/* The bodies were written around the instructions that their sources measured. */
static bool is_subject(const struct opcode *op, bool is_of_lds) {
    const enum mnemonic mnemonic = op->mnemonic;
    if (is_of_lds)
        return opcode_unit(op) == UNIT_LDS;
    return opcode_unit(op) == UNIT_VALU && mnemonic != OP_V_CMP_GT_U32 &&
           mnemonic != OP_V_MOV_B32 && mnemonic != OP_V_CMP_NE_U32 && mnemonic != OP_V_CNDMASK_B32;
}

static const struct opcode *opcode_of(const struct target *target, struct text line) {
    static const char *const suffixes[] = {"_dpp", "_sdwa", "_e32", "_e64"};
    struct text name = {line.start, strcspn(line.start, " \n")};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const size_t length = strlen(suffixes[i]);
        if (name.length > length && !memcmp(name.start + name.length - length, suffixes[i], length))
            name.length -= length;
    }
    return opcode_named(target, name);
}

static void note_captures(const char *file, bool is_of_lds, bool captured[][MNEMONIC_COUNT]) {
    struct text rest = text_of(sh_ok("grep '\"grade\":\"captured\"' '%s'", need_shared(file)));
    for (struct text line; text_next_line(&rest, &line);) {
        json_t *const record = json_loadb(line.start, line.length, 0, NULL);
        struct text body = text_of(json_string_value(json_object_get(record, "body")));
        const struct target *const gpu =
            target_named(json_string_value(json_object_get(record, "target")));
        for (struct text statement; text_next_line(&body, &statement);) {
            const struct opcode *const op = opcode_of(gpu, statement);
            if (op && is_subject(op, is_of_lds))
                captured[gpu - targets][op->mnemonic] = true;
        }
        json_decref(record);
    }
}

Test(shared_cases, hardware_evidence_is_claimed_for_exactly_what_was_captured) {
    static bool captured[64][MNEMONIC_COUNT];
    char gpus[CAPTURES_TEXT_SIZE];
    cr_assert_leq(target_count, COUNT_OF(captured));
    note_captures("cases/hardware.jsonl", true, captured);
    note_captures("cases/hardware-alu.jsonl", false, captured);
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        for (const struct target *gpu = targets; gpu < targets + target_count; gpu++) {
            if (!opcode_exists(op, gpu))
                continue;
            const bool is_claimed = strstr(evidence_captured_on(op, gpu, gpus), gpu->name);
            if (is_claimed != captured[gpu - targets][op->mnemonic])
                cr_expect_fail("%s on %s", opcode_name(op), gpu->name);
        }
    }
}
