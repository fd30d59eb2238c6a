#include "probe/default_lds.h"

enum { VGPRS = 256, MOST_BODY_WORDS = 1 << 16 };

/* For each VGPR, the bytes a lane of the private address that it may hold, or derive from. */
struct strides {
    uint8_t of[VGPRS];
    uint8_t used;        /* the largest that has served as an address */
    bool is_conditional; /* a write may leave lanes as they were */
};

static uint8_t stride_of(const struct strides *strides, struct operand operand) {
    uint8_t stride = 0;
    for (unsigned code = operand.code; code < operand.code + operand.count; code++)
        stride = is_vgpr(code) ? MAX(stride, strides->of[code - REG_V0]) : stride;
    return stride;
}

static void follow(struct strides *strides, struct isa isa, const struct insn *insn) {
    struct use uses[INSN_MAX_USES];
    const unsigned count = insn_uses(isa, insn, uses);
    uint8_t stride = 0;
    if (opcode_unit(insn->op) == UNIT_LDS && opcode_has(insn->op, LOADS | STORES) &&
        !insn_field(insn, FIELD_GDS))
        strides->used = MAX(strides->used, stride_of(strides, insn->operands[SLOT_ADDRESS]));
    for (unsigned i = 0; i < count && opcode_unit(insn->op) == UNIT_VALU; i++)
        if (uses[i].operand.flags & OPERAND_READ)
            stride = MAX(stride, stride_of(strides, uses[i].operand));
    for (unsigned i = 0; i < count; i++) {
        const struct operand result = uses[i].operand;
        const unsigned end = result.flags & OPERAND_WRITTEN ? result.code + result.count : 0;
        for (unsigned code = result.code; code < end && is_vgpr(code); code++) {
            uint8_t *const held = &strides->of[code - REG_V0];
            *held = strides->is_conditional ? MAX(*held, stride) : stride;
        }
    }
    strides->is_conditional |= insn_writes(isa, insn, (struct operand){REG_EXEC, 2});
}

static uint32_t usual_lds(void) {
    return (uint32_t)setting_infos[SETTING_LDS].fallback;
}

uint32_t default_lds(const struct body *body, uint32_t lanes) {
    if (lanes * RESULT_BYTES <= usual_lds())
        return usual_lds();
    struct strides strides = {.of = {[1] = ROW_BYTES, [2] = RESULT_BYTES},
                              .is_conditional = body->has_branches};
    /* A second pass sees what a loop carries back to its top. */
    for (int pass = 0; pass <= body->has_branches; pass++)
        for (size_t i = 0; i < body_statement_count(body); i++)
            if (body_statements(body)[i].insn.op)
                follow(&strides, body->assembler.isa, &body_statements(body)[i].insn);
    return MAX(usual_lds(), strides.used * lanes);
}

uint32_t probe_lds(const cop_probe *probe) {
    const uint32_t lanes = probe_group_lanes(probe);
    if (probe->settings.value[SETTING_LDS] != UNSET)
        return (uint32_t)probe->settings.value[SETTING_LDS];
    if (!probe->target.target || lanes * RESULT_BYTES <= usual_lds())
        return usual_lds();
    struct body body = {0};
    cop_message unused;
    const bool is_known =
        body_assemble(&body, (struct isa){probe->target.target, probe_wave(probe)},
                      probe_body(probe), MOST_BODY_WORDS, &unused);
    const uint32_t lds = is_known ? default_lds(&body, lanes) : usual_lds();
    body_free(&body);
    return lds;
}

void probe_complete_refused(cop_probe *probe) {
    const int32_t lds = probe->settings.value[SETTING_LDS];
    if (probe->target.target)
        settings_complete(probe->target.target, &probe->settings);
    if (probe_group_lanes(probe) * RESULT_BYTES > usual_lds())
        probe->settings.value[SETTING_LDS] = lds;
}
