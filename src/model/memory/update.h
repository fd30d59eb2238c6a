/* One lane's change to memory. */
#ifndef MODEL_UPDATE_H
#define MODEL_UPDATE_H

#include "model/float/atomic.h"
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

/* The same update, of a float type, in the terms of the float atomics. */
struct float_atomic update_as_float(const struct model *model, const struct update *update);

#endif
