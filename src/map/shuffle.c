#include "map/shuffle_writers.h"
#include "probe/blob.h"
#include "record/record.h"

#include <cop/run.h>

/* The weights that order the ways. A DS instruction must also be waited for. */
enum { SCALAR_COST = 1, VECTOR_COST = 2, DS_COST = 16 };
enum { DATA = 4, SWAPPED_DATA = 9, RESULT = 10 }; /* VGPRs */
enum { CHECKED_WAVES = 2, FIRST_TAG = 1000 };

const char *const shuffle_method_names[SHUFFLE_METHODS + 1] = {
    "move", "dpp", "dpp8", "permlane", "readlane", "swizzle", "bpermute", "lds", NULL};

static const struct {
    enum shuffle_method method;
    shuffle_writer *write;
} writers[] = {
    {BY_MOVE, write_move},
    {BY_DPP, write_dpp},
    {BY_DPP, write_dpp_pair},
    {BY_DPP8, write_dpp8},
    {BY_PERMLANE, write_permlane16},
    {BY_PERMLANE, write_permlane_group},
    {BY_PERMLANE, write_permlane_variable},
    {BY_PERMLANE, write_permlane_swap},
    {BY_READLANE, write_readlane},
    {BY_SWIZZLE, write_swizzle},
    {BY_BPERMUTE, write_bpermute},
    {THROUGH_LDS, write_through_lds},
};

static unsigned cost_of(const struct buffer *body) {
    struct text rest = text_of(buffer_text(body));
    unsigned cost = 0;
    for (struct text line; text_next_line(&rest, &line);)
        cost += text_starts_with(line, "ds_")  ? DS_COST
                : text_starts_with(line, "v_") ? VECTOR_COST
                : text_starts_with(line, "s_") ? SCALAR_COST
                                               : 0;
    return cost;
}

/* Takes over the body, and keeps it if it is the cheapest of its method. Ties go to the earlier. */
static void offer(struct shuffle_way best[SHUFFLE_METHODS], enum shuffle_method method,
                  struct buffer body) {
    const struct shuffle_way way = {method, cost_of(&body), body};
    if (best[method].body.failed ||
        (!body.failed && best[method].cost && best[method].cost <= way.cost)) {
        buffer_free(&body);
        return;
    }
    buffer_free(&best[method].body);
    best[method] = way;
}

/* `prefix` is empty, or a permlane that has put the data in the register `from`. */
static void try_writers(const struct shuffle *shuffle, const char *prefix, unsigned from,
                        struct shuffle_way best[SHUFFLE_METHODS]) {
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        struct buffer body = {0};
        buffer_puts(&body, prefix);
        if (writers[i].write(shuffle, from, &body))
            offer(best, *prefix ? BY_PERMLANE : writers[i].method, body);
        else
            buffer_free(&body);
    }
}

/* v_permlane64_b32 brings each half of the wave the other's data, and another method finishes the
 * map within the halves. That fails if a half needs both its own value and the other's in one lane.
 */
static void try_swapped_halves(const struct shuffle *shuffle,
                               struct shuffle_way best[SHUFFLE_METHODS]) {
    struct shuffle rest = *shuffle;
    struct buffer body = {0};
    uint64_t own = 0;
    uint64_t other = 0;
    if (shuffle->isa.wave != 64 || !target_in(shuffle->isa.target, FROM_GFX11))
        return;
    for (int32_t lane = 0; lane < 64; lane++) {
        if (shuffle->sources[lane] == NO_VALUE)
            continue;
        rest.sources[lane] = lane / 32 * 32 + shuffle->sources[lane] % 32;
        if (rest.sources[lane] == shuffle->sources[lane])
            own |= UINT64_C(1) << rest.sources[lane];
        else
            other |= UINT64_C(1) << rest.sources[lane];
    }
    if (!other || (own & other))
        return;
    const unsigned to = shuffle_stays_within(&rest, 0, 0) ? RESULT : SWAPPED_DATA;
    buffer_printf(&body, "v_permlane64_b32 v%u, v4\n", to);
    if (own)
        buffer_printf(&body,
                      "s_mov_b32 s28, 0x%08x\ns_mov_b32 s29, 0x%08x\n"
                      "v_cndmask_b32_e64 v%u, v4, v%u, s[28:29]\n",
                      (uint32_t)other, (uint32_t)(other >> 32), to, to);
    if (to == RESULT || body.failed) {
        offer(best, BY_PERMLANE, body);
        return;
    }
    try_writers(&rest, buffer_text(&body), to, best);
    buffer_free(&body);
}

bool shuffle_find_ways(const struct shuffle *shuffle, struct shuffle_ways *ways,
                       cop_message *error) {
    struct shuffle_way best[SHUFFLE_METHODS] = {0};
    bool ok = true;
    try_writers(shuffle, "", DATA, best);
    try_swapped_halves(shuffle, best);
    ways->count = 0;
    for (const struct shuffle_way *way = best; way < best + SHUFFLE_METHODS; way++) {
        if (!way->cost && !way->body.failed)
            continue;
        unsigned place = ways->count++;
        for (; place && ways->items[place - 1].cost > way->cost; place--)
            ways->items[place] = ways->items[place - 1];
        ways->items[place] = *way;
        ok &= !way->body.failed;
    }
    return ok || out_of_memory(error);
}

/* A generic target has no code object, and a build may leave one out. Any GPU of the family will do
 * then. */
static const struct target *runnable_target(const struct target *target) {
    for (size_t i = 0; !blob_find(target) && i < target_count; i++)
        if (targets[i].family == target->family && blob_find(&targets[i]))
            return &targets[i];
    return target;
}

/* Several waves run, since v0 counts on past the first. */
static bool make_probe(const struct shuffle *shuffle, const struct buffer *body, cop_probe *probe,
                       cop_message *error) {
    if (cop_probe_set(probe, "target", runnable_target(shuffle->isa.target)->name, error) ||
        cop_probe_set(probe, "wave", shuffle->isa.wave == 64 ? "64" : "32", error))
        return false;
    probe->options[OPTION_STRICT] = probe->options[OPTION_OUTS] = 1;
    buffer_clear(&probe->rows);
    for (uint32_t row = 0; row < CHECKED_WAVES * shuffle->isa.wave; row++)
        buffer_append(&probe->rows, (uint32_t[ROW_VALUES]){FIRST_TAG + row},
                      ROW_VALUES * sizeof(uint32_t));
    return (buffer_copy(&probe->body, body) && !probe->rows.failed) || out_of_memory(error);
}

static bool gives_map(const struct shuffle *shuffle, const cop_record *record) {
    const unsigned wave = shuffle->isa.wave;
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    for (unsigned row = 0; row < CHECKED_WAVES * wave; row++) {
        const int32_t source = shuffle->sources[row % wave];
        if (source != NO_VALUE &&
            (out.undefined[row] ||
             out.words[row] != FIRST_TAG + row / wave * wave + (uint32_t)source))
            return false;
    }
    return true;
}

bool shuffle_check_ways(const struct shuffle *shuffle, struct shuffle_ways *ways,
                        cop_message *error) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    cop_runner *runner = NULL;
    cop_record record;
    unsigned kept = 0;
    record_init(&record);
    bool ok = cop_runner_open(&options, &runner, error) == COP_OK;
    for (struct shuffle_way *way = ways->items; way < ways->items + ways->count; way++) {
        ok = ok && make_probe(shuffle, &way->body, &record.probe, error);
        const cop_status status = ok ? cop_run(runner, &record.probe, &record) : COP_REFUSED;
        if (status == COP_NO_MEMORY)
            ok = out_of_memory(error);
        if (!status && gives_map(shuffle, &record))
            ways->items[kept++] = *way;
        else
            buffer_free(&way->body);
    }
    ways->count = kept;
    if (ok && !kept)
        ok = fail(error, COP_UNSUPPORTED, "the model confirms no answer for this map%s%.200s",
                  cop_record_error(&record) ? ": " : "",
                  cop_record_error(&record) ? cop_record_error(&record)->text : "");
    record_release(&record);
    cop_runner_close(runner);
    return ok;
}

void shuffle_free_ways(struct shuffle_ways *ways) {
    for (unsigned i = 0; i < ways->count; i++)
        buffer_free(&ways->items[i].body);
    ways->count = 0;
}
