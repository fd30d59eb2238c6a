/* LLVM's rules for operands, each with the reason that LLVM does not give. */
#include "isa/insn.h"

struct checker {
    struct isa isa;
    const struct insn *insn;
    enum slot slot;
    cop_message *error;
};

static const char *role(const struct insn *insn, enum slot slot) {
    static const char *const ds[] = {"result", "", "address", "data", "second data"};
    static const char *const alu[] = {"result", "lane mask", "first source", "second source",
                                      "third source"};
    if (insn->op->slots[slot].kind == CLASS_MASK)
        return alu[SLOT_MASK];
    if (insn->op->format != FORMAT_DS)
        return alu[slot];
    return insn->op->action == ACTION_DS_SWIZZLE || (insn->op->flags & NEEDS_GDS)
               ? ds[slot == SLOT_ADDRESS ? SLOT_DATA0 : slot]
               : ds[slot];
}

static struct operand_name name_of(const struct checker *c, struct operand operand) {
    return operand_name(c->isa.target, operand);
}

static bool refuse_class(const struct checker *c, const char *wanted, const char *remedy) {
    return refuse(c->error, "the %s must be %s, not %s\n%s", role(c->insn, c->slot), wanted,
                  name_of(c, c->insn->operands[c->slot]).text, remedy);
}

static bool check_vector_file(const struct checker *c, enum operand_class kind, unsigned code) {
    const bool takes_agprs = kind == CLASS_DATA && target_in(c->isa.target, WITH_UNIFIED_AGPRS);
    if (kind == CLASS_AGPR)
        return is_agpr(code) || refuse_class(c, "an AGPR", "AGPRs are a0 to a255");
    if (is_vgpr(code) || (is_agpr(code) && takes_agprs))
        return true;
    if (is_agpr(code) && kind == CLASS_DATA)
        return refuse(c->error,
                      "%s takes no AGPR in a DS instruction\nuse a VGPR; only gfx90a, gfx942 and "
                      "gfx950 take AGPRs here",
                      c->isa.target->name);
    if (c->slot == SLOT_RESULT)
        return refuse_class(c, "a VGPR", "VGPRs are v0 to v255");
    return refuse_class(c, "a VGPR",
                        is_agpr(code) ? "copy it to a VGPR first, with v_accvgpr_read_b32"
                                      : "copy it to a VGPR first, with v_mov_b32");
}

/* Where LLVM takes src_scc and its like for an SGPR. */
static bool takes_read_only(const struct checker *c, enum operand_class kind, unsigned code) {
    const struct opcode *const op = c->insn->op;
    if (op->action == ACTION_BARRIER_STATE) /* even a constant */
        return code < LITERAL64;
    return code < LITERAL64 && !is_inline_constant(code) &&
           (kind == CLASS_MASK ||
            (op->slots[c->slot].registers == 1 && code - SOURCE_APERTURES >= 4));
}

static bool check_class(const struct checker *c, enum operand_class kind, unsigned code) {
    switch (kind) {
    case CLASS_VGPR:
    case CLASS_AGPR:
    case CLASS_DATA: return check_vector_file(c, kind, code);
    case CLASS_SGPR:
    case CLASS_MASK:
        return code < SCALAR_REGISTERS || takes_read_only(c, kind, code) ||
               refuse_class(c, "a scalar register", "use an SGPR, or VCC");
    case CLASS_SCALAR_SOURCE:
        return code < REG_V0 || refuse_class(c, "a scalar register or a constant",
                                             "v_readfirstlane_b32 copies a VGPR to an SGPR");
    case CLASS_SOURCE:
        return !is_agpr(code) || refuse_class(c, "a VGPR, an SGPR or a constant",
                                              "copy it to a VGPR first, with v_accvgpr_read_b32");
    case CLASS_BARRIER:
        return code == REG_M0 || is_inline_constant(code) ||
               refuse_class(c, "m0 or a number from -16 to 64", "-1 is the workgroup's barrier");
    }
    return true;
}

static bool check_lds_direct(const struct checker *c) {
    const struct opcode *const op = c->insn->op;
    if (op->format < FORMAT_VOP1 || c->slot != SLOT_SOURCE0 ||
        op->slots[c->slot].kind == CLASS_AGPR || (op->flags & REVERSED) ||
        op->function == FUNCTION_RSUB)
        return refuse(c->error,
                      "lds_direct can only be the first source of a vector instruction without "
                      "'rev' in its name\n%s",
                      c->slot < SLOT_SOURCE0 ? "it cannot be written: use a DS store"
                                             : "copy it to a VGPR first, with v_mov_b32");
    return target_in(c->isa.target, WITH_LDS_DIRECT) ||
           refuse(c->error, "%s has no register lds_direct", c->isa.target->name);
}

static bool needs_even_start(const struct checker *c, struct operand operand) {
    if (operand.code < REG_V0)
        return operand.count > 1;
    const bool is_gws_data =
        c->slot == SLOT_ADDRESS && c->insn->op->slots[c->slot].kind == CLASS_DATA;
    return (operand.count > 1 || is_gws_data) && target_in(c->isa.target, WITH_EVEN_TUPLES) &&
           !(c->insn->op->flags & ANY_ALIGNMENT);
}

static struct operand_name nearest_fit(const struct checker *c, struct operand operand,
                                       unsigned registers) {
    operand.count = (uint16_t)registers;
    if (operand.code >= REG_V0 && operand.code % 256 + registers > 256)
        operand.code = (uint16_t)((operand.code | 255U) + 1 - registers);
    if (needs_even_start(c, operand))
        operand.code &= 0xfffe;
    if (operand.code < REG_V0 && !scalar_register_exists(c->isa.target, operand))
        operand.code = 8;
    return name_of(c, operand);
}

static bool refuse_width(const struct checker *c, struct operand operand, unsigned registers) {
    static const char *const numbers[] = {"no",   "one", "two",   "three", "four",
                                          "five", "six", "seven", "eight"};
    const struct opcode *const op = c->insn->op;
    const struct operand_name fit = nearest_fit(c, operand, registers);
    if (op->slots[c->slot].kind == CLASS_MASK)
        return refuse(c->error, "a lane mask has %u bits in wave%u, but %s has %u\nuse %s%s",
                      c->isa.wave, c->isa.wave, name_of(c, operand).text, 32U * operand.count,
                      fit.text,
                      !target_in(c->isa.target, WITH_WAVE32 & WITH_WAVE64) ? ""
                      : c->isa.wave == 32                                  ? ", or --wave 64"
                                                                           : ", or --wave 32");
    if ((op->flags & REVERSED) && c->slot == SLOT_SOURCE0)
        return refuse(c->error,
                      "the first source of %s is the count, in one register, not %s\nwrite the "
                      "count first, then the value to shift",
                      opcode_name(op, c->isa.target), name_of(c, operand).text);
    if (op->format == FORMAT_DS && strcmp(role(c->insn, c->slot), "address") == 0)
        return refuse(c->error, "an LDS address is one 32-bit register, not %s\nuse %s",
                      name_of(c, operand).text, fit.text);
    return refuse(c->error, "the %s of %s needs %s register%s, such as %s, not %s\nuse %s",
                  role(c->insn, c->slot), opcode_name(op, c->isa.target), numbers[registers],
                  registers > 1 ? "s" : "", fit.text, name_of(c, operand).text, fit.text);
}

/* Where 64-bit operands take both kinds of literal, the short one is only for plain numbers. */
static bool check_literal(const struct checker *c, struct operand operand) {
    const uint64_t literal = c->insn->literal;
    const bool is_long_form = insn_format(c->insn) == FORMAT_VOP3;
    const bool has_both = operand.count == 2 && target_in(c->isa.target, WITH_LITERAL64);
    if (has_both && is_long_form && operand.code == LITERAL64)
        return refuse(c->error, "a 64-bit literal fits only the first source of an _e32 form\nmove "
                                "it to registers first");
    const struct operand *const sources = &c->insn->operands[SLOT_SOURCE0];
    /* Two sources can share a literal at two sizes, but LLVM gives it the size of the first. */
    if (is_literal(sources[0].code) && is_literal(sources[1].code) &&
        sources[0].code != sources[1].code && (sources[0].code == LITERAL || literal > UINT32_MAX))
        return refuse(c->error,
                      "an instruction has room for one literal only\nwrite both numbers alike");
    const bool is_plain =
        (is_long_form || literal <= INT32_MAX) && inline_constant_for(literal, 2) == LITERAL;
    return (operand.code == LITERAL ? !has_both || is_plain : has_both) ||
           refuse(c->error, "no text gives this literal");
}

__attribute__((noinline)) static bool check_operand(const struct checker *c, unsigned registers) {
    const struct target *const target = c->isa.target;
    const struct operand operand = c->insn->operands[c->slot];
    const enum operand_class kind = c->insn->op->slots[c->slot].kind;
    if (operand.code == SOURCE_LDS_DIRECT ? !check_lds_direct(c)
                                          : !check_class(c, kind, operand.code))
        return false;
    if (operand.count != registers)
        return refuse_width(c, operand, registers);
    if (is_inline_constant(operand.code))
        return true;
    if (is_literal(operand.code))
        return check_literal(c, operand);
    if (operand.code % 2 && needs_even_start(c, operand) &&
        (operand.code < REG_M0 || operand.code >= REG_V0))
        return refuse(c->error, "on %s the %s must start at an even register, not at %s\nuse %s",
                      target->name, role(c->insn, c->slot), name_of(c, operand).text,
                      nearest_fit(c, operand, registers).text);
    if (operand.code < REG_V0)
        return scalar_register_exists(target, operand) ||
               refuse(c->error, "%s has no register %s", target->name, name_of(c, operand).text);
    /* gfx125x has further VGPRs, which LLVM lets a tuple reach into. */
    return operand.code % 256 + registers <= 256 || target_in(target, GFX125X) ||
           refuse(c->error, "%s runs past the last register\nuse %s", name_of(c, operand).text,
                  nearest_fit(c, operand, registers).text);
}

static bool check_one_file(struct checker *c) {
    const struct operand *const operands = c->insn->operands;
    const enum slot first = operands[SLOT_RESULT].count ? SLOT_RESULT : SLOT_DATA0;
    for (c->slot = SLOT_DATA0; c->slot <= SLOT_DATA1 && operands[c->slot].count; c->slot++) {
        const bool agpr = is_agpr(operands[first].code);
        if (is_agpr(operands[c->slot].code) != agpr)
            return refuse(c->error,
                          "%s %s is %s but data %s is %s; they must match\nthe result and the data "
                          "must be all VGPRs or all AGPRs",
                          role(c->insn, first), name_of(c, operands[first]).text,
                          agpr ? "an AGPR" : "a VGPR", name_of(c, operands[c->slot]).text,
                          agpr ? "a VGPR" : "an AGPR");
    }
    return true;
}

static bool check_ds(struct checker *c) {
    const struct opcode *const op = c->insn->op;
    const struct target *const target = c->isa.target;
    if (target_in(target, WITH_UNIFIED_AGPRS) && !check_one_file(c))
        return false;
    c->slot = SLOT_COUNT;
    if (op->flags & NEEDS_GDS)
        return c->insn->gds || refuse(c->error, "%s works on GDS only\nadd 'gds' at the end",
                                      opcode_name(op, target));
    if (c->insn->gds && (op->flags & NO_GDS))
        return refuse(c->error, "%s has no GDS form\nremove 'gds'", opcode_name(op, target));
    if (c->insn->gds && !target_in(target, WITH_GDS))
        return refuse(c->error, "%s has no GDS\nremove 'gds' to use LDS", target->name);
    return true;
}

/* The short forms have a field for a VGPR alone as second source, and none for a lane mask. */
static bool check_short_form(struct checker *c) {
    for (c->slot = 0; c->slot < SLOT_COUNT; c->slot++) {
        const struct operand operand = c->insn->operands[c->slot];
        if (!operand.count)
            continue;
        if (c->insn->op->slots[c->slot].kind == CLASS_MASK && operand.code != REG_VCC)
            return refuse_class(c, "VCC in the _e32 form", "leave out _e32");
        if (c->slot == SLOT_SOURCE1 && !is_vgpr(operand.code))
            return refuse_class(c, "a VGPR in the _e32 form",
                                "leave out _e32, or swap the sources");
    }
    return true;
}

/* A vector instruction reads its scalar registers and its literal over one narrow bus. */
static bool check_constant_bus(struct checker *c) {
    const struct target *const target = c->isa.target;
    const enum format format = insn_format(c->insn);
    const struct opcode *const op = c->insn->op;
    const bool is_wide_shift = (op->flags & REVERSED) && type_bits(op->type) == 64 &&
                               (op->function == FUNCTION_SHL || !target_in(target, GFX125X));
    const unsigned limit = target_in(target, ANY_GFX9) || is_wide_shift ? 1 : 2;
    const struct operand *const operands = c->insn->operands;
    unsigned used = 0;
    for (c->slot = SLOT_SOURCE0; c->slot < SLOT_COUNT; c->slot++) {
        const struct operand operand = operands[c->slot];
        if (!operand.count || !uses_constant_bus(operand.code))
            continue;
        if (is_literal(operand.code) && format >= FORMAT_VOP3P && target_in(target, ANY_GFX9))
            return refuse(c->error,
                          "on %s %s\nmove it to a register first; -16 to 64 need no literal",
                          target->name,
                          c->insn->promoted ? "a literal fits only the first source of an _e32 form"
                                            : "this instruction takes no literal");
        if (format == FORMAT_VOP3P && target_in(target, GFX908))
            return refuse_class(c, "a VGPR or an inline constant on gfx908",
                                "copy it to a VGPR first, with v_mov_b32");
        bool repeated = false;
        for (enum slot earlier = SLOT_SOURCE0; earlier < c->slot; earlier++)
            repeated |= operands[earlier].code == operand.code &&
                        (operands[earlier].count == operand.count ||
                         (operand.code >= SCALAR_REGISTERS && !is_literal(operand.code)));
        if (!repeated && ++used > limit)
            return refuse(c->error,
                          "on %s %s reads at most %s among scalar registers, "
                          "lane masks and literals\ncopy one to a VGPR first, with v_mov_b32",
                          target->name, is_wide_shift ? "a 64-bit shift" : "a vector instruction",
                          limit == 1 ? "one" : "two");
    }
    return true;
}

static bool check_vector(struct checker *c) {
    const struct insn *const insn = c->insn;
    c->slot = SLOT_RESULT;
    if (insn->op->action == ACTION_READ_FIRST_LANE && insn->operands[SLOT_RESULT].code == REG_M0)
        return refuse_class(c, "an SGPR", "go through an SGPR, then use s_mov_b32");
    return (insn_format(insn) >= FORMAT_VOP3P || check_short_form(c)) && check_constant_bus(c);
}

/* Most operands are VGPRs that need no closer look. */
static bool is_plain_vgpr(const struct checker *c, struct slot_shape shape,
                          struct operand operand) {
    return shape.kind <= CLASS_SOURCE && operand.count == shape.registers &&
           operand.code - (unsigned)REG_V0 <= 256U - operand.count &&
           !(operand.code % 2 && target_in(c->isa.target, WITH_EVEN_TUPLES));
}

static bool check_all(struct checker *c) {
    const struct insn *const insn = c->insn;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!insn->operands[slot].count ||
            is_plain_vgpr(c, insn->op->slots[slot], insn->operands[slot]))
            continue;
        c->slot = slot;
        if (!check_operand(c, slot_registers(c->isa, insn->op, slot)))
            return false;
    }
    if (insn->op->format == FORMAT_DS)
        return check_ds(c);
    if (insn->op->format >= FORMAT_VOP1)
        return check_vector(c);
    c->slot = SLOT_SOURCE0;
    if (insn->op->format == FORMAT_SOPK && insn->op->action == ACTION_WAIT &&
        target_in(c->isa.target, GFX11XX) && insn->operands[SLOT_SOURCE0].code != REG_NULL)
        return refuse_class(c, "null on gfx11", "write null");
    return true;
}

bool insn_check(struct isa isa, const struct insn *insn, enum slot *culprit, cop_message *error) {
    struct checker checker = {isa, insn, 0, error};
    const bool ok = check_all(&checker);
    *culprit = checker.slot;
    return ok;
}
