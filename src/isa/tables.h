/* The indexes in generated/ that find a row by its name or by its words. */
#ifndef ISA_TABLES_H
#define ISA_TABLES_H

#include "isa/form.h"
#include "isa/generated/sets.h"
#include "isa/image.h"
#include "isa/symbolic/symbolic.h"

/* tools/isa has the same numbers. */
enum {
    NAME_BUCKETS = 1024,
    NAME_SLOTS = 4096,
    NAME_ROOM = 48, /* no name is longer, and so many bytes can be read at any of them */
    PREFIX_BITS = 9,
    SEVERAL_ROWS = 0x8000,
};

/* What a name means on some instruction sets. Those of one name are neighbours. */
struct spelling {
    uint16_t name;
    uint16_t mnemonic; /* MNEMONIC_COUNT for an instruction that only gfx7 or gfx8 has */
    uint8_t sets;
};

extern const struct spelling spellings[];
extern const size_t spelling_count;
extern const uint16_t name_displacements[NAME_BUCKETS];
extern const uint16_t name_slots[NAME_SLOTS];

/* The first meaning of a name on any target, or NULL. */
const struct spelling *spelling_find(struct text name);

/* The instructions that start with some top bits. The value of `key` chooses a cell. That holds 0,
 * or one more than a row's index, or SEVERAL_ROWS and the start of a list of such that 0 ends. */
struct encoding {
    struct bits key;
    uint16_t first_cell;
    uint16_t cell_count;
    uint8_t format;
    uint8_t words;
    struct bits sources[3]; /* that may announce further words */
};

extern const struct encoding encodings[];
extern const uint8_t prefix_tables[][1 << PREFIX_BITS];
extern const uint8_t prefix_tables_of_set[SET_COUNT][2]; /* the second is for VOPD's second half */
extern const uint16_t encoding_cells[];
extern const uint16_t several_rows[]; /* it starts with an empty list */

#endif
