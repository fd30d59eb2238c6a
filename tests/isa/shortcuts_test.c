/* What learns from the general code must agree with it. parity_test.c holds that to llvm-mc. */
#include "base/hash.h"
#include "isa/line_shapes.h"
#include "isa/quick_printer.h"
#include "isa/source/words.h"
#include "support/llvm.h"

#include <stdlib.h>

/* Returns whether the words are an instruction. */
static bool compare_printing(struct quick_printer *printer, struct isa isa, const uint32_t *words,
                             size_t count) {
    char quick[INSN_TEXT_SIZE];
    char general[INSN_TEXT_SIZE];
    unsigned quick_taken;
    unsigned general_taken;
    *quick_print(printer, quick, isa, words, count, &quick_taken) = '\0';
    *words_print(general, isa, words, count, &general_taken) = '\0';
    if (quick_taken != general_taken || strcmp(quick, general) != 0)
        cr_assert_fail("%s %08x %08x: '%s', not '%s'", isa.target->name, words[0], words[1], quick,
                       general);
    return general[0] != '.';
}

/* Crosses and mutates the instructions so far, so that operands meet in ever new company. */
static void breed_instructions(struct isa isa, uint64_t seed) {
    enum { KINDS = 64, ROUNDS = 2500 };
    struct quick_printer *const printer = calloc(1, sizeof *printer);
    cr_assert(printer);
    for (int kinds = 0; kinds < KINDS;) {
        const uint64_t start = random_next(&seed);
        uint32_t parents[4][INSN_MAX_WORDS] = {{(uint32_t)start}};
        if (kinds % 4 < 2) /* DS, and the formats that chance seldom hits */
            parents[0][0] = kinds % 4 ? 0xd8000000 | (start & 0x3ff0000)
                                      : (start & 1 ? 0xbe000000 : 0x7c000000) | (start >> 38);
        if (!compare_printing(printer, isa, parents[0], INSN_MAX_WORDS))
            continue;
        kinds++;
        for (size_t i = 1; i < COUNT_OF(parents); i++)
            memcpy(parents[i], parents[0], sizeof parents[0]);
        for (int round = 0; round < ROUNDS; round++) {
            const uint64_t dice = random_next(&seed);
            const uint64_t span = low_bits(1 + dice % 9) << (dice >> 8) % 64;
            const uint64_t donors[] = {random_next(&seed), UINT64_MAX,
                                       load64(parents[dice >> 16 & 3])};
            uint32_t child[INSN_MAX_WORDS] = {0, 0, (uint32_t)dice};
            store64(child,
                    (load64(parents[dice >> 18 & 3]) & ~span) | (donors[(dice >> 20) % 3] & span));
            if (compare_printing(printer, isa, child, dice >> 60 ? INSN_MAX_WORDS : 1))
                memcpy(parents[dice >> 30 & 3], child, sizeof child);
        }
    }
    cr_expect_gt(printer->plan_count, KINDS);
    free(printer);
}

Test(shortcuts, the_quick_printer_prints_what_the_general_one_does) {
    uint64_t seed = 1;
    for (const char *const *name = family_targets; *name; name++) {
        const struct target *const target = target_named(*name);
        breed_instructions((struct isa){target, target_default_wave(target)}, random_next(&seed));
        if (target_in(target, WITH_WAVE32 & WITH_WAVE64))
            breed_instructions((struct isa){target, 64}, random_next(&seed));
    }
}

/* Returns whether a shape took the first line. */
static bool compare_reading(const struct line_shapes *shapes, const char *text) {
    struct shaped_line shaped;
    struct text rest = {text, SHAPE_WIDTH};
    struct text line;
    struct buffer words = {0};
    if (!line_shapes_read(shapes, rest, &shaped, 1))
        return false;
    text_next_line(&rest, &line);
    cr_assert(words_parse_line(line, &words, &(cop_message){0}), "%s", text);
    cr_assert(rest.start == text + shaped.length && words.size == sizeof(uint32_t) * shaped.count &&
                  memcmp(words.data, shaped.words, words.size) == 0,
              "%s", text);
    buffer_free(&words);
    return true;
}

Test(shortcuts, a_shape_takes_other_digits_and_nothing_else) {
    static const struct {
        const char *line;
        size_t words;
    } samples[] = {
        {"bf800000\n", 1},
        {"d8340010 00000401\n", 2},
        {"\t0XD8340010, 0x00000401, 0x12345678\r\n", 3},
        {"[0x10,0x00,0x34,0xd8,0x01,0x04,0x00,0x00]\n", 2},
        {"10 00 34 d8\n", 1},
        {"[0x10, 0x00, 0x34, 0xd8, 0x01, 0x04, 0x00, 0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, "
         "0x07, 0x08]\r\n",
         4},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct line_shapes shapes = {0};
        const struct text line = text_of(samples[i].line);
        char text[SHAPE_WIDTH + 1] = {0};
        size_t variants = 0;
        line_shapes_learn(&shapes, line, samples[i].words);
        for (size_t at = 0; at < line.length; at++) {
            for (int c = 0; c < 256; c++) {
                put_string(text, samples[i].line);
                text[at] = (char)c;
                variants += compare_reading(&shapes, text) && text[at] != line.start[at];
            }
        }
        cr_expect_eq(variants, samples[i].words * 8 * 21, "%s", samples[i].line);
    }
}

Test(shortcuts, digits_in_a_comment_teach_no_shape) {
    struct line_shapes shapes = {0};
    char text[SHAPE_WIDTH + 1] = "0 1 2 3 # 10 00 34 d8\n";
    line_shapes_learn(&shapes, text_of(text), 1);
    cr_expect(!compare_reading(&shapes, text));
}
