#include "model/lds/races.h"

#include "model/lds/lds.h"
#include "model/lds/stamps.h"
#include "model/memory/byte_table.h"
#include "model/memory/order.h"

#include <stdlib.h>

/* Accesses that started before a barrier opened, and may happen after it. */
struct late {
    uint64_t phase; /* that they reach into */
    wave_mask readers;
    wave_mask writers;
    uint32_t writer_pc;
};

/* Two of the instructions that write a byte, so that each wave can be told of another's. */
struct culprits {
    wave_mask first_wave;
    uint32_t first_pc;
    uint32_t other_pc; /* of any other wave */
};

/* One byte of LDS in one phase. */
struct cell {
    uint64_t phase; /* the rest is stale unless this is the current one */
    struct order order;
    wave_mask writers;
    wave_mask storers; /* that replaced all of it */
    wave_mask readers;
    wave_mask blind_readers; /* that read it before they had stored it */
    struct culprits culprits;
    bool changed;
    bool writes_clash;   /* with each other, despite any named barriers */
    bool reads_clash;    /* with writes, likewise */
    struct late late[2]; /* by the phase's parity */
};

/* A byte that waves race on. */
struct race {
    struct byte_key key;
    wave_mask writers;
    struct culprits culprits;
    bool one_value; /* every write stores the same */
    bool final_is_racy;
    bool carry_is_racy; /* out of this word, in a 64-bit sum */
};

struct races {
    struct cell *cells;
    size_t cell_count;
    uint32_t *stamps; /* NULL unless the kernel has named barriers */
    uint64_t phase;   /* counts on through passes and workgroups, so that cells need no clearing */
    uint64_t first_phase;
    struct byte_table table; /* of struct race */
    uint32_t uncounted_bytes;
    bool learned;
};

enum {
    MOST_RACES = 1 << 19, /* more than any LDS has bytes */
    BYTES_A_STEP = 8,     /* following them takes about as long as an instruction */
};

size_t races_footprint(size_t lds) {
    /* The table is at least a quarter full, and is held twice while it grows. */
    return lds * (sizeof(struct cell) + 5 * sizeof(struct race));
}

/* So that the limit on steps bounds the time. */
static void count_steps(struct model *model, uint32_t bytes) {
    model->races->uncounted_bytes += bytes;
    model->steps += model->races->uncounted_bytes / BYTES_A_STEP;
    model->races->uncounted_bytes %= BYTES_A_STEP;
}

void races_free(struct races *races) {
    if (races) {
        free(races->cells);
        free(races->stamps);
        byte_table_free(&races->table);
    }
    free(races);
}

bool races_start_group(struct model *model) {
    if (!model->races && !(model->races = calloc(1, sizeof *model->races)))
        return false;
    struct races *const races = model->races;
    const size_t cells = (size_t)model->lds.rounded_size + LDS_SPARE;
    if (races->cell_count < cells) {
        free(races->cells);
        races->cells = calloc(cells, sizeof *races->cells);
        races->cell_count = races->cells ? cells : 0;
    }
    byte_table_free(&races->table);
    races->table = (struct byte_table){sizeof(struct race), MOST_RACES};
    races->uncounted_bytes = 0;
    free(races->stamps);
    races->stamps =
        model->allocated.named_barriers
            ? calloc(stamps_index(model, (uint32_t)cells, ACCESS_READ), sizeof *races->stamps)
            : NULL;
    return races->cells && (races->stamps || !model->allocated.named_barriers);
}

void races_start_pass(struct model *model) {
    model->races->phase += 2; /* past the phase that late accesses of the last pass reach into */
    model->races->first_phase = model->races->phase;
    model->races->learned = false;
}

bool races_end_pass(struct model *model, bool *learned) {
    *learned = model->races->learned;
    return !model->races->table.has_overflowed ||
           fail(model->error, COP_UNSUPPORTED,
                "the waves race on more bytes than the model can follow\nput waits and barriers "
                "between their accesses");
}

/* Its phase counts within the pass, from 1. */
static struct byte_key key_of(const struct races *races, uint64_t phase, uint32_t address) {
    return (struct byte_key){address, .phase = (uint32_t)(phase - races->first_phase + 1)};
}

static const struct race *find_race(const struct races *races, uint32_t address) {
    return races->table.count ? byte_table_find(&races->table, key_of(races, races->phase, address))
                              : NULL;
}

/* What is known of a race only ever gets worse, so the passes come to an end. */
static void learn(struct races *races, struct race news) {
    struct race *race = byte_table_find(&races->table, news.key);
    if (race) {
        news.writers |= race->writers;
        news.one_value &= race->one_value;
        news.final_is_racy |= race->final_is_racy;
        news.carry_is_racy |= race->carry_is_racy;
    }
    races->learned |= !race || news.writers != race->writers || news.one_value != race->one_value ||
                      news.final_is_racy != race->final_is_racy ||
                      news.carry_is_racy != race->carry_is_racy;
    if (!race)
        race = byte_table_add(&races->table, news.key);
    if (race)
        *race = news;
}

static struct cell *cell_at(struct races *races, uint32_t address) {
    struct cell *const cell = &races->cells[address];
    if (cell->phase != races->phase) {
        memset(cell, 0, offsetof(struct cell, late));
        cell->phase = races->phase;
        cell->writes_clash = cell->reads_clash = !races->stamps;
    }
    return cell;
}

static struct late *late_in(struct cell *cell, uint64_t phase) {
    struct late *const late = &cell->late[phase & 1];
    if (late->phase != phase)
        *late = (struct late){.phase = phase};
    return late;
}

static bool several(wave_mask waves) {
    return waves & (waves - 1);
}

static void stamp(struct model *model, struct cell *cell, uint32_t at, enum access_kind kind) {
    uint32_t *const stamps = model->races->stamps;
    if (!stamps)
        return;
    const bool meets_write = stamps_clash(model, stamps, at, ACCESS_WRITE, cell->writers);
    if (kind == ACCESS_WRITE) {
        cell->writes_clash |= meets_write;
        cell->reads_clash |= stamps_clash(model, stamps, at, ACCESS_READ, cell->readers);
    } else {
        cell->reads_clash |= meets_write;
    }
    stamps_set(model, stamps, at, kind);
}

static void look_for_race(struct races *races, const struct cell *cell, uint32_t address) {
    const bool one_value = cell->order.kind == ORDER_FORCES_BITS;
    const wave_mask exposed = !cell->reads_clash ? 0
                              : one_value        ? cell->blind_readers
                                                 : cell->readers;
    const bool writes_race = cell->writes_clash && several(cell->writers);
    const bool final_is_racy = writes_race && cell->order.kind == ORDER_MATTERS;
    const bool carry_is_racy = writes_race && cell->order.kind == ORDER_MIXED_SUM;
    /* If no write changed its operand, then no order of them would have. */
    if (cell->changed &&
        (final_is_racy || carry_is_racy || (exposed && several(exposed | cell->writers))))
        learn(races, (struct race){key_of(races, races->phase, address), cell->writers,
                                   cell->culprits, one_value, final_is_racy, carry_is_racy});
}

static uint8_t cause_of(struct model *model, const struct race *race) {
    const bool wrote_first = race->culprits.first_wave >> model->wave->index & 1;
    return cause_here(model, CAUSE_WAVES_RACE,
                      wrote_first ? race->culprits.other_pc : race->culprits.first_pc);
}

static void mark_late(struct races *races, uint32_t address, wave_mask wave, bool writes,
                      uint32_t pc) {
    struct late *const late = late_in(&races->cells[address], races->phase + 1);
    if (writes) {
        late->writers |= wave;
        late->writer_pc = pc;
    } else {
        late->readers |= wave;
    }
}

void races_read(struct model *model, uint32_t address, uint32_t size, uint8_t *causes) {
    struct races *const races = model->races;
    const wave_mask wave = UINT32_C(1) << model->wave->index;
    count_steps(model, size);
    for (uint32_t at = address; at < address + size; at++) {
        struct cell *const cell = cell_at(races, at);
        const struct late *const late = late_in(cell, races->phase);
        stamp(model, cell, at, ACCESS_READ);
        cell->readers |= wave;
        cell->blind_readers |= wave & ~cell->storers;
        look_for_race(races, cell, at);
        const struct race *const race = find_race(races, at);
        if (race && (race->writers & ~wave) && !(race->one_value && (cell->storers & wave)))
            causes[at - address] = cause_of(model, race);
        else if (late->writers & ~wave)
            causes[at - address] = cause_here(model, CAUSE_WAVES_RACE, late->writer_pc);
        if (model->wave->signalled)
            mark_late(races, at, wave, false, 0);
    }
}

static void note_write(struct model *model, const struct update *update, unsigned byte,
                       uint64_t old, bool changes) {
    struct races *const races = model->races;
    const wave_mask wave = UINT32_C(1) << model->wave->index;
    const uint32_t pc = model->wave->pc;
    const uint32_t at = update->address + byte;
    struct cell *const cell = cell_at(races, at);
    const struct culprits alone = {wave, pc, pc};
    stamp(model, cell, at, ACCESS_WRITE);
    order_add(model, &cell->order, update, byte, old);
    if (!cell->writers)
        cell->culprits = alone;
    if (cell->culprits.first_wave != wave)
        cell->culprits.other_pc = pc;
    cell->writers |= wave;
    cell->storers |= update->primitive == PRIMITIVE_MOVE ? wave : 0;
    cell->changed |= changes;
    look_for_race(races, cell, at);
    if (changes && (late_in(cell, races->phase)->readers & ~wave))
        learn(races, (struct race){.key = key_of(races, races->phase - 1, at),
                                   .writers = wave,
                                   .culprits = alone});
    if (model->wave->signalled)
        mark_late(races, at, wave, true, pc);
}

/* The causes of the bytes that the update leaves undefined. Unless it works byte by byte, carries
 * and comparisons spread a race over its whole operand. */
static uint64_t racy_bytes(struct model *model, const struct update *update, uint64_t changed) {
    struct races *const races = model->races;
    const wave_mask others = ~(UINT32_C(1) << model->wave->index);
    const bool is_bytewise = update_is_bytewise(update);
    uint64_t causes = 0;
    for (unsigned byte = 0; byte < update->size; byte++) {
        const uint32_t at = update->address + byte;
        const struct race *const race = find_race(races, at);
        const struct late *const late = late_in(cell_at(races, at), races->phase);
        const uint64_t reach = is_bytewise ? UINT64_C(0xff) << 8 * byte : UINT64_MAX;
        if (race && race->final_is_racy)
            causes |= causes_for(reach & ~nonzero_bytes(causes), cause_of(model, race));
        else if ((late->writers & others) && (!is_bytewise || (changed & reach)))
            causes |= causes_for(reach & ~nonzero_bytes(causes),
                                 cause_here(model, CAUSE_WAVES_RACE, late->writer_pc));
        else if (race && race->carry_is_racy && !causes)
            causes = causes_for(UINT64_MAX << 32, cause_of(model, race));
    }
    return causes & low_bits(8 * update->size);
}

void races_write(struct model *model, const struct update *update, uint64_t old, uint64_t changed) {
    const uint64_t causes = racy_bytes(model, update, changed);
    count_steps(model, update->size);
    changed = (changed | causes) & low_bits(8 * update->size);
    if (changed && !update_is_bytewise(update))
        changed = UINT64_MAX;
    for (unsigned byte = 0; byte < update->size; byte++) {
        note_write(model, update, byte, old, (uint8_t)(changed >> 8 * byte));
        if ((uint8_t)(causes >> 8 * byte))
            model->lds.causes[update->address + byte] = (uint8_t)(causes >> 8 * byte);
    }
}

static void carry_over(struct model *model, uint32_t place) {
    struct races *const races = model->races;
    const struct wave *const wave = model->wave;
    const struct footprint *const footprint = &wave->footprints[place];
    const uint32_t pc = wave->flights[QUEUE_DS].items[place].pc;
    for (size_t part = 0; part < 2; part++) {
        FOR_EACH_LANE (lane, footprint->lanes[part]) {
            const uint32_t address = footprint->addresses[part][lane];
            count_steps(model, divide_up(footprint->size, 4));
            for (uint32_t at = address; at < address + footprint->size; at++) {
                if (footprint->reads)
                    mark_late(races, at, UINT32_C(1) << wave->index, false, pc);
                if (footprint->writes)
                    mark_late(races, at, UINT32_C(1) << wave->index, true, pc);
            }
        }
    }
}

uint32_t races_phase(const struct model *model) {
    return (uint32_t)(model->races->phase - model->races->first_phase);
}

void races_pass_barrier(struct model *model) {
    model->races->phase++;
}

void races_signal(struct model *model) {
    const struct flights *const flights = &model->wave->flights[QUEUE_DS];
    for (uint32_t at = flights->oldest; at != flights->next; at++)
        carry_over(model, at % QUEUE_LENGTH);
}
