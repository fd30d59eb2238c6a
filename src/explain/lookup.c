#include "explain/lookup.h"

#include "explain/summary.h"
#include "explain/target_set.h"
#include "isa/insn.h"
#include "isa/mnemonic.h"
#include "isa/renaming.h"
#include "isa/source/words.h"

#include <fnmatch.h>

static struct text first_word(struct text text) {
    return (struct text){text.start, MIN(strcspn(text.start, " \t\r\n;"), text.length)};
}

static const struct opcode *find_by_name(struct text name, const struct target *target) {
    static const char *const suffixes[] = {"", "_e64_dpp", "_e32", "_e64", "_dpp", "_sdwa"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const size_t length = strlen(suffixes[i]);
        if (name.length <= length ||
            !text_is((struct text){text_end(name) - length, length}, suffixes[i]))
            continue;
        const struct text stem = {name.start, name.length - length};
        const struct opcode *const own = target ? opcode_named(target, stem) : NULL;
        if (own || opcode_named_anywhere(stem))
            return own ? own : opcode_named_anywhere(stem);
    }
    return NULL;
}

static const struct opcode *decode_on(const struct target *target, const struct buffer *words) {
    const struct isa isa = {target, target_default_wave(target)};
    struct insn insn;
    return insn_decode(isa, words->data, words->size / sizeof(uint32_t), &insn) ? insn.op : NULL;
}

static bool find_by_words(const struct buffer *words, const struct target *target,
                          const struct opcode **op, cop_message *error) {
    const struct target *first = target;
    *op = target ? decode_on(target, words) : NULL;
    for (const struct target *other = targets; !target && other < targets + target_count; other++) {
        const struct opcode *const found = decode_on(other, words);
        if (found && *op && found->mnemonic != (*op)->mnemonic)
            return refuse(error, "these words are %s on %s, but %s on %s\nchoose with --target",
                          opcode_name(*op), first->name, opcode_name(found), other->name);
        if (found && !*op) {
            *op = found;
            first = other;
        }
    }
    return *op ||
           refuse(
               error,
               "these words are no instruction of %s\ngive all of its words, the first one first",
               target ? target->name : "any target");
}

/* Words that people look for, and patterns of the names that they mean by them. */
static const struct {
    char word[12];
    char names[56];
} common_words[] = {
    {"absolute", "*_abs*"},
    {"add", "*_@(fma|mad|mac)*"},
    {"compare", "*_cmp*"},
    {"convert", "*_cvt_*"},
    {"divide", "v_div_*"},
    {"exponential", "v_?(s_)exp_*"},
    {"fused", "*_fma*"},
    {"maximum", "*_?([fsu])max*"},
    {"minimum", "*_?([fsu])min*"},
    {"move", "*_mov*"},
    {"multiply", "*_@(mul|fma|mad|mac)*"},
    {"popcount", "@(v_bcnt|s_bcnt1)_*"},
    {"reciprocal", "*_@(rcp|rsq)_*"},
    {"select", "*_cndmask_*"},
    {"shuffle", "*_@(swizzle|permute|bpermute|permlane)*"},
    {"subtract", "*_sub*"},
};

static bool fits_word(const char *name, const char *text, struct text word) {
    char pattern[64];
    for (const char *place = text; *place; place++)
        if (strncasecmp(place, word.start, word.length) == 0)
            return true;
    for (size_t i = 0; i < COUNT_OF(common_words); i++)
        if (text_is(word, common_words[i].word))
            return fnmatch(common_words[i].names, name, FNM_EXTMATCH) == 0;
    if (word.length >= sizeof pattern)
        return false;
    *(char *)mempcpy(pattern, word.start, word.length) = '\0';
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

static bool has_every_word(const char *name, const char *text, struct text query) {
    for (const char *at = query.start; at < text_end(query); at += strspn(at, " \t\r\n;")) {
        const struct text word = first_word(text_between(at, text_end(query)));
        if (!fits_word(name, text, word))
            return false;
        at = text_end(word);
    }
    return true;
}

static bool search(struct text query, const struct target *target, struct buffer *matches,
                   cop_message *error) {
    struct buffer text = {0};
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count && !text.failed; op++) {
        if (target ? !opcode_exists(op, target) : !opcode_brings_name(op))
            continue;
        text.size = 0;
        buffer_printf(&text, "%s ", opcode_name(op));
        summary_write(opcode_name(op), &text);
        if (has_every_word(opcode_name(op), buffer_text(&text), query))
            buffer_append(matches, &op, sizeof(const struct opcode *));
    }
    const bool has_memory = !text.failed && !matches->failed;
    buffer_free(&text);
    if (!has_memory)
        return out_of_memory(error);
    if (matches->size)
        return true;
    if (memchr(query.start, '_', first_word(query).length))
        return mnemonic_explain(target ? target : usual_target(), first_word(query), error);
    return refuse(error,
                  "no instruction's name or summary has '" QUOTE "'\ntry fewer words; 'cop ops "
                  "--target GPU --all' lists the instructions",
                  QUOTED(query));
}

/* A short word such as "add" or "f32" is hex too, but is not meant so. */
static bool looks_encoded(struct text query) {
    return strspn(skip_hex_prefix(query.start), "0123456789abcdefABCDEF") == 8 ||
           text_starts_with(query, "0x") || text_starts_with(query, "[");
}

bool explain_look_up(struct text query, const struct target *target, const struct opcode **op,
                     struct buffer *matches, cop_message *error) {
    query = text_trim(query);
    if (!query.length)
        return refuse(error, "there is nothing to explain\nname an instruction, such as v_min_f32");
    *op = find_by_name(first_word(query), target);
    if (*op)
        return true;
    if (!looks_encoded(query))
        return search(query, target, matches, error);
    struct buffer words = {0};
    const bool ok =
        words_parse_line(query, &words, &(bool){false}, error) &&
        (words.size || refuse(error, "there are no words\nwrite them like d8340000 00000401")) &&
        find_by_words(&words, target, op, error);
    buffer_free(&words);
    return ok;
}
