/* An instruction as the analysis sees it: what kind it is, and which registers it touches. */
#ifndef ANALYSIS_STEP_H
#define ANALYSIS_STEP_H

#include "isa/insn.h"
#include "isa/numbers.h"

/* The classes that rules speak of. An instruction has several. */
enum kind {
    KIND_UNKNOWN, /* words that are no instruction */
    KIND_CONTROL,
    KIND_SALU,
    KIND_SMEM,
    KIND_VALU,
    KIND_DS,
    KIND_LDSDIR,
    KIND_VMEM,
    KIND_EXPORT,

    KIND_LOAD,
    KIND_STORE,
    KIND_RETURNS,     /* writes a VGPR */
    KIND_FLAT_FORMAT, /* FLAT, GLOBAL or SCRATCH */
    KIND_FLAT,        /* with an address that may be in LDS */
    KIND_LDS_COPY,    /* between memory and LDS */
    KIND_GDS,
    KIND_GDS_ONLY,   /* GWS, ds_ordered_count and the like */
    KIND_WIDE_STORE, /* reads more than 64 bits of data after it has issued */
    KIND_FLOAT_ATOMIC,
    KIND_ASYNC_BARRIER,
    KIND_LONG_IMAGE,     /* four words or more */
    KIND_UNEVEN_BUFFER,  /* an offset with bit 1 or 2 set */
    KIND_NEEDS_M0,       /* is meaningless until M0 is set */
    KIND_READS_M0_EARLY, /* on gfx9 */
    KIND_READS_SCRATCH_BASE,

    KIND_TRANS,
    KIND_DOT,
    KIND_MFMA,
    KIND_WMMA,
    KIND_XDL, /* a matrix product on the unit for narrow types */
    KIND_DGEMM,
    KIND_SPARSE,
    KIND_ACC_READ,
    KIND_ACC_WRITE,
    KIND_DPP,
    KIND_DUAL,
    KIND_CMPX,
    KIND_PERMLANE,
    KIND_READLANE,
    KIND_LANE_SELECT, /* source 1 names a lane */
    KIND_DIV_FMAS,
    KIND_FMA64,
    KIND_PART_WRITE, /* moves its result to another part of the register */
    KIND_V_NOP,
    KIND_VALU_TO_SGPR,
    KIND_SALU_TO_SGPR,
    KIND_WRITES_VCC,      /* both halves */
    KIND_READS_ZERO_FLAG, /* src_vccz or src_execz */

    KIND_GETREG,
    KIND_SETREG,
    KIND_DENORM_MODE,
    KIND_BRANCH,
    KIND_CALL,
    KIND_BARRIER, /* lets other waves go on */

    /* KIND_WAIT is any wait. Each kind after it says that a wait asks for zero on some counters. */
    KIND_WAIT,
    KIND_WAIT_ALL,
    KIND_WAIT_LGKM,
    KIND_WAIT_STORES,
    KIND_WAIT_VM_VSRC,
    KIND_WAIT_VA_VDST,
    KIND_WAIT_SA_SDST,
    KIND_WAIT_VA_SDST,
    KIND_WAIT_VA_VCC,
    KIND_WAIT_SDST, /* both SA_SDST and VA_SDST */
    KIND_COUNT,
};
_Static_assert(KIND_COUNT <= 64, "a set of kinds is 64 bits");
#define KIND(name) (UINT64_C(1) << KIND_##name)

/* What an instruction does with a register. */
enum role {
    ROLE_READ = 1 << 0,
    ROLE_WRITE = 1 << 1,
    ROLE_NAMED_READ = 1 << 2, /* by an operand, and not implicitly */
    ROLE_NAMED_WRITE = 1 << 3,
    ROLE_SOURCE0 = 1 << 4,
    ROLE_SOURCE1 = 1 << 5, /* also the data of a store */
    ROLE_ADDEND = 1 << 6,  /* matrix C, or what a dot product adds to */
    ROLE_INDEX = 1 << 7,   /* of a sparse matrix */
    ROLE_MASK_READ = 1 << 8,
    ROLE_KEEPS_LANES = 1 << 9,   /* the result of DPP, which compilers take for a source too */
    ROLE_SCRATCH_BASE = 1 << 10, /* gfx125x forwards s102 and s103 to a read of that base */
};

enum register_file {
    FILE_SGPR = 1 << 0, /* with the trap registers */
    FILE_VCC = 1 << 1,
    FILE_EXEC = 1 << 2,
    FILE_M0 = 1 << 3,
    FILE_SCC = 1 << 4,
    FILE_VGPR = 1 << 5,
    FILE_AGPR = 1 << 6,
    ANY_SCALAR = FILE_SGPR | FILE_VCC | FILE_EXEC | FILE_M0,
    ANY_VECTOR = FILE_VGPR | FILE_AGPR,
};

/* Registers have their operand codes. On gfx125x, which has no AGPRs, v256 to v1023 follow v255. */
enum { REGISTER_CODES = REG_V0 + 1024 };

enum half { LOW_BITS = 1, HIGH_BITS = 2, BOTH_HALVES = LOW_BITS | HIGH_BITS };

/* A run of registers that an instruction reads or writes. */
struct touch {
    uint16_t first;
    uint16_t roles; /* of enum role */
    uint8_t count;
    uint8_t file;   /* enum register_file */
    uint8_t slot;   /* enum slot; SLOT_COUNT where no operand names it */
    uint8_t halves; /* of enum half */
};

enum { STEP_MAX_TOUCHES = INSN_MAX_USES + 2 };

/* Where control goes after an instruction. A call comes back, so it goes on. */
enum exit {
    EXIT_GOES_ON,
    EXIT_BRANCHES_OR_GOES_ON,
    EXIT_BRANCHES,
    EXIT_JUMPS, /* to an address that cop does not know */
    EXIT_ENDS,
};

struct step {
    uint64_t kinds;
    const struct opcode *op; /* NULL for unknown words */
    uint32_t at;             /* in words */
    int32_t destination;     /* of a branch, or of a call; NO_DESTINATION if unknown */
    uint32_t first_touch;    /* in the graph's `touches` */
    uint16_t immediate;      /* of SOPP and SOPK; else its wait field, or an export's target */
    uint16_t setting;        /* the low bits of what s_setreg_imm32_b32 writes */
    uint8_t touch_count;
    uint8_t length;
    uint8_t exit;   /* enum exit */
    uint8_t passes; /* of a matrix product */
    bool is_reached;
};
#define NO_DESTINATION INT32_MIN

/* Fills in a step that has its `at`, its `first_touch` and NO_DESTINATION. Returns the number of
 * touches. */
unsigned step_describe(struct isa isa, const struct insn *insn, struct step *step,
                       struct touch touches[STEP_MAX_TOUCHES]);

static inline bool step_is(const struct step *step, enum mnemonic mnemonic) {
    return step->op && step->op->mnemonic == mnemonic;
}

static inline bool step_has(const struct step *step, uint32_t traits) {
    return step->op && opcode_has(step->op, traits);
}

static inline unsigned step_wait_states(const struct step *step) {
    return 1 + (step_is(step, OP_S_NOP) ? step->immediate & 15U : 0);
}

/* The register of s_getreg or s_setreg. */
static inline unsigned step_hardware_register(const struct step *step) {
    return step->immediate & 63U;
}

static inline bool touch_overlaps(const struct touch *touch, unsigned first, unsigned count) {
    return touch->first < first + count && first < (unsigned)touch->first + touch->count;
}

#endif
