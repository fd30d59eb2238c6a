/* What each instruction means to the model. The rows are in the rows.def of the folder that
 * executes them. An instruction without a row is not modelled. */
#ifndef MODEL_MEANING_H
#define MODEL_MEANING_H

#include "isa/opcode.h"
#include "model/tracked.h"

enum action {
    ACTION_UNMODELLED,
    ACTION_ALIAS, /* in the table only: the variant is the mnemonic whose row it shares */
    ACTION_SALU,
    ACTION_VALU,
    ACTION_LANES, /* the variant is an enum lane_move */
    ACTION_MATRIX,
    ACTION_DS_LOAD,
    ACTION_DS_STORE,
    ACTION_DS_TRANSPOSE,
    ACTION_DS_ATOMIC, /* the variant of every atomic is an enum primitive */
    ACTION_DS_SRC2,
    ACTION_DS_COUNTER,
    ACTION_DS_SWIZZLE,
    ACTION_DS_PERMUTE,
    ACTION_DS_BPERMUTE,
    ACTION_DS_NOP,
    ACTION_LOAD, /* scalar, global or flat */
    ACTION_TRANSPOSE,
    ACTION_COPY, /* from global memory to LDS; so is a load with FIELD_LDS set */
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_CACHE,
    ACTION_WAIT,
    ACTION_BARRIER,
    ACTION_BARRIER_SIGNAL,
    ACTION_BARRIER_WAIT,
    ACTION_BARRIER_STATE,
    ACTION_BARRIER_INIT,
    ACTION_BARRIER_JOIN,
    ACTION_BARRIER_LEAVE,
    ACTION_BRANCH, /* the variant is an enum condition */
    ACTION_JUMP,   /* the variant is an enum jump */
    ACTION_MODE,   /* the variant is an enum mode_change */
    ACTION_HARDWARE_STATE,
    ACTION_MESSAGE,
    ACTION_NOP,
    ACTION_END,
};

enum meaning_flag {
    PACKED = 1 << 0,          /* the function is called for each half */
    ACCUMULATES = 1 << 1,     /* the result's old value is the last source */
    TAKES_IMMEDIATE = 1 << 2, /* the 16 bits of SOPK follow the other sources */
    READS_FLAG = 1 << 3,      /* a lane mask, or SCC */
    SETS_FLAG = 1 << 4,
    SETS_EXEC = 1 << 5,  /* to a vector compare's mask, or to a scalar result */
    SAVES_EXEC = 1 << 6, /* the result's register gets the old EXEC */
    LOW_HALF = 1 << 7,
    HIGH_HALF = 1 << 8,
    OWN_OP_SEL = 1 << 9,  /* the function gives op_sel its meaning */
    OWN_FINISH = 1 << 10, /* the function deals with omod and clamp */
    /* M0 is added to a register's number. See also the variant's SPLIT_INDEX. */
    RELATIVE_SOURCE = 1 << 11,
    RELATIVE_RESULT = 1 << 12,
    ADDS_LANE = 1 << 13,      /* the address is a base + offset + 4 * lane */
    READS_INACTIVE = 1 << 14, /* takes values from inactive lanes too */
    CLEARS_HIGH = 1 << 15,    /* a 16-bit result that clears the upper half on gfx10 too */
    SHARED_SCALES = 1 << 16,  /* source 1 comes from lanes L % 16 and 16 + L % 16, as one U64 */
    IGNORES_CLAMP = 1 << 17,
};

enum function {
    FUNCTION_none,
#define FUNCTION(name) FUNCTION_##name,
#define QUICK_FUNCTION(name) FUNCTION(name)
#define MOVING_FUNCTION(name, moved) FUNCTION(name)
#define TRACKING_FUNCTION(name) FUNCTION(name)
#define QUICK_TRACKING_FUNCTION(name) FUNCTION(name)
#include "model/functions.def"
};

/* The float functions come before this one. */
#define FIRST_INTEGER_FUNCTION FUNCTION_integer_combine

enum lane_move {
    LANES_READ_FIRST,
    LANES_READ,
    LANES_WRITE,
    LANES_WITHIN_ROW,
    LANES_ACROSS_ROWS,
    LANES_ACROSS_HALVES,
    LANES_BROADCAST, /* these four are in the order of enum group_move */
    LANES_UP,
    LANES_DOWN,
    LANES_XOR,
    LANES_SWAP,
    LANES_SWAP_ROWS,
    LANES_SWAP_HALVES,
};

enum condition {
    IF_ALWAYS,
    IF_NEVER,
    IF_SCC_CLEAR,
    IF_SCC_SET,
    IF_VCC_CLEAR,
    IF_VCC_SET,
    IF_EXEC_CLEAR,
    IF_EXEC_SET,
};

/* The first three also write the next instruction's address, if they have a result. */
enum jump {
    JUMP_NOWHERE,
    JUMP_TO_SOURCE,
    JUMP_BY_IMMEDIATE,
    JUMP_BY_SOURCE,
    JUMP_LOOP_BEGIN,
    JUMP_LOOP_END,
    JUMP_FORK,
    JUMP_JOIN,
};

enum mode_change {
    MODE_GET,
    MODE_SET,
    MODE_ROUNDING,
    MODE_DENORMALS,
    MODE_INDEX_ON,
    MODE_INDEX_OFF,
    MODE_INDEX,
    MODE_INDEXED_OPERANDS,
    MODE_SKIP,
    MODE_VGPR_BANKS,
};

struct meaning {
    uint8_t action;   /* enum action */
    uint8_t function; /* enum function */
    uint16_t variant;
    uint32_t flags; /* of enum meaning_flag */
    uint8_t result; /* enum element; for a memory access, what it moves */
    uint8_t sources[MOST_SOURCES];
};

const struct meaning *meaning_of(const struct opcode *op);

bool is_modelled(const struct target *target, const struct opcode *op);

/* Whether its result is a copy of its one source. */
static inline bool meaning_is_move(const struct meaning *meaning) {
    return meaning->function == FUNCTION_integer_combine && meaning->variant == PRIMITIVE_MOVE;
}

/* Whether it reads or writes LDS itself, as the DS shuffles do not. */
static inline bool meaning_touches_lds(const struct meaning *meaning) {
    return meaning->action == ACTION_DS_LOAD || meaning->action == ACTION_DS_STORE ||
           meaning->action == ACTION_DS_TRANSPOSE || meaning->action == ACTION_DS_ATOMIC ||
           meaning->action == ACTION_COPY || meaning->action == ACTION_DS_SRC2 ||
           meaning->action == ACTION_DS_COUNTER;
}

#endif
