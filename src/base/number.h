/* Reading floats as C writes them, whatever locale and rounding mode the host program has set. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdint.h>

/* As strtod and strtof. */
double parse_double(const char *text, const char **end);
float parse_float(const char *text, const char **end);

/* As parse_double, but an inexact value becomes the odd one of its two neighbours. Rounding that
 * to a narrower format then gives what rounding the text itself would. */
double parse_double_to_odd(const char *text, const char **end);

#endif
