/* A lane map: a result cut into the elements that moved, each with its source. */
#ifndef MAP_MAP_H
#define MAP_MAP_H

#include "map/trace.h"

/* The same bits of every lane's result, counted from the lowest of v10. */
struct part {
    uint16_t first;
    uint16_t width;
};

enum source_kind {
    FROM_REGISTER,
    FROM_LDS,
    FROM_SIGN,
    FROM_CONSTANT,
    FROM_SEVERAL,
    FROM_UNDEFINED
};

struct map_source {
    enum source_kind kind;
    uint32_t lane; /* in the workgroup, for FROM_REGISTER */
    uint32_t at;   /* the first bit, counted from v0 or from the start of LDS; a constant's value */
};

struct map {
    struct trace trace;
    const uint32_t *values; /* the record's */
    struct part parts[RESULTS * 8];
    unsigned part_count;
    unsigned lds_unit; /* the bits that places in LDS are counted in: an element's, 8 or 1 */
};

/* The record must outlast the map, which the caller frees after a failure too. */
bool map_build(struct map *map, const struct trace_subject *subject, cop_message *error);
void map_free(struct map *map);

struct map_source map_source(const struct map *map, uint32_t row, struct part part);

static inline bool source_is_copy(struct map_source source) {
    return source.kind <= FROM_LDS;
}

/* Names bits that are counted from v0: "v4", "v4[15:8]", "v[4:5]" or "v[4:5][35:30]". */
struct bits_name {
    char text[32];
};
struct bits_name bits_name(uint32_t first, uint32_t width);

/* "byte", "halfword" and so on. */
const char *element_name(unsigned width);

/* Appends a line for each stretch of parts whose sources follow a short formula. */
void map_write_rules(const struct map *map, struct buffer *text);

#endif
