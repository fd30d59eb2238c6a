/* Every DS instruction must occur in a record of published or emulated results, which
 * shared_cases_test.c replays, or else among the cases that are worked out by hand. */
#include "model/coverage/machines.h"
#include "model/coverage/worked.h"

static void tally_records(struct tally *tally, const char *file) {
    const char *lines =
        sh_ok("jq -r '.target as $t | .body | split(\"\\n\")[] | select(startswith(\"ds_\")) "
              "| \"\\($t) \\(split(\" \")[0])\"' %s | sort -u",
              need_shared(file));
    char target[TARGET_ID_SIZE];
    char name[64];
    for (int length; sscanf(lines, "%47s %63s%n", target, name, &length) == 2; lines += length) {
        const struct opcode *const op = opcode_named(target_named(target), text_of(name));
        cr_assert(op, "%s has no %s", target, name);
        tally->judged[op->mnemonic] = true;
    }
}

Test(coverage, every_lds_instruction_has_a_record) {
    static struct tally tally;
    need_tool("jq");
    tally_records(&tally, "cases/hardware.jsonl");
    tally_records(&tally, "cases/emulators.jsonl");
    for (size_t i = 0; i < COUNT_OF(worked_cases); i++)
        tally_worked(&tally, &worked_cases[i]);
    expect_whole_share(&tally, SHARE_LDS);
}
