/* Short sequences of instructions: cop must find a defect exactly where llc-22 inserts a cure. */
#include "analysis/lint.h"
#include "isa/parse.h"
#include "support/llvm.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEQUENCES = 300, LONGEST = 24, MOST_INSTRUCTIONS = 128 };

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

static void write_sequences(const struct palette *palette) {
    unsigned short seed[3] = {17};
    struct buffer mir = {0};
    for (size_t i = 0; palette->count && i < SEQUENCES; i++) {
        const char *lines[LONGEST];
        const size_t length = 2 + i % (LONGEST - 1);
        for (size_t j = 0; j < length; j++)
            lines[j] = palette->lines[(size_t)nrand48(seed) % palette->count];
        put_function(&mir, i, lines, length);
    }
    write_text("all.mir", buffer_text(&mir));
    buffer_free(&mir);
}

/* The functions' instructions after these passes, with an empty line after each function. */
static char *listing_after(struct isa isa, const char *passes) {
    const char *const llc = format_text("llc-22 -x mir -mtriple=amdgcn -mcpu=%s "
                                        "-mattr=+wavefrontsize%u -o -",
                                        isa.target->name, isa.wave);
    /* llc prints the implicit VCC of wave32 in a way that it does not read. */
    const char *const cure =
        passes ? format_text("%s -run-pass=%s | sed -E 's/(implicit(-def)? .vcc)_lo/\\1/'", llc,
                             passes)
               : "cat";
    return format_text(
        "%s",
        sh_ok("<all.mir %s | %s -start-after=branch-relaxation | sed -n -e "
              "'s/^\\ts_sleep.*/s_sleep 1\\n/p' -e 's/\\.LBB.*/0/' -e 's/^\\t\\([a-z]\\)/\\1/p'",
              cure, llc));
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
    /* For the hazards, llc takes the sequences to be functions, and for the waits kernels. */
    const struct lint_request request = {rules & rule_bit(RULE_SGPR_READ) ? CODE_FUNCTION
                                                                          : CODE_KERNEL,
                                         isa.target->features & XNACK, ~rules};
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

/* Takes the next instruction that does some work, with the waits and NOPs before it. */
static const char *next_gap(const char **text, uint32_t *lines) {
    static const char *const pauses[] = {"s_nop", "v_nop", "s_wait", "s_mov_b32 null",
                                         "v_mov_b32_e32 v9, v9"};
    const char *const start = *text;
    for (bool is_pause = true; is_pause; ++*lines) {
        is_pause = false;
        for (size_t i = 0; i < COUNT_OF(pauses); i++)
            is_pause |= text_starts_with(text_of(*text), pauses[i]);
        *text = strchr(*text, '\n') + 1;
    }
    return format_text("%.*s", (int)(*text - start), start);
}

struct comparison {
    const char *passes;
    uint64_t rules;
    /* Whether the hardware may do without the cure that llc has put into this gap. `before` is
     * the text up to there. */
    bool (*may_differ)(struct isa isa, const char *before, const char *cured);
};

/* What cop would put between two steps, and for how many defects. */
static const char *cures_within(const struct linter *linter, uint32_t first, uint32_t end,
                                unsigned *count) {
    const char *cures = "";
    for (size_t i = 0; i < linter_count(linter); i++) {
        const struct defect *const defect = linter_defect(linter, i);
        if (defect->step + defect->cure_follows - first < end - first && ++*count)
            cures = format_text("%s%s", cures, defect->cure);
    }
    return cures;
}

/* llc's text must have no defect. With any one of its cures left out, cop must put one there, with
 * as many wait states. Two defects of one instruction may ask for more. Returns how many it tried.
 */
static unsigned compare_sequence(struct linter *linter, struct isa isa,
                                 const struct comparison *how, const char *plain,
                                 const char *cured) {
    const char *const start = cured;
    unsigned tried = 0;
    lint_text(linter, isa, cured, how->rules);
    cr_expect_eq(linter_count(linter), 0, "%s: %s remains at line %u of llc's\n%s",
                 isa.target->name, rule_name(linter_defect(linter, 0)->rule),
                 linter_defect(linter, 0)->step + 1, cured);
    for (uint32_t first = 0; *plain;) {
        const char *const before = format_text("%.*s", (int)(cured - start), start);
        uint32_t lines = 0;
        uint32_t their_lines = 0;
        unsigned defects = 0;
        const char *const gap = next_gap(&plain, &lines);
        const char *const theirs = next_gap(&cured, &their_lines);
        first += their_lines;
        if (their_lines <= lines && nops_in(gap) == nops_in(theirs))
            continue;
        lint_text(linter, isa, format_text("%s%s%s", before, gap, cured), how->rules);
        const char *const ours =
            cures_within(linter, first - their_lines, first - their_lines + lines, &defects);
        const unsigned nops = nops_in(gap) + nops_in(ours);
        cr_expect((defects && nops == nops_in(theirs)) || (defects > 1 && nops > nops_in(theirs)) ||
                      how->may_differ(isa, before, theirs),
                  "%s: at the end of\n%s%scop adds\n%sand llc has\n%s", isa.target->name, before,
                  gap, ours, theirs);
        tried++;
    }
    return tried;
}

static void compare(const char *target, unsigned wave, const struct comparison *how) {
    const struct isa isa = {target_named(target), wave};
    const struct palette palette = read_palette(isa);
    struct linter linter = {0};
    size_t cures = 0;
    need_tool("llc-22");
    write_sequences(&palette);
    char *plain_listing = listing_after(isa, NULL);
    char *cured_listing = listing_after(isa, how->passes);
    for (size_t i = 0; i < SEQUENCES; i++) {
        const char *const plain = next_function(&plain_listing);
        const char *const cured = next_function(&cured_listing);
        cures += compare_sequence(&linter, isa, how, plain, cured);
    }
    cr_assert(cures > 0);
    linter_free(&linter);
}

static bool has(const char *text, const char *part) {
    return strstr(text, part) != NULL;
}

/* llc repeats a wait or a v_nop that is there already. It guards EXEC against a DS instruction that
 * is over and against a message, and a mask's write whether or not anything reads it. */
static bool hazard_may_differ(struct isa isa, const char *before, const char *cured) {
    if (target_in(isa.target, GFX125X))
        return has(cured, "s_wait_alu 0xffe3") || (has(cured, "s_setreg") && nops_in(cured) > 2) ||
               (has(cured, "s_wait_alu") && has(before, "async_barrier"));
    if (target_in(isa.target, GFX101X))
        return has(cured, "sa_sdst") && has(before, "s_sendmsg");
    return target_in(isa.target, GFX11XX) && isa.wave == 64 &&
           (has(cured, "_sdst(0)") || has(cured, "va_vcc(0)"));
}

/* llc lets no LDS result overwrite another, and forgets that a load which is over has read its
 * sources. After a direct load, it also waits to read what GDS only reads. */
static bool wait_may_differ(struct isa isa, const char *before, const char *cured) {
    (void)isa;
    return has(cured, "ds_read") || has(cured, "ds_load") ||
           (has(cured, "expcnt") && has(before, " gds") && has(before, "lds_param_load")) ||
           (has(cured, "xcnt") && has(before, "s_wait_loadcnt"));
}

#define WAIT_RULES (UINT64_C(1) << RULE_WAIT_RESULT | UINT64_C(1) << RULE_WAIT_SOURCE)
#define HAZARD_RULES ((UINT64_C(1) << RULE_REGISTERS) - (UINT64_C(1) << RULE_VMEM_SGPR))

static const struct comparison hazards = {"post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
                                          HAZARD_RULES, hazard_may_differ};
static const struct comparison waits = {"si-insert-waitcnts", WAIT_RULES, wait_may_differ};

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
COMPARE(gfx1030, 32)
COMPARE(gfx1100, 32)
COMPARE(gfx1151, 64)
COMPARE(gfx1200, 32)
COMPARE(gfx1250, 32)
/* clang-format on */
