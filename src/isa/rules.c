#include "isa/rules.h"

#include "isa/dpp.h"
#include "isa/image.h"
#include "isa/symbolic/symbolic.h"

static uint32_t rules_of(const struct insn *insn) {
    return form_layout(insn->form)->rules;
}

static const char *role_of(const struct insn *insn, enum slot slot) {
    return item_name(form_register(insn->form, slot));
}

static struct operand_name name_of(const struct checker *c, enum slot slot) {
    return operand_name(c->isa.target, c->insn->operands[slot]);
}

static unsigned alignment_of(const struct checker *c, const struct insn *insn,
                             struct operand operand) {
    if (operand.code < REG_V0)
        return operand.count == 1 || operand.code >= REG_M0 ? 1 : operand.count == 2 ? 2 : 4;
    if (!target_in(c->isa.target, WITH_EVEN_TUPLES) || (rules_of(insn) & RULE_ANY_ALIGNMENT))
        return 1;
    return operand.count > 1 || (rules_of(insn) & RULE_NEEDS_GDS) ? 2 : 1;
}

struct operand_name nearest_fit(const struct checker *c, struct operand operand, unsigned count) {
    const unsigned file = operand.code / 256U * 256;
    const unsigned size = file ? 256 : c->isa.target->family->sgprs;
    const unsigned first = operand.code - file < size ? operand.code - file : 0;
    struct operand fit = {(uint16_t)(file + MIN(first, size - count)), (uint8_t)count};
    fit.code -= (uint16_t)(fit.code % alignment_of(c, c->insn, fit));
    return operand_name(c->isa.target, fit);
}

static bool check_tuple(struct checker *c, const struct insn *insn, enum slot slot) {
    const struct target *const target = c->isa.target;
    const struct operand operand = insn->operands[slot];
    const unsigned alignment = alignment_of(c, insn, operand);
    if (operand.code & (alignment - 1))
        return rule_refuse(
            c, slot, "on %s the %s must start at %s, not at %s\nuse %s", target->name,
            role_of(insn, slot), alignment == 2 ? "an even register" : "a multiple of four",
            operand_name(target, operand).text, nearest_fit(c, operand, operand.count).text);
    /* gfx125x has further VGPRs, which LLVM lets a tuple reach into. */
    if (operand.code >= REG_V0 && operand.code % 256 + operand.count > 256 &&
        !target_in(target, GFX125X))
        return rule_refuse(c, slot, "%s runs past the last register\nuse %s",
                           operand_name(target, operand).text,
                           nearest_fit(c, operand, operand.count).text);
    return true;
}

static bool check_registers(struct checker *c, const struct insn *insn) {
    const unsigned least_count = rules_of(insn) & RULE_NEEDS_GDS ? 1 : 2;
#pragma GCC unroll 7
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (insn->operands[slot].count >= least_count && !check_tuple(c, insn, slot))
            return false;
    return true;
}

/* What a vector instruction reads over its one narrow bus: scalar registers and the literal. */
struct bus {
    unsigned count;
    struct operand operands[2 * SLOT_COUNT];
};

static void bus_add(struct bus *bus, struct operand operand) {
    for (unsigned i = 0; i < bus->count; i++)
        if (bus->operands[i].code == operand.code &&
            (bus->operands[i].count == operand.count ||
             (operand.code >= SCALAR_REGISTERS && !is_literal(operand.code))))
            return;
    bus->operands[bus->count++] = operand;
}

static unsigned bus_limit(const struct checker *c, const struct insn *insn) {
    return target_in(c->isa.target, ANY_GFX9) || (rules_of(insn) & RULE_ONE_SCALAR) ? 1 : 2;
}

static bool check_bus_of(struct checker *c, const struct insn *insn, struct bus *bus) {
    const struct target *const target = c->isa.target;
    const bool is_wide_shift = rules_of(insn) & RULE_ONE_SCALAR;
    const unsigned limit = bus_limit(c, insn);
    if (opcode_has(insn->op, READS_VCC))
        bus_add(bus, (struct operand){REG_VCC, 2});
    if (opcode_has(insn->op, READS_M0))
        bus_add(bus, (struct operand){REG_M0, 1});
    for (enum slot slot = SLOT_SOURCE0; slot < SLOT_COUNT; slot++) {
        struct operand operand = insn->operands[slot];
        if (!operand.count || !uses_constant_bus(operand.code) ||
            (operand.code == REG_M0 && slot == SLOT_SOURCE1 && (rules_of(insn) & RULE_FREE_M0)))
            continue;
        if (operand.type == TYPE_MASK && insn_format(insn) == FORMAT_VOPD)
            operand.count = 2; /* LLVM counts this VCC apart from vcc_lo */
        bus_add(bus, operand);
        if (bus->count > limit)
            return rule_refuse(
                c, slot,
                "on %s %s reads at most %s among scalar registers, lane masks and literals%s\nthey "
                "share the constant bus: copy one to a VGPR first, with v_mov_b32",
                target->name,
                is_wide_shift ? "a 64-bit shift"
                : c->second   ? "a pair of instructions"
                              : "a vector instruction",
                limit == 1 ? "one" : "two",
                opcode_has(insn->op, READS_VCC)  ? ", and this one reads VCC"
                : opcode_has(insn->op, READS_M0) ? ", and this one reads M0"
                                                 : "");
    }
    return true;
}

static bool check_constant_bus(struct checker *c) {
    struct bus bus;
    bus.count = 0;
    if (!check_bus_of(c, c->insn, &bus))
        return false;
    c->blames_second = c->second && !check_bus_of(c, c->second, &bus);
    return !c->blames_second;
}

/* 64-bit data can only be broadcast within a row. */
static bool check_broadcast(struct checker *c) {
    if (insn_field(c->insn, FIELD_DPP_CTRL) / 16 * 16 == DPP_ROW_SHARE)
        return true;
    return rule_refuse(c, SLOT_COUNT, "in a 64-bit operation, DPP can only broadcast\nuse %s:N",
                       target_in(c->isa.target, ANY_GFX9) ? "row_newbcast" : "row_share");
}

/* A large result is written while the accumulator is still being read. */
static bool check_accumulator(struct checker *c) {
    const struct operand result = c->insn->operands[SLOT_RESULT];
    const struct operand addend = c->insn->operands[SLOT_SOURCE2];
    if (addend.count != result.count || addend.code < REG_V0)
        return true;
    if (is_agpr(result.code) != is_agpr(addend.code))
        return rule_refuse(c, SLOT_SOURCE2,
                           "the result %s and the accumulator %s are in different files\nmake both "
                           "VGPRs or both AGPRs",
                           name_of(c, SLOT_RESULT).text, name_of(c, SLOT_SOURCE2).text);
    if (result.count <= 4 || result.code == addend.code || !operands_overlap(result, addend))
        return true;
    return rule_refuse(
        c, SLOT_SOURCE2,
        "the accumulator %s overlaps a part of the result %s\nuse the same registers "
        "for both, or separate ones",
        name_of(c, SLOT_SOURCE2).text, name_of(c, SLOT_RESULT).text);
}

/* One bit says for the result and all the data whether they are AGPRs. */
static bool check_one_file(struct checker *c) {
    const struct operand *const operands = c->insn->operands;
    const enum slot first = operands[SLOT_RESULT].count ? SLOT_RESULT : SLOT_DATA0;
    const bool agpr = is_agpr(operands[first].code);
    for (enum slot slot = SLOT_DATA0; slot <= SLOT_DATA1 && operands[slot].count; slot++)
        if (is_agpr(operands[slot].code) != agpr)
            return rule_refuse(c, slot,
                               "%s %s is %s but data %s is %s; they must match\nthe result and the "
                               "data must be all VGPRs or all AGPRs",
                               role_of(c->insn, first), name_of(c, first).text,
                               agpr ? "an AGPR" : "a VGPR", name_of(c, slot).text,
                               agpr ? "a VGPR" : "an AGPR");
    return true;
}

static bool check_gds(struct checker *c) {
    const bool gds = insn_field(c->insn, FIELD_GDS);
    if (rules_of(c->insn) & RULE_NEEDS_GDS)
        return gds || rule_refuse(c, SLOT_COUNT, "%s works on GDS only\nadd 'gds' at the end",
                                  opcode_name(c->insn->op));
    return !gds || target_in(c->isa.target, WITH_GDS) ||
           rule_refuse(c, SLOT_COUNT, "%s has no GDS\nremove 'gds' to use LDS",
                       c->isa.target->name);
}

static bool check_returning(struct checker *c) {
    const struct insn *const insn = c->insn;
    const bool has_result = insn->operands[SLOT_RESULT].count;
    const char *const modifier = insn_takes(insn, FIELD_TH)
                                     ? "th:TH_ATOMIC_RETURN"
                                     : item_name(form_value(insn->form, FIELD_GLC));
    if (has_result == insn_returns(insn) || (!has_result && target_in(c->isa.target, FROM_GFX12)))
        return true;
    if (has_result)
        return rule_refuse(c, SLOT_COUNT,
                           "an atomic gives a result only with %s\nadd it at the end", modifier);
    return rule_refuse(c, SLOT_COUNT,
                       "with %s an atomic gives a result\nremove it, or name a register for the "
                       "result first",
                       modifier);
}

/* A packed f32 instruction of gfx125x reads only the low half of a pair of SGPRs. */
static bool check_one_half(struct checker *c) {
    const unsigned upper = insn_field(c->insn, FIELD_OP_SEL) | insn_field(c->insn, FIELD_OP_SEL_HI);
    for (enum slot slot = SLOT_SOURCE0; slot <= SLOT_SOURCE2; slot++) {
        const struct operand operand = c->insn->operands[slot];
        if (operand.count && uses_constant_bus(operand.code) && !is_literal(operand.code) &&
            (upper >> (slot - SLOT_SOURCE0) & 1))
            return rule_refuse(
                c, slot,
                "on %s this instruction cannot read the upper half of %s\nuse VGPRs, "
                "or clear this source's bit in op_sel and op_sel_hi",
                c->isa.target->name, name_of(c, slot).text);
    }
    return true;
}

static bool check_image(struct checker *c) {
    const struct insn *const insn = c->insn;
    const unsigned dmask = insn_field(insn, FIELD_DMASK);
    if ((rules_of(insn) & RULE_GATHER) && __builtin_popcount(dmask) != 1)
        return rule_refuse(c, SLOT_COUNT, "%s reads one channel\nuse dmask:1, 2, 4 or 8",
                           opcode_name(insn->op));
    if (opcode_has(insn->op, LOADS) && opcode_has(insn->op, STORES)) {
        const bool swaps = rules_of(insn) & RULE_SWAP;
        if (dmask != 3 && dmask != (swaps ? 15 : 1))
            return rule_refuse(c, SLOT_COUNT, "an atomic works on 32 or 64 bits\nuse %s",
                               swaps ? "dmask:3 or dmask:0xf" : "dmask:1 or dmask:3");
    }
    if ((rules_of(insn) & RULE_MULTISAMPLED) && insn_field(insn, FIELD_DIM) < DIM_2D_MSAA)
        return rule_refuse(c, SLOT_COUNT,
                           "%s needs a multisampled image\nuse dim:2D_MSAA or dim:2D_MSAA_ARRAY",
                           opcode_name(insn->op));
    const struct item *const item = form_register(insn->form, SLOT_ADDRESS);
    if (!image_address_exists(c->isa, insn, item))
        return rule_refuse(c, SLOT_ADDRESS,
                           "%s takes no image of this dim\nuse one with fewer coordinates",
                           opcode_name(insn->op));
    if ((rules_of(insn) & RULE_GATHER) && opcode_has(insn->op, SAMPLES) &&
        insn->operands[SLOT_RESULT].count == 3)
        return rule_refuse(c, SLOT_RESULT, "%s cannot have both d16 and tfe\nremove one",
                           opcode_name(insn->op));
    struct image_address address;
    image_read_address(c->isa, insn, item, &address);
    const struct operand last = address.parts[address.count - 1];
    if (last.code + last.count > REG_A0)
        return rule_refuse(c, SLOT_ADDRESS, "the address runs past the last register\nuse %s",
                           nearest_fit(c, last, last.count).text);
    return true;
}

bool check_rules(struct checker *c) {
    /* In the order of enum rule. */
    static bool (*const checks[])(struct checker *) = {
        NULL,      check_broadcast, check_dual,     check_accumulator, check_one_file,
        check_gds, check_returning, check_one_half, check_image};
    const uint32_t rules = rules_of(c->insn);
    const unsigned bus_reads =
        c->insn->bus_reads + (unsigned)opcode_has(c->insn->op, READS_VCC | READS_M0);
    if ((c->insn->may_be_askew || (rules & RULE_NEEDS_GDS)) && !check_registers(c, c->insn))
        return false;
    c->blames_second = c->second && !check_registers(c, c->second);
    if (c->blames_second)
        return false;
    if (((rules & RULE_CONSTANT_BUS) && bus_reads > bus_limit(c, c->insn)) || c->second)
        if (!check_constant_bus(c))
            return false;
    for (uint32_t left =
             rules & (uint32_t)low_bits(COUNT_OF(checks)) & ~(uint32_t)RULE_CONSTANT_BUS;
         left; left &= left - 1)
        if (!checks[__builtin_ctz(left)](c))
            return false;
    return true;
}

bool insn_is_legal(struct isa isa, const struct insn *insn) {
    struct insn second;
    struct checker checker = {isa, insn, insn_second_half(isa, insn, &second) ? &second : NULL};
    return check_rules(&checker);
}
