/* Encoding and decoding whole texts, in the caller's memory. */
#include "isa/codec.h"
#include "isa/insn.h"

_Static_assert(COP_LINE_SIZE >= INSN_TEXT_SIZE + 2, "room for a text, a line feed and a NUL");

struct sink {
    uint32_t *words;
    size_t capacity;
    size_t count;
};

static void take_words(cop_codec *codec, struct sink *sink) {
    const uint32_t *words;
    for (size_t count; (count = cop_encode_next(codec, &words)); sink->count += count)
        for (size_t i = 0; i < count && sink->count + i < sink->capacity; i++)
            sink->words[sink->count + i] = words[i];
}

cop_status cop_encode_text(cop_codec *codec, const char *text, size_t length, uint32_t *words,
                           size_t capacity, size_t *count, cop_message *message) {
    struct sink sink = {.capacity = capacity};
    struct text rest = text_without_bom((struct text){text, length});
    cop_message error;
    sink.words = words;
    *message = (cop_message){COP_OK};
    for (struct text line; !message->status && text_next_line(&rest, &line);) {
        if (cop_encode_line(codec, line.start, line.length, &error) != COP_OK)
            *message = error;
        else if (!*message->text && cop_encode_warning(codec))
            *message = *cop_encode_warning(codec);
        take_words(codec, &sink);
    }
    /* The text is ended after an error too, so that the codec is ready for the next. */
    while (cop_encode_end(codec, &error) != COP_OK) {
        if (!message->status)
            *message = error;
        if (error.status == COP_NO_MEMORY)
            break;
    }
    take_words(codec, &sink);
    *count = message->status ? 0 : sink.count;
    return message->status;
}

size_t cop_decode_text(cop_codec *codec, const uint32_t *words, size_t count, char *text,
                       size_t capacity, size_t *length) {
    const struct isa isa = codec_isa(codec);
    size_t done = 0;
    char *out = text;
    for (unsigned taken; done < count && capacity - (size_t)(out - text) >= COP_LINE_SIZE;
         done += taken) {
        out = words_print(out, isa, words + done, count - done, &taken);
        *out++ = '\n';
    }
    if (capacity)
        *out = '\0';
    *length = (size_t)(out - text);
    return done;
}
