/* A body, assembled, and what it needs of the kernel around it. */
#ifndef PROBE_BODY_H
#define PROBE_BODY_H

#include "analysis/lint.h"
#include "isa/source/assembler.h"
#include "object/descriptor.h"

struct body {
    struct assembler assembler; /* whose statements are one instruction each, raw words included */
    struct buffer spare;        /* for splitting raw words into instructions */
    struct linter linter;
    struct registers registers;
    uint32_t outs;                   /* results up to the last that it writes; all if unchecked */
    const struct statement *unknown; /* the first that cop cannot decode, or NULL */
    const struct statement *reserved_writer; /* the first that writes v2 or s[6:7], or NULL */
    struct use reserved_write;               /* its operand that does */
    bool has_branches;
    bool has_matrix_product;
    bool is_contained; /* it cannot reach global memory, nor registers that it does not name */
    bool can_end;      /* the wave, before the results are stored */
};

/* Refuses a body of more than `capacity` words. The text must be terminated. Warnings collect in
 * the assembler. */
bool body_assemble(struct body *body, struct isa isa, struct text text, size_t capacity,
                   cop_message *error);
void body_free(struct body *body);

static inline const uint32_t *body_words(const struct body *body) {
    return body->assembler.words.data;
}

static inline size_t body_word_count(const struct body *body) {
    return body->assembler.words.size / sizeof(uint32_t);
}

static inline const struct statement *body_statements(const struct body *body) {
    return body->assembler.statements.data;
}

static inline size_t body_statement_count(const struct body *body) {
    return assembler_count(&body->assembler);
}

/* Finds the first use of any of these registers that has one of the operand flags. A NULL op, for
 * unknown words, uses none. */
bool insn_find_use(struct isa isa, const struct insn *insn, struct operand registers,
                   unsigned flags, struct use *found);

static inline bool insn_writes(struct isa isa, const struct insn *insn, struct operand registers) {
    return insn_find_use(isa, insn, registers, OPERAND_WRITTEN, &(struct use){0});
}

/* Refuses a body that writes v2 or s[6:7], which the probe kernel still needs. */
bool body_check_reserved(const struct body *body, cop_message *error);

#endif
