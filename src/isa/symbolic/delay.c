/* The operand of s_delay_alu. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

/* clang-format off */
/* Each list is in the order of its values. */
static const struct name causes[] = {
    {"NO_DEP", 0}, {"VALU_DEP_1", 1}, {"VALU_DEP_2", 2}, {"VALU_DEP_3", 3}, {"VALU_DEP_4", 4},
    {"TRANS32_DEP_1", 5}, {"TRANS32_DEP_2", 6}, {"TRANS32_DEP_3", 7}, {"FMA_ACCUM_CYCLE_1", 8},
    {"SALU_CYCLE_1", 9}, {"SALU_CYCLE_2", 10}, {"SALU_CYCLE_3", 11}};
static const struct name skips[] = {
    {"SAME", 0}, {"NEXT", 1}, {"SKIP_1", 2}, {"SKIP_2", 3}, {"SKIP_3", 4}, {"SKIP_4", 5}};
/* clang-format on */

static const struct field {
    const char *name;
    unsigned shift, width;
    struct name_set values;
} fields[] = {
    {"instid0", 0, 4, NAME_SET("dependency", "", causes)},
    {"instskip", 4, 3, NAME_SET("distance", "", skips)},
    {"instid1", 7, 9, NAME_SET("dependency", "", causes)},
};

static bool scan_field(struct scanner *scanner, const struct target *target, uint32_t *value) {
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        uint32_t index = 0;
        if (!scan_word(scanner, field->name))
            continue;
        if (!scan_require(scanner, '(') || !scan_name_in(scanner, target, &field->values, &index))
            return false;
        *value |= index << field->shift;
        return scan_require(scanner, ')');
    }
    return scan_expected(scanner, "instid0, instskip or instid1");
}

bool delay_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    if (!at_call(scanner))
        return scan_raw_operand(scanner, "instid0(VALU_DEP_1)", INT64_MIN, INT64_MAX, value);
    *value = 0;
    do {
        if (!scan_field(scanner, target, value))
            return false;
    } while (scan_take(scanner, '|'));
    return true;
}

char *delay_print(char *out, const struct target *target, uint32_t value) {
    (void)target;
    char *const start = out;
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        const unsigned index = field_get(value, field->shift, field->width);
        if (index >= field->values.count)
            return put_hex(start, value);
        if (!index)
            continue;
        if (out != start)
            out = put_string(out, " | ");
        out = put_string(put_string(out, field->name), "(");
        out = put_string(put_string(out, field->values.names[index].text), ")");
    }
    return out == start ? put_string(out, "0") : out;
}
