/* Lints a kernel or a function of someone's code object. */
#ifndef INSPECT_LINT_ROUTINE_H
#define INSPECT_LINT_ROUTINE_H

#include "analysis/lint.h"
#include "inspect/routines.h"

/* `disabled` has a rule_bit for each rule that is switched off. The linter remembers what it learns
 * of a member's functions, so the next routine must be of the same open object or of another
 * member. Otherwise call callees_forget first. */
bool lint_routine(struct linter *linter, const struct routine *routine, uint64_t disabled,
                  cop_message *error);

#endif
