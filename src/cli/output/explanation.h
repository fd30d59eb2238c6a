/* What cop explain prints. */
#ifndef CLI_EXPLANATION_H
#define CLI_EXPLANATION_H

#include "cli/options/command.h"
#include "isa/opcode.h"

/* `target`, which must have the instruction, may be NULL. JSON then has a line for every target. */
enum exit_status print_explanation(const struct opcode *op, const struct target *target);
enum exit_status print_explanation_as_json(const struct opcode *op, const struct target *target);

/* A line for each, with its summary. */
enum exit_status print_matches(const struct opcode *const *ops, size_t count, bool json);

#endif
