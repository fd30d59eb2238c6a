/* Whether a count that a wave reads from a barrier is the same in every order of the waves. The
 * change that overtakes a read may run later in the model, so as with races, one pass learns of it
 * and the next makes the read undefined. */
#ifndef MODEL_COUNT_READS_H
#define MODEL_COUNT_READS_H

#include "model/sync/barriers.h"

enum counted { COUNTED_SIGNALS, COUNTED_MEMBERS, COUNTED_KINDS };
enum { MOST_COUNT_READS = 64 }; /* by one wave; later ones are uncertain */

struct count_read {
    uint32_t event;
    uint8_t barrier;
    uint8_t counted;
};

struct count_reads {
    uint64_t overtaken[MAX_WAVES]; /* a bit for each read; it outlasts a pass */
    bool learned;
    uint8_t counts[MAX_WAVES];
    struct count_read items[MAX_WAVES][MOST_COUNT_READS];
    struct clock changes[BARRIER_COUNT][COUNTED_KINDS];
};

void count_reads_start_pass(struct count_reads *reads, unsigned barriers);

/* Notes that a wave reads a count, and says whether it is certain. */
bool count_reads_note_read(struct count_reads *reads, struct wave *wave, unsigned barrier,
                           enum counted counted);

/* Notes a change of a count, by events up to `when`. */
void count_reads_note_change(struct count_reads *reads, const struct clock *when, unsigned barrier,
                             enum counted counted);

#endif
