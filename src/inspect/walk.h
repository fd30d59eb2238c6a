/* Works on every kernel and device function of a file, on all cores, and delivers the results in
 * the file's order. */
#ifndef INSPECT_WALK_H
#define INSPECT_WALK_H

#include "inspect/file.h"
#include "inspect/routines.h"

/* Each thread has a state of `state_size` bytes, which starts as zeros. An error ends the walk. */
struct walk_steps {
    void *context;
    size_t state_size;

    /* Runs on several threads at once, and gathers its results in the state. */
    bool (*work)(const void *context, void *state, const struct routine *routine,
                 cop_message *error);

    /* Takes the results of one or more routines out of the state. Calls come one at a time. */
    bool (*deliver)(void *context, void *state, cop_message *error);

    void (*release)(void *state);
};

/* Hears, in its turn, of a member that is left out: a damaged one, or one for a GPU whose
 * instructions cop does not know. */
struct walk_listener {
    void (*skip)(void *context, size_t member, bool is_damaged, const cop_message *reason);
    void *context;
};

/* `choice.kernel` may also name a function. Refuses a choice that leaves no code. */
bool walk_routines(cop_file *file, struct member_choice choice, const struct walk_steps *steps,
                   struct walk_listener listener, cop_message *error);

#endif
