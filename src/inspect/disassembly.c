#include "inspect/disassembly.h"

#include <stdlib.h>

enum { MOST_WORDS = 1 << 26 };

static int compare_place(const void *place, const void *item) {
    const uint32_t wanted = *(const uint32_t *)place;
    const uint32_t at = ((const struct disassembled *)item)->at;
    return (wanted > at) - (wanted < at);
}

static void link_branches(struct disassembled *items, size_t count) {
    for (struct disassembled *item = items; item < items + count; item++) {
        if (item->destination == NO_DESTINATION)
            continue;
        struct disassembled *const found =
            bsearch(&item->destination, items, count, sizeof *items, compare_place);
        if (found)
            found->is_destination = true;
        else
            item->destination = NO_DESTINATION;
    }
}

bool disassemble(const struct code *code, struct buffer *list, cop_message *error) {
    if (code->count > MOST_WORDS)
        return refuse(error, "a kernel is longer than the limit of %d MiB\ncheck the file",
                      MOST_WORDS >> 18);
    buffer_clear(list);
    for (uint32_t at = 0; at < code->count;) {
        struct disassembled *const item = buffer_extend(list, sizeof *item);
        uint32_t words[LONGEST_INSN];
        int64_t distance;
        if (!item)
            return out_of_memory(error);
        item->at = at;
        item->length = code_fetch(code, at, words);
        item->is_destination = false;
        if (!insn_decode(code->isa, words, item->length, &item->insn))
            item->insn.op = NULL;
        at += item->length;
        item->destination = item->insn.op && word_is_branch(code->isa.target, words[0], &distance)
                                ? at + (uint32_t)distance
                                : NO_DESTINATION;
    }
    link_branches(list->data, list->size / sizeof(struct disassembled));
    return true;
}

char *disassembled_print(char *out, const struct code *code, const struct disassembled *item) {
    uint32_t words[LONGEST_INSN];
    unsigned taken;
    if (item->insn.op)
        return insn_print(out, code->isa, &item->insn);
    return words_print(out, code->isa, words, code_fetch(code, item->at, words), &taken);
}
