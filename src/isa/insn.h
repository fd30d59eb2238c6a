/* One instruction, and the steps between it, its words and its text. */
#ifndef ISA_INSN_H
#define ISA_INSN_H

#include "isa/form.h"

/* What words and text depend on. The wave size gives lane masks their width. */
struct isa {
    const struct target *target;
    unsigned wave;
};

enum { MAX_LANES = 64 }; /* of a wave */

/* The one or two scalar registers from `code` on that have a bit for each lane. */
static inline struct operand lane_mask_at(struct isa isa, uint16_t code) {
    return (struct operand){code, (uint8_t)(isa.wave / 32)};
}

enum {
    INSN_MAX_WORDS = 5,
    INSN_MAX_USES = 24,
    INSN_TEXT_SIZE = 512, /* holds any instruction's text */
};
#define S_NOP_WORD UINT32_C(0xbf800000)

/* An instruction is its words. The operands are read out of them ahead, and insn_field reads the
 * rest. Of a VOPD instruction this is the first half: insn_second_half gives the other. */
struct insn {
    const struct opcode *op;
    const struct form *form;
    uint64_t literal; /* as it is encoded */
    uint32_t words[INSN_MAX_WORDS + 1];
    struct operand operands[SLOT_COUNT];
    uint8_t length;        /* in words */
    uint8_t bus_reads;     /* operands that go over the constant bus, some perhaps twice */
    bool may_be_askew;     /* false if no tuple is misaligned or runs past its file */
    bool has_two_literals; /* one of 32 bits and one of 64 */
    bool has_stray_bits;   /* that its text does not show, so that the text gives other words */
};

static inline enum mnemonic insn_mnemonic(const struct insn *insn) {
    return insn->op->mnemonic;
}

/* The encoding that it has here: FORMAT_VOP3 for v_add_f32_e64. */
static inline enum format insn_format(const struct insn *insn) {
    return form_layout(insn->form)->format;
}

static inline enum extension insn_extension(const struct insn *insn) {
    return form_layout(insn->form)->extension;
}

/* Whether the instruction takes this modifier, or has this value, in its present encoding. */
static inline bool insn_takes(const struct insn *insn, enum field field) {
    return form_value(insn->form, field) != NULL;
}

/* The bits of a modifier or of a value that is no register; 0 where it takes none. */
static inline uint32_t insn_field(const struct insn *insn, enum field field) {
    const struct item *const item = form_value(insn->form, field);
    return item ? bits_get(insn->words, &item->bits) : 0;
}

/* For a field that it takes, such as a branch's distance. */
static inline void insn_set_field(struct insn *insn, enum field field, uint32_t value) {
    bits_set(insn->words, &form_value(insn->form, field)->bits, value);
}

/* The offset of a memory access in bytes, with its sign. `which` is 1 for the second address of a
 * DS instruction that has two. */
int32_t insn_byte_offset(const struct insn *insn, unsigned which);
bool insn_has_two_addresses(const struct insn *insn);

/* Whether it is an atomic that gives back the value that it found. */
bool insn_returns(const struct insn *insn);

/* The value of an inline constant or a literal, at the width of the operand's type. */
uint64_t insn_constant(const struct insn *insn, enum slot slot);

/* Registers that an instruction reads or writes. SCC has the code SOURCE_SCC. */
struct use {
    struct operand operand;
    uint8_t slot; /* enum slot; SLOT_COUNT where no operand names the register */
};

/* Lists them all: the implicit ones, an image's scattered addresses and both halves of VOPD. Each
 * operand has OPERAND_READ, OPERAND_WRITTEN or both. Returns how many there are. */
unsigned insn_uses(struct isa isa, const struct insn *insn, struct use uses[INSN_MAX_USES]);

/* Returns the number of words taken, or 0 if they are no instruction or `count` cuts it short.
 * The instruction may still break a rule: see insn_is_legal. */
unsigned insn_decode(struct isa isa, const uint32_t *words, size_t count, struct insn *insn);

/* False unless it is a VOPD instruction. Each half has a mnemonic such as OP_V_DUAL_ADD_F32. */
bool insn_second_half(struct isa isa, const struct insn *insn, struct insn *second);

/* The length of words that may be no instruction, by their encoding alone. It may exceed `count`,
 * which must be at least 1. */
unsigned insn_length(const struct target *target, const uint32_t *words, size_t count);

/* The encoding that the first word marks, whether or not it is an instruction. */
enum format format_of(const struct target *target, uint32_t word);

/* Whether it keeps the rules that an assembler checks, such as that of the constant bus. */
bool insn_is_legal(struct isa isa, const struct insn *insn);

/* Whether its text assembles to exactly its words. */
bool insn_round_trips(struct isa isa, const struct insn *insn);

/* Writes LLVM's spelling, unterminated, and returns its end. */
char *insn_print(char *out, struct isa isa, const struct insn *insn);

/* Prints the first instruction in `words` as a .long, and says how many it took. */
char *words_print_raw(char *out, const struct target *target, const uint32_t *words, size_t count,
                      unsigned *taken);

/* Prints text that assembles to the first instruction in `words`: LLVM's spelling, or else a .long
 * with that spelling, if there is one, as a comment. */
char *words_print(char *out, struct isa isa, const uint32_t *words, size_t count, unsigned *taken);

#endif
