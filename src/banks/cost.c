#include "banks/cost.h"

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
