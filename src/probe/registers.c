#include "probe/registers.h"

#include "isa/operand.h"
#include "probe/convention.h"

#include <stdio.h>

static const char file_letters[] = {[COLUMN_VGPR] = 'v', [COLUMN_AGPR] = 'a', [COLUMN_SGPR] = 's'};

static const struct {
    char name[8];
    struct register_range range;
} named_ranges[] = {
    {"vcc", {COLUMN_VCC, 0, 0}},      {"vcc_lo", {COLUMN_VCC, 0, 1}},
    {"vcc_hi", {COLUMN_VCC, 1, 1}},   {"exec", {COLUMN_EXEC, 0, 0}},
    {"exec_lo", {COLUMN_EXEC, 0, 1}}, {"exec_hi", {COLUMN_EXEC, 1, 1}},
    {"m0", {COLUMN_M0, 0, 1}},        {"scc", {COLUMN_SCC, 0, 1}},
};

struct column_name column_name(struct register_range range) {
    struct column_name name = {""};
    for (size_t i = 0; i < COUNT_OF(named_ranges); i++) {
        if (memcmp(&named_ranges[i].range, &range, sizeof range) == 0) {
            put_string(name.text, named_ranges[i].name);
            return name;
        }
    }
    if (range.count == 1)
        snprintf(name.text, sizeof name.text, "%c%u", file_letters[range.kind], range.first);
    else
        snprintf(name.text, sizeof name.text, "%c[%u:%u]", file_letters[range.kind], range.first,
                 range.first + range.count - 1U);
    return name;
}

/* Reads "4", "[4]" or "[4:9]". */
static bool read_bounds(struct text text, uint64_t *first, uint64_t *last) {
    const bool has_brackets = text_starts_with(text, "[") && text_end(text)[-1] == ']';
    if (has_brackets)
        text = text_between(text.start + 1, text_end(text) - 1);
    const char *const colon = has_brackets ? memchr(text.start, ':', text.length) : NULL;
    return text_to_unsigned(text_trim(colon ? text_between(text.start, colon) : text), first) &&
           text_to_unsigned(text_trim(colon ? text_between(colon + 1, text_end(text)) : text),
                            last);
}

static bool refuse_length(cop_message *error) {
    return refuse(error, "the list has more than %d registers\nsplit them over several probes",
                  MOST_COLUMNS);
}

static bool read_range(struct text item, struct register_range *range, cop_message *error) {
    uint64_t first;
    uint64_t last;
    for (size_t i = 0; i < COUNT_OF(named_ranges); i++) {
        *range = named_ranges[i].range;
        if (text_is(item, named_ranges[i].name))
            return true;
    }
    const char *const letter =
        item.length ? memchr(file_letters, to_lower(item.start[0]), sizeof file_letters) : NULL;
    if (!letter || !read_bounds(text_between(item.start + 1, text_end(item)), &first, &last))
        return refuse(error,
                      "'" QUOTE "' is not a register\nlist them with commas, as in v[4:9],a0; "
                      "results may also be SGPRs, vcc, exec, m0 and scc",
                      QUOTED(item));
    if (first > last || last > UINT8_MAX)
        return refuse(error, "there are no registers " QUOTE "\ngive the lowest first, up to 255",
                      QUOTED(item));
    if (last - first >= MOST_COLUMNS)
        return refuse_length(error);
    *range = (struct register_range){(uint8_t)(letter - file_letters), (uint8_t)first,
                                     (uint8_t)(last - first + 1)};
    return true;
}

static unsigned range_width(struct register_range range, unsigned wave) {
    return range.count ? range.count : wave / 32;
}

static unsigned list_width(const struct register_list *list, unsigned wave) {
    unsigned width = 0;
    for (unsigned i = 0; i < list->count; i++)
        width += range_width(list->ranges[i], wave);
    return width;
}

struct columns register_list_columns(const struct register_list *list, unsigned wave) {
    struct columns columns = {0};
    for (const struct register_range *it = list->ranges; it < list->ranges + list->count; it++)
        for (unsigned i = 0; i < range_width(*it, wave) && columns.count < MOST_COLUMNS; i++)
            columns.items[columns.count++] =
                (struct register_range){it->kind, (uint8_t)(it->first + i), 1};
    return columns;
}

int columns_find(const struct columns *columns, enum column_kind kind, unsigned number) {
    for (unsigned i = 0; i < columns->count; i++)
        if (columns->items[i].kind == kind && columns->items[i].first == number)
            return (int)i;
    return -1;
}

static bool check_inputs(const struct register_list *list, cop_message *error) {
    const struct columns columns = register_list_columns(list, 32);
    for (unsigned i = 0; i < columns.count; i++) {
        const struct register_range column = columns.items[i];
        if (!is_vector_column(column))
            return refuse(error,
                          "%s cannot be an input, since each lane has a row of its own\nput the "
                          "value in a VGPR, and copy it with v_readfirstlane_b32",
                          column_name(column).text);
        if (columns_find(&columns, column.kind, column.first) != (int)i)
            return refuse(error, "%s is an input twice\nname it once", column_name(column).text);
    }
    return columns_find(&columns, COLUMN_VGPR, OUTPUT_OFFSET_VGPR) < 0 ||
           refuse(error, "v2 cannot be an input: the kernel stores the results through it\nuse v3 "
                         "and up");
}

/* Items end at a comma or a blank, except within brackets. */
static const char *end_of_item(const char *at, const char *end) {
    for (bool in_brackets = false; at < end && (in_brackets || (*at != ',' && !is_blank(*at)));
         at++)
        in_brackets = *at == '[' || (in_brackets && *at != ']');
    return at;
}

bool register_list_parse(struct register_list *list, struct text text, bool is_input,
                         cop_message *error) {
    struct register_list read = {0};
    text = text_trim(text);
    do {
        const char *const end = end_of_item(text.start, text_end(text));
        if (read.count == MOST_COLUMNS)
            return refuse_length(error);
        if (!read_range(text_between(text.start, end), &read.ranges[read.count++], error))
            return false;
        text = text_trim(text_between(end, text_end(text)));
        text = text_trim(text_between(text.start + text_starts_with(text, ","), text_end(text)));
    } while (text.length);
    if (list_width(&read, 32) > MOST_COLUMNS)
        return refuse_length(error);
    if (is_input && !check_inputs(&read, error))
        return false;
    *list = read;
    return true;
}

void register_list_format(const struct register_list *list, struct buffer *text) {
    for (unsigned i = 0; i < list->count; i++)
        buffer_printf(text, "%s%s", i ? "," : "", column_name(list->ranges[i]).text);
}

bool register_list_check(const struct register_list *list, const struct target *target,
                         unsigned wave, cop_message *error) {
    for (const struct register_range *it = list->ranges; it < list->ranges + list->count; it++) {
        if (it->kind == COLUMN_AGPR && !target_in(target, WITH_AGPRS))
            return refuse(error, "%s has no AGPRs, such as %s\nuse VGPRs", target->name,
                          column_name(*it).text);
        if (it->kind == COLUMN_SGPR && it->first + it->count > target->family->sgprs)
            return refuse(error, "%s has no %s\nuse s0 to s%d", target->name, column_name(*it).text,
                          target->family->sgprs - 1);
    }
    return list_width(list, wave) <= MOST_COLUMNS || refuse_length(error);
}

unsigned column_code(struct register_range range) {
    static const uint16_t firsts[] = {[COLUMN_VGPR] = REG_V0,   [COLUMN_AGPR] = REG_A0,
                                      [COLUMN_SGPR] = 0,        [COLUMN_VCC] = REG_VCC,
                                      [COLUMN_EXEC] = REG_EXEC, [COLUMN_M0] = REG_M0,
                                      [COLUMN_SCC] = SOURCE_SCC};
    return firsts[range.kind] + range.first;
}

const char *dword_suffix(unsigned count) {
    static const char suffixes[][3] = {"", "x2", "x3", "x4"};
    return suffixes[count - 1];
}
