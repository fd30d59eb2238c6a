/* A matrix instruction, D = A * B + C: its shape and types, and where its operands lie. The model,
 * the hazard checks and cop layout all read this one description. */
#ifndef MATRIX_MATRIX_H
#define MATRIX_MATRIX_H

#include "isa/insn.h"
#include "matrix/placement.h"

enum matrix_operand {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_D,
    MATRIX_INDEX, /* which two of each four elements of a sparse A are stored */
    MATRIX_SCALE_A,
    MATRIX_SCALE_B,
    MATRIX_OPERANDS,
};

enum matrix_type {
    /* These five are in the order of the hardware's format fields. */
    MATRIX_FP8,
    MATRIX_BF8,
    MATRIX_FP6,
    MATRIX_BF6,
    MATRIX_FP4,
    MATRIX_F16,
    MATRIX_BF16,
    MATRIX_XF32, /* an f32 of which ten fraction bits count */
    MATRIX_F32,
    MATRIX_F64,
    MATRIX_E8M0,
    MATRIX_E5M3,
    MATRIX_I32,
    MATRIX_I8,
    MATRIX_IU8, /* neg_lo says whether it is signed */
    MATRIX_IU4,
    MATRIX_U2, /* a sparsity index */
    MATRIX_TYPES,
};

const char *matrix_type_name(enum matrix_type type);
unsigned matrix_type_bits(enum matrix_type type);

static inline bool matrix_type_is_integer(enum matrix_type type) {
    return type >= MATRIX_I32;
}

/* A sparse A stores two elements of each group of four along K. */
enum { SPARSE_GROUP = 4, SPARSE_STORED = 2 };

/* The modifiers, as they are encoded. Arrays have A's, then B's. */
struct matrix_modifiers {
    uint8_t cbsz, abid, blgp;
    uint8_t neg_lo, neg_hi; /* a bit for each of A, B and C */
    uint8_t index_key;
    bool high_half; /* op_sel of a 16-bit C and D on gfx11 */
    bool clamp;
    uint8_t formats[2];       /* of f8f6f4; gfx950 encodes them in cbsz and blgp */
    uint8_t scale_parts[2];   /* the byte on gfx950, or the half of the wave on gfx1250 */
    uint8_t scale_formats[2]; /* E8M0, E5M3 or E4M3 */
};

enum matrix_pipe {
    PIPE_XDL,   /* the matrix core proper */
    PIPE_SGEMM, /* f32 inputs, from gfx942 */
    PIPE_DGEMM,
};

struct matrix {
    struct isa isa;
    const char *name;
    bool is_mfma; /* MFMA or SMFMAC, and not WMMA or SWMMAC */
    bool is_sparse;
    bool has_formats;    /* f8f6f4 */
    uint8_t scale_block; /* the elements along K that share a scale; 0 without scales */
    uint8_t m, n, k, blocks;
    enum matrix_type types[MATRIX_OPERANDS];
    enum matrix_pipe pipe;
    uint8_t cycles; /* that it occupies the pipe */
    struct matrix_modifiers modifiers;
    struct placement_rule rules[MATRIX_OPERANDS];
};

/* Reads all but the rules off a mnemonic in LLVM's spelling for the target. False if it names no
 * matrix product. It does not check that the target has the instruction. */
bool matrix_read_name(struct matrix *matrix, struct isa isa, const char *name,
                      struct matrix_modifiers modifiers);

/* The same for an instruction, with its modifiers. */
bool matrix_describe(struct matrix *matrix, struct isa isa, const struct insn *insn);

/* Reads a mnemonic or a whole instruction, in any spelling that the target takes, and places its
 * operands. It does not check the modifiers. */
bool matrix_parse(struct matrix *matrix, struct isa isa, const char *text, cop_message *error);

/* Describes the instruction anew with other modifiers, checks them, and places its operands. */
bool matrix_modify(struct matrix *matrix, struct matrix_modifiers modifiers, cop_message *error);

/* Refuses modifiers for which the manuals define no result. */
bool matrix_check_modifiers(const struct matrix *matrix, cop_message *error);

/* Works out the rules. */
void matrix_place_operands(struct matrix *matrix);

/* The manuals' unit for the wait states around an MFMA. */
static inline unsigned matrix_passes(const struct matrix *matrix) {
    return matrix->cycles / 4U;
}

static inline bool matrix_has(const struct matrix *matrix, enum matrix_operand operand) {
    return operand <= MATRIX_D ||
           (operand == MATRIX_INDEX ? matrix->is_sparse : matrix->scale_block);
}

/* "A", "index", "scale_b" and so on. */
const char *matrix_operand_name(enum matrix_operand operand);

/* Where the instruction reads or writes an element, after the broadcasts of cbsz and blgp. Of
 * several copies, this is the one in the lowest lane. */
struct matrix_place matrix_locate(const struct matrix *matrix, enum matrix_operand operand,
                                  struct matrix_element element);

struct matrix_entry {
    struct matrix_place place;
    struct matrix_element element;
};

/* Fills the buffer with an entry for each copy of each element, in the order of lanes and bits. */
void matrix_list_entries(const struct matrix *matrix, enum matrix_operand operand,
                         struct buffer *entries);

/* The largest cbsz, abid, blgp, index key and parts of the scales; 0 for one that does not move
 * this instruction's operands. */
struct matrix_modifiers matrix_modifier_limits(const struct matrix *matrix);

/* Whether cbsz or blgp make the instruction read this operand from other lanes. */
bool matrix_broadcasts(const struct matrix *matrix, enum matrix_operand operand);

/* The same as a line of C that changes `block` or `lane`. Returns `text`. */
enum { BROADCAST_TEXT_SIZE = 48 };
const char *matrix_broadcast_text(const struct matrix *matrix, enum matrix_operand operand,
                                  char text[BROADCAST_TEXT_SIZE]);

/* Where the placement comes from, in a few words. */
const char *matrix_source(const struct matrix *matrix);

#endif
