/* Input at a limit is taken, and input past it refused, within caps on memory and CPU time. */
#include "limits/sanitized.h"
#include "support/shell.h"

#define ENCODE "cop encode --target gfx1100"
#define PATCH "cop patch --target gfx1100 -o out"
#define RUN "cop patch --target gfx1100 --run --backend model --format hex --insn ds_nop"
#define SWEEP "cop sweep --target gfx1100 --backend model --insn 's_nop @n@'"

static struct outcome capped(unsigned mebibytes, const char *command) {
    return IS_SANITIZED ? sh("ulimit -t 60; %s", command)
                        : sh("ulimit -t 10 -v %u; %s", mebibytes * 1024, command);
}

static void assert_refused(unsigned mebibytes, const char *command, const char *part) {
    assert_fails(capped(mebibytes, command), 2, part);
    cr_assert(!file_exists("out"), "%s\nleft a file", command);
}

static const char *assert_taken(unsigned mebibytes, const char *command) {
    const struct outcome outcome = capped(mebibytes, command);
    cr_assert_eq(outcome.status, 0, "%s\nexited with %d:\n%.2000s", command, outcome.status,
                 outcome.err);
    sh_ok("rm -f out");
    return outcome.out;
}

Test(limits, a_line) {
    sh_ok("printf '%%-1048576s\\r\\n' 's_nop 0' >at; printf '\\n%%-1048577s\\n' 's_nop 0' >past");
    cr_assert_str_eq(assert_taken(32, ENCODE " at"), "bf800000\n");
    assert_taken(32, PATCH " --body at");
    assert_refused(32, ENCODE " past",
                   "past:2:1: error: the line is longer than the limit of 1 MiB");
    assert_refused(32, PATCH " --body past", "past:2:1: error: the line is longer");
    assert_refused(32, RUN " --rows past", "past:2:1: error: the line is longer");
    assert_refused(32, ENCODE " /dev/zero", "limit of 1 MiB");
    assert_refused(32, "cop decode --target gfx1100 </dev/zero", "limit of 1 MiB");
}

Test(limits, a_statement_that_comments_spread_over_many_lines) {
    assert_refused(32, "(echo '/*'; head -n 600000 <(yes '*/ x /*')) | " PATCH " --body -",
                   "limit of 1 MiB");
}

static const char *nested(const char *open, const char *close, int depth) {
    struct buffer text = {0};
    buffer_puts(&text, ".long ");
    for (int i = 0; i <= 2 * depth; i++)
        buffer_puts(&text, i < depth ? open : i == depth ? "0" : close);
    write_text("nested", buffer_text(&text));
    buffer_free(&text);
    return "ulimit -s 1024; " ENCODE " nested";
}

Test(limits, the_depth_of_an_expression) {
    static const char *const kinds[][2] = {
        {"(", ")"}, {"-", ""}, {"max(", ")"}, {"0||0&&0==0+0|0*(", ")"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        cr_assert_str_eq(assert_taken(32, nested(kinds[i][0], kinds[i][1], 256)), "00000000\n");
        assert_refused(32, nested(kinds[i][0], kinds[i][1], 257), "limit of 256");
        assert_refused(32, nested(kinds[i][0], kinds[i][1], 50000), "limit of 256");
    }
}

Test(limits, labels) {
    assert_taken(128, "seq -f 'l%.0f:' 1048576 | " ENCODE);
    assert_refused(128, "seq -f 'l%.0f:' 1048577 | " ENCODE,
                   "<stdin>:1048577:1: error: more labels and names than the limit");
    assert_refused(192, "for i in $(seq 70); do printf 'l%01000000d:\\n' $i; done | " ENCODE,
                   "or 64 MiB");
}

Test(limits, a_body) {
    sh_ok("yes '; comment' | head -c 16777216 >at || true");
    assert_taken(96, PATCH " --body at");
    assert_refused(96, "(cat at; echo) | " PATCH " --body -", "limit of 16 MiB");
    assert_refused(64, PATCH " --body /dev/zero", "limit of 16 MiB");
    assert_refused(64, PATCH " --insn ds_nop --lds-fill /dev/zero", "limit of 1 MiB");
}

Test(limits, rows) {
    assert_refused(96, "seq 1048577 | " RUN " --rows -",
                   "<stdin>:1048577:1: error: more rows than the limit of 1048576");
    /* This leaves room for the stacks and models of the most threads that a run starts. */
    cr_assert_str_eq(assert_taken(512, "seq 1048576 | " RUN " --rows - | wc -l"), "1048576\n");
    assert_refused(320, RUN " --rows /dev/zero", "limit of 256 MiB");
    assert_refused(32, "truncate -s 257M sparse; " RUN " --rows sparse", "limit of 256 MiB");
}

Test(limits, the_buffers_of_a_run) {
    assert_refused(32, "seq 20000 | " RUN " --rows - --group 1 --lds 65536 --lds-dump",
                   "limit of 1024 MiB");
}

Test(limits, a_code_object) {
    assert_refused(32, "truncate -s 1025M sparse; cop run sparse", "limit of 1024 MiB");
    assert_refused(1100, "cop run /dev/zero", "limit of 1024 MiB");
    assert_refused(2200, "cop inspect /dev/zero", "error: ");
}

Test(limits, a_record) {
    assert_refused(320, "cop check /dev/zero --backend model", "limit of 256 MiB");
    assert_refused(32,
                   "(printf '{\"body\":'; printf '%100000s' | tr ' ' '['; echo '}') | "
                   "cop check - --backend model",
                   "depth");
}

Test(limits, a_compressed_bundle) {
    /* Version 2 with zstd: 24 bytes in all, which claim to hold 1 GiB and a byte. */
    write_bytes("bomb", "CCOB\2\0\1\0\x18\0\0\0\1\0\0\x40hashhash", 24);
    assert_refused(32, "cop inspect bomb", "limit of 1024 MiB");
    assert_refused(32, "cop patch --in bomb --lds 4 -o out", "limit of 1024 MiB");
}

Test(limits, metadata_that_counts_more_than_it_has) {
    size_t size;
    sh_ok("cop patch --target gfx1100 --insn ds_nop -o probe.co");
    char *const object = read_file("probe.co", &size);
    char *const note = memmem(object, size, "AMDGPU\0", 8);
    cr_assert_not_null(note);
    memset(mempcpy(note + 8, "\xdf", 1), 0xff, 4); /* a map of 2^32 - 1 pairs */
    write_bytes("probe.co", object, size);
    assert_refused(32, "cop run probe.co --backend model", "holds no valid msgpack map");
}

Test(limits, a_sweep) {
    assert_refused(32, SWEEP " --set n=0..1000000000000 -o out", "limit");
    assert_refused(32, SWEEP " --insn 's_nop @m@' --set n=0..9999999 --set m=0..9999999 -o out",
                   "limit");
}

Test(limits, the_values_of_a_sweep) {
    assert_refused(192, "seq 4194305 | cut -c1 | " SWEEP " --set n=@- -o out", "limit");
    assert_refused(64, SWEEP " --set n=@/dev/zero -o out", "limit");
    assert_refused(32, SWEEP " $(seq -f '--set n%.0f=1' 32) --set n=1 -o out", "32");
    assert_refused(32, SWEEP " --set n=1 --jobs 1025 -o out", "1024");
}

Test(limits, lane_maps_and_banks) {
    assert_refused(64, "seq 16385 | " RUN " --rows - --format map", "16384");
    assert_refused(32, "cop swizzle --target gfx942 - </dev/zero", "limit of 1 MiB");
    assert_refused(32, "cop banks --target gfx942 --op ds_read_b32 --stride 4 --phases /dev/zero",
                   "limit of 1 MiB");
}

Test(limits, messages_of_one_probe) {
    const char *const command = "seq -f 's_nop %.0f ; s_nop 0' 150 | " PATCH " --body - 2>&1 | "
                                "grep -c warning:";
    cr_assert_str_eq(assert_taken(32, command), "100\n");
}

Test(limits, a_body_that_never_ends) {
    assert_fails(capped(64, RUN " --insn 'again: s_branch again' --timeout 0.3"), 3, "error: ");
}

Test(limits, streams_take_constant_memory) {
    const char *const command = "head -n 3000000 <(yes $'s_branch 1f\\n1:') | " ENCODE
                                " | cop decode --target gfx1100 | uniq -c";
    cr_assert_str_eq(assert_taken(24, command), "1500000 s_branch 0\n");
}
