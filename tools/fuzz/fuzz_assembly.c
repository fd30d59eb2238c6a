/* The input is a byte that picks the target, then assembly. */
#include "support.h"

#include <cop/patch.h>
#include <stdlib.h>

/* All that a text gives. */
struct encoding {
    struct buffer words;
    struct buffer errors;
};

static void take_words(cop_codec *codec, struct encoding *encoding) {
    const uint32_t *words;
    for (size_t count; (count = cop_encode_next(codec, &words));)
        buffer_append(&encoding->words, words, count * sizeof *words);
}

static void take_error(const cop_codec *codec, const cop_message *error, uint32_t lines,
                       struct encoding *encoding) {
    size_t length;
    const char *const source = cop_encode_source(codec, &length);
    require_refusal(error);
    require(error->line >= 1 && error->line <= lines && error->column <= length + 1,
            "'%s' points outside the text, at %u:%u", error->text, error->line, error->column);
    buffer_printf(&encoding->errors, "%u:%u: %s\n", error->line, error->column, error->text);
    buffer_append(&encoding->errors, source, length);
}

static struct encoding encode(cop_codec *codec, struct text text, char line_end) {
    struct encoding encoding = {0};
    uint32_t lines = 0;
    cop_message error;
    for (struct text line; text_next_line(&text, &line);) {
        char *const copy = copy_ending_in(line, line_end);
        lines++;
        if (cop_encode_line(codec, copy, line.length, &error))
            take_error(codec, &error, lines, &encoding);
        if (cop_encode_warning(codec))
            require_readable(cop_encode_warning(codec));
        take_words(codec, &encoding);
        free(copy);
    }
    while (cop_encode_end(codec, &error))
        take_error(codec, &error, lines, &encoding);
    take_words(codec, &encoding);
    return encoding;
}

static void encoding_free(struct encoding *encoding) {
    buffer_free(&encoding->words);
    buffer_free(&encoding->errors);
}

/* As a body, the text gives an object that holds the same words. */
static void check_as_body(struct isa isa, struct text text, const struct encoding *encoding) {
    static cop_patcher *patcher; /* kept, since opening a blob costs more than all the rest */
    cop_probe *const probe = cop_probe_new();
    const void *object;
    size_t size;
    cop_message error;
    patcher = patcher ? patcher : cop_patcher_new();
    require(!cop_probe_set(probe, "target", isa.target->name, &error) &&
                !cop_probe_set(probe, "wave", isa.wave == 32 ? "32" : "64", &error) &&
                !cop_probe_set_body(probe, text.start, text.length, &error),
            "%s", error.text);
    if (cop_patch(patcher, probe, &object, &size, &error))
        require_refusal(&error);
    else if (!encoding->errors.size && encoding->words.size)
        require(memmem(object, size, encoding->words.data, encoding->words.size),
                "the object lacks the body's words");
    for (size_t i = 0; cop_patcher_warning(patcher, i); i++)
        require_readable(cop_patcher_warning(patcher, i));
    cop_probe_free(probe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices choices = {data, size};
    const struct isa isa = choose_isa(&choices);
    const struct text text = remaining_text(choices);
    cop_codec *const codec = open_codec(isa);
    struct encoding first = encode(codec, text, '\0');
    struct encoding second = encode(codec, text, size % 2 ? '\n' : '\r');
    require(same_bytes(&first.words, &second.words) && same_bytes(&first.errors, &second.errors),
            "the result depends on the line end, or on the text before:\n%s\nand\n%s",
            buffer_text(&first.errors), buffer_text(&second.errors));
    require_round_trip(isa, first.words.data, first.words.size / sizeof(uint32_t));
    check_as_body(isa, text, &first);
    encoding_free(&first);
    encoding_free(&second);
    cop_codec_close(codec);
    return 0;
}
