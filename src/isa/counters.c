#include "isa/counters.h"

#include "isa/expression.h"

#include <inttypes.h>
#include <stdio.h>

/* A counter is the bits of `mask`, which need not be adjacent, read from the lowest up. */
struct counter {
    const char *name;
    uint16_t mask;
    uint16_t families;
};

/* In the order that LLVM prints them. */
static const struct counter wait_counters[] = {
    {"vmcnt", 0xc00f, UNTIL_GFX10},  {"vmcnt", 0xfc00, FROM_GFX11},
    {"expcnt", 0x0070, UNTIL_GFX10}, {"expcnt", 0x0007, FROM_GFX11},
    {"lgkmcnt", 0x0f00, ANY_GFX9},   {"lgkmcnt", 0x3f00, ANY_GFX10},
    {"lgkmcnt", 0x03f0, FROM_GFX11}, {0}};

static const struct counter dependency_counters[] = {
    {"depctr_hold_cnt", 0x0080, FROM_GFX10 & ~GFX101X},
    {"depctr_sa_sdst", 0x0001, FROM_GFX10},
    {"depctr_va_vdst", 0xf000, FROM_GFX10},
    {"depctr_va_sdst", 0x0e00, FROM_GFX10},
    {"depctr_va_ssrc", 0x0100, FROM_GFX10},
    {"depctr_va_vcc", 0x0002, FROM_GFX10},
    {"depctr_vm_vsrc", 0x001c, FROM_GFX10},
    {0}};

static const struct counter *counters_of(enum immediate kind) {
    return kind == IMMEDIATE_WAITCNT ? wait_counters : dependency_counters;
}

static unsigned counter_get(unsigned mask, unsigned value) {
    unsigned count = 0;
    for (unsigned bit = 1; mask; mask &= mask - 1, bit <<= 1)
        count |= value & mask & -mask ? bit : 0;
    return count;
}

static unsigned counter_set(unsigned mask, unsigned value, unsigned count) {
    for (value &= ~mask; mask; mask &= mask - 1, count >>= 1)
        value |= count & 1 ? mask & -mask : 0;
    return value;
}

/* The value that waits for nothing: every counter at its greatest. */
static unsigned all_counters(const struct target *target, const struct counter *counter) {
    unsigned mask = 0;
    for (; counter->name; counter++)
        mask |= target_in(target, counter->families) ? counter->mask : 0;
    return mask;
}

static const struct counter *find_counter(const struct target *target,
                                          const struct counter *counter, struct text name) {
    for (; counter->name; counter++)
        if (target_in(target, counter->families) && text_is(name, counter->name))
            return counter;
    return NULL;
}

/* Whether "name(" comes next, and not an expression. */
static bool at_named_field(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    return scan_name(&ahead).length && scan_take(&ahead, '(');
}

static bool scan_counter(struct scanner *scanner, const struct target *target, enum immediate kind,
                         unsigned *value, unsigned *seen) {
    struct text name = scan_name(scanner);
    const bool saturates = kind == IMMEDIATE_WAITCNT && name.length > 4 &&
                           text_is((struct text){text_end(name) - 4, 4}, "_sat");
    name.length -= saturates ? 4 : 0;
    const struct counter *const counter = find_counter(target, counters_of(kind), name);
    if (!name.length)
        return scan_expected(scanner, "a counter");
    if (!counter)
        return scan_refuse(scanner, name.start, "%s has no counter '" QUOTE "' here\nuse %s",
                           target->name, QUOTED(name),
                           kind == IMMEDIATE_WAITCNT
                               ? "lgkmcnt(N) for DS instructions, vmcnt(N) or expcnt(N)"
                               : "one such as depctr_va_vdst(N) or depctr_vm_vsrc(N)");
    if (kind == IMMEDIATE_DEPCTR && (*seen & counter->mask))
        return scan_refuse(scanner, name.start, "%s is given twice\nkeep one", counter->name);
    const unsigned greatest = counter_get(counter->mask, counter->mask);
    int64_t count = 0;
    if (!scan_require(scanner, '(') ||
        !(saturates ? scan_expression(scanner, &count)
                    : scan_bounded(scanner, counter->name, 0, greatest, &count)))
        return false;
    *value = counter_set(counter->mask, *value, (unsigned)MIN((uint64_t)count, greatest));
    *seen |= counter->mask;
    return scan_require(scanner, ')');
}

bool scan_counters(struct scanner *scanner, const struct target *target, enum immediate kind,
                   uint16_t *value) {
    if (!at_named_field(scanner)) {
        int64_t number = 0;
        const bool ok = kind == IMMEDIATE_WAITCNT
                            ? scan_expression(scanner, &number)
                            : scan_bounded(scanner, "the value", INT16_MIN, UINT16_MAX, &number);
        *value = (uint16_t)number;
        return ok;
    }
    unsigned bits = all_counters(target, counters_of(kind));
    unsigned seen = 0;
    do {
        if (!scan_counter(scanner, target, kind, &bits, &seen))
            return false;
    } while (scan_take(scanner, '&') || scan_take(scanner, ',') || !scan_at_end(scanner));
    *value = (uint16_t)bits;
    return true;
}

char *put_counters(char *out, const struct target *target, enum immediate kind, uint16_t value) {
    const unsigned all = all_counters(target, counters_of(kind));
    const char *const start = out;
    if (value & ~all) /* the names would lose these bits */
        return put_hex(out, value);
    for (const struct counter *counter = counters_of(kind); counter->name; counter++) {
        const bool waits = (value & counter->mask) != counter->mask;
        if (!target_in(target, counter->families) || (!waits && value != all))
            continue;
        out = put_string(put_string(put_string(out, out == start ? "" : " "), counter->name), "(");
        out = put_string(put_decimal(out, counter_get(counter->mask, value)), ")");
    }
    return out;
}

static const char *const delay_causes[] = {"NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",
                                           "VALU_DEP_3",    "VALU_DEP_4",    "TRANS32_DEP_1",
                                           "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                                           "SALU_CYCLE_1",  "SALU_CYCLE_2",  "SALU_CYCLE_3"};
static const char *const delay_skips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

static const struct delay_field {
    const char *name;
    unsigned shift, width;
    const char *const *values;
    size_t value_count;
} delay_fields[] = {
    {"instid0", 0, 4, delay_causes, COUNT_OF(delay_causes)},
    {"instskip", 4, 3, delay_skips, COUNT_OF(delay_skips)},
    {"instid1", 7, 9, delay_causes, COUNT_OF(delay_causes)},
};

static bool scan_delay_field(struct scanner *scanner, uint16_t *value) {
    for (const struct delay_field *field = delay_fields;
         field < delay_fields + COUNT_OF(delay_fields); field++) {
        if (!scan_word(scanner, field->name))
            continue;
        if (!scan_require(scanner, '('))
            return false;
        const struct text name = scan_name(scanner);
        for (size_t i = 0; i < field->value_count; i++) {
            if (text_compare(name, text_of(field->values[i])) == 0) {
                *value |= (uint16_t)(i << field->shift);
                return scan_require(scanner, ')');
            }
        }
        return scan_refuse(scanner, name.start, "%s has no value '" QUOTE "'\nuse one such as %s",
                           field->name, QUOTED(name), field->values[1]);
    }
    return scan_expected(scanner, "instid0, instskip or instid1");
}

bool scan_delay(struct scanner *scanner, uint16_t *value) {
    int64_t number = 0;
    *value = 0;
    if (!at_named_field(scanner)) {
        const bool ok = scan_expression(scanner, &number);
        *value = (uint16_t)number;
        return ok;
    }
    do {
        if (!scan_delay_field(scanner, value))
            return false;
    } while (scan_take(scanner, '|'));
    return true;
}

char *put_delay(char *out, uint16_t value) {
    char *const start = out;
    for (size_t i = 0; i < COUNT_OF(delay_fields); i++) {
        const struct delay_field *const field = &delay_fields[i];
        const unsigned index = field_get(value, field->shift, field->width);
        if (index >= field->value_count)
            return put_hex(start, value);
        if (index) {
            out = put_string(put_string(out, out == start ? "" : " | "), field->name);
            out = put_string(put_string(put_string(out, "("), field->values[index]), ")");
        }
    }
    return out == start ? put_string(out, "0") : out;
}

static uint8_t named_count(const struct target *target, const char *name, unsigned value) {
    return (uint8_t)counter_get(find_counter(target, wait_counters, text_of(name))->mask, value);
}

struct wait wait_of(const struct target *target, const struct insn *insn) {
    const uint32_t flags = insn->op->flags;
    if (insn->op->immediate == IMMEDIATE_WAITCNT) {
        if (target_in(target, FROM_GFX12)) /* where it ignores its operand and waits for all */
            return (struct wait){{0, 0, 0}};
        const uint8_t shared = named_count(target, "lgkmcnt", insn->immediate);
        return (struct wait){{shared, shared, named_count(target, "vmcnt", insn->immediate)}};
    }
    if (insn->operands[SLOT_SOURCE0].count && insn->operands[SLOT_SOURCE0].code != REG_NULL)
        return (struct wait){{NO_WAIT, NO_WAIT, NO_WAIT}}; /* a register adds to the count */
    const uint8_t count = insn->immediate & 63;
    const uint8_t loads = flags & WAITS_DS ? insn->immediate >> 8 & 63 : count;
    return (struct wait){{flags & WAITS_DS ? count : NO_WAIT,
                          flags & WAITS_SCALAR ? count : NO_WAIT,
                          flags & WAITS_LOADS ? loads : NO_WAIT}};
}

struct wait_text ds_wait_text(const struct target *target, unsigned left) {
    struct wait_text wait;
    if (target_in(target, FROM_GFX12))
        snprintf(wait.text, sizeof wait.text, "s_wait_dscnt %u", MIN(left, 62));
    else
        snprintf(wait.text, sizeof wait.text, "s_waitcnt lgkmcnt(%u)",
                 MIN(left, target_in(target, ANY_GFX9) ? 14U : 62U));
    return wait;
}
