/* Searching row paddings and XOR swizzles for the layout of a tile that suits all its accesses. */
#ifndef BANKS_SUGGEST_H
#define BANKS_SUGGEST_H

#include "banks/predict.h"

enum layout_kind { LAYOUT_PADDED, LAYOUT_SWIZZLED, LAYOUT_KINDS };
enum { MOST_XOR_TERMS = 3, LIMIT_ACCESSES = 64, LIMIT_PITCH = 1 << 24 };

/* An access, and the table that predicts its cost. */
struct tile_access {
    struct lds_access access;
    struct basis basis;
};

/* The accesses to one tile, at least one. All are of one target and wave size. */
struct tile {
    const struct tile_access *accesses;
    size_t count;
    uint32_t pitch;           /* the bytes in a row, or 0 if that is not known */
    struct phase_tables from; /* where the accesses' tables came from */
    uint32_t end;             /* of all its bytes, where the accesses show only some; else 0 */
};

/* Either kind moves each address to one that no other has, so all the data keeps a place. */
struct lds_layout {
    enum layout_kind kind;
    uint32_t pitch, padding; /* address + address / pitch * padding */
    struct xor_term {
        uint32_t shift, mask; /* address ^ (address >> shift & mask) ^ ... */
    } terms[MOST_XOR_TERMS];
    unsigned term_count;
    unsigned cycles; /* summed over the accesses */
    unsigned ways;   /* of the worst one */
    uint32_t reach;  /* in bytes of LDS */
};

static inline const char *layout_kind_name(const struct lds_layout *layout) {
    return layout->kind == LAYOUT_PADDED ? "padding" : "xor";
}

/* Whether the search assumes that a contiguous store fills the tile, and so offers no layout that
 * slows such a store. It does unless the tile has several accesses, with a store among them. */
bool tile_assumes_fill(const struct tile *tile);

/* Finds the best layout of each kind that beats the tile as it is, and returns how many there are.
 * The one with fewer cycles comes first. Each keeps every access aligned. */
unsigned suggest_layouts(const struct tile *tile, struct lds_layout best[LAYOUT_KINDS]);

/* Moves the addresses of an access. False if the layout would tear or misalign it. */
bool layout_apply(const struct lds_layout *layout, struct lds_access *access);

/* Appends each lane's new address, as an expression in `lane` if there is a short one, and
 * otherwise in terms of the expression `old`. */
void layout_write(const struct lds_layout *layout, const struct lds_access *access, const char *old,
                  struct buffer *text);

/* Appends the C expression that moves any address `old`. */
void layout_write_general(const struct lds_layout *layout, const char *old, struct buffer *text);

#endif
