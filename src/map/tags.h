/* Tagged runs: a probe with its data replaced by patterns that spell out where each bit started. */
#ifndef MAP_TAGS_H
#define MAP_TAGS_H

#include "probe/body.h"
#include "probe/probe.h"

/* Every word that a workgroup starts with has a number: v0 to v7 of each lane, then LDS. A bit's
 * number is 32 times its word's, plus its place. */
enum {
    TAGGED_REGISTERS = 8,
    FIRST_LDS_WORD = TAGGED_REGISTERS * MAX_GROUP_LANES,
    ROW_REGISTERS = 0xf << FIRST_INPUT, /* v4 to v7, a bit each */

    NAMING_RUNS = 22,   /* run r gives each bit the r-th digit of its number */
    CHECKING_RUNS = 32, /* ones, then random data: a computed bit gives itself away */
    TAGGED_RUNS = NAMING_RUNS + CHECKING_RUNS,
};

static inline uint32_t register_word(unsigned number, unsigned lane) {
    return number * MAX_GROUP_LANES + lane;
}

/* What a word holds in a run. */
uint32_t tag_of(unsigned run, uint32_t word);

/* What a run may replace. Whatever steers the body, as an address or a condition does, must keep
 * its real value. Registers are a bit each, from v0. */
struct tag_plan {
    uint8_t in_rows; /* tagged through the rows */
    uint8_t doubled; /* left real, while their uses as data read a tagged stand-in */
    bool lds;
    bool lds_steers;
    uint32_t first_stand_in; /* the register that stands in for v0 */
    struct buffer words;     /* the body with those uses changed */
};

/* Works out the plan from a body that cop can decode. The caller frees `words`. */
bool tag_plan_body(struct tag_plan *plan, const struct body *body, cop_message *error);

/* Appends the text of a body that tags the stand-ins for this run, and then does as `words` say. */
void tag_write_body(const struct tag_plan *plan, const struct target *target, unsigned run,
                    struct buffer *text);

#endif
