/* Lane maps by the permlanes and by v_readlane_b32. */
#include "isa/permlane.h"
#include "map/shuffle_writers.h"

/* "" if every lane reads its own row of 16, "x" if the neighbouring row, and otherwise NULL. */
static const char *row_infix(const struct shuffle *shuffle) {
    return shuffle_stays_within(shuffle, 4, 0)    ? ""
           : shuffle_stays_within(shuffle, 4, 16) ? "x"
                                                  : NULL;
}

/* An instruction has room for one literal, so the other half of the pattern goes in an SGPR. */
bool write_permlane16(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    const char *const infix = row_infix(shuffle);
    uint64_t pattern;
    if (!target_in(shuffle->isa.target, FROM_GFX10) || !infix ||
        !shuffle_find_pattern(shuffle, 4, &pattern))
        return false;
    buffer_printf(body, "s_mov_b32 s16, 0x%08x\nv_permlane%s16_b32 v10, v%u, s16, 0x%08x\n",
                  (uint32_t)pattern, infix, from, (uint32_t)(pattern >> 32));
    return true;
}

bool write_permlane_variable(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    const char *const infix = row_infix(shuffle);
    if (!target_in(shuffle->isa.target, FROM_GFX12) || !infix)
        return false;
    write_sources(shuffle, 4, body);
    buffer_printf(body, "v_permlane%s16_var_b32 v10, v%u, v3\n", infix, from);
    return true;
}

static bool group_move_gives(const struct shuffle *shuffle, enum group_move move, unsigned amount,
                             unsigned width) {
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (!shuffle_allows(shuffle, lane, group_move_source(move, lane, amount, width)))
            return false;
    return true;
}

bool write_permlane_group(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    static const struct {
        enum group_move move;
        char name[6];
    } moves[] = {
        {GROUP_XOR, "xor"}, {GROUP_BROADCAST, "bcast"}, {GROUP_UP, "up"}, {GROUP_DOWN, "down"}};
    if (!target_in(shuffle->isa.target, GFX125X))
        return false;
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        for (unsigned width = 32; width > 1; width /= 2) {
            for (unsigned amount = 0; amount < width; amount++) {
                if (!group_move_gives(shuffle, moves[i].move, amount, width))
                    continue;
                buffer_printf(body, "v_permlane_%s_b32 v10, v%u, %u, %u\n", moves[i].name, from,
                              amount, width);
                return true;
            }
        }
    }
    return false;
}

/* The rows of 16 lanes in which every lane may read `(lane & ~distance) + offset`, a bit each. */
static unsigned rows_reading(const struct shuffle *shuffle, unsigned distance, unsigned offset) {
    unsigned rows = 0xf;
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (!shuffle_allows(shuffle, lane, (lane & ~distance) + offset))
            rows &= ~(1U << lane / 16);
    return rows;
}

/* A swap between two copies leaves the lower lanes' data all over the first, and the upper lanes'
 * all over the second. A masked move then takes each row from the right one. */
bool write_permlane_swap(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    for (unsigned distance = 16; target_in(shuffle->isa.target, GFX950) && distance <= 32;
         distance *= 2) {
        const unsigned lower = rows_reading(shuffle, distance, 0);
        const unsigned upper = rows_reading(shuffle, distance, distance);
        const bool swaps_roles = upper == 0xf;
        if ((lower | upper) != 0xf)
            continue;
        buffer_printf(body,
                      "v_mov_b32 v8, v%u\nv_mov_b32 v10, v%u\ns_nop 1\nv_permlane%u_swap_b32 %s\n",
                      from, from, distance, swaps_roles ? "v8, v10" : "v10, v8");
        if (!swaps_roles && lower != 0xf)
            buffer_printf(body,
                          "s_nop 1\nv_mov_b32_dpp v10, v8 quad_perm:[0,1,2,3] row_mask:%#x "
                          "bank_mask:0xf\n",
                          ~lower & 0xf);
        return true;
    }
    return false;
}

bool write_readlane(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    int32_t source = 0;
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        source = MAX(source, shuffle->sources[lane]);
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (!shuffle_allows(shuffle, lane, (unsigned)source))
            return false;
    buffer_printf(body, "v_readlane_b32 s16, v%u, %d\n%sv_mov_b32 v10, s16\n", from, source,
                  target_in(shuffle->isa.target, GFX942 | GFX950) ? "s_nop 1\n" : "");
    return true;
}
