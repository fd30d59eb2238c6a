/* Constant expressions over 64-bit integers. */
#ifndef ISA_EXPRESSION_H
#define ISA_EXPRESSION_H

#include "isa/scanner.h"

/* As LLVM's assembler reads them: shifts bind like *, and | & ^ more tightly than +. A true
 * comparison is -1. */
bool scan_expression(struct scanner *scanner, int64_t *value);

/* One that has no binary operator, unless in parentheses. */
bool scan_term(struct scanner *scanner, int64_t *value);

/* An expression with the precedence and comparisons of C, for formulas that come from kernels. */
bool scan_c_expression(struct scanner *scanner, int64_t *value);

/* An assembler's expression within bounds. `what` names it in the error. */
bool scan_bounded(struct scanner *scanner, const char *what, int64_t low, int64_t high,
                  int64_t *value);

/* The same check on a value that was read at `place`. */
bool check_bounds(struct scanner *scanner, const char *place, const char *what, int64_t low,
                  int64_t high, int64_t value);

/* Takes a number with a point or an exponent, and perhaps a minus, if one is next. */
bool scan_float(struct scanner *scanner, double *value);

/* The same where an integer belongs, for which LLVM takes the bits of the f64. */
bool scan_float_bits(struct scanner *scanner, int64_t *bits);

/* Always false. */
bool refuse_non_integer(struct scanner *scanner, struct text number);

/* Whether an expression may call it. */
bool is_function_name(struct text name);

#endif
