/* Short sequences of instructions: cop must find a defect exactly where llc-22 inserts a cure. */
#include "analysis/lint.h"
#include "isa/parse.h"
#include "support/llvm.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST = 6, MOST_INSTRUCTIONS = 128 };

struct palette {
    const char *lines[MOST_INSTRUCTIONS];
    size_t count;
};

static bool is_for(const char *tags, struct isa isa) {
    bool fits = false;
    for (size_t length; (length = strcspn(tags, ", ")); tags += length + (tags[length] == ',')) {
        if (*tags == 'w' && strtoul(tags + 1, NULL, 10) != isa.wave)
            return false;
        fits |= strncmp(tags, isa.target->name, length) == 0;
    }
    return fits;
}

static void put_word(struct buffer *out, const char *word) {
    const char *const colon = strchr(word, ':');
    char *rest = NULL;
    if (strchr("VAS", *word) && colon && isdigit(word[1])) {
        const long last = strtol(colon + 1, &rest, 10);
        for (long i = strtol(word + 1, NULL, 10), first = i; i <= last; i++)
            buffer_printf(out, "%s%cgpr%ld", i == first ? "$" : "_", tolower(*word), i);
    } else if (strncmp(word, "EXEC", 4) == 0 || strncmp(word, "MODE", 4) == 0) {
        buffer_puts(out, *word == 'E' ? "implicit $exec" : "implicit $mode");
        word += 4;
    }
    buffer_printf(out, "%s ", rest ? rest : word);
}

static struct palette read_palette(struct isa isa) {
    struct palette palette = {.count = 0};
    char *lines = read_file(SOURCE_DIR "/tests/analysis/instructions.txt", NULL);
    for (char *line; (line = strsep(&lines, "\n"));) {
        struct buffer text = {0};
        if (*line != 'g' || !is_for(line, isa))
            continue;
        strsep(&line, " ");
        for (const char *word; (word = strsep(&line, " "));)
            if (*word)
                put_word(&text, word);
        palette.lines[palette.count++] = format_text("%s", buffer_text(&text));
        buffer_free(&text);
    }
    return palette;
}

/* Each instruction has a block of its own, so that a branch can lead to the next. */
static void put_function(struct buffer *mir, size_t number, const char *const *lines,
                         size_t count) {
    buffer_printf(mir, "---\nname: f%zu\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n",
                  number);
    buffer_puts(mir, "  bb.0:\n");
    for (size_t i = 0, block = 0; i < count; i++) {
        if (strstr(lines[i], "BLOCK") && ++block)
            buffer_printf(mir, "    S_BRANCH %%bb.%zu\n  bb.%zu:\n", block, block);
        else
            buffer_printf(mir, "    %s\n", lines[i]);
    }
    buffer_puts(mir, "    S_SLEEP 1\n...\n");
}

/* Every sequence of a function is apart from the next, so one function can hold only one. The
 * environment's COP_LLC_SEQUENCES asks for more than the usual number. */
static size_t write_sequences(const struct palette *palette) {
    const char *const wanted = getenv("COP_LLC_SEQUENCES");
    const size_t count = wanted ? strtoul(wanted, NULL, 10) : 600;
    unsigned short seed[3] = {17};
    struct buffer mir = {0};
    for (size_t i = 0; i < count; i++) {
        const char *lines[LONGEST];
        const size_t length = 2 + i % (LONGEST - 1);
        for (size_t j = 0; j < length; j++)
            lines[j] = palette->lines[(size_t)nrand48(seed) % palette->count];
        put_function(&mir, i, lines, length);
    }
    write_text("all.mir", buffer_text(&mir));
    buffer_free(&mir);
    return count;
}

/* The functions' instructions after these passes, with an empty line after each function. */
static char *listing_after(struct isa isa, const char *passes) {
    const char *const llc = format_text("llc-22 -x mir -mtriple=amdgcn -mcpu=%s "
                                        "-mattr=+wavefrontsize%u -o -",
                                        isa.target->name, isa.wave);
    return format_text("%s", sh_ok("%s <all.mir | %s -start-after=branch-relaxation | sed -n -e "
                                   "'s/^\\ts_sleep.*//p' -e 's/\\.LBB.*/0/' -e 's/^\\t\\([a-z]\\)/\\1/p'",
                                   passes ? format_text("%s -run-pass=%s", llc, passes) : "cat", llc));
}

static char *next_function(char **listing) {
    char *const text = *listing;
    char *const end = strstr(text, "\n\n");
    cr_assert_not_null(end);
    end[1] = '\0';
    *listing = end + 2;
    return text;
}

static void lint_text(struct linter *linter, struct isa isa, const char *text, uint64_t rules) {
    const struct lint_request request = {CODE_PATCH, isa.target->features & XNACK, ~rules};
    struct buffer words = {0};
    cop_message error;
    for (size_t length; (length = strcspn(text, "\n")); text += length + 1) {
        char line[INSN_TEXT_SIZE];
        struct insn insn;
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        cr_assert(insn_from_text(isa, line, &insn, &error), "%s: %s", line, error.text);
        buffer_append(&words, insn.words, insn.length * sizeof(uint32_t));
    }
    cr_assert(lint_code(linter, isa, words.data, words.size / sizeof(uint32_t), &request, &error));
    buffer_free(&words);
}

/* The wait states of all the s_nop and v_nop. */
static unsigned nops_in(const char *text) {
    unsigned count = 0;
    for (; (text = strstr(text, "_nop")); text++)
        count += 1 + (text[-1] == 's' ? strtoul(text + 4, NULL, 0) : 0);
    return count;
}

struct comparison {
    const char *passes;
    uint64_t rules;
    /* Whether llc may insert a cure here that the hardware does not need. */
    bool (*is_overcautious)(struct isa isa, const char *plain, const char *cured);
};

static void compare_sequence(struct linter *linter, struct isa isa, const struct comparison *how,
                             const char *plain, const char *cured) {
    const char *const name = isa.target->name;
    unsigned nops = nops_in(plain);
    lint_text(linter, isa, cured, how->rules);
    cr_expect_eq(linter_count(linter), 0, "%s: %s remains in llc's\n%s", name,
                 rule_name(linter_defect(linter, 0)->rule), cured);
    lint_text(linter, isa, plain, how->rules);
    for (size_t i = 0; i < linter_count(linter); i++)
        nops += nops_in(linter_defect(linter, i)->cure);
    cr_expect(((linter_count(linter) || strcmp(plain, cured) == 0) && nops == nops_in(cured)) ||
                  how->is_overcautious(isa, plain, cured),
              "%s: %zu defects and %u NOPs in\n%sbut llc makes\n%s", name, linter_count(linter),
              nops, plain, cured);
}

static void compare(const char *target, unsigned wave, const struct comparison *how) {
    const struct isa isa = {target_named(target), wave};
    const struct palette palette = read_palette(isa);
    struct linter linter = {0};
    size_t cures = 0;
    need_tool("llc-22");
    const size_t count = write_sequences(&palette);
    char *plain_listing = listing_after(isa, NULL);
    char *cured_listing = listing_after(isa, how->passes);
    for (size_t i = 0; i < count; i++) {
        const char *const plain = next_function(&plain_listing);
        const char *const cured = next_function(&cured_listing);
        compare_sequence(&linter, isa, how, plain, cured);
        cures += linter_count(&linter) != 0;
    }
    cr_assert(cures > 0 && cures < count);
    linter_free(&linter);
}

static bool never(struct isa isa, const char *plain, const char *cured) {
    (void)isa, (void)plain, (void)cured;
    return false;
}

#define WAIT_RULES                                                                                 \
    (UINT64_C(1) << RULE_WAIT_RESULT | UINT64_C(1) << RULE_WAIT_SOURCE)
#define HAZARD_RULES ((UINT64_C(1) << RULE_REGISTERS) - (UINT64_C(1) << RULE_VMEM_SGPR))

static const struct comparison hazards = {"post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
                                          HAZARD_RULES, never};
static const struct comparison waits = {"si-insert-waitcnts", WAIT_RULES, never};

#define COMPARE(target, wave)                                                                      \
    Test(llc, hazards_##target##_wave##wave) {                                                     \
        compare(#target, wave, &hazards);                                                          \
    }                                                                                              \
    Test(llc, waits_##target##_wave##wave) {                                                       \
        compare(#target, wave, &waits);                                                            \
    }

/* clang-format off */
COMPARE(gfx900, 64)
COMPARE(gfx908, 64)
COMPARE(gfx90a, 64)
COMPARE(gfx942, 64)
COMPARE(gfx950, 64)
COMPARE(gfx1010, 32)
COMPARE(gfx1030, 64)
COMPARE(gfx1100, 32)
COMPARE(gfx1151, 64)
COMPARE(gfx1200, 32)
COMPARE(gfx1250, 32)
/* clang-format on */
