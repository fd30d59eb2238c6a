/* The DS instructions that fill a matrix operand from a tile in LDS, or store a result there. */
#ifndef BANKS_TRANSFER_H
#define BANKS_TRANSFER_H

#include "banks/suggest.h"
#include "matrix/matrix.h"

/* A tile starts at address 0. Its blocks follow one another like further rows, or in B like further
 * columns. Of a sparse A it has only the elements that are stored. */
struct tile_shape {
    bool is_column_major;
    uint32_t pitch; /* the bytes from one row or column to the next; 0 for a packed tile */
};

/* Instructions of one kind, which differ only in their offsets. */
struct transfer {
    struct tile_shape shape;  /* with its pitch filled in */
    struct lds_access access; /* at offset 0 */
    bool transposes;
    unsigned bits; /* that each moves for a lane */
    unsigned count;
    struct transfer_step {
        uint32_t offset;
        unsigned bit; /* from the start of the operand's first register */
    } steps[LIMIT_ACCESSES];
};

/* Picks the widest instruction that keeps its alignment. D is stored, and A, B and C are loaded. */
bool transfer_plan(struct transfer *transfer, const struct matrix *matrix,
                   enum matrix_operand operand, struct tile_shape shape, cop_message *error);

/* Each step as an access of its own, so that a swizzle is free to move them apart. */
struct transfer_accesses {
    struct tile_access items[LIMIT_ACCESSES];
    char formulas[LIMIT_ACCESSES][FORMULA_SIZE]; /* of each one's addresses, in `lane` */
};

bool transfer_list_accesses(const struct transfer *transfer, struct basis basis,
                            struct transfer_accesses *accesses, cop_message *error);

#endif
