/* The hazards between two instructions. The comment on each row names its source, mostly the
 * function of LLVM 22's GCNHazardRecognizer that guards against it. */
#include "analysis/hazard.h"
#include "analysis/matrix_distances.h"

enum { CDNA3_AND_4 = GFX942 | GFX950 };

#define MEMORY (KIND(VMEM) | KIND(DS))
#define ACC_MOVE (KIND(ACC_READ) | KIND(ACC_WRITE))
#define VECTOR (KIND(VALU) | MEMORY | KIND(EXPORT))
#define SCALAR (KIND(SALU) | KIND(SMEM) | KIND(CONTROL))
#define EMPTIES_VALU (MEMORY | KIND(EXPORT) | KIND(WAIT_VA_VDST))

/* The first three columns of a row's registers: the roles in each instruction, and the files. */
#define READS(files) ROLE_WRITE, ROLE_READ, files
#define NAMES(files) ROLE_WRITE, ROLE_NAMED_READ, files
#define USES(files) ROLE_WRITE, ROLE_READ | ROLE_WRITE, files
#define OVERWRITES(files) ROLE_READ, ROLE_WRITE, files
#define FOLLOWS_WRITE(files) ROLE_WRITE, 0, files
#define FOLLOWS 0, 0, 0
#define FACTORS (ROLE_SOURCE0 | ROLE_SOURCE1 | ROLE_INDEX)

static const char after_write[] = "hazard: $s $v $r $d after $o wrote it, and needs $w";
static const char after_exec[] = "hazard: $s comes $d after $o wrote EXEC, and needs $w";
static const char after_read[] = "hazard: $s overwrites $r $d after $o read it, and needs $w";
static const char after_step[] = "hazard: $s comes $d after $o, and needs $w";
static const char in_valus[] = "hazard: $s $v $r too soon after $o: $h of the $n vector "
                               "instructions that must part them are there";
static const char overtakes[] = "hazard: $s writes $r while $o may still read it";
static const char only_branch[] = "hazard: only a branch parts $s from the access $p";

static unsigned if_same_register(const struct meeting *meeting) {
    return step_hardware_register(meeting->first) == step_hardware_register(meeting->second) ? 2
                                                                                             : 0;
}

static unsigned if_trap_returns(const struct meeting *meeting) {
    return step_hardware_register(meeting->first) == HWREG_TRAP_STATUS &&
           step_is(meeting->second, OP_S_RFE_B64);
}

static unsigned after_wide_store(const struct meeting *meeting) {
    return target_in(meeting->target, CDNA3_AND_4) ? 2 : 1;
}

/* A chain of one dot product passes its sum along without delay. */
static unsigned after_dot(const struct meeting *meeting) {
    const bool is_chain =
        meeting->first->op->mnemonic == meeting->second->op->mnemonic &&
        (!(meeting->touch->roles & ROLE_READ) || (meeting->touch->roles & ROLE_ADDEND));
    return is_chain ? 0 : 3;
}

/* The load's own field says how many VALUs may still be under way. Transcendental ones finish out
 * of order, so only zero covers them. */
static unsigned before_direct_load(const struct meeting *meeting) {
    const unsigned allowed = meeting->second->immediate;
    return allowed && (meeting->first->kinds & KIND(TRANS)) ? 15 : allowed;
}

/* clang-format off */
const struct hazard hazards[] = {
    /* checkVMEMHazards */
    {RULE_VMEM_SGPR, ANY_GFX9, {KIND(VALU_TO_SGPR)}, {KIND(VMEM)}, READS(ANY_SCALAR), 5,
     .wording = "hazard: $s has $h of $n wait states, and reads $r too soon after the vector instruction $p writes it"},
    /* createsVALUHazard */
    {RULE_STORE_DATA, ANY_GFX9, {KIND(WIDE_STORE)}, {KIND(VALU)}, ROLE_SOURCE1, ROLE_WRITE, ANY_VECTOR, 2,
     .needs = after_wide_store, .wording = "hazard: $s overwrites $r, the data of the store $p too soon"},
    /* checkDPPHazards */
    {RULE_DPP_VGPR, ANY_GFX9, {VECTOR}, {KIND(DPP)}, ROLE_WRITE, ROLE_READ | ROLE_KEEPS_LANES, FILE_VGPR, 2,
     .wording = after_write},
    {RULE_DPP_EXEC, ANY_GFX9, {KIND(VALU_TO_SGPR)}, {KIND(DPP)}, FOLLOWS_WRITE(FILE_EXEC), 5, .wording = after_exec},
    /* checkDivFMasHazards */
    {RULE_DIV_FMAS, ANY_GFX9, {KIND(VALU_TO_SGPR)}, {KIND(DIV_FMAS)}, READS(FILE_VCC), 4, .wording = after_write},
    /* checkRWLaneHazards */
    {RULE_LANE_SELECT, ANY_GFX9, {KIND(VALU_TO_SGPR)}, {KIND(LANE_SELECT)}, ROLE_WRITE, ROLE_SOURCE1, ANY_SCALAR, 4,
     .wording = after_write},
    /* checkGetRegHazards, checkSetRegHazards and checkRFEHazards */
    {RULE_SETREG, ANY_GFX9, {KIND(SETREG)}, {KIND(GETREG) | KIND(SETREG)}, FOLLOWS, 2,
     .needs = if_same_register, .wording = after_step},
    {RULE_SETREG, ANY_GFX9, {KIND(SETREG)}, {KIND(SALU)}, FOLLOWS, 1, .needs = if_trap_returns, .wording = after_step},
    /* checkReadM0Hazards */
    {RULE_M0_READ, ANY_GFX9, {KIND(SALU_TO_SGPR)}, {KIND(READS_M0_EARLY)}, FOLLOWS_WRITE(FILE_M0), 1,
     .wording = "hazard: $s reads M0 too soon after $o writes it"},
    /* SIInsertWaitcnts, where the target lacks partialVCCWritesUpdateVCCZ */
    {RULE_VCCZ, ANY_GFX9, {SCALAR | KIND(VALU_TO_SGPR), KIND(WRITES_VCC)}, {KIND(BRANCH)}, READS(FILE_VCC), 1, UNTIL_CURED,
     .ends = {KIND(WRITES_VCC)}, .cure = KIND(WRITES_VCC),
     .wording = "hazard: $s tests VCCZ, which is stale, since $o wrote only half of VCC"},
    /* The gfx9 manuals' table of required wait states. Compilers never use these two sources. */
    {RULE_VCCZ, ANY_GFX9, {KIND(VALU_TO_SGPR)}, {KIND(READS_ZERO_FLAG)}, FOLLOWS_WRITE(FILE_VCC | FILE_EXEC), 5,
     .wording = after_step},

    /* checkVALUHazards */
    {RULE_TRANS_USE, CDNA3_AND_4, {KIND(TRANS)}, {KIND(VALU), KIND(TRANS)}, NAMES(FILE_VGPR), 1, .wording = after_write},
    {RULE_PART_WRITE, CDNA3_AND_4, {KIND(PART_WRITE)}, {KIND(VALU)}, USES(FILE_VGPR), 1, .wording = after_write},
    {RULE_VALU_SGPR, CDNA3_AND_4, {KIND(VALU_TO_SGPR)}, {KIND(VALU)}, NAMES(FILE_EXEC | FILE_M0), 2, .wording = after_write},
    {RULE_VALU_SGPR, CDNA3_AND_4, {KIND(VALU_TO_SGPR)}, {KIND(VALU)}, READS(FILE_SGPR | FILE_VCC), 2, .wording = after_write},
    {RULE_READLANE, CDNA3_AND_4, {KIND(VALU)}, {KIND(READLANE)}, READS(FILE_VGPR), 1, .wording = after_write},
    {RULE_READLANE, CDNA3_AND_4, {KIND(VALU_TO_SGPR)}, {KIND(READLANE) | KIND(LANE_SELECT)}, FOLLOWS_WRITE(FILE_EXEC), 4,
     .wording = after_exec},
    /* checkPermlaneHazards */
    {RULE_PERMLANE, GFX950, {KIND(CMPX)}, {KIND(PERMLANE)}, FOLLOWS, 4, .wording = after_exec},
    {RULE_PERMLANE, GFX950, {KIND(VALU)}, {KIND(PERMLANE)}, READS(FILE_VGPR), 2, .wording = after_write},

    /* checkMAIHazards908 */
    {RULE_MFMA_SOURCE, GFX908, {KIND(VALU_TO_SGPR)}, {KIND(MFMA) | KIND(ACC_WRITE)}, FOLLOWS_WRITE(FILE_EXEC), 4,
     .wording = after_exec},
    {RULE_MFMA_SOURCE, GFX908, {KIND(VALU)}, {KIND(MFMA) | KIND(ACC_WRITE)}, READS(FILE_VGPR), 2, .wording = after_write},
    {RULE_MFMA_SOURCE, GFX908, {KIND(ACC_WRITE)}, {KIND(MFMA) | ACC_MOVE}, USES(FILE_AGPR), 3,
     .needs = gfx908_after_acc_write, .wording = after_write},
    {RULE_MFMA_RESULT, GFX908, {KIND(MFMA)}, {KIND(MFMA) | ACC_MOVE}, USES(FILE_AGPR), 18,
     .needs = gfx908_after_mfma, .only_nearest = true, .wording = after_write},
    {RULE_MFMA_ADDEND, GFX908, {KIND(MFMA)}, {KIND(ACC_WRITE)}, ROLE_ADDEND, ROLE_WRITE, FILE_AGPR, 13,
     .needs = after_mfma_addend, .only_nearest = true, .wording = after_read},
    /* checkMAILdStHazards */
    {RULE_ACC_MEMORY, GFX908, {KIND(ACC_READ)}, {MEMORY}, READS(FILE_VGPR), 2, .wording = after_write},
    {RULE_ACC_MEMORY, GFX908, {KIND(VALU), KIND(MFMA) | ACC_MOVE}, {MEMORY}, READS(FILE_VGPR), 2, .via = ACC_MOVE,
     .wording = "hazard: $s reads $r too soon after $o wrote it, since an AGPR move lies between them"},

    /* checkMAIHazards90A */
    {RULE_MFMA_SOURCE, WITH_UNIFIED_AGPRS, {KIND(VALU_TO_SGPR)}, {KIND(MFMA)}, FOLLOWS_WRITE(FILE_EXEC), 4,
     .wording = after_exec},
    {RULE_MFMA_SOURCE, WITH_UNIFIED_AGPRS, {KIND(VALU), KIND(MFMA) | KIND(DOT)}, {KIND(MFMA)}, NAMES(ANY_VECTOR), 2,
     .wording = after_write},
    {RULE_MFMA_RESULT, WITH_UNIFIED_AGPRS, {KIND(MFMA)}, {KIND(MFMA)}, READS(ANY_VECTOR), 20,
     .needs = between_mfmas, .only_nearest = true, .wording = after_write},
    /* checkMAIVALUHazards */
    {RULE_MFMA_RESULT, WITH_UNIFIED_AGPRS, {KIND(MFMA)}, {VECTOR, KIND(MFMA)}, USES(ANY_VECTOR), 20,
     .needs = after_mfma_result, .only_nearest = true, .wording = after_write},
    {RULE_MFMA_ADDEND, WITH_UNIFIED_AGPRS, {KIND(XDL)}, {VECTOR, KIND(MFMA)}, ROLE_ADDEND, ROLE_WRITE, ANY_VECTOR, 15,
     .needs = after_mfma_addend, .only_nearest = true, .wording = after_read},
    {RULE_DOT_RESULT, WITH_UNIFIED_AGPRS, {KIND(DOT)}, {VECTOR, KIND(MFMA)}, USES(FILE_VGPR), 3,
     .needs = after_dot, .only_nearest = true, .wording = after_write},
    {RULE_DGEMM, WITH_UNIFIED_AGPRS, {KIND(DGEMM)}, {KIND(FMA64)}, FOLLOWS, 2, .wording = after_step},
    {RULE_DGEMM, GFX90A, {KIND(VALU)}, {MEMORY}, READS(ANY_VECTOR), 2, .via = KIND(DGEMM),
     .wording = "hazard: $s reads $r too soon after $o wrote it, since an f64 MFMA lies between them"},

    /* fixVMEMtoScalarWriteHazards. A DS instruction that is over reads nothing more. */
    {RULE_SCALAR_WRITE, GFX101X, {KIND(VMEM)}, {SCALAR}, ROLE_READ, ROLE_NAMED_WRITE, ANY_SCALAR, 1, UNTIL_CURED,
     .ends = {KIND(VALU) | KIND(WAIT_ALL) | KIND(WAIT_VM_VSRC)}, .cure = KIND(WAIT_VM_VSRC), .wording = overtakes},
    {RULE_SCALAR_WRITE, GFX101X, {KIND(DS)}, {SCALAR}, ROLE_READ, ROLE_NAMED_WRITE, ANY_SCALAR, 1, UNTIL_CURED,
     .ends = {KIND(VALU) | KIND(WAIT_LGKM) | KIND(WAIT_VM_VSRC)}, .cure = KIND(WAIT_VM_VSRC), .wording = overtakes},
    /* fixSMEMtoVectorWriteHazards */
    {RULE_SMEM_SOURCE, GFX101X, {KIND(SMEM)}, {KIND(VALU_TO_SGPR)}, OVERWRITES(ANY_SCALAR), 1, UNTIL_CURED,
     .ends = {KIND(SALU) | KIND(WAIT_LGKM)}, .cure = KIND(SALU), .wording = overtakes},
    /* fixVcmpxExecWARHazard */
    {RULE_EXEC_WRITE, GFX101X, {SCALAR | MEMORY | KIND(EXPORT), KIND(LDS_COPY)}, {KIND(VALU_TO_SGPR)}, OVERWRITES(FILE_EXEC), 1, UNTIL_CURED,
     .ends = {KIND(VALU_TO_SGPR) | KIND(WAIT_SA_SDST), KIND(READLANE)}, .cure = KIND(WAIT_SA_SDST), .wording = overtakes},
    /* fixLdsBranchVmemWARHazard */
    {RULE_LDS_BRANCH, GFX101X, {KIND(DS) | KIND(LDS_COPY)}, {KIND(VMEM), KIND(LDS_COPY)}, FOLLOWS, 1, UNTIL_CURED, .via = KIND(BRANCH),
     .ends = {MEMORY | KIND(WAIT_STORES)}, .cure = KIND(WAIT_STORES), .wording = only_branch},
    {RULE_LDS_BRANCH, GFX101X, {KIND(VMEM), KIND(LDS_COPY)}, {KIND(DS) | KIND(LDS_COPY)}, FOLLOWS, 1, UNTIL_CURED, .via = KIND(BRANCH),
     .ends = {MEMORY | KIND(WAIT_STORES)}, .cure = KIND(WAIT_STORES), .wording = only_branch},
    /* checkNSAtoVMEMHazard */
    {RULE_IMAGE_BUFFER, GFX101X, {KIND(LONG_IMAGE)}, {KIND(UNEVEN_BUFFER)}, FOLLOWS, 1, .wording = after_step},
    /* checkFPAtomicToDenormModeHazard */
    {RULE_DENORM_MODE, ANY_GFX10, {KIND(FLOAT_ATOMIC)}, {KIND(DENORM_MODE)}, FOLLOWS, 3,
     .ends = {KIND(VALU) | KIND(WAIT), KIND(WAIT_VM_VSRC) | KIND(WAIT_VA_VDST) | KIND(WAIT_SA_SDST)}, .wording = after_step},
    /* fixVcmpxPermlaneHazards. The hardware drops a v_nop before it has any effect. */
    {RULE_PERMLANE, GFX101X | FROM_GFX11, {KIND(CMPX)}, {KIND(PERMLANE)}, FOLLOWS, 1, UNTIL_CURED,
     .ends = {KIND(VALU), KIND(V_NOP)}, .cure = KIND(VALU),
     .wording = "hazard: no other vector instruction parts $s from $o, which writes EXEC"},

    /* fixLdsDirectVALUHazard and fixLdsDirectVMEMHazard */
    {RULE_LDS_DIRECT, GFX11XX | GFX120X, {KIND(VALU)}, {KIND(LDSDIR)}, ROLE_READ | ROLE_WRITE, ROLE_WRITE, FILE_VGPR, 15, VALUS,
     .needs = before_direct_load, .only_nearest = true, .ends = {EMPTIES_VALU}, .cure = KIND(WAIT_VA_VDST),
     .wording = "hazard: $s writes $r while $o may still use it"},
    {RULE_LDS_DIRECT, GFX11XX | GFX120X, {MEMORY}, {KIND(LDSDIR), KIND(WAIT_VM_VSRC)}, ROLE_READ | ROLE_WRITE, ROLE_WRITE, FILE_VGPR, 1, UNTIL_CURED,
     .ends = {KIND(VALU) | KIND(EXPORT) | KIND(WAIT_ALL) | KIND(WAIT_VM_VSRC)}, .cure = KIND(WAIT_VM_VSRC), .wording = overtakes},
    /* fixVALUTransUseHazard */
    {RULE_TRANS_USE, GFX11XX, {KIND(TRANS)}, {KIND(VALU)}, NAMES(FILE_VGPR), 6, VALUS, .spares_gfx115x = true,
     .ends = {EMPTIES_VALU}, .ends_twice = KIND(TRANS), .cure = KIND(WAIT_VA_VDST), .wording = in_valus},
    /* fixWMMAHazards */
    {RULE_WMMA, FROM_GFX11, {KIND(WMMA)}, {KIND(WMMA)}, ROLE_WRITE, FACTORS, FILE_VGPR, 1, VALUS, .wording = in_valus},

    /* fixVALUTransCoexecutionHazards, which lets VOPD overwrite a source. */
    {RULE_TRANS_USE, GFX125X, {KIND(TRANS)}, {KIND(VALU), KIND(TRANS)}, NAMES(FILE_VGPR | FILE_SGPR | FILE_VCC), 1, VALUS,
     .wording = in_valus},
    {RULE_TRANS_USE, GFX125X, {KIND(TRANS)}, {KIND(VALU), KIND(TRANS) | KIND(DUAL)}, OVERWRITES(FILE_VGPR), 1, VALUS, .wording = in_valus},
    /* fixWMMACoexecutionHazards */
    {RULE_WMMA, GFX125X, {KIND(XDL)}, {KIND(XDL)}, ROLE_WRITE, FACTORS, FILE_VGPR, 9, VALUS,
     .needs = after_wmma, .wording = in_valus},
    {RULE_WMMA, GFX125X, {KIND(XDL)}, {KIND(VALU), KIND(WMMA) | KIND(TRANS)}, USES(FILE_VGPR), 8, VALUS,
     .needs = after_wmma, .wording = in_valus},
    {RULE_WMMA, GFX125X, {KIND(XDL)}, {KIND(VALU), KIND(WMMA) | KIND(TRANS)}, FACTORS, ROLE_WRITE, FILE_VGPR, 8, VALUS,
     .needs = after_wmma, .wording = in_valus},
    /* fixScratchBaseForwardingHazard */
    {RULE_SCRATCH_BASE, GFX125X, {KIND(SALU_TO_SGPR) | KIND(VALU_TO_SGPR) | KIND(SMEM)}, {KIND(READS_SCRATCH_BASE)},
     ROLE_WRITE, ROLE_SCRATCH_BASE, FILE_SGPR, 10, SGPR_WRITES, .ends = {KIND(WAIT_SDST)}, .cure = KIND(WAIT_SDST),
     .wording = "hazard: $s reads the scratch base, and may get what $o wrote to $r"},
};
/* clang-format on */

const size_t hazard_count = COUNT_OF(hazards);
_Static_assert(COUNT_OF(hazards) <= MOST_HAZARDS, "a pass lists the rows that it needs");
