#include "isa/source/word_stream.h"

/* Returns how many words it printed. With `may_wait`, it leaves an instruction that is cut short,
 * since people also write a word a line. */
static inline size_t print_words(struct isa isa, const uint32_t *words, size_t count, bool may_wait,
                                 struct buffer *output) {
    size_t at = 0;
    for (char *out; at < count && (out = buffer_reserve(output, INSN_TEXT_SIZE));) {
        unsigned taken;
        char *const end = words_print(out, isa, words + at, count - at, &taken);
        if (may_wait && *out == '.' && insn_length(isa.target, words + at, count - at) > taken)
            break;
        at += taken;
        buffer_commit(output, put_string(end, "\n"));
    }
    return at;
}

static size_t word_count(const struct word_stream *stream) {
    return stream->words.size / sizeof(uint32_t);
}

/* Decodes and drops the first `count` words. */
static void take_words(struct word_stream *stream, struct isa isa, size_t count, bool may_wait,
                       struct buffer *output) {
    uint32_t *const words = stream->words.data;
    const size_t printed = print_words(isa, words, count, may_wait, output);
    stream->words.size -= printed * sizeof *words;
    if (printed && stream->words.size)
        memmove(words, words + printed, stream->words.size);
}

/* Words left over from earlier lines join this one only to make an instruction that cop knows, so
 * that a stray word does not swallow a good line. */
static bool joins_leftovers(const struct word_stream *stream, struct isa isa, size_t leftovers) {
    char text[INSN_TEXT_SIZE];
    unsigned taken;
    /* With a word a line, lines say nothing of where instructions end. */
    if (word_count(stream) == leftovers + 1)
        return true;
    *words_print(text, isa, stream->words.data, word_count(stream), &taken) = '\0';
    return text[0] != '.' || strstr(text, "//");
}

bool word_stream_choose_base(struct word_stream *stream, struct text line, cop_message *warning) {
    if (stream->decimal_seen == DECIMAL_LIKELY)
        return false;
    const enum decimal_bytes look = words_look_decimal(line);
    if (look < DECIMAL_POSSIBLE || look <= stream->decimal_seen)
        return false;
    message_format(warning, COP_OK,
                   "these numbers lack 0x, and are read as %s\nwrite 0x before each number in "
                   "hex, or eight digits a word",
                   look == DECIMAL_LIKELY ? "bytes in decimal, as llvm-mc reads them"
                                          : "hex, though llvm-mc would read them as decimal");
    stream->decimal_seen = look;
    return true;
}

bool word_stream_decode(struct word_stream *stream, struct isa isa, struct text line,
                        struct buffer *output, cop_message *error) {
    const size_t leftovers = word_count(stream);
    const bool is_decimal =
        stream->decimal_seen == DECIMAL_LIKELY && words_look_decimal(line) != DECIMAL_NOT;
    const bool ok = is_decimal ? words_parse_decimal(line, &stream->words, error)
                               : words_parse_line(line, &stream->words, &(bool){false}, error);
    if (leftovers && word_count(stream) > leftovers && !joins_leftovers(stream, isa, leftovers))
        take_words(stream, isa, leftovers, false, output);
    take_words(stream, isa, word_count(stream), ok, output);
    return ok;
}

void word_stream_end(struct word_stream *stream, struct isa isa, struct buffer *output) {
    take_words(stream, isa, word_count(stream), false, output);
}

void words_decode_ahead(struct isa isa, struct lines *lines, struct buffer *scratch,
                        struct buffer *output) {
    for (struct text rest = lines->whole; rest.length && !lines->failed;) {
        const size_t before = output->size;
        scratch->size = 0;
        if (!words_take_line(&rest, scratch))
            return;
        const size_t count = scratch->size / sizeof(uint32_t);
        if (print_words(isa, scratch->data, count, true, output) != count ||
            !lines_pass(lines, rest)) {
            output->size = before;
            return;
        }
    }
}
