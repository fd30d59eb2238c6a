#include "analysis/addresses.h"

/* For how many steps an address is followed from s_getpc_b64. A tail call needs many, since the
 * function restores its registers before it jumps. */
enum { LONGEST_SEQUENCE = 128 };

/* Only the low word is followed, since no code is 4 GiB away. */
struct trail {
    unsigned low; /* the register with the address */
    uint32_t bytes;
    unsigned spare; /* one other register with a known value; REG_NULL if there is none */
    uint32_t spare_value;
};

static bool value_of(const struct trail *trail, const struct insn *insn, enum slot slot,
                     uint32_t *value) {
    const unsigned code = insn->operands[slot].code;
    if (is_literal(code) || is_inline_constant(code)) {
        *value = (uint32_t)insn_constant(insn, slot);
        return !is_literal(code) || *value; /* a literal 0 awaits the linker */
    }
    *value = code == trail->low ? trail->bytes : trail->spare_value;
    return code == trail->low || (code == trail->spare && code != REG_NULL);
}

static bool result_of(const struct trail *trail, const struct insn *insn, uint32_t *result) {
    uint32_t a;
    uint32_t b;
    const enum mnemonic mnemonic = insn_mnemonic(insn);
    const bool adds =
        mnemonic == OP_S_ADD_U32 || mnemonic == OP_S_ADD_I32 || mnemonic == OP_S_ADD_NC_U64;
    if ((!adds && mnemonic != OP_S_SUB_U32) || !value_of(trail, insn, SLOT_SOURCE0, &a) ||
        !value_of(trail, insn, SLOT_SOURCE1, &b))
        return false;
    *result = adds ? a + b : a - b;
    return true;
}

static bool writes(const struct graph *graph, const struct step *step, unsigned code) {
    FOR_EACH_TOUCH (touch, graph, step)
        if ((touch->roles & ROLE_WRITE) && touch_overlaps(touch, code, 1))
            return true;
    return false;
}

/* False if the step spoils the address. */
static bool follow_step(const struct graph *graph, const struct step *step, struct trail *trail) {
    struct insn insn;
    uint32_t result;
    if ((step->kinds & KIND(SALU)) && graph_decode(graph, step, &insn) &&
        result_of(trail, &insn, &result)) {
        const unsigned written = insn.operands[SLOT_RESULT].code;
        if (written == trail->low)
            trail->bytes = result;
        else
            *trail = (struct trail){trail->low, trail->bytes, written, result};
        return true;
    }
    if (writes(graph, step, trail->spare))
        trail->spare = REG_NULL;
    return !writes(graph, step, trail->low);
}

static void set_destination(struct step *step, int32_t word) {
    step->destination = word;
    if (step->exit == EXIT_JUMPS)
        step->exit = EXIT_BRANCHES;
}

static void follow_pc(struct graph *graph, uint32_t index) {
    struct step *const steps = graph->steps.data;
    const struct touch *const pair = graph_find_touch(graph, &steps[index], ROLE_WRITE, ANY_SCALAR);
    if (!pair)
        return;
    const uint32_t start = 4 * (steps[index].at + steps[index].length);
    const uint32_t end = MIN(index + LONGEST_SEQUENCE, graph_step_count(graph));
    struct trail trail = {pair->first, start, REG_NULL, 0};
    for (uint32_t i = index + 1; i < end; i++) {
        const struct touch *const source =
            graph_find_touch(graph, &steps[i], ROLE_SOURCE0, ANY_SCALAR);
        if (step_has(&steps[i], JUMPS) && source && source->first == trail.low &&
            trail.bytes != start && trail.bytes % 4 == 0)
            set_destination(&steps[i], (int32_t)trail.bytes / 4);
        if (steps[i].exit != EXIT_GOES_ON || (steps[i].kinds & KIND(CALL)) ||
            !follow_step(graph, &steps[i], &trail))
            break;
    }
    const int32_t word = (int32_t)trail.bytes / 4;
    if (trail.bytes != start)
        buffer_append(&graph->addresses, &word, sizeof word);
}

/* s_add_pc_i64 counts bytes from its own end. The PC's low two bits stay 0. */
static void follow_relative_jump(struct graph *graph, struct step *step) {
    struct insn insn;
    uint32_t distance;
    if (graph_decode(graph, step, &insn) &&
        value_of(&(struct trail){REGISTER_CODES, 0, REG_NULL, 0}, &insn, SLOT_SOURCE0, &distance))
        set_destination(step, (int32_t)(step->at + step->length) + (int32_t)(distance & ~3U) / 4);
}

bool addresses_resolve(struct graph *graph) {
    struct step *const steps = graph->steps.data;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        if (step_is(&steps[i], OP_S_GETPC_B64))
            follow_pc(graph, i);
        else if (step_is(&steps[i], OP_S_ADD_PC_I64))
            follow_relative_jump(graph, &steps[i]);
        else if ((steps[i].kinds & KIND(CALL)) && step_has(&steps[i], BRANCHES))
            buffer_append(&graph->addresses, &steps[i].destination, sizeof(int32_t));
    }
    return !graph->addresses.failed;
}
