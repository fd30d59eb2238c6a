#include "sweep/values.h"

#include "base/hash.h"
#include "conform/draft.h"
#include "isa/renaming.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

struct run {
    uint64_t first_index;
    int64_t first; /* a range's first number, or the place of the first text in `starts` */
    int64_t step;  /* 0 for texts */
    uint64_t sets;
};

static size_t run_count(const struct value_list *list) {
    return list->runs.size / sizeof(struct run);
}

void values_free(struct value_list *list) {
    buffer_free(&list->runs);
    buffer_free(&list->texts);
    buffer_free(&list->starts);
}

bool values_add(struct value_list *list, struct text text, unsigned sets, cop_message *error) {
    const struct run *const runs = list->runs.data;
    const size_t count = run_count(list);
    const uint32_t start = (uint32_t)list->texts.size;
    const struct run run = {list->count, (int64_t)(list->starts.size / sizeof start), 0, sets};
    if (memchr(text.start, '\0', text.length))
        return refuse(error, "a value holds a NUL byte\ncheck that this is text in UTF-8");
    if (start + text.length >= LIMIT_VALUE_TEXT || run.first == LIMIT_LISTED_VALUES)
        return refuse(error,
                      "the values are past the limit of %d, or of %zu MiB\nuse a range, or split "
                      "them over several sweeps",
                      LIMIT_LISTED_VALUES, LIMIT_VALUE_TEXT / MIB);
    if (!count || runs[count - 1].step || runs[count - 1].sets != sets)
        buffer_append(&list->runs, &run, sizeof run);
    buffer_append(&list->starts, &start, sizeof start);
    buffer_append(&list->texts, text.start, text.length);
    buffer_append(&list->texts, "", 1);
    list->count++;
    return !(list->runs.failed || list->starts.failed || list->texts.failed) ||
           out_of_memory(error);
}

static bool read_integer(struct text text, int64_t *number) {
    uint64_t size;
    text = text_trim(text);
    const bool negative = text_starts_with(text, "-");
    const size_t sign = negative || text_starts_with(text, "+");
    if (!text_to_unsigned((struct text){text.start + sign, text.length - sign}, &size) ||
        size > INT64_MAX)
        return false;
    *number = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool add_range(struct value_list *list, struct text text, const char *dots,
                      cop_message *error) {
    const char *const colon = memchr(dots, ':', (size_t)(text_end(text) - dots));
    int64_t first, last, step = 1;
    if (!read_integer(text_between(text.start, dots), &first) ||
        !read_integer(text_between(dots + 2, colon ? colon : text_end(text)), &last) ||
        (colon && !read_integer(text_between(colon + 1, text_end(text)), &step)) || step == 0)
        return refuse(error,
                      "'" QUOTE "' is not a range\nwrite whole numbers of up to 63 bits, like "
                      "0..255, or 0..4096:16 with a step that is not 0",
                      QUOTED(text));
    if (step > 0 ? last < first : last > first)
        return refuse(error,
                      "the range '" QUOTE "' is empty\nput the lower end first, or count down "
                      "with a step such as :-1",
                      QUOTED(text));
    const uint64_t span = (uint64_t)MAX(first, last) - (uint64_t)MIN(first, last);
    const uint64_t steps = span / (uint64_t)(step > 0 ? step : -step);
    if (steps >= LIMIT_COMBINATIONS || list->count + steps >= LIMIT_COMBINATIONS)
        return refuse(error,
                      "the range '" QUOTE "' is past the limit of %" PRIu64 " combinations\nuse a "
                      "shorter range or a larger step",
                      QUOTED(text), LIMIT_COMBINATIONS);
    buffer_append(&list->runs, &(struct run){list->count, first, step, EVERY_SET},
                  sizeof(struct run));
    list->count += steps + 1;
    return !list->runs.failed || out_of_memory(error);
}

/* 4*8 and v[4:5] are values, not patterns. */
static bool is_pattern(struct text text) {
    bool has_wildcard = false;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.start[i];
        has_wildcard |= c == '*' || c == '?';
        if (!is_letter(c) && !is_digit(c) && !strchr("_*?[]-!", c))
            return false;
    }
    return has_wildcard && !is_digit(text.start[0]) && text.start[0] != '-';
}

/* A target gets an instruction under its own name if that matches, and else under another that it
 * takes. */
static bool add_mnemonic(struct value_list *list, const struct opcode *row, const char *pattern,
                         unsigned sets, cop_message *error) {
    unsigned takers = 0;
    bool is_left_out = false;
    if (fnmatch(pattern, opcode_name(row), FNM_CASEFOLD) != 0 || !opcode_brings_name(row))
        return true;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        if (!(sets >> target->set & 1) || !opcode_name_is_taken(row, target))
            continue;
        const struct opcode *const op = opcode_find(target, row->mnemonic);
        const char *const own = opcode_name(op);
        if (strcmp(own, opcode_name(row)) != 0 && fnmatch(pattern, own, FNM_CASEFOLD) == 0)
            continue;
        if (!list->wants_fitting ||
            draft_exists((struct isa){target, target_default_wave(target)}, op))
            takers |= 1U << target->set;
        else
            is_left_out = true;
    }
    list->unfitting += is_left_out;
    return !takers || values_add(list, text_of(opcode_name(row)), takers, error);
}

static bool add_matches(struct value_list *list, struct text text, unsigned sets,
                        cop_message *error) {
    const uint64_t before = list->count;
    const bool names_targets = text_starts_with(text, "gfx");
    char pattern[128];
    snprintf(pattern, sizeof pattern, "%.*s", (int)MIN(text.length, sizeof pattern), text.start);
    list->has_mnemonics |= !names_targets;
    for (size_t i = 0; names_targets && i < target_count; i++)
        if (!targets[i].generic && !fnmatch(pattern, targets[i].name, FNM_CASEFOLD) &&
            !values_add(list, text_of(targets[i].name), EVERY_SET, error))
            return false;
    for (size_t i = 0; !names_targets && i < opcode_count; i++)
        if (!add_mnemonic(list, &opcodes[i], pattern, sets, error))
            return false;
    if (list->count == before && list->unfitting)
        return refuse(error,
                      "cop cannot give operands to any instruction that matches '" QUOTE
                      "'\nwrite them in the body, after the variable",
                      QUOTED(text));
    return list->count > before ||
           refuse(error, "no %s matches '" QUOTE "'\n'cop %s' lists them",
                  names_targets ? "target" : "instruction of the target", QUOTED(text),
                  names_targets ? "targets" : "ops --all --target GPU");
}

static bool add_item(struct value_list *list, struct text item, unsigned sets, cop_message *error) {
    const char *const dots = memmem(item.start, item.length, "..", 2);
    if (dots && !memchr(item.start, '/', item.length))
        return add_range(list, item, dots, error);
    return is_pattern(item) ? add_matches(list, item, sets, error)
                            : values_add(list, item, EVERY_SET, error);
}

bool values_parse(struct value_list *list, struct text text, unsigned sets, cop_message *error) {
    const char *start = text.start;
    size_t depth = 0;
    if (!text_trim(text).length)
        return refuse(error, "there are no values\nwrite them like 1,2,8 or 0..255");
    for (const char *at = start; at < text_end(text); at++) {
        depth += *at == '(' || *at == '[';
        depth -= depth && (*at == ')' || *at == ']');
        if (*at != ',' || depth)
            continue;
        if (!add_item(list, text_trim(text_between(start, at)), sets, error))
            return false;
        start = at + 1;
    }
    if (depth)
        return refuse(error, "a parenthesis or bracket is not closed\nclose it; a comma within one "
                             "does not separate values");
    return add_item(list, text_trim(text_between(start, text_end(text))), sets, error);
}

void values_drop_first(struct value_list *list) {
    ((struct run *)list->runs.data)->first++;
    list->count--;
}

char *put_integer(char out[NUMBER_TEXT_SIZE], int64_t number) {
    if (number >= 0 && number <= UINT32_MAX)
        return put_decimal(out, (uint32_t)number);
    return out + snprintf(out, NUMBER_TEXT_SIZE, "%" PRId64, number);
}

struct value values_at(const struct value_list *list, uint64_t index, char room[NUMBER_TEXT_SIZE]) {
    const struct run *run = list->runs.data;
    for (size_t left = run_count(list); left > 1; left -= left / 2)
        run += run[left / 2].first_index <= index ? left / 2 : 0;
    const uint64_t within = index - run->first_index;
    if (run->step) {
        const int64_t number = (int64_t)((uint64_t)run->first + within * (uint64_t)run->step);
        return (struct value){text_between(room, put_integer(room, number)), EVERY_SET};
    }
    const uint32_t start = ((const uint32_t *)list->starts.data)[(uint64_t)run->first + within];
    return (struct value){text_of((const char *)list->texts.data + start), (unsigned)run->sets};
}

/* Of the values alone, so that an untidy file counts as the clean one. */
uint64_t values_hash(const struct value_list *list, uint64_t hash) {
    const struct run *const runs = list->runs.data;
    char room[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < run_count(list); i++) {
        const uint64_t end = i + 1 < run_count(list) ? runs[i + 1].first_index : list->count;
        for (uint64_t index = runs[i].first_index; index < end && !runs[i].step; index++) {
            const struct text text = values_at(list, index, room).text;
            hash = hash_bytes(hash, text.start, text.length);
        }
        /* Files of results hold this hash, so the last field stays as version 1.0 had it. */
        const struct run range = {runs[i].first_index, runs[i].first, runs[i].step, 0x3ff};
        if (range.step)
            hash = hash_bytes(hash, &range, sizeof range);
    }
    return hash_bytes(hash, &list->count, sizeof list->count);
}
