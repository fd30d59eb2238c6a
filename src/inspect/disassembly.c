#include "inspect/disassembly.h"

#include <stdlib.h>

enum { MOST_WORDS = 1 << 26 };

static int compare_place(const void *place, const void *item) {
    const uint32_t wanted = *(const uint32_t *)place;
    const uint32_t at = ((const struct disassembled *)item)->at;
    return (wanted > at) - (wanted < at);
}

static void link_branches(struct disassembled *all, size_t count) {
    for (struct disassembled *item = all; item < all + count; item++) {
        if (item->destination == NO_LABEL)
            continue;
        struct disassembled *const found =
            bsearch(&item->destination, all, count, sizeof *all, compare_place);
        if (found)
            found->is_destination = true;
        else
            item->destination = NO_LABEL;
    }
}

bool disassemble(const struct code *code, struct buffer *list, cop_message *error) {
    if (code->count > MOST_WORDS)
        return refuse(error, "a kernel is longer than the limit of %d MiB\ncheck the file",
                      MOST_WORDS >> 18);
    buffer_clear(list);
    for (uint32_t at = 0; at < code->count;) {
        struct disassembled *const item = buffer_extend(list, sizeof *item);
        uint32_t words[INSN_MAX_WORDS];
        if (!item)
            return out_of_memory(error);
        const size_t left = code_copy(code, at, words);
        item->at = at;
        item->is_destination = false;
        item->length = insn_decode(code->isa, words, left, &item->insn);
        if (!item->length) {
            item->insn.op = NULL;
            item->length = code_fetch(code, at, words);
        }
        at += item->length;
        item->destination =
            item->insn.op && opcode_has(item->insn.op, BRANCHES)
                ? at + (uint32_t)sign_extend(insn_field(&item->insn, FIELD_IMMEDIATE), 16)
                : NO_LABEL;
    }
    link_branches(list->data, list->size / sizeof(struct disassembled));
    return true;
}

char *disassembled_print(char *out, const struct code *code, const struct disassembled *item) {
    uint32_t words[INSN_MAX_WORDS];
    unsigned taken;
    if (item->insn.op)
        return insn_print(out, code->isa, &item->insn);
    return words_print_raw(out, code->isa.target, words, code_fetch(code, item->at, words), &taken);
}
