#include "banks/cost.h"

#include <inttypes.h>

struct tile_cost tile_cost(const struct tile *tile) {
    struct tile_cost total = {0};
    for (size_t i = 0; i < tile->count; i++) {
        struct prediction prediction;
        predict(&tile->accesses[i].access, &tile->accesses[i].basis.table, &prediction);
        total.cycles += prediction.cycles;
        total.ways = MAX(total.ways, prediction.ways);
    }
    return total;
}

void tile_put_bases(const struct tile *tile, struct buffer *text) {
    for (size_t i = 0; i < tile->count; i++) {
        const struct basis *const basis = &tile->accesses[i].basis;
        bool is_new = true;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= !basis_equal(basis, &tile->accesses[earlier].basis);
        if (!is_new)
            continue;
        buffer_puts(text, i ? "; " : "");
        banks_put_basis(basis, text);
    }
}

void access_find_doubts(const struct lds_access *access, struct messages *warnings) {
    const struct target *const target = access->isa.target;
    const int lane = access_misaligned_lane(access);
    if (lane >= 0)
        messages_add(warnings, 0, 0,
                     "the address of lane %d is not a multiple of %u, and the tables are for "
                     "aligned accesses\nalign it; a GPU may be slower than predicted, or fault",
                     lane, access_alignment(access->insn.op));
    if (access_reach(access) > target->family->max_lds)
        messages_add(warnings, 0, 0,
                     "the access reaches byte %" PRIu64 ", beyond the %u bytes of LDS that %s "
                     "has\ncheck the addresses",
                     access_reach(access) - 1, target->family->max_lds, target->name);
}

bool access_check_movable(const struct lds_access *access, cop_message *error) {
    return !access_adds_lane(access) || refuse(error,
                                               "%s has no address that a layout could move\nuse "
                                               "the instruction that takes an address",
                                               access_name(access));
}
