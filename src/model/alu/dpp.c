/* Shuffles of a source between lanes, and those that DPP names. */
#include "isa/dpp.h"
#include "model/alu/alu.h"

enum { ROW_LANES = 16 };
_Static_assert((uint8_t)DPP_NO_SOURCE == NO_LANE, "a shuffle keeps the sources of DPP as bytes");

static void disable_lanes(struct exec *written, lane_mask lanes) {
    written->active &= ~lanes;
    written->doubtful &= ~lanes;
}

void dpp_shuffle(const struct model *model, const struct insn *insn, struct lane_sources *shuffle,
                 struct exec *written) {
    const bool is_dpp8 = insn_extension(insn) == EXTENSION_DPP8;
    const uint32_t control = insn_field(insn, is_dpp8 ? FIELD_DPP8 : FIELD_DPP_CTRL);
    const uint32_t rows = insn_field(insn, FIELD_ROW_MASK);
    const uint32_t banks = insn_field(insn, FIELD_BANK_MASK);
    shuffle->reads_inactive = insn_field(insn, FIELD_FI);
    shuffle->reads_zero = is_dpp8 || insn_field(insn, FIELD_BOUND_CTRL);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        shuffle->sources[lane] =
            (uint8_t)(is_dpp8 ? (lane & ~7U) + field_get(control, 3 * (lane & 7), 3)
                              : (unsigned)dpp_source(control, lane));
        if (!is_dpp8 && !(rows >> lane / ROW_LANES & banks >> lane / 4 % 4 & 1))
            disable_lanes(written, UINT64_C(1) << lane);
    }
}

/* The hardware swaps the sources of the integer "rev" subtractions before DPP, and until gfx10
 * those of the "rev" shifts too (llvm/llvm-project, pull request 216835). */
size_t shuffled_source(const struct prepared_insn *prepared) {
    const struct meaning *const meaning = prepared->meaning;
    return (meaning->function == FUNCTION_integer_sum ||
            (meaning->function == FUNCTION_integer_combine &&
             target_in(prepared->operation.target, UNTIL_GFX10))) &&
           (meaning->variant & SWAPS);
}

struct view shuffle_lanes(struct model *model, const struct lane_sources *shuffle, struct view from,
                          struct vector *into, struct exec *written) {
    const struct exec valid =
        shuffle->reads_inactive ? (struct exec){model->all_lanes} : read_exec(model);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        const unsigned source = shuffle->sources[lane];
        const bool is_valid = source < model->isa.wave && has_lane(valid.active, source);
        into->values[lane] = is_valid ? from.values[source] : 0;
        into->causes[lane] = !is_valid                          ? 0
                             : has_lane(valid.doubtful, source) ? all_bytes(valid.cause)
                                                                : view_causes(from, source);
        if (!is_valid && !shuffle->reads_zero)
            disable_lanes(written, UINT64_C(1) << lane);
    }
    return (struct view){into->values, from.causes || valid.doubtful ? into->causes : NULL};
}
