/* An instruction's row in the tables, and what the row says of it. The rows are written in
 * tables/opcodes, and generated/ holds them packed. */
#ifndef ISA_OPCODE_H
#define ISA_OPCODE_H

/* enum mnemonic has a value for each instruction, such as OP_V_ADD_F32, whatever its encoding and
 * generation. Where one was renamed, both names have that value. */
#include "isa/generated/mnemonics.h"
#include "isa/target.h"

/* The part of the GPU that executes an instruction. */
enum unit {
    UNIT_CONTROL, /* the SOPP instructions: waits, branches, messages and the like */
    UNIT_SALU,
    UNIT_SMEM,
    UNIT_VALU,
    UNIT_LDS,
    UNIT_LDS_DIRECT, /* lds_param_load and lds_direct_load */
    UNIT_VMEM,
    UNIT_EXPORT,
};

/* How an instruction addresses memory. */
enum memory_space {
    SPACE_NONE,
    SPACE_LDS,    /* or GDS, with that modifier */
    SPACE_GLOBAL, /* by a 64-bit address, as s_load does too */
    SPACE_FLAT,   /* global memory, LDS or scratch, by the address */
    SPACE_SCRATCH,
    SPACE_BUFFER, /* through a descriptor, as s_buffer_load does too */
    SPACE_IMAGE,
};

enum trait {
    LOADS = 1 << 0, /* an atomic both loads and stores, whether or not it returns a value */
    STORES = 1 << 1,
    MOVES_LDS = 1 << 2, /* copies between memory and LDS; so does one with FIELD_LDS set */
    CONTROLS_CACHE = 1 << 3,
    PREFETCHES = 1 << 4,
    ASYNC = 1 << 5,    /* s_wait_asynccnt counts it */
    TENSOR = 1 << 6,   /* s_wait_tensorcnt counts it */
    SAMPLES = 1 << 7,  /* an image instruction that goes through the sampler */
    TRACES = 1 << 8,   /* a BVH instruction */
    BRANCHES = 1 << 9, /* to the place that FIELD_IMMEDIATE gives */
    CONDITIONAL = 1 << 10,
    JUMPS = 1 << 11, /* to a place that an operand gives */
    CALLS = 1 << 12, /* with BRANCHES or JUMPS */
    ENDS = 1 << 13,
    WAITS = 1 << 14,
    BARRIER = 1 << 15,
    MESSAGES = 1 << 16,
    TRANSCENDENTAL = 1 << 17,
    DOT = 1 << 18,
    MATRIX = 1 << 19,
    COMPARES = 1 << 20,
    CROSSES_LANES = 1 << 21, /* readlane, writelane, the permlanes and the DS shuffles */
    RELATIVE = 1 << 22,      /* M0 is added to a register's number */
    /* Registers that no operand names. Vector instructions read EXEC unless IGNORES_EXEC. */
    READS_SCC = 1 << 23,
    WRITES_SCC = 1 << 24,
    READS_VCC = 1 << 25,
    READS_M0 = 1 << 26,
    WRITES_M0 = 1 << 27,
    READS_EXEC = 1 << 28,
    WRITES_EXEC = 1 << 29,
    IGNORES_EXEC = 1 << 30,
};

struct behaviour {
    uint32_t traits; /* of enum trait */
    uint8_t unit;    /* enum unit */
    uint8_t space;   /* enum memory_space */
    uint8_t bytes;   /* that one lane touches at one address; 0 where a descriptor decides */
    bool stride64;   /* whether the two offsets of a DS instruction count 64 elements */
};

/* One instruction in one generation. */
struct opcode {
    uint16_t name;     /* in opcode_names */
    uint16_t mnemonic; /* enum mnemonic */
    uint16_t code;
    uint16_t forms; /* in form_lists */
    uint8_t behaviour;
    uint8_t sets; /* in opcode_sets */
};

extern const struct opcode opcodes[]; /* in the order of their mnemonics */
extern const size_t opcode_count;
extern const char opcode_names[]; /* each has its length in the byte before it */
extern const struct behaviour behaviours[];
extern const uint16_t first_opcodes[];

/* LLVM's spelling on the row's targets, without a suffix such as _e32. */
static inline const char *opcode_name(const struct opcode *op) {
    return opcode_names + op->name;
}

static inline const struct behaviour *opcode_behaviour(const struct opcode *op) {
    return &behaviours[op->behaviour];
}

/* Whether it has any of these traits. */
static inline bool opcode_has(const struct opcode *op, uint32_t traits) {
    return (opcode_behaviour(op)->traits & traits) != 0;
}

static inline enum unit opcode_unit(const struct opcode *op) {
    return opcode_behaviour(op)->unit;
}

static inline enum memory_space opcode_space(const struct opcode *op) {
    return opcode_behaviour(op)->space;
}

extern const uint32_t opcode_sets[]; /* each has a bit for an instruction set */

static inline bool opcode_exists(const struct opcode *op, const struct target *target) {
    return (opcode_sets[op->sets] >> target->set & 1) != 0;
}

/* The rows of one instruction, on whatever targets, run from here to the next mnemonic's. */
static inline const struct opcode *opcode_first(unsigned mnemonic) {
    return &opcodes[first_opcodes[mnemonic]];
}

/* Each returns NULL where the target has no such instruction. A name may be an alias, and is read
 * in either case. */
const struct opcode *opcode_find(const struct target *target, enum mnemonic mnemonic);
const struct opcode *opcode_named(const struct target *target, struct text name);

#endif
