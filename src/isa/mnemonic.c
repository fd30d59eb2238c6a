#include "isa/mnemonic.h"

#include <pthread.h>

/* Other names that LLVM takes. */
static const struct alias {
    const char *name;
    const char *meaning;
    unsigned families;
} aliases[] = {
    {"ds_subrev_u32", "ds_rsub_u32", FROM_GFX12},
    {"ds_subrev_u64", "ds_rsub_u64", FROM_GFX12},
    {"ds_subrev_rtn_u32", "ds_rsub_rtn_u32", FROM_GFX12},
    {"ds_subrev_rtn_u64", "ds_rsub_rtn_u64", FROM_GFX12},
    {"ds_load_tr_b64", "ds_load_tr8_b64", GFX125X},
    {"ds_load_tr_b128", "ds_load_tr16_b128", GFX125X},
    {"ds_load_b64_tr_b4", "ds_load_tr4_b64", GFX125X},
    {"ds_load_b96_tr_b6", "ds_load_tr6_b96", GFX125X},
    {"ds_load_b64_tr_b8", "ds_load_tr8_b64", GFX125X},
    {"ds_load_b128_tr_b16", "ds_load_tr16_b128", GFX125X},
    {"s_add_u64", "s_add_nc_u64", FROM_GFX12},
    {"s_sub_u64", "s_sub_nc_u64", FROM_GFX12},
    {"v_mul_lo_i32", "v_mul_lo_u32", ANY_GFX9},
    {"v_accvgpr_read", "v_accvgpr_read_b32", WITH_AGPRS},
    {"v_accvgpr_write", "v_accvgpr_write_b32", WITH_AGPRS},
};

/* Different instructions that do one job in different families. */
static const struct counterpart {
    const char *names[2];
    const char *use[2]; /* what to write where the one with this index exists */
} counterparts[] = {
    {{"s_waitcnt", "s_wait_dscnt"}, {"s_waitcnt lgkmcnt(0)", "s_wait_dscnt 0"}},
    {{"s_barrier", "s_barrier_signal"},
     {"s_barrier", "s_barrier_signal -1, then s_barrier_wait -1"}},
    {{"s_barrier", "s_barrier_wait"}, {"s_barrier", ""}},
    {{"ds_read_b64_tr_b4", "ds_load_tr4_b64"},
     {"ds_read_b64_tr_b4, with another layout", "ds_load_tr4_b64, with another layout"}},
    {{"ds_read_b96_tr_b6", "ds_load_tr6_b96"},
     {"ds_read_b96_tr_b6, with another layout", "ds_load_tr6_b96, with another layout"}},
    {{"ds_read_b64_tr_b8", "ds_load_tr8_b64"},
     {"ds_read_b64_tr_b8, with another layout", "ds_load_tr8_b64, with another layout"}},
    {{"ds_read_b64_tr_b16", "ds_load_tr16_b128"},
     {"ds_read_b64_tr_b16, with another layout", "ds_load_tr16_b128, with another layout"}},
};

struct entry {
    const char *name;
    uint16_t row;
    uint16_t families; /* that take this name for the row */
    uint8_t length;
};

enum { BUCKETS = 1024 };
static struct entry entries[BUCKETS]; /* written once, by index_names */
static pthread_once_t entries_once = PTHREAD_ONCE_INIT;

/* Eight characters at a time, in lower case. '_' becomes DEL, which no name holds. */
static uint64_t folded_chunk(const char *at, size_t length) {
    const uint64_t lower = UINT64_C(0x2020202020202020);
    if (length >= 8)
        return load64(at) | lower;
    uint64_t chunk = 0;
    for (size_t i = 0; i < length; i++)
        chunk = chunk << 8 | (uint8_t)at[i];
    return chunk | lower;
}

static size_t first_bucket(struct text name) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const size_t tail = name.length > 8 ? name.length - 8 : 0;
    const uint64_t hash = (folded_chunk(name.start, name.length) + name.length) * odd;
    return ((hash >> 29 ^ hash ^ folded_chunk(name.start + tail, name.length)) * odd) >> 54;
}

static bool entry_is(const struct entry *entry, struct text name) {
    if (entry->length != name.length)
        return false;
    return memcmp(entry->name, name.start, name.length) == 0 || text_is(name, entry->name);
}

static const struct entry *find_entry(struct text name, unsigned families) {
    for (size_t at = first_bucket(name); entries[at].name; at = (at + 1) % BUCKETS)
        if ((entries[at].families & families) && entry_is(&entries[at], name))
            return &entries[at];
    return NULL;
}

static void add_entry(const char *name, size_t row, unsigned families) {
    size_t at = first_bucket(text_of(name));
    while (entries[at].name)
        at = (at + 1) % BUCKETS;
    entries[at] = (struct entry){name, (uint16_t)row, (uint16_t)families, (uint8_t)strlen(name)};
}

static void index_names(void) {
    for (size_t row = 0; row < opcode_count; row++) {
        const struct opcode *const op = &opcodes[row];
        if (op->flags & MODEL_ONLY)
            continue;
        add_entry(op->name, row, op->families & (~op->later.families | op->later.first_name));
        if (op->later.name)
            add_entry(op->later.name, row, op->families & op->later.families);
    }
    for (const struct alias *alias = aliases; alias < aliases + COUNT_OF(aliases); alias++)
        add_entry(alias->name, find_entry(text_of(alias->meaning), EVERY_FAMILY)->row,
                  alias->families);
}

const struct opcode *mnemonic_find(const struct target *target, struct text name) {
    pthread_once(&entries_once, index_names);
    const struct entry *const entry = find_entry(name, target->family->bit);
    return entry ? &opcodes[entry->row] : NULL;
}

static const char *counterpart_on(const struct target *target, const struct opcode *op) {
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        for (size_t side = 0; side < 2; side++)
            if (strcmp(counterparts[i].names[side], op->name) == 0 &&
                mnemonic_find(target, text_of(counterparts[i].names[!side])))
                return counterparts[i].use[!side];
    return NULL;
}

static bool explain_other_family(const struct target *target, const struct entry *entry,
                                 cop_message *error) {
    const struct opcode *const op = &opcodes[entry->row];
    char list[FAMILIES_TEXT_SIZE];
    if (target_in(target, op->families))
        return refuse(error, "%s does not take the name %s\non %s it is %s%s", target->name,
                      entry->name, target->name, opcode_name(op, target),
                      op->later.swaps_data ? ", and the operands change order: swap the two data "
                                             "operands (the value to store and the one to compare)"
                                           : "");
    const char *const counterpart = counterpart_on(target, op);
    families_format(op->families, list);
    if (counterpart)
        return refuse(error, "%s has no %s; it exists on %s\non %s use %s", target->name,
                      entry->name, list, target->name, counterpart);
    return refuse(error,
                  "%s has no %s; it exists on %s\nchoose one of those with --target; 'cop ops "
                  "--target %s' lists what this one has",
                  target->name, entry->name, list, target->name);
}

/* The name that is fewest slips away. This target's own spelling wins a tie. */
static const char *nearest_name(const struct target *target, struct text name, unsigned *slips) {
    const struct entry *nearest = NULL;
    unsigned best = UINT32_MAX;
    for (const struct entry *entry = entries; entry < entries + BUCKETS; entry++) {
        if (!entry->name || !target_in(target, opcodes[entry->row].families))
            continue;
        const unsigned score = 2 * text_distance(name, entry->name) +
                               (entry->name != opcode_name(&opcodes[entry->row], target));
        if (!nearest || score < best || (score == best && entry->row < nearest->row)) {
            nearest = entry;
            best = score;
        }
    }
    *slips = best / 2;
    if (!nearest)
        return "";
    return target_in(target, nearest->families) ? nearest->name
                                                : opcode_name(&opcodes[nearest->row], target);
}

/* Whether it starts like an instruction of a kind that the table covers in part or not at all. */
static bool may_be_real(struct text name) {
    static const char *const starts[] = {"v_",       "s_",        "global_",   "flat_", "scratch_",
                                         "buffer_",  "tbuffer_",  "image_",    "lds_",  "tensor_",
                                         "cluster_", "ds_param_", "ds_direct_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(name, starts[i]))
            return true;
    return text_is(name, "exp") || text_is(name, "export");
}

bool mnemonic_is_plausible(struct text word) {
    return (may_be_real(word) && word.length > 4 && !text_is(word, "export")) ||
           text_starts_with(word, "ds_") || text_is(word, ".long");
}

bool mnemonic_explain(const struct target *target, struct text name, cop_message *error) {
    static const char use_long[] =
        "give its words as '.long 0x...' (llvm-mc --show-encoding prints them); a GPU runs those";
    pthread_once(&entries_once, index_names);
    const struct entry *const elsewhere = find_entry(name, EVERY_FAMILY);
    if (elsewhere)
        return explain_other_family(target, elsewhere, error);
    unsigned slips;
    const char *const nearest = nearest_name(target, name, &slips);
    if (may_be_real(name) && slips <= 2)
        return refuse(error,
                      "cop has no instruction '" QUOTE "'\ndid you mean %s? If yours is real, %s",
                      QUOTED(name), nearest, use_long);
    if (may_be_real(name))
        return refuse(error, "cop has no instruction '" QUOTE "'\nif it is real, %s", QUOTED(name),
                      use_long);
    if (slips <= MAX(2, name.length / 3))
        return refuse(error, "unknown instruction '" QUOTE "'\ndid you mean %s?", QUOTED(name),
                      nearest);
    return refuse(error, "unknown instruction '" QUOTE "'\n'cop ops --target %s' lists them",
                  QUOTED(name), target->name);
}
