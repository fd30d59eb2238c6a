/* Lane maps by DPP and DPP8. */
#include "isa/dpp.h"
#include "isa/symbolic/symbolic.h"
#include "map/shuffle_writers.h"

enum { ALL = 0xf };

/* A v_mov_b32 with DPP. A row is 16 lanes, and a bank 4 lanes of each row. */
struct dpp_move {
    unsigned control, row_mask, bank_mask;
};

/* The lanes that a control serves as the map wants, and those that it would spoil. A lane without a
 * source keeps its value, and is in neither set. */
struct dpp_effect {
    uint64_t right, wrong;
};

static struct dpp_effect effect_of(const struct shuffle *shuffle, unsigned control) {
    struct dpp_effect effect = {0};
    char text[SYMBOLIC_TEXT_SIZE];
    if (!symbolic_print(text, shuffle->isa.target, SYMBOLIC_DPP_CONTROL, control))
        return effect;
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++) {
        const int source = dpp_source(control, lane);
        if (shuffle_allows(shuffle, lane, (unsigned)source))
            effect.right |= UINT64_C(1) << lane;
        else if (source != DPP_NO_SOURCE)
            effect.wrong |= UINT64_C(1) << lane;
    }
    return effect;
}

static uint64_t enabled_lanes(struct dpp_move move) {
    uint64_t lanes = 0;
    for (unsigned quad = 0; quad < 16; quad++)
        if (move.row_mask >> quad / 4 & move.bank_mask >> quad % 4 & 1)
            lanes |= (uint64_t)ALL << 4 * quad;
    return lanes;
}

static void put_move(const struct shuffle *shuffle, struct dpp_move move, unsigned from,
                     struct buffer *body) {
    char control[SYMBOLIC_TEXT_SIZE];
    *symbolic_print(control, shuffle->isa.target, SYMBOLIC_DPP_CONTROL, move.control) = '\0';
    buffer_printf(body, "v_mov_b32_dpp v10, v%u %s row_mask:%#x bank_mask:%#x\n", from, control,
                  move.row_mask, move.bank_mask);
}

bool write_move(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    if (!shuffle_stays_within(shuffle, 0, 0))
        return false;
    buffer_printf(body, "v_mov_b32 v10, v%u\n", from);
    return true;
}

bool write_dpp(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    for (unsigned control = 0; control < DPP_CONTROLS; control++) {
        if (effect_of(shuffle, control).right == low_bits(shuffle->isa.wave)) {
            put_move(shuffle, (struct dpp_move){control, ALL, ALL}, from, body);
            return true;
        }
    }
    return false;
}

/* Finds a move that serves the `missing` lanes and spoils no other. Its masks are the smallest that
 * cover them. */
static bool find_mend(const struct dpp_effect *effects, uint64_t missing, struct dpp_move *mend) {
    *mend = (struct dpp_move){0};
    for (unsigned quad = 0; quad < 16; quad++) {
        if (missing >> 4 * quad & ALL) {
            mend->row_mask |= 1U << quad / 4;
            mend->bank_mask |= 1U << quad % 4;
        }
    }
    const uint64_t enabled = enabled_lanes(*mend);
    for (; missing && mend->control < DPP_CONTROLS; mend->control++)
        if (!(missing & ~effects[mend->control].right) && !(enabled & effects[mend->control].wrong))
            return true;
    return false;
}

/* One move for all lanes, and a second under masks for those that it gets wrong. A plain copy is
 * tried as the first before any other. */
bool write_dpp_pair(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    struct dpp_effect effects[DPP_CONTROLS];
    struct dpp_move mend;
    for (unsigned control = 0; control < DPP_CONTROLS; control++)
        effects[control] = effect_of(shuffle, control);
    for (unsigned i = 0; i < DPP_CONTROLS; i++) {
        const unsigned first = (DPP_IDENTITY + i) % DPP_CONTROLS;
        if ((i && !effects[first].right) ||
            !find_mend(effects, low_bits(shuffle->isa.wave) & ~effects[first].right, &mend))
            continue;
        if (first == DPP_IDENTITY)
            buffer_printf(body, "v_mov_b32 v10, v%u\n", from);
        else
            put_move(shuffle, (struct dpp_move){first, ALL, ALL}, from, body);
        /* The second move reads v10 too, which on gfx9 needs two wait states. */
        buffer_puts(body, target_in(shuffle->isa.target, ANY_GFX9) ? "s_nop 1\n" : "");
        put_move(shuffle, mend, from, body);
        return true;
    }
    return false;
}

bool write_dpp8(const struct shuffle *shuffle, unsigned from, struct buffer *body) {
    char lanes[SYMBOLIC_TEXT_SIZE];
    uint64_t pattern;
    if (target_in(shuffle->isa.target, ANY_GFX9) || !shuffle_stays_within(shuffle, 3, 0) ||
        !shuffle_find_pattern(shuffle, 3, &pattern))
        return false;
    *symbolic_print(lanes, shuffle->isa.target, SYMBOLIC_DPP8, (uint32_t)pattern) = '\0';
    buffer_printf(body, "v_mov_b32_dpp v10, v%u dpp8:%s\n", from, lanes);
    return true;
}
