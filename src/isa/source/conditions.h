/* .if and its kin, which switch lines on and off. */
#ifndef ISA_SOURCE_CONDITIONS_H
#define ISA_SOURCE_CONDITIONS_H

#include "isa/scanner.h"
#include "isa/source/assembler.h"

/* One of the directives; NULL if the name is none of them. */
const struct conditional *conditional_named(struct text name);

/* Obeys it. Its name has been taken. */
bool conditional_run(struct assembler *assembler, struct scanner *scanner,
                     const struct conditional *directive, struct text name);

/* Closes those that were opened after `conditions` had this size. */
void conditions_unwind(struct assembler *assembler, size_t size);

/* Reports the innermost one that is still open, and closes it. */
bool conditions_finish(struct assembler *assembler, cop_message *error);

#endif
