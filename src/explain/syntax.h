/* How an instruction is written on one target, as its rows in the tables say. */
#ifndef EXPLAIN_SYNTAX_H
#define EXPLAIN_SYNTAX_H

#include "isa/insn.h"

/* An instance in the plainest encoding, in whichever wave size has one. */
struct example {
    struct isa isa;
    struct insn insn;
    char text[INSN_TEXT_SIZE];
};
struct example example_of(const struct opcode *op, const struct target *target);

/* Each appends a list with commas: "v10 is the result (f32), v4 is a (f32)", or "neg, abs, clamp".
 */
void describe_operands(const struct example *example, struct buffer *out);
void describe_modifiers(const struct example *example, struct buffer *out);

/* The name that the manuals give the example's encoding, such as "VOP2". */
const char *encoding_name(const struct example *example);

/* Whether an operand of a memory instruction says where, and not what. */
bool use_is_address(const struct insn *insn, struct use use);

#endif
