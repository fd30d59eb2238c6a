/* The lines around a draft's instruction, which bring it a row's values and show what it did. */
#ifndef CONFORM_SCAFFOLD_H
#define CONFORM_SCAFFOLD_H

#include "conform/draft.h"
#include "model/meaning.h"
#include "probe/pauses.h"

enum register_role { ROLE_TAKEN = 1, ROLE_INPUT = 2, ROLE_OUTPUT = 4 };

/* In the order of the body. */
enum stage {
    STAGE_FETCH, /* from the inputs to scalar registers and memory */
    STAGE_ARM,   /* the state that the instruction runs in: SCC, M0, EXEC */
    STAGE_INSN,
    STAGE_SAVE,    /* that state again, before anything disturbs it */
    STAGE_DELIVER, /* from scalar registers and memory to the outputs */
    STAGE_COUNT,
};

struct scaffold {
    const struct draft *draft;
    uint8_t roles[OPERAND_CODES]; /* of enum register_role */
    struct buffer stages[STAGE_COUNT];
    /* A scalar instruction runs once for each lane, with that lane's row. This SGPR counts them. */
    bool loops;
    unsigned counter;
};

PRINTF_LIKE(3, 4) void scaffold_add(struct scaffold *scaffold, enum stage stage, const char *format,
                                    ...);
void scaffold_pause(struct scaffold *scaffold, enum stage stage, enum pause pause);

/* Each takes registers that nothing uses yet. */
struct operand scaffold_new_input(struct scaffold *scaffold, unsigned count);
struct operand scaffold_new_output(struct scaffold *scaffold, unsigned count);
struct operand scaffold_new_sgprs(struct scaffold *scaffold, unsigned count);

/* The spelling of registers, for a format's %s. */
#define NAME(scaffold, operand) operand_name((scaffold)->draft->isa.target, operand).text

/* In scaffold_scalars.c: for one use of a scalar register, a lane mask or SCC. */
void scaffold_feed_scalar(struct scaffold *scaffold, struct use use);
void scaffold_show_scalar(struct scaffold *scaffold, struct use use);

/* M0 says which of 32 registers such an access moves. The suite takes the first few. */
enum { BLOCK_WORDS = 4 };
static inline bool moves_a_block(const struct insn *insn) {
    return insn_mnemonic(insn) == OP_GLOBAL_LOAD_BLOCK ||
           insn_mnemonic(insn) == OP_GLOBAL_STORE_BLOCK;
}

static inline bool copies_to_lds(const struct insn *insn) {
    return meaning_of(insn->op)->action == ACTION_COPY || insn_field(insn, FIELD_LDS);
}

/* In scaffold_memory.c. The first points an instruction at memory of the lane's own, and is false
 * if it cannot. The second puts a row's values there, and reads them back afterwards. */
bool aim_at_own_memory(struct draft *draft);
void scaffold_memory(struct scaffold *scaffold, cop_probe *probe);

#endif
