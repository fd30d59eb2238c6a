/* The ways in which the suite varies an instruction: its encodings, modifiers, operands and modes.
 * Each probe has one twist, so that its name tells what a difference is about. */
#ifndef CONFORM_TWISTS_H
#define CONFORM_TWISTS_H

#include "conform/draft.h"

enum { TWIST_PLAIN, TWIST_COUNT = 32 };

const char *twist_name(size_t twist);

/* False if the twist does not apply to the draft's instruction. */
bool twist_apply(size_t twist, struct draft *draft);

#endif
