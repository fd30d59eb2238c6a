/* Each allocation of a command fails in turn: once, and from there on. */
#include "limits/sanitized.h"
#include "support/shell.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

static const char old_content[] = "old";

struct trial {
    struct outcome outcome;
    const char *file; /* the content of "out" */
    size_t file_size;
    long allocations;
    long leaks;
};

/* Without a shell, since there are thousands of runs. */
static int spawn(char **words, long first, long last) {
    char *environment[] = {
        format_text("LD_PRELOAD=%s/tests/limits/libfailing_allocator.so", BUILD_DIR),
        format_text("FIRST_FAILURE=%ld", first), format_text("LAST_FAILURE=%ld", last),
        format_text("ASAN_OPTIONS=verify_asan_link_order=0"), NULL};
    posix_spawn_file_actions_t files;
    pid_t child;
    int status = -1;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, ".out", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&files, 2, ".err", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (posix_spawnp(&child, words[0], &files, NULL, words, environment) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&files);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static struct trial try_with(const char *command, long first, long last) {
    struct trial trial = {0};
    wordexp_t words;
    char *end;
    unlink("out");
    unlink(".out");
    unlink(".err");
    unlink(".allocations");
    write_text("out", old_content);
    cr_assert_eq(wordexp(command, &words, WRDE_NOCMD), 0);
    trial.outcome.status = spawn(words.we_wordv, first, last);
    wordfree(&words);
    trial.outcome.out = read_file(".out", NULL);
    trial.outcome.err = read_file(".err", NULL);
    trial.file = read_file("out", &trial.file_size);
    trial.allocations =
        strtol(file_exists(".allocations") ? read_file(".allocations", NULL) : "", &end, 10);
    trial.leaks =
        IS_SANITIZED ? strstr(trial.outcome.err, "Sanitizer") != NULL : strtol(end, NULL, 10);
    return trial;
}

static size_t count_of(const char *part, const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static bool has_temporary_file(void) {
    glob_t found;
    const bool any = glob("*.tmp", GLOB_PERIOD, NULL, &found) == 0;
    globfree(&found);
    return any;
}

/* `grows` is for an output file that grows by whole lines. Returns NULL if nothing is wrong. */
static const char *fault_of(struct trial trial, struct trial good, bool grows) {
    const struct outcome outcome = trial.outcome;
    const bool is_start =
        trial.file_size <= good.file_size && memcmp(trial.file, good.file, trial.file_size) == 0;
    const bool is_whole = is_start && trial.file_size == good.file_size;
    if (outcome.status > 3 || outcome.status < 0)
        return "it crashes";
    if (trial.leaks > good.leaks)
        return "it leaks";
    if (has_temporary_file())
        return "it leaves a temporary file";
    if (outcome.status == good.outcome.status)
        return strcmp(outcome.out, good.outcome.out) != 0 || !is_whole ? "its result is wrong"
               : count_of("warning: ", outcome.err) != count_of("warning: ", good.outcome.err) ||
                       count_of("note: ", outcome.err) != count_of("note: ", good.outcome.err)
                   ? "it loses a message"
                   : NULL;
    if (outcome.status < 2 || !strstr(outcome.err, " memory"))
        return "it does not say that memory ran out";
    const bool ends_a_line = !trial.file_size || trial.file[trial.file_size - 1] == '\n';
    return is_whole || strcmp(trial.file, old_content) == 0 || (grows && is_start && ends_a_line)
               ? NULL
               : "it leaves a half-written file";
}

enum expectation { ENDS_IN_ERROR, FILE_GROWS, RECOVERS };

static void fail_each_allocation(enum expectation expectation, const char *command) {
    const struct trial good = try_with(command, 0, 0);
    unsigned faults = 0, errors = 0;
    cr_assert(good.outcome.status <= 1 && good.allocations && !good.leaks,
              "%s\nexits with %d and %ld leaks:\n%s", command, good.outcome.status, good.leaks,
              good.outcome.err);
    /* A sanitized program takes too long to start for more than a sample. */
    const long step = IS_SANITIZED ? 1 + good.allocations / 32 : 1;
    for (long number = 1; number <= good.allocations && faults < 4; number += step) {
        for (int lasts = 0; lasts < 2; lasts++) {
            const struct trial trial = try_with(command, number, lasts ? LONG_MAX : number);
            const bool is_error = trial.outcome.status != good.outcome.status;
            const char *const fault = expectation == RECOVERS && !lasts && is_error
                                          ? "it does not recover"
                                          : fault_of(trial, good, expectation == FILE_GROWS);
            cr_expect(!fault, "%s\n%s when allocation %ld%s fails. It exits with %d:\n%.500s%.500s",
                      command, fault, number, lasts ? " and each after it" : "",
                      trial.outcome.status, trial.outcome.err, trial.outcome.out);
            faults += fault != NULL;
            errors += is_error;
        }
    }
    cr_assert(errors, "no failure reached %s", command);
}

#define BODY "--insn 'ds_store_b32 v1, v4 ; ds_nop' --insn 'ds_load_b64 v[10:11], v1'"
#define PROBE "--target gfx1100 --lds 64 " BODY
#define ON_MODEL " --backend model --rows rows"

static void make_inputs(void) {
    write_text("rows", "1 2\n3 4\n");
    sh_ok("cop patch " PROBE " -o probe.co && cop patch " PROBE " --run --format json" ON_MODEL
          " >record");
}

TestSuite(allocation, .init = make_inputs);

Test(allocation, handles_of_the_library_work_on_afterwards) {
    sh_ok("cop patch --target gfx1010 --insn ds_nop -o gfx1010.co");
    fail_each_allocation(RECOVERS, BUILD_DIR "/tests/limits/library_calls gfx1010.co");
}

Test(allocation, encode_and_decode) {
    sh_ok("(echo 'a = 1 /* b'; echo '*/'; echo 's_branch end ; s_nop 0'; "
          "seq 63 | sed 's/.*/l&: s_nop a/'; echo end:) >text");
    write_text("words", "d8340000\n00000401 [0x00,0x00,0x80,0xbf]\n");
    fail_each_allocation(ENDS_IN_ERROR, "cop encode --target gfx1010 text");
    fail_each_allocation(ENDS_IN_ERROR, "cop decode --target gfx1100 words");
}

Test(allocation, macros) {
    write_text("text", ".macro m a, b=1\n.irp c, 1, 2\n.if \\c\ns_nop \\a+\\b\n.endif\n.endr\n"
                       ".endm\nm 3\n");
    fail_each_allocation(ENDS_IN_ERROR, "cop encode --target gfx1100 text");
}

Test(allocation, disassemble_and_insert) {
    fail_each_allocation(ENDS_IN_ERROR, "cop disassemble probe.co");
    fail_each_allocation(ENDS_IN_ERROR,
                         "cop patch --in probe.co --at 0 --insert --insn 'v_mov_b32 v0, 0' -o out");
    sh_ok("cop patch " PROBE " --insn 'v_mov_b32 v12, v10' -o early.co");
    fail_each_allocation(ENDS_IN_ERROR, "cop lint early.co --fix -o out");
}

Test(allocation, patch) {
    fail_each_allocation(ENDS_IN_ERROR, "cop patch " PROBE " --lds-fill rows -o out");
    fail_each_allocation(ENDS_IN_ERROR, "cop patch " PROBE " --lds-dump --run" ON_MODEL);
}

Test(allocation, run) {
    fail_each_allocation(ENDS_IN_ERROR, "cop run probe.co --format json" ON_MODEL);
}

Test(allocation, map) {
    fail_each_allocation(ENDS_IN_ERROR, "cop run probe.co --format map" ON_MODEL);
}

Test(allocation, listings) {
    fail_each_allocation(ENDS_IN_ERROR, "cop targets --format json");
}

Test(allocation, inspect) {
    fail_each_allocation(ENDS_IN_ERROR, "cop inspect probe.co");
    fail_each_allocation(ENDS_IN_ERROR, "cop inspect probe.co --format json");
}

Test(allocation, compressed_bundles) {
    need_tool("clang-offload-bundler-22");
    sh_ok(
        "clang-offload-bundler-22 -type=o -compress -input=probe.co -output=bundle "
        "-input=/dev/null -targets=hipv4-amdgcn-amd-amdhsa--gfx1100,host-x86_64-unknown-linux-gnu");
    fail_each_allocation(ENDS_IN_ERROR, "cop patch --in bundle --lds 65536 " BODY " -o out");
}

Test(allocation, sweep) {
    fail_each_allocation(FILE_GROWS, "cop sweep --target gfx1100 --insn 'v_mov_b32 v10, @n@' --set "
                                     "n=1,2..3 --jobs 1 --force -o out" ON_MODEL);
}

Test(allocation, check) {
    fail_each_allocation(ENDS_IN_ERROR, "cop check record --backend model");
}

/* The model gives 0x3feffffffffffffe, which is near 1.0 only if its two words count as one. */
Test(allocation, check_within_ulps) {
    write_text("near", "{\"target\":\"gfx1100\",\"body\":\"v_rcp_f64 v[10:11], v[4:5]\","
                       "\"rows\":[[1,1072693248]],\"out\":[[0,1072693248]]}\n");
    sh_ok("cop check near --backend model --ulps 2");
    fail_each_allocation(ENDS_IN_ERROR, "cop check near --backend model --ulps 2");
    fail_each_allocation(ENDS_IN_ERROR, "cop check near --backend model --ulps 1");
}

Test(allocation, diff) {
    sh_ok("sed 's/\"out\":..1/&0/' record >other");
    fail_each_allocation(ENDS_IN_ERROR, "cop diff record other");
}

Test(allocation, layout) {
    fail_each_allocation(ENDS_IN_ERROR, "cop layout --target gfx942 v_mfma_f32_4x4x1f32 --lane 1");
    fail_each_allocation(ENDS_IN_ERROR, "cop layout --target gfx942 v_mfma_f32_16x16x16_f16 "
                                        "--operand A --pitch 128 --suggest --format json");
}

Test(allocation, banks_and_swizzle) {
    fail_each_allocation(ENDS_IN_ERROR, "cop banks --target gfx942 --op ds_read_b32 --stride 8");
    fail_each_allocation(ENDS_IN_ERROR, "cop swizzle --target gfx942 'lane ^ 1'");
}

Test(allocation, explain) {
    fail_each_allocation(ENDS_IN_ERROR, "cop explain exp");
    fail_each_allocation(ENDS_IN_ERROR, "cop explain exp --target gfx900 --format json");
    fail_each_allocation(ENDS_IN_ERROR, "cop explain leading zeros --target gfx900");
}
