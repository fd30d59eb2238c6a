/* Lane maps by DS instructions. */
#include "isa/counters.h"
#include "isa/swizzle.h"
#include "isa/symbolic/symbolic.h"
#include "map/shuffle_writers.h"
#include "model/lds/facts.h"

static bool swizzle_gives(const struct shuffle *shuffle, uint16_t offset) {
    uint8_t sources[32];
    swizzle_sources(offset, sources);
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (!shuffle_allows(shuffle, lane, (lane & 32) | sources[lane & 31]))
            return false;
    return true;
}

int32_t shuffle_swizzle_offset(const struct shuffle *shuffle) {
    int32_t found = NO_VALUE;
    if (!shuffle_stays_within(shuffle, 5, 0))
        return NO_VALUE;
    for (int32_t offset = 0; offset <= UINT16_MAX; offset++) {
        char text[SYMBOLIC_TEXT_SIZE];
        if (!swizzle_gives(shuffle, (uint16_t)offset))
            continue;
        symbolic_print(text, shuffle->isa.target, SYMBOLIC_SWIZZLE, (uint16_t)offset);
        if (!is_digit(text[0]))
            return offset;
        found = found == NO_VALUE ? offset : found;
    }
    return found;
}

bool write_swizzle(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    const int32_t offset = shuffle_swizzle_offset(shuffle);
    char macro[SYMBOLIC_TEXT_SIZE];
    if (offset == NO_VALUE)
        return false;
    *symbolic_print(macro, shuffle->isa.target, SYMBOLIC_SWIZZLE, (uint16_t)offset) = '\0';
    buffer_printf(body, "; the offset is 0x%04x (%d)\nds_swizzle_b32 v10, v%u offset:%s\n",
                  (unsigned)offset, offset, from, macro);
    return true;
}

/* The bits of a lane's number that a bpermute can choose. */
static unsigned bpermute_bits(struct isa isa) {
    return (unsigned)__builtin_ctz(ds_permute_span(isa));
}

bool write_bpermute(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    if (!shuffle_stays_within(shuffle, bpermute_bits(shuffle->isa), 0))
        return false;
    write_sources(shuffle, bpermute_bits(shuffle->isa), body);
    buffer_printf(body, "v_lshlrev_b32 v3, 2, v3\nds_bpermute_b32 v10, v3, v%u\n", from);
    return true;
}

/* Only for the maps that a bpermute cannot reach. */
bool write_through_lds(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    const bool is_gfx10 = target_in(shuffle->isa.target, ANY_GFX10);
    if (shuffle_stays_within(shuffle, bpermute_bits(shuffle->isa), 0))
        return false;
    buffer_puts(body,
                "; a bpermute stays within its half of the wave, so this takes 4 bytes of LDS "
                "a lane\n");
    write_sources(shuffle, 6, body);
    buffer_printf(body,
                  "v_and_b32 v3, 63, v3\n"
                  "v_and_or_b32 v3, v0, 0xffffffc0, v3\n"
                  "v_lshlrev_b32 v3, 2, v3\n"
                  "v_lshlrev_b32 v8, 2, v0\n"
                  "%s v8, v%u\n%s\n%s v10, v3\n",
                  is_gfx10 ? "ds_write_b32" : "ds_store_b32", from,
                  ds_wait_text(shuffle->isa.target, 0).text,
                  is_gfx10 ? "ds_read_b32" : "ds_load_b32");
    return true;
}
