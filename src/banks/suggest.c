#include "banks/suggest.h"

#include "map/formula.h"

enum { LONGEST_ROW = 16384, MOST_SHIFT = 12, MOST_MASK_BITS = 6 };

struct search {
    const struct lds_access *access;
    const struct phase_table *table;
    struct lds_layout *best;
    uint32_t unit; /* the bytes that must stay together */
    bool found;
};

static uint64_t moved(const struct lds_layout *layout, uint64_t address) {
    return layout->kind == LAYOUT_PADDED ? address + address / layout->pitch * layout->padding
                                         : address ^ (address >> layout->shift & layout->mask);
}

/* What a lane fetches lies at fixed distances from its address, so it must move as one. */
static bool moves_as_one(const struct lds_layout *layout, const struct lds_access *access,
                         uint64_t address) {
    const uint32_t last = opcode_access_size(access->insn.op) - 1;
    const uint64_t base = moved(layout, address);
    for (unsigned part = 0; part < access_parts(access); part++) {
        const uint64_t offset = insn_byte_offset(&access->insn, part);
        if (moved(layout, address + offset) != base + offset ||
            moved(layout, address + offset + last) != base + offset + last)
            return false;
    }
    return true;
}

static void try_layout(struct search *search, struct lds_layout layout) {
    struct lds_access access = *search->access;
    struct prediction prediction;
    for (unsigned lane = 0; lane < access.isa.wave; lane++) {
        if (access_has_lane(&access, lane) &&
            !moves_as_one(&layout, &access, access.addresses[lane]))
            return;
        access.addresses[lane] = (uint32_t)MIN(moved(&layout, access.addresses[lane]), UINT32_MAX);
    }
    const uint64_t reach = access_reach(&access);
    /* An access that already overflows LDS has had its warning. */
    const uint64_t room = access.isa.target->family->max_lds;
    if (access_misaligned_lane(&access) >= 0 || reach > INT32_MAX ||
        (reach > room && access_reach(search->access) <= room))
        return;
    predict(&access, search->table, &prediction);
    layout.cycles = prediction.cycles;
    layout.ways = prediction.ways;
    layout.reach = (uint32_t)reach;
    if (layout.cycles < search->best->cycles ||
        (search->found && layout.cycles == search->best->cycles && layout.kind == LAYOUT_PADDED &&
         layout.reach < search->best->reach)) {
        *search->best = layout;
        search->found = true;
    }
}

static void try_paddings(struct search *search, uint32_t pitch) {
    const uint32_t unit = search->unit;
    for (uint32_t padding = unit - pitch % unit; padding <= BANK_BYTES * search->table->banks;
         padding += unit)
        try_layout(search, (struct lds_layout){LAYOUT_PADDED, .pitch = pitch, .padding = padding});
}

/* The narrowest masks come first, and win a tie. */
static void try_swizzles(struct search *search) {
    const uint32_t span = BANK_BYTES * search->table->banks;
    for (unsigned bits = 1; bits <= MOST_MASK_BITS; bits++)
        for (uint32_t lowest = search->unit; lowest << bits <= span; lowest *= 2)
            for (uint32_t shift = 1; shift <= MOST_SHIFT; shift++)
                try_layout(search, (struct lds_layout){LAYOUT_SWIZZLED, .shift = shift,
                                                       .mask = (lowest << bits) - lowest});
}

bool suggest_layout(const struct lds_access *access, const struct phase_table *table,
                    enum layout_kind kind, uint32_t pitch, struct lds_layout *best) {
    struct search search = {access, table, best, access_pitch(access->insn.op)};
    struct prediction now;
    predict(access, table, &now);
    *best = (struct lds_layout){.cycles = now.cycles};
    if (kind == LAYOUT_SWIZZLED) {
        try_swizzles(&search);
        return search.found;
    }
    if (pitch)
        try_paddings(&search, pitch);
    const bool settled = search.found && best->ways == 1;
    for (uint32_t row = LONGEST_ROW; !settled && row >= search.unit; row /= 2)
        try_paddings(&search, row);
    return search.found;
}

void layout_write_general(const struct lds_layout *layout, const char *old, struct buffer *text) {
    if (layout->kind == LAYOUT_PADDED)
        buffer_printf(text, "%s + %s / %u * %u", old, old, layout->pitch, layout->padding);
    else
        buffer_printf(text, "%s ^ ((%s >> %u) & %#x)", old, old, layout->shift, layout->mask);
}

void layout_write(const struct lds_layout *layout, const struct lds_access *access, const char *old,
                  struct buffer *text) {
    int32_t addresses[MOST_LANES];
    char formula[FORMULA_SIZE];
    for (unsigned lane = 0; lane < access->isa.wave; lane++)
        addresses[lane] = access_has_lane(access, lane)
                              ? (int32_t)moved(layout, access->addresses[lane])
                              : NO_VALUE;
    if (formula_find((struct samples){addresses, access->isa.wave, 1}, formula, &text->failed) &&
        (layout->kind == LAYOUT_SWIZZLED || !strchr(formula, '^')))
        buffer_puts(text, formula);
    else
        layout_write_general(layout, old, text);
}
