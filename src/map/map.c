#include "map/map.h"

#include <stdlib.h>

/* The place of a source bit within its lane's registers, which unlike its number runs on from one
 * register to the next. */
static struct map_source locate(uint32_t origin) {
    const uint32_t word = origin / 32;
    if (word >= FIRST_LDS_WORD)
        return (struct map_source){FROM_LDS, 0, origin - 32 * FIRST_LDS_WORD};
    return (struct map_source){FROM_REGISTER, word % MAX_GROUP_LANES,
                               32 * (word / MAX_GROUP_LANES) + origin % 32};
}

static bool is_whole_element(const uint32_t *origins, unsigned width) {
    const struct map_source first = locate(origins[0]);
    for (unsigned bit = 0; bit < width; bit++) {
        const struct map_source next = locate(origins[bit]);
        if (origins[bit] >= BIT_CONSTANT || next.kind != first.kind || next.lane != first.lane ||
            next.at != first.at + bit)
            return false;
    }
    return first.at % (width == 6 ? 2 : width == 4 ? 4 : 8) == 0;
}

struct map_source map_source(const struct map *map, uint32_t row, struct part part) {
    const size_t start = (size_t)32 * row * map->trace.columns + part.first;
    const uint32_t *const origins = map->trace.origins + start;
    uint32_t value = 0;
    bool uniform = true;
    if (is_whole_element(origins, part.width))
        return locate(origins[0]);
    for (unsigned bit = 0; bit < part.width; bit++) {
        if (origins[bit] == BIT_UNDEFINED)
            return (struct map_source){FROM_UNDEFINED};
        uniform &= origins[bit] == origins[0];
        value |= (map->values[(start + bit) / 32] >> (start + bit) % 32 & 1) << bit;
    }
    if (uniform && origins[0] == BIT_CONSTANT)
        return (struct map_source){FROM_CONSTANT, 0, value};
    const bool extends =
        uniform && origins[0] < BIT_CONSTANT && part.first % 32 && origins[-1] == origins[0];
    return (struct map_source){extends ? FROM_SIGN : FROM_SEVERAL};
}

/* Scores how well elements of this width explain some registers. The high word counts the bits that
 * are copies, and the low word, which breaks ties, the other bits that are defined. */
static uint64_t explained(const struct map *map, unsigned column, unsigned count, unsigned width) {
    uint64_t score = 0;
    for (uint32_t row = 0; row < map->trace.rows; row++) {
        for (unsigned first = 32 * column; first < 32 * (column + count); first += width) {
            const struct map_source source =
                map_source(map, row, (struct part){(uint16_t)first, (uint16_t)width});
            score += source_is_copy(source)          ? (uint64_t)width << 32
                     : source.kind == FROM_UNDEFINED ? 0
                                                     : width;
        }
    }
    return score;
}

/* The widest elements that explain the most of a register. */
static unsigned best_width(const struct map *map, unsigned column, uint64_t *score) {
    unsigned best = 32;
    *score = explained(map, column, 1, best);
    for (unsigned width = 16; width >= 4; width /= 2) {
        const uint64_t narrower = explained(map, column, 1, width);
        best = narrower > *score ? width : best;
        *score = MAX(*score, narrower);
    }
    return best;
}

/* Whether two neighbours say the same in every lane and copy nothing, as a byte's extension does.
 */
static bool can_join(const struct map *map, struct part low, struct part high) {
    for (uint32_t row = 0; row < map->trace.rows; row++) {
        const struct map_source source = map_source(map, row, low);
        if (source_is_copy(source) || source.kind != map_source(map, row, high).kind)
            return false;
    }
    return low.first / 32 == (high.first + high.width - 1) / 32;
}

static void add_parts(struct map *map, unsigned column, unsigned count, unsigned width) {
    for (unsigned first = 32 * column; first < 32 * (column + count); first += width) {
        const struct part part = {(uint16_t)first, (uint16_t)width};
        if (map->part_count && can_join(map, map->parts[map->part_count - 1], part))
            map->parts[map->part_count - 1].width += part.width;
        else
            map->parts[map->part_count++] = part;
    }
}

static void cut_into_parts(struct map *map) {
    enum { SIX_BIT_COLUMNS = 3 }; /* the fewest registers that such elements fill evenly */
    const unsigned columns = map->trace.columns;
    unsigned widths[RESULTS];
    uint64_t scores[RESULTS];
    for (unsigned column = 0; column < columns; column++)
        widths[column] = best_width(map, column, &scores[column]);
    for (unsigned column = 0, count; column < columns; column += count) {
        uint64_t apart = 0;
        for (count = 0; count < SIX_BIT_COLUMNS && column + count < columns; count++)
            apart += scores[column + count] >> 32;
        const bool has_sixes =
            count == SIX_BIT_COLUMNS &&
            explained(map, column, count, 6) >> 32 == (uint64_t)32 * count * map->trace.rows &&
            apart < (uint64_t)32 * count * map->trace.rows;
        count = has_sixes ? count : 1;
        add_parts(map, column, count, has_sixes ? 6 : widths[column]);
    }
}

/* Elements that lie packed in a register, as a matrix's do, go by their index; others by address.
 */
static unsigned choose_lds_unit(const struct map *map) {
    uint32_t width = 0;
    bool packed = false;
    bool regular = true;
    bool on_bytes = true;
    for (uint32_t row = 0; row < map->trace.rows; row++) {
        unsigned last_column = RESULTS;
        for (const struct part *part = map->parts; part < map->parts + map->part_count; part++) {
            const struct map_source source = map_source(map, row, *part);
            if (source.kind != FROM_LDS)
                continue;
            regular &= (!width || width == part->width) && source.at % part->width == 0;
            on_bytes &= source.at % 8 == 0;
            packed |= last_column == part->first / 32U;
            last_column = part->first / 32U;
            width = part->width;
        }
    }
    return packed && regular ? width : on_bytes ? 8 : 1;
}

bool map_build(struct map *map, const struct trace_subject *subject, cop_message *error) {
    size_t columns;
    *map = (struct map){.values = cop_record_out(subject->record, &columns).words};
    if (!trace_run(&map->trace, subject, error))
        return false;
    cut_into_parts(map);
    map->lds_unit = choose_lds_unit(map);
    return true;
}

void map_free(struct map *map) {
    free(map->trace.origins);
}

struct bits_name bits_name(uint32_t first, uint32_t width) {
    const uint32_t low = first / 32;
    const uint32_t high = (first + width - 1) / 32;
    struct bits_name name;
    char *out = put_decimal(put_string(name.text, low == high ? "v" : "v["), low);
    if (low != high)
        out = put_string(put_decimal(put_string(out, ":"), high), "]");
    if (first % 32 || width % 32) {
        out = put_decimal(put_string(out, "["), first % 32 + width - 1);
        out = put_string(put_decimal(put_string(out, ":"), first % 32), "]");
    }
    *out = '\0';
    return name;
}

const char *element_name(unsigned width) {
    static const char *const names[] = {[1] = "bit",  [4] = "nibble",    [6] = "6-bit element",
                                        [8] = "byte", [16] = "halfword", [32] = "word"};
    return names[width];
}
