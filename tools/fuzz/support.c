#include "support.h"

#include "isa/example.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

void property_failed(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: property failed: ", file, line);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    abort();
}

uint64_t choose_bytes(struct choices *choices, unsigned count) {
    uint64_t value = 0;
    for (unsigned i = 0; i < count && choices->size; i++, choices->size--)
        value |= (uint64_t)*choices->data++ << 8 * i;
    return value;
}

uint32_t choose_below(struct choices *choices, uint32_t bound) {
    return (uint32_t)(choose_bytes(choices, bound <= 256 ? 1 : bound <= 65536 ? 2 : 4) % bound);
}

struct isa choose_isa(struct choices *choices) {
    const uint32_t choice = choose_below(choices, 256);
    size_t index = choice / 2 % target_count;
    while (targets[index].generic)
        index = (index + 1) % target_count;
    const struct target *const target = &targets[index];
    const bool is_wide = choice % 2 && target_in(target, WITH_WAVE64);
    return (struct isa){target, is_wide ? 64 : target_default_wave(target)};
}

const struct opcode *choose_opcode(struct choices *choices, const struct target *target) {
    size_t index = choose_below(choices, (uint32_t)opcode_count);
    while (!opcode_exists(&opcodes[index], target))
        index = (index + 1) % opcode_count;
    return &opcodes[index];
}

bool choose_insn(struct choices *choices, struct isa isa, const struct opcode *op,
                 struct insn *insn) {
    if (!insn_example(isa, op, choose_below(choices, opcode_form_count(op)), insn))
        return false;
    for (uint32_t changes = choose_below(choices, 8); changes; changes--) {
        const uint32_t bit = choose_below(choices, 32U * insn->length);
        uint32_t words[INSN_MAX_WORDS];
        struct insn changed;
        memcpy(words, insn->words, sizeof words);
        words[bit / 32] ^= 1U << bit % 32;
        if (insn_decode(isa, words, INSN_MAX_WORDS, &changed) && changed.op == op)
            *insn = changed;
    }
    return true;
}

char *copy_ending_in(struct text text, char last) {
    char *const copy = malloc(text.length + 1);
    require(copy, "out of memory");
    memcpy(copy, text.start, text.length);
    copy[text.length] = last;
    return copy;
}

bool same_bytes(const struct buffer *a, const struct buffer *b) {
    return a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0);
}

cop_codec *open_codec(struct isa isa) {
    cop_codec *codec;
    cop_message error;
    require(!cop_codec_open(isa.target->name, isa.wave, &codec, &error), "%s", error.text);
    return codec;
}

cop_runner *open_model(void) {
    const cop_run_options options = {.size = sizeof options, .backend = "model", .timeout = 0.01};
    cop_runner *runner;
    cop_message error;
    require(!cop_runner_open(&options, &runner, &error), "%s", error.text);
    return runner;
}

const char *record_json(cop_record *record) {
    const char *json;
    size_t length;
    cop_message error;
    require(!cop_record_format(record, &json, &length, &error), "%s", error.text);
    require(strlen(json) == length && strchr(json, '\n') == json + length - 1,
            "the record is not one line: %s", json);
    return json;
}

static bool is_printable(const char *text) {
    const char *at = text;
    while ((uint8_t)*at >= ' ' && *at != 0x7f)
        at++;
    return !*at && is_utf8(text_of(text));
}

void require_readable(const cop_message *message) {
    require(message->text[0] && is_printable(message->text) && is_printable(message->remedy),
            "unreadable message '%s', '%s'", message->text, message->remedy);
}

void require_refusal(const cop_message *error) {
    require_readable(error);
    require(error->status == COP_REFUSED, "status %d for '%s'", error->status, error->text);
}

void require_round_trip(struct isa isa, const uint32_t *words, size_t count) {
    cop_codec *const codec = open_codec(isa);
    for (size_t at = 0, taken; at < count; at += taken) {
        const char *text;
        const uint32_t *again;
        cop_message error;
        const size_t length = cop_decode_length(codec, words + at, count - at);
        taken = cop_decode(codec, words + at, count - at, &text);
        require(taken && taken == MIN(length, count - at), "%s: '%s' takes %zu words of %zu",
                isa.target->name, text, taken, length);
        require(!cop_encode_line(codec, text, strlen(text), &error), "%s: '%s' is refused: %s",
                isa.target->name, text, error.text);
        require(cop_encode_next(codec, &again) == taken &&
                    memcmp(again, words + at, taken * sizeof *words) == 0,
                "%s: %08x decodes to '%s', which encodes to other words", isa.target->name,
                words[at], text);
    }
    cop_codec_close(codec);
}
