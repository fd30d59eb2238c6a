/* Whether a count that a wave reads from a barrier is the same in every order of the waves. The
 * change that overtakes a read may run later in the model, so as with races, one pass learns of it
 * and the next makes the read undefined. */
#ifndef MODEL_SIGHTINGS_H
#define MODEL_SIGHTINGS_H

#include "model/sync/barriers.h"

enum tally { TALLY_SIGNALS, TALLY_MEMBERS, TALLY_COUNT };
enum { MOST_SIGHTINGS = 64 }; /* by one wave; later ones are uncertain */

struct sighting {
    uint32_t event;
    uint8_t barrier;
    uint8_t tally;
};

struct sightings {
    uint64_t overtaken[MAX_WAVES]; /* a bit for each sighting; it outlasts a pass */
    bool learned;
    uint8_t counts[MAX_WAVES];
    struct sighting items[MAX_WAVES][MOST_SIGHTINGS];
    struct clock changes[BARRIER_COUNT][TALLY_COUNT];
};

void sightings_start_pass(struct sightings *sightings, unsigned barriers);

/* Notes that a wave reads a count, and says whether it is certain. */
bool sightings_read(struct sightings *sightings, struct wave *wave, unsigned barrier,
                    enum tally tally);

/* Notes a change of a count, by events up to `when`. */
void sightings_change(struct sightings *sightings, const struct clock *when, unsigned barrier,
                      enum tally tally);

#endif
