/* The rule of a map in one line, where its sources are a simple function of the lane's bits. */
#include "map/formula.h"
#include "map/map.h"

#include <stdlib.h>

enum { FEWEST_COPIES = 4 };

/* The sources of neighbouring parts of one width, as functions of the lane and the part. */
struct survey {
    int32_t *lanes;
    int32_t *places;
    enum source_kind kind;
    uint32_t lowest, highest; /* place */
    uint32_t copies;
};

/* Takes the copies of one kind. False unless each part has a few, and all workgroups agree. */
static bool take_survey(struct survey *survey, const struct map *map, const struct part *parts,
                        unsigned count) {
    const uint32_t lanes = map->trace.group_rows;
    *survey = (struct survey){survey->lanes, survey->places, survey->kind, .lowest = UINT32_MAX};
    for (unsigned i = 0; i < count * lanes; i++)
        survey->lanes[i] = survey->places[i] = NO_VALUE;
    for (unsigned n = 0; n < count; n++) {
        const uint32_t before = survey->copies;
        for (uint32_t row = 0; row < map->trace.rows; row++) {
            const struct map_source source = map_source(map, row, parts[n]);
            const size_t at = (size_t)n * lanes + row % lanes;
            if (source.kind != survey->kind)
                continue;
            if (survey->lanes[at] != NO_VALUE && (survey->lanes[at] != (int32_t)source.lane ||
                                                  survey->places[at] != (int32_t)source.at))
                return false;
            survey->copies++;
            survey->lanes[at] = (int32_t)source.lane;
            survey->places[at] = (int32_t)source.at;
            survey->lowest = MIN(survey->lowest, source.at);
            survey->highest = MAX(survey->highest, source.at);
        }
        if (survey->copies - before < MIN(map->trace.rows, FEWEST_COPIES))
            return false;
    }
    return true;
}

/* Counts the places in units from a base; false if one lies in between. */
static bool rescale(int32_t *places, size_t count, uint32_t base, uint32_t unit) {
    for (size_t i = 0; i < count; i++) {
        if (places[i] == NO_VALUE)
            continue;
        if (((uint32_t)places[i] - base) % unit)
            return false;
        places[i] = (int32_t)(((uint32_t)places[i] - base) / unit);
    }
    return true;
}

/* A lone name or number needs no parentheses. */
static void put_numbered(const char *noun, const char *formula, struct buffer *text) {
    buffer_printf(text, strpbrk(formula, " *") ? "%s (%s)" : "%s %s", noun, formula);
}

static bool write_rule(struct survey *survey, const struct map *map, const struct part *parts,
                       unsigned count, struct buffer *text) {
    const uint32_t lanes = map->trace.group_rows;
    const unsigned width = parts[0].width;
    char place[FORMULA_SIZE];
    char lane[FORMULA_SIZE];
    if (!take_survey(survey, map, parts, count))
        return false;
    const bool from_lds = survey->kind == FROM_LDS;
    const uint32_t base = from_lds ? 0 : survey->lowest & ~31U;
    if (!rescale(survey->places, (size_t)count * lanes, base, from_lds ? map->lds_unit : width) ||
        !formula_find((struct samples){survey->places, lanes, count}, place, &text->failed) ||
        !formula_find((struct samples){survey->lanes, lanes, count}, lane, &text->failed))
        return false;
    const bool same_order =
        !from_lds && strcmp(place, "n") == 0 && width == 32 &&
        memcmp(survey->lanes, survey->lanes + lanes, sizeof(int32_t) * (count - 1) * lanes) == 0;
    buffer_puts(text, "rule: ");
    if (count > 1 && !same_order)
        buffer_printf(text, "%s n of ", element_name(width));
    buffer_printf(text, "%s = ", bits_name(32 * FIRST_RESULT + parts[0].first, count * width).text);
    if (from_lds)
        buffer_printf(text, "LDS %s %s", element_name(map->lds_unit), place);
    else if (same_order || survey->lowest == survey->highest)
        buffer_puts(text, bits_name(survey->lowest, survey->highest - survey->lowest + width).text);
    else {
        put_numbered(element_name(width), place, text);
        buffer_printf(text, " of %s",
                      bits_name(base, round_up(survey->highest + width, 32) - base).text);
    }
    if (!from_lds && strcmp(lane, "lane") == 0)
        buffer_puts(text, " of the same lane");
    else if (!from_lds)
        put_numbered(" of lane", lane, text);
    buffer_puts(text,
                survey->copies < count * map->trace.rows ? ", where it is such a copy\n" : "\n");
    return true;
}

/* A part that mixes both kinds gets a rule for each. */
static bool write_rules(struct survey *survey, const struct map *map, const struct part *parts,
                        unsigned count, struct buffer *text) {
    bool any = false;
    for (survey->kind = FROM_REGISTER; survey->kind <= FROM_LDS; survey->kind++)
        any |= write_rule(survey, map, parts, count, text);
    return any;
}

void map_write_rules(const struct map *map, struct buffer *text) {
    const size_t size = (size_t)map->part_count * map->trace.group_rows;
    int32_t *const memory = calloc(2 * size, sizeof *memory);
    if (!memory) {
        text->failed = true;
        return;
    }
    struct survey survey = {memory, memory + size};
    for (unsigned first = 0, count; first < map->part_count; first += MAX(count, 1)) {
        const struct part *const parts = map->parts + first;
        for (count = 1; first + count < map->part_count && parts[count].width == parts[0].width;)
            count++;
        /* The longest stretch that has a rule; it ends with a register, or within its first. */
        for (; count; count--) {
            const unsigned end = parts[0].first + count * parts[0].width;
            if ((end % 32 == 0 || end / 32 == parts[0].first / 32U) &&
                write_rules(&survey, map, parts, count, text))
                break;
        }
    }
    free(memory);
}
