/* The operands of s_waitcnt and s_waitcnt_depctr. */
#include "isa/expression.h"
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

/* clang-format off */
/* The bits of each field, by generation. Only vmcnt's are ever in two runs. */
static const struct field {
    char name[16];
    uint16_t masks[GENERATION_COUNT];
    uint16_t families;
} fields[WAIT_FIELD_COUNT] = {
    [WAIT_FIELD_VMCNT]    = {"vmcnt",           {0xc00f, 0xc00f, 0xfc00, 0xfc00}, EVERY_FAMILY},
    [WAIT_FIELD_EXPCNT]   = {"expcnt",          {0x0070, 0x0070, 0x0007, 0x0007}, EVERY_FAMILY},
    [WAIT_FIELD_LGKMCNT]  = {"lgkmcnt",         {0x0f00, 0x3f00, 0x03f0, 0x03f0}, EVERY_FAMILY},
    [WAIT_FIELD_HOLD_CNT] = {"depctr_hold_cnt", {0,      0x0080, 0x0080, 0x0080}, FROM_GFX10 & ~GFX101X},
    [WAIT_FIELD_SA_SDST]  = {"depctr_sa_sdst",  {0,      0x0001, 0x0001, 0x0001}, FROM_GFX10},
    [WAIT_FIELD_VA_VDST]  = {"depctr_va_vdst",  {0,      0xf000, 0xf000, 0xf000}, FROM_GFX10},
    [WAIT_FIELD_VA_SDST]  = {"depctr_va_sdst",  {0,      0x0e00, 0x0e00, 0x0e00}, FROM_GFX10},
    [WAIT_FIELD_VA_SSRC]  = {"depctr_va_ssrc",  {0,      0x0100, 0x0100, 0x0100}, FROM_GFX10},
    [WAIT_FIELD_VA_VCC]   = {"depctr_va_vcc",   {0,      0x0002, 0x0002, 0x0002}, FROM_GFX10},
    [WAIT_FIELD_VM_VSRC]  = {"depctr_vm_vsrc",  {0,      0x001c, 0x001c, 0x001c}, FROM_GFX10},
};
/* clang-format on */

/* The fields of one operand, and what its syntax allows. */
struct layout {
    const struct field *first, *end;
    bool is_lenient; /* takes any number, a field twice, and NAME_sat(N), which clamps N */
    const char *example;
    const char *remedy;
};

static const struct layout waitcnt = {fields, fields + WAIT_FIELD_HOLD_CNT, true, "lgkmcnt(0)",
                                      "lgkmcnt(N) for DS instructions, vmcnt(N) or expcnt(N)"};
static const struct layout depctr = {fields + WAIT_FIELD_HOLD_CNT, fields + WAIT_FIELD_COUNT, false,
                                     "depctr_va_vdst(0)",
                                     "one such as depctr_va_vdst(N) or depctr_vm_vsrc(N)"};

static unsigned mask_of(const struct field *field, const struct target *target) {
    return target_in(target, field->families) ? field->masks[target->family->generation] : 0;
}

/* Packs the bits of `value` that the mask selects, from the lowest up. */
static unsigned gather_bits(unsigned mask, unsigned value) {
    unsigned count = 0;
    for (unsigned bit = 1; mask; mask &= mask - 1, bit <<= 1)
        count |= value & mask & -mask ? bit : 0;
    return count;
}

static unsigned scatter_bits(unsigned mask, unsigned count) {
    unsigned value = 0;
    for (; mask; mask &= mask - 1, count >>= 1)
        value |= count & 1 ? mask & -mask : 0;
    return value;
}

unsigned wait_field_get(const struct target *target, enum wait_field field, uint32_t operand) {
    return gather_bits(mask_of(&fields[field], target), operand);
}

uint32_t wait_field_set(const struct target *target, enum wait_field field, uint32_t operand,
                        unsigned count) {
    const unsigned mask = mask_of(&fields[field], target);
    return (operand & ~mask) | scatter_bits(mask, count);
}

/* The value that waits for nothing: every field at its greatest. */
static unsigned all_fields(const struct layout *layout, const struct target *target) {
    unsigned mask = 0;
    for (const struct field *field = layout->first; field < layout->end; field++)
        mask |= mask_of(field, target);
    return mask;
}

static bool scan_field(struct scanner *scanner, const struct target *target,
                       const struct layout *layout, uint32_t *value, unsigned *seen) {
    struct text name = scan_name(scanner);
    if (!name.length)
        return scan_expected(scanner, "a counter");
    const bool saturates = layout->is_lenient && name.length > 4 &&
                           text_is((struct text){text_end(name) - 4, 4}, "_sat");
    name.length -= saturates ? 4 : 0;
    const struct field *field = layout->first;
    while (field < layout->end && !text_is(name, field->name))
        field++;
    const unsigned mask = field < layout->end ? mask_of(field, target) : 0;
    if (!mask)
        return scan_refuse(scanner, name.start, "%s has no counter '" QUOTE "' here\nuse %s",
                           target->name, QUOTED(name), layout->remedy);
    if (!layout->is_lenient && (*seen & mask))
        return scan_refuse(scanner, name.start, "%s is given twice\nkeep one", field->name);
    const unsigned greatest = gather_bits(mask, mask);
    int64_t count = 0;
    if (!scan_require(scanner, '(') ||
        !(saturates ? scan_expression(scanner, &count)
                    : scan_bounded(scanner, field->name, 0, greatest, &count)))
        return false;
    *value = (*value & ~mask) | scatter_bits(mask, (unsigned)MIN((uint64_t)count, greatest));
    *seen |= mask;
    return scan_require(scanner, ')');
}

static bool scan_fields(struct scanner *scanner, const struct target *target,
                        const struct layout *layout, uint32_t *value) {
    if (!at_call(scanner))
        return scan_raw_operand(scanner, layout->example,
                                layout->is_lenient ? INT64_MIN : INT16_MIN,
                                layout->is_lenient ? INT64_MAX : UINT16_MAX, value);
    unsigned seen = 0;
    *value = all_fields(layout, target);
    do {
        if (!scan_field(scanner, target, layout, value, &seen))
            return false;
    } while (scan_take(scanner, '&') || scan_take(scanner, ',') || !scan_at_end(scanner));
    return true;
}

static char *put_fields(char *out, const struct target *target, const struct layout *layout,
                        uint32_t value) {
    const unsigned all = all_fields(layout, target);
    const char *const start = out;
    if (value & ~all) /* the names would lose these bits */
        return put_hex(out, value);
    for (const struct field *field = layout->first; field < layout->end; field++) {
        const unsigned mask = mask_of(field, target);
        if (!mask || ((value & mask) == mask && value != all))
            continue;
        if (out != start)
            *out++ = ' ';
        out = put_string(put_string(out, field->name), "(");
        out = put_string(put_decimal(out, gather_bits(mask, value)), ")");
    }
    return out;
}

bool waitcnt_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_fields(scanner, target, &waitcnt, value);
}

char *waitcnt_print(char *out, const struct target *target, uint32_t value) {
    return put_fields(out, target, &waitcnt, value);
}

bool depctr_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_fields(scanner, target, &depctr, value);
}

char *depctr_print(char *out, const struct target *target, uint32_t value) {
    return put_fields(out, target, &depctr, value);
}
