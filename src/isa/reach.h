/* The warning on an access beyond LDS, which both the checks of a body and the model give. */
#ifndef ISA_REACH_H
#define ISA_REACH_H

#include "isa/source/assembler.h"

/* `end` is one past the last byte that the lane touches. */
void warn_of_reach(struct messages *warnings, const struct target *target,
                   const struct statement *statement, uint32_t lane, uint64_t end, uint32_t lds);

bool is_warning_of_reach(const cop_message *message);

#endif
