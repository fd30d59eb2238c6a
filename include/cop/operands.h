/* Taking an instruction apart. */
#ifndef COP_OPERANDS_H
#define COP_OPERANDS_H

#include <cop/code.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cop_operand_kind {
    COP_VGPR = 0,
    COP_AGPR = 1,
    COP_SGPR = 2,
    COP_SPECIAL = 3,  /* known by its name, such as "vcc_lo", "m0", "ttmp4" or "off" */
    COP_CONSTANT = 4, /* inline, or a literal */
    COP_FIELD = 5     /* a modifier, such as "offset" or "clamp", or the "immediate" of s_nop */
} cop_operand_kind;

enum cop_operand_flag {
    COP_READ = 1,
    COP_WRITTEN = 2,
    COP_IMPLICIT = 4, /* the text does not name it, as it does not name EXEC */
    COP_NEG = 8,
    COP_ABS = 16,
    COP_SEXT = 32,
    COP_HIGH = 64,        /* the upper 16 bits */
    COP_SECOND_HALF = 128 /* of a VOPD pair */
};

typedef struct cop_operand {
    cop_operand_kind kind;
    uint32_t flags; /* of enum cop_operand_flag */
    uint32_t first; /* of a VGPR, AGPR or SGPR: the number of its first register */
    uint32_t count; /* of 32-bit registers; 0 for a field */
    /* A constant's bits, at the width that the instruction reads. A field's bits as they are
     * encoded, with the sign of a signed one. */
    int64_t value;
    char name[32]; /* LLVM's spelling of a register or an inline constant, or a field's name */
} cop_operand;

/* Holds the operands of any instruction. */
#define COP_MOST_OPERANDS 64

/* Returns the mnemonic of the instruction at the start of `count` words, without a suffix such as
 * _e32, or NULL if the words are none. `half` is 0, or 1 for the second of a VOPD pair. */
const char *cop_decode_mnemonic(const cop_codec *codec, const uint32_t *words, size_t count,
                                unsigned half);

/* Lists its operands in the order of its text, and after them every modifier that it takes, given
 * or not, and the registers that it uses implicitly. Returns how many there are. */
size_t cop_decode_operands(const cop_codec *codec, const uint32_t *words, size_t count,
                           cop_operand operands[COP_MOST_OPERANDS]);

#ifdef __cplusplus
}
#endif
#endif
