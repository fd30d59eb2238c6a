#include "isa/dpp.h"

#include "base/util.h"

int dpp_source(unsigned control, unsigned lane) {
    const int own = (int)lane;
    const int row = own & ~15;
    const int count = (int)(control & 15);
    if (control < DPP_ROW_SHL)
        return (own & ~3) + (int)field_get(control, 2 * (lane & 3), 2);
    switch (control & ~15U) {
    case DPP_ROW_SHL: return own + count < row + 16 ? own + count : DPP_NO_SOURCE;
    case DPP_ROW_SHR: return own - count >= row ? own - count : DPP_NO_SOURCE;
    case DPP_ROW_ROR: return row + (own + 16 - count) % 16;
    case DPP_ROW_SHARE: return row + count;
    case DPP_ROW_XMASK: return own ^ count;
    default: break;
    }
    switch (control) {
    case DPP_WAVE_SHL: return own < 63 ? own + 1 : DPP_NO_SOURCE;
    case DPP_WAVE_ROL: return (own + 1) % 64;
    case DPP_WAVE_SHR: return own > 0 ? own - 1 : DPP_NO_SOURCE;
    case DPP_WAVE_ROR: return (own + 63) % 64;
    case DPP_ROW_MIRROR: return own ^ 15;
    case DPP_ROW_HALF_MIRROR: return own ^ 7;
    case DPP_ROW_BCAST15: return row > 0 ? row - 1 : DPP_NO_SOURCE;
    case DPP_ROW_BCAST31: return own > 31 ? 31 : DPP_NO_SOURCE;
    default: return DPP_NO_SOURCE;
    }
}
