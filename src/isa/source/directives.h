/* The statements that start with a dot, and assignments. */
#ifndef ISA_SOURCE_DIRECTIVES_H
#define ISA_SOURCE_DIRECTIVES_H

#include "isa/source/assembler.h"

/* Each reads what follows the name, or the name and '='. */
bool directive_run(struct assembler *assembler, struct scanner *scanner, struct text name);
bool assignment_run(struct assembler *assembler, struct scanner *scanner, struct text name);

/* Whether every text has a value of this name, such as UC_VERSION_GFX10. */
bool is_predefined(const struct target *target, struct text name);

/* A symbol_lookup whose context is the assembler. */
bool assembler_look_up(const void *assembler, struct text name, int64_t *value);

#endif
