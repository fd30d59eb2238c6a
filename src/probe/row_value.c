#include "probe/row_value.h"

#include "base/number.h"
#include "model/float/real.h"

bool is_bare_hex(struct text field) {
    for (size_t i = 0; i < field.length; i++)
        if (digit_value(field.start[i]) > 15)
            return false;
    return field.length >= 2;
}

/* Takes the name of a type off the end. 00003f16 is hex without its 0x, and keeps it. */
static enum float_type take_type(struct text *field) {
    static const struct {
        char suffix[5];
        enum float_type type;
    } types[] = {{"bf16", FLOAT_BF16}, {"f16", FLOAT_F16}, {"f32", FLOAT_F32}, {"f64", FLOAT_F64}};
    const char *const end = text_end(*field);
    const bool is_padded_hex = field->length == 8 && field->start[0] == '0' && is_bare_hex(*field);
    for (size_t i = 0; i < COUNT_OF(types) && !is_padded_hex; i++) {
        const size_t length = strlen(types[i].suffix);
        if (field->length > length && text_is(text_between(end - length, end), types[i].suffix)) {
            field->length -= length;
            return types[i].type;
        }
    }
    return FLOAT_F32;
}

static uint64_t parse_as(enum float_type type, const char *text, const char **end) {
    if (type == FLOAT_F32)
        return load32(&(float){parse_float(text, end)});
    if (type == FLOAT_F64)
        return load64(&(double){parse_double(text, end)});
    const uint64_t wide = load64(&(double){parse_double_to_odd(text, end)});
    return float_round(type, float_unpack(FLOAT_F64, wide), (struct rounding){0});
}

static enum reading read_float(struct text field, struct row_value *value) {
    const enum float_type type = take_type(&field);
    char copy[128] = "";
    const char *end = copy;
    if (!field.length || field.length >= sizeof copy)
        return NOT_A_NUMBER;
    memcpy(copy, field.start, field.length);
    *value = (struct row_value){parse_as(type, copy, &end), type == FLOAT_F64 ? 2 : 1};
    if (end != copy + field.length)
        return NOT_A_NUMBER;
    return float_is_infinite(type, value->bits) && !strpbrk(copy, "iI") ? FLOAT_TOO_LARGE : READ;
}

enum reading row_value_read(struct text field, struct row_value *value) {
    const bool negative = text_starts_with(field, "-");
    const size_t sign = negative || text_starts_with(field, "+");
    uint64_t number;
    if (!text_to_unsigned((struct text){field.start + sign, field.length - sign}, &number))
        return read_float(field, value);
    *value = (struct row_value){(uint32_t)(negative ? 0 - number : number), 1};
    return number > (negative ? UINT64_C(1) << 31 : UINT32_MAX) ? INTEGER_TOO_LARGE : READ;
}
