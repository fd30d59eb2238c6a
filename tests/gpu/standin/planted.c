/* Faults in a stand-in GPU's instructions. STANDIN_PLANTS holds "from=to;" for each. */
#include "isa/parse.h"
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

static void rewrite(struct isa isa, struct insn *insn, struct text from, struct text to) {
    char text[INSN_TEXT_SIZE];
    char changed[2 * INSN_TEXT_SIZE];
    cop_message unused;
    struct insn wrong;
    const size_t length = (size_t)(insn_print(text, isa, insn) - text);
    const char *const found = memmem(text, length, from.start, from.length);
    text[length] = '\0';
    if (!found)
        return;
    snprintf(changed, sizeof changed, "%.*s%.*s%s", (int)(found - text), text, (int)to.length,
             to.start, found + from.length);
    if (insn_from_text(isa, changed, &wrong, &unused) && wrong.length == insn->length)
        *insn = wrong;
}

const uint8_t *machine_plant_faults(struct isa isa, const uint8_t *code, size_t size) {
    static struct buffer copy;
    const char *const plants = getenv("STANDIN_PLANTS");
    if (!plants)
        return code;
    machine_require(buffer_assign(&copy, code, size), "the host has memory");
    uint32_t *const words = copy.data;
    for (size_t at = 0, length; at < size / 4; at += MAX(length, 1)) {
        struct insn insn;
        length = words[at] == S_NOP_WORD ? 0 : insn_decode(isa, words + at, size / 4 - at, &insn);
        for (const char *plant = plants, *end; length && (end = strchr(plant, ';'));
             plant = end + 1) {
            const char *const equals = strchr(plant, '=');
            rewrite(isa, &insn, text_between(plant, equals), text_between(equals + 1, end));
            memcpy(words + at, insn.words, length * sizeof *words);
        }
    }
    return copy.data;
}
