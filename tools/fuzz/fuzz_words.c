/* The input is a byte that picks the target, and a rest that is read twice: as lines for cop
 * decode, and as the words themselves. */
#include "isa/source/words.h"
#include "support.h"

#include <stdlib.h>

/* Taking a line off a text gives the same words, unless the line needs a message. */
static void check_taking(struct text line, bool is_good, const uint8_t *words, size_t size) {
    struct text rest = {line.start, line.length + 1};
    struct buffer taken = {0};
    if (words_take_line(&rest, &taken))
        require(is_good && !rest.length && taken.size == size &&
                    (!words || !size || memcmp(taken.data, words, size) == 0),
                "taking the line gives other words");
    else
        require(!is_good || words_look_decimal(line) >= DECIMAL_POSSIBLE, "a good line is left");
    buffer_free(&taken);
}

static void parse_line(struct text line, struct buffer *words) {
    char *const copy = copy_ending_in(line, '\n');
    const size_t before = words->size;
    bool may_be_decimal;
    cop_message error;
    line.start = copy;
    const bool is_good = words_parse_line(line, words, &may_be_decimal, &error);
    if (!is_good) {
        require_refusal(&error);
        require(words->size == before, "a bad line added words");
        require(error.column >= 1 && error.column <= line.length + 1, "'%s' at column %u",
                error.text, error.column);
    }
    require(words->size % sizeof(uint32_t) == 0, "a line gave part of a word");
    check_taking(line, is_good, words->size ? (uint8_t *)words->data + before : NULL,
                 words->size - before);
    free(copy);
}

enum notation { BARE, PREFIXED, BYTE_LIST, LLVM_MC, LLVM_OBJDUMP, NOTATION_COUNT };

static void write_words(struct buffer *line, enum notation notation, const struct buffer *words) {
    static const char *const starts[NOTATION_COUNT] = {"", ".long ", "[", "s_nop 0 ; encoding: [",
                                                       "s_nop 0 // 000000001A00:"};
    const bool in_bytes = notation == BYTE_LIST || notation == LLVM_MC;
    const uint8_t *const bytes = words->data;
    buffer_puts(line, starts[notation]);
    for (size_t at = 0; at < words->size; at += in_bytes ? 1 : 4) {
        if (in_bytes)
            buffer_printf(line, at ? ",0x%02x" : "0x%02x", bytes[at]);
        else
            buffer_printf(line, notation == PREFIXED ? "0x%08x, " : " %08X", load32(bytes + at));
    }
    buffer_puts(line, in_bytes ? "]" : "");
}

static void check_notation(enum notation notation, const struct buffer *words) {
    struct buffer line = {0}, again = {0};
    write_words(&line, notation, words);
    parse_line(text_of(buffer_text(&line)), &again);
    require(same_bytes(words, &again), "'%s' reads as other words", buffer_text(&line));
    buffer_free(&line);
    buffer_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices choices = {data, size};
    const struct isa isa = choose_isa(&choices);
    struct text rest = remaining_text(choices);
    struct buffer words = {0};
    for (struct text line; text_next_line(&rest, &line);)
        parse_line(line, &words);
    check_notation((enum notation)(size % NOTATION_COUNT), &words);
    require_round_trip(isa, words.data, words.size / sizeof(uint32_t));
    buffer_free(&words);

    const size_t count = choices.size / sizeof(uint32_t);
    void *const raw = copy_ending_in((struct text){(const char *)choices.data, 4 * count}, 0);
    require_round_trip(isa, raw, count);
    free(raw);
    return 0;
}
