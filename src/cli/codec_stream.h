/* What cop encode and cop decode share: a codec, lines in, and lines out in large blocks. */
#ifndef CLI_CODEC_STREAM_H
#define CLI_CODEC_STREAM_H

#include "cli/report.h"

#include <cop/code.h>

extern const struct option_group codec_options; /* --target and the wave size */

struct codec_stream {
    const struct arguments *arguments;
    cop_codec *codec;
    const char *name; /* of the input */
    struct buffer output;
    struct buffer words;    /* that cop decode has read and not yet decoded */
    cop_codec *spare_codec; /* these three are for decode_ahead */
    struct buffer spare_output;
    bool is_irregular;
    uint32_t line;
    bool has_errors;
};

struct codec_steps {
    void (*line)(struct codec_stream *stream, struct text line);
    void (*end)(struct codec_stream *stream);

    /* May be NULL. Takes leading lines off a block in its own way, and returns how many. */
    uint32_t (*block)(struct codec_stream *stream, struct text *lines);
};

/* Feeds the lines of --insn, of the file or of standard input to `steps`. */
enum exit_status codec_stream_run(const struct arguments *arguments, struct codec_steps steps);

/* Writes the output so far. */
void codec_stream_flush(struct codec_stream *stream);

/* Reports against one line of the input, in its place among the output. */
void codec_stream_report(struct codec_stream *stream, struct text line, const cop_message *message,
                         bool is_error);

#endif
