/* Probes of the kernel around a body, and of sequences that no single instruction shows. What each
 * must give is worked out from the probe convention and the ISA manuals, and never by the model, so
 * that the self-test can fail on the model too. */
#ifndef CONFORM_KERNEL_CASES_H
#define CONFORM_KERNEL_CASES_H

#include "record/record.h"

struct test_lane {
    uint32_t row;
    uint32_t index; /* in its workgroup */
    uint32_t wave;  /* the size */
    uint32_t in[ROW_VALUES];
};

struct kernel_case {
    const char *name;
    const char *body; /* '$' stands for the target's barrier, with the wait before it */
    uint32_t outs;
    void (*expect)(const struct test_lane *lane, uint32_t *out); /* `out` starts as zeros */
    const char *settings[3][2];
    uint32_t rows;                         /* 0 for one wave */
    uint32_t (*expect_lds)(uint32_t word); /* for a dump */
};

extern const struct kernel_case kernel_cases[];
extern const size_t kernel_case_count;

/* Fills an empty record with the case's probe, its id and what it must give. */
bool kernel_case_make(const struct kernel_case *test, const struct target_id *target, unsigned wave,
                      cop_record *record, cop_message *error);

#endif
