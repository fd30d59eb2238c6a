/* The constraints that LLVM adds to the encodings, each with the reason that LLVM does not give. */
#ifndef ISA_RULES_H
#define ISA_RULES_H

#include "isa/insn.h"

struct checker {
    struct isa isa;
    const struct insn *insn;
    const struct insn *second; /* half of VOPD, or NULL */
    cop_message *error;        /* NULL if no reason is wanted */
    /* After a refusal, the operand at fault; SLOT_COUNT for the modifiers. */
    enum slot culprit;
    bool blames_second;
};

#define rule_refuse(checker, slot, ...)                                                            \
    ((checker)->culprit = (slot), (checker)->error && refuse((checker)->error, __VA_ARGS__))

/* For an instruction whose operands are of the kinds and sizes that its form accepts. */
bool check_rules(struct checker *checker);

/* Most instructions have no doubtful tuple, one scalar source at most, and no rule of their own. */
static inline bool may_break_a_rule(const struct insn *insn) {
    return insn->may_be_askew || (insn->form->flags & FORM_OWN_RULES) ||
           (insn->bus_reads && insn->bus_reads + opcode_has(insn->op, READS_VCC | READS_M0) > 1);
}

/* The rules that tie the two halves of VOPD together. check_rules includes them. */
bool check_dual(struct checker *checker);

/* The registers nearest to an operand that have this count and are aligned. */
struct operand_name nearest_fit(const struct checker *checker, struct operand operand,
                                unsigned count);

#endif
