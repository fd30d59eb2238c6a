/* The floats in a row, for people. */
#include "base/number.h"
#include "model/float/real.h"
#include "probe/column_types.h"

#include <stdio.h>

unsigned column_floats(struct column_type type, const uint32_t *word, uint64_t floats[2]) {
    unsigned count = 0;
    if (!type.is_float)
        return 0;
    if (type.bits == 32)
        floats[count++] = *word;
    if (type.bits == 64 && type.parts == HIGH_PART)
        floats[count++] = load64(word - 1);
    if (type.bits == 16 && (type.parts & LOW_PART))
        floats[count++] = *word & 0xffff;
    if (type.bits == 16 && (type.parts & HIGH_PART))
        floats[count++] = *word >> 16;
    return count;
}

const char *float_type_name(enum float_type type) {
    return type == FLOAT_F64   ? "f64"
           : type == FLOAT_F32 ? "f32"
           : type == FLOAT_F16 ? "f16"
                               : "bf16";
}

static uint64_t convert(enum float_type from, uint64_t bits, enum float_type to) {
    return float_round(to, float_unpack(from, bits), (struct rounding){0});
}

struct float_text float_text(enum float_type type, uint64_t bits) {
    enum { MOST_DIGITS = 17 };
    const uint64_t wide = convert(type, bits, FLOAT_F64);
    struct float_text shown;
    const char *end;
    double value;
    memcpy(&value, &wide, sizeof value);
    if (float_is_nan(type, bits)) {
        snprintf(shown.text, sizeof shown.text, "%s%snan", float_is_negative(type, bits) ? "-" : "",
                 float_is_signalling(type, bits) ? "s" : "");
        return shown;
    }
    /* Fewer digits than these would put plain numbers such as 65504 in exponent form. */
    for (int digits = type == FLOAT_F64   ? 15
                      : type == FLOAT_F32 ? 7
                                          : 5;
         digits <= MOST_DIGITS; digits++) {
        snprintf(shown.text, sizeof shown.text, "%.*g", digits, value);
        if (convert(FLOAT_F64, load64(&(double){parse_double(shown.text, &end)}), type) == bits)
            break;
    }
    return shown;
}
