/* The meaning of the control field of DPP. */
#ifndef ISA_DPP_H
#define ISA_DPP_H

enum { DPP_CONTROLS = 0x170, DPP_IDENTITY = 0xe4, DPP_NO_SOURCE = -1 };

/* The lane that `lane` reads; DPP_NO_SOURCE where that lies outside its row or the wave, or the
 * control means nothing. The controls that cross rows exist only in gfx9's wave64. */
int dpp_source(unsigned control, unsigned lane);

#endif
