/* Every modelled instruction must have an expected result from outside the model. The instructions
 * are shared out among the tests of model/coverage, and each fails if it has not run all of its
 * share. The float rows and the matrix instructions have such a test in their own folders. */
#ifndef TESTS_SUPPORT_TALLY_H
#define TESTS_SUPPORT_TALLY_H

#include "isa/insn.h"

enum share { SHARE_ELSEWHERE, SHARE_INTEGER, SHARE_MEMORY, SHARE_LDS, SHARE_WORKED };

struct tally {
    bool judged[MNEMONIC_COUNT];
};

/* SHARE_ELSEWHERE also where the target lacks the instruction, or it is not modelled. */
enum share share_of(const struct target *target, const struct opcode *op);

/* Counts the instruction on this line. False if the target does not take the line. */
bool tally_line(struct tally *tally, struct isa isa, const char *line);

void expect_whole_share(struct tally *tally, enum share share);

#endif
