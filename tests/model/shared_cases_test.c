/* The published results in ../shared, where that folder exists. */
#include "base/text.h"
#include "isa/mnemonic.h"
#include "model/evidence.h"
#include "support/llvm.h"
#include "support/probes.h"

#include <jansson.h>

static void compare(cop_record *expected, const cop_record *result) {
    const char *const id = cop_record_text(expected, "id");
    size_t columns;
    const cop_values wanted = cop_record_out(expected, &columns);
    const cop_values got = cop_record_out(result, &columns);
    cr_assert_null(cop_record_error(result), "%s: %s", id, cop_record_error(result)->text);
    for (size_t i = 0; i < wanted.count; i++) {
        if (!wanted.undefined[i] && (got.undefined[i] || got.words[i] != wanted.words[i])) {
            cr_expect_fail("%s: lane %zu, v%zu should be %08x, but the row is %s\n%s", id,
                           i / columns, 10 + i % columns, wanted.words[i],
                           hex_row(result, i / columns), notes_of(result));
            return;
        }
    }
}

static size_t replay(const char *name) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct text rest = text_of(read_file(need_shared(name), NULL));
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

Test(shared_cases, emulators) {
    cr_assert_gt(replay("cases/emulators.jsonl"), 700);
}

static void note_captures(const json_t *record, const char **captured) {
    struct text body = text_of(json_string_value(json_object_get(record, "body")));
    const char *const gpu = json_string_value(json_object_get(record, "target"));
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse(gpu, &id, &error));
    for (struct text line; text_next_line(&body, &line);) {
        const struct opcode *const op =
            mnemonic_find(id.target, (struct text){line.start, strcspn(line.start, " \n")});
        const char **const gpus = &captured[op - opcodes];
        if (op->format == FORMAT_DS && !(*gpus && strstr(*gpus, gpu)))
            *gpus = !*gpus                   ? id.target->name
                    : strcmp(*gpus, gpu) < 0 ? format_text("%s, %s", *gpus, gpu)
                                             : format_text("%s, %s", gpu, *gpus);
    }
}

Test(shared_cases, hardware_evidence_is_claimed_for_exactly_what_was_captured) {
    struct text rest = text_of(read_file(need_shared("cases/hardware.jsonl"), NULL));
    const char *captured[1024] = {0};
    for (struct text line; text_next_line(&rest, &line);) {
        json_t *const record = json_loadb(line.start, line.length, 0, NULL);
        if (strcmp(json_string_value(json_object_get(record, "grade")), "captured") == 0)
            note_captures(record, captured);
        json_decref(record);
    }
    for (size_t i = 0; i < opcode_count; i++)
        cr_expect_str_eq(evidence_captured_on(&opcodes[i], target_named("gfx1036")),
                         captured[i] ? captured[i] : "", "%s", opcodes[i].name);
}
