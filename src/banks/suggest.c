#include "banks/suggest.h"

#include <stdio.h>

enum { LONGEST_ROW = 16384, MOST_SHIFT = 12, MOST_MASK_BITS = 6, MOST_PITCHES = 32 };

/* How many of the best swizzles are extended by another term. */
enum { LEADERS = 6 };

struct search {
    const struct tile *tile;
    uint32_t unit;         /* the bytes that must stay together */
    uint32_t span;         /* the bytes after which the banks repeat */
    uint64_t reach;        /* of the tile as it is */
    unsigned cycles;       /* likewise */
    unsigned least_cycles; /* with no conflict left */
    bool guards_fill;
    struct tile_access fill; /* the first of the stores that fill the tile */
    unsigned fill_cycles;
};

/* The best layouts so far, in order. */
struct ranking {
    struct lds_layout layouts[LEADERS];
    unsigned count;
};

static uint64_t moved(const struct lds_layout *layout, uint64_t address) {
    if (layout->kind == LAYOUT_PADDED)
        return address + address / layout->pitch * layout->padding;
    uint64_t result = address;
    for (unsigned i = 0; i < layout->term_count; i++)
        result ^= address >> layout->terms[i].shift & layout->terms[i].mask;
    return result;
}

bool layout_apply(const struct lds_layout *layout, struct lds_access *access) {
    const uint32_t last = access_size(access) - 1;
    const unsigned parts = access_parts(access);
    const uint32_t offsets[] = {access_offset(access, 0), access_offset(access, parts - 1)};
    for (unsigned lane = 0; lane < access->isa.wave; lane++) {
        if (!access_has_lane(access, lane))
            continue;
        const uint64_t address = access->addresses[lane];
        const uint64_t base = moved(layout, address);
        /* What a lane fetches lies at fixed distances from its address, so it must move as one. */
        for (unsigned part = 0; part < parts; part++) {
            const uint64_t offset = offsets[part];
            if ((offset && moved(layout, address + offset) != base + offset) ||
                moved(layout, address + offset + last) != base + offset + last)
                return false;
        }
        access->addresses[lane] = (uint32_t)MIN(base, UINT32_MAX);
    }
    return access_misaligned_lane(access) < 0;
}

/* A swizzle moves bytes only within the aligned blocks that its masks span. */
static uint64_t moved_end(const struct lds_layout *layout, uint64_t end) {
    if (layout->kind == LAYOUT_PADDED)
        return end ? moved(layout, end - 1) + 1 : 0;
    uint64_t block = 1;
    for (unsigned i = 0; i < layout->term_count; i++)
        while (block <= layout->terms[i].mask)
            block *= 2;
    return (end + block - 1) / block * block;
}

/* Fills in the layout's cost. False if it cannot be used, or takes more than `most` cycles. */
static bool price(const struct search *search, struct lds_layout *layout, unsigned most) {
    uint64_t reach = moved_end(layout, search->tile->end);
    layout->cycles = layout->ways = 0;
    for (size_t i = 0; i < search->tile->count; i++) {
        struct lds_access access = search->tile->accesses[i].access;
        struct prediction prediction;
        if (!layout_apply(layout, &access))
            return false;
        predict(&access, &search->tile->accesses[i].basis.table, &prediction);
        layout->cycles += prediction.cycles;
        layout->ways = MAX(layout->ways, prediction.ways);
        reach = MAX(reach, access_reach(&access));
        if (layout->cycles > most)
            return false;
    }
    /* A tile that already overflows LDS has had its warning. */
    const uint64_t room = search->tile->accesses->access.isa.target->family->max_lds;
    layout->reach = (uint32_t)reach;
    return reach <= INT32_MAX && (reach <= room || search->reach > room);
}

static bool spoils_fill(const struct search *search, const struct lds_layout *layout) {
    const struct lds_access *const first = &search->fill.access;
    if (!search->guards_fill)
        return false;
    const uint32_t end = (uint32_t)MIN(search->reach, first->isa.target->family->max_lds);
    for (uint32_t start = 0; start < end; start += first->isa.wave * search->unit) {
        struct lds_access store = *first;
        struct prediction prediction;
        for (unsigned lane = 0; lane < store.isa.wave; lane++)
            store.addresses[lane] += start;
        if (!layout_apply(layout, &store))
            return true;
        predict(&store, &search->fill.basis.table, &prediction);
        if (prediction.cycles > search->fill_cycles)
            return true;
    }
    return false;
}

/* Paddings that take the same time differ in the LDS that they waste. */
static bool beats(const struct lds_layout *a, const struct lds_layout *b) {
    if (a->cycles != b->cycles)
        return a->cycles < b->cycles;
    return a->kind == LAYOUT_PADDED && a->reach < b->reach;
}

/* Keeps the `places` best. The layout that was tried first wins a tie. */
static void try_layout(const struct search *search, struct lds_layout layout,
                       struct ranking *ranking, unsigned places) {
    const bool is_full = ranking->count == places;
    const struct lds_layout *const last = &ranking->layouts[places - 1];
    if (!price(search, &layout, is_full ? last->cycles : search->cycles - 1) ||
        (is_full && !beats(&layout, last)) || spoils_fill(search, &layout))
        return;
    unsigned place = is_full ? places - 1 : ranking->count++;
    for (; place && beats(&layout, &ranking->layouts[place - 1]); place--)
        ranking->layouts[place] = ranking->layouts[place - 1];
    ranking->layouts[place] = layout;
}

static void try_paddings(const struct search *search, uint32_t pitch, struct ranking *ranking) {
    const uint32_t unit = search->unit;
    for (uint32_t padding = unit - pitch % unit; padding <= search->span; padding += unit)
        try_layout(search, (struct lds_layout){LAYOUT_PADDED, .pitch = pitch, .padding = padding},
                   ranking, 1);
}

/* The rows that the addresses hint at: the steps from lane 0 to lanes 1, 2, 4 and so on. Powers of
 * two are left out, since all of those are tried. */
static unsigned guess_pitches(const struct tile *tile, uint32_t pitches[MOST_PITCHES]) {
    unsigned count = 0;
    for (size_t i = 0; i < tile->count; i++) {
        const struct lds_access *const access = &tile->accesses[i].access;
        for (unsigned lane = 1; lane < access->isa.wave && count < MOST_PITCHES; lane *= 2) {
            if (!access_has_lane(access, lane) || access->addresses[lane] <= access->addresses[0])
                continue;
            const uint32_t step = access->addresses[lane] - access->addresses[0];
            bool is_new = __builtin_popcount(step) > 1 && step != tile->pitch;
            for (unsigned known = 0; known < count; known++)
                is_new &= pitches[known] != step;
            if (is_new)
                pitches[count++] = step;
        }
    }
    return count;
}

static bool find_padding(const struct search *search, struct lds_layout *best) {
    struct ranking ranking = {0};
    uint32_t pitches[MOST_PITCHES];
    if (search->tile->pitch)
        try_paddings(search, search->tile->pitch, &ranking);
    if (!ranking.count || ranking.layouts[0].ways > 1) {
        const unsigned count = guess_pitches(search->tile, pitches);
        for (unsigned i = 0; i < count; i++)
            try_paddings(search, pitches[i], &ranking);
        for (uint32_t row = LONGEST_ROW; row >= search->unit; row /= 2)
            try_paddings(search, row, &ranking);
    }
    *best = ranking.layouts[0];
    return ranking.count;
}

/* Tries the swizzle with each further term. The narrowest masks come first, and so win a tie. */
static void try_terms(const struct search *search, struct lds_layout layout,
                      struct ranking *ranking) {
    struct xor_term *const term = &layout.terms[layout.term_count++];
    for (unsigned bits = 1; bits <= MOST_MASK_BITS; bits++) {
        for (uint32_t lowest = search->unit; lowest << bits <= search->span; lowest *= 2) {
            for (uint32_t shift = 1; shift <= MOST_SHIFT; shift++) {
                *term = (struct xor_term){shift, (lowest << bits) - lowest};
                try_layout(search, layout, ranking, LEADERS);
            }
        }
    }
}

/* Each term costs instructions, so another is added only where it saves cycles. */
static bool find_swizzle(const struct search *search, struct lds_layout *best) {
    *best = (struct lds_layout){LAYOUT_SWIZZLED, .cycles = search->cycles};
    struct ranking leaders = {{*best}, 1};
    for (unsigned terms = 1; terms <= MOST_XOR_TERMS && best->cycles > search->least_cycles;
         terms++) {
        struct ranking next = {0};
        for (unsigned i = 0; i < leaders.count; i++)
            try_terms(search, leaders.layouts[i], &next);
        if (next.count && next.layouts[0].cycles < best->cycles)
            *best = next.layouts[0];
        leaders = next;
    }
    return best->term_count;
}

bool tile_assumes_fill(const struct tile *tile) {
    for (size_t i = 0; tile->count > 1 && i < tile->count; i++)
        if (access_stores(&tile->accesses[i].access))
            return false;
    return true;
}

/* The store is as wide as the widest access. False if no table covers it. */
static bool prepare_fill(struct search *search, uint32_t width) {
    struct tile_access *const fill = &search->fill;
    struct prediction prediction;
    cop_message error;
    char name[24];
    fill->access.isa = search->tile->accesses->access.isa;
    fill->access.active = low_bits(fill->access.isa.wave);
    for (unsigned lane = 0; lane < fill->access.isa.wave; lane++)
        fill->access.addresses[lane] = lane * search->unit;
    snprintf(name, sizeof name, "ds_write_b%u", 8 * width);
    if (!access_parse_insn(&fill->access, name, &error) ||
        !access_choose_basis(&fill->access, search->tile->from, &fill->basis, &error))
        return false;
    predict(&fill->access, &fill->basis.table, &prediction);
    search->fill_cycles = prediction.cycles;
    return true;
}

unsigned suggest_layouts(const struct tile *tile, struct lds_layout best[LAYOUT_KINDS]) {
    struct search search = {tile};
    uint32_t width = BANK_BYTES;
    for (size_t i = 0; i < tile->count; i++) {
        const struct tile_access *const each = &tile->accesses[i];
        struct prediction now;
        predict(&each->access, &each->basis.table, &now);
        search.cycles += now.cycles;
        search.least_cycles += now.phase_count;
        search.span = MAX(search.span, BANK_BYTES * now.banks);
        search.reach = MAX(search.reach, access_reach(&each->access));
        width = MAX(width, access_size(&each->access));
    }
    if (search.cycles == search.least_cycles)
        return 0;
    search.unit = ds_alignment(width);
    search.guards_fill = tile_assumes_fill(tile) && prepare_fill(&search, width);
    unsigned count = find_padding(&search, &best[0]);
    count += find_swizzle(&search, &best[count]);
    if (count == 2 && best[1].cycles < best[0].cycles) {
        const struct lds_layout slower = best[0];
        best[0] = best[1];
        best[1] = slower;
    }
    return count;
}

void layout_write_general(const struct lds_layout *layout, const char *old, struct buffer *text) {
    buffer_puts(text, old);
    if (layout->kind == LAYOUT_PADDED)
        buffer_printf(text, " + %s / %u * %u", old, layout->pitch, layout->padding);
    for (unsigned i = 0; i < layout->term_count; i++)
        buffer_printf(text, " ^ ((%s >> %u) & %#x)", old, layout->terms[i].shift,
                      layout->terms[i].mask);
}

void layout_write(const struct lds_layout *layout, const struct lds_access *access, const char *old,
                  struct buffer *text) {
    struct lds_access laid_out = *access;
    char formula[FORMULA_SIZE];
    layout_apply(layout, &laid_out);
    if (access_find_formula(&laid_out, formula, &text->failed) &&
        (layout->kind == LAYOUT_SWIZZLED || !strchr(formula, '^')))
        buffer_puts(text, formula);
    else
        layout_write_general(layout, old, text);
}
