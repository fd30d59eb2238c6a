/* The instruction table's row, and ways to find one. The rows are in opcodes.def. */
#ifndef ISA_OPCODE_H
#define ISA_OPCODE_H

#include "isa/target.h"

enum format {
    FORMAT_DS,
    FORMAT_SOPP,
    FORMAT_SOP1,
    FORMAT_SOP2,
    FORMAT_SOPC,
    FORMAT_SOPK,
    FORMAT_VOP1,
    FORMAT_VOP2,
    FORMAT_VOPC,
    FORMAT_VOP3P,
    FORMAT_SMEM,
    FORMAT_GLOBAL,
    FORMAT_VOP3, /* last, for it alone has more than 256 opcodes */
    FORMAT_OTHER /* one that the table has no rows of */
};

/* An instruction's operands, in the order that they are written. */
enum slot {
    SLOT_RESULT,
    SLOT_MASK, /* a carry or a comparison, one bit a lane */
    SLOT_SOURCE0,
    SLOT_SOURCE1,
    SLOT_SOURCE2,
    SLOT_COUNT,

    SLOT_ADDRESS = SLOT_SOURCE0,
    SLOT_DATA0 = SLOT_SOURCE1,
    SLOT_DATA1 = SLOT_SOURCE2,
};

enum operand_class {
    CLASS_VGPR,
    CLASS_DATA,   /* VGPRs, or AGPRs where DS takes them */
    CLASS_SOURCE, /* a VGPR, a scalar register or a constant; the last that takes VGPRs */
    CLASS_AGPR,
    CLASS_SGPR,          /* a scalar register */
    CLASS_SCALAR_SOURCE, /* that, or a constant */
    CLASS_MASK,          /* scalar registers, one bit a lane */
    CLASS_BARRIER,       /* M0 or an inline constant */
};

struct slot_shape {
    uint8_t kind;      /* enum operand_class */
    uint8_t registers; /* 0 where the instruction has no such operand */
};

enum immediate {
    IMMEDIATE_NONE,
    IMMEDIATE_OFFSET,   /* offset:N, in bytes */
    IMMEDIATE_PAIR,     /* offset0:N offset1:N, in elements */
    IMMEDIATE_STRIDE64, /* the same, in units of 64 elements */
    IMMEDIATE_SWIZZLE,
    IMMEDIATE_WAITCNT,
    IMMEDIATE_DEPCTR,
    IMMEDIATE_DELAY,
    IMMEDIATE_LABEL,
    IMMEDIATE_HEX,      /* 16 bits, printed in hex */
    IMMEDIATE_UNSIGNED, /* the same, but never negative */
    IMMEDIATE_ANY,      /* any number, of which LLVM keeps 16 bits; printed in decimal up to 64 */
    IMMEDIATE_OPTIONAL, /* 16 bits, left out when 0 */
};

enum action {
    ACTION_UNMODELLED,
    ACTION_DS_LOAD,
    ACTION_DS_STORE,
    ACTION_DS_TRANSPOSE,
    ACTION_DS_ATOMIC,
    ACTION_DS_SRC2,
    ACTION_DS_COUNTER,
    ACTION_DS_SWIZZLE,
    ACTION_DS_PERMUTE,
    ACTION_DS_BPERMUTE,
    ACTION_DS_NOP,
    ACTION_SALU,
    ACTION_SCMP,
    ACTION_SAVE_EXEC,
    ACTION_VALU,
    ACTION_VCMP,
    ACTION_READ_FIRST_LANE,
    ACTION_WAIT,
    ACTION_BARRIER,
    ACTION_BARRIER_SIGNAL,
    ACTION_BARRIER_WAIT,
    ACTION_BARRIER_STATE,
    ACTION_BARRIER_INIT, /* this and the next two are for named barriers alone */
    ACTION_BARRIER_JOIN,
    ACTION_BARRIER_LEAVE,
    ACTION_BRANCH,
    ACTION_NOP,
    ACTION_END,
    ACTION_SCALAR_LOAD,
    ACTION_GLOBAL_LOAD,
    ACTION_GLOBAL_STORE,
    ACTION_SET_MODE,
    ACTION_MESSAGE,
};

enum function {
    FUNCTION_NONE,
    FUNCTION_MOVE,
    FUNCTION_NOT,
    FUNCTION_SELECT,
    FUNCTION_ADD,
    FUNCTION_SUB,
    FUNCTION_RSUB,
    FUNCTION_MUL,
    FUNCTION_MUL_HIGH,
    FUNCTION_MIN,
    FUNCTION_MAX,
    FUNCTION_AND,
    FUNCTION_AND_NOT,
    FUNCTION_OR,
    FUNCTION_XOR,
    FUNCTION_SHL,
    FUNCTION_SHR,
    FUNCTION_COUNT_LOW,
    FUNCTION_COUNT_HIGH,
    /* Atomics only. */
    FUNCTION_INC,
    FUNCTION_DEC,
    FUNCTION_MSKOR,
    FUNCTION_CMPST,
    FUNCTION_WRAP,
    FUNCTION_CONDXCHG,
    FUNCTION_COND_SUB,
    FUNCTION_SUB_CLAMP,
    FUNCTION_ARRIVE,
    /* Compares. From NEVER, bits 0, 1 and 2 say whether it holds for less, equal and greater. */
    FUNCTION_NEVER,
    FUNCTION_LT,
    FUNCTION_EQ,
    FUNCTION_LE,
    FUNCTION_GT,
    FUNCTION_NE,
    FUNCTION_GE,
    FUNCTION_ALWAYS,
};

/* The element that an instruction works on. B is unsigned, or just bits. */
enum value_type {
    TYPE_B4,
    TYPE_B6,
    TYPE_B8,
    TYPE_B16,
    TYPE_B24,
    TYPE_B32,
    TYPE_B64,
    TYPE_B96,
    TYPE_B128,
    TYPE_I8,
    TYPE_I16,
    TYPE_I24,
    TYPE_I32,
    TYPE_I64,
    TYPE_F16, /* two to a word, like BF16 */
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
};

enum opcode_flag {
    NEEDS_GDS = 1 << 0,
    NO_GDS = 1 << 1,
    ANY_ALIGNMENT = 1 << 2, /* its tuple may start odd, even where others may not */
    UPDATES_ADDRESS = 1 << 3,
    ADD_LANE = 1 << 4, /* the address is M0 + offset + 4 * lane */
    LOW_HALF = 1 << 5,
    HIGH_HALF = 1 << 6,
    READS_INACTIVE = 1 << 7,
    WAITS_DS = 1 << 8,
    WAITS_SCALAR = 1 << 9,
    WAITS_LOADS = 1 << 10,
    TESTS_SCC = 1 << 11,
    TESTS_VCC = 1 << 12,
    TESTS_EXEC = 1 << 13,
    KEEPS_SCC = 1 << 14,
    CARRY_IN = 1 << 15,
    REVERSED = 1 << 16, /* the shift count comes first */
    THEN_ADD = 1 << 17,
    THEN_OR = 1 << 18,
    SETS_EXEC = 1 << 19,
    ONE_ENCODING = 1 << 20,
    MODEL_ONLY = 1 << 21, /* decoded for the model; as text it is a .long */
    ASYNC = 1 << 22,      /* s_wait_asynccnt counts it, and the DS counter does not */
    WAITS_ASYNC = 1 << 23,
    WAITS_STORES = 1 << 24,
    WAITS_SOURCES = 1 << 25, /* until memory accesses need their registers no more */
    SETS_SCC_LATE = 1 << 26, /* as a scalar load sets its result */
    WAITS_ALL = WAITS_DS | WAITS_SCALAR | WAITS_LOADS | WAITS_ASYNC | WAITS_STORES | WAITS_SOURCES,
};

struct later_name {
    const char *name;    /* NULL if it was never renamed */
    uint16_t families;   /* that print it */
    uint16_t first_name; /* those among them that still take the first name */
    bool swaps_data;
};

struct opcode {
    const char *name;
    struct later_name later;
    uint32_t flags;
    uint16_t families;
    int16_t code[GENERATION_COUNT];
    struct slot_shape slots[SLOT_COUNT];
    enum format format;
    enum immediate immediate;
    enum action action;
    enum function function;
    enum value_type type;
};

extern const struct opcode opcodes[];
extern const size_t opcode_count;
extern const struct opcode *const opcode_s_branch;

static inline bool opcode_is_renamed(const struct opcode *op, const struct target *target) {
    return target_in(target, op->later.families);
}

/* LLVM's spelling on this target. */
static inline const char *opcode_name(const struct opcode *op, const struct target *target) {
    return opcode_is_renamed(op, target) ? op->later.name : op->name;
}

/* Whether users can write it for this target. */
static inline bool opcode_is_offered(const struct opcode *op, const struct target *target) {
    return target_in(target, op->families) && !(op->flags & MODEL_ONLY);
}

static inline bool opcode_has_two_addresses(const struct opcode *op) {
    return op->immediate == IMMEDIATE_PAIR || op->immediate == IMMEDIATE_STRIDE64;
}

static inline bool opcode_has_two_encodings(const struct opcode *op) {
    return op->format >= FORMAT_VOP1 && op->format <= FORMAT_VOPC && !(op->flags & ONE_ENCODING);
}

static inline bool type_is_signed(enum value_type type) {
    return type >= TYPE_I8 && type <= TYPE_I64;
}

static inline bool type_is_float(enum value_type type) {
    return type >= TYPE_F16;
}

static inline unsigned type_bits(enum value_type type) {
    static const uint8_t bits[] = {4, 6,  8,  16, 24, 32, 64, 96, 128,
                                   8, 16, 24, 32, 64, 16, 16, 32, 64};
    return bits[type];
}

/* The bytes that a DS instruction touches in one lane, at each of its addresses. */
static inline unsigned opcode_access_size(const struct opcode *op) {
    if (op->action == ACTION_DS_TRANSPOSE)
        return 4U * op->slots[SLOT_RESULT].registers;
    return op->type == TYPE_F16 || op->type == TYPE_BF16 ? 4 : type_bits(op->type) / 8;
}

/* Returns NULL where the target has no such opcode. */
const struct opcode *opcode_by_code(const struct target *target, enum format format, unsigned code);

#endif
