#include "banks/phases.h"

#include "isa/renaming.h"
#include "model/meaning.h"

const struct opcode *ds_opcode_named(const struct target *target, struct text name) {
    const struct opcode *const op = opcode_named_anywhere(name);
    return op && opcode_unit(op) == UNIT_LDS ? opcode_find(target, op->mnemonic) : NULL;
}

bool opcode_uses_banks(const struct opcode *op) {
    const enum action action = meaning_of(op)->action;
    return action == ACTION_DS_LOAD || action == ACTION_DS_STORE || action == ACTION_DS_TRANSPOSE ||
           action == ACTION_DS_ATOMIC;
}

/* The family whose LDS is taken to be most like this one's, among those with published tables. */
static unsigned relative_of(const struct target *target) {
    if (target_in(target, GFX900 | GFX908 | GFX90A))
        return GFX942;
    return target_in(target, ANY_GFX10) ? GFX11XX : target->family->bit;
}

static unsigned served_size(const struct opcode *op) {
    return MAX(opcode_behaviour(op)->bytes, BANK_BYTES);
}

/* How well a table suits an access; 0 if not at all. */
static unsigned likeness(const struct phase_table *table, struct isa isa, const struct opcode *op) {
    const unsigned size = served_size(op);
    const unsigned table_size = served_size(table->op);
    const bool same_family = table->isa.target->family == isa.target->family;
    if (!opcode_uses_banks(table->op) ||
        (!same_family && !target_in(table->isa.target, relative_of(isa.target))) ||
        (size != table_size && !(size == 12 && table_size == 16)) || table->isa.wave > isa.wave)
        return 0;
    const bool stores = opcode_has(op, STORES);
    const bool traits[] = {same_family,
                           size == table_size,
                           table->op->mnemonic == op->mnemonic,
                           stores == opcode_has(table->op, STORES),
                           table->isa.wave == isa.wave,
                           table->isa.target == isa.target};
    unsigned score = 1;
    for (size_t i = 0; i < COUNT_OF(traits); i++) /* the weightiest first */
        score = 2 * score + traits[i];
    return score;
}

bool basis_choose(struct basis *basis, struct isa isa, const struct opcode *op,
                  const struct phase_table *tables, size_t count, cop_message *error) {
    unsigned best = 0;
    for (size_t i = 0; i < (tables ? count : published_count); i++) {
        struct phase_table table;
        if (tables)
            table = tables[i];
        else
            published_table(i, &table);
        if (likeness(&table, isa, op) <= best)
            continue;
        best = likeness(&table, isa, op);
        *basis = (struct basis){table, table.op != op || table.isa.target != isa.target ||
                                           table.isa.wave != isa.wave};
    }
    return best || refuse(error,
                          "%s has no table of phases for %s on %s in wave%u, and none to "
                          "extrapolate from\non such a GPU, 'cop banks --discover' writes one for "
                          "--phases FILE",
                          tables ? "the file" : "cop", opcode_name(op), isa.target->name, isa.wave);
}

struct lane_range lanes_take_range(uint64_t *lanes) {
    const unsigned first = (unsigned)__builtin_ctzll(*lanes);
    unsigned last = first;
    while (last + 1 < MAX_LANES && *lanes >> (last + 1) & 1)
        last++;
    *lanes &= ~low_bits(last + 1);
    return (struct lane_range){first, last};
}

void put_ranges(struct buffer *text, uint64_t lanes) {
    while (lanes) {
        const struct lane_range range = lanes_take_range(&lanes);
        buffer_printf(text, "%u", range.first);
        if (range.last > range.first)
            buffer_printf(text, "-%u", range.last);
        buffer_puts(text, lanes ? ", " : "");
    }
}

void banks_put_basis(const struct basis *basis, struct buffer *text) {
    const struct phase_table *const table = &basis->table;
    buffer_printf(text, "%s%s %s, wave%u", basis->extrapolated ? "extrapolated from " : "",
                  table->isa.target->name, opcode_name(table->op), table->isa.wave);
}
