/* cop against llvm-mc-22. COP_TEST_SEED chooses other lines than the usual ones. */
#include "base/hash.h"
#include "isa/mnemonic.h"
#include "support/llvm.h"
#include "support/random_lines.h"

#include <cop/code.h>
#include <stdlib.h>

enum { MOST_REPORTS = 12 };

static uint64_t first_seed(void) {
    const char *const given = getenv("COP_TEST_SEED");
    return given ? strtoull(given, NULL, 0) : 1;
}

static cop_codec *open_codec(struct isa isa) {
    cop_codec *codec;
    cop_message error;
    cr_assert_eq(cop_codec_open(isa.target->name, isa.wave, &codec, &error), COP_OK);
    return codec;
}

static const char *words_text(const uint32_t *words, size_t count) {
    const char *text = count ? "" : "a refusal";
    for (size_t i = 0; i < count; i++)
        text = format_text("%s%08x ", text, words[i]);
    return text;
}

/* Returns how many lines both took. */
static size_t compare_encoding(struct isa isa, const char *lines) {
    cop_codec *const codec = open_codec(isa);
    struct text rest = text_of(lines);
    size_t count;
    size_t taken = 0;
    size_t reports = 0;
    const struct llvm_line *expected = llvm_assemble(isa, lines, &count);
    for (struct text line; text_next_line(&rest, &line) && reports < MOST_REPORTS; expected++) {
        const uint32_t *words = NULL;
        cop_message error = {0};
        cr_assert(count-- > 0);
        cop_encode_line(codec, line.start, line.length, &error);
        const size_t length = cop_encode_next(codec, &words);
        taken += length > 0;
        while (cop_encode_end(codec, &(cop_message){0}) != COP_OK) {
        }
        if (length == expected->count && (!length || !memcmp(words, expected->words, 4 * length)))
            continue;
        reports++;
        cr_expect_fail("%s wave%u: %.*s -> LLVM %s, cop %s %s", isa.target->name, isa.wave,
                       (int)line.length, line.start, words_text(expected->words, expected->count),
                       words_text(words, length), error.text);
    }
    cop_codec_close(codec);
    return taken;
}

static void for_each_family(void (*check)(struct isa isa, uint64_t seed)) {
    uint64_t seed = first_seed();
    for (const char *const *name = family_targets; *name; name++) {
        const struct target *const target = target_named(*name);
        check((struct isa){target, target_default_wave(target)}, random_next(&seed));
        if (target_in(target, WITH_WAVE32 & WITH_WAVE64) && !target->generic)
            check((struct isa){target, 64}, random_next(&seed));
    }
}

/* Every name, also those of other families, which both must refuse. */
static void check_random_lines(struct isa isa, uint64_t seed) {
    struct buffer lines = {0};
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        const int count = !target_in(isa.target, op->families) ? 2
                          : op->immediate >= IMMEDIATE_SWIZZLE && op->immediate <= IMMEDIATE_DELAY
                              ? 150
                              : 30;
        /* Where two rows have one name, this family's own says which operands suit it. */
        const struct opcode *const found = mnemonic_find(isa.target, text_of(op->name));
        for (int i = 0; i < count && !(op->flags & MODEL_ONLY) && (!found || found == op); i++)
            put_random_line(&lines, &seed, isa, op,
                            op->later.name && i % 2 ? op->later.name : op->name);
    }
    cr_expect_gt(compare_encoding(isa, buffer_text(&lines)), 2000, "%s", isa.target->name);
    buffer_free(&lines);
}

Test(parity, good_and_bad_operands_of_every_mnemonic) {
    for_each_family(check_random_lines);
}

static void check_aliases(struct isa isa, uint64_t seed) {
    (void)seed;
    compare_encoding(
        isa,
        "ds_subrev_u32 v1, v2\nds_subrev_u64 v1, v[2:3]\n"
        "ds_subrev_rtn_u32 v0, v1, v2\nds_subrev_rtn_u64 v[4:5], v1, v[2:3]\n"
        "ds_load_tr_b64 v[2:3], v1\nds_load_tr_b128 v[2:5], v1\n"
        "ds_load_b64_tr_b4 v[2:3], v1\nds_load_b96_tr_b6 v[2:4], v1\n"
        "ds_load_b64_tr_b8 v[2:3], v1\nds_load_b128_tr_b16 v[2:5], v1\n"
        "ds_load_b64_tr_b16 v[2:3], v1\nds_read_b128_tr_b16 v[2:5], v1\n"
        "s_add_u64 s[0:1], s[2:3], 1\ns_sub_u64 s[0:1], s[2:3], 1\n"
        "s_mov_b64 s[0:1], lit(1)\ns_mov_b64 s[0:1], lit64(0x12345)\nv_mov_b32 v1, lit(1.0)\n"
        "v_cndmask_b32 v1, v2, s3\nv_cndmask_b32 v1, -1, 0.5\nv_cndmask_b32 v1, s1, s2\n"
        "v_cndmask_b32 v1, 99, 1\nv_sub_co_ci_u32 v255, m0, 3\ns_nop lit(1)\ns_nop -1.1\n"
        "s_lshl_b64 s[2:3], 0x80000000, 0x80000000\nv_lshrrev_b64 v[2:3], 256, 256\n"
        "v_lshlrev_b64 v[2:3], scc, scc\nv_readfirstlane_b32 s1, lds_direct\n"
        "s_waitcnt 1.0+1\nv_cndmask_b32 v1, lit64(1), v2\nv_cndmask_b32_e64 v1, lit64(1), v2, s2\n"
        "v_cndmask_b32_e32 v1, lit64(1), v2\nv_cndmask_b32_e64 v1, v2, lit64(1), s2\n"
        "v_mul_lo_i32 v1, v2, v3\n"
        "v_accvgpr_read v1, a2\nv_accvgpr_write a1, v2\n");
}

Test(parity, aliases_and_forced_literals) {
    for_each_family(check_aliases);
}

/* Where LLVM's text for some words gives those words back, cop must print that text. */
static size_t compare_decoding(struct isa isa, const char *byte_lists, bool must_know) {
    cop_codec *const codec = open_codec(isa);
    struct buffer texts = {0};
    struct buffer listed = {0};
    size_t count;
    size_t known = 0;
    size_t reports = 0;
    const struct llvm_line *line = llvm_disassemble(isa, byte_lists, &count);
    buffer_append(&listed, line, count * sizeof *line);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&texts, "%s\n", line[i].text);
    const struct llvm_line *const again = llvm_assemble(isa, buffer_text(&texts), &count);
    line = listed.data;
    for (size_t i = 0; i < count && reports < MOST_REPORTS; i++, line++) {
        const char *text;
        cop_decode(codec, line->words, line->count, &text);
        known += text[0] != '.';
        if (memcmp(again[i].words, line->words, sizeof line->words) != 0 ||
            strcmp(text, line->text) == 0 || (text[0] == '.' && !must_know))
            continue;
        reports++;
        cr_expect_fail("%s wave%u: %s-> LLVM '%s', cop '%s'", isa.target->name, isa.wave,
                       words_text(line->words, line->count), line->text, text);
    }
    cop_codec_close(codec);
    buffer_free(&texts);
    buffer_free(&listed);
    return known;
}

/* The opcodes come from LLVM here, so a row that the table lacks is found. */
Test(parity, every_ds_opcode_of_every_target) {
    for (const struct target *target = targets; target < targets + target_count; target++) {
        const unsigned shift = target_in(target, ANY_GFX9) ? 17 : 18;
        struct buffer lists = {0};
        if (!target_in(target, EVERY_FAMILY))
            continue;
        for (uint32_t code = 0; code < 512; code++)
            put_byte_list(&lists, (uint32_t[]){0xd8000000 | code << (shift - 1), 0}, 2);
        cr_expect_gt(compare_decoding((struct isa){target, target_default_wave(target)},
                                      buffer_text(&lists), true),
                     100, "%s", target->name);
        buffer_free(&lists);
    }
}

static void check_decoding(struct isa isa, uint64_t seed) {
    struct buffer lines = {0};
    size_t count;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        for (int i = 0; i < 16 && opcode_is_offered(op, isa.target); i++)
            put_random_line(&lines, &seed, isa, op, opcode_name(op, isa.target));
    const struct llvm_line *const encoded = llvm_assemble(isa, buffer_text(&lines), &count);
    buffer_clear(&lines);
    for (size_t i = 0; i < count; i++)
        if (encoded[i].count && !strstr(encoded[i].text, "_sdwa")) /* which cop leaves to .long */
            put_byte_list(&lines, encoded[i].words, encoded[i].count);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lines), true), 1000, "%s", isa.target->name);
    buffer_free(&lines);
}

Test(parity, decoding_prints_what_llvm_prints) {
    for_each_family(check_decoding);
}

/* LLVM must give the same words for whatever cop prints, even of damaged instructions. */
static void check_damaged_words(struct isa isa, uint64_t seed) {
    cop_codec *const codec = open_codec(isa);
    struct buffer lines = {0};
    struct buffer texts = {0};
    cop_message error;
    for (int i = 0; i < 20000; i++) {
        const struct opcode *const op = &opcodes[random_next(&seed) % opcode_count];
        uint32_t words[INSN_MAX_WORDS + 1] = {0, 0, 1, 0};
        const uint32_t *encoded;
        const char *text;
        buffer_clear(&lines);
        put_random_line(&lines, &seed, isa, op, opcode_name(op, isa.target));
        cop_encode_line(codec, lines.data, lines.size - 1, &error);
        const size_t count = cop_encode_next(codec, &encoded);
        memcpy(words, count ? encoded : words + 3, 4 * count);
        words[random_next(&seed) % 2] ^= UINT32_C(1) << random_next(&seed) % 32;
        while (cop_encode_end(codec, &error) != COP_OK) {
        }
        const size_t taken = cop_decode(codec, words, COUNT_OF(words), &text);
        cr_assert_eq(cop_encode_line(codec, text, strlen(text), &error), COP_OK, "%s: %s", text,
                     error.text);
        cr_assert(cop_encode_next(codec, &encoded) == taken && !memcmp(encoded, words, 4 * taken),
                  "%s", text);
        if (count && text[0] != '.')
            buffer_printf(&texts, "%s\n", text);
    }
    cr_expect_gt(compare_encoding(isa, buffer_text(&texts)), 1000);
    cop_codec_close(codec);
    buffer_free(&lines);
    buffer_free(&texts);
}

Test(parity, damaged_words_round_trip) {
    for_each_family(check_damaged_words);
}

Test(parity, all_swizzle_offsets_round_trip) {
    const struct isa isa = {target_named("gfx1100"), 32};
    struct buffer lists = {0};
    write_text("words", sh_ok("for i in {0..65535}; do printf 'd8d4%%04x 0a000004\\n' $i; done"));
    sh_ok(
        "cop decode --target gfx1100 words >text; cop encode --target gfx1100 text | cmp - words");
    cr_expect_eq(compare_encoding(isa, read_file("text", NULL)), 65536);
    for (uint32_t offset = 0; offset < 65536; offset++)
        put_byte_list(&lists, (uint32_t[]){0xd8d40000 | offset, 0x0a000004}, 2);
    cr_expect_eq(compare_decoding(isa, buffer_text(&lists), true), 65536);
    buffer_free(&lists);
}

static void compare_program(const char *name, const char *text) {
    const struct target *const target = target_named(name);
    write_text("program.s", text);
    sh_ok("%s -filetype=obj program.s -o program.o && llvm-objcopy-22 -O binary -j .text program.o "
          "text "
          "&& diff <(od -An -v -tx4 -w4 text | tr -d ' ') <(cop encode --target %s program.s | tr "
          "' ' '\\n')",
          llvm_mc((struct isa){target, target_default_wave(target)}), name);
}

Test(parity, labels_names_and_comments) {
    static const char *const programs[] = {
        "top: s_nop 0\ns_cbranch_scc1 top\ns_branch .Lend\nv_mov_b32 v1, 1000\n.Lend:\ns_endpgm\n",
        "1: s_branch 1f\ns_branch 1b\n1: a: b: s_cbranch_execz 1b\ns_branch a\n",
        "s_branch .\n1 : S0: a1x: s_branch 1b\ns_branch S0\ns_branch a1x\n",
        "S0 = 3\nM0 = 4\nA1 = 5\noffset = 6\nGDS = 7\nv1 = 8\nv_mov_b32 v1, S0\ns_mov_b32 s1, "
        "M0+A1\n"
        "s_add_u32 s0, offset, GDS\nv_mov_b32 v2, v1\n",
        "n = 4\n.set m, n*2\nds_read_b64 v[m:m+1], v[n] offset:m+n\n.long n, -1, m<<8\n.equ n, "
        "3\ns_nop n\n",
        "# title\n/* a\n b */ s_nop 1 /* c\n */\nds_read_b32 v1, /* d\n e */ v2 // /* f\n; g "
        "/*\ns_nop 2\n",
    };
    for (const char *const *name = family_targets; *name; name++)
        for (size_t i = 0; i < COUNT_OF(programs); i++)
            compare_program(*name, programs[i]);
}

Test(parity, gfx101x_never_branches_over_63_words) {
    for (int words = 61; words <= 64; words++)
        compare_program("gfx1010",
                        sh_ok("echo 'top: s_branch far'; echo s_cbranch_scc0 near; for i in "
                              "$(seq %d); do echo s_nop 1; done; echo 'near: far: s_branch top'",
                              words));
}

Test(parity, agpr_vectors_from_llvm_tests) {
    const char *const path = need_shared("cases/gfx90a-agpr.tsv");
    sh_ok("diff <(cut -f1 %s | cop encode --target gfx90a) <(cut -f2 %s)", path, path);
    sh_ok("diff <(cut -f2 %s | cop decode --target gfx90a | cop encode --target gfx90a) <(cut -f2 "
          "%s)",
          path, path);
}
