#include "cli/codec/stream.h"

#include "isa/codec.h"

static void report_line(struct codec_stream *stream, struct text line, cop_message *message) {
    message->line = stream->line;
    codec_stream_report(stream, line, message, message->status != COP_OK);
}

static void decode_line(struct codec_stream *stream, struct text line) {
    const struct isa isa = codec_isa(stream->codec);
    cop_message message;
    if (word_stream_choose_base(&stream->decoding, line, &message))
        report_line(stream, line, &message);
    if (!word_stream_decode(&stream->decoding, isa, line, &stream->output, &message))
        report_line(stream, line, &message);
}

static void decode_end(struct codec_stream *stream) {
    word_stream_end(&stream->decoding, codec_isa(stream->codec), &stream->output);
}

static void decode_ahead(struct codec_block *block) {
    words_decode_ahead(codec_isa(block->codec), &block->lines, &block->words, &block->output);
}

static bool decode_adopt(struct codec_stream *stream, const struct codec_block *block) {
    (void)block;
    return word_stream_is_neutral(&stream->decoding);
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
