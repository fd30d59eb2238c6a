#include "cli/codec/stream.h"

#include "cli/codec/blocks.h"
#include "cli/options/probe_options.h"

const struct option_group codec_options = {
    "Target", (const struct option_doc[]){
                  {"target", "GPU", "such as gfx1100 or gfx11-generic; see 'cop targets'"},
                  {"wave", "32|64", "the width of lane masks (64 on gfx9, else 32)"},
                  {"wave32", NULL, "the same as --wave 32"},
                  {"wave64", NULL, "the same as --wave 64"},
                  {0}}};

void codec_output_write(struct buffer *output) {
    if (output->size)
        fwrite(output->data, 1, output->size, stdout);
    output->size = 0;
}

void codec_stream_report(struct codec_stream *stream, struct text line, const cop_message *message,
                         bool is_error) {
    codec_output_write(&stream->output);
    report(&(struct source){stream->name, line, true}, is_error ? "error" : "warning", message);
    stream->has_errors |= is_error;
}

static void feed_insns(struct codec_stream *stream, struct codec_steps steps) {
    stream->name = "<insn>";
    size_t place = 0;
    for (const char *given; (given = argument_next(stream->arguments, "insn", &place));) {
        struct text rest = text_of(given);
        for (struct text line; text_next_line(&rest, &line);) {
            stream->line++;
            steps.line(stream, line);
        }
    }
    steps.end(stream);
}

static enum exit_status open_codec(const struct arguments *arguments, cop_codec **codec) {
    cop_probe *const settings = cop_probe_new();
    cop_message error;
    enum exit_status status =
        settings ? load_settings(arguments, settings) : report_out_of_memory();
    if (!status && !cop_probe_target(settings))
        status = usage_error(arguments, "no target is given, and opcodes differ between "
                                        "generations\nadd one such as --target gfx1100");
    if (!status && cop_codec_open(cop_probe_target(settings),
                                  (unsigned)MAX(cop_probe_get(settings, "wave"), 0), codec, &error))
        status = report_error(NULL, &error);
    cop_probe_free(settings);
    return status;
}

enum exit_status codec_stream_run(const struct arguments *arguments, struct codec_steps steps) {
    struct codec_stream stream = {.arguments = arguments,
                                  .is_strict = argument(arguments, "strict")};
    const bool has_insns = argument(arguments, "insn");
    if (has_insns && arguments->operand_count)
        return usage_error(arguments,
                           "both --insn and the file '%.64s' are given\nuse one of them, "
                           "and quote an instruction that has spaces",
                           arguments->operands[0]);
    if (open_codec(arguments, &stream.codec))
        return EXIT_BAD_INPUT;
    if (has_insns)
        feed_insns(&stream, steps);
    else
        codec_blocks_feed(&stream, arguments->operand_count ? arguments->operands[0] : "-", steps);
    codec_output_write(&stream.output);
    const bool lacked_memory = stream.output.failed;
    cop_codec_close(stream.codec);
    buffer_free(&stream.output);
    buffer_free(&stream.decoding.words);
    return lacked_memory ? report_out_of_memory() : stream.has_errors ? EXIT_BAD_INPUT : EXIT_DONE;
}
