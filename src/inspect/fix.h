/* Inserts the waits and NOPs that the linter finds missing. */
#ifndef INSPECT_FIX_H
#define INSPECT_FIX_H

#include "inspect/file.h"

struct fix_summary {
    uint64_t inserted;  /* instructions */
    uint64_t remaining; /* findings, for which there is no such cure */
};

/* Leaves the whole fixed file in `file->copy`, and any warnings in `file->warnings`. `disabled` has
 * a rule_bit for each rule that is switched off. Members that cop cannot read stay as they are. */
bool file_fix(cop_file *file, struct member_choice choice, uint64_t disabled,
              struct fix_summary *summary, cop_message *error);

#endif
