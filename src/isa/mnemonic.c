#include "isa/mnemonic.h"

#include "isa/tables.h"

#include <stdio.h>

/* Different instructions that do one job in different families. The first row that fits counts. */
static const struct counterpart {
    const char *names[2];
    const char *use[2]; /* what to write where the one with this index exists, if anything */
} counterparts[] = {
    {{"s_waitcnt", "s_wait_dscnt"}, {"s_waitcnt lgkmcnt(0)", "s_wait_dscnt 0"}},
    {{"s_barrier", "s_barrier_signal"},
     {"s_barrier", "s_barrier_signal -1, then s_barrier_wait -1"}},
    {{"s_barrier", "s_barrier_wait"}, {"s_barrier", ""}},
    {{"s_waitcnt", "s_wait_loadcnt"}, {"s_waitcnt vmcnt(0)", ""}},
    {{"s_waitcnt", "s_wait_samplecnt"}, {"s_waitcnt vmcnt(0)", ""}},
    {{"s_waitcnt", "s_wait_kmcnt"}, {"s_waitcnt lgkmcnt(0)", ""}},
    {{"s_waitcnt", "s_wait_expcnt"}, {"s_waitcnt expcnt(0)", ""}},
    {{"s_waitcnt", "s_wait_loadcnt_dscnt"}, {"s_waitcnt vmcnt(0) lgkmcnt(0)", ""}},
    {{"s_waitcnt_vscnt", "s_wait_storecnt"}, {"s_waitcnt_vscnt null, 0", "s_wait_storecnt 0"}},
    {{"s_waitcnt", "s_wait_storecnt"}, {"s_waitcnt vmcnt(0)", ""}},
    {{"s_waitcnt", "s_waitcnt_vscnt"}, {"s_waitcnt vmcnt(0)", ""}},
    {{"s_memrealtime", "s_sendmsg_rtn_b64"},
     {"", "s_sendmsg_rtn_b64 with sendmsg(MSG_RTN_GET_REALTIME)"}},
    {{"v_mac_f32", "v_fmac_f32"},
     {"v_mac_f32, which rounds twice", "v_fmac_f32, which rounds once"}},
    {{"v_mad_f32", "v_fma_f32"}, {"v_mad_f32, which rounds twice", "v_fma_f32, which rounds once"}},
    {{"ds_read_b64_tr_b4", "ds_load_tr4_b64"},
     {"ds_read_b64_tr_b4, with another layout", "ds_load_tr4_b64, with another layout"}},
    {{"ds_read_b96_tr_b6", "ds_load_tr6_b96"},
     {"ds_read_b96_tr_b6, with another layout", "ds_load_tr6_b96, with another layout"}},
    {{"ds_read_b64_tr_b8", "ds_load_tr8_b64"},
     {"ds_read_b64_tr_b8, with another layout", "ds_load_tr8_b64, with another layout"}},
    {{"ds_read_b64_tr_b16", "ds_load_tr16_b128"},
     {"ds_read_b64_tr_b16, with another layout", "ds_load_tr16_b128, with another layout"}},
};

static const char *counterpart_on(const struct target *target, enum mnemonic mnemonic) {
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        for (size_t side = 0; side < 2; side++)
            if (strcmp(counterparts[i].names[side], opcode_name(opcode_first(mnemonic))) == 0 &&
                *counterparts[i].use[!side] &&
                opcode_named(target, text_of(counterparts[i].names[!side])))
                return counterparts[i].use[!side];
    return NULL;
}

/* gfx11 gave ds_cmpst another name, and swapped its data operands. */
static const struct opcode *swapped_compare(const struct target *target, const char *name) {
    static const char *const starts[] = {"ds_cmpst_", "ds_cmpstore_"};
    char other[2 * NAME_ROOM];
    for (size_t side = 0; side < 2; side++) {
        if (!text_starts_with(text_of(name), starts[side]))
            continue;
        char *const end = put_string(put_string(other, starts[!side]), name + strlen(starts[side]));
        return opcode_named(target, text_between(other, end));
    }
    return NULL;
}

static bool explain_other_target(const struct target *target, const struct spelling *spelling,
                                 cop_message *error) {
    const char *const name = opcode_names + spelling->name;
    if (spelling->mnemonic == MNEMONIC_COUNT)
        return refuse(
            error,
            "%s has no %s; only gfx8 and earlier GPUs have it\ncop cannot encode for those; "
            "'cop ops --target %s --all' lists what this one has",
            target->name, name, target->name);
    const struct opcode *const swapped = swapped_compare(target, name);
    const struct opcode *const own = swapped ? swapped : opcode_find(target, spelling->mnemonic);
    if (own)
        return refuse(error, "%s does not take the name %s\non %s it is %s%s", target->name, name,
                      target->name, opcode_name(own),
                      swapped ? ", and the operands change order: swap the two data operands (the "
                                "value to store and the one to compare)"
                              : "");
    char list[FAMILIES_TEXT_SIZE];
    uint32_t sets = 0;
    for (const struct opcode *op = opcode_first(spelling->mnemonic);
         op < opcode_first(spelling->mnemonic + 1U); op++)
        sets |= opcode_sets[op->sets];
    const char *const counterpart = counterpart_on(target, spelling->mnemonic);
    if (counterpart)
        return refuse(error, "%s has no %s; it exists on %s\non %s use %s", target->name, name,
                      sets_format(sets, list), target->name, counterpart);
    return refuse(error,
                  "%s has no %s; it exists on %s\nchoose one of those with --target; 'cop ops "
                  "--target %s --all' lists what this one has",
                  target->name, name, sets_format(sets, list), target->name);
}

/* The name that is fewest slips away. This target's own spelling wins a tie. */
static const char *nearest_name(const struct target *target, struct text name, unsigned *slips) {
    const char *nearest = "";
    unsigned best = UINT32_MAX;
    for (const struct spelling *at = spellings; at < spellings + spelling_count; at++) {
        const char *const known = opcode_names + at->name;
        const size_t length = (size_t)known[-1];
        const size_t fewest = MAX(length, name.length) - MIN(length, name.length);
        const struct opcode *const op = 2 * fewest < best && at->mnemonic < MNEMONIC_COUNT
                                            ? opcode_find(target, at->mnemonic)
                                            : NULL;
        const unsigned score = op ? 2 * text_distance(name, known) + (at->name != op->name) : best;
        if (score < best) {
            nearest = opcode_sets[at->sets] >> target->set & 1 ? known : opcode_name(op);
            best = score;
        }
    }
    *slips = best / 2;
    return nearest;
}

/* Stores of 8 and 16 bits end in _b8 and _b16, so people write the loads like that too. */
static bool names_unsigned_load(const struct target *target, struct text name,
                                char load[NAME_ROOM]) {
    snprintf(load, NAME_ROOM, "%.*s", (int)MIN(name.length, NAME_ROOM), name.start);
    for (char *at = load; *at; at++)
        *at = to_lower(*at);
    char *const type = strrchr(load, '_');
    if (!type || type[1] != 'b')
        return false;
    type[1] = 'u';
    const struct opcode *const op = opcode_named(target, text_of(load));
    return op && opcode_has(op, LOADS) && !opcode_has(op, STORES);
}

bool mnemonic_is_plausible(struct text word) {
    static const char *const starts[] = {"v_",     "s_",       "ds_",     "global_",
                                         "flat_",  "scratch_", "buffer_", "tbuffer_",
                                         "image_", "lds_",     "tensor_", "cluster_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (word.length > 4 && text_starts_with(word, starts[i]))
            return true;
    return text_is(word, ".long");
}

bool mnemonic_explain(const struct target *target, struct text name, cop_message *error) {
    const struct spelling *const elsewhere = spelling_find(name);
    if (elsewhere)
        return explain_other_target(target, elsewhere, error);
    char load[NAME_ROOM];
    unsigned slips = 1;
    const char *const nearest =
        names_unsigned_load(target, name, load) ? load : nearest_name(target, name, &slips);
    if (slips <= MAX(2, name.length / 3))
        return refuse(error, "unknown instruction '" QUOTE "'\ndid you mean %s?", QUOTED(name),
                      nearest);
    return refuse(error, "unknown instruction '" QUOTE "'\n'cop ops --target %s --all' lists them",
                  QUOTED(name), target->name);
}
