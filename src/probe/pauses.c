#include "probe/pauses.h"

static const struct {
    enum pause pause;
    unsigned families;
    char text[32];
} pauses[] = {
    {WAIT_SCALAR, UNTIL_GFX11, "s_waitcnt lgkmcnt(0)"},
    {WAIT_SCALAR, FROM_GFX12, "s_wait_kmcnt 0"},
    {WAIT_LDS_AND_LOADS, UNTIL_GFX11, "s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {WAIT_LDS_AND_LOADS, FROM_GFX12, "s_wait_loadcnt_dscnt 0"},
    {WAIT_STORES, ANY_GFX9, "s_waitcnt vmcnt(0)"},
    {WAIT_STORES, ANY_GFX10 | GFX11XX, "s_waitcnt_vscnt null, 0"},
    {WAIT_STORES, FROM_GFX12, "s_wait_storecnt 0"},
    {WAIT_OPERANDS_READ, GFX101X, "s_waitcnt_depctr 0xff03"},
    {WAIT_OPERANDS_READ, GFX125X, "s_wait_xcnt 0"},
    {PART_LDS_FROM_GLOBAL, GFX101X, "s_waitcnt_vscnt null, 0"},
    {WAIT_ALU, ANY_GFX9, "s_nop 4"},
    {WAIT_ALU, FROM_GFX10, "s_waitcnt_depctr 0"},
};

void put_pause(struct buffer *text, const struct target *target, enum pause pause) {
    for (size_t i = 0; i < COUNT_OF(pauses); i++)
        if (pauses[i].pause == pause && target_in(target, pauses[i].families))
            buffer_printf(text, "%s\n", pauses[i].text);
}
