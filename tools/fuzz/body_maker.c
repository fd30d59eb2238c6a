#include "body_maker.h"

#include "isa/parse.h"
#include "model/meaning.h"

struct maker {
    struct choices *choices;
    struct isa isa;
    struct buffer *body;
};

/* A few registers, so that one instruction often reads what another wrote. */
static unsigned choose_vector(struct maker *maker, unsigned count, bool written) {
    static const uint8_t registers[] = {10, 11, 12, 14, 16, 8, 9, 4, 22, 30, 252, 0, 1, 2, 5, 6};
    const unsigned first =
        registers[choose_below(maker->choices, written ? 11 : COUNT_OF(registers))];
    return count > 1 ? first & ~1U : first;
}

/* Not s[4:7]: those are addresses, which a fill or a dump moves. */
static unsigned choose_scalar(struct maker *maker, unsigned count) {
    static const uint8_t registers[] = {8, 9,       10,       12,           1,      11,
                                        0, REG_VCC, REG_EXEC, REG_EXEC + 1, REG_M0, REG_NULL};
    const unsigned first = choose_from(maker->choices, registers);
    return count > 1 && first != REG_NULL ? first & ~1U : first;
}

static unsigned choose_constant(struct maker *maker) {
    const unsigned code = CONSTANT_ZERO + choose_below(maker->choices, 128);
    return is_inline_constant(code) || (code >= SOURCE_VCCZ && code <= SOURCE_SCC) ? code : LITERAL;
}

static unsigned choose_barrier(struct maker *maker) {
    static const uint8_t ids[] = {CONSTANT_MINUS_ONE, CONSTANT_ZERO + 1, REG_M0, CONSTANT_ZERO,
                                  CONSTANT_MINUS_ONE + 2};
    return choose_from(maker->choices, ids);
}

/* One of the kind that the example has there; a source may also become a scalar or a constant. */
static unsigned choose_operand(struct maker *maker, const struct opcode *op, struct operand operand,
                               bool in_agprs) {
    const bool written = operand.flags & OPERAND_WRITTEN;
    const bool is_source =
        !written && (opcode_unit(op) == UNIT_VALU || opcode_unit(op) == UNIT_SALU);
    const uint32_t source = is_source ? choose_below(maker->choices, 6) : 0;
    if (opcode_has(op, BARRIER) && !written)
        return choose_barrier(maker);
    if (source == 5)
        return choose_constant(maker);
    if (source == 4 || operand.code < REG_V0)
        return choose_scalar(maker, operand.count);
    return (in_agprs || is_agpr(operand.code) ? REG_A0 : REG_V0) +
           choose_vector(maker, operand.count, written);
}

/* Nothing that leaves the body, or that sees where its code or its buffers lie. */
static bool suits_body(const struct target *target, const struct opcode *op) {
    return is_modelled(target, op) && !opcode_has(op, BRANCHES | JUMPS | RELATIVE) &&
           op->mnemonic != OP_S_GETPC_B64 && op->mnemonic != OP_S_SET_GPR_IDX_ON;
}

static const struct opcode *choose_row(struct maker *maker, bool is_ds) {
    const struct opcode *op = choose_opcode(maker->choices, maker->isa.target);
    while (!opcode_exists(op, maker->isa.target) || (opcode_unit(op) == UNIT_LDS) != is_ds ||
           !suits_body(maker->isa.target, op))
        op = op + 1 < opcodes + opcode_count ? op + 1 : opcodes;
    return op;
}

/* The assembler is the judge of the operands. An instruction that it refuses is left out, as is
 * one that it cuts to words which are no instruction. */
static void add_row(struct maker *maker, bool is_ds) {
    const struct opcode *const op = choose_row(maker, is_ds);
    const bool in_agprs = choose_below(maker->choices, 8) == 7;
    struct insn insn;
    char text[INSN_TEXT_SIZE];
    if (!choose_insn(maker->choices, maker->isa, op, &insn))
        return;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        struct operand *const operand = &insn.operands[slot];
        if (!operand->count || is_literal(operand->code))
            continue;
        operand->code = (uint16_t)choose_operand(maker, op, *operand,
                                                 in_agprs && is_ds && slot != SLOT_ADDRESS);
        if (operand->code == LITERAL)
            insn.literal = choose_bytes(maker->choices, 4);
    }
    *insn_print(text, maker->isa, &insn) = '\0';
    if (insn_from_text(maker->isa, text, &insn, &(cop_message){0}) &&
        insn_decode(maker->isa, insn.words, insn.length, &(struct insn){0}))
        buffer_printf(maker->body, "%s\n", text);
}

static void add_wait(struct maker *maker) {
    buffer_puts(maker->body, target_in(maker->isa.target, FROM_GFX12) ? "s_wait_dscnt 0\n"
                                                                      : "s_waitcnt lgkmcnt(0)\n");
}

/* Too many members end in a deadlock, and too few leave to timing who meets whom. */
static void add_named_barrier(struct maker *maker) {
    const uint32_t id = 1 + choose_below(maker->choices, 2);
    if (choose_below(maker->choices, 2))
        buffer_printf(maker->body,
                      "s_mov_b32 m0, %u\ns_barrier_init m0\ns_barrier_join m0\n"
                      "s_barrier_signal -1\ns_barrier_wait -1\n",
                      (1 + choose_below(maker->choices, 4)) << 16 | id);
    buffer_printf(maker->body, "s_barrier_signal %u\ns_barrier_wait %u\n", id, id);
}

static void add_barrier(struct maker *maker) {
    add_wait(maker);
    if (target_in(maker->isa.target, GFX125X) && choose_below(maker->choices, 2)) {
        add_named_barrier(maker);
        return;
    }
    buffer_puts(maker->body, target_in(maker->isa.target, FROM_GFX12)
                                 ? "s_barrier_signal -1\ns_barrier_wait -1\n"
                                 : "s_barrier\n");
}

static void add_exec(struct maker *maker) {
    const uint32_t style = choose_below(maker->choices, 4);
    const char *const half = maker->isa.wave == 64 && style % 2 ? "hi" : "lo";
    const uint64_t mask = style < 2 ? choose_bytes(maker->choices, 4) : UINT32_MAX;
    buffer_printf(maker->body, "s_mov_b32 exec_%s, %u\n", half, (uint32_t)mask);
}

/* Lanes that share an address, or stride through LDS and perhaps past its end. */
static void add_address(struct maker *maker) {
    const unsigned address = choose_vector(maker, 1, true);
    const uint32_t pattern = choose_below(maker->choices, 1024);
    const uint32_t shift = choose_below(maker->choices, 20);
    buffer_printf(maker->body, "v_%s_b32 v%u, %u, v0\nv_lshlrev_b32 v%u, %u, v%u\n",
                  shift % 2 ? "xor" : "and", address, pattern, address, shift / 2, address);
}

static void add_steps(struct maker *maker, unsigned steps, bool may_nest);

static void add_branch(struct maker *maker) {
    static const char *const conditions[] = {"scc0", "scc1", "vccz", "vccnz", "execz", "execnz"};
    buffer_printf(maker->body, "s_cbranch_%s 1f\n", choose_from(maker->choices, conditions));
    add_steps(maker, 1 + choose_below(maker->choices, 3), false);
    buffer_puts(maker->body, "1:\n");
}

/* Nothing else names s20, so the loop ends. */
static void add_loop(struct maker *maker) {
    buffer_printf(maker->body, "s_mov_b32 s20, %u\n2:\n", 1 + choose_below(maker->choices, 4));
    add_steps(maker, 1 + choose_below(maker->choices, 4), false);
    buffer_puts(maker->body, "s_sub_u32 s20, s20, 1\ns_cmp_lg_u32 s20, 0\ns_cbranch_scc1 2b\n");
}

static void add_steps(struct maker *maker, unsigned steps, bool may_nest) {
    for (; steps && maker->choices->size; steps--) {
        switch (choose_below(maker->choices, may_nest ? 16 : 14)) {
        case 0: add_row(maker, true); break;
        case 1:
        case 2:
        case 3:
        case 4: add_row(maker, false); break;
        case 5: add_exec(maker); break;
        case 6: add_address(maker); break;
        case 7: add_barrier(maker); break;
        case 8:
            buffer_printf(maker->body, "s_mov_b32 m0, %u\n", choose_below(maker->choices, 65536));
            break;
        case 14: add_branch(maker); break;
        case 15: add_loop(maker); break;
        default:
            add_row(maker, true);
            add_wait(maker);
            break;
        }
    }
}

void make_body(struct choices *choices, struct isa isa, unsigned steps, struct buffer *body) {
    struct maker maker = {choices, isa, body};
    if (choose_below(choices, 8))
        buffer_puts(body, "s_mov_b32 m0, -1\ns_mov_b64 s[8:9], 4\ns_mov_b64 vcc, 0x55\n"
                          "v_lshlrev_b32 v8, 2, v0\nv_readfirstlane_b32 s10, v0\n"
                          "s_cmp_eq_u32 s10, 0\n");
    add_steps(&maker, steps, true);
}

void make_straight_body(struct choices *choices, struct isa isa, unsigned steps,
                        struct buffer *body) {
    struct maker maker = {choices, isa, body};
    buffer_puts(body, "s_mov_b64 s[8:9], 4\ns_mov_b64 s[10:11], 0x3c003f80\ns_mov_b64 vcc, 0x55\n"
                      "v_mov_b32 v8, v7\nv_not_b32 v9, v4\n");
    for (; steps && choices->size; steps--)
        add_row(&maker, false);
}
