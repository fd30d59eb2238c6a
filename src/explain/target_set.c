#include "explain/target_set.h"

const struct target *usual_target(void) {
    return first_target(targets_in(GFX11XX));
}

target_set targets_with(enum mnemonic mnemonic) {
    target_set set = 0;
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (!target->generic && opcode_find(target, mnemonic))
            set |= target_bit(target);
    return set;
}

target_set targets_in(unsigned families) {
    target_set set = 0;
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (!target->generic && target_in(target, families))
            set |= target_bit(target);
    return set;
}

/* Takes the first generation or run of targets off the set. A run stays within its generation. */
static void put_first_part(target_set *set, struct buffer *out) {
    static const struct {
        char name[8];
        unsigned families;
    } generations[] = {{"gfx9", ANY_GFX9},
                       {"gfx10", ANY_GFX10},
                       {"gfx11", GFX11XX},
                       {"gfx120x", GFX120X},
                       {"gfx125x", GFX125X}};
    const struct target *const first = first_target(*set);
    const struct target *last = first;
    size_t index = 0;
    while (!target_in(first, generations[index].families))
        index++;
    const target_set whole = targets_in(generations[index].families);
    if ((*set & whole) == whole) {
        buffer_puts(out, generations[index].name);
        *set &= ~whole;
        return;
    }
    for (*set &= ~target_bit(first); *set & whole & target_bit(last) << 1;
         *set &= ~target_bit(last))
        last++;
    buffer_puts(out, first->name);
    if (last > first)
        buffer_printf(out, "%s%s", last == first + 1 ? ", " : "-", last->name);
}

void target_set_format(target_set set, struct buffer *out) {
    if (set == targets_in(EVERY_FAMILY)) {
        buffer_puts(out, "all targets");
        return;
    }
    while (set) {
        put_first_part(&set, out);
        buffer_puts(out, set ? ", " : "");
    }
}
