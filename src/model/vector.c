/* Vector arithmetic. */
#include "model/registers.h"

struct sources {
    struct view views[3];
    struct scalar mask_in;
    bool defined;
};

static struct scalar lane_of(struct view view, unsigned lane) {
    return tracked(view.values[lane], view_causes(view, lane));
}

/* The common functions on defined values, in loops that vectorise. False for any other. */
static bool compute_quickly(const struct opcode *op, size_t lanes, const uint32_t *restrict a,
                            const uint32_t *restrict b, uint32_t *restrict result) {
#define EACH_LANE(value)                                                                           \
    for (size_t half = 0; half < lanes; half += 32)                                                \
        for (size_t i = half; i < half + 32; i++)                                                  \
            result[i] = (value);                                                                   \
    return true
    if (op->type != TYPE_B32 || op->slots[SLOT_MASK].registers || op->slots[SLOT_SOURCE2].registers)
        return false;
    switch (op->function) {
    case FUNCTION_ADD: EACH_LANE(a[i] + b[i]);
    case FUNCTION_SUB: EACH_LANE(a[i] - b[i]);
    case FUNCTION_MUL: EACH_LANE(a[i] * b[i]);
    case FUNCTION_AND: EACH_LANE(a[i] & b[i]);
    case FUNCTION_OR: EACH_LANE(a[i] | b[i]);
    case FUNCTION_XOR: EACH_LANE(a[i] ^ b[i]);
    case FUNCTION_SHL: EACH_LANE(b[i] << (a[i] & 31));
    case FUNCTION_SHR: EACH_LANE(b[i] >> (a[i] & 31));
    default: return false;
    }
}

/* v_mbcnt: the set bits of a mask's half that belong to lower lanes, plus a number. */
static struct scalar count_lower_lanes(enum function function, unsigned lane, struct scalar mask,
                                       struct scalar addend) {
    const uint64_t lower =
        low_bits(lane) >> (function == FUNCTION_COUNT_HIGH ? 32 : 0) & UINT32_MAX;
    const struct scalar count = {(uint64_t)__builtin_popcountll(mask.value & lower),
                                 mask.unknown & lower ? 63 : 0, mask.cause};
    return alu_track(FUNCTION_ADD, TYPE_B32, count, addend);
}

/* A carry or a comparison comes out as bit 32. */
static struct scalar compute_lane(const struct opcode *op, const struct sources *sources,
                                  unsigned lane) {
    const struct scalar a = lane_of(sources->views[0], lane);
    const struct scalar b = lane_of(sources->views[1], lane);
    const struct scalar mask_bit = scalar_bits(sources->mask_in, lane, 1);
    if (op->function == FUNCTION_SELECT)
        return scalar_select(mask_bit, b, a);
    if (op->function == FUNCTION_COUNT_LOW || op->function == FUNCTION_COUNT_HIGH)
        return count_lower_lanes(op->function, lane, a, b);
    if (op->action == ACTION_VALU && op->slots[SLOT_MASK].registers)
        return alu_track_carry(op->function, a, b, mask_bit);
    const struct scalar result = op->flags & REVERSED ? alu_track(op->function, op->type, b, a)
                                                      : alu_track(op->function, op->type, a, b);
    if (op->action == ACTION_VCMP)
        return (struct scalar){result.value << 32, result.unknown << 32, result.cause};
    if (!(op->flags & (THEN_ADD | THEN_OR)))
        return result;
    return alu_track(op->flags & THEN_ADD ? FUNCTION_ADD : FUNCTION_OR, TYPE_B32, result,
                     lane_of(sources->views[2], lane));
}

static lane_mask compare_quickly(const struct opcode *op, unsigned lanes, const uint32_t *a,
                                 const uint32_t *b) {
    const uint32_t bias = type_is_signed(op->type) ? UINT32_C(1) << 31 : 0;
    const unsigned holds = op->function - FUNCTION_NEVER;
    uint8_t bits[MAX_LANES];
    lane_mask mask = 0;
    for (unsigned i = 0; i < lanes; i++)
        bits[i] = (uint8_t)((a[i] ^ bias) < (b[i] ^ bias) ? holds & 1
                            : a[i] == b[i]                ? holds >> 1 & 1
                                                          : holds >> 2);
    for (unsigned i = 0; i < lanes; i += 8) /* the product gathers bit 0 of eight bytes */
        mask |= load64(&bits[i]) * UINT64_C(0x0102040810204080) >> 56 << i;
    return mask;
}

/* An inactive lane's bit is 0. */
static void write_mask(struct model *model, const struct insn *insn, struct scalar mask) {
    const struct exec exec = read_exec(model);
    mask = alu_track(FUNCTION_AND, TYPE_B64, mask,
                     (struct scalar){exec.active, exec.doubtful, exec.cause});
    write_scalar(model, insn->operands[SLOT_MASK], mask);
    if (insn->op->flags & SETS_EXEC)
        write_scalar(model, (struct operand){REG_EXEC, (uint16_t)(model->isa.wave / 32)}, mask);
}

static void compute_slowly(struct model *model, const struct insn *insn,
                           const struct sources *sources) {
    struct vector result;
    struct scalar mask = known(0);
    uint32_t any = 0;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        const struct scalar value = compute_lane(insn->op, sources, lane);
        result.values[lane] = (uint32_t)value.value;
        result.causes[lane] = (uint32_t)causes_for(value.unknown, value.cause);
        any |= result.causes[lane];
        mask.value |= (value.value >> 32 & 1) << lane;
        mask.unknown |= (value.unknown >> 32 & 1) << lane;
        mask.cause = value.unknown >> 32 & 1 ? value.cause : mask.cause;
    }
    if (insn->op->action == ACTION_VALU)
        write_vector(model, insn->operands[SLOT_RESULT].code,
                     (struct view){result.values, any ? result.causes : NULL}, UINT32_MAX,
                     QUEUE_COUNT);
    if (insn->op->slots[SLOT_MASK].registers)
        write_mask(model, insn, mask);
}

static void read_first_lane(struct model *model, const struct insn *insn, struct view source) {
    const struct exec exec = read_exec(model);
    const unsigned lane = exec.active ? (unsigned)__builtin_ctzll(exec.active) : 0;
    write_scalar(model, insn->operands[SLOT_RESULT],
                 has_lane(exec.doubtful, lane) ? (struct scalar){0, UINT32_MAX, exec.cause}
                                               : lane_of(source, lane));
}

__attribute__((noinline)) static void compute(struct model *model, const struct insn *insn) {
    const struct opcode *const op = insn->op;
    const unsigned target = insn->operands[SLOT_RESULT].code;
    struct vector scratch[3];
    const struct view first = read_source(model, insn, SLOT_SOURCE0, &scratch[0]);
    if (op->action == ACTION_READ_FIRST_LANE) {
        read_first_lane(model, insn, first);
        return;
    }
    struct sources sources = {{first, first, first}, known(0), !first.causes};
    for (enum slot slot = SLOT_SOURCE1; slot < SLOT_COUNT && insn->operands[slot].count; slot++) {
        const size_t index = slot - SLOT_SOURCE0;
        if (op->slots[slot].kind == CLASS_MASK)
            sources.mask_in = read_scalar(model, insn, insn->operands[slot]);
        else
            sources.views[index] = read_source(model, insn, slot, &scratch[index]);
        sources.defined &= !sources.views[index].causes;
    }
    if (first.causes && cancels_itself(model, insn))
        sources.views[0].causes = sources.views[1].causes = NULL;
    const uint32_t *const second = sources.views[1].values;
    uint32_t result[MAX_LANES];
    if (sources.defined && op->action == ACTION_VCMP)
        write_mask(model, insn, known(compare_quickly(op, model->isa.wave, first.values, second)));
    else if (sources.defined && compute_quickly(op, model->isa.wave, first.values, second, result))
        write_vector(model, target, (struct view){result, NULL}, UINT32_MAX, QUEUE_COUNT);
    else
        compute_slowly(model, insn, &sources);
}

/* A source of one or two registers, in each lane. */
static void read_wide(struct model *model, const struct insn *insn, enum slot slot,
                      struct scalar lanes[MAX_LANES]) {
    const struct operand operand = insn->operands[slot];
    struct vector scratch[2];
    if (operand.code < REG_V0) {
        const struct scalar value = read_scalar(model, insn, operand);
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            lanes[lane] = value;
        return;
    }
    const struct wide_view wide = read_wide_vector(model, operand, scratch);
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        lanes[lane] = wide_lane(&wide, lane);
}

__attribute__((noinline)) static void compute_wide(struct model *model, const struct insn *insn) {
    const struct opcode *const op = insn->op;
    const bool is_reversed = op->flags & REVERSED;
    struct scalar sources[2][MAX_LANES] = {0};
    struct vector halves[2];
    read_wide(model, insn, SLOT_SOURCE0, sources[is_reversed]);
    read_wide(model, insn, SLOT_SOURCE1, sources[!is_reversed]);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        const struct scalar result =
            alu_track(op->function, op->type, sources[0][lane], sources[1][lane]);
        const uint64_t causes = causes_for(result.unknown, result.cause);
        for (unsigned half = 0; half < 2; half++) {
            halves[half].values[lane] = (uint32_t)(result.value >> 32 * half);
            halves[half].causes[lane] = (uint32_t)(causes >> 32 * half);
        }
    }
    for (unsigned half = 0; half < 2; half++)
        write_vector(model, insn->operands[SLOT_RESULT].code + half,
                     (struct view){halves[half].values, halves[half].causes}, UINT32_MAX,
                     QUEUE_COUNT);
}

void execute_vector(struct model *model, const struct insn *insn) {
    struct vector scratch;
    if (insn->op->function == FUNCTION_MOVE)
        write_vector(model, insn->operands[SLOT_RESULT].code,
                     read_source(model, insn, SLOT_SOURCE0, &scratch), UINT32_MAX, QUEUE_COUNT);
    else if (insn->op->slots[SLOT_SOURCE1].registers == 2)
        compute_wide(model, insn);
    else
        compute(model, insn);
}
