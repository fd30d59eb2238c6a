#include "cli/decode_ahead.h"
#include "isa/insn.h"

#include "isa/words.h"

/* Decodes and drops the words read so far. With `may_wait`, it keeps an instruction that is cut
 * short, since people also write a word a line. */
static void decode_words(struct codec_stream *stream, bool may_wait) {
    uint32_t *const words = stream->words.data;
    const size_t count = stream->words.size / sizeof *words;
    size_t at = 0;
    while (at < count) {
        const char *text;
        char *const out = buffer_reserve(&stream->output, INSN_TEXT_SIZE);
        const size_t taken = cop_decode(stream->codec, words + at, count - at, &text);
        if (!out || (may_wait && text[0] == '.' &&
                     cop_decode_length(stream->codec, words + at, count - at) > taken))
            break;
        at += taken;
        buffer_commit(&stream->output, put_string(stpcpy(out, text), "\n"));
    }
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
    if (cop_decode(stream->codec, words, count, &text) && text[0] != '.')
        return;
    stream->words.size = leftovers * sizeof *words;
    decode_words(stream, false);
    stream->words.size = (count - leftovers) * sizeof *words;
    memmove(words, words + leftovers, stream->words.size);
}

static void decode_line(struct codec_stream *stream, struct text line) {
    const size_t before = stream->words.size;
    cop_message error;
    if (!words_parse_line(line, &stream->words, &error)) {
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

static enum exit_status run(const struct arguments *arguments) {
    return codec_stream_run(arguments, (struct codec_steps){decode_line, decode_end, decode_ahead});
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
