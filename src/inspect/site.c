#include "inspect/site.h"

#include <inttypes.h>

/* By its name, if that tells it from the others, and else by its number. */
static void put_choice(const struct sled *sleds, size_t count, size_t index, struct buffer *list) {
    const struct sled *const sled = &sleds[index];
    size_t namesakes = 0;
    for (size_t i = 0; i < count; i++)
        namesakes += text_compare(sleds[i].name, sled->name) == 0;
    if (sled->name.length && namesakes == 1)
        buffer_printf(list, QUOTE " (", QUOTED(sled->name));
    else
        buffer_printf(list, "%zu (" QUOTE "%s", index, QUOTED(sled->name),
                      sled->name.length ? ", " : "");
    buffer_printf(list, "%zu words at 0x%zx)", sled->words, 4 * sled->at);
}

static bool refuse_sled(const struct kernel *kernel, const struct sled *sleds, size_t count,
                        const char *name, size_t matches, cop_message *error) {
    enum { MOST_LISTED = 4 };
    struct buffer list = {0};
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        buffer_puts(&list, i ? ", " : "");
        put_choice(sleds, count, i, &list);
    }
    buffer_puts(&list, count > MOST_LISTED ? ", ..." : "");
    const char *const choices = list.failed ? "see 'cop inspect'" : buffer_text(&list);
    if (!count)
        message_format(error, COP_REFUSED,
                       "the kernel '" QUOTE
                       "' has no sled, which is a run of s_nop 0\nleave one with "
                       "COP_SLED from <cop/sled.h> and compile with -O1 or more, or overwrite "
                       "instructions with --at OFFSET",
                       QUOTED(kernel->name));
    else if (name && !matches)
        message_format(error, COP_REFUSED,
                       "the kernel '" QUOTE "' has no sled '%.64s'\nchoose with --sled: %s",
                       QUOTED(kernel->name), name, choices);
    else
        message_format(error, COP_REFUSED,
                       "the kernel '" QUOTE "' has %zu sleds%s%.64s\nchoose with --sled: %s",
                       QUOTED(kernel->name), name ? matches : count, name ? " named " : "",
                       name ? name : "", choices);
    buffer_free(&list);
    return false;
}

bool site_of_sled(const struct code_object *object, const struct kernel *kernel, const char *name,
                  struct site *site, cop_message *error) {
    struct buffer found = {0};
    bool ok = sleds_find(object, kernel, &found) || out_of_memory(error);
    const struct sled *const sleds = found.data;
    const size_t count = found.size / sizeof *sleds;
    uint64_t number = 0;
    const bool by_number = name && text_to_unsigned(text_of(name), &number);
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        /* By default a named sled goes before the padding that a compiler leaves. */
        const bool fits = by_number ? i == number
                          : name    ? *name && text_compare(sleds[i].name, text_of(name)) == 0
                                    : count == 1 || sleds[i].name.length;
        matches += fits;
        if (fits)
            *site = (struct site){sleds[i].at, sleds[i].words};
    }
    ok = ok && (matches == 1 || refuse_sled(kernel, sleds, count, name, matches, error));
    buffer_free(&found);
    return ok;
}

bool site_at_offset(const struct kernel *kernel, const struct code *code, uint64_t offset,
                    struct site *site, cop_message *error) {
    uint32_t words[INSN_MAX_WORDS];
    size_t at = 0;
    size_t before = 0;
    if (offset / 4 >= code->count)
        return refuse(error,
                      "offset 0x%" PRIx64
                      " is outside the kernel, which has 0x%zx bytes\ncount from its "
                      "entry at address 0x%" PRIx64 ", as 'cop inspect --disassemble' does",
                      offset, 4 * code->count, kernel->code_address);
    for (; 4 * at < offset; at += code_fetch(code, at, words))
        before = at;
    *site = (struct site){at, code->count - at};
    return 4 * at == offset ||
           refuse(error,
                  "offset 0x%" PRIx64 " is not on an instruction boundary\nthe instruction there "
                  "starts at 0x%zx, and the next at 0x%zx",
                  offset, 4 * before, 4 * at);
}

static bool starts_instruction(const struct body *body, size_t word) {
    for (size_t i = 0; i < body_statement_count(body); i++)
        if (body_statements(body)[i].first == word)
            return true;
    return word >= body_word_count(body);
}

/* Looks at every branch of the kernel that stays. */
static bool check_landings(const struct code *code, struct body *body, struct site site,
                           cop_message *error) {
    uint32_t words[INSN_MAX_WORDS];
    int64_t distance;
    for (size_t at = 0, next; at < code->count; at = next) {
        next = at + code_fetch(code, at, words);
        if (at - site.at < site.words || !word_is_branch(code->isa.target, words[0], &distance))
            continue;
        const size_t landing = next + (size_t)distance;
        if (landing <= site.at || landing >= site.at + site.words)
            continue;
        if (!starts_instruction(body, landing - site.at))
            return refuse(
                error,
                "the branch at 0x%zx lands at 0x%zx, which would be inside an instruction of "
                "the body\nend the body before that, or start an instruction there",
                4 * at, 4 * landing);
        messages_add(&body->assembler.warnings, 0, 0,
                     "the branch at 0x%zx lands at 0x%zx, and so skips the start of the body",
                     4 * at, 4 * landing);
    }
    return true;
}

bool site_fit(const struct code *code, struct body *body, bool force, struct site *site,
              cop_message *error) {
    const struct target *const target = code->isa.target;
    uint32_t words[INSN_MAX_WORDS] = {0};
    int64_t distance;
    size_t end = site->at;
    if (!body_word_count(body))
        return refuse(error, "the body is empty, so it overwrites nothing\nto remove an "
                             "instruction, give 's_nop 0'");
    const uint32_t last =
        body_words(body)[body_statements(body)[body_statement_count(body) - 1].first];
    while (end < site->at + body_word_count(body)) {
        const size_t at = end;
        end += code_fetch(code, at, words);
        const bool is_branch = word_is_branch(target, words[0], &distance);
        const bool loses_end = word_ends_flow(target, words[0]) &&
                               (!is_branch || end == code->count) && !word_ends_flow(target, last);
        if (loses_end && !force)
            return refuse(
                error,
                "the body overwrites the kernel's end at 0x%zx, so the wave would run on\nshorten "
                "the body, end it with s_endpgm, or add --force",
                4 * at);
        if (is_branch)
            messages_add(&body->assembler.warnings, 0, 0, "the body overwrites the branch at 0x%zx",
                         4 * at);
    }
    site->words = end - site->at;
    return check_landings(code, body, *site, error);
}
