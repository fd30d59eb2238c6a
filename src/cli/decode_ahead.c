#include "cli/decode_ahead.h"

#include "isa/codec.h"
#include "isa/insn.h"
#include "isa/plain_words.h"

#include <pthread.h>

enum { WORTH_A_THREAD = 1 << 16, LONGEST_PLAIN_LINE = 128 };

struct stretch {
    cop_codec *codec;
    struct buffer *output;
    struct text rest;
    uint32_t lines;
};

/* False unless the line is plain, and holds one whole instruction. */
static bool decode_line(const struct stretch *stretch, struct text line) {
    uint32_t words[PLAIN_WORDS_MOST];
    const size_t count = plain_words_parse(line, words);
    unsigned taken;
    char *const out = buffer_reserve(stretch->output, INSN_TEXT_SIZE);
    if (!count || !out)
        return false;
    char *const end = codec_print(stretch->codec, words, count, out, &taken);
    if (taken != count || (*out == '.' && cop_decode_length(stretch->codec, words, count) != count))
        return false;
    buffer_commit(stretch->output, put_string(end, "\n"));
    return true;
}

static void *decode_stretch(void *context) {
    struct stretch stretch =
        *(struct stretch *)context; /* away from the other thread's cache line */
    struct buffer *const shared_output = stretch.output;
    struct buffer output = *shared_output;
    const char *end;
    stretch.output = &output;
    while ((end = memchr(stretch.rest.start, '\n', MIN(stretch.rest.length, LONGEST_PLAIN_LINE))) &&
           decode_line(&stretch, text_between(stretch.rest.start, end))) {
        stretch.rest = text_between(end + 1, text_end(stretch.rest));
        stretch.lines++;
    }
    *shared_output = output;
    *(struct stretch *)context = stretch;
    return NULL;
}

static uint32_t decode_halves(struct codec_stream *stream, struct text *lines, const char *middle) {
    struct stretch first = {stream->codec, &stream->output, text_between(lines->start, middle), 0};
    struct stretch second = {stream->spare_codec, &stream->spare_output,
                             text_between(middle, text_end(*lines)), 0};
    pthread_t thread;
    buffer_clear(&stream->spare_output);
    const bool started = pthread_create(&thread, NULL, decode_stretch, &second) == 0;
    decode_stretch(&first);
    codec_stream_flush(stream); /* while the other thread works, whose share is the larger */
    if (started)
        pthread_join(thread, NULL);
    if (first.rest.length) { /* the second half's work is lost, so the file gets no further try */
        stream->is_irregular = true;
        *lines = text_between(first.rest.start, text_end(*lines));
        return first.lines;
    }
    const struct buffer emptied = stream->output;
    stream->output = stream->spare_output;
    stream->output.failed |= emptied.failed;
    stream->spare_output = emptied;
    *lines = second.rest;
    return first.lines + second.lines;
}

uint32_t decode_ahead(struct codec_stream *stream, struct text *lines) {
    if (stream->is_irregular || stream->words.size || lines->length < WORTH_A_THREAD)
        return 0;
    const char *const end = memchr(lines->start + lines->length * 4 / 9, '\n', LONGEST_PLAIN_LINE);
    return end ? decode_halves(stream, lines, end + 1) : 0;
}
