/* Numbers as operands. What one encodes to depends on the operand's type. */
#ifndef ISA_CONSTANT_H
#define ISA_CONSTANT_H

#include "isa/form.h"

/* A number as it is written. */
struct number {
    bool is_float;
    enum forcing { UNFORCED, FORCED_LIT, FORCED_LIT64 } forcing; /* as in lit(1) */
    uint8_t signs; /* OPERAND_NEG and OPERAND_ABS, where they must go into the value */
    int64_t integer;
    double real;
};

struct constant {
    uint16_t code;    /* an inline constant, LITERAL or LITERAL64 */
    uint64_t literal; /* as it is encoded */
};

enum number_fault {
    NUMBER_FITS,
    NUMBER_TOO_WIDE,  /* an integer */
    NUMBER_TOO_LARGE, /* a float, like the next two */
    NUMBER_TOO_SMALL,
    NUMBER_IS_FLOAT,
    NUMBER_NO_LIT64,
    NUMBER_HAS_SIGNS,
};

/* Gives a literal where no inline constant will do, whether or not the operand accepts one. */
enum number_fault number_encode(const struct target *target, const struct item *item,
                                const struct number *number, struct constant *constant);

/* The size of the values that constants have in an operand of this type. */
unsigned type_constant_bits(enum value_type type);

uint64_t inline_constant_value(unsigned code, enum value_type type);

char *put_inline_constant(char *out, struct operand operand);

/* Writes LLVM's spelling. Clears `*is_exact` if that would encode to something else. */
char *put_literal(char *out, const struct target *target, const struct item *item,
                  struct constant constant, bool *is_exact);

#endif
