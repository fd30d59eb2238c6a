/* The state of a running workgroup, which the model's parts share. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include "isa/counters.h"
#include "model/causes.h"
#include "model/clock.h"
#include "model/model.h"

enum { MAX_LANES = 64, QUEUE_LENGTH = 64, DECODED_ENTRIES = 2048 };

typedef uint64_t lane_mask;

/* NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here. */
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (lane_mask rest_ = (mask), lane = 0;                                                       \
         rest_ && ((lane) = (unsigned)__builtin_ctzll(rest_), true); rest_ &= rest_ - 1)

/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool has_lane(lane_mask mask, uint64_t lane) {
    return mask >> lane & 1;
}

/* A 32-bit value in each lane. Each byte of `causes` belongs to the same byte of the value. */
struct vector {
    uint32_t values[MAX_LANES];
    uint32_t causes[MAX_LANES];
};

/* A scalar value. It is undefined by the bit, so that a lane mask can be undefined by the lane. */
struct scalar {
    uint64_t value;
    uint64_t unknown;
    uint8_t cause;
};

enum vector_state {
    VECTOR_UNWRITTEN, /* its storage holds nothing yet */
    VECTOR_DEFINED,   /* its causes are stale */
    VECTOR_MIXED,
};

/* The LDS bytes that a DS instruction touches. It is kept only while several waves run. */
struct footprint {
    uint32_t addresses[2][MAX_LANES];
    lane_mask lanes[2];
    uint32_t size;
    bool reads;
    bool writes;
};

/* An access that has started, and that no wait has covered yet. */
struct flight {
    struct operand result;
    lane_mask lanes;
    uint32_t bytes; /* of each result register, as a mask */
    uint32_t pc;
};

struct flights {
    struct flight items[QUEUE_LENGTH];
    uint32_t oldest; /* both count up for ever; an item's place is the remainder */
    uint32_t next;
};

/* The result of a barrier instruction, on its way to SCC. */
struct scc_flight {
    bool active;
    int32_t barrier; /* the id whose wait lands it */
    uint32_t pc;
    struct scalar value;
};

enum wave_status { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_AT_NAMED_BARRIER, WAVE_ENDED };

struct wave {
    uint32_t index;
    uint32_t pc; /* in words from the entry */
    enum wave_status status;
    bool signalled; /* has signalled the workgroup's barrier, and not yet passed its wait */
    bool in_body;
    uint32_t async_arrivals; /* that no wait has covered */
    struct scc_flight scc_flight;
    uint64_t sgprs_written[2]; /* a bit each; the rest of a register is stale until it is set */
    uint32_t sgprs[SCALAR_REGISTERS];
    uint32_t sgpr_unknown[SCALAR_REGISTERS];
    uint8_t sgpr_causes[SCALAR_REGISTERS];
    struct scalar scc;
    uint8_t vector_states[OPERAND_CODES - REG_V0];
    uint8_t awaited[OPERAND_CODES]; /* how many flights have each register as their result */
    struct flights flights[QUEUE_COUNT];
    struct vector vectors[OPERAND_CODES - REG_V0];
    struct footprint footprints[QUEUE_LENGTH]; /* of the DS flights, in the same places */
    struct clock clock;                        /* kept only while several waves run */
};

struct lds {
    uint8_t *bytes;
    uint8_t *causes;
    uint32_t size;
    uint32_t rounded_size; /* beyond which nothing is allocated, by any account */
    uint32_t ready_from;   /* the causes outside this stretch are not yet set to "unwritten" */
    uint32_t ready_to;
};

struct decoded {
    struct insn insn;
    uint64_t configuration; /* of the model, when this was decoded and checked */
    uint32_t words[INSN_MAX_WORDS];
    uint64_t mask; /* of the first two words, as far as they are the instruction's */
    uint32_t length;
    struct wait wait;
};

struct barriers;
struct races;

struct model {
    const struct model_kernel *kernel;
    const struct model_dispatch *dispatch;
    struct isa isa;
    struct settings settings;
    struct registers allocated;
    lane_mask all_lanes;
    uint64_t configuration; /* counts the changes of `isa` and `allocated` */

    struct wave *waves[MAX_WAVES]; /* allocated as they are first needed */
    uint32_t wave_count;
    struct wave *wave; /* that runs now */
    struct lds lds;
    struct races *races;
    struct barriers *barriers;
    uint64_t steps;
    uint8_t lost_cause; /* set when nothing can be said of the workgroup's results */
    enum evidence evidence;

    uint64_t global_addresses[MAX_LANES]; /* of the access that runs now */
    struct causes causes;
    struct messages warnings;
    cop_message *error;
    struct decoded decoded[DECODED_ENTRIES]; /* by the pc's remainder, and checked on each use */
};

/* The cause for what the current instruction finds, and in the form of a value's four causes. */
uint8_t cause_here(struct model *model, enum cause_kind kind, uint32_t detail);

static inline uint32_t all_bytes(uint8_t cause) {
    return cause * UINT32_C(0x01010101);
}

/* The statement of the body at a pc; NULL outside the body. */
const struct statement *statement_at(const struct model *model, uint32_t pc);

/* Fills the error for the current instruction, with its line if it has one. Always false. */
PRINTF_LIKE(3, 4) bool model_fail(struct model *model, cop_status status, const char *format, ...);

/* Makes all of the workgroup's results undefined, unless they are already. Always true. */
bool model_lose(struct model *model, enum misuse misuse);

/* Each executes one kind of instruction for the current wave. Those that return false have failed.
 */
void execute_scalar(struct model *model, const struct insn *insn);
void execute_vector(struct model *model, const struct insn *insn);
bool execute_global(struct model *model, const struct insn *insn);
bool execute_barrier(struct model *model, const struct insn *insn);
void execute_ds_load(struct model *model, const struct insn *insn);
void execute_ds_store(struct model *model, const struct insn *insn);
bool execute_ds_atomic(struct model *model, const struct insn *insn);
void execute_ds_lanes(struct model *model, const struct insn *insn);

#endif
