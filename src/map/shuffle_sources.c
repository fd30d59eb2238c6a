/* The shape of a map's sources, and the instructions that compute them. */
#include "map/shuffle_writers.h"

bool shuffle_stays_within(const struct shuffle *shuffle, unsigned bits, unsigned flips) {
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (shuffle->sources[lane] != NO_VALUE &&
            ((unsigned)shuffle->sources[lane] ^ lane ^ flips) >> bits)
            return false;
    return true;
}

bool shuffle_find_pattern(const struct shuffle *shuffle, unsigned bits, uint64_t *pattern) {
    const unsigned size = 1U << bits;
    *pattern = 0;
    for (unsigned first = 0; first < size; first++) {
        int32_t source = NO_VALUE;
        for (unsigned lane = first; lane < shuffle->isa.wave; lane += size) {
            if (shuffle->sources[lane] == NO_VALUE)
                continue;
            if (source != NO_VALUE && source != shuffle->sources[lane] % (int32_t)size)
                return false;
            source = shuffle->sources[lane] % (int32_t)size;
        }
        *pattern |= (uint64_t)(source == NO_VALUE ? first : (unsigned)source) << bits * first;
    }
    return true;
}

enum arithmetic {
    LANE_XOR,
    LANE_ADD,
    LANE_SUBTRACT,
    LANE_MULTIPLY,
    LANE_SHIFT,
    LANE_CONSTANT,
    ARITHMETIC_KINDS
};

/* Whether one instruction gives the low bits of each source from the lane and a constant. */
static bool arithmetic_gives(const struct shuffle *shuffle, enum arithmetic arithmetic, unsigned k,
                             unsigned mask) {
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++) {
        const unsigned results[ARITHMETIC_KINDS] = {lane ^ k, lane + k,      k - lane,
                                                    lane * k, lane >> k % 8, k};
        if (shuffle->sources[lane] != NO_VALUE &&
            (results[arithmetic] ^ (unsigned)shuffle->sources[lane]) & mask)
            return false;
    }
    return true;
}

static bool write_arithmetic(const struct shuffle *shuffle, unsigned bits, struct buffer *body) {
    const bool is_gfx9 = target_in(shuffle->isa.target, ANY_GFX9);
    const char *const names[ARITHMETIC_KINDS] = {"v_xor_b32",
                                                 is_gfx9 ? "v_add_u32" : "v_add_nc_u32",
                                                 is_gfx9 ? "v_sub_u32" : "v_sub_nc_u32",
                                                 "v_mul_u32_u24",
                                                 "v_lshrrev_b32",
                                                 "v_mov_b32"};
    for (enum arithmetic arithmetic = 0; arithmetic < ARITHMETIC_KINDS; arithmetic++) {
        for (unsigned k = 0; k < 1U << bits; k++) {
            if (!arithmetic_gives(shuffle, arithmetic, k, (unsigned)low_bits(bits)))
                continue;
            /* A shift would bring down the wave's number, which v0 holds above the lane's. */
            if (arithmetic == LANE_SHIFT)
                buffer_printf(body, "v_and_b32 v3, %u, v0\n", shuffle->isa.wave - 1);
            buffer_printf(body, "%s v3, %u%s\n", names[arithmetic], k,
                          arithmetic == LANE_CONSTANT ? ""
                          : arithmetic == LANE_SHIFT  ? ", v3"
                                                      : ", v0");
            return true;
        }
    }
    return false;
}

/* Each bit of the source is a lane mask. Each mask has registers of its own, since writing one that
 * a vector instruction has read is a hazard from gfx11. */
static void write_table(const struct shuffle *shuffle, unsigned bits, struct buffer *body) {
    enum { FIRST_MASK = 16 };
    const unsigned halves = shuffle->isa.wave / 32;
    buffer_puts(body, "; one lane mask for each bit of the source lane, lowest first\n");
    for (unsigned i = 0; i < bits * halves; i++) {
        uint32_t mask = 0;
        for (unsigned lane = 0; lane < 32; lane++)
            mask |= (uint32_t)(MAX(shuffle->sources[i % halves * 32 + lane], 0) >> i / halves & 1)
                    << lane;
        buffer_printf(body, "s_mov_b32 s%u, 0x%08x\n", FIRST_MASK + i, mask);
    }
    for (unsigned bit = 0; bit < bits; bit++) {
        const struct operand mask = {(uint16_t)(FIRST_MASK + bit * halves), (uint8_t)halves};
        buffer_printf(body, "v_cndmask_b32_e64 %s, 0, %u, %s\n%s", bit ? "v8" : "v3", 1U << bit,
                      operand_name(shuffle->isa.target, mask).text,
                      bit ? "v_or_b32 v3, v3, v8\n" : "");
    }
}

void write_sources(const struct shuffle *shuffle, unsigned bits, struct buffer *body) {
    if (!write_arithmetic(shuffle, bits, body))
        write_table(shuffle, bits, body);
}
