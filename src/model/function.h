/* What an arithmetic instruction computes in one lane, apart from where its operands live.
 *
 * The pipeline gathers the operands (DPP, SDWA, op_sel), applies neg and abs, calls the row's
 * function, applies omod and clamp to a float result, and writes it under EXEC. It also carries
 * undefined and approximate inputs to the result, so a function sees plain bits. Scalar
 * instructions use the same functions, as a wave of one lane. */
#ifndef MODEL_FUNCTION_H
#define MODEL_FUNCTION_H

#include "isa/target.h"
#include "model/evidence.h"

/* What an operand holds. U is unsigned, or just bits. */
enum element {
    ELEMENT_NONE,
    ELEMENT_U4,
    ELEMENT_U6,
    ELEMENT_U8,
    ELEMENT_U16,
    ELEMENT_U24,
    ELEMENT_U32,
    ELEMENT_U64,
    ELEMENT_U96,
    ELEMENT_U128,
    ELEMENT_I8,
    ELEMENT_I16,
    ELEMENT_I24,
    ELEMENT_I32,
    ELEMENT_I64,
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_F32,
    ELEMENT_F64,
    /* Two halves that a function takes or gives together, as in a dot product. */
    ELEMENT_U16_PAIR,
    ELEMENT_F16_PAIR,
    ELEMENT_BF16_PAIR,
    /* In rows only: op_sel_hi makes each an F32, or the half that it is named for. */
    ELEMENT_MIXED_F16,
    ELEMENT_MIXED_BF16,
    ELEMENT_WORDS, /* as many registers as the operand has, in `lane.words` */
};

static inline bool element_is_signed(enum element element) {
    return element >= ELEMENT_I8 && element <= ELEMENT_I64;
}

static inline bool element_is_float(enum element element) {
    return element >= ELEMENT_F16 && element <= ELEMENT_F64;
}

static inline unsigned element_bits(enum element element) {
    static const uint8_t bits[] = {0,  4,  6,  8,  16, 24, 32, 64, 96, 128, 8,  16, 24,
                                   32, 64, 16, 16, 32, 64, 32, 32, 32, 32,  32, 32};
    return bits[element];
}

/* The float fields of a wave's MODE register, with the descriptor's values. The 16-bit modes
 * govern f64 too. Where a target has no `ieee` or `dx10_clamp` bit, both read as true. */
struct modes {
    uint8_t round32;
    uint8_t round16;
    uint8_t denorm32;
    uint8_t denorm16;
    bool ieee;
    bool dx10_clamp;
    bool fp16_overflow;
};

enum { MOST_SOURCES = 3, MOST_OPERAND_WORDS = 32 };

/* What is the same for all lanes of one instruction. */
struct operation {
    const struct target *target;
    struct modes modes;
    enum element result;
    enum element sources[MOST_SOURCES];
    uint16_t variant; /* from the row; each function says what it means */
    bool is_scalar;
    bool clamp;   /* an integer function saturates by itself */
    uint8_t omod; /* 0, or 1, 2 and 3 for mul:2, mul:4 and div:2 */
    /* As encoded, a bit a source, for the rows that give them a meaning of their own. Bit 3 of
     * op_sel is the result's. */
    uint8_t op_sel;
    uint8_t neg;
    uint8_t selector; /* byte_sel, scale_sel or bitop3 */
};

/* One lane's inputs, in the order that they are written. An element lies in the low bits. A signed
 * integer is sign-extended, and all else zero-extended. */
struct lane {
    uint64_t sources[MOST_SOURCES];
    bool flag; /* the lane's bit of a mask that is read, or SCC */
    unsigned index;
    const uint32_t *words[MOST_SOURCES]; /* of the sources that are ELEMENT_WORDS */
    uint32_t *result_words;              /* zeroed, for a result that is ELEMENT_WORDS */
};

/* Why some bits of a result are not known, though its inputs are. */
enum doubt {
    DOUBT_NONE,
#define DOUBT(name, what) DOUBT_##name,
#include "model/doubts.def"
#undef DOUBT
};

/* All zeros but for `bits` is an exact, known result that rests on its row's evidence. */
struct outcome {
    uint64_t bits;    /* those above the result's element are ignored */
    uint64_t unknown; /* with a `doubt`; for ELEMENT_WORDS, bit i stands for all of word i */
    uint32_t kept;    /* whole bytes of the result's register that keep their old value */
    uint8_t doubt;    /* enum doubt */
    uint8_t evidence; /* enum evidence: the basis of a rule that is weaker than the row's */
    uint8_t ignored;  /* a bit for each source on which this result does not depend */
    bool flag;        /* a comparison, a carry, or SCC */
    bool flag_unknown;
    bool approximate; /* `bits` is then the correctly rounded value */
};

typedef struct outcome lane_function(const struct operation *operation, const struct lane *lane);

/* The operands of 32 or 64 lanes, each as in `struct lane` but cut into its low and high word.
 * Only a 64-bit element has a high word. No result overlaps a source. */
struct wave_operands {
    size_t lanes;
    const uint32_t *low[MOST_SOURCES];
    const uint32_t *high[MOST_SOURCES];
    uint32_t *result_low;
    uint32_t *result_high;
    uint64_t flags_in;
    uint64_t flags_out;
};

/* The quick form of a function, in loops that vectorise. It returns the lanes that it leaves to the
 * exact function: all of them, for types or modes that it does not handle. Whatever it does give
 * must be exact and known, and rest on the row's evidence. It is not called with omod or clamp.
 * The host rounds to nearest even, and keeps denormals. */
typedef uint64_t wave_function(const struct operation *operation, struct wave_operands *wave);

/* One step of the shift register behind v_prng_b32 and stochastic rounding. */
static inline uint32_t prng_step(uint32_t state) {
    enum { FEEDBACK = 197 };
    return state << 1 ^ (state >> 31 ? FEEDBACK : 0);
}

/* Compiles a function twice, so that the loader can choose the one with AVX2 and FMA. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

#endif
