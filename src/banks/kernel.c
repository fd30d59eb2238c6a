#include "banks/kernel.h"

#include "analysis/lanes/explore.h"
#include "object/metadata.h"

#include <stdlib.h>

enum { USUAL_GROUP = 256 };

/* The first addresses that the present wave had at an access. */
struct first_visit {
    uint32_t wave;
    uint64_t active; /* 0 before any */
    uint32_t addresses[MAX_LANES];
};

void kernel_banks_free(struct kernel_banks *banks) {
    graph_free(&banks->graph);
    buffer_free(&banks->accesses);
    buffer_free(&banks->spare);
}

static void choose_group(struct kernel_banks *banks, const struct kernel *kernel,
                         const uint32_t given[3]) {
    const msgpack_object *const required =
        kernel ? metadata_get(kernel->metadata, ".reqd_workgroup_size") : NULL;
    const uint64_t most = kernel ? kernel->meta[META_MAX_GROUP].value : 0;
    uint64_t lanes = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        const bool is_required =
            metadata_length(required) == 3 &&
            required->via.array.ptr[axis].type == MSGPACK_OBJECT_POSITIVE_INTEGER;
        const uint64_t size = is_required ? required->via.array.ptr[axis].via.u64 : 0;
        banks->group[axis] = given[0] ? given[axis] : (uint32_t)MIN(size, MAX_GROUP_LANES + 1);
        lanes *= banks->group[axis];
    }
    banks->group_is_guessed = lanes == 0 || lanes > MAX_GROUP_LANES;
    if (!banks->group_is_guessed)
        return;
    banks->group[0] = most ? (uint32_t)MIN(most, USUAL_GROUP) : USUAL_GROUP;
    banks->group[1] = banks->group[2] = 1;
}

static bool uses_banks(const struct step *step) {
    return (step->kinds & KIND(DS)) && !(step->kinds & KIND(GDS)) && opcode_uses_banks(step->op);
}

static bool has_unknown_jump(const struct graph *graph) {
    FOR_EACH_REACHED_STEP (step, graph)
        if (step->exit == EXIT_JUMPS ||
            ((step->kinds & KIND(CALL)) && step->destination == NO_DESTINATION))
            return true;
    return false;
}

/* The waves are not taken into calls, nor along jumps to unknown addresses. So lanes may come to
 * some of the accesses that no wave has met. */
static void mark_unfollowed(struct kernel_banks *banks) {
    const struct graph *const graph = &banks->graph;
    const bool jumps = has_unknown_jump(graph);
    struct kernel_access *const accesses = banks->accesses.data;
    for (size_t i = 0; i < kernel_banks_count(banks); i++) {
        if (accesses[i].verdict != VERDICT_UNREACHED)
            continue;
        const struct block *const block =
            graph_block(graph, graph_block_of(graph, graph_step_at(graph, accesses[i].offset / 4)));
        if (block->is_called)
            accesses[i].verdict = VERDICT_IN_SUBROUTINE;
        else if (jumps && !block->is_reached)
            accesses[i].verdict = VERDICT_AFTER_JUMP;
    }
}

static void list_accesses(struct kernel_banks *banks, struct phase_tables from) {
    const struct graph *const graph = &banks->graph;
    cop_message ignored;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const struct step *const step = graph_step(graph, i);
        if (!uses_banks(step))
            continue;
        struct kernel_access access = {4 * step->at,
                                       VERDICT_UNREACHED,
                                       {{graph->isa}},
                                       .fewest_ways = UINT32_MAX,
                                       .lowest = UINT32_MAX};
        graph_decode(graph, step, &access.worst.access.insn);
        if (!access_choose_basis(&access.worst.access, from, &access.worst.basis, &ignored))
            access.verdict = VERDICT_NO_TABLE;
        buffer_append(&banks->accesses, &access, sizeof access);
    }
}

static int compare_offset(const void *offset, const void *access) {
    const uint32_t wanted = *(const uint32_t *)offset;
    const uint32_t at = ((const struct kernel_access *)access)->offset;
    return (wanted > at) - (wanted < at);
}

struct cost {
    unsigned cycles;
    unsigned ways;
};

static struct cost cost_of(const struct kernel_access *access, const uint32_t *addresses,
                           uint64_t active) {
    struct lds_access tried = access->worst.access;
    struct prediction prediction;
    tried.active = active;
    memcpy(tried.addresses, addresses, sizeof tried.addresses);
    predict(&tried, &access->worst.basis.table, &prediction);
    return (struct cost){prediction.cycles, prediction.ways};
}

bool addresses_move_alike(const uint32_t *a, const uint32_t *b, uint64_t active) {
    const unsigned first = (unsigned)__builtin_ctzll(active);
    for (unsigned lane = first; lane < MAX_LANES; lane++)
        if ((active >> lane & 1) && a[lane] - b[lane] != a[first] - b[first])
            return false;
    return true;
}

/* A quantity that moves all lanes alike leaves their conflicts as they are. */
static void compare_trial(struct kernel_access *access, const uint32_t *reference,
                          const uint32_t *tried, uint64_t active) {
    if (!active || addresses_move_alike(reference, tried, active))
        return;
    const struct cost before = cost_of(access, reference, active);
    const struct cost after = cost_of(access, tried, active);
    access->is_reshaped = true;
    access->fewest_ways = MIN(access->fewest_ways, MIN(before.ways, after.ways));
    access->most_ways = MAX(access->most_ways, MAX(before.ways, after.ways));
    if (before.cycles != after.cycles || before.ways != after.ways)
        access->verdict = VERDICT_VARIES;
}

static void keep_if_worst(struct kernel_access *access, uint32_t wave, const uint32_t *addresses,
                          uint64_t active) {
    struct lds_access seen = access->worst.access;
    const struct cost cost = cost_of(access, addresses, active);
    seen.active = active;
    memcpy(seen.addresses, addresses, sizeof seen.addresses);
    /* The hardware adds an address and an offset in 32 bits, so an address may be negative. */
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        for (unsigned part = 0; (active >> lane & 1) && part < access_parts(&seen); part++) {
            const uint32_t byte = addresses[lane] + access_offset(&seen, part);
            if (byte >= seen.isa.target->family->max_lds)
                continue;
            access->lowest = MIN(access->lowest, byte);
            access->highest = MAX(access->highest, byte + access_size(&seen) - 1);
        }
    }
    if (cost.cycles < access->cycles ||
        (cost.cycles == access->cycles && cost.ways <= access->ways))
        return;
    access->worst.access = seen;
    access->wave = wave;
    access->cycles = cost.cycles;
    access->ways = cost.ways;
}

static void see_addresses(struct kernel_access *access, struct first_visit *first, uint32_t wave,
                          const uint32_t *const trials[TRIALS], uint64_t active) {
    if (access->verdict == VERDICT_UNREACHED)
        access->verdict = VERDICT_PREDICTED;
    if (!first->active || first->wave != wave) {
        *first = (struct first_visit){wave, active};
        memcpy(first->addresses, trials[0], sizeof first->addresses);
    }
    compare_trial(access, first->addresses, trials[0], active & first->active);
    for (unsigned trial = 1; trial < TRIALS; trial++)
        compare_trial(access, trials[0], trials[trial], active);
    keep_if_worst(access, wave, trials[0], active);
}

static void visit_access(void *context, const struct lane_wave *wave, const struct step *step,
                         const struct lane_state *state) {
    struct kernel_banks *const banks = context;
    struct kernel_access *const access =
        bsearch(&(uint32_t){4 * step->at}, banks->accesses.data, kernel_banks_count(banks),
                sizeof *access, compare_offset);
    const struct possible_lanes exec = wave_read_mask(wave, state, REG_EXEC);
    if (!access || !exec.lanes || access->verdict == VERDICT_NO_TABLE ||
        access->verdict == VERDICT_OBSTRUCTED)
        return;
    const struct touch *const address =
        graph_find_touch(wave->graph, step, ROLE_SOURCE0, FILE_VGPR);
    const uint32_t number = address ? state->values[address->first] : UNWRITTEN;
    const struct value value = store_value(&wave->store, number);
    const uint32_t *trials[TRIALS];
    uint32_t by_lane[MAX_LANES]; /* for an instruction that adds the lane to M0 */
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        by_lane[lane] = BANK_BYTES * lane;
    for (unsigned trial = 0; trial < TRIALS; trial++)
        trials[trial] = address ? store_view(&wave->store, number, trial)->values : by_lane;
    if (address && value_is_obstructed(&wave->store, number, exec.lanes)) {
        access->verdict = VERDICT_OBSTRUCTED;
        access->obstacle = value.obstacle;
        access->obstacle_step = value.origin;
        return;
    }
    access->uniforms |= value.uniforms;
    access->assumes_lanes |= !exec.is_certain;
    see_addresses(access,
                  (struct first_visit *)banks->spare.data + (access - kernel_banks_at(banks, 0)),
                  wave->index, trials, exec.lanes);
}

/* By ways, and then by cycles. Accesses without a prediction come last. */
static uint32_t rank_of(const struct kernel_access *access) {
    return access->verdict == VERDICT_PREDICTED ? access->ways << 16 | access->cycles : 0;
}

static int compare_costs(const void *first, const void *second) {
    const struct kernel_access *const a = first;
    const struct kernel_access *const b = second;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) > rank_of(b) ? -1 : 1;
    return a->offset < b->offset ? -1 : 1;
}

static struct launch launch_of(const struct kernel_banks *banks, const struct routine *routine) {
    const struct kernel *const kernel = routine->kernel;
    struct launch launch = {routine->object, kernel && kernel->descriptor_at ? kernel : NULL};
    if (launch.kernel)
        launch.descriptor = descriptor_load(routine->object->bytes + kernel->descriptor_at);
    else if (routine->code.isa.wave == 32)
        launch.descriptor.properties = PROPERTY_WAVE32;
    memcpy(launch.group, banks->group, sizeof launch.group);
    return launch;
}

bool kernel_banks_find(struct kernel_banks *banks, const struct routine *routine,
                       const uint32_t group[3], struct phase_tables from, cop_message *error) {
    bool is_complete;
    buffer_clear(&banks->accesses);
    choose_group(banks, routine->kernel, group);
    if (!graph_build(&banks->graph, routine->code.isa, routine->code.bytes, routine->code.count,
                     error))
        return false;
    list_accesses(banks, from);
    const size_t count = kernel_banks_count(banks);
    if (banks->accesses.failed || !buffer_resize(&banks->spare, count * sizeof(struct first_visit)))
        return out_of_memory(error);
    if (!count)
        return true;
    memset(banks->spare.data, 0, banks->spare.size);
    const struct launch launch = launch_of(banks, routine);
    if (!explore_lanes(&banks->graph, &launch, KIND(DS), visit_access, banks, &is_complete, error))
        return false;
    mark_unfollowed(banks);
    struct kernel_access *const accesses = banks->accesses.data;
    for (size_t i = 0; !is_complete && i < count; i++)
        if (accesses[i].verdict <= VERDICT_UNREACHED)
            accesses[i].verdict = VERDICT_UNFINISHED;
    qsort(accesses, count, sizeof *accesses, compare_costs);
    return true;
}
