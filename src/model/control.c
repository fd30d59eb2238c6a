#include "model/control.h"

#include "model/alu/evaluate.h"
#include "model/memory/map.h"
#include "model/mode.h"

static int32_t branch_distance(const struct insn *insn) {
    return (int16_t)insn_field(insn, FIELD_IMMEDIATE);
}

void execute_branch(struct model *model, const struct prepared_insn *prepared, uint32_t *next) {
    const enum condition condition = prepared->meaning->variant;
    const int32_t distance = branch_distance(&prepared->insn);
    bool is_taken = condition == IF_ALWAYS;
    if (condition != IF_ALWAYS && condition != IF_NEVER && distance) {
        const struct operand tested = condition == IF_SCC_CLEAR || condition == IF_SCC_SET
                                          ? (struct operand){SOURCE_SCC, 1}
                                      : condition == IF_VCC_CLEAR || condition == IF_VCC_SET
                                          ? lane_mask_at(model->isa, REG_VCC)
                                          : lane_mask_at(model->isa, REG_EXEC);
        const struct scalar is_set = scalar_is_nonzero(read_scalar(model, tested));
        is_taken = can_steer(model, is_set) &&
                   is_set.value == (condition == IF_SCC_SET || condition == IF_VCC_SET ||
                                    condition == IF_EXEC_SET);
    }
    *next += is_taken ? (uint32_t)distance : 0;
}

/* gfx10 can run a loop's body for each half of a wave64 in turn. The register holds the half of
 * EXEC that is not running. Returns whether the instruction branches. */
static bool step_subvector_loop(struct model *model, const struct prepared_insn *prepared) {
    const struct operand saved = prepared->result;
    const struct operand halves[] = {{REG_EXEC, 1}, {REG_EXEC + 1, 1}};
    const struct scalar low = read_scalar(model, halves[0]);
    const struct scalar high = read_scalar(model, halves[1]);
    if (!can_steer(model, low) || !can_steer(model, high))
        return false;
    if (prepared->meaning->variant == JUMP_LOOP_BEGIN) {
        if (low.value || high.value)
            write_scalar(model, saved, low.value ? high : low);
        if (low.value)
            write_scalar(model, halves[1], known(0));
        return !low.value && !high.value;
    }
    const struct scalar other = read_scalar(model, saved);
    if (high.value)
        write_scalar(model, halves[0], other);
    if (high.value || !can_steer(model, other) || !other.value)
        return false;
    write_scalar(model, halves[1], other);
    write_scalar(model, saved, low);
    write_scalar(model, halves[0], known(0));
    return true;
}

static uint64_t address_of(const struct model *model, uint32_t pc) {
    return entry_address(model) + sizeof(uint32_t) * pc;
}

/* The PC has no bits below a word (RDNA4 manual, 3.2.1), so an address is rounded down. */
static bool jump_to(struct model *model, struct scalar address, uint32_t *next) {
    const uint64_t offset = address.value - entry_address(model);
    if (!can_steer(model, address))
        return true;
    *next = (uint32_t)(offset / sizeof(uint32_t));
    return offset < model->kernel->code_size ||
           model_fail(model, COP_UNSUPPORTED,
                      "a jump out of the kernel's code is not modelled\ncheck its address, or "
                      "inline the functions that the kernel calls");
}

static unsigned fork_depth(const struct model *model) {
    return field_get(model->wave->mode, MODE_FORKS_SHIFT, MODE_FORKS_WIDTH);
}

static void set_fork_depth(struct model *model, unsigned depth) {
    model->wave->mode = field_set(model->wave->mode, MODE_FORKS_SHIFT, MODE_FORKS_WIDTH, depth);
}

/* gfx9 keeps the other side of each fork in four SGPRs, from s0: its mask, and then its address. */
static struct operand fork_part(const struct model *model, unsigned part) {
    return (struct operand){(uint16_t)(4 * fork_depth(model) + 2 * part), 2};
}

/* The side with fewer lanes runs first. */
static bool fork_lanes(struct model *model, const struct prepared_insn *prepared, uint32_t *next) {
    const struct operand exec = {REG_EXEC, 2};
    const struct scalar active = read_scalar(model, exec);
    const struct scalar taking =
        alu_track(PRIMITIVE_AND, ELEMENT_U64, read_uniform(model, &prepared->sources[0]), active);
    const struct scalar target =
        prepared->source_count == 2
            ? read_uniform(model, &prepared->sources[1])
            : known(address_of(model, *next + (uint32_t)branch_distance(&prepared->insn)));
    const lane_mask staying = active.value & ~taking.value;
    if (!can_steer(model, scalar_spoiled_by(taking, active)))
        return true;
    if (!staying || !taking.value)
        return staying || jump_to(model, target, next);
    const bool stays = __builtin_popcountll(staying) < __builtin_popcountll(taking.value);
    const struct scalar other_side[] = {known(stays ? taking.value : staying),
                                        stays ? target : known(address_of(model, *next))};
    for (unsigned part = 0; part < COUNT_OF(other_side); part++)
        write_scalar(model, fork_part(model, part), other_side[part]);
    write_scalar(model, exec, known(stays ? staying : taking.value));
    set_fork_depth(model, fork_depth(model) + 1);
    return stays || jump_to(model, target, next);
}

static bool join_lanes(struct model *model, struct scalar depth, uint32_t *next) {
    if (!can_steer(model, depth) || depth.value == fork_depth(model))
        return true;
    set_fork_depth(model, fork_depth(model) - 1);
    write_scalar(model, (struct operand){REG_EXEC, 2}, read_scalar(model, fork_part(model, 0)));
    return jump_to(model, read_scalar(model, fork_part(model, 1)), next);
}

bool execute_jump(struct model *model, const struct prepared_insn *prepared, uint32_t *next) {
    const enum jump jump = prepared->meaning->variant;
    const struct scalar following = known(address_of(model, *next));
    const struct scalar source = read_uniform(model, &prepared->sources[0]);
    const uint32_t distance = (uint32_t)branch_distance(&prepared->insn);
    switch (jump) {
    case JUMP_LOOP_BEGIN:
    case JUMP_LOOP_END: *next += step_subvector_loop(model, prepared) ? distance : 0; return true;
    case JUMP_FORK: return fork_lanes(model, prepared, next);
    case JUMP_JOIN: return join_lanes(model, source, next);
    case JUMP_BY_SOURCE:
        return jump_to(model, alu_track(PRIMITIVE_ADD, ELEMENT_U64, following, source), next);
    default:
        write_scalar(model, prepared->result, following);
        *next += distance;
        return jump != JUMP_TO_SOURCE || jump_to(model, source, next);
    }
}
