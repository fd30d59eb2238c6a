/* Decoding lines of words, in which an instruction may continue on the next line. */
#ifndef ISA_SOURCE_WORD_STREAM_H
#define ISA_SOURCE_WORD_STREAM_H

#include "base/lines.h"
#include "isa/insn.h"
#include "isa/source/words.h"

/* All zeros to start with. Release it by freeing `words`. */
struct word_stream {
    struct buffer words;             /* read and not yet decoded */
    enum decimal_bytes decimal_seen; /* the strongest sign of them in the lines so far */
};

/* Chooses between decimal and hex, before each word_stream_decode. Where a line looks more
 * like decimal than any before it, it fills `warning` and returns true. */
bool word_stream_choose_base(struct word_stream *stream, struct text line, cop_message *warning);

/* Appends a line of text for each instruction that is now whole. A bad line ends the one that was
 * waiting for more words. */
bool word_stream_decode(struct word_stream *stream, struct isa isa, struct text line,
                        struct buffer *output, cop_message *error);

/* Appends the words that are still waiting. */
void word_stream_end(struct word_stream *stream, struct isa isa, struct buffer *output);

/* Takes and decodes leading lines with no stream, so that a thread can work ahead. It stops before
 * a line that needs a message or the next line's words. `scratch` is only for reuse. */
void words_decode_ahead(struct isa isa, struct lines *lines, struct buffer *scratch,
                        struct buffer *output);

/* Whether the stream would decode its next lines as words_decode_ahead does. */
static inline bool word_stream_is_neutral(const struct word_stream *stream) {
    return stream->words.size == 0 && stream->decimal_seen != DECIMAL_LIKELY;
}

#endif
