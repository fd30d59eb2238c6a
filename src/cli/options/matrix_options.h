/* The matrix instruction that a command is asked about, with its modifiers. */
#ifndef CLI_MATRIX_OPTIONS_H
#define CLI_MATRIX_OPTIONS_H

#include "cli/options/command.h"
#include "matrix/matrix.h"

extern const struct option_group modifier_options;

/* Reads the target, a mnemonic or a whole instruction from the operands, and the modifiers. */
enum exit_status load_matrix(const struct arguments *arguments, struct matrix *matrix);

#endif
