#include "record/identity.h"

#include "base/hash.h"
#include "base/sha256.h"
#include "isa/renaming.h"

static bool is_word_part(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '$';
}

static struct text first_word(struct text text) {
    size_t length = 0;
    while (length < text.length && is_word_part(text.start[length]))
        length++;
    return (struct text){text.start, length};
}

static bool has_pair(const char *at, const char *end, const char *pair) {
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static const char *after_block_comment(const char *opening, const char *end) {
    const char *const close = memmem(opening + 2, (size_t)(end - opening - 2), "*/", 2);
    return close ? close + 2 : end;
}

/* Skips blanks and block comments. */
static const char *after_space(const char *at, const char *end) {
    while (at < end && (is_blank(*at) || has_pair(at, end, "/*")))
        at = is_blank(*at) ? at + 1 : after_block_comment(at, end);
    return at;
}

/* The line up to its ; or //. A block comment that it leaves open takes more lines off `rest`. */
static struct text statement_of(struct text line, struct text *rest, const char *body_end) {
    const char *at = line.start;
    const char *end = text_end(line);
    while (at < end && *at != ';' && !has_pair(at, end, "//")) {
        at = has_pair(at, end, "/*") ? after_block_comment(at, body_end) : at + 1;
        if (at > end) {
            struct text tail;
            *rest = text_between(at, body_end);
            end = text_next_line(rest, &tail) ? text_end(tail) : at;
        }
    }
    return text_trim(text_between(line.start, at));
}

bool next_body_line(struct text *rest, struct body_line *line) {
    const char *const body_end = text_end(*rest);
    for (struct text text; text_next_line(rest, &text);) {
        text = text_trim(text_without_bom(text));
        if (text_starts_with(text, "#"))
            continue;
        const char *const end = text_end(statement_of(text, rest, body_end));
        const char *const start = after_space(text.start, end);
        if (start == end)
            continue;
        struct text word = first_word(text_between(start, end));
        while (text_end(word) < end && *text_end(word) == ':')
            word = first_word(text_between(after_space(text_end(word) + 1, end), end));
        *line = (struct body_line){text_between(start, word.start), word,
                                   text_between(text_end(word), end)};
        return true;
    }
    return false;
}

/* In either case. Blanks count only where they part two words. */
static uint64_t hash_loosely(uint64_t hash, struct text text) {
    char last = ' ';
    const char *const end = text_end(text);
    for (const char *from = text.start, *at; (at = after_space(from, end)) < end; from = at + 1) {
        const char c = to_lower(*at);
        const bool is_parted = is_word_part(last) && is_word_part(c) && at > from;
        hash = random_next(&hash) ^ ((uint64_t)(uint8_t)c << 1 | is_parted);
        last = c;
    }
    return random_next(&hash);
}

/* The target plays no part, so that equal text always gives equal hashes. */
static struct text lasting_name(struct text mnemonic) {
    const struct opcode *const op = opcode_named_anywhere(mnemonic);
    return op ? text_of(opcode_name(opcode_rows_of(op).first)) : mnemonic;
}

static uint64_t hash_body(const cop_record *record) {
    struct text rest = record_subject(record);
    uint64_t hash = 0;
    for (struct body_line line; next_body_line(&rest, &line);) {
        hash = hash_loosely(hash, line.labels);
        hash = hash_loosely(hash, lasting_name(line.mnemonic));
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
    uint64_t hash = hash_bytes(hash_body(record), probe_rows(probe), rows * probe_row_bytes(probe));
    hash = probe_hash_registers(probe, hash);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (setting_infos[setting].families == EVERY_FAMILY)
            hash = random_next(&hash) ^ (uint32_t)record_setting(record, setting);
    hash = random_next(&hash) ^ probe_group_rows(probe);
    hash = hash_buffer(random_next(&hash) ^ probe->fill, &probe->fill_bytes);
    if (probe->options[OPTION_EDGE_ROWS])
        hash = random_next(&hash);
    if (probe->refused.size && !has_refused_target(probe))
        hash = hash_buffer(hash, &probe->refused);
    if (!probe->extra_input.size)
        return hash_buffer(hash, &record->texts[TEXT_EXTRA_DIGEST]);
    /* By its digest, which is all that a hw-oracle report has of it. */
    const struct sha256_text digest = sha256_text(probe->extra_input.data, probe->extra_input.size);
    return hash_bytes(hash, digest.text, strlen(digest.text));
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
