/* Memory of each lane's own: 16 bytes of LDS at v1, or its 64 bytes of the output at v2. The kernel
 * stores the results over those afterwards. A scalar access uses the start of a buffer. */
#include "conform/scaffold.h"
#include "model/meaning.h"

enum {
    WORD_ADDRESS = 3,  /* v3, for an instruction that finds its address by itself */
    FLAT_ADDRESS = 26, /* v[26:27] */
};

static struct operand vgprs(unsigned first, unsigned count) {
    return (struct operand){(uint16_t)(REG_V0 + first), (uint8_t)count};
}

static void point(struct operand *operand, struct operand at) {
    operand->code = at.code;
    operand->count = at.count;
}

/* A length of 0 keeps draft_take from turning down an instruction that has not changed. */
static bool settle(struct draft *draft, const struct insn *changed) {
    draft->insn.length = 0;
    return draft_take(draft, changed);
}

static bool aim_at_lds(struct draft *draft) {
    struct insn insn = draft->insn;
    const struct behaviour *const behaviour = opcode_behaviour(insn.op);
    if (insn.operands[SLOT_ADDRESS].count && opcode_has(insn.op, CROSSES_LANES))
        point(&insn.operands[SLOT_ADDRESS],
              vgprs(FIRST_INPUT + insn.operands[SLOT_DATA0].count, 1));
    if (insn_has_two_addresses(&insn)) /* with a stride of 64, past the 16 bytes of all 64 lanes */
        insn_set_field(&insn, FIELD_OFFSET1, behaviour->stride64 ? 4 : 1);
    if (meaning_of(insn.op)->action == ACTION_DS_SRC2) /* its second operand, in words */
        insn_set_field(&insn, FIELD_OFFSET, 2);
    return settle(draft, &insn);
}

bool aim_at_own_memory(struct draft *draft) {
    struct insn insn = draft->insn;
    struct operand *const address = &insn.operands[SLOT_ADDRESS];
    struct operand *const base = &insn.operands[SLOT_BASE];
    const enum unit unit = opcode_unit(insn.op);
    const bool writes = opcode_has(insn.op, STORES);
    if (unit == UNIT_LDS)
        return aim_at_lds(draft);
    if ((unit != UNIT_SMEM && unit != UNIT_VMEM) || (!address->count && !base->count))
        return true;
    if (base->count > 2) /* a descriptor */
        return false;
    if (base->count)
        base->code =
            unit == UNIT_SMEM && !writes ? INPUT_ADDRESS_REGISTER : OUTPUT_ADDRESS_REGISTER;
    if (address->count)
        point(address, base->count ? vgprs(OUTPUT_OFFSET_VGPR, 1) : vgprs(FLAT_ADDRESS, 2));
    if (opcode_has(insn.op, ASYNC) && insn.operands[SLOT_DATA0].count)
        point(&insn.operands[SLOT_DATA0], vgprs(1, 1));
    if (moves_a_block(&insn))
        insn.operands[writes ? SLOT_DATA0 : SLOT_RESULT].code =
            REG_V0 + (writes ? FIRST_INPUT : FIRST_RESULT);
    return settle(draft, &insn);
}

/* The words that hold what an access touches. */
struct place {
    unsigned address; /* a VGPR */
    uint32_t offset;
    unsigned words;
};

static struct place place_of(const struct scaffold *scaffold, unsigned which) {
    const struct insn *const insn = &scaffold->draft->insn;
    const enum action action = meaning_of(insn->op)->action;
    const unsigned bytes =
        moves_a_block(insn) ? 4 * BLOCK_WORDS : opcode_behaviour(insn->op)->bytes;
    const uint32_t offset = (uint32_t)insn_byte_offset(insn, which);
    const bool has_address = insn->operands[SLOT_ADDRESS].count;
    const unsigned usual = opcode_unit(insn->op) == UNIT_LDS ? 1 : OUTPUT_OFFSET_VGPR;
    if (action == ACTION_DS_SRC2)
        return (struct place){usual, 0, 4};
    return (struct place){has_address ? usual : WORD_ADDRESS, offset & ~3U,
                          divide_up(offset % 4 + bytes, 4)};
}

static void seed_lds(struct scaffold *scaffold, struct place place) {
    const struct opcode *const op = scaffold->draft->insn.op;
    scaffold_add(scaffold, STAGE_FETCH, "ds_write_b%u v%u, %s offset:%u", 32 * place.words,
                 place.address, NAME(scaffold, scaffold_new_input(scaffold, place.words)),
                 place.offset);
    if (opcode_has(op, STORES))
        scaffold_add(scaffold, STAGE_DELIVER, "ds_read_b%u %s, v%u offset:%u", 32 * place.words,
                     NAME(scaffold, scaffold_new_output(scaffold, place.words)), place.address,
                     place.offset);
}

static void seed_global(struct scaffold *scaffold, struct place place) {
    const struct opcode *const op = scaffold->draft->insn.op;
    scaffold_add(scaffold, STAGE_FETCH, "global_store_dword%s v%u, %s, s[6:7] offset:%u",
                 dword_suffix(place.words), place.address,
                 NAME(scaffold, scaffold_new_input(scaffold, place.words)), place.offset);
    scaffold_pause(scaffold, STAGE_FETCH, WAIT_STORES);
    scaffold_pause(scaffold, STAGE_FETCH, WAIT_OPERANDS_READ);
    if (!opcode_has(op, STORES) || copies_to_lds(&scaffold->draft->insn))
        return;
    scaffold_pause(scaffold, STAGE_INSN, WAIT_STORES);
    scaffold_add(scaffold, STAGE_DELIVER, "global_load_dword%s %s, v%u, s[6:7] offset:%u",
                 dword_suffix(place.words),
                 NAME(scaffold, scaffold_new_output(scaffold, place.words)), place.address,
                 place.offset);
}

/* Without an address of its own, a copy to LDS gives each lane one word there, or four. */
static void show_copy(struct scaffold *scaffold, cop_probe *probe) {
    const unsigned words = place_of(scaffold, 0).words;
    const bool is_async = opcode_has(scaffold->draft->insn.op, ASYNC);
    if (is_async)
        scaffold_add(scaffold, STAGE_INSN, "s_wait_asynccnt 0");
    else if (words == 1)
        scaffold_add(scaffold, STAGE_FETCH, "v_lshlrev_b32 v%u, 2, v0", WORD_ADDRESS);
    scaffold_add(scaffold, STAGE_DELIVER, "ds_read_b%u %s, v%u", 32 * words,
                 NAME(scaffold, scaffold_new_output(scaffold, words)),
                 is_async || words > 1 ? 1 : WORD_ADDRESS);
    if (probe->fill == FILL_NONE)
        probe->fill = FILL_ZERO;
}

static void write_back(struct scaffold *scaffold, enum stage stage) {
    scaffold_pause(scaffold, stage, WAIT_SCALAR);
    scaffold_add(scaffold, stage, "s_dcache_wb");
    scaffold_pause(scaffold, stage, WAIT_SCALAR);
}

/* The scalar cache holds its stores until it is told, and must not write them over the results. */
static void seed_scalar(struct scaffold *scaffold, unsigned words) {
    const struct operand held = scaffold_new_sgprs(scaffold, words);
    const char *const suffix = dword_suffix(words);
    scaffold_feed_scalar(scaffold, (struct use){held, SLOT_DATA0});
    scaffold_pause(scaffold, STAGE_FETCH, WAIT_ALU);
    scaffold_add(scaffold, STAGE_FETCH, "s_store_dword%s %s, s[6:7], 0", suffix,
                 NAME(scaffold, held));
    write_back(scaffold, STAGE_FETCH);
    write_back(scaffold, STAGE_INSN);
    scaffold_add(scaffold, STAGE_SAVE, "s_load_dword%s %s, s[6:7], 0 glc", suffix,
                 NAME(scaffold, held));
    scaffold_pause(scaffold, STAGE_SAVE, WAIT_SCALAR);
    scaffold_show_scalar(scaffold, (struct use){held, SLOT_RESULT});
}

static void set_addresses(struct scaffold *scaffold) {
    const struct insn *const insn = &scaffold->draft->insn;
    const bool is_counter = meaning_of(insn->op)->action == ACTION_DS_COUNTER;
    if (insn->operands[SLOT_ADDRESS].count == 2)
        scaffold_add(scaffold, STAGE_FETCH, "v_mad_u64_u32 %s, %s, v2, 1, s[6:7]",
                     NAME(scaffold, vgprs(FLAT_ADDRESS, 2)),
                     scaffold->draft->isa.wave == 64 ? "vcc" : "vcc_lo");
    /* Lane 0's word is the one that a counter uses. */
    if (is_counter || (meaning_of(insn->op)->flags & ADDS_LANE))
        scaffold_add(scaffold, STAGE_FETCH, "v_lshlrev_b32 v%u, 2, v0", WORD_ADDRESS);
}

void scaffold_memory(struct scaffold *scaffold, cop_probe *probe) {
    const struct insn *const insn = &scaffold->draft->insn;
    const enum unit unit = opcode_unit(insn->op);
    const bool is_access = opcode_has(insn->op, LOADS | STORES);
    if (insn->operands[SLOT_OFFSET].count && insn->operands[SLOT_OFFSET].code < REG_VCC)
        scaffold_add(scaffold, STAGE_ARM, "s_mov_b32 %s, 0",
                     NAME(scaffold, insn->operands[SLOT_OFFSET]));
    if (unit == UNIT_SMEM && opcode_has(insn->op, STORES))
        seed_scalar(scaffold, opcode_behaviour(insn->op)->bytes / 4U);
    else if (unit == UNIT_SMEM)
        scaffold_pause(scaffold, STAGE_INSN, WAIT_SCALAR);
    else
        set_addresses(scaffold);
    for (unsigned which = 0;
         is_access && unit != UNIT_SMEM && which <= insn_has_two_addresses(insn); which++) {
        if (unit == UNIT_LDS)
            seed_lds(scaffold, place_of(scaffold, which));
        else
            seed_global(scaffold, place_of(scaffold, which));
    }
    if (unit == UNIT_VMEM)
        scaffold_pause(scaffold, STAGE_INSN, WAIT_LDS_AND_LOADS);
    if (copies_to_lds(insn))
        show_copy(scaffold, probe);
    /* No wave then shares memory with another. Not every atomic works on the host's memory. */
    if (is_access && !probe->options[OPTION_GROUP])
        probe->options[OPTION_GROUP] = scaffold->draft->isa.wave;
    if (unit != UNIT_LDS && meaning_of(insn->op)->action == ACTION_ATOMIC)
        probe->options[OPTION_COARSE] = true;
}
