/* Faults that were found in the smallest parts, each with its whole kind. */
#include "base/hash.h"
#include "base/json_writer.h"
#include "support/llvm.h"

#include <jansson.h>

/* The textbook table. */
static unsigned plain_distance(const char *a, const char *b) {
    unsigned cost[49][49];
    for (size_t i = 0; i <= strlen(a); i++) {
        for (size_t j = 0; j <= strlen(b); j++) {
            cost[i][j] = !i || !j ? i + j
                                  : MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                                        cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[strlen(a)][strlen(b)];
}

Test(base, slips_are_counted_as_by_the_table) {
    uint64_t seed = 1;
    size_t wrong = 0;
    for (int round = 0; round < 20000; round++) {
        char words[2][49] = {""};
        for (int side = 0; side < 2; side++)
            for (size_t i = random_next(&seed) % (round % 2 ? 49 : 7); i--;)
                words[side][i] = "abc\xe9"[random_next(&seed) % 4];
        wrong += text_distance(text_of(words[0]), words[1]) != plain_distance(words[0], words[1]);
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(text_distance(text_of("DS_LAOD"), "ds_load"), 1);
}

Test(base, utf8_is_what_jansson_takes) {
    static const uint8_t edges[] = {'a',  0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2,
                                    0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xf8, 0xfc, 0xff};
    struct buffer json = {0};
    size_t wrong = 0;
    for (unsigned n = 0; n < 20 * 20 * 20 * 20; n++) {
        const uint8_t bytes[] = {edges[n % 20], edges[n / 20 % 20], edges[n / 400 % 20],
                                 edges[n / 8000]};
        json_t *const taken = json_stringn((const char *)bytes, sizeof bytes);
        buffer_clear(&json);
        json_add_text(&json, NULL, (struct text){(const char *)bytes, sizeof bytes});
        wrong += (taken != NULL) != (strstr(json.data, "\\ufffd") == NULL);
        json_decref(taken);
    }
    cr_assert_eq(wrong, 0);
    buffer_free(&json);
}

Test(base, a_label_in_a_listing_excuses_no_broken_list) {
    static const char *const lines[] = {"[0x00,0x00,0x80<0xbf]", "[0x00,0x00,0x80,0xbf <a>", "<a>"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_fails(sh("echo 's_nop 0 ; encoding: %s' | cop decode --target gfx900", lines[i]), 2,
                     "<stdin>:1:");
    cr_assert_str_eq(sh_ok("echo 's_branch 1 // 000000001600: BF820001 <probe+0x8>' | cop decode "
                           "--target gfx900"),
                     "s_branch 1\n");
}

/* Crowds of branches over nearly 63 words, so that one's s_nop brings on another's. */
static void write_crowded_branches(uint64_t seed) {
    enum { PLACES = 3000 };
    struct buffer text = {0};
    for (int place = 0; place < PLACES; place++) {
        const uint64_t choice = random_next(&seed);
        const int to = choice % 64 ? place + 64 - (int)((choice >> 8) % 4) : place - 200;
        const bool branches = place % 500 < 400 && (choice >> 16) % 12 == 0;
        buffer_printf(&text, "l%d: ", place);
        buffer_printf(&text, branches && to >= 0 && to < PLACES ? "s_branch l%d\n" : "s_sleep %d\n",
                      to & 0xfff);
    }
    write_text("crowd.s", buffer_text(&text));
    buffer_free(&text);
}

Test(labels, gfx101x_pads_crowded_branches_as_llvm_does) {
    need_tool("llvm-objcopy-22");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        write_crowded_branches(seed);
        const char *const expected =
            sh_ok("%s -filetype=obj crowd.s | llvm-objcopy-22 -O binary -j .text - - | "
                  "od -An -v -tx4 -w4 | tr -d ' '",
                  llvm_mc((struct isa){target_named("gfx1010"), 32}));
        assert_contains(expected, "bf800000");
        cr_assert(strcmp(sh_ok("cop encode --target gfx1010 crowd.s | tr ' ' '\\n'"), expected) ==
                      0,
                  "seed %d", (int)seed);
    }
}

Test(labels, padding_that_puts_a_label_out_of_reach_is_an_error) {
    const char *const padded = "echo 's_branch near'; seq -f 's_nop %.0f' 63; echo near:";
    const char *const encode = "cop encode --target gfx1010";
    sh_ok("(echo 's_branch far'; %s; seq -f 's_nop %%.0f' 32702; echo far:) | %s", padded, encode);
    assert_fails(
        sh("(echo 's_branch far'; %s; seq -f 's_nop %%.0f' 32703; echo far:) | %s", padded, encode),
        2, "<stdin>:1:10: error: a branch cannot reach 'far'");
    assert_fails(
        sh("(echo 'far: s_nop 0'; seq -f 's_nop %%.0f' 32703; %s | sed '$i s_branch far' | "
           "sed 2d) | %s",
           "(echo 's_branch near'; seq -f 's_nop %.0f' 63; echo near:)", encode),
        2, "a branch cannot reach 'far'");
}

/* Each branch crosses the next, and is brought to 63 words by that one's s_nop. */
Test(labels, padding_takes_linear_time) {
    enum { LABELS = 40000 };
    struct buffer text = {0};
    for (int i = 1; i <= LABELS; i++) {
        buffer_printf(&text, "s_branch l%d\nl%d: .long 0", i, i - 1);
        for (int word = 1; word < (i < LABELS ? 61 : 63); word++)
            buffer_puts(&text, ",0");
        buffer_puts(&text, "\n");
    }
    buffer_printf(&text, "l%d:\n", LABELS);
    write_text("chain.s", buffer_text(&text));
    buffer_free(&text);
    cr_assert_str_eq(sh_ok("ulimit -t 10; cop encode --target gfx1010 chain.s | grep -c bf800000"),
                     "40000\n");
}

Test(base, two_sizes_of_literal_in_one_instruction_survive_decoding) {
    cr_assert_str_eq(
        sh_ok("echo 9898feff 9898 0 | cop decode --target gfx1250 | cop encode --target gfx1250"),
        "9898feff 00009898 00000000\n");
}

Test(base, the_json_writer_agrees_with_jansson) {
    struct buffer line = {0};
    struct buffer indented = {0};
    json_open_object(&line, NULL);
    json_add_string(&line, "text", "a \"[list]\", {b}: \\");
    json_add_key(&line, text_of("odd \"key\""));
    json_add_signed(&line, NULL, -5000000000);
    json_add_words(&line, "rows", (const uint32_t[]){1, 2, 3, 4}, (const uint8_t[]){0, 1, 0, 0}, 4,
                   2);
    json_add_words(&line, "none", NULL, NULL, 0, 0);
    json_add_real(&line, "whole", 2);
    json_add_bool(&line, "yes", true);
    json_close_object(&line);
    json_indent(&indented, text_of(line.data));
    json_t *const expected =
        json_pack("{ss sI s[[in][ii]] s[] sf sb}", "text", "a \"[list]\", {b}: \\", "odd \"key\"",
                  (json_int_t)-5000000000, "rows", 1, 3, 4, "none", "whole", 2.0, "yes", 1);
    char *const texts[] = {json_dumps(expected, JSON_COMPACT),
                           json_dumps(expected, JSON_INDENT(2))};
    cr_assert_str_eq(line.data, texts[0]);
    cr_assert_str_eq(indented.data, texts[1]);
    free(texts[0]);
    free(texts[1]);
    json_decref(expected);
    buffer_free(&line);
    buffer_free(&indented);
}

Test(base, a_list_holds_each_whole_name_once) {
    static const char *const names[] = {"AMD Radeon", "Radeon", "AMD",        "x",
                                        "A, Inc.",    "Radeon", "AMD Radeon", "A, Inc."};
    struct buffer list = {0};
    buffer_puts(&list, "x, y: ");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buffer_list_once(&list, strlen("x, y: "), names[i]);
    cr_assert_str_eq(buffer_text(&list), "x, y: AMD Radeon, Radeon, AMD, x, A, Inc.");
    buffer_free(&list);
}
