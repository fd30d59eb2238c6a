/* How often each instruction, in each mode, is in a pair of records that differs. */
#ifndef RECORD_DIFFERENCE_TALLY_H
#define RECORD_DIFFERENCE_TALLY_H

#include "record/record.h"

enum { MOST_SUSPECTS = 1 << 14 }; /* further ones are not counted */

/* An instruction in one wave size and one set of modes. */
struct suspect {
    struct suspect_key {
        char mnemonic[48];
        struct settings settings;
    } key;
    uint64_t pairs; /* that have it */
    uint64_t differing;
    uint64_t last_pair; /* so that a body's repeats count once */
};

/* All zeros to start with. It is too large for the stack. */
struct difference_tally {
    uint16_t slots[2 * MOST_SUSPECTS]; /* a suspect's index plus one */
    struct suspect suspects[MOST_SUSPECTS];
    size_t count;
    bool overflowed;
    uint64_t pairs;
};

/* Counts a pair, of which `record` is either side. */
void difference_tally_add(struct difference_tally *tally, const cop_record *record, bool differs);

/* Sorts the suspects, the likeliest cause first, and returns how many are in a pair that differs.
 * Nothing can be added afterwards. */
size_t difference_tally_rank(struct difference_tally *tally);

#endif
