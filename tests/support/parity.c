#include "support/parity.h"

#include "isa/example.h"
#include "isa/parse.h"

#include <stdlib.h>

enum { MOST_REPORTS = 12 };

uint64_t first_seed(void) {
    const char *const given = getenv("COP_TEST_SEED");
    return given ? strtoull(given, NULL, 0) : 1;
}

void for_each_set(void (*check)(struct isa isa)) {
    uint32_t done = 0;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        if (!(done >> target->set & 1))
            check((struct isa){target, target_default_wave(target)});
        done |= 1U << target->set;
    }
}

void for_each_family(void (*check)(struct isa isa)) {
    for (const char *const *name = family_targets; *name; name++) {
        const struct target *const target = target_named(*name);
        if (!target->generic)
            check((struct isa){target, target_default_wave(target)});
        if (!target->generic && target_in(target, WITH_WAVE32 & WITH_WAVE64 & ~GFX101X))
            check((struct isa){target, 64});
    }
}

struct buffer list_examples(struct isa from) {
    struct buffer examples = {0};
    struct insn insn;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        for (unsigned form = 0; opcode_exists(op, from.target) && form < opcode_form_count(op);
             form++)
            if (insn_example(from, op, form, &insn))
                buffer_append(&examples, &insn, sizeof insn);
    return examples;
}

void append_text(struct buffer *lines, struct isa isa, const struct insn *insn) {
    char *const out = buffer_reserve(lines, INSN_TEXT_SIZE + 1);
    cr_assert(out);
    buffer_commit(lines, put_string(insn_print(out, isa, insn), "\n"));
}

static const char *words_text(const uint32_t *words, size_t count) {
    const char *text = count ? "" : "a refusal";
    for (size_t i = 0; i < count; i++)
        text = format_text("%s%08x ", text, words[i]);
    return text;
}

/* LLVM needs a further flag for these from gfx12, where cop takes both spellings. */
static bool names_a_half(struct isa isa, struct text line) {
    return target_in(isa.target, FROM_GFX12) &&
           (memmem(line.start, line.length, ".l", 2) || memmem(line.start, line.length, ".h", 2));
}

/* In these four instructions alone, LLVM drops a number's upper half in silence. */
static bool is_cut_by_llvm(struct text mnemonic, const cop_message *error) {
    return (text_starts_with(mnemonic, "v_cvt_scalef32_sr_fp8_") ||
            text_starts_with(mnemonic, "v_cvt_scalef32_sr_bf8_")) &&
           strstr(error->text, "does not fit the 16 bits");
}

size_t compare_encoding(struct isa isa, const char *lines) {
    struct text rest = text_of(lines);
    size_t count;
    size_t taken = 0;
    size_t reports = 0;
    const struct llvm_line *expected = llvm_assemble(isa, lines, &count);
    for (struct text line; text_next_line(&rest, &line) && reports < MOST_REPORTS; expected++) {
        cop_message error = {0};
        struct scanner scanner = scanner_of(line, &error);
        struct parsed_insn parsed;
        scanner.stray_float = &(struct text){0};
        if (count-- == 0)
            cr_assert_fail("llvm-mc stopped early");
        const struct text mnemonic = scan_name(&scanner);
        const size_t length = parse_insn(&scanner, isa, mnemonic, &parsed) ? parsed.insn.length : 0;
        taken += length && expected->count;
        if ((length == expected->count &&
             !memcmp(parsed.insn.words, expected->words, 4 * length)) ||
            (!expected->count && names_a_half(isa, line)) || is_cut_by_llvm(mnemonic, &error))
            continue;
        reports++;
        cr_expect_fail("%s wave%u: %.*s -> LLVM %s, cop %s %s", isa.target->name, isa.wave,
                       (int)line.length, line.start, words_text(expected->words, expected->count),
                       words_text(parsed.insn.words, length), error.text);
    }
    return taken;
}

size_t compare_decoding(struct isa isa, const char *byte_lists) {
    struct buffer texts = {0};
    struct buffer listed = {0};
    size_t count;
    size_t agreed = 0;
    size_t reports = 0;
    const struct llvm_line *line = llvm_disassemble(isa, byte_lists, &count);
    buffer_append(&listed, line, count * sizeof *line);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&texts, "%s\n", strstr(line[i].text, "/*") ? "" : line[i].text);
    const struct llvm_line *const again = llvm_assemble(isa, buffer_text(&texts), &count);
    line = listed.data;
    for (size_t i = 0; i < count && reports < MOST_REPORTS; i++, line++) {
        char text[INSN_TEXT_SIZE];
        unsigned taken;
        if (!again[i].count || memcmp(again[i].words, line->words, sizeof line->words) != 0)
            continue;
        *words_print(text, isa, line->words, line->count, &taken) = '\0';
        /* In a few places LLVM prints two spaces. */
        for (char *gap; (gap = strstr(line->text, "  "));)
            memmove(gap, gap + 1, strlen(gap));
        agreed += strcmp(text, line->text) == 0;
        if (strcmp(text, line->text) != 0 && ++reports)
            cr_expect_fail("%s wave%u: %s-> LLVM '%s', cop '%s'", isa.target->name, isa.wave,
                           words_text(line->words, line->count), line->text, text);
    }
    buffer_free(&texts);
    buffer_free(&listed);
    return agreed;
}
