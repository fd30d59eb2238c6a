#include "isa/sizing.h"

#include "isa/image.h"

static bool is_off(const struct insn *insn, const struct item *item) {
    return (item->off && bits_get(insn->words, &item->bits) == item->off) ||
           ((item->flags & ITEM_SWITCHED) && !bit_get(insn->words, item->when)) ||
           item->accepts == KIND_OFF;
}

static bool has_scalar_address(const struct insn *insn) {
    const struct item *const base = form_register(insn->form, SLOT_BASE);
    return base && !is_off(insn, base);
}

/* The formats are fp8, bf8, fp6, bf6 and fp4; an operand's own count is that for 8 bits. */
static unsigned matrix_size(const struct insn *insn, const struct item *item) {
    static const uint8_t element_bits[] = {8, 8, 6, 6, 4, 8, 8, 8};
    const bool is_a = item->slot == SLOT_SOURCE0;
    const unsigned format = insn_field(insn, is_a ? FIELD_CBSZ : FIELD_BLGP) |
                            insn_field(insn, is_a ? FIELD_MATRIX_A_FMT : FIELD_MATRIX_B_FMT);
    return item->count * element_bits[format] / 8U;
}

unsigned varying_size(struct isa isa, const struct insn *insn, const struct item *item) {
    if (is_off(insn, item))
        return 0;
    switch ((enum sizing)item->sizing) {
    case SIZING_FIXED: return item->count;
    case SIZING_LANE_MASK: return isa.wave / 32;
    case SIZING_FLAT_ADDRESS: return has_scalar_address(insn) ? 1 : 2;
    case SIZING_SCRATCH_ADDRESS: return (item->flags & ITEM_SWITCHED) || !has_scalar_address(insn);
    case SIZING_BUFFER_ADDRESS:
        return insn_field(insn, FIELD_IDXEN) + insn_field(insn, FIELD_OFFEN);
    case SIZING_WITH_STATUS: return item->count + insn_field(insn, FIELD_TFE);
    case SIZING_IMAGE_DATA: return image_data_size(insn);
    case SIZING_IMAGE_ADDRESS: return image_first_address_size(isa, insn, item);
    case SIZING_MATRIX: return matrix_size(insn, item);
    }
    return 0;
}

const char *sizing_cause(const struct item *item) {
    static const char *const causes[] = {
        [SIZING_FIXED] = "",
        [SIZING_LANE_MASK] = "",
        [SIZING_FLAT_ADDRESS] = " (one beside a scalar address, and else two)",
        [SIZING_SCRATCH_ADDRESS] = "",
        [SIZING_BUFFER_ADDRESS] = " (one each for idxen and offen)",
        [SIZING_WITH_STATUS] = " (one more with tfe)",
        [SIZING_IMAGE_DATA] =
            " (one for each bit of dmask, half as many with d16, and one for tfe)",
        [SIZING_IMAGE_ADDRESS] = " (by dim and a16)",
        [SIZING_MATRIX] = " (by the matrix's format)",
    };
    return causes[item->sizing];
}
