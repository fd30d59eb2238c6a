/* This folder puts the public interface on parts of cop that have no handle of their own. */
#ifndef LIBRARY_TARGETS_H
#define LIBRARY_TARGETS_H

#include "isa/insn.h"

/* Reads a target and a wave size as the public functions take them: 0 is the default size. */
bool isa_named(const char *target, unsigned wave, struct isa *isa, cop_message *error);

#endif
