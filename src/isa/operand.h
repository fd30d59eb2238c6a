/* Registers and constants, numbered as the hardware's source fields number them. */
#ifndef ISA_OPERAND_H
#define ISA_OPERAND_H

#include "isa/target.h"

enum operand_code {
    REG_VCC = 106,
    REG_TTMP0 = 108,
    REG_M0 = 124, /* gfx11 swaps these two in the encoding, which only the codec sees */
    REG_NULL = 125,
    REG_EXEC = 126,
    SCALAR_REGISTERS = 128,
    CONSTANT_ZERO = 128,      /* then 1 to 64 */
    CONSTANT_MINUS_ONE = 193, /* then -2 to -16 */
    SOURCE_LDS_DIRECT = 209,  /* a spare code: in the encoding it has that of LITERAL64 */
    SOURCE_APERTURES = 235,   /* the base and the limit of LDS, then of scratch */
    CONSTANT_FLOATS = 240,    /* 0.5, -0.5, 1, -1, 2, -2, 4, -4, 1/(2 pi) */
    SOURCE_SDWA = 249,        /* the source is in a further word */
    SOURCE_VCCZ = 251,
    SOURCE_EXECZ = 252,
    SOURCE_SCC = 253,
    LITERAL64 = 254,
    LITERAL = 255,
    REG_V0 = 256,
    REG_A0 = 512,
    OPERAND_CODES = 768,
};

struct operand {
    uint16_t code;
    uint16_t count; /* of 32-bit registers; 0 where there is no operand */
};

static inline bool is_vgpr(unsigned code) {
    return code >= REG_V0 && code < REG_A0;
}

static inline bool is_agpr(unsigned code) {
    return code >= REG_A0;
}

static inline bool is_literal(unsigned code) {
    return code == LITERAL || code == LITERAL64;
}

static inline bool is_inline_constant(unsigned code) {
    return (code >= CONSTANT_ZERO && code < CONSTANT_MINUS_ONE + 16) ||
           (code >= CONSTANT_FLOATS && code <= CONSTANT_FLOATS + 8);
}

static inline bool uses_constant_bus(unsigned code) {
    return code < REG_V0 && !is_inline_constant(code) && code != REG_NULL &&
           code != SOURCE_LDS_DIRECT;
}

static inline bool operands_overlap(struct operand a, struct operand b) {
    return a.count && b.count && a.code < b.code + b.count && b.code < a.code + a.count;
}

/* The bits of an inline constant in an operand of one or two registers. */
uint64_t inline_constant_value(unsigned code, unsigned count);

/* The inline constant with these bits, or LITERAL. */
unsigned inline_constant_for(uint64_t bits, unsigned count);

struct named_register {
    const char *name;
    uint8_t code;
    uint8_t count; /* 0 for one that suits any width */
    uint16_t families;
};

/* Finds vcc, m0 and the like, whether or not the target has them. */
const struct named_register *register_by_name(struct text name);

/* Whether the target has this scalar register, aligned pair or read-only source. */
bool scalar_register_exists(const struct target *target, struct operand operand);

/* Up to three digits, without a branch: register numbers are too varied to predict. */
static inline char *put_register_number(char *out, unsigned number) {
    const unsigned tens = number * 205 >> 11;
    const unsigned hundreds = number * 41 >> 12;
    const unsigned skipped = (number < 100) + (unsigned)(number < 10);
    store32(out,
            (0x303030 + (hundreds | (tens - 10 * hundreds) << 8 | (number - 10 * tens) << 16)) >>
                8 * skipped);
    return out + 3 - skipped;
}

/* "4" or "[4:7]". */
static inline char *put_register_range(char *out, unsigned first, unsigned count) {
    if (count == 1)
        return put_register_number(out, first);
    out = put_register_number(put_string(out, "["), first);
    return put_string(put_register_number(put_string(out, ":"), first + count - 1), "]");
}

/* Writes LLVM's spelling of anything but a literal, and returns the new end. */
char *put_operand(char *out, const struct target *target, struct operand operand);

/* The same as a string, for messages. */
struct operand_name {
    char text[48];
};
struct operand_name operand_name(const struct target *target, struct operand operand);

#endif
