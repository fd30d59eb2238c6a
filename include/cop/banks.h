/* Bank conflicts in LDS, predicted from published measurements. */
#ifndef COP_BANKS_H
#define COP_BANKS_H

#include <cop/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One wave's access to LDS. */
typedef struct cop_access {
    /* A DS mnemonic, perhaps with offsets, or a whole instruction. */
    const char *instruction;
    const uint32_t *addresses; /* in bytes, before the offsets, for the first `lanes` lanes */
    size_t lanes;              /* the others are inactive */
} cop_access;

/* LDS serves a wave in phases, and lanes of one phase that want one bank take turns. */
typedef struct cop_bank_cost {
    uint32_t cycles; /* summed over the phases */
    uint32_t ways;   /* the cycles of the worst phase */
    char basis[248]; /* the measurements that it rests on, and whether it extrapolates them */
} cop_bank_cost;

/* Predicts the cost of an access. `wave` is 32, 64, or 0 for the target's default. On success,
 * `message` warns of an address that is misaligned or beyond LDS, or else has no text. */
cop_status cop_banks_predict(const char *target, unsigned wave, const cop_access *access,
                             cop_bank_cost *cost, cop_message *message);

/* Searches row paddings and XOR swizzles for the layout that makes `count` accesses to one tile
 * cheapest together. `pitch` is the bytes in a row, or 0 if that is not known. It writes a C
 * expression in `address` that moves each address, which is just that where no layout helps. It
 * warns as cop_banks_predict does. */
cop_status cop_banks_suggest(const char *target, unsigned wave, const cop_access *accesses,
                             size_t count, uint32_t pitch, char expression[256],
                             cop_bank_cost *cost, cop_message *message);

#ifdef __cplusplus
}
#endif
#endif
