#include "model/sync/count_reads.h"

void count_reads_start_pass(struct count_reads *reads, unsigned barriers) {
    reads->learned = false;
    memset(reads->counts, 0, sizeof reads->counts);
    memset(reads->changes, 0, barriers * sizeof *reads->changes);
}

bool count_reads_note_read(struct count_reads *reads, struct wave *wave, unsigned barrier,
                           enum counted counted) {
    const unsigned place = reads->counts[wave->index];
    if (place == MOST_COUNT_READS)
        return false;
    reads->counts[wave->index]++;
    reads->items[wave->index][place] =
        (struct count_read){++wave->clock.events[wave->index], (uint8_t)barrier, (uint8_t)counted};
    return !(reads->overtaken[wave->index] >> place & 1) &&
           clock_follows(&wave->clock, &reads->changes[barrier][counted]);
}

void count_reads_note_change(struct count_reads *reads, const struct clock *when, unsigned barrier,
                             enum counted counted) {
    clock_merge(&reads->changes[barrier][counted], when);
    for (size_t wave = 0; wave < MAX_WAVES; wave++) {
        const struct count_read *const own = reads->items[wave];
        uint64_t overtaken = reads->overtaken[wave];
        for (size_t i = reads->counts[wave]; i-- > 0 && own[i].event > when->events[wave];)
            overtaken |= (uint64_t)(own[i].barrier == barrier && own[i].counted == counted) << i;
        reads->learned |= overtaken != reads->overtaken[wave];
        reads->overtaken[wave] = overtaken;
    }
}
