/* One value of a rows file: an integer, or a float that may name its type. */
#ifndef PROBE_ROW_VALUE_H
#define PROBE_ROW_VALUE_H

#include "base/text.h"

enum reading { READ, NOT_A_NUMBER, INTEGER_TOO_LARGE, FLOAT_TOO_LARGE };

struct row_value {
    uint64_t bits;
    unsigned registers; /* two for an f64 */
};

enum reading row_value_read(struct text field, struct row_value *value);

/* Whether it has two or more hex digits, and nothing else. */
bool is_bare_hex(struct text field);

#endif
