/* The meaning of the control field of DPP. */
#ifndef ISA_DPP_H
#define ISA_DPP_H

enum { DPP_CONTROLS = 0x170, DPP_IDENTITY = 0xe4, DPP_NO_SOURCE = -1 };

/* The first five take a number in their low four bits. */
enum {
    DPP_ROW_SHL = 0x100,
    DPP_ROW_SHR = 0x110,
    DPP_ROW_ROR = 0x120,
    DPP_ROW_SHARE = 0x150, /* gfx90a calls it row_newbcast */
    DPP_ROW_XMASK = 0x160,
    DPP_WAVE_SHL = 0x130,
    DPP_WAVE_ROL = 0x134,
    DPP_WAVE_SHR = 0x138,
    DPP_WAVE_ROR = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_ROW_HALF_MIRROR = 0x141,
    DPP_ROW_BCAST15 = 0x142,
    DPP_ROW_BCAST31 = 0x143,
};

/* The lane that `lane` reads; DPP_NO_SOURCE where that lies outside its row or the wave, or the
 * control means nothing. The controls that cross rows exist only in gfx9's wave64. */
int dpp_source(unsigned control, unsigned lane);

#endif
