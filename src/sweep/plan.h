/* A sweep's combinations. Each has an index, in which the last variable counts fastest. */
#ifndef SWEEP_PLAN_H
#define SWEEP_PLAN_H

#include "probe/probe.h"
#include "record/results_file.h"
#include "sweep/fitted.h"
#include "sweep/template.h"
#include "sweep/values.h"

enum {
    MOST_SWEPT_SETTINGS = 24,
    LIMIT_UNEVEN_COMBINATIONS = 10000000, /* which must be counted one by one */
};

struct swept_setting {
    const char *name;
    struct text_template value;
};

/* Any number of threads may read a plan. */
struct plan {
    cop_probe base;                 /* all that is the same in every combination */
    struct random_rows random_rows; /* that `base` has */
    struct text_template body;
    struct swept_setting settings[MOST_SWEPT_SETTINGS];
    size_t setting_count;
    const struct text_template *target; /* NULL unless it is swept */
    bool (*set)(cop_probe *probe, const char *name, const char *value, cop_message *error);

    struct text names[LIMIT_VARIABLES];
    struct value_list values[LIMIT_VARIABLES];
    size_t variable_count;

    uint64_t size;      /* of the space of indices */
    bool is_uneven;     /* it has gaps, where a pattern's mnemonic meets a target that lacks it */
    char tag[TAG_SIZE]; /* how the sweep's records mark themselves, up to the index */
};

/* The indices from `first` up to `end`, among which are `count` combinations. */
struct stretch {
    uint64_t first;
    uint64_t end;
    uint64_t count;
};

/* Whether the variable's values are whole lines of the body, so that a mnemonic gets operands. */
static inline bool plan_fits_operands(const struct plan *plan, size_t variable) {
    return (plan->body.uses & ~plan->body.uses_within_lines) >> variable & 1;
}

void plan_release(struct plan *plan);

/* NULL unless the setting is swept. */
const struct swept_setting *plan_setting(const struct plan *plan, const char *name);

/* Writes one of the texts that it takes, counted from 0. False past the last. */
bool plan_setting_value(const struct plan *plan, const struct swept_setting *setting,
                        uint64_t index, struct buffer *value);

/* The instruction sets of all the targets. The variables that the target uses must have their
 * values. */
bool plan_sets(const struct plan *plan, unsigned *sets, cop_message *error);

/* Works out the size, once all variables have their values. */
bool plan_measure(struct plan *plan, cop_message *error);

/* Makes the tag from all that decides the results. `context` stands for what the plan does not
 * know, such as the backend. */
void plan_sign(struct plan *plan, uint64_t context);

/* Takes up to `count` combinations off the front of `rest`. */
struct stretch plan_take(const struct plan *plan, struct stretch *rest, uint64_t count);

/* The records that a stretch gives. */
struct record_series plan_series(const struct plan *plan, struct stretch stretch);

/* Shard `number`, from 0, of `total`. The shards follow each other, and differ by one at most. */
struct stretch plan_shard(const struct plan *plan, uint64_t number, uint64_t total);

/* Makes the probe of a combination, and in `members` the JSON that says which it is. A setting
 * that cannot be parsed is kept in the probe, to be refused; only memory and limits make this fail.
 */
bool plan_expand(const struct plan *plan, uint64_t index, cop_probe *probe, struct buffer *members,
                 cop_message *error);

#endif
