#include "model/memory/global_races.h"

#include "model/lds/races.h"
#include "model/memory/byte_table.h"
#include "model/memory/order.h"

#include <stdlib.h>

/* The users of a byte: nobody, one wave or workgroup by its number from 1, or several. */
enum { NOBODY = 0, SEVERAL = INT32_MAX };

enum { MOST_USES = 1 << 20 };

/* Who has used one byte. With a key whose `group` is 0 the users are workgroups. Otherwise they are
 * the waves of that workgroup, which counts from 1, in one phase. */
struct byte_use {
    struct byte_key key;
    uint32_t reader; /* these two and `order_matters` outlast a pass */
    uint32_t writer;
    bool order_matters;
    uint8_t pass;       /* that the order is of */
    uint64_t group_run; /* the last one that wrote it */
    struct order order;
};

struct global_races {
    struct byte_table table; /* of struct byte_use */
    uint8_t pass;
    bool learned;
};

struct global_races *global_races_new(void) {
    struct global_races *const races = calloc(1, sizeof *races);
    if (races)
        races->table = (struct byte_table){sizeof(struct byte_use), MOST_USES};
    return races;
}

void global_races_free(struct global_races *races) {
    if (races)
        byte_table_free(&races->table);
    free(races);
}

bool global_races_end_pass(struct model *model, bool *again) {
    struct global_races *const races = model->memory.races;
    *again |= races->learned;
    races->learned = false;
    races->pass++;
    return !races->table.has_overflowed ||
           fail(model->error, COP_UNSUPPORTED,
                "the kernel shares more of its buffers between waves than the model can "
                "follow\nuse fewer rows");
}

/* The kernel around a body races with nothing but the body, so it adds no entry of its own. It
 * joins those that the body has added, which takes another pass. */
static struct byte_use *use_of(struct model *model, struct byte_key key) {
    struct global_races *const races = model->memory.races;
    struct byte_use *const use = byte_table_find(&races->table, key);
    if (use || model->runs_wrapper)
        return use;
    races->learned |= model->kernel->has_body;
    return byte_table_add(&races->table, key);
}

/* An access belongs to the launch and to its workgroup's phase. After a wave has signalled the
 * barrier, it belongs to the next phase too. Returns the number of keys. */
static size_t keys_of(struct model *model, uint32_t place, struct byte_key keys[3]) {
    const uint32_t group = model->memory.group + 1;
    const uint32_t phase = races_matter(model) ? races_phase(model) : 0;
    keys[0] = (struct byte_key){place};
    keys[1] = (struct byte_key){place, group, phase};
    keys[2] = (struct byte_key){place, group, phase + 1};
    model->steps += place % 4 == 0; /* so that the limit on steps bounds the time */
    return !races_matter(model) ? 1 : model->wave->signalled ? 3 : 2;
}

static uint32_t user_of(const struct model *model, struct byte_key key) {
    return (key.group ? model->wave->index : model->memory.group) + 1;
}

static uint32_t with_user(uint32_t users, uint32_t user) {
    return users == NOBODY || users == user ? user : SEVERAL;
}

bool global_races_read(struct model *model, uint32_t place) {
    struct byte_key keys[3];
    bool is_racy = false;
    for (size_t i = 0, count = keys_of(model, place, keys); i < count; i++) {
        struct byte_use *const use = use_of(model, keys[i]);
        const uint32_t user = user_of(model, keys[i]);
        if (!use)
            continue;
        use->reader = with_user(use->reader, user);
        is_racy |= use->writer != NOBODY && use->writer != user;
    }
    return is_racy;
}

static void note_write(struct model *model, struct byte_use *use, const struct update *update,
                       unsigned byte, uint64_t old) {
    struct global_races *const races = model->memory.races;
    const uint32_t writer = with_user(use->writer, user_of(model, use->key));
    if (use->pass != races->pass)
        use->order = (struct order){0};
    use->pass = races->pass;
    order_add(model, &use->order, update, byte, old);
    const bool order_matters = writer == SEVERAL && (use->order.kind == ORDER_MATTERS ||
                                                     use->order.kind == ORDER_MIXED_SUM);
    races->learned |=
        (writer != use->writer && use->reader != NOBODY) || (order_matters && !use->order_matters);
    use->writer = writer;
    use->order_matters |= order_matters;
}

struct noted_write global_races_write(struct model *model, const struct update *update,
                                      unsigned byte, uint64_t old) {
    struct byte_key keys[3];
    struct noted_write noted = {0};
    for (size_t i = 0, count = keys_of(model, update->address + byte, keys); i < count; i++) {
        struct byte_use *const use = use_of(model, keys[i]);
        if (!use)
            continue;
        note_write(model, use, update, byte, old);
        noted.is_racy |= use->order_matters;
        noted.is_groups_first |= i == 0 && use->group_run != model->memory.group_runs;
        use->group_run = model->memory.group_runs;
    }
    return noted;
}
