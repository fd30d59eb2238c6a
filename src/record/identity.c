#include "record/identity.h"

#include "base/hash.h"
#include "isa/mnemonic.h"

static bool is_word_part(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '$';
}

static struct text first_word(struct text text) {
    size_t length = 0;
    while (length < text.length && is_word_part(text.start[length]))
        length++;
    return (struct text){text.start, length};
}

static struct text without_comment(struct text line) {
    for (size_t i = 0; i < line.length; i++)
        if (line.start[i] == ';' || (i && line.start[i] == '/' && line.start[i - 1] == '/'))
            return (struct text){line.start, i - (line.start[i] == '/')};
    return line;
}

bool next_body_line(struct text *rest, struct body_line *line) {
    for (struct text text; text_next_line(rest, &text);) {
        text = text_trim(without_comment(text_without_bom(text)));
        const char *const end = text_end(text);
        if (!text.length || text.start[0] == '#')
            continue;
        struct text word = first_word(text);
        while (text_end(word) < end && *text_end(word) == ':')
            word = first_word(text_trim(text_between(text_end(word) + 1, end)));
        *line = (struct body_line){text_between(text.start, word.start), word,
                                   text_between(text_end(word), end)};
        return true;
    }
    return false;
}

/* In either case. Blanks count only where they part two words. */
static uint64_t hash_loosely(uint64_t hash, struct text text) {
    char last = ' ';
    for (size_t i = 0; i < text.length; i++) {
        const char c = to_lower(text.start[i]);
        if (is_blank(c))
            continue;
        const bool is_parted = is_word_part(last) && is_word_part(c) && is_blank(text.start[i - 1]);
        hash = random_next(&hash) ^ ((uint64_t)(uint8_t)c << 1 | is_parted);
        last = c;
    }
    return random_next(&hash);
}

/* ds_load_b32 is ds_read_b32, but ds_cmpstore takes its data in another order than ds_cmpst. */
static struct text lasting_name(const struct target *target, struct text mnemonic) {
    const struct opcode *const op =
        target && mnemonic.length ? mnemonic_find(target, mnemonic) : NULL;
    const bool is_later = op && op->later.name && text_is(mnemonic, op->later.name);
    return is_later && !op->later.swaps_data ? text_of(op->name) : mnemonic;
}

static uint64_t hash_body(const cop_probe *probe) {
    struct text rest = probe_body(probe);
    uint64_t hash = 0;
    for (struct body_line line; next_body_line(&rest, &line);) {
        hash = hash_loosely(hash, line.labels);
        hash = hash_loosely(hash, lasting_name(probe->target.target, line.mnemonic));
        hash = hash_loosely(hash, line.operands);
    }
    return hash;
}

static uint64_t hash_buffer(uint64_t hash, const struct buffer *buffer) {
    return hash_bytes(hash, buffer->data, buffer->size);
}

static uint64_t hash_question(const cop_record *record) {
    const cop_probe *const probe = &record->probe;
    const size_t rows = cop_probe_row_count(probe);
    const size_t group = probe->extras[EXTRA_GROUP];
    uint64_t hash = hash_bytes(hash_body(probe), probe_rows(probe), rows * ROW_BYTES);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (setting_infos[setting].families == EVERY_FAMILY)
            hash = random_next(&hash) ^ (uint32_t)record_setting(record, setting);
    hash = random_next(&hash) ^ MIN(rows, group ? group : default_group(probe_wave(probe)));
    hash = hash_buffer(random_next(&hash) ^ probe->fill, &probe->fill_bytes);
    if (probe->refused.size && !has_refused_target(probe))
        hash = hash_buffer(hash, &probe->refused);
    return hash_buffer(hash, &record->texts[TEXT_EXTRA_DIGEST]);
}

struct identity record_identity(const cop_record *record) {
    const cop_probe *const probe = &record->probe;
    const struct target *const target = probe->target.target;
    char name[TARGET_ID_SIZE] = "";
    if (target)
        target_id_format(&probe->target, name);
    const uint64_t place = hash_buffer(hash_bytes(0, name, strlen(name)), &probe->refused);
    uint64_t result = hash_buffer(record->error.status, &record->out.words);
    result = hash_buffer(hash_buffer(result, &record->out.undefined), &record->lds.words);
    const bool lacks_modes = target && !target_in(target, setting_infos[SETTING_IEEE].families);
    const uint64_t modes = (uint64_t)record_setting(record, SETTING_IEEE) << 1 |
                           (uint64_t)record_setting(record, SETTING_DX10_CLAMP);
    return (struct identity){hash_question(record),
                             modes | (lacks_modes ? TRAIT_LACKS_OLD_MODES : 0) |
                                 (place & TRAIT_TARGET) | (result & TRAIT_RESULT)};
}
