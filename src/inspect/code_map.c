#include "inspect/code_map.h"

#include "probe/blob.h"

#include <stdlib.h>

struct code code_of_kernel(const struct code_object *object, const struct kernel *kernel) {
    const struct target *const target = object->target.target;
    struct code code = {{target, target_default_wave(target)}, object->bytes + kernel->code_at, 0};
    if (kernel->descriptor_at) {
        const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
        code.isa.wave = descriptor_wave(target, &descriptor);
    }
    if (kernel->code_at && !target->family->is_opaque)
        code.count = kernel->code_size / sizeof(uint32_t);
    return code;
}

unsigned code_fetch(const struct code *code, size_t at, uint32_t words[INSN_MAX_WORDS]) {
    const size_t left = code_copy(code, at, words);
    const unsigned length = insn_length(code->isa.target, words, left);
    return (unsigned)MIN(length, left);
}

bool code_next_ds(const struct code *code, struct ds_insn *insn) {
    unsigned taken;
    while ((insn->at += insn->length) < code->count) {
        insn->length = code_fetch(code, insn->at, insn->words);
        if (insn->length == 2 && format_of(code->isa.target, insn->words[0]) == FORMAT_DS) {
            *words_print(insn->text, code->isa, insn->words, insn->length, &taken) = '\0';
            return true;
        }
    }
    return false;
}

/* Only the words of the scalar formats with a constant can steer, and others need no decoding. */
static const struct opcode *steering_op(const struct target *target, uint32_t word) {
    const enum format format = format_of(target, word);
    struct insn insn;
    return (format == FORMAT_SOPP || format == FORMAT_SOPK) &&
                   insn_decode((struct isa){target, target_default_wave(target)}, &word, 1, &insn)
               ? insn.op
               : NULL;
}

bool word_is_branch(const struct target *target, uint32_t word, int64_t *distance) {
    const struct opcode *const op = steering_op(target, word);
    *distance = sign_extend(word, 16);
    return op && opcode_has(op, BRANCHES);
}

bool word_ends_flow(const struct target *target, uint32_t word) {
    const struct opcode *const op = steering_op(target, word);
    return op && (opcode_has(op, ENDS) || op->mnemonic == OP_S_CODE_END ||
                  (opcode_has(op, BRANCHES) && !opcode_has(op, CONDITIONAL | CALLS)));
}

/* Most kernels have none, and this is far quicker than telling their instructions apart. */
static bool has_two_nops(const struct code *code) {
    enum { STRETCH = 64 };
    for (size_t from = 0; from + 1 < code->count; from += STRETCH) {
        const size_t end = MIN(from + STRETCH, code->count - 1);
        unsigned found = 0;
        for (size_t at = from; at < end; at++)
            found |= !((code_word(code, at) ^ S_NOP_WORD) | (code_word(code, at + 1) ^ S_NOP_WORD));
        if (found)
            return true;
    }
    return false;
}

enum word_flag { STARTS = 1, LANDING = 2, NAMED = 4 };

static void flag_instructions(const struct code *code, uint8_t *flags) {
    uint32_t words[INSN_MAX_WORDS];
    int64_t distance;
    for (size_t at = 0; at < code->count;) {
        flags[at] |= STARTS;
        at += code_fetch(code, at, words);
        if (word_is_branch(code->isa.target, words[0], &distance) &&
            at + (size_t)distance < code->count)
            flags[at + (size_t)distance] |= LANDING;
    }
}

static void add_named(const struct code *code, struct sled sled, struct buffer *sleds) {
    sled.used = sled.words;
    while (sled.used && code_word(code, sled.at + sled.used - 1) == S_NOP_WORD)
        sled.used--;
    buffer_append(sleds, &sled, sizeof sled);
}

static void find_named(const struct code_object *object, const struct kernel *kernel,
                       const struct code *code, struct buffer *sleds) {
    const struct sled_mark *const marks = object->sled_marks.data;
    size_t free_from = kernel->code_at;
    struct blob_layout layout;
    cop_message ignored; /* the check for faults reports it */
    if (blob_layout_read(object, kernel, &layout, &ignored) && layout.section_at && code->count) {
        const struct sled sled = {text_of("body"), layout.section.body_at / 4,
                                  layout.section.sled_words, layout.section.facts.body_words};
        buffer_append(sleds, &sled, sizeof sled);
        return;
    }
    for (size_t i = 0; i < object->sled_marks.size / sizeof *marks; i++) {
        const size_t offset = marks[i].at - kernel->code_at;
        if (marks[i].at < free_from || offset % 4 ||
            !span_fits(offset, marks[i].size, 4 * code->count))
            continue;
        add_named(code, (struct sled){marks[i].name, offset / 4, marks[i].size / 4}, sleds);
        free_from = marks[i].at + marks[i].size;
    }
}

/* A run ends where a branch lands, or a body could be entered half way. Padding that nothing
 * reaches is no sled. */
static void find_runs(const struct code *code, const uint8_t *flags, struct buffer *sleds) {
    bool is_reached = true;
    for (size_t at = 0, end; at < code->count; at = end) {
        end = at + 1;
        if (!(flags[at] & STARTS))
            continue;
        is_reached |= (flags[at] & LANDING) != 0;
        if (code_word(code, at) != S_NOP_WORD || (flags[at] & NAMED)) {
            is_reached = !word_ends_flow(code->isa.target, code_word(code, at));
            continue;
        }
        while (end < code->count && code_word(code, end) == S_NOP_WORD && flags[end] == STARTS)
            end++;
        if (is_reached && end - at >= SHORTEST_SLED)
            buffer_append(sleds, &(struct sled){text_of(""), at, end - at}, sizeof(struct sled));
    }
}

static int compare_places(const void *a, const void *b) {
    const size_t first = ((const struct sled *)a)->at;
    const size_t second = ((const struct sled *)b)->at;
    return (first > second) - (first < second);
}

bool sleds_find(const struct code_object *object, const struct kernel *kernel,
                struct buffer *sleds) {
    const struct code code = code_of_kernel(object, kernel);
    buffer_clear(sleds);
    find_named(object, kernel, &code, sleds);
    if (!code.count || !has_two_nops(&code))
        return !sleds->failed;
    uint8_t *const flags = calloc(code.count, 1);
    if (!flags)
        return false;
    const struct sled *const named = sleds->data;
    for (size_t i = 0; i < sleds->size / sizeof *named; i++)
        memset(flags + named[i].at, NAMED, named[i].words);
    flag_instructions(&code, flags);
    find_runs(&code, flags, sleds);
    free(flags);
    if (sleds->size)
        qsort(sleds->data, sleds->size / sizeof *named, sizeof *named, compare_places);
    return !sleds->failed;
}
