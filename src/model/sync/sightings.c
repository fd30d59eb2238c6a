#include "model/sync/sightings.h"

void sightings_start_pass(struct sightings *sightings, unsigned barriers) {
    sightings->learned = false;
    memset(sightings->counts, 0, sizeof sightings->counts);
    memset(sightings->changes, 0, barriers * sizeof *sightings->changes);
}

bool sightings_read(struct sightings *sightings, struct wave *wave, unsigned barrier,
                    enum tally tally) {
    const unsigned place = sightings->counts[wave->index];
    if (place == MOST_SIGHTINGS)
        return false;
    sightings->counts[wave->index]++;
    sightings->items[wave->index][place] =
        (struct sighting){++wave->clock.events[wave->index], (uint8_t)barrier, (uint8_t)tally};
    return !(sightings->overtaken[wave->index] >> place & 1) &&
           clock_follows(&wave->clock, &sightings->changes[barrier][tally]);
}

void sightings_change(struct sightings *sightings, const struct clock *when, unsigned barrier,
                      enum tally tally) {
    clock_merge(&sightings->changes[barrier][tally], when);
    for (size_t wave = 0; wave < MAX_WAVES; wave++) {
        const struct sighting *const own = sightings->items[wave];
        uint64_t overtaken = sightings->overtaken[wave];
        for (size_t i = sightings->counts[wave]; i-- > 0 && own[i].event > when->events[wave];)
            overtaken |= (uint64_t)(own[i].barrier == barrier && own[i].tally == tally) << i;
        sightings->learned |= overtaken != sightings->overtaken[wave];
        sightings->overtaken[wave] = overtaken;
    }
}
