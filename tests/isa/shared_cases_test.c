/* The lines of LLVM's own tests, and the instructions of shipped libraries, from ../shared. */
#include "isa/parse.h"
#include "support/llvm.h"

#include <stdlib.h>

enum { MOST_REPORTS = 12 };

struct known_case {
    struct isa isa;
    uint32_t words[INSN_MAX_WORDS];
    size_t count; /* 0 if LLVM refuses the text */
    const char *text;
};

static void read_words(char *column, struct known_case *known) {
    for (known->count = 0; *column && strcmp(column, "error") != 0; known->count++)
        known->words[known->count] = (uint32_t)strtoul(column, &column, 16);
}

/* Takes the target and the wave size off a line. False for a target that cop only inspects. */
static bool read_isa(char **line, struct known_case *known) {
    const char *const name = strsep(line, "\t");
    known->isa.wave = (unsigned)strtoul(strsep(line, "\t"), NULL, 10);
    if (strcmp(name, "gfx700") == 0 || strcmp(name, "gfx803") == 0)
        return false;
    if (!known->isa.target || strcmp(known->isa.target->name, name) != 0)
        known->isa.target = target_named(name);
    return true;
}

static bool encodes(const struct known_case *known) {
    cop_message error = {0};
    struct scanner scanner = scanner_of(text_of(known->text), &error);
    struct parsed_insn parsed;
    scanner.stray_float = &(struct text){0};
    const struct text mnemonic = scan_name(&scanner);
    const bool is_taken =
        parse_insn(&scanner, known->isa, mnemonic, &parsed) && !parsed.label.length;
    /* LLVM takes v0.l on gfx12 only with a flag, and cop always. */
    const bool names_a_half = target_in(known->isa.target, FROM_GFX12) &&
                              (strstr(known->text, ".l") || strstr(known->text, ".h"));
    if (known->count ? is_taken && parsed.insn.length == known->count &&
                           memcmp(parsed.insn.words, known->words, 4 * known->count) == 0
                     : !is_taken || names_a_half)
        return true;
    cr_expect_fail("%s wave%u: %s: %s", known->isa.target->name, known->isa.wave, known->text,
                   is_taken ? "cop gives other words than LLVM" : error.text);
    return false;
}

static bool decodes(const struct known_case *known, bool round_trips) {
    char text[INSN_TEXT_SIZE] = "";
    struct insn insn;
    const bool is_known =
        insn_decode(known->isa, known->words, known->count, &insn) == known->count;
    if (is_known)
        *insn_print(text, known->isa, &insn) = '\0';
    /* cop adds the suffix to v_nop_e64, and so does give its words again. */
    if (is_known && strcmp(text, known->text) == 0 &&
        (insn_round_trips(known->isa, &insn) == round_trips || strcmp(text, "v_nop") == 0))
        return true;
    cr_expect_fail("%s: LLVM '%s', cop '%s'", known->isa.target->name, known->text, text);
    return false;
}

static char *unpack(const char *name) {
    sh_ok("xz -dc %s >cases", need_shared(name));
    return read_file("cases", NULL);
}

Test(shared_isa, the_lines_of_llvms_tests) {
    char *rest = unpack("cases/llvm-suite.tsv.xz");
    struct known_case known = {0};
    size_t passed = 0;
    for (size_t failed = 0; *rest && failed < MOST_REPORTS;) {
        char *line = strsep(&rest, "\n");
        if (!read_isa(&line, &known))
            continue;
        read_words(strsep(&line, "\t"), &known);
        known.text = line;
        if (encodes(&known))
            passed++;
        else
            failed++;
    }
    cr_expect_geq(passed, 150000);
}

Test(shared_isa, real_code) {
    char *rest = unpack("cases/real-code.tsv.xz");
    struct known_case known = {0};
    size_t passed = 0;
    for (size_t failed = 0; *rest && failed < MOST_REPORTS;) {
        char *line = strsep(&rest, "\n");
        if (!read_isa(&line, &known))
            continue;
        strsep(&line, "\t"); /* how often it occurs */
        read_words(strsep(&line, "\t"), &known);
        known.text = strsep(&line, "\t");
        const bool round_trips = strcmp(line, "both") == 0;
        if (decodes(&known, round_trips) && (!round_trips || encodes(&known)))
            passed++;
        else
            failed++;
    }
    cr_expect_geq(passed, 100000);
}
