#include "analysis/step.h"

#include "analysis/counters.h"
#include "matrix/matrix.h"

enum { SDWA_WHOLE_WORD = 6, TRAP_THAT_ABORTS = 2 };

/* gfx125x's operand for the scratch base, and the SGPRs that get in the way of reading that. */
enum { SOURCE_SCRATCH_BASE = 230, FORWARDED_SGPR = 102 };

static const uint8_t kind_of_unit[] = {
    [UNIT_CONTROL] = KIND_CONTROL, [UNIT_SALU] = KIND_SALU,     [UNIT_SMEM] = KIND_SMEM,
    [UNIT_VALU] = KIND_VALU,       [UNIT_LDS] = KIND_DS,        [UNIT_LDS_DIRECT] = KIND_LDSDIR,
    [UNIT_VMEM] = KIND_VMEM,       [UNIT_EXPORT] = KIND_EXPORT,
};

#define GDS_ONLY (KIND(GDS) | KIND(GDS_ONLY))

/* The kinds that belong to a few instructions, and that no trait of a row gives. */
static uint64_t kinds_of_mnemonic(enum mnemonic mnemonic) {
    switch (mnemonic) {
    case OP_V_NOP: return KIND(V_NOP);
    case OP_V_ACCVGPR_READ_B32: return KIND(ACC_READ);
    case OP_V_ACCVGPR_WRITE_B32: return KIND(ACC_WRITE);
    case OP_V_READFIRSTLANE_B32: return KIND(READLANE);
    case OP_V_READLANE_B32: return KIND(READLANE) | KIND(LANE_SELECT);
    case OP_V_WRITELANE_B32: return KIND(LANE_SELECT);
    case OP_V_DIV_FMAS_F32:
    case OP_V_DIV_FMAS_F64: return KIND(DIV_FMAS);
    case OP_V_FMA_F64:
    case OP_V_FMAC_F64: return KIND(FMA64);
    case OP_S_GETREG_B32: return KIND(GETREG);
    case OP_S_SETREG_B32:
    case OP_S_SETREG_IMM32_B32: return KIND(SETREG);
    case OP_S_DENORM_MODE: return KIND(DENORM_MODE);
    case OP_S_BARRIER:
    case OP_S_BARRIER_SIGNAL:
    case OP_S_BARRIER_SIGNAL_ISFIRST: return KIND(BARRIER);
    case OP_S_SENDMSG:
    case OP_S_SENDMSGHALT:
    case OP_S_TTRACEDATA: return KIND(READS_M0_EARLY);
    case OP_DS_LOAD_ADDTID_B32:
    case OP_DS_STORE_ADDTID_B32: return KIND(NEEDS_M0) | KIND(READS_M0_EARLY);
    case OP_DS_APPEND:
    case OP_DS_CONSUME: return KIND(NEEDS_M0);
    case OP_DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64: return KIND(ASYNC_BARRIER);
    case OP_DS_ORDERED_COUNT:
    case OP_DS_GWS_BARRIER:
    case OP_DS_GWS_INIT:
    case OP_DS_GWS_SEMA_BR:
    case OP_DS_GWS_SEMA_P:
    case OP_DS_GWS_SEMA_RELEASE_ALL:
    case OP_DS_GWS_SEMA_V: return GDS_ONLY | KIND(NEEDS_M0);
    case OP_DS_ADD_GS_REG_RTN:
    case OP_DS_SUB_GS_REG_RTN: return GDS_ONLY;
    default: return 0;
    }
}

static uint64_t kinds_of_matrix(struct isa isa, const struct insn *insn, struct step *step) {
    struct matrix matrix;
    const bool is_mfma = target_in(isa.target, ANY_GFX9);
    if (!matrix_describe(&matrix, isa, insn))
        return 0;
    step->passes = (uint8_t)(is_mfma ? matrix_passes(&matrix) : matrix.cycles);
    return (is_mfma ? KIND(MFMA) : KIND(WMMA)) | (matrix.is_sparse ? KIND(SPARSE) : 0) |
           (matrix.pipe == PIPE_XDL ? KIND(XDL) : 0) |
           (matrix.pipe == PIPE_DGEMM && is_mfma ? KIND(DGEMM) : 0);
}

/* SDWA and op_sel place a narrow result. The conversions to fp8 choose a byte with two bits of
 * op_sel, and those to fp4 always do. LLVM also pads packed arithmetic, whose op_sel_hi it mistakes
 * for the result's op_sel. The CDNA manuals do not. */
static bool writes_part(const struct insn *insn) {
    enum { RESULT_BYTE = 1 << 2, RESULT_HALF = 1 << 3 }; /* bits of op_sel */
    const char *const name = opcode_name(insn->op);
    if (insn_extension(insn) == EXTENSION_SDWA)
        return insn_takes(insn, FIELD_DST_SEL) &&
               insn_field(insn, FIELD_DST_SEL) != SDWA_WHOLE_WORD;
    if (insn_format(insn) != FORMAT_VOP3)
        return insn_mnemonic(insn) == OP_V_FMA_MIXHI_F16 && (insn_field(insn, FIELD_OP_SEL_HI) & 1);
    const unsigned op_sel = insn_field(insn, FIELD_OP_SEL);
    const bool converts = strncmp(name, "v_cvt", 5) == 0;
    return (op_sel & RESULT_HALF) || (converts && strstr(name, "pk_fp4_")) ||
           ((op_sel & RESULT_BYTE) && (strstr(name, "sr_fp8_") || strstr(name, "sr_bf8_")));
}

static bool reads_zero_flag(const struct insn *insn) {
    for (enum slot slot = SLOT_SOURCE0; slot <= SLOT_SOURCE2; slot++)
        if (insn->operands[slot].code == SOURCE_VCCZ || insn->operands[slot].code == SOURCE_EXECZ)
            return true;
    return false;
}

static uint64_t kinds_of_valu(struct isa isa, const struct insn *insn, struct step *step,
                              uint64_t known) {
    const struct opcode *const op = insn->op;
    const enum extension extension = insn_extension(insn);
    uint64_t kinds = extension == EXTENSION_DPP16 || extension == EXTENSION_DPP8 ? KIND(DPP) : 0;
    kinds |= opcode_has(op, TRANSCENDENTAL) ? KIND(TRANS) : 0;
    kinds |= insn_format(insn) == FORMAT_VOPD || insn_format(insn) == FORMAT_VOPD3 ? KIND(DUAL) : 0;
    kinds |= opcode_has(op, DOT) ? KIND(DOT) : 0;
    kinds |= opcode_has(op, COMPARES) && opcode_has(op, WRITES_EXEC) ? KIND(CMPX) : 0;
    if (opcode_has(op, CROSSES_LANES) && !(known & (KIND(READLANE) | KIND(LANE_SELECT))))
        kinds |= KIND(PERMLANE);
    if (opcode_has(op, MATRIX))
        kinds |= kinds_of_matrix(isa, insn, step);
    if (target_in(isa.target, ANY_GFX9))
        kinds |= (writes_part(insn) ? KIND(PART_WRITE) : 0) |
                 (reads_zero_flag(insn) ? KIND(READS_ZERO_FLAG) : 0);
    if (insn->operands[SLOT_SOURCE0].code == SOURCE_LDS_DIRECT ||
        (target_in(isa.target, ANY_GFX9) && opcode_has(op, READS_M0) && !opcode_has(op, RELATIVE)))
        kinds |= KIND(READS_M0_EARLY);
    if (insn_format(insn) == FORMAT_VINTERP) {
        step->immediate = (uint16_t)insn_field(insn, FIELD_WAIT_EXP);
        kinds |= KIND(WAIT);
    }
    return kinds;
}

static bool is_float_atomic(const struct opcode *op) {
    const char *const name = opcode_name(op);
    return opcode_has(op, LOADS) && opcode_has(op, STORES) && strstr(name, "_atomic_f");
}

static uint64_t kinds_of_vmem(const struct insn *insn) {
    const enum format format = insn_format(insn);
    const bool is_buffer = format == FORMAT_MUBUF || format == FORMAT_MTBUF;
    const bool has_sgpr_offset = is_buffer && insn->operands[SLOT_OFFSET].code < SCALAR_REGISTERS;
    uint64_t kinds = is_buffer || format == FORMAT_MIMG ? 0 : KIND(FLAT_FORMAT);
    kinds |= opcode_space(insn->op) == SPACE_FLAT ? KIND(FLAT) : 0;
    kinds |= is_float_atomic(insn->op) ? KIND(FLOAT_ATOMIC) : 0;
    kinds |= format == FORMAT_MIMG && insn->length >= 4 ? KIND(LONG_IMAGE) : 0;
    kinds |= is_buffer && (insn_field(insn, FIELD_OFFSET) & 6) ? KIND(UNEVEN_BUFFER) : 0;
    if (opcode_has(insn->op, MOVES_LDS) || insn_field(insn, FIELD_LDS))
        kinds |= KIND(LDS_COPY) | KIND(READS_M0_EARLY) |
                 (opcode_has(insn->op, ASYNC | TENSOR) ? 0 : KIND(NEEDS_M0));
    if (opcode_has(insn->op, STORES) && format != FORMAT_MIMG && !has_sgpr_offset &&
        insn->operands[SLOT_DATA0].count > 2)
        kinds |= KIND(WIDE_STORE);
    return kinds;
}

static uint64_t kinds_of_scalar(struct isa isa, const struct insn *insn, struct step *step) {
    const struct opcode *const op = insn->op;
    const struct operand addend = insn->operands[SLOT_SOURCE0];
    step->immediate = (uint16_t)insn_field(insn, FIELD_IMMEDIATE);
    step->setting = (uint16_t)insn->literal;
    if (opcode_has(op, WAITS)) /* where a register adds to the count, it may not wait at all */
        return addend.count && addend.code != REG_NULL ? 0
                                                       : KIND(WAIT) | wait_kinds(isa.target, step);
    if (opcode_has(op, BRANCHES))
        step->destination = (int32_t)(step->at + insn->length) + (int16_t)step->immediate;
    if (opcode_has(op, CALLS))
        return KIND(CALL);
    if (opcode_has(op, BRANCHES)) {
        step->exit = opcode_has(op, CONDITIONAL) ? EXIT_BRANCHES_OR_GOES_ON : EXIT_BRANCHES;
        return KIND(BRANCH);
    }
    if (opcode_has(op, JUMPS) && !opcode_has(op, CONDITIONAL))
        step->exit = EXIT_JUMPS;
    if (opcode_has(op, ENDS) || step_is(step, OP_S_CODE_END) ||
        (step_is(step, OP_S_TRAP) && step->immediate == TRAP_THAT_ABORTS))
        step->exit = EXIT_ENDS;
    return opcode_has(op, RELATIVE) ? KIND(READS_M0_EARLY) : 0;
}

static uint64_t kinds_of(struct isa isa, const struct insn *insn, struct step *step) {
    const struct opcode *const op = insn->op;
    /* Some waits have the encoding of a SALU instruction, and none of its effects. */
    const enum unit unit = opcode_has(op, WAITS) ? UNIT_CONTROL : opcode_unit(op);
    uint64_t kinds = UINT64_C(1) << kind_of_unit[unit] | kinds_of_mnemonic(op->mnemonic);
    kinds |= opcode_has(op, LOADS) ? KIND(LOAD) : 0;
    kinds |= opcode_has(op, STORES) ? KIND(STORE) : 0;
    switch (unit) {
    case UNIT_VALU: return kinds | kinds_of_valu(isa, insn, step, kinds);
    case UNIT_VMEM: return kinds | kinds_of_vmem(insn);
    case UNIT_SMEM: return kinds;
    case UNIT_LDS:
        if (!insn_field(insn, FIELD_GDS))
            return kinds;
        return kinds | KIND(GDS) | KIND(READS_M0_EARLY) |
               (kinds & KIND(GDS_ONLY) ? 0 : KIND(NEEDS_M0));
    case UNIT_LDS_DIRECT:
        step->immediate = (uint16_t)insn_field(insn, FIELD_WAIT_VA_VDST);
        return kinds |
               (insn_takes(insn, FIELD_WAIT_VM_VSRC) && !insn_field(insn, FIELD_WAIT_VM_VSRC)
                    ? KIND(WAIT_VM_VSRC)
                    : 0);
    case UNIT_EXPORT:
        step->immediate = (uint16_t)insn_field(insn, FIELD_EXPORT_TARGET);
        return kinds;
    default: return kinds | kinds_of_scalar(isa, insn, step);
    }
}

/* 0 for a constant or the like. */
static enum register_file file_of(const struct target *target, unsigned code) {
    if (code >= REG_V0)
        return is_agpr(code) && target_in(target, WITH_AGPRS) ? FILE_AGPR : FILE_VGPR;
    if (code >= SCALAR_REGISTERS)
        return code == SOURCE_SCC ? FILE_SCC : 0;
    if (code >= REG_M0)
        return code >= REG_EXEC ? FILE_EXEC : code == REG_M0 ? FILE_M0 : 0;
    return code == REG_VCC || code == REG_VCC + 1 ? FILE_VCC : FILE_SGPR;
}

static unsigned roles_of_read(const struct use *use, uint64_t kinds) {
    static const uint16_t of_slot[SLOT_COUNT + 1] = {[SLOT_RESULT] = ROLE_ADDEND,
                                                     [SLOT_SOURCE0] = ROLE_SOURCE0,
                                                     [SLOT_SOURCE1] = ROLE_SOURCE1,
                                                     [SLOT_SOURCE2] = ROLE_ADDEND};
    const bool is_index = use->slot == SLOT_SOURCE2 && (kinds & KIND(SPARSE));
    const bool is_mask =
        use->operand.type == TYPE_MASK || (use->operand.code == REG_VCC && use->slot == SLOT_COUNT);
    return ROLE_READ | (use->slot < SLOT_COUNT ? ROLE_NAMED_READ : 0) |
           (is_index ? ROLE_INDEX : of_slot[MIN(use->slot, SLOT_COUNT)]) |
           (is_mask ? ROLE_MASK_READ : 0);
}

/* Of the accesses to memory, a narrow store takes one half, and a D16 load fills one. */
static enum half halves_of(const struct insn *insn, const struct use *use) {
    const struct operand operand = use->operand;
    const unsigned bytes = opcode_behaviour(insn->op)->bytes;
    if (operand.flags & OPERAND_HALF)
        return operand.flags & OPERAND_HIGH ? HIGH_BITS : LOW_BITS;
    if (bytes == 0 || bytes > 2 || operand.code < REG_V0 || !(operand.flags & OPERAND_READ) ||
        (use->slot != SLOT_RESULT && use->slot != SLOT_DATA0))
        return BOTH_HALVES;
    return strstr(opcode_name(insn->op), "_hi") ? HIGH_BITS : LOW_BITS;
}

static struct touch touch_of(const struct target *target, const struct insn *insn,
                             const struct use *use, uint64_t kinds) {
    const struct operand operand = use->operand;
    unsigned roles = operand.flags & OPERAND_READ ? roles_of_read(use, kinds) : 0;
    if (operand.flags & OPERAND_WRITTEN)
        roles |= ROLE_WRITE | (use->slot < SLOT_COUNT ? ROLE_NAMED_WRITE : 0) |
                 (use->slot == SLOT_RESULT && (kinds & KIND(DPP)) ? ROLE_KEEPS_LANES : 0);
    return (struct touch){operand.code,  (uint16_t)roles,
                          operand.count, (uint8_t)file_of(target, operand.code),
                          use->slot,     (uint8_t)halves_of(insn, use)};
}

static uint64_t kinds_of_result(const struct touch *touch, uint64_t kinds) {
    if (touch->file & ANY_VECTOR)
        return KIND(RETURNS);
    if (!(touch->file & ANY_SCALAR))
        return 0;
    const uint64_t of_vcc = touch->first == REG_VCC && touch->count == 2 ? KIND(WRITES_VCC) : 0;
    if (kinds & KIND(VALU))
        return of_vcc | KIND(VALU_TO_SGPR);
    return of_vcc | (kinds & KIND(SALU) ? KIND(SALU_TO_SGPR) : 0);
}

/* Adds the touch that stands for a read of the scratch base, if the step has one. */
static void add_scratch_base(const struct insn *insn, struct step *step, struct touch *touches) {
    unsigned half =
        step->kinds & KIND(GETREG) ? step_hardware_register(step) - HWREG_SCRATCH_BASE : UINT32_MAX;
    uint8_t count = 1;
    for (enum slot slot = SLOT_SOURCE0; slot <= SLOT_SOURCE2 && half > 1; slot++) {
        half = insn->operands[slot].code - (unsigned)SOURCE_SCRATCH_BASE;
        count = insn->operands[slot].count;
    }
    if (half > 1 || !count)
        return;
    step->kinds |= KIND(READS_SCRATCH_BASE);
    touches[step->touch_count++] = (struct touch){(uint16_t)(FORWARDED_SGPR + half),
                                                  ROLE_SCRATCH_BASE,
                                                  count,
                                                  FILE_SGPR,
                                                  SLOT_COUNT,
                                                  BOTH_HALVES};
}

unsigned step_describe(struct isa isa, const struct insn *insn, struct step *step,
                       struct touch touches[STEP_MAX_TOUCHES]) {
    struct use uses[INSN_MAX_USES];
    const unsigned use_count = insn_uses(isa, insn, uses);
    step->op = insn->op;
    step->length = insn->length;
    step->kinds = kinds_of(isa, insn, step);
    for (unsigned i = 0; i < use_count; i++) {
        const struct touch touch = touch_of(isa.target, insn, &uses[i], step->kinds);
        if (!touch.file)
            continue;
        touches[step->touch_count++] = touch;
        step->kinds |= touch.roles & ROLE_WRITE ? kinds_of_result(&touch, step->kinds) : 0;
    }
    if (target_in(isa.target, GFX125X))
        add_scratch_base(insn, step, touches);
    return step->touch_count;
}
