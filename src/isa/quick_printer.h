/* Prints instructions straight from their words, for streams of millions. It knows no rule of its
 * own: it learns from insn_decode and insn_print which operands an opcode takes and how they read,
 * and puts those together anew. That holds for DS and the one-word formats, in which no operand's
 * worth depends on another's. */
#ifndef ISA_QUICK_PRINTER_H
#define ISA_QUICK_PRINTER_H

#include "isa/insn.h"

enum { PRINT_PLANS = 1024, WIDEST_OPERAND = 8, IMMEDIATE_TEXTS = 256 };

struct operand_text {
    char text[15]; /* as in " v[4:7]," */
    uint8_t length;
};

struct operand_plan {
    uint64_t is_learned[8]; /* a bit for each value of the field */
    uint16_t mask;
    uint16_t first_text; /* that of the value 0 */
    uint8_t shift;
    bool takes_literal;
};

struct print_plan {
    const struct opcode *op;
    uint64_t fixed_mask; /* the bits that are neither an operand nor the immediate */
    uint64_t fixed_bits;
    char name[48];
    uint8_t name_length;
    uint8_t words;
    uint8_t operand_count;
    bool gds;
    struct operand_plan operands[SLOT_COUNT];
};

/* One with named fields or a macro, which is slow to work out and seldom new. */
struct immediate_text {
    uint32_t key;
    uint8_t length;
    char text[59];
};

/* All zeros to start with. Only the pages that a text needs are ever touched. */
struct quick_printer {
    struct {
        uint8_t shift;
        uint8_t mask;
    } rest_of_opcode[512];      /* by a word's top nine bits */
    uint16_t plan_of[512][256]; /* by those, and the rest */
    uint16_t plan_count;
    struct print_plan plans[PRINT_PLANS]; /* the first has learned nothing, and stays so */
    struct operand_text operand_texts[(WIDEST_OPERAND + 1) * OPERAND_CODES]; /* by width and code */
    struct immediate_text immediate_texts[IMMEDIATE_TEXTS];
};

/* Gives what words_print gives. */
char *quick_print(struct quick_printer *printer, char *out, struct isa isa, const uint32_t *words,
                  size_t count, unsigned *taken);

#endif
