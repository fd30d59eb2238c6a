/* An instruction made ready to run: what it means, and which bits of its operands its
 * modifiers select. */
#ifndef MODEL_ALU_PREPARE_H
#define MODEL_ALU_PREPARE_H

#include "isa/insn.h"
#include "model/meaning.h"

/* How a source's bits become an element. Arrays have an entry for each half of a packed source. */
struct source {
    struct operand operand; /* no registers for a constant */
    uint64_t constant;
    uint8_t cause;     /* of a constant that stands for an undefined value */
    uint8_t shift[2];  /* where the selected bits start */
    uint8_t width;     /* of those bits, before they are extended to a word */
    bool extends_sign; /* SDWA's sext */
    bool takes_magnitude;
    bool negates[2];
    bool is_plain; /* its registers are the element */
};

/* What becomes of the bits of a register that a narrow result leaves over. */
enum rest { REST_ZERO, REST_SIGN, REST_KEPT, REST_RESERVED, REST_DISPUTED };

struct prepared_insn {
    struct insn insn;
    const struct meaning *meaning;
    struct operation operation; /* but for the modes, which the wave has */
    struct source sources[MOST_SOURCES];
    uint8_t source_count;
    struct operand flags_in; /* a lane mask or SCC, if it reads one */
    struct operand result;
    uint8_t missing_cause; /* of the old value of a result that an index has moved out of range */
    uint8_t result_shift;
    uint8_t result_width; /* at most 32 */
    uint8_t rest;         /* enum rest */
    int32_t offsets[2];   /* of a memory access, in bytes; the second is that of a second address */
    uint8_t scale;        /* of its address's offset in a register */
    bool has_two_addresses;
    bool copies_to_lds;
    bool has_fast_path; /* as suits_fast_path says */
    bool has_dpp;
    bool negates_integers[2]; /* in each half of a packed result */
    bool cancels;             /* x ^ x or x - x, which is 0 whatever x holds */
};

/* Fills in all but `prepared->insn`. */
void prepare_insn(struct isa isa, struct prepared_insn *prepared);

/* Whether it can skip the pipeline while its operands are defined. */
bool suits_fast_path(const struct prepared_insn *prepared);

static inline bool element_is_pair(enum element element) {
    return element == ELEMENT_U16_PAIR || element == ELEMENT_F16_PAIR ||
           element == ELEMENT_BF16_PAIR;
}

#endif
