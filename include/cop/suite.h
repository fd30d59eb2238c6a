/* The conformance suite: probes for every instruction that the model knows. */
#ifndef COP_SUITE_H
#define COP_SUITE_H

#include <cop/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/* To test a GPU or an emulator, run each probe on it and on the model, and give both results to
 * cop_record_compare. Any number of threads may use a suite. */
typedef struct cop_suite cop_suite;

/* Zero the struct and set `size`; a field left zero has its default. */
typedef struct cop_suite_options {
    size_t size;         /* sizeof(cop_suite_options) */
    const char *only;    /* patterns of mnemonics or ids, as in "v_cvt_*,*:clamp"; NULL for all */
    uint64_t seed;       /* for the random rows and modifiers */
    uint32_t exhaustive; /* also give each instruction with one operand all its inputs */
    uint32_t reserved;   /* must be 0 */
} cop_suite_options;

/* Plans the suite that 'cop conform' runs for a target. `options` may be NULL. */
cop_status cop_suite_open(const char *target, const cop_suite_options *options, cop_suite **suite,
                          cop_message *error);

/* Frees the suite. NULL is allowed. */
void cop_suite_close(cop_suite *suite);

/* Returns the number of probes. */
size_t cop_suite_count(const cop_suite *suite);

/* Fills `record` with a probe, from index 0, and its id, such as "v_add_f32:clamp". */
cop_status cop_suite_probe(const cop_suite *suite, size_t index, cop_record *record,
                           cop_message *error);

#ifdef __cplusplus
}
#endif
#endif
