/* One wave's access to LDS: an instruction, and each lane's address. */
#ifndef BANKS_ACCESS_H
#define BANKS_ACCESS_H

#include "banks/phases.h"
#include "map/formula.h"
#include "model/lds/facts.h"

struct lds_access {
    struct isa isa;
    struct insn insn;
    uint64_t active;               /* lanes, a bit each */
    uint32_t addresses[MAX_LANES]; /* before the instruction's offsets */
};

/* Reads a mnemonic, perhaps with offsets, or a whole instruction. The access's `isa` must be set.
 */
bool access_parse_insn(struct lds_access *access, const char *text, cop_message *error);

static inline unsigned access_parts(const struct lds_access *access) {
    return insn_has_two_addresses(&access->insn) ? 2 : 1;
}

/* The bytes that a lane moves at one address. */
static inline uint32_t access_size(const struct lds_access *access) {
    return opcode_behaviour(access->insn.op)->bytes;
}

/* The instruction's offset for its first or second address, in bytes. */
static inline uint32_t access_offset(const struct lds_access *access, unsigned part) {
    return (uint32_t)insn_byte_offset(&access->insn, part);
}

static inline bool access_has_offsets(const struct lds_access *access) {
    return access_offset(access, 0) || access_offset(access, access_parts(access) - 1);
}

/* Whether lane L is at M0 + 4*L, with no address of its own. */
bool access_adds_lane(const struct lds_access *access);

static inline bool access_stores(const struct lds_access *access) {
    return opcode_has(access->insn.op, STORES) && !opcode_has(access->insn.op, LOADS);
}

static inline bool access_is_atomic(const struct lds_access *access) {
    return opcode_has(access->insn.op, STORES) && opcode_has(access->insn.op, LOADS);
}

/* The mnemonic, as the access's target spells it. */
static inline const char *access_name(const struct lds_access *access) {
    return opcode_name(access->insn.op);
}

/* Appends the mnemonic with its offsets, as access_parse_insn reads it. */
void access_write_op(const struct lds_access *access, struct buffer *text);

static inline bool access_choose_basis(const struct lds_access *access, struct phase_tables from,
                                       struct basis *basis, cop_message *error) {
    return basis_choose(basis, access->isa, access->insn.op, from.items, from.count, error);
}

static inline uint32_t access_alignment(const struct opcode *op) {
    return ds_alignment(opcode_behaviour(op)->bytes);
}

/* The least distance at which lanes have aligned words of their own. */
static inline uint32_t access_pitch(const struct opcode *op) {
    return MAX(access_alignment(op), BANK_BYTES);
}

static inline bool access_has_lane(const struct lds_access *access, unsigned lane) {
    return access->active >> lane & 1;
}

/* Writes each lane's address as a formula in `lane`; see formula_find. */
bool access_find_formula(const struct lds_access *access, char text[FORMULA_SIZE], bool *failed);

/* The first byte past all that the access touches. */
uint64_t access_reach(const struct lds_access *access);

/* The first lane whose address is not aligned, or -1. */
int access_misaligned_lane(const struct lds_access *access);

/* Adds a warning if an address is misaligned, and one if the access reaches beyond LDS. */
void access_find_doubts(const struct lds_access *access, struct messages *warnings);

/* Refuses an access that no layout can change. */
bool access_check_movable(const struct lds_access *access, cop_message *error);

#endif
