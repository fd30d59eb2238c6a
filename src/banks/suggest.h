/* Searching row paddings and XOR swizzles for a layout with fewer conflicts. */
#ifndef BANKS_SUGGEST_H
#define BANKS_SUGGEST_H

#include "banks/access.h"

enum layout_kind { LAYOUT_PADDED, LAYOUT_SWIZZLED, LAYOUT_KINDS };

/* Either moves each address to one that no other has, so all the data keeps a place. */
struct lds_layout {
    enum layout_kind kind;
    uint32_t pitch, padding; /* address + address / pitch * padding */
    uint32_t shift, mask;    /* address ^ (address >> shift & mask) */
    unsigned cycles, ways;
    uint32_t reach; /* in bytes of LDS */
};

/* Finds the best layout of one kind: the fewest cycles, and then the least LDS. `pitch` is the
 * bytes in a row, or 0 to try powers of two. False if none beats the access as it is. */
bool suggest_layout(const struct lds_access *access, const struct phase_table *table,
                    enum layout_kind kind, uint32_t pitch, struct lds_layout *best);

/* Appends each lane's new address, as an expression in `lane` if there is a short one, and
 * otherwise in terms of the expression `old`. */
void layout_write(const struct lds_layout *layout, const struct lds_access *access, const char *old,
                  struct buffer *text);

/* Appends the expression that moves any address `old`, as the code that stores the data needs. */
void layout_write_general(const struct lds_layout *layout, const char *old, struct buffer *text);

#endif
