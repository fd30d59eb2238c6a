#include "cli/codec/stream.h"

#include "isa/codec.h"
#include "isa/insn.h"
#include "isa/source/words.h"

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

/* Decodes and drops the words read so far. */
static void decode_words(struct codec_stream *stream, bool may_wait) {
    uint32_t *const words = stream->words.data;
    const size_t count = stream->words.size / sizeof *words;
    const size_t at =
        print_words(codec_isa(stream->codec), words, count, may_wait, &stream->output);
    stream->words.size = (count - at) * sizeof *words;
    if (at && at < count)
        memmove(words, words + at, stream->words.size);
}

/* Words left over from earlier lines join this one only to make an instruction that cop knows, so
 * that a stray word does not swallow a good line. */
static void settle_leftovers(struct codec_stream *stream, size_t leftovers) {
    uint32_t *const words = stream->words.data;
    const size_t count = stream->words.size / sizeof *words;
    const char *text;
    if (count == leftovers + 1) /* a word a line: lines say nothing of where instructions end */
        return;
    if (cop_decode(stream->codec, words, count, &text) && (text[0] != '.' || strstr(text, "//")))
        return;
    stream->words.size = leftovers * sizeof *words;
    decode_words(stream, false);
    stream->words.size = (count - leftovers) * sizeof *words;
    memmove(words, words + leftovers, stream->words.size);
}

/* Warns the first time that it has to choose between decimal and hex. */
static bool reads_as_decimal(struct codec_stream *stream, struct text line) {
    const enum decimal_bytes look = words_look_decimal(line);
    if (look >= DECIMAL_POSSIBLE && look > stream->decimal_seen) {
        cop_message warning;
        message_format(&warning, COP_OK,
                       "these numbers lack 0x, and are read as %s\nwrite 0x before each number in "
                       "hex, or eight digits a word",
                       look == DECIMAL_LIKELY ? "bytes in decimal, as llvm-mc reads them"
                                              : "hex, though llvm-mc would read them as decimal");
        warning.line = stream->line;
        codec_stream_report(stream, line, &warning, false);
        stream->decimal_seen = look;
    }
    return look != DECIMAL_NOT && stream->decimal_seen == DECIMAL_LIKELY;
}

static void decode_line(struct codec_stream *stream, struct text line) {
    const size_t before = stream->words.size;
    cop_message error;
    if (!(reads_as_decimal(stream, line)
              ? words_parse_decimal(line, &stream->words, &error)
              : words_parse_line(line, &stream->words, &(bool){false}, &error))) {
        decode_words(stream, false);
        error.line = stream->line;
        codec_stream_report(stream, line, &error, true);
        return;
    }
    if (before && stream->words.size > before)
        settle_leftovers(stream, before / sizeof(uint32_t));
    decode_words(stream, true);
}

static void decode_end(struct codec_stream *stream) {
    decode_words(stream, false);
}

/* Stops before a line that needs a message or the next line's words. */
static void decode_ahead(struct codec_block *block) {
    const struct isa isa = codec_isa(block->codec);
    struct lines *const lines = &block->lines;
    for (struct text rest = lines->whole; rest.length && !lines->failed;) {
        const size_t before = block->output.size;
        block->words.size = 0;
        if (!words_take_line(&rest, &block->words))
            return;
        const size_t count = block->words.size / sizeof(uint32_t);
        if (print_words(isa, block->words.data, count, true, &block->output) != count ||
            !lines_pass(lines, rest)) {
            block->output.size = before;
            return;
        }
    }
}

static bool decode_adopt(struct codec_stream *stream, const struct codec_block *block) {
    (void)block;
    return stream->words.size == 0 && stream->decimal_seen != DECIMAL_LIKELY;
}

static enum exit_status run(const struct arguments *arguments) {
    return codec_stream_run(
        arguments, (struct codec_steps){decode_line, decode_end, decode_ahead, decode_adopt});
}

const struct command decode_command = {
    .name = "decode",
    .summary = "turn words into instructions, in LLVM's spelling",
    .usage = "decode --target GPU [FILE or -]",
    .description =
        "Takes hex words (d8340000 or 0xd8340000), byte lists ([0x00,0x00,0x34,0xd8]),\n"
        "and the listings of llvm-mc and llvm-objdump. What cop does not know prints as\n"
        ".long. Encoding the output gives the same words.",
    .groups = {&codec_options},
    .examples = "echo '0xda840000 0x00000409' | cop decode --target gfx1030",
    .most_operands = 1,
    .run = run,
};
