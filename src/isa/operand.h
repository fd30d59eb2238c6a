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
    CONSTANT_FLOATS = 240,    /* 0.5, -0.5, 1, -1, 2, -2, 4, -4, 1/(2 pi) */
    SOURCE_DPP8 = 233,        /* like the next three, it announces a further word with the source */
    SOURCE_DPP8_FETCH = 234,
    SOURCE_SDWA = 249,
    SOURCE_DPP16 = 250,
    SOURCE_VCCZ = 251,
    SOURCE_EXECZ = 252,
    SOURCE_SCC = 253,
    LITERAL64 = 254,
    LITERAL = 255,
    REG_V0 = 256,
    REG_A0 = 512,
    OPERAND_CODES = 768,
};

/* What an instruction takes an operand for. B is unsigned, or just bits. An operand that is wider
 * than its type, such as a matrix, holds many of them. */
enum value_type {
    TYPE_B32,
    TYPE_I32,
    TYPE_F32,
    TYPE_B64,
    TYPE_I64,
    TYPE_F64,
    TYPE_B16,
    TYPE_I16,
    TYPE_F16,
    TYPE_BF16,
    TYPE_PK_B16, /* two to a register */
    TYPE_PK_I16,
    TYPE_PK_F16,
    TYPE_PK_BF16,
    TYPE_PK_F32, /* two, in two registers */
    TYPE_MASK,   /* a bit a lane */
    TYPE_COUNT,
};

enum operand_flag {
    OPERAND_READ = 1 << 0,
    OPERAND_WRITTEN = 1 << 1, /* with OPERAND_READ for the result of v_fmac or of a D16 load */
    OPERAND_NEG = 1 << 2,     /* not for neg_lo and neg_hi, which are fields */
    OPERAND_ABS = 1 << 3,
    OPERAND_SEXT = 1 << 4,
    OPERAND_HIGH = 1 << 5, /* the upper half of a 16-bit operand, by .h or by VOP3's op_sel */
    OPERAND_HALF = 1 << 6, /* from gfx11, an operand that can be written with .l or .h */
};

struct operand {
    uint16_t code;
    uint8_t count; /* of 32-bit registers; 0 where there is no operand, or it is 'off' */
    uint8_t type;  /* enum value_type */
    uint8_t flags; /* of enum operand_flag */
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

/* What an operand is, for the tables to say which ones an instruction accepts. */
enum operand_kind {
    KIND_VGPR = 1 << 0,
    KIND_AGPR = 1 << 1,
    KIND_NUMBERED = 1 << 2, /* an SGPR, a trap temporary, flat_scratch or xnack_mask */
    KIND_VCC = 1 << 3,
    KIND_EXEC = 1 << 4,
    KIND_M0 = 1 << 5,
    KIND_NULL = 1 << 6,
    KIND_APERTURE = 1 << 7,  /* src_shared_base and its like */
    KIND_READ_ONLY = 1 << 8, /* src_scc and its like */
    KIND_INLINE = 1 << 9,
    KIND_LITERAL = 1 << 10,
    KIND_LITERAL64 = 1 << 11,
    KIND_LDS_DIRECT = 1 << 12,
    KIND_OFF = 1 << 13,
    KIND_ASKEW = 1 << 14, /* beside a kind: a tuple that may be misaligned, or run past its file */
};

enum {
    BUS_KINDS = KIND_NUMBERED | KIND_VCC | KIND_EXEC | KIND_M0 | KIND_APERTURE | KIND_READ_ONLY |
                KIND_LITERAL | KIND_LITERAL64,
    TABLED_COUNTS = 4, /* the widest operand that kind_table and operand_texts know */
};

/* From cop's numbering of a scalar operand to the target's, and back. */
static inline unsigned renumber_operand(const struct target *target, unsigned code) {
    if ((code == REG_M0 || code == REG_NULL) && target_in(target, FROM_GFX11))
        return code == REG_M0 ? REG_NULL : REG_M0;
    if ((code == SOURCE_LDS_DIRECT || code == LITERAL64) && !target_in(target, WITH_LITERAL64))
        return code == LITERAL64 ? SOURCE_LDS_DIRECT : LITERAL64;
    return code;
}

unsigned scalar_tuple_kind(const struct target *target, struct operand operand);

/* The kind of each scalar code and VGPR, by the count of registers less one. */
typedef uint16_t kind_table[TABLED_COUNTS][REG_A0];

static inline const kind_table *kind_table_of(const struct target *target) {
    extern const kind_table kind_tables[];
    extern const uint8_t kind_table_of_set[];
    return &kind_tables[kind_table_of_set[target->set]];
}

/* For an operand of 1 to TABLED_COUNTS registers that is no AGPR. It may have KIND_ASKEW. */
static inline unsigned tabled_kind(const kind_table *table, struct operand operand) {
    return (*table)[operand.count - (size_t)1][operand.code];
}

/* Where no table has vouched for a tuple, the rules must look at it. */
static inline unsigned askew_if_tuple(struct operand operand) {
    return operand.count > 1 ? KIND_ASKEW : 0U;
}

/* For an operand in the target's own numbering, returns an enum operand_kind; 0 if there is no
 * such operand at that width. */
static inline unsigned encoded_operand_kind(const struct target *target, struct operand operand) {
    if (operand.code >= REG_V0)
        return is_agpr(operand.code) ? KIND_AGPR : KIND_VGPR;
    if (operand.count > TABLED_COUNTS)
        return scalar_tuple_kind(target, operand);
    operand.count = MAX(operand.count, 1);
    return tabled_kind(kind_table_of(target), operand) & ~(unsigned)KIND_ASKEW;
}

/* The same in cop's numbering. */
static inline unsigned operand_kind(const struct target *target, struct operand operand) {
    operand.code = (uint16_t)renumber_operand(target, operand.code);
    return encoded_operand_kind(target, operand);
}

struct named_register {
    char name[25];
    uint8_t length;
    uint8_t code;
    uint8_t count; /* 0 for one that suits any width */
    uint16_t kind; /* enum operand_kind */
    uint32_t sets;
};

/* How an operand is written; empty where that takes more than a look here. */
struct operand_text {
    char text[15];
    uint8_t length;
};

extern const struct operand_text operand_texts[TABLED_COUNTS][REG_A0];

/* Finds vcc, m0 and the like, whether or not the target has them. */
const struct named_register *register_by_name(struct text name);

/* Writes LLVM's spelling of anything but a literal, and returns the new end. */
char *put_operand(char *out, const struct target *target, struct operand operand);

/* The same for one whose text is in operand_texts. */
static inline char *put_operand_text(char *out, const struct operand_text *text) {
    memcpy(out, text, sizeof *text);
    return out + text->length;
}

/* The same as a string, for messages. */
struct operand_name {
    char text[48];
};
struct operand_name operand_name(const struct target *target, struct operand operand);

#endif
