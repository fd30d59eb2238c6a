#include "record/difference_tally.h"

#include "base/hash.h"
#include "record/identity.h"

#include <stdlib.h>

static struct suspect *find_suspect(struct difference_tally *tally, const struct suspect_key *key) {
    size_t slot = hash_bytes(0, key, sizeof *key) % COUNT_OF(tally->slots);
    for (; tally->slots[slot]; slot = (slot + 1) % COUNT_OF(tally->slots))
        if (memcmp(&tally->suspects[tally->slots[slot] - 1].key, key, sizeof *key) == 0)
            return &tally->suspects[tally->slots[slot] - 1];
    if (tally->count == MOST_SUSPECTS) {
        tally->overflowed = true;
        return NULL;
    }
    tally->suspects[tally->count].key = *key;
    tally->slots[slot] = (uint16_t)++tally->count;
    return &tally->suspects[tally->count - 1];
}

static bool only_waits(struct text mnemonic) {
    return text_starts_with(mnemonic, "s_wait") || text_is(mnemonic, "s_nop") ||
           text_is(mnemonic, "s_delay_alu");
}

void difference_tally_add(struct difference_tally *tally, const cop_record *record, bool differs) {
    struct text rest = record_subject(record);
    tally->pairs++;
    for (struct body_line line; next_body_line(&rest, &line);) {
        struct suspect_key key = {0};
        if (!line.mnemonic.length || only_waits(line.mnemonic))
            continue;
        for (size_t i = 0; i < MIN(line.mnemonic.length, sizeof key.mnemonic - 1); i++)
            key.mnemonic[i] = to_lower(line.mnemonic.start[i]);
        for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
            key.settings.value[setting] =
                setting == SETTING_LDS ? 0 : record_setting(record, setting);
        struct suspect *const suspect = find_suspect(tally, &key);
        if (!suspect || suspect->last_pair == tally->pairs)
            continue;
        suspect->last_pair = tally->pairs;
        suspect->pairs++;
        suspect->differing += differs;
    }
}

static int compare_suspects(const void *left, const void *right) {
    const struct suspect *const a = left;
    const struct suspect *const b = right;
    const double share_of_a = (double)a->differing / (double)a->pairs;
    const double share_of_b = (double)b->differing / (double)b->pairs;
    if (share_of_a != share_of_b)
        return share_of_a > share_of_b ? -1 : 1;
    return memcmp(&a->key, &b->key, sizeof a->key);
}

size_t difference_tally_rank(struct difference_tally *tally) {
    size_t count = 0;
    qsort(tally->suspects, tally->count, sizeof *tally->suspects, compare_suspects);
    while (count < tally->count && tally->suspects[count].differing)
        count++;
    return count;
}
