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

/* The part of that for the two halves of VOPD. */
bool check_dual(struct checker *checker);

/* The registers nearest to an operand that have this count and are aligned. */
struct operand_name nearest_fit(const struct checker *checker, struct operand operand,
                                unsigned count);

#endif
