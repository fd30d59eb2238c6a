/* The state of a running workgroup, which the model's parts share. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include "isa/counters.h"
#include "model/alu/prepare.h"
#include "model/model.h"
#include "model/sync/clock.h"
#include "model/tracked.h"

#include <fenv.h>

enum { QUEUE_LENGTH = 64, DECODED_ENTRIES = 2048 };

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

/* The kinds of access that finish later than they start. */
enum queue { QUEUE_DS, QUEUE_SCALAR, QUEUE_LOADS, QUEUE_COUNT };

/* An access in flight: it has started, and no wait has covered it yet. Then it lands. */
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

/* A load into LDS that is in flight. */
struct copy {
    uint32_t addresses[MAX_LANES];
    lane_mask lanes;
    uint32_t size;
    uint32_t flight;       /* its number among the loads */
    uint8_t mark;          /* the cause that its bytes bear meanwhile */
    uint8_t overlap_cause; /* for those that something else writes meanwhile */
    bool is_overlapped;    /* by another copy */
};

struct copies {
    struct copy items[QUEUE_LENGTH];
    uint32_t oldest; /* as for flights */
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
    uint32_t mode;           /* the MODE register */
    uint32_t vector_modes;   /* those of its bits that index or skip vector instructions */
    struct modes modes;      /* its float fields */
    uint32_t async_arrivals; /* that no wait has covered */
    struct scc_flight scc_flight;
    uint64_t sgprs_written[2]; /* a bit each; the rest of a register is stale until it is set */
    uint32_t sgprs[SCALAR_REGISTERS];
    uint32_t sgpr_unknown[SCALAR_REGISTERS];
    uint8_t sgpr_causes[SCALAR_REGISTERS];
    /* A register has one cause, but a lane mask may be undefined in some lanes and only approximate
     * in others. These are the latter; stale while no bit is unknown. */
    uint32_t sgpr_approximate[SCALAR_REGISTERS];
    struct scalar scc;
    uint8_t vector_states[OPERAND_CODES - REG_V0];
    uint8_t awaited[OPERAND_CODES]; /* how many flights have each register as their result */
    struct flights flights[QUEUE_COUNT];
    struct vector vectors[OPERAND_CODES - REG_V0];
    struct footprint footprints[QUEUE_LENGTH]; /* of the DS flights, in the same places */
    struct copies copies;
    struct clock clock; /* kept only while several waves run */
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
    uint64_t configuration; /* of the model, when this was decoded and checked */
    uint8_t evidence;       /* enum evidence */
    bool is_dual;
    bool uses_host_floats;
    struct counts counts; /* of a wait, if it adds no register to them */
    struct prepared_insn prepared;
    struct prepared_insn second; /* of VOPD */
};

/* The launch's buffers, as memory/map.c keeps them. */
struct memory {
    bool follows_races;  /* set for a kernel that does more than read its input and write its output
                          */
    bool must_restart;   /* the launch has stopped, and will start again to follow races */
    uint32_t group;      /* that runs now */
    uint64_t group_runs; /* counts on through passes and launches */
    uint8_t system[384]; /* the dispatch packet and the arguments */
    struct buffer saved; /* the bytes that the workgroup has written, as they were before */
    struct buffer input; /* while races are followed, a writable copy and then its causes */
    struct global_races *races;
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
    uint8_t workgroup_cause; /* not 0 once all of the workgroup's results are undefined */
    bool is_approximate;     /* an approximate value has steered the workgroup */
    enum evidence evidence;
    bool runs_wrapper; /* the instruction is part of the kernel around a body */

    fenv_t callers_floats; /* while the host has its default modes for the model */
    bool has_host_floats;

    struct memory memory;
    struct buffer tape;
    bool skips_tape; /* a workgroup of this launch did not suit one */
    struct causes causes;
    struct messages warnings;
    cop_message *error;
    struct decoded decoded[DECODED_ENTRIES]; /* by the pc's remainder, and checked on each use */
};

/* Copies enough words for any instruction at `pc`, or fewer near the end, and returns how many. */
static inline size_t fetch_code(const struct model *model, size_t pc,
                                uint32_t words[INSN_MAX_WORDS]) {
    const size_t count = MIN(model->kernel->code_size / sizeof *words - pc, INSN_MAX_WORDS);
    memcpy(words, model->kernel->code + sizeof *words * pc, sizeof *words * count);
    return count;
}

/* The number of a cause that the current instruction has met. */
uint8_t cause_here(struct model *model, enum cause_kind kind, uint32_t detail);

/* One cause for all four bytes of a value. */
static inline uint32_t all_bytes(uint8_t cause) {
    return cause * UINT32_C(0x01010101);
}

static inline bool has_warned_of(const struct model *model, uint32_t line) {
    for (size_t i = 0; i < messages_count(&model->warnings); i++)
        if (messages_at(&model->warnings, i)->line == line)
            return true;
    return false;
}

/* The statement of the body at a pc; NULL outside the body. */
const struct statement *statement_at(const struct model *model, uint32_t pc);

/* "line 3", or an offset in the kernel. */
struct place {
    char text[48];
};
struct place place_of(const struct model *model, uint32_t pc);

/* Gives a message the line and column of a pc. */
void point_at(const struct model *model, uint32_t pc, cop_message *message);

/* Fills the error for the current instruction, with its line if it has one. Always false. */
PRINTF_LIKE(3, 4) bool model_fail(struct model *model, cop_status status, const char *format, ...);

/* Fails with COP_UNSUPPORTED, and says that this is not modelled. */
bool refuse_unmodelled(struct model *model, const char *what);

static inline void note_evidence(struct model *model, enum evidence evidence) {
    if (!model->runs_wrapper)
        model->evidence = MAX(model->evidence, evidence);
}

/* Lets an approximate value count as known, for an address or a branch. In exchange all of the
 * workgroup's results become approximate. */
static inline struct scalar accept_estimate(struct model *model, struct scalar value) {
    if (scalar_cause(value) != CAUSE_APPROXIMATE)
        return value;
    model->is_approximate = true;
    return known(value.value);
}

/* For a value that decides where the wave goes. If it is undefined, so are all of the workgroup's
 * results, and this returns false. */
static inline bool can_steer(struct model *model, struct scalar value) {
    if (!accept_estimate(model, value).unknown)
        return true;
    model->workgroup_cause = cause_here(model, CAUSE_BRANCH, value.cause);
    return false;
}

/* Makes all of the workgroup's results undefined, unless they are already. Always true. */
bool spoil_workgroup(struct model *model, enum misuse misuse);

#endif
