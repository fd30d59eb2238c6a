/* The input picks a target, any instruction of it in any encoding, changes to its bits, and then
 * changes to its text. So every format is reached, which random words and text seldom do. */
#include "isa/parse.h"
#include "support.h"

static void check_uses(struct isa isa, const struct insn *insn, const char *text) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(isa, insn, uses);
    for (unsigned i = 0; i < count; i++)
        require(uses[i].operand.count && uses[i].operand.code < OPERAND_CODES &&
                    (uses[i].operand.flags & (OPERAND_READ | OPERAND_WRITTEN)),
                "'%s' has a use that is no register", text);
}

/* Removes a character, doubles it, or puts one in its place that means something in assembly. */
static void mistype(struct choices *choices, char *text) {
    static const char marks[] = " ,:[]()|-.0123456789vsalh_x";
    const size_t length = strlen(text);
    char *const at = text + choose_below(choices, (uint32_t)length);
    switch (choose_below(choices, 4)) {
    case 0: memmove(at, at + 1, strlen(at)); break;
    case 1: memmove(at + 1, at, strlen(at) + 1); break;
    default: *at = marks[choose_below(choices, sizeof marks - 1)];
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_SLIPS = 4 };
    struct choices choices = {data, size};
    const struct isa isa = choose_isa(&choices);
    char text[INSN_TEXT_SIZE + MOST_SLIPS];
    struct insn insn;
    cop_message error;
    if (!choose_insn(&choices, isa, choose_opcode(&choices, isa.target), &insn))
        return 0;
    *insn_print(text, isa, &insn) = '\0';
    require(insn_length(isa.target, insn.words, INSN_MAX_WORDS) == insn.length,
            "'%s' has another length by its encoding alone", text);
    check_uses(isa, &insn, text);
    require_round_trip(isa, insn.words, insn.length);
    for (uint32_t slips = choose_below(&choices, MOST_SLIPS + 1); slips; slips--)
        mistype(&choices, text);
    if (insn_from_text(isa, text, &insn, &error))
        require_round_trip(isa, insn.words, insn.length);
    else
        require_refusal(&error);
    return 0;
}
