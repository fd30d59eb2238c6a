/* What running an instruction on the model shows: the modes that it obeys, and where generations
 * differ. All of it is prediction. */
#ifndef EXPLAIN_TRIALS_H
#define EXPLAIN_TRIALS_H

#include "explain/target_set.h"
#include "probe/column_types.h"
#include "record/record.h"

enum { MOST_CAMPS = 10 };

/* Targets that give the same results on all the rows, with the default modes. */
struct camp {
    target_set targets;
    cop_record record;
};

struct trials {
    target_set tried;
    target_set unsure; /* in a camp, although the model leaves some of its values undefined there */
    bool has_conflict; /* two camps give different numbers, and not just one where the other has
                          none */
    target_set obeying[SETTING_COUNT]; /* for each mode, the targets on which it changes a result */
    size_t camp_count;                 /* 0 if the model does not know the instruction */
    struct camp camps[MOST_CAMPS];     /* the first has the target that was asked about */
    struct column_types types;         /* of that one's probe */
};

/* Runs edge and random rows on one target of each family. Release them even after a failure. */
bool trials_run(struct trials *trials, enum mnemonic mnemonic, const struct target *target,
                cop_message *error);
void trials_release(struct trials *trials);

/* Whether a lane's result follows from its own row alone, whatever its place and the wave size. */
bool works_on_own_row(const struct opcode *op);

/* Whether two camps give the same for this row. */
bool trials_agree_on(const struct camp *a, const struct camp *b, size_t row);

#endif
