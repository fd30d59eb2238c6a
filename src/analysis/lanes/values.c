#include "analysis/lanes/values.h"

enum { LANES = COUNT_OF(((struct contents *)0)->values) };

bool store_reset(struct value_store *store) {
    struct contents unknown = {{0}};
    memset(unknown.unknown, 0xff, sizeof unknown.unknown);
    return buffer_assign(&store->contents, &unknown, sizeof unknown) &&
           buffer_assign(&store->values, &(struct value){.origin = NOWHERE}, sizeof(struct value));
}

void store_free(struct value_store *store) {
    buffer_free(&store->values);
    buffer_free(&store->contents);
}

static uint32_t append(struct buffer *list, const void *item, size_t size) {
    buffer_append(list, item, size);
    return list->failed ? 0 : (uint32_t)(list->size / size - 1);
}

/* The views of one value are made in a row, and are often the same. */
uint32_t store_add_contents(struct value_store *store, const struct contents *contents) {
    const struct contents *const all = store->contents.data;
    const uint32_t last = (uint32_t)(store->contents.size / sizeof *all - 1);
    if (memcmp(contents, &all[last], sizeof *all) == 0)
        return last;
    return append(&store->contents, contents, sizeof *contents);
}

uint32_t store_add(struct value_store *store, struct value value) {
    return append(&store->values, &value, sizeof value);
}

uint32_t value_known(struct value_store *store, const struct contents *contents) {
    struct value value = {.origin = NOWHERE};
    for (unsigned view = 0; view < VIEWS; view++)
        value.views[view] = store_add_contents(store, contents);
    return store_add(store, value);
}

uint32_t value_unknown(struct value_store *store, enum obstacle obstacle, uint32_t origin) {
    if (obstacle == OBSTACLE_UNWRITTEN)
        return UNWRITTEN;
    return store_add(store, (struct value){.origin = origin, .obstacle = (uint8_t)obstacle});
}

/* As a stride, 0 makes all lanes meet, 1 parts them, and a multiple of 32 puts them in one bank. */
static uint32_t trial_value(unsigned trial, uint32_t salt) {
    const uint32_t values[TRIALS] = {0, 1, 32 + 64 * (salt % 3), 3 + 2 * (salt % 101)};
    return values[trial];
}

uint32_t value_uniform(struct value_store *store, uint32_t bits, uint32_t open,
                       enum uniform uniform, uint32_t salt) {
    struct value value = {.origin = NOWHERE, .uniforms = (uint8_t)(open ? uniform : 0)};
    for (unsigned view = 0; view < VIEWS; view++) {
        const uint32_t tried = view == CERTAIN ? 0 : trial_value(view, salt) & open;
        struct contents contents;
        for (unsigned lane = 0; lane < LANES; lane++) {
            contents.values[lane] = (bits & ~open) | tried;
            contents.unknown[lane] = view == CERTAIN ? open : 0;
        }
        value.views[view] = store_add_contents(store, &contents);
    }
    return store_add(store, value);
}

bool value_is_obstructed(const struct value_store *store, uint32_t number, uint64_t lanes) {
    for (unsigned trial = 0; trial < TRIALS; trial++)
        for (unsigned lane = 0; lane < LANES; lane++)
            if ((lanes >> lane & 1) && store_view(store, number, trial)->unknown[lane])
                return true;
    return false;
}

uint32_t value_either(struct value_store *store, uint32_t first, uint32_t second, unsigned trials,
                      enum uniform uniform) {
    if (first == second || second == UNWRITTEN)
        return first;
    if (first == UNWRITTEN || store_value(store, second).views[0] == ALL_UNKNOWN)
        return second;
    const struct value a = store_value(store, first);
    const struct value b = store_value(store, second);
    const struct contents *const other = store_view(store, second, CERTAIN);
    struct contents certain = *store_view(store, first, CERTAIN);
    struct value value = a.origin != NOWHERE ? a : b;
    uint32_t differs = 0;
    if (a.views[0] == ALL_UNKNOWN)
        return first;
    for (unsigned lane = 0; lane < LANES; lane++) {
        /* A counter's first values agree in many bits that its later ones do not. */
        const uint32_t bits = certain.values[lane] ^ other->values[lane];
        differs |= bits;
        certain.unknown[lane] |=
            other->unknown[lane] | (bits && uniform == UNIFORM_COUNTER ? UINT32_MAX : bits);
        certain.values[lane] &= ~certain.unknown[lane];
    }
    for (unsigned trial = 0; trial < TRIALS; trial++)
        value.views[trial] = (trials >> trial & 1 ? b : a).views[trial];
    value.views[CERTAIN] = store_add_contents(store, &certain);
    value.uniforms = (uint8_t)(a.uniforms | b.uniforms | (differs ? uniform : 0));
    value.is_partial = a.is_partial || b.is_partial;
    return store_add(store, value);
}
