/* What running an instruction on the model shows: the modes that it obeys, and where generations
 * differ. All of it is prediction. */
#ifndef EXPLAIN_TRIALS_H
#define EXPLAIN_TRIALS_H

#include "explain/target_set.h"
#include "probe/column_types.h"
#include "record/record.h"

enum { MOST_TARGET_GROUPS = 10 };

/* Targets that give the same results on all the rows, with the default modes. */
struct target_group {
    target_set targets;
    cop_record record;
};

struct trials {
    target_set tried;
    target_set unsure; /* in a group, though the model leaves some of their values undefined */
    bool has_conflict; /* two groups give different numbers, not just a number against none */
    target_set obeying[SETTING_COUNT]; /* for each mode, the targets on which it changes a result */
    size_t group_count;                /* 0 if the model does not know the instruction */

    /* The first group has the target that was asked about, and the types are of its probe. */
    struct target_group groups[MOST_TARGET_GROUPS];
    struct column_types types;
};

/* Runs edge and random rows on one target of each family. Release them even after a failure. */
bool trials_run(struct trials *trials, enum mnemonic mnemonic, const struct target *target,
                cop_message *error);
void trials_release(struct trials *trials);

/* Whether a lane's result follows from its own row alone, whatever its place and the wave size. */
bool works_on_own_row(const struct opcode *op);

/* Whether two groups give the same for this row. */
bool trials_agree_on(const struct target_group *a, const struct target_group *b, size_t row);

#endif
