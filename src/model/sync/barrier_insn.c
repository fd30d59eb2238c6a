/* Barrier instructions: which barrier each one means, and when its result arrives. */
#include "model/lds/races.h"
#include "model/registers.h"
#include "model/sync/barriers.h"

enum { ID_CLUSTER_TRAP = -4, ID_CLUSTER = -3, ID_TRAP = -2, ID_WORKGROUP = -1, ID_NULL = 0 };

struct request {
    int32_t id;
    uint32_t members;
    struct scalar m0; /* the bits of M0 that gave those */
};

static struct request read_request(struct model *model, const struct insn *insn) {
    enum { MEMBERS_MASK = 0x7f0000 };
    const enum action action = meaning_of(insn->op)->action;
    const struct operand source = insn->operands[SLOT_SOURCE0];
    const bool in_m0 = source.count && source.code == REG_M0;
    const bool sets_up = action == ACTION_BARRIER_INIT || action == ACTION_BARRIER_JOIN;
    const uint32_t id_mask = !in_m0 ? 0 : sets_up ? 0xffff : 0x1f;
    const bool has_count =
        action == ACTION_BARRIER_INIT || (in_m0 && action == ACTION_BARRIER_SIGNAL);
    struct request request = {ID_WORKGROUP};
    /* A lone wave has no barriers, so M0 does not matter. */
    if ((in_m0 || has_count) && races_matter(model)) {
        request.m0 = read_scalar(model, (struct operand){REG_M0, 1});
        request.m0.unknown &= id_mask | (has_count ? MEMBERS_MASK : 0);
        request.members = has_count ? (request.m0.value & MEMBERS_MASK) >> 16 : 0;
    }
    if (source.count)
        request.id =
            (int32_t)(in_m0 ? request.m0.value & id_mask : read_scalar(model, source).value);
    else if (action == ACTION_BARRIER_WAIT)
        request.id = (int16_t)insn_field(insn, FIELD_IMMEDIATE);
    return request;
}

/* RDNA4's manual has no init, join or leave, and reserves M0 and the named barriers. */
static bool target_defines(const struct model *model, const struct insn *insn, int32_t id) {
    const enum action action = meaning_of(insn->op)->action;
    if (target_in(model->isa.target, GFX125X))
        return id >= ID_CLUSTER_TRAP && id <= MAX_NAMED_BARRIERS;
    if (action == ACTION_BARRIER_SIGNAL && insn->operands[SLOT_SOURCE0].code == CONSTANT_ZERO)
        return true;
    return action != ACTION_BARRIER_INIT && action != ACTION_BARRIER_JOIN &&
           action != ACTION_BARRIER_LEAVE && (id == ID_WORKGROUP || id == ID_TRAP);
}

static bool is_allocated(const struct model *model, const struct insn *insn, int32_t id) {
    return id <= (int32_t)model->allocated.named_barriers ||
           meaning_of(insn->op)->action == ACTION_BARRIER_WAIT || !races_matter(model);
}

static bool refuse_barrier(struct model *model, const struct insn *insn, int32_t id) {
    const struct target *const target = model->isa.target;
    if (!target_in(target, GFX125X))
        return model_fail(model, COP_UNSUPPORTED,
                          "%s has no named or cluster barriers, so what this %s does is not "
                          "known\nuse barrier -1, or --target gfx1250",
                          target->name, opcode_name(insn->op));
    if (!target_defines(model, insn, id))
        return model_fail(model, COP_UNSUPPORTED,
                          "%s has no barrier %d, so what this does is not known\nuse -1 for the "
                          "workgroup's, or 1 to 16 for a named one%s",
                          target->name, id,
                          insn->operands[SLOT_SOURCE0].code == REG_M0
                              ? "; M0 cannot hold -1, so write that in the instruction"
                              : "");
    return model_fail(model, COP_UNSUPPORTED,
                      "barrier %d is beyond the %u named barriers that the descriptor "
                      "allocates\nraise the kernel's .amdhsa_named_barrier_count",
                      id, model->allocated.named_barriers);
}

static struct scalar not_known(struct model *model, uint64_t bits) {
    return (struct scalar){0, bits, cause_here(model, CAUSE_HARDWARE_STATE, 0)};
}

/* Where the signal does nothing, CDNA5's manual has it keep SCC, and RDNA4's clear it. LLVM has a
 * lone wave keep it on both. */
static struct scalar first_of_no_barrier(struct model *model) {
    const bool keeps = target_in(model->isa.target, GFX125X);
    if (races_matter(model) && !keeps)
        return known(0);
    const struct scalar old = read_scalar(model, (struct operand){SOURCE_SCC, 1});
    return !keeps && (old.value || old.unknown)
               ? undefined(1, cause_here(model, CAUSE_LONE_WAVE, 0))
               : old;
}

/* The rest are the null barrier, the trap handler's, and those of a cluster, which a launch by cop
 * never has. */
static bool exists(const struct model *model, int32_t id) {
    return races_matter(model) && (id == ID_WORKGROUP || id > ID_NULL);
}

static unsigned barrier_of(int32_t id) {
    return id == ID_WORKGROUP ? WORKGROUP_BARRIER : (unsigned)id;
}

static bool execute_signal(struct model *model, const struct insn *insn, struct request request) {
    const bool sets_scc = meaning_of(insn->op)->flags & SETS_FLAG;
    struct scalar is_first = {0};
    if (request.id == ID_WORKGROUP && model->wave->signalled)
        return model_fail(model, COP_UNSUPPORTED,
                          "signalling a barrier twice without a wait is not modelled\nput "
                          "'s_barrier_wait -1' between the signals");
    if (exists(model, request.id))
        barrier_signal(model, barrier_of(request.id), request.members, sets_scc ? &is_first : NULL);
    else if (sets_scc)
        is_first = first_of_no_barrier(model);
    if (sets_scc)
        start_scc_flight(model, is_first, request.id);
    return true;
}

static void wait_at(struct model *model, int32_t id) {
    if (races_matter(model) && id == ID_WORKGROUP)
        barrier_wait_for_workgroup(model);
    else if (races_matter(model) && id >= ID_NULL)
        barrier_wait_for_joined(model, id != ID_NULL);
    /* As in LLVM's SIInsertWaitcnts, this also waits for the SCC of a signal of that barrier. */
    if (model->wave->scc_flight.active && model->wave->scc_flight.barrier == id)
        land_scc(model);
}

static void write_state(struct model *model, const struct insn *insn, struct scalar state) {
    write_scalar(model, insn->operands[SLOT_RESULT], state);
    start_flight(model, QUEUE_SCALAR, insn->operands[SLOT_RESULT], UINT32_MAX);
}

static bool perform(struct model *model, const struct insn *insn, struct request request) {
    const int32_t id = request.id;
    const bool is_named = exists(model, id) && id > ID_NULL;
    switch (meaning_of(insn->op)->action) {
    case ACTION_BARRIER: /* which runs again when its wave is woken */
        if (races_matter(model) && !model->wave->signalled)
            barrier_signal(model, WORKGROUP_BARRIER, 0, NULL);
        wait_at(model, id);
        break;
    case ACTION_BARRIER_SIGNAL: return execute_signal(model, insn, request);
    case ACTION_BARRIER_WAIT: wait_at(model, id); break;
    case ACTION_BARRIER_STATE:
        write_state(model, insn,
                    exists(model, id) ? barrier_state(model, barrier_of(id)) : known(0));
        break;
    case ACTION_BARRIER_INIT:
        if (is_named)
            barrier_init(model, barrier_of(id), request.members);
        break;
    case ACTION_BARRIER_JOIN:
        if (is_named)
            barrier_join(model, barrier_of(id));
        else if (races_matter(model) && id == ID_NULL)
            barrier_join_null(model);
        break;
    default:
        start_scc_flight(model,
                         races_matter(model) ? barrier_leave(model)
                                             : read_scalar(model, (struct operand){SOURCE_SCC, 1}),
                         INT32_MAX);
        break;
    }
    return true;
}

bool execute_barrier(struct model *model, const struct insn *insn) {
    const struct request request = read_request(model, insn);
    const bool in_m0 = operands_overlap(insn->operands[SLOT_SOURCE0], (struct operand){REG_M0, 1});
    if (target_in(model->isa.target, GFX125X) && (in_m0 || request.id > ID_NULL) &&
        !can_steer(model, request.m0))
        return true;
    if (target_defines(model, insn, request.id) && is_allocated(model, insn, request.id))
        return perform(model, insn, request);
    if (meaning_of(insn->op)->action != ACTION_BARRIER_STATE)
        return refuse_barrier(model, insn, request.id);
    write_state(model, insn, not_known(model, UINT32_MAX));
    return true;
}
