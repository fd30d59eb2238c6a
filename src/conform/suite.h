/* The probes that test one target: for each instruction that the model knows, its plain form and
 * each twist that applies to it. A probe depends only on the target, the seed and its own name. */
#ifndef CONFORM_SUITE_H
#define CONFORM_SUITE_H

#include "record/record.h"

struct suite_options {
    uint64_t seed;
    const char *only;   /* names and patterns of mnemonics, parted by commas; NULL for all */
    bool is_exhaustive; /* adds every input for the instructions that have one operand */
};

struct suite {
    struct target_id target;
    uint64_t seed;
    struct buffer cases;
    size_t instructions;
    size_t exhausted; /* of those, the ones that get every input */
};

/* Refuses a pattern that matches nothing. Release the suite even then. */
bool suite_plan(struct suite *suite, const struct target_id *target,
                const struct suite_options *options, cop_message *error);
void suite_release(struct suite *suite);

size_t suite_count(const struct suite *suite);

/* The mnemonic that a case is about, or "kernel". */
const char *suite_subject(const struct suite *suite, size_t index);

/* Whether the case is a part of all the values of a 32-bit operand, and so has LIMIT_ROWS rows. */
bool suite_is_large(const struct suite *suite, size_t index);

/* Fills the record with the case's probe, and its id, such as "v_add_f32:clamp". */
bool suite_make(const struct suite *suite, size_t index, cop_record *record, cop_message *error);

#endif
