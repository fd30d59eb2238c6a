/* Prints the plainest DS instructions straight from their words, for streams of millions. It gives
 * the text that insn_decode and insn_print would, from plans that it draws up with their help. */
#ifndef ISA_DS_PRINTER_H
#define ISA_DS_PRINTER_H

#include "isa/insn.h"

/* How to print one opcode when its operands are VGPRs and it does not use GDS. */
struct ds_plan {
    const struct opcode *op; /* NULL until it is drawn up */
    uint64_t free_bits;      /* that may take any value */
    uint64_t other_bits;     /* what the rest must be */
    char name[48];
    uint8_t name_length;
    uint8_t operand_count;
    struct {
        uint8_t shift;
        uint8_t registers;
    } operands[SLOT_COUNT];
};

/* All zeros to start with. */
struct ds_printer {
    struct ds_plan plans[512]; /* by bits 17 to 25, which hold the opcode in every generation */
};

/* Writes the text, unterminated, and returns its end; NULL if the two words are anything else. */
char *ds_printer_print(struct ds_printer *printer, struct isa isa, const uint32_t words[2],
                       char *out);

#endif
