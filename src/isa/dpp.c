#include "isa/dpp.h"

#include "base/util.h"

/* The first five take a number in their low four bits. */
enum {
    ROW_SHL = 0x100,
    ROW_SHR = 0x110,
    ROW_ROR = 0x120,
    ROW_SHARE = 0x150, /* gfx90a calls it row_newbcast */
    ROW_XMASK = 0x160,
    WAVE_SHL = 0x130,
    WAVE_ROL = 0x134,
    WAVE_SHR = 0x138,
    WAVE_ROR = 0x13c,
    ROW_MIRROR = 0x140,
    ROW_HALF_MIRROR = 0x141,
    ROW_BCAST15 = 0x142,
    ROW_BCAST31 = 0x143,
};

int dpp_source(unsigned control, unsigned lane) {
    const int own = (int)lane;
    const int row = own & ~15;
    const int count = (int)(control & 15);
    if (control < ROW_SHL)
        return (own & ~3) + (int)field_get(control, 2 * (lane & 3), 2);
    switch (control & ~15U) {
    case ROW_SHL: return own + count < row + 16 ? own + count : DPP_NO_SOURCE;
    case ROW_SHR: return own - count >= row ? own - count : DPP_NO_SOURCE;
    case ROW_ROR: return row + (own + 16 - count) % 16;
    case ROW_SHARE: return row + count;
    case ROW_XMASK: return own ^ count;
    default: break;
    }
    switch (control) {
    case WAVE_SHL: return own < 63 ? own + 1 : DPP_NO_SOURCE;
    case WAVE_ROL: return (own + 1) % 64;
    case WAVE_SHR: return own > 0 ? own - 1 : DPP_NO_SOURCE;
    case WAVE_ROR: return (own + 63) % 64;
    case ROW_MIRROR: return own ^ 15;
    case ROW_HALF_MIRROR: return own ^ 7;
    case ROW_BCAST15: return row > 0 ? row - 1 : DPP_NO_SOURCE;
    case ROW_BCAST31: return own > 31 ? 31 : DPP_NO_SOURCE;
    default: return DPP_NO_SOURCE;
    }
}
