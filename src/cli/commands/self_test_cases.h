/* The probes of the self-test. What each must give is worked out from the probe convention and the
 * ISA manuals, and never by the model, so that the test can fail on the model too. */
#ifndef CLI_SELF_TEST_CASES_H
#define CLI_SELF_TEST_CASES_H

#include "probe/convention.h"

struct test_lane {
    uint32_t row;
    uint32_t index; /* in its workgroup */
    uint32_t wave;  /* the size */
    uint32_t in[ROW_VALUES];
};

struct test_case {
    const char *name;
    const char *body; /* '$' stands for the target's barrier, with the wait before it */
    uint32_t outs;
    void (*expect)(const struct test_lane *lane, uint32_t *out); /* `out` starts as zeros */
    const char *settings[3][2];
    uint32_t rows;                         /* 0 for one wave */
    uint32_t (*expect_lds)(uint32_t word); /* for a dump */
};

extern const struct test_case test_cases[];
extern const size_t test_case_count;

uint32_t test_input(uint32_t row, uint32_t column);

#endif
