#include "cli/codec/stream.h"

#include "isa/codec.h"

static void print_words(struct buffer *output, const uint32_t *words, size_t count) {
    char *out = buffer_reserve(output, 9 * count);
    if (!out)
        return;
    for (size_t i = 0; i < count; i++) {
        out = put_hex8(out, words[i]);
        *out++ = i + 1 < count ? ' ' : '\n';
    }
    buffer_commit(output, out);
}

static void print_ready(struct codec_stream *stream) {
    const uint32_t *words;
    for (size_t count; (count = cop_encode_next(stream->codec, &words));)
        print_words(&stream->output, words, count);
}

static void report_message(struct codec_stream *stream, const cop_message *message, bool is_error) {
    struct text line;
    line.start = cop_encode_source(stream->codec, &line.length);
    codec_stream_report(stream, line, message, is_error);
}

static void encode_line(struct codec_stream *stream, struct text line) {
    cop_message error;
    if (cop_encode_line(stream->codec, line.start, line.length, &error) != COP_OK)
        report_message(stream, &error, true);
    print_ready(stream);
    if (cop_encode_warning(stream->codec))
        report_message(stream, cop_encode_warning(stream->codec), stream->is_strict);
}

static void encode_end(struct codec_stream *stream) {
    cop_message error;
    while (cop_encode_end(stream->codec, &error) != COP_OK)
        report_message(stream, &error, true);
    print_ready(stream);
}

static void encode_ahead(struct codec_block *block) {
    struct text rest = block->lines.whole;
    block->words_made = 0;
    for (struct text line; lines_next(&block->lines, &line, &block->error);
         rest = block->lines.whole) {
        const uint32_t *words = NULL;
        const size_t count = codec_encode_alone(block->codec, line, &words);
        if (count == NOT_ALONE) {
            lines_put_back(&block->lines, rest);
            return;
        }
        print_words(&block->output, words, count);
        block->words_made += count;
    }
}

static bool encode_adopt(struct codec_stream *stream, const struct codec_block *block) {
    return codec_skip(stream->codec, block->lines.number, block->words_made);
}

static enum exit_status run(const struct arguments *arguments) {
    return codec_stream_run(
        arguments, (struct codec_steps){encode_line, encode_end, encode_ahead, encode_adopt});
}

static const struct option_group input_options = {
    "Input", (const struct option_doc[]){
                 {"insn", "TEXT", "an instruction, in place of a file; repeat it for more"},
                 {"strict", NULL, "make warnings errors"},
                 {0}}};

const struct command encode_command = {
    .name = "encode",
    .summary = "turn instructions into words, as llvm-mc does",
    .usage = "encode --target GPU [--insn TEXT]... [FILE or -]",
    .description = "Prints a line of 32-bit hex words for each instruction. Every bad line is\n"
                   "reported, and the good ones are still printed.",
    .groups = {&codec_options, &input_options},
    .examples = "cop encode --target gfx1100 --insn 'ds_store_b32 v1, v4 offset:16'\n"
                "echo 'ds_read_b64 a[2:3], v1' | cop encode --target gfx90a",
    .most_operands = 1,
    .run = run,
};
