/* The input chooses a target and a kernel's instructions: valid ones on a few registers, waits,
 * branches and raw words. Every pass must end on it, and the cures must leave nothing to cure. */
#include "analysis/lint.h"
#include "analysis/live.h"
#include "banks/kernel.h"
#include "isa/example.h"
#include "isa/parse.h"
#include "support.h"

static void add_text(struct isa isa, const char *text, struct buffer *words) {
    struct insn insn;
    cop_message error;
    require(insn_from_text(isa, text, &insn, &error), "%s: %s", text, error.text);
    buffer_append(words, insn.words, insn.length * sizeof(uint32_t));
}

/* Examples share their registers, so most of them depend on each other. */
static void add_example(struct choices *choices, struct isa isa, struct buffer *words) {
    const struct opcode *const op = opcode_find(isa.target, choose_below(choices, MNEMONIC_COUNT));
    struct insn insn;
    if (!op || opcode_has(op, BRANCHES | JUMPS) ||
        !insn_example(isa, op, choose_below(choices, opcode_form_count(op)), &insn))
        return;
    insn.words[choose_below(choices, insn.length)] ^= choose_below(choices, 4) << 1;
    buffer_append(words, insn.words, insn.length * sizeof(uint32_t));
}

static void make_code(struct choices *choices, struct isa isa, bool has_branches,
                      struct buffer *words) {
    while (choices->size) {
        const uint32_t kind = choose_below(choices, 8);
        if (kind < 6 || !has_branches) {
            add_example(choices, isa, words);
        } else if (kind == 6) {
            add_text(isa, choose_below(choices, 4) ? "s_cbranch_scc0 0" : "s_branch 0", words);
            const size_t last = words->size / sizeof(uint32_t) - 1;
            ((uint32_t *)words->data)[last] |= (uint16_t)(int8_t)choose_bytes(choices, 1);
        } else {
            buffer_append(words, &(uint32_t){(uint32_t)choose_bytes(choices, 4)}, sizeof(uint32_t));
        }
    }
    add_text(isa, "s_endpgm", words);
}

static void lint_words(struct linter *linter, struct isa isa, const struct buffer *words,
                       const struct lint_request *request) {
    cop_message message;
    require(lint_code(linter, isa, words->data, words->size / sizeof(uint32_t), request, &message),
            "%s", message.text);
    for (size_t i = 0; i < linter_count(linter); i++) {
        defect_describe(&linter->graph, linter_defect(linter, i), (struct step_lines){0}, &message);
        require_readable(&message);
    }
}

static void add_cures(const struct linter *linter, uint32_t at, struct buffer *words) {
    for (size_t i = 0; i < linter_count(linter); i++) {
        struct defect defect = *linter_defect(linter, i);
        char *lines = defect.cure;
        while (defect_cure_offset(&linter->graph, &defect) == at && *lines)
            add_text(linter->graph.isa, strsep(&lines, "\n"), words);
    }
}

/* One cure may uncover the need for another, but not for long. */
static void check_cures(struct linter *linter, struct isa isa, struct buffer *words,
                        const struct lint_request *request) {
    for (int round = 0;; round++) {
        const uint32_t *const old = linter->graph.words.data;
        const size_t size = words->size;
        buffer_clear(words);
        for (uint32_t at = 0; at < size / sizeof *old; at++) {
            add_cures(linter, 4 * at, words);
            buffer_append(words, &old[at], sizeof *old);
        }
        if (words->size == size)
            return;
        require(round < 3, "%s needs a cure again", rule_name(linter_defect(linter, 0)->rule));
        lint_words(linter, isa, words, request);
    }
}

static void follow_lanes(struct isa isa, const struct buffer *words) {
    const struct code_object object = {.target = {isa.target}};
    const struct routine routine = {&object, .code = {isa, words->data, words->size / 4}};
    struct kernel_banks banks = {0};
    cop_message error;
    require(kernel_banks_find(&banks, &routine, (const uint32_t[]){48, 1, 1},
                              (struct phase_tables){0}, &error),
            "%s", error.text);
    for (size_t i = 0; i < kernel_banks_count(&banks); i++) {
        const struct kernel_access *const access = kernel_banks_at(&banks, i);
        require(access->verdict != VERDICT_PREDICTED ||
                    (access->ways && access->ways <= access->cycles),
                "%u ways in %u cycles", access->ways, access->cycles);
    }
    kernel_banks_free(&banks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices choices = {data, size};
    const struct isa isa = choose_isa(&choices);
    const struct code_object object = {.target = {isa.target}};
    const struct kernel kernel = {.descriptor_at = 0};
    const struct allocation allocation = {
        &object, &kernel, {.properties = isa.wave == 32 ? PROPERTY_WAVE32 : 0}, {32, 0, 32}, 8,
        8,       true};
    const enum code_context code = choose_below(&choices, CODE_PATCH + 1);
    const struct lint_request request = {code, isa.target->features & XNACK, 0,
                                         code == CODE_KERNEL ? &allocation : NULL};
    const bool has_branches = choose_below(&choices, 2);
    struct linter linter = {0};
    struct buffer words = {0};
    struct register_set live;
    make_code(&choices, isa, has_branches, &words);
    lint_words(&linter, isa, &words, &request);
    require(live_registers(&linter.graph, 0, &live), "out of memory");
    follow_lanes(isa, &words);
    if (!has_branches)
        check_cures(&linter, isa, &words, &request);
    linter_free(&linter);
    buffer_free(&words);
    return 0;
}
