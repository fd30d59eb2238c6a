/* What cop encode and cop decode share: a codec, lines in, and lines out in large blocks. */
#ifndef CLI_CODEC_STREAM_H
#define CLI_CODEC_STREAM_H

#include "base/lines.h"
#include "cli/output/report.h"
#include "isa/source/word_stream.h"

#include <cop/code.h>

extern const struct option_group codec_options; /* --target and the wave size */

struct codec_stream {
    const struct arguments *arguments;
    cop_codec *codec;
    const char *name; /* of the input */
    struct buffer output;
    struct word_stream decoding; /* for cop decode */
    uint32_t line;
    bool is_strict;
    bool has_errors;
};

/* Lines of a file that a thread works on before their turn. */
struct codec_block {
    struct lines lines;
    cop_message error; /* of `lines` */
    cop_codec *codec;
    struct buffer output;
    struct buffer words; /* for cop decode */
    uint64_t words_made; /* by cop encode */
};

struct codec_steps {
    void (*line)(struct codec_stream *stream, struct text line);
    void (*end)(struct codec_stream *stream);

    /* Takes and converts a block's leading lines, as far as they need no others and get no message.
     */
    void (*ahead)(struct codec_block *block);

    /* Moves the stream past those lines. False if what came before changes their meaning. */
    bool (*adopt)(struct codec_stream *stream, const struct codec_block *block);
};

/* Feeds the lines of --insn, of the file or of standard input to `steps`. */
enum exit_status codec_stream_run(const struct arguments *arguments, struct codec_steps steps);

/* Writes it, and empties it. */
void codec_output_write(struct buffer *output);

/* Reports against one line of the input, in its place among the output. */
void codec_stream_report(struct codec_stream *stream, struct text line, const cop_message *message,
                         bool is_error);

#endif
