/* Warns when inserted code overwrites what the kernel still needs. */
#ifndef INSPECT_CLOBBERS_H
#define INSPECT_CLOBBERS_H

#include "inspect/code_map.h"
#include "probe/body.h"

/* The body goes before the instruction at a word of the code, and gets the warnings. */
bool clobbers_check(const struct code *code, size_t at, struct body *body, cop_message *error);

#endif
