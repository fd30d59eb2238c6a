/* Reading one register or constant. */
#ifndef ISA_PARSE_OPERAND_H
#define ISA_PARSE_OPERAND_H

#include "isa/operand.h"
#include "isa/scanner.h"

/* An operand as written. What a constant encodes to depends on the width of its slot. */
struct written_operand {
    const char *place;
    enum { WRITTEN_REGISTER, WRITTEN_INTEGER, WRITTEN_FLOAT } kind;
    struct operand reg;                                          /* a count of 0 suits any width */
    enum forcing { UNFORCED, FORCED_LIT, FORCED_LIT64 } forcing; /* as in lit(1) */
    int64_t integer;
    double real;
};

bool scan_any_operand(struct scanner *scanner, const struct target *target,
                      struct written_operand *written);

static inline bool fits_32_bits(uint64_t bits) {
    return (int64_t)bits >= INT32_MIN && (int64_t)bits <= UINT32_MAX;
}

/* Whether a name is a register's. LLVM knows none with capitals. */
enum register_spelling { NO_REGISTER_NAME, REGISTER_NAME, REGISTER_IN_CAPITALS };
enum register_spelling register_spelling(struct text name);

/* Reads the 16 bits of s_nop and its like, which LLVM reads as it does an operand. */
bool scan_short_constant(struct scanner *scanner, int64_t *value);

/* Reads a number of up to three digits and no leading zero. Anything else gives 256 or more. */
static inline unsigned plain_index(const char **at) {
    const char *const start = *at;
    unsigned index = 0;
    while (is_digit(**at))
        index = 10 * index + (unsigned)(*(*at)++ - '0');
    return *at == start || *at - start > 3 || (*start == '0' && index) ? 256 : index;
}

/* Most operands are like v1 or v[4:7], so those are tried first. */
static inline bool scan_operand(struct scanner *scanner, const struct target *target,
                                struct written_operand *written) {
    const char *at = scanner->at;
    if (*at++ != 'v')
        return scan_any_operand(scanner, target, written);
    const bool is_range = *at == '[';
    at += is_range;
    const unsigned first = plain_index(&at);
    const unsigned last = !is_range ? first : *at == ':' ? (at++, plain_index(&at)) : 256;
    if (first > last || last > 255 || (is_range ? *at != ']' : is_name_part(*at)))
        return scan_any_operand(scanner, target, written);
    written->place = scanner->at;
    written->kind = WRITTEN_REGISTER;
    written->reg = (struct operand){(uint16_t)(REG_V0 + first), (uint16_t)(last - first + 1)};
    scanner->at = at + is_range;
    return true;
}

/* Gives a constant, or a register that suits any width, for a slot of `registers` registers, and
 * the 64 bits of a constant. */
bool fit_operand(struct scanner *scanner, const struct target *target,
                 const struct written_operand *written, unsigned registers, struct operand *operand,
                 uint64_t *literal);

#endif
