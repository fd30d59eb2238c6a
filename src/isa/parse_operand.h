/* Reading one register or constant. */
#ifndef ISA_PARSE_OPERAND_H
#define ISA_PARSE_OPERAND_H

#include "isa/operand.h"
#include "isa/scanner.h"

/* An operand as written. What a constant encodes to depends on the width of its slot. */
struct written_operand {
    const char *place;
    enum { WRITTEN_REGISTER, WRITTEN_INTEGER, WRITTEN_FLOAT } kind;
    struct operand reg;  /* a count of 0 suits any width */
    bool forces_literal; /* as in lit(1) */
    int64_t integer;
    double real;
};

bool scan_operand(struct scanner *scanner, const struct target *target,
                  struct written_operand *written);

/* Gives the operand for a slot of `registers` registers, and the 64 bits of a constant. */
bool fit_operand(struct scanner *scanner, const struct target *target,
                 const struct written_operand *written, unsigned registers, struct operand *operand,
                 uint64_t *literal);

#endif
