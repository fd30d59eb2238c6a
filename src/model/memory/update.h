/* One lane's change to memory, and whether several changes give one result in any order. */
#ifndef MODEL_UPDATE_H
#define MODEL_UPDATE_H

#include "model/machine.h"

/* An atomic operation on up to eight bytes. A plain store is a MOVE. */
struct update {
    enum primitive primitive;
    enum element type;
    uint32_t address;
    uint32_t size;
    struct scalar first;  /* for CMPST, the value to compare */
    struct scalar second; /* for CMPST, the value to store */
    bool is_lds;
};

/* Whether each byte of its result depends on that byte of memory alone. */
static inline bool update_is_bytewise(const struct update *update) {
    const enum primitive primitive = update->primitive;
    return primitive == PRIMITIVE_MOVE || primitive == PRIMITIVE_AND || primitive == PRIMITIVE_OR ||
           primitive == PRIMITIVE_XOR || primitive == PRIMITIVE_MSKOR ||
           primitive == PRIMITIVE_CONDXCHG;
}

/* What the update leaves in memory that held `old`. */
struct scalar update_apply(struct model *model, const struct update *update, struct scalar old);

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
