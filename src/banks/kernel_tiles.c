/* Sorting a kernel's accesses into tiles, for the search of layouts. */
#include "banks/kernel.h"

/* An unrolled loop repeats an access at many rows, and a few of them stand for the rest. */
enum { MOST_REPEATS = 4 };

static bool is_placed(const struct kernel_access *access) {
    return access->verdict == VERDICT_PREDICTED && access->lowest <= access->highest &&
           !access_adds_lane(&access->worst.access);
}

/* False if no access starts at or after `start`. */
static bool find_extent(const struct kernel_banks *banks, uint32_t start, uint32_t *lowest,
                        uint32_t *highest) {
    *lowest = UINT32_MAX;
    for (size_t i = 0; i < kernel_banks_count(banks); i++)
        if (is_placed(kernel_banks_at(banks, i)) && kernel_banks_at(banks, i)->lowest >= start)
            *lowest = MIN(*lowest, kernel_banks_at(banks, i)->lowest);
    *highest = *lowest;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < kernel_banks_count(banks); i++) {
            const struct kernel_access *const access = kernel_banks_at(banks, i);
            if (is_placed(access) && access->lowest <= *highest && access->highest > *highest) {
                *highest = access->highest;
                has_grown = true;
            }
        }
    }
    return *lowest != UINT32_MAX;
}

/* One address of an access, as an access without an offset. */
static bool take_part(const struct lds_access *whole, unsigned part, struct phase_tables from,
                      struct tile_access *single) {
    static const char *const names[2][2] = {{"ds_read_b32", "ds_read_b64"},
                                            {"ds_write_b32", "ds_write_b64"}};
    const char *const name = access_parts(whole) == 1
                                 ? access_name(whole)
                                 : names[access_stores(whole)][access_size(whole) == 8];
    cop_message ignored;
    single->access = *whole;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        const uint32_t byte = whole->addresses[lane] + access_offset(whole, part);
        single->access.addresses[lane] = byte;
        if (byte >= whole->isa.target->family->max_lds)
            single->access.active &= ~(UINT64_C(1) << lane);
    }
    return single->access.active && access_parse_insn(&single->access, name, &ignored) &&
           access_choose_basis(&single->access, from, &single->basis, &ignored);
}

static bool is_worth_adding(const struct tile_access *accesses, size_t count) {
    const struct lds_access *const added = &accesses[count].access;
    const unsigned first = (unsigned)__builtin_ctzll(added->active);
    unsigned repeats = 0;
    for (size_t i = 0; i < count; i++) {
        const struct lds_access *const other = &accesses[i].access;
        if (other->insn.op == added->insn.op && other->active == added->active &&
            addresses_move_alike(added->addresses, other->addresses, added->active))
            repeats += added->addresses[first] == other->addresses[first] ? MOST_REPEATS : 1;
    }
    return repeats < MOST_REPEATS;
}

size_t kernel_banks_next_tile(const struct kernel_banks *banks, struct phase_tables from,
                              uint32_t *start, struct tile_access accesses[LIMIT_ACCESSES]) {
    size_t count = 0;
    for (uint32_t lowest, highest; !count && find_extent(banks, *start, &lowest, &highest);) {
        *start = highest + 1;
        for (size_t i = 0; i < kernel_banks_count(banks); i++) {
            const struct kernel_access *const access = kernel_banks_at(banks, i);
            const struct lds_access *const whole = &access->worst.access;
            if (!is_placed(access) || access->lowest < lowest || access->highest > highest)
                continue;
            for (unsigned part = 0; part < access_parts(whole) && count < LIMIT_ACCESSES; part++)
                count += take_part(whole, part, from, &accesses[count]) &&
                         is_worth_adding(accesses, count);
        }
    }
    return count;
}
