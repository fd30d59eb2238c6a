/* Where a kernel's instructions start, where its branches land, and its sleds. Positions count
 * words from the kernel's entry. */
#ifndef INSPECT_CODE_MAP_H
#define INSPECT_CODE_MAP_H

#include "isa/insn.h"
#include "object/code_object.h"

struct code {
    struct isa isa;
    const uint8_t *bytes;
    size_t count; /* of words; 0 if the kernel has no code that cop can read */
};

struct code code_of_kernel(const struct code_object *object, const struct kernel *kernel);

static inline uint32_t code_word(const struct code *code, size_t at) {
    return load32(code->bytes + sizeof(uint32_t) * at);
}

/* Copies as many words from a position as an instruction may have, and returns how many there are.
 */
static inline size_t code_copy(const struct code *code, size_t at, uint32_t words[INSN_MAX_WORDS]) {
    const size_t left = MIN(code->count - at, INSN_MAX_WORDS);
    if (left == INSN_MAX_WORDS) /* a copy of fixed size is much the faster */
        memcpy(words, code->bytes + sizeof *words * at, sizeof *words * INSN_MAX_WORDS);
    else
        memcpy(words, code->bytes + sizeof *words * at, sizeof *words * left);
    return left;
}

/* Copies the instruction at a position, and returns its length, cut to the code's end. */
unsigned code_fetch(const struct code *code, size_t at, uint32_t words[INSN_MAX_WORDS]);

/* A DS instruction that a walk has come to. All zeros starts a walk. */
struct ds_insn {
    size_t at;
    unsigned length;
    uint32_t words[INSN_MAX_WORDS];
    char text[INSN_TEXT_SIZE];
};

/* Moves on to the next one. False at the code's end. */
bool code_next_ds(const struct code *code, struct ds_insn *insn);

/* Whether an instruction is a branch, and if so how far it goes from its own end. */
bool word_is_branch(const struct target *target, uint32_t word, int64_t *distance);

/* Whether the next instruction can be reached only by a branch. */
bool word_ends_flow(const struct target *target, uint32_t word);

struct sled {
    struct text name; /* empty for a bare run of NOPs */
    size_t at;
    size_t words;
    size_t used; /* words up to the last that is not a NOP */
};

/* A lone NOP is the compiler's, for a hazard, and holds no DS instruction. */
enum { SHORTEST_SLED = 2 };

/* Replaces `sleds`, of struct sled, with the kernel's. False without memory. */
bool sleds_find(const struct code_object *object, const struct kernel *kernel,
                struct buffer *sleds);

#endif
