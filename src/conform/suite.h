/* The probes that test one target: for each instruction that the model knows, its plain form and
 * each twist that applies to it. A probe depends only on the target, the seed and its own name. */
#ifndef CONFORM_SUITE_H
#define CONFORM_SUITE_H

#include "record/record.h"

struct suite_options {
    uint64_t seed;
    const char *only;   /* patterns of ids, as in selection.h; NULL for all */
    bool is_exhaustive; /* adds every input for the instructions that have one operand */
    const char *skip; /* likewise, or NULL. These need not match, so one list serves all targets */
};

struct suite {
    struct target_id target;
    uint64_t seed;
    struct buffer cases;
    size_t instructions;
    bool has_exhaustive; /* some case has every input of an instruction, or a part of them */
};

/* Refuses a pattern of `only` that matches nothing. Release the suite even then. */
bool suite_plan(struct suite *suite, const struct target_id *target,
                const struct suite_options *options, cop_message *error);
void suite_release(struct suite *suite);

size_t suite_count(const struct suite *suite);

/* The mnemonic that a case is about, or "kernel". */
const char *suite_subject(const struct suite *suite, size_t index);

/* The case's twist; TWIST_PLAIN if it has none. */
size_t suite_twist(const struct suite *suite, size_t index);

/* Appends indented lines for a person: the instruction without its scaffold, and whatever is
 * unusual in the state that it runs in. `probe` is the case's own. */
void suite_describe(const struct suite *suite, size_t index, const cop_probe *probe,
                    struct buffer *out);

/* Whether the case is a part of all the values of a 32-bit operand, and so has LIMIT_ROWS rows. */
bool suite_is_large(const struct suite *suite, size_t index);

/* Fills the record with the case's probe, and its id, such as "v_add_f32:clamp". */
bool suite_make(const struct suite *suite, size_t index, cop_record *record, cop_message *error);

#endif
