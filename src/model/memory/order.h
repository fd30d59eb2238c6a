/* Whether several updates of one byte give the same result in any order. */
#ifndef MODEL_MEMORY_ORDER_H
#define MODEL_MEMORY_ORDER_H

#include "model/memory/update.h"

/* What is known of the updates so far to one byte. All zeros means that there were none. */
struct order {
    enum {
        ORDER_EMPTY,
        ORDER_FORCES_BITS,
        ORDER_ONE_KIND,
        ORDER_SUM,
        ORDER_MIXED_SUM, /* of 32 and 64 bits: this word is safe, but not the carry out of it */
        ORDER_FLOAT_SUM,
        ORDER_MATTERS,
    } kind;
    uint8_t ones; /* the bits forced to each value */
    uint8_t zeros;
    uint8_t type;       /* of a float sum */
    bool identical;     /* whether its terms all are */
    bool has_key;       /* whether it has had a term that counts, which is then the key */
    uint8_t terms;      /* that are not zero, counted up to three */
    int16_t unit;       /* the exponent of a float sum's lowest bit */
    uint64_t magnitude; /* the sum of its terms' sizes, in that unit */
    uint64_t key;       /* updates of one kind share it */
};

/* Adds an update to the account of one of its bytes. `old` is what memory held before the first. */
void order_add(const struct model *model, struct order *order, const struct update *update,
               unsigned byte, uint64_t old);

#endif
