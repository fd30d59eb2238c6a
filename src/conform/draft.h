/* One instruction on its way to becoming a probe: its operands, and the state that it runs in. */
#ifndef CONFORM_DRAFT_H
#define CONFORM_DRAFT_H

#include "isa/insn.h"
#include "probe/edge_rows.h"

struct draft {
    struct isa isa;
    struct insn insn;
    const char *script;       /* a whole body in its place, for one that needs particular company */
    struct settings settings; /* the modes */
    uint64_t exec;            /* the active lanes; 0 for all */
    bool keeps_old;           /* its result's registers start with a row's values, and not zero */
    bool wants_edges;
    enum row_style row_style;
    uint64_t random; /* the state of its sequence */
};

/* Starts with the instruction's plain form. False if there is no probe for it. */
bool draft_start(struct draft *draft, struct isa isa, const struct opcode *op, uint64_t random);

/* Whether the model knows the instruction, and cop can run it on a GPU without harm. */
static inline bool draft_exists(struct isa isa, const struct opcode *op) {
    struct draft draft;
    return draft_start(&draft, isa, op, 0);
}

/* Takes another of the instruction's encodings, as opcode_form_count numbers them. */
bool draft_take_form(struct draft *draft, unsigned form);

/* Takes an instruction whose operands or fields were changed, if it is legal and has other
 * words than the draft has. */
bool draft_take(struct draft *draft, const struct insn *changed);

/* In scaffold.c. Sets the probe's body, inputs, outputs and settings. Each row is then one case:
 * its values reach the instruction's sources, and all that the instruction writes ends in the
 * result. */
bool draft_write(const struct draft *draft, cop_probe *probe, cop_message *error);

/* In draft_rows.c, for a probe that draft_write has set. The first gives it edge and random rows.
 * The second makes other random rows obey what the instruction asks of its operands. */
bool draft_add_rows(struct draft *draft, cop_probe *probe, cop_message *error);
void draft_shape_rows(const struct draft *draft, cop_probe *probe);

/* 16 or 32 if a lane's result depends only on one value of so many bits, in v4; else 0. */
unsigned draft_sole_operand_bits(const struct draft *draft);

#endif
