#include "cli/output/diff_summary.h"

#include "base/hash.h"
#include "record/identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 1 << 15, MOST_KINDS = SLOTS / 2, MOST_SHOWN = 40, MNEMONIC_SIZE = 48 };

struct difference_kind {
    char mnemonic[MNEMONIC_SIZE];
    struct settings settings;
};

struct tally {
    struct difference_kind kind;
    uint64_t pairs;
    uint64_t differing;
    uint64_t last_pair; /* so that a body's repeats count once */
};

struct summary {
    uint16_t slots[SLOTS]; /* a tally's index plus one */
    struct tally tallies[MOST_KINDS];
    size_t count;
    bool overflowed;
    uint64_t pairs;
};

struct summary *summary_new(void) {
    return calloc(1, sizeof(struct summary));
}

static struct tally *find_tally(struct summary *summary, const struct difference_kind *kind) {
    size_t slot = hash_bytes(0, kind, sizeof *kind) % SLOTS;
    for (; summary->slots[slot]; slot = (slot + 1) % SLOTS)
        if (memcmp(&summary->tallies[summary->slots[slot] - 1].kind, kind, sizeof *kind) == 0)
            return &summary->tallies[summary->slots[slot] - 1];
    if (summary->count == MOST_KINDS) {
        summary->overflowed = true;
        return NULL;
    }
    summary->tallies[summary->count].kind = *kind;
    summary->slots[slot] = (uint16_t)++summary->count;
    return &summary->tallies[summary->count - 1];
}

static bool only_waits(struct text mnemonic) {
    return text_starts_with(mnemonic, "s_wait") || text_is(mnemonic, "s_nop") ||
           text_is(mnemonic, "s_delay_alu");
}

void summary_add(struct summary *summary, const cop_record *record, bool differs) {
    struct text rest = record_subject(record);
    summary->pairs++;
    for (struct body_line line; next_body_line(&rest, &line);) {
        struct difference_kind kind = {0};
        if (!line.mnemonic.length || only_waits(line.mnemonic))
            continue;
        for (size_t i = 0; i < MIN(line.mnemonic.length, MNEMONIC_SIZE - 1); i++)
            kind.mnemonic[i] = to_lower(line.mnemonic.start[i]);
        for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
            kind.settings.value[setting] =
                setting == SETTING_LDS ? 0 : record_setting(record, setting);
        struct tally *const tally = find_tally(summary, &kind);
        if (!tally || tally->last_pair == summary->pairs)
            continue;
        tally->last_pair = summary->pairs;
        tally->pairs++;
        tally->differing += differs;
    }
}

static int compare_tallies(const void *left, const void *right) {
    const struct tally *const a = left;
    const struct tally *const b = right;
    const double share_of_a = (double)a->differing / (double)a->pairs;
    const double share_of_b = (double)b->differing / (double)b->pairs;
    if (share_of_a != share_of_b)
        return share_of_a > share_of_b ? -1 : 1;
    return memcmp(&a->kind, &b->kind, sizeof a->kind);
}

static void print_tally(const struct tally *tally, int width) {
    const int32_t *const value = tally->kind.settings.value;
    bool has_defaults = true;
    printf("%9" PRIu64 " %9" PRIu64 "  %-*s  wave%d", tally->differing, tally->pairs, width,
           tally->kind.mnemonic, value[SETTING_WAVE]);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (value[mode] != setting_infos[mode].fallback) {
            printf(" %s=%d", setting_infos[mode].key, value[mode]);
            has_defaults = false;
        }
    }
    puts(has_defaults ? ", default modes" : "");
}

void summary_print(struct summary *summary) {
    struct tally *const tallies = summary->tallies;
    size_t width = strlen("instruction");
    size_t count = 0;
    qsort(tallies, summary->count, sizeof *tallies, compare_tallies);
    for (; count < summary->count && tallies[count].differing; count++)
        width = count < MOST_SHOWN ? MAX(width, strlen(tallies[count].kind.mnemonic)) : width;
    if (!count)
        return;
    printf("\n%9s %9s  %-*s  mode\n", "differ", "of pairs", (int)width, "instruction");
    for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++)
        print_tally(&tallies[i], (int)width);
    if (count > MOST_SHOWN)
        printf("and %zu more instructions and modes\n", count - MOST_SHOWN);
    if (summary->overflowed)
        printf("only the first %d instructions and modes are counted here\n", MOST_KINDS);
}
