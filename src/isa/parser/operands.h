/* Reading one register or number, before it is known whether it suits its operand. */
#ifndef ISA_PARSER_OPERANDS_H
#define ISA_PARSER_OPERANDS_H

#include "isa/constant.h"
#include "isa/form.h"
#include "isa/scanner.h"

struct written_operand {
    const char *place;
    enum { WRITTEN_REGISTER, WRITTEN_NUMBER, WRITTEN_OFF } kind;
    struct operand reg; /* a count of 0 suits any width; the flags are a number's too */
    struct number number;
};

/* Takes it with its neg, abs or sext. */
bool scan_operand(struct scanner *scanner, const struct target *target, const struct item *item,
                  struct written_operand *written);

/* Takes a register if one is next, and else leaves the scanner as it was. */
enum register_outcome { REGISTER_REFUSED, REGISTER_FOUND, NO_REGISTER };
enum register_outcome scan_register(struct scanner *scanner, const struct target *target,
                                    struct operand *reg);

bool has_capital(struct text name);

/* Whether a number or a range after this name makes a register, as after "v". */
bool is_register_prefix(struct text name);

/* Whether a name is a register's. LLVM knows none with capitals. */
enum register_spelling { NO_REGISTER_NAME, REGISTER_NAME, REGISTER_IN_CAPITALS };
enum register_spelling register_spelling(struct text name);

/* Reads the 16 bits of s_nop and its like, which LLVM reads as it does an operand. */
bool scan_short_constant(struct scanner *scanner, int64_t *value);

#endif
