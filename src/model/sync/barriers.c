#include "model/sync/barriers.h"

#include "model/lds/races.h"
#include "model/sync/count_reads.h"

#include <stdlib.h>

enum change {
    CHANGE_INIT = 1 << 0,
    CHANGE_SIGNAL = 1 << 1,
    CHANGE_SIGNAL_SAME_COUNT = 1 << 2,
    CHANGE_SIGNAL_NEW_COUNT = 1 << 3,
    CHANGE_LEAVE = 1 << 4,
    ANY_CHANGE = (1 << 5) - 1,
};

/* A round lasts until as many signals have come as there are members. */
struct barrier {
    bool initialised;
    uint32_t members;
    uint32_t signals;
    uint32_t first_signals[MAX_WAVES]; /* each wave's event in this round, or 0 */
    struct clock round;
    struct clock last_round;
    unsigned batch;         /* the latest changes, whose order does not matter: enum change */
    struct clock all;       /* every change so far */
    struct clock pre_batch; /* those that must come before the batch */
};

enum { NEVER_JOINED = BARRIER_COUNT, JOINED_NULL };

/* What the hardware keeps in a wave. */
struct member {
    bool workgroup_complete;
    bool released; /* from the workgroup's barrier */
    unsigned joined;
    bool joined_complete;
    bool doubtful;      /* in another order, it would have missed a round or seen another */
    bool overrun;       /* it has yet to wait for one round, and the next is complete */
    struct clock round; /* that its next wait passes */
    uint32_t since;     /* the event of its join or its last wait */
};

struct barriers {
    struct member members[MAX_WAVES];
    bool round_released; /* whether any wave has passed the workgroup's last round */
    struct barrier list[BARRIER_COUNT];
    struct count_reads count_reads;
};

void barriers_free(struct barriers *barriers) {
    free(barriers);
}

bool barriers_start_group(struct model *model) {
    if (!model->barriers && !(model->barriers = calloc(1, sizeof *model->barriers)))
        return false;
    memset(model->barriers->count_reads.overtaken, 0,
           sizeof model->barriers->count_reads.overtaken);
    return true;
}

void barriers_start_pass(struct model *model) {
    struct barriers *const barriers = model->barriers;
    const unsigned count = 1 + MIN(model->allocated.named_barriers, MAX_NAMED_BARRIERS);
    memset(barriers->list, 0, count * sizeof *barriers->list);
    barriers->list[WORKGROUP_BARRIER].initialised = true;
    barriers->list[WORKGROUP_BARRIER].members = model->wave_count;
    count_reads_start_pass(&barriers->count_reads, count);
    for (size_t i = 0; i < model->wave_count; i++) {
        struct wave *const wave = model->waves[i];
        barriers->members[i] = (struct member){.joined = NEVER_JOINED};
        wave->clock = (struct clock){0};
        wave->flights[QUEUE_DS].oldest = wave->flights[QUEUE_DS].next = 0; /* as clocks count */
    }
}

bool barriers_learned(const struct model *model) {
    return model->barriers->count_reads.learned;
}

static struct member *current_member(struct model *model) {
    return &model->barriers->members[model->wave->index];
}

static uint32_t next_event(struct wave *wave) {
    wave->clock.accesses[wave->index] = wave->flights[QUEUE_DS].oldest;
    return ++wave->clock.events[wave->index];
}

static void note_change(struct model *model, unsigned id, enum counted counted) {
    count_reads_note_change(&model->barriers->count_reads, &model->wave->clock, id, counted);
}

/* One bit that follows from a count. */
static struct scalar read_count_bit(struct model *model, unsigned id, enum counted counted,
                                    bool value) {
    return count_reads_note_read(&model->barriers->count_reads, model->wave, id, counted)
               ? known(value)
               : (struct scalar){value, 1, cause_here(model, CAUSE_BARRIER_TIMING, 0)};
}

/* Adds a change to a named barrier's batch, or starts a new batch if it does not commute with the
 * changes in `conflicts`. Every order of the waves must keep the batches in order. */
static void add_to_batch(struct model *model, struct barrier *barrier, enum change change,
                         unsigned conflicts) {
    if (barrier->batch & conflicts) {
        barrier->pre_batch = barrier->all;
        barrier->batch = 0;
    }
    if (!clock_follows(&model->wave->clock, &barrier->pre_batch))
        spoil_workgroup(model, MISUSE_UNORDERED);
    barrier->batch |= change;
    clock_merge(&barrier->all, &model->wave->clock);
}

static void start_round(struct barrier *barrier) {
    barrier->signals = 0;
    barrier->round = (struct clock){0};
    memset(barrier->first_signals, 0, sizeof barrier->first_signals);
}

/* Adds the current wave's signal or departure to the round, which that may complete. */
static void take_part(struct model *model, unsigned id) {
    struct barriers *const barriers = model->barriers;
    struct barrier *const barrier = &barriers->list[id];
    bool had_signals = false; /* even from waves that have ended since */
    clock_merge(&barrier->round, &model->wave->clock);
    if (barrier->signals < barrier->members)
        return;
    for (size_t i = 0; i < model->wave_count; i++) {
        struct member *const member = &barriers->members[i];
        had_signals |= barrier->first_signals[i] != 0;
        member->workgroup_complete |= id == WORKGROUP_BARRIER;
        if (member->joined != id)
            continue;
        member->overrun |= member->joined_complete;
        if (member->joined_complete)
            continue;
        member->doubtful |= barrier->round.events[i] < member->since;
        member->joined_complete = true;
        member->round = barrier->round;
        if (model->waves[i]->status == WAVE_AT_NAMED_BARRIER)
            model->waves[i]->status = WAVE_RUNNING;
    }
    barriers->round_released &= id != WORKGROUP_BARRIER;
    if (had_signals)
        count_reads_note_change(&barriers->count_reads, &barrier->round, id, COUNTED_SIGNALS);
    barrier->last_round = barrier->round;
    barrier->batch = ANY_CHANGE; /* so that no later change can slip into this round */
    start_round(barrier);
}

void barrier_init(struct model *model, unsigned id, uint32_t members) {
    struct barrier *const barrier = &model->barriers->list[id];
    next_event(model->wave);
    add_to_batch(model, barrier, CHANGE_INIT,
                 members == barrier->members ? ANY_CHANGE & ~CHANGE_INIT : ANY_CHANGE);
    if (!members)
        spoil_workgroup(model, MISUSE_COUNT);
    barrier->initialised = true;
    barrier->members = members;
    start_round(barrier);
    note_change(model, id, COUNTED_MEMBERS);
    note_change(model, id, COUNTED_SIGNALS);
}

void barrier_join(struct model *model, unsigned id) {
    struct member *const member = current_member(model);
    member->joined = id;
    member->joined_complete = member->overrun = false;
    member->doubtful = !clock_follows(&model->wave->clock, &model->barriers->list[id].last_round);
    member->since = next_event(model->wave);
}

void barrier_join_null(struct model *model) {
    current_member(model)->joined = JOINED_NULL;
}

static struct scalar is_first_signal(struct model *model, unsigned id) {
    const struct barrier *const barrier = &model->barriers->list[id];
    for (size_t i = 0; i < model->wave_count; i++)
        if (barrier->first_signals[i] && barrier->first_signals[i] <= model->wave->clock.events[i])
            return known(0);
    return read_count_bit(model, id, COUNTED_SIGNALS, !barrier->signals);
}

static void prepare_named_signal(struct model *model, unsigned id, uint32_t members) {
    struct barrier *const barrier = &model->barriers->list[id];
    if (!barrier->initialised)
        spoil_workgroup(model, MISUSE_UNINITIALISED);
    if (!members) {
        add_to_batch(model, barrier, CHANGE_SIGNAL, CHANGE_INIT | CHANGE_SIGNAL_NEW_COUNT);
    } else if (members == barrier->members) {
        add_to_batch(model, barrier, CHANGE_SIGNAL_SAME_COUNT, CHANGE_INIT | CHANGE_LEAVE);
    } else {
        add_to_batch(model, barrier, CHANGE_SIGNAL_NEW_COUNT, ANY_CHANGE);
        barrier->members = members;
    }
    /* Any signal of the batch may be the one that changes the count. */
    if (members && (barrier->batch & CHANGE_SIGNAL_NEW_COUNT))
        note_change(model, id, COUNTED_MEMBERS);
    if (barrier->members <= barrier->signals)
        spoil_workgroup(model, MISUSE_COUNT);
}

void barrier_signal(struct model *model, unsigned id, uint32_t members, struct scalar *is_first) {
    struct barrier *const barrier = &model->barriers->list[id];
    if (is_first)
        *is_first = is_first_signal(model, id);
    const uint32_t event = next_event(model->wave);
    if (model->wave->async_arrivals)
        spoil_workgroup(model, MISUSE_ASYNC_ARRIVAL);
    if (id == WORKGROUP_BARRIER) {
        races_signal(model);
        model->wave->signalled = true;
    } else {
        prepare_named_signal(model, id, members);
    }
    if (!barrier->first_signals[model->wave->index])
        barrier->first_signals[model->wave->index] = event;
    barrier->signals++;
    note_change(model, id, COUNTED_SIGNALS);
    take_part(model, id);
}

struct scalar barrier_leave(struct model *model) {
    const unsigned id = current_member(model)->joined;
    if (id >= BARRIER_COUNT) /* the null barrier, by CDNA5's manual */
        return known(1);
    struct barrier *const barrier = &model->barriers->list[id];
    const struct scalar is_last = read_count_bit(model, id, COUNTED_MEMBERS, barrier->members == 1);
    next_event(model->wave);
    if (!barrier->initialised)
        spoil_workgroup(model, MISUSE_UNINITIALISED);
    if (!barrier->members)
        spoil_workgroup(model, MISUSE_COUNT);
    if (barrier->first_signals[model->wave->index])
        spoil_workgroup(model, MISUSE_EARLY_LEAVE);
    add_to_batch(model, barrier, CHANGE_LEAVE,
                 CHANGE_INIT | CHANGE_SIGNAL_SAME_COUNT | CHANGE_SIGNAL_NEW_COUNT);
    current_member(model)->joined = NEVER_JOINED;
    barrier->members--;
    note_change(model, id, COUNTED_MEMBERS);
    take_part(model, id);
    return is_last;
}

/* A wave that ends leaves the workgroup's barrier, but no named one. */
void barrier_end_wave(struct model *model) {
    struct barrier *const barrier = &model->barriers->list[WORKGROUP_BARRIER];
    next_event(model->wave);
    barrier->members--;
    note_change(model, WORKGROUP_BARRIER, COUNTED_MEMBERS);
    if (barrier->first_signals[model->wave->index]) { /* the round still needs all the others */
        barrier->signals--;
        note_change(model, WORKGROUP_BARRIER, COUNTED_SIGNALS);
    } else {
        take_part(model, WORKGROUP_BARRIER);
    }
}

struct scalar barrier_state(struct model *model, unsigned id) {
    enum { VALID = 1, MEMBERS_SHIFT = 4, SIGNALS_SHIFT = 16, ALLOCATION_SHIFT = 24, FIELD = 127 };
    const struct barrier *const barrier = &model->barriers->list[id];
    if (!barrier->initialised)
        return (struct scalar){0, UINT32_MAX, cause_here(model, CAUSE_HARDWARE_STATE, 0)};
    const struct scalar members = read_count_bit(model, id, COUNTED_MEMBERS, false);
    const struct scalar signals = read_count_bit(model, id, COUNTED_SIGNALS, false);
    return (struct scalar){
        VALID | barrier->members << MEMBERS_SHIFT | barrier->signals << SIGNALS_SHIFT |
            model->allocated.named_barriers / NAMED_BARRIER_GRANULE << ALLOCATION_SHIFT,
        members.unknown * FIELD << MEMBERS_SHIFT | signals.unknown * FIELD << SIGNALS_SHIFT,
        members.unknown ? members.cause : signals.cause};
}

void barrier_wait_for_workgroup(struct model *model) {
    struct member *const member = current_member(model);
    if (!member->released) {
        model->wave->status = WAVE_AT_BARRIER;
        return;
    }
    member->released = member->workgroup_complete = model->wave->signalled = false;
    clock_merge(&model->wave->clock, &model->barriers->list[WORKGROUP_BARRIER].last_round);
}

void barrier_wait_for_joined(struct model *model, bool must_have_joined) {
    struct member *const member = current_member(model);
    if (member->joined >= BARRIER_COUNT) {
        if (member->joined == NEVER_JOINED && must_have_joined)
            spoil_workgroup(model, MISUSE_NOT_JOINED);
    } else if (member->doubtful) {
        spoil_workgroup(model, MISUSE_MISSED_ROUND);
    } else if (member->joined_complete) {
        member->joined_complete = false;
        member->doubtful = member->overrun;
        clock_merge(&model->wave->clock, &member->round);
        member->since = next_event(model->wave);
    } else {
        model->wave->status = WAVE_AT_NAMED_BARRIER;
    }
}

/* Blames a wave that has not signalled the workgroup's barrier, since any others wait for it. */
static bool fail_on_deadlock(struct model *model) {
    for (size_t i = model->wave_count; i-- > 0;)
        if (model->waves[i]->status == WAVE_AT_NAMED_BARRIER ||
            (model->waves[i]->status == WAVE_AT_BARRIER && !model->waves[i]->signalled))
            model->wave = model->waves[i];
    if (model->wave->status == WAVE_AT_BARRIER)
        return model_fail(model, COP_TIMEOUT,
                          "wave %u waits for ever at a barrier that it never signalled\nput "
                          "'s_barrier_signal -1' before the wait",
                          model->wave->index);
    const unsigned id = current_member(model)->joined;
    const struct barrier *const barrier = &model->barriers->list[id];
    if (!barrier->initialised)
        return spoil_workgroup(model, MISUSE_UNINITIALISED);
    return model_fail(model, COP_TIMEOUT,
                      "wave %u waits for ever at barrier %u, which has %u of its %u signals\nmake "
                      "the count in bits 22:16 of M0 that of the waves that signal",
                      model->wave->index, id, barrier->signals, barrier->members);
}

bool barriers_release(struct model *model) {
    struct barriers *const barriers = model->barriers;
    bool any = false;
    bool all = !barriers->round_released;
    for (size_t i = 0; i < model->wave_count; i++) {
        struct wave *const wave = model->waves[i];
        const bool passes =
            wave->status == WAVE_AT_BARRIER && barriers->members[i].workgroup_complete;
        any |= passes;
        all &= passes || wave->status == WAVE_ENDED;
        barriers->members[i].released = passes;
        wave->status = passes ? WAVE_RUNNING : wave->status;
    }
    barriers->round_released = true;
    /* A wave that waits elsewhere has yet to pass, so then only the clocks order accesses. */
    if (any && all)
        races_pass_barrier(model);
    return any || fail_on_deadlock(model);
}
