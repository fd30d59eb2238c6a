#include "matrix/transpose.h"

static const struct transposing_load loads[] = {
    {GFX950, 4, 8, "ds_read_b64_tr_b4"}, {GFX950, 6, 12, "ds_read_b96_tr_b6"},
    {GFX950, 8, 8, "ds_read_b64_tr_b8"}, {GFX950, 16, 8, "ds_read_b64_tr_b16"},
    {GFX125X, 4, 8, "ds_load_tr4_b64"},  {GFX125X, 6, 12, "ds_load_tr6_b96"},
    {GFX125X, 8, 8, "ds_load_tr8_b64"},  {GFX125X, 16, 16, "ds_load_tr16_b128"},
};

const struct transposing_load *transposing_load(const struct target *target, unsigned bits) {
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        if (target_in(target, loads[i].family) && loads[i].bits == bits)
            return &loads[i];
    return NULL;
}

/* Source: AMD's emulator rocjitsu. */
unsigned transposed_lane(const struct target *target, unsigned bits, unsigned lane, unsigned n) {
    const unsigned sixteen = lane & ~15U;
    if (target_in(target, GFX950))
        return sixteen + (bits == 16  ? 4 * n + (lane >> 2 & 3)
                          : bits == 8 ? 2 * n + (lane >> 3 & 1)
                                      : n);
    switch (bits) {
    case 16: return (lane & ~7U) + n;
    case 8: return sixteen + 4 * (lane >> 3 & 1) + (n & 3) + 8 * (n >> 2);
    case 6: return 4 * (lane >> 4) + (n & 3) + 8 * (n >> 2);
    default: return 8 * (lane >> 4) + (n & 7) + 16 * (n >> 3);
    }
}
