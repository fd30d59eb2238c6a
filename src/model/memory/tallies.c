#include "model/memory/tallies.h"

#include "base/hash.h"
#include "model/lds/races.h"

#include <stdlib.h>

/* Who has used a byte: nobody, one wave or workgroup by its number from 1, or several. */
enum { NOBODY = 0, SEVERAL = INT32_MAX };

enum { MOST_TALLIES = 1 << 20 };

struct key {
    uint32_t place; /* never 0, which marks a free entry */
    uint32_t group; /* from 1, for a tally of its waves; 0 for a tally of workgroups */
    uint32_t phase;
};

struct tally {
    struct key key;
    uint32_t reader; /* these two and `order_matters` outlast a pass */
    uint32_t writer;
    bool order_matters;
    uint8_t pass;       /* that the order is of */
    uint64_t group_run; /* the last one that wrote it */
    struct order order;
};

struct tallies {
    struct tally *table;
    size_t capacity;
    size_t count;
    uint8_t pass;
    bool learned;
    bool overflowed;
};

struct tallies *tallies_new(void) {
    return calloc(1, sizeof(struct tallies));
}

void tallies_free(struct tallies *tallies) {
    if (tallies)
        free(tallies->table);
    free(tallies);
}

bool tallies_end_pass(struct model *model, bool *again) {
    struct tallies *const tallies = model->memory.tallies;
    *again |= tallies->learned;
    tallies->learned = false;
    tallies->pass++;
    return !tallies->overflowed ||
           fail(model->error, COP_UNSUPPORTED,
                "the kernel shares more of its buffers between waves than the model can "
                "follow\nuse fewer rows");
}

static struct tally *entry_for(const struct tallies *tallies, struct key key) {
    size_t at = hash_bytes(0, &key, sizeof key) & (tallies->capacity - 1);
    while (tallies->table[at].key.place && memcmp(&tallies->table[at].key, &key, sizeof key) != 0)
        at = (at + 1) & (tallies->capacity - 1);
    return &tallies->table[at];
}

static bool make_room(struct tallies *tallies) {
    struct tallies grown = {.capacity = MAX(1024, 2 * tallies->capacity)};
    if (2 * tallies->count < tallies->capacity)
        return true;
    grown.table =
        tallies->count < MOST_TALLIES ? calloc(grown.capacity, sizeof *grown.table) : NULL;
    if (!grown.table)
        return false;
    for (size_t i = 0; i < tallies->capacity; i++)
        if (tallies->table[i].key.place)
            *entry_for(&grown, tallies->table[i].key) = tallies->table[i];
    free(tallies->table);
    tallies->table = grown.table;
    tallies->capacity = grown.capacity;
    return true;
}

/* The kernel around a body races with nothing but the body, so it starts no tally of its own. It
 * joins those that the body has started, which takes another pass. */
static struct tally *tally_of(struct model *model, struct key key) {
    struct tallies *const tallies = model->memory.tallies;
    tallies->overflowed = tallies->overflowed || !make_room(tallies);
    if (tallies->overflowed)
        return NULL;
    struct tally *const tally = entry_for(tallies, key);
    if (tally->key.place)
        return tally;
    if (model->runs_wrapper)
        return NULL;
    tally->key = key;
    tallies->count++;
    tallies->learned |= model->kernel->has_body;
    return tally;
}

/* An access belongs to the launch and to its workgroup's phase. After a wave has signalled the
 * barrier, it belongs to the next phase too. Returns the number of keys. */
static size_t keys_of(struct model *model, uint32_t place, struct key keys[3]) {
    const uint32_t group = model->memory.group + 1;
    const uint32_t phase = races_matter(model) ? races_phase(model) : 0;
    keys[0] = (struct key){place};
    keys[1] = (struct key){place, group, phase};
    keys[2] = (struct key){place, group, phase + 1};
    model->steps += place % 4 == 0; /* so that the limit on steps bounds the time */
    return !races_matter(model) ? 1 : model->wave->signalled ? 3 : 2;
}

static uint32_t user_of(const struct model *model, struct key key) {
    return (key.group ? model->wave->index : model->memory.group) + 1;
}

static uint32_t with_user(uint32_t users, uint32_t user) {
    return users == NOBODY || users == user ? user : SEVERAL;
}

bool tallies_read(struct model *model, uint32_t place) {
    struct key keys[3];
    bool races = false;
    for (size_t i = 0, count = keys_of(model, place, keys); i < count; i++) {
        struct tally *const tally = tally_of(model, keys[i]);
        const uint32_t user = user_of(model, keys[i]);
        if (!tally)
            continue;
        tally->reader = with_user(tally->reader, user);
        races |= tally->writer != NOBODY && tally->writer != user;
    }
    return races;
}

static void note_write(struct model *model, struct tally *tally, const struct update *update,
                       unsigned byte, uint64_t old) {
    struct tallies *const tallies = model->memory.tallies;
    const uint32_t writer = with_user(tally->writer, user_of(model, tally->key));
    if (tally->pass != tallies->pass)
        tally->order = (struct order){0};
    tally->pass = tallies->pass;
    order_add(model, &tally->order, update, byte, old);
    const bool order_matters = writer == SEVERAL && (tally->order.kind == ORDER_MATTERS ||
                                                     tally->order.kind == ORDER_MIXED_SUM);
    tallies->learned |= (writer != tally->writer && tally->reader != NOBODY) ||
                        (order_matters && !tally->order_matters);
    tally->writer = writer;
    tally->order_matters |= order_matters;
}

struct tallied tallies_write(struct model *model, const struct update *update, unsigned byte,
                             uint64_t old) {
    struct key keys[3];
    struct tallied tallied = {0};
    for (size_t i = 0, count = keys_of(model, update->address + byte, keys); i < count; i++) {
        struct tally *const tally = tally_of(model, keys[i]);
        if (!tally)
            continue;
        note_write(model, tally, update, byte, old);
        tallied.is_racy |= tally->order_matters;
        tallied.is_groups_first |= i == 0 && tally->group_run != model->memory.group_runs;
        tally->group_run = model->memory.group_runs;
    }
    return tallied;
}
