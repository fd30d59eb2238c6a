/* The public face of the assembler and the decoder. */
#include "isa/codec.h"

#include "isa/source/assembler.h"

#include <stdlib.h>

struct cop_codec {
    struct assembler assembler;
    size_t taken; /* statements that cop_encode_next has handed out */
    bool ended;
    char text[INSN_TEXT_SIZE];
};

static cop_codec *codec_new(struct isa isa) {
    cop_codec *const codec = calloc(1, sizeof *codec);
    if (!codec)
        return NULL;
    assembler_reset(&codec->assembler, isa);
    codec->assembler.omits_columns = true;
    return codec;
}

cop_status cop_codec_open(const char *target, unsigned wave, cop_codec **codec,
                          cop_message *error) {
    struct target_id id;
    *codec = NULL;
    if (!target_id_parse(target, &id, error) ||
        (wave && !target_check_wave(id.target, wave, error)))
        return error->status;
    *codec = codec_new((struct isa){id.target, wave ? wave : target_default_wave(id.target)});
    return status_of(*codec || out_of_memory(error), error);
}

struct isa codec_isa(const cop_codec *codec) {
    return codec->assembler.isa;
}

cop_codec *codec_open_alike(const cop_codec *codec) {
    return codec_new(codec->assembler.isa);
}

void cop_codec_close(cop_codec *codec) {
    if (codec)
        assembler_free(&codec->assembler);
    free(codec);
}

cop_status cop_encode_line(cop_codec *codec, const char *line, size_t length, cop_message *error) {
    struct assembler *const assembler = &codec->assembler;
    if (codec->ended)
        assembler_reset(assembler, assembler->isa);
    if (codec->ended || codec->taken == assembler_count(assembler)) {
        assembler_drain(assembler);
        codec->taken = 0;
    }
    codec->ended = false;
    buffer_clear(&assembler->warnings.items);
    return status_of(assembler_line(assembler, (struct text){line, length}, error), error);
}

cop_status cop_encode_end(cop_codec *codec, cop_message *error) {
    codec->ended = assembler_finish(&codec->assembler, error);
    return status_of(codec->ended, error);
}

size_t cop_encode_next(cop_codec *codec, const uint32_t **words) {
    const struct assembler *const assembler = &codec->assembler;
    while (assembler_is_settled(assembler) && codec->taken < assembler_count(assembler)) {
        const struct statement *const statement =
            (const struct statement *)assembler->statements.data + codec->taken++;
        *words = (const uint32_t *)assembler->words.data + statement->first;
        if (statement->length)
            return statement->length;
    }
    return 0;
}

const cop_message *cop_encode_warning(const cop_codec *codec) {
    return messages_at(&codec->assembler.warnings, 0);
}

const char *cop_encode_source(const cop_codec *codec, size_t *length) {
    *length = codec->assembler.culprit.length;
    return codec->assembler.culprit.start;
}

size_t codec_encode_alone(cop_codec *codec, struct text line, const uint32_t **words) {
    struct assembler *const assembler = &codec->assembler;
    cop_message unused;
    if (cop_encode_line(codec, line.start, line.length, &unused) == COP_OK &&
        assembler_is_plain(assembler))
        return cop_encode_next(codec, words);
    assembler_reset(assembler, assembler->isa);
    codec->taken = 0;
    return NOT_ALONE;
}

bool codec_skip(cop_codec *codec, uint32_t lines, uint64_t words) {
    struct assembler *const assembler = &codec->assembler;
    if (!assembler_is_settled(assembler) || !assembler_is_at_rest(assembler))
        return false;
    assembler->line += lines;
    assembler->drained += words;
    return true;
}

size_t cop_decode(cop_codec *codec, const uint32_t *words, size_t count, const char **text) {
    unsigned taken;
    *words_print(codec->text, codec->assembler.isa, words, count, &taken) = '\0';
    *text = codec->text;
    return taken;
}

size_t cop_decode_length(const cop_codec *codec, const uint32_t *words, size_t count) {
    return insn_length(codec->assembler.isa.target, words, count);
}
