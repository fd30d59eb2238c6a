#include "map/tags.h"

#include "isa/parse.h"
#include "model/meaning.h"

#include <stdlib.h>

enum { PLACE_RUNS = 5, MIX_SHIFT = 15 };
static const uint32_t place_digits[PLACE_RUNS] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                                  0xffff0000};
static const uint32_t mixers[] = {0x9e3779b1, 0x85ebca6b, 0xc2b2ae35};

static uint32_t seed_of(unsigned run) {
    return run << 20;
}

/* Random data seldom carries far, but with all ones a small addend reaches the highest bit. */
enum { ALL_ONES_RUN = NAMING_RUNS };

/* write_tag does the same in instructions. */
uint32_t tag_of(unsigned run, uint32_t word) {
    if (run < PLACE_RUNS)
        return place_digits[run];
    if (run == ALL_ONES_RUN)
        return UINT32_MAX;
    if (run < NAMING_RUNS)
        return 0 - (word >> (run - PLACE_RUNS) & 1);
    word += seed_of(run);
    for (size_t i = 0; i < COUNT_OF(mixers); i++) {
        word *= mixers[i];
        word ^= word >> MIX_SHIFT;
    }
    return word;
}

static void write_tag(struct buffer *text, const struct target *target, unsigned run,
                      uint32_t first_word, unsigned to, unsigned spare) {
    if (run < PLACE_RUNS || run == ALL_ONES_RUN) {
        buffer_printf(text, "v_mov_b32 v%u, %#x\n", to, tag_of(run, 0));
        return;
    }
    buffer_printf(text, "%s v%u, %u, v0\n",
                  target_in(target, ANY_GFX9) ? "v_add_u32" : "v_add_nc_u32", to,
                  first_word + (run < NAMING_RUNS ? 0 : seed_of(run)));
    if (run < NAMING_RUNS)
        buffer_printf(text, "v_lshlrev_b32 v%u, %u, v%u\nv_ashrrev_i32 v%u, 31, v%u\n", to,
                      31 - (run - PLACE_RUNS), to, to, to);
    for (size_t i = 0; run >= NAMING_RUNS && i < COUNT_OF(mixers); i++)
        buffer_printf(text,
                      "v_mov_b32 v%u, %#x\nv_mul_lo_u32 v%u, v%u, v%u\n"
                      "v_lshrrev_b32 v%u, %d, v%u\nv_xor_b32 v%u, v%u, v%u\n",
                      spare, mixers[i], to, to, spare, spare, MIX_SHIFT, to, to, to, spare);
}

void tag_write_body(const struct tag_plan *plan, const struct target *target, unsigned run,
                    struct buffer *text) {
    for (unsigned number = 0; number < TAGGED_REGISTERS; number++)
        if (plan->doubled >> number & 1)
            write_tag(text, target, run, register_word(number, 0), plan->first_stand_in + number,
                      plan->first_stand_in + TAGGED_REGISTERS);
    for (size_t at = 0; at < plan->words.size; at += sizeof(uint32_t))
        buffer_printf(text, ".long %#x\n", load32((const char *)plan->words.data + at));
}

/* The registers, and LDS, whose present values will steer the body later. */
struct steering {
    bool registers[OPERAND_CODES];
    bool lds;
    bool grew;
};

static bool steers(const struct steering *steering, struct operand operand) {
    for (unsigned i = 0; i < operand.count; i++)
        if (steering->registers[operand.code + i])
            return true;
    return false;
}

static void mark(struct steering *steering, struct operand operand, bool value) {
    for (unsigned i = 0; i < operand.count; i++) {
        steering->grew |= value && !steering->registers[operand.code + i];
        steering->registers[operand.code + i] = value;
    }
}

static bool touches_lds(const struct opcode *op) {
    return meaning_touches_lds(meaning_of(op));
}

/* Whether all its inputs steer, whatever becomes of its results. */
static bool always_steers(const struct opcode *op) {
    if (opcode_unit(op) == UNIT_SALU)
        return !meaning_is_move(meaning_of(op));
    return opcode_unit(op) == UNIT_VALU ? opcode_has(op, COMPARES) : opcode_unit(op) != UNIT_LDS;
}

/* Whether an input says which lanes or addresses the data comes from. */
static bool selects(const struct opcode *op, struct use use) {
    if (opcode_unit(op) == UNIT_LDS)
        return use.slot == SLOT_ADDRESS && op->mnemonic != OP_DS_SWIZZLE_B32;
    return use.operand.type == TYPE_MASK ||
           (opcode_has(op, CROSSES_LANES) && use.slot > SLOT_SOURCE0);
}

/* Whether nothing of a written register's old value stays in the active lanes. */
static bool overwrites(const struct insn *insn, struct operand result) {
    const bool is_half = result.type >= TYPE_B16 && result.type <= TYPE_BF16;
    return result.code >= REG_V0 && !(result.flags & OPERAND_READ) && !is_half &&
           insn_extension(insn) == EXTENSION_NONE;
}

/* Steps back over an instruction, and returns the slots whose values steer, a bit each. `replaces`
 * tells that a write reaches every lane. */
static unsigned step_back(struct steering *steering, struct isa isa, const struct insn *insn,
                          bool replaces) {
    struct use uses[INSN_MAX_USES];
    const struct use *const end = uses + insn_uses(isa, insn, uses);
    bool matters = always_steers(insn->op);
    unsigned slots = 0;
    for (const struct use *use = uses; use < end; use++)
        matters |= (use->operand.flags & OPERAND_WRITTEN) && steers(steering, use->operand);
    if (touches_lds(insn->op)) {
        steering->grew |= matters && !steering->lds;
        matters = steering->lds |= matters;
    }
    for (const struct use *use = uses; use < end; use++)
        if (replaces && overwrites(insn, use->operand))
            mark(steering, use->operand, false);
    for (const struct use *use = uses; use < end; use++) {
        if ((use->operand.flags & OPERAND_READ) && (matters || selects(insn->op, *use))) {
            mark(steering, use->operand, true);
            slots |= 1U << use->slot;
        }
    }
    return slots;
}

/* Fills in each statement's steering slots, and leaves in `steering` what steers at the start. */
static void find_steering(const struct body *body, struct steering *steering, uint8_t *slots) {
    const struct statement *const statements = body_statements(body);
    const size_t count = body_statement_count(body);
    const struct isa isa = body->assembler.isa;
    const struct operand exec = {REG_EXEC, 2};
    size_t all_active = 0; /* the statements before the first change of EXEC */
    while (!body->has_branches && all_active < count &&
           !insn_writes(isa, &statements[all_active].insn, exec))
        all_active++;
    mark(steering, exec, true);
    mark(steering, (struct operand){REG_M0, 1}, true);
    mark(steering, (struct operand){REG_VCC, 2}, body->has_branches);
    do {
        steering->grew = false;
        for (size_t i = count; i-- > 0;)
            slots[i] = (uint8_t)step_back(steering, isa, &statements[i].insn, i < all_active);
    } while (body->has_branches && steering->grew);
}

/* Those of v0 to v7 that an operand covers, a bit each; bit 8 if it covers others too. */
static unsigned covered(struct operand operand) {
    unsigned bits = 0;
    for (unsigned i = 0; i < operand.count; i++)
        bits |= 1U << MIN(operand.code + i - REG_V0, TAGGED_REGISTERS);
    return bits;
}

static unsigned written_by(struct isa isa, const struct insn *insn) {
    struct use uses[INSN_MAX_USES];
    unsigned bits = 0;
    for (unsigned i = insn_uses(isa, insn, uses); i--;)
        bits |= uses[i].operand.flags & OPERAND_WRITTEN ? covered(uses[i].operand) : 0;
    return bits;
}

/* Points each use as data of a register that keeps its real value at its stand-in. */
static void add_stand_ins(struct tag_plan *plan, const struct body *body, const uint8_t *slots) {
    const struct statement *const statements = body_statements(body);
    const struct isa isa = body->assembler.isa;
    /* The registers that were never set, or are no longer as they started. */
    unsigned unfit = ~(unsigned)(DEFINED_VGPRS & 0xff);
    for (size_t i = 0; body->has_branches && i < body_statement_count(body); i++)
        unfit |= written_by(isa, &statements[i].insn);
    for (size_t i = 0; i < body_statement_count(body); i++) {
        struct insn insn = statements[i].insn;
        char text[INSN_TEXT_SIZE];
        unsigned doubled = 0;
        for (enum slot slot = SLOT_SOURCE0; slot < SLOT_COUNT; slot++) {
            const unsigned used = covered(insn.operands[slot]);
            if (slots[i] >> slot & 1 || used & unfit ||
                (insn.operands[slot].flags & OPERAND_WRITTEN) || !(used & ~(unsigned)plan->in_rows))
                continue;
            insn.operands[slot].code += (uint16_t)plan->first_stand_in;
            doubled |= used;
        }
        unfit |= written_by(isa, &statements[i].insn);
        *insn_print(text, isa, &insn) = '\0';
        if (doubled && insn_from_text(isa, text, &insn, &(cop_message){0}) &&
            insn.length == statements[i].length) {
            memcpy((uint32_t *)plan->words.data + statements[i].first, insn.words,
                   sizeof(uint32_t) * statements[i].length);
            plan->doubled |= (uint8_t)doubled;
        }
    }
}

bool tag_plan_body(struct tag_plan *plan, const struct body *body, cop_message *error) {
    struct steering steering = {0};
    uint8_t *const slots = calloc(body_statement_count(body) + 1, 1);
    *plan = (struct tag_plan){.first_stand_in =
                                  round_up(MAX(body->registers.vgprs, FIRST_RESULT + RESULTS), 2)};
    if (!slots ||
        !buffer_assign(&plan->words, body_words(body), sizeof(uint32_t) * body_word_count(body))) {
        free(slots);
        return out_of_memory(error);
    }
    find_steering(body, &steering, slots);
    for (unsigned number = FIRST_INPUT; number < FIRST_INPUT + ROW_VALUES; number++)
        plan->in_rows |= (uint8_t)(!steering.registers[REG_V0 + number] << number);
    plan->lds_steers = steering.lds;
    for (size_t i = 0; i < body_statement_count(body); i++)
        plan->lds |= !steering.lds && touches_lds(body_statements(body)[i].insn.op);
    if (plan->first_stand_in + TAGGED_REGISTERS < 256)
        add_stand_ins(plan, body, slots);
    free(slots);
    return true;
}
