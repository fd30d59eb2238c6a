/* Runs the kernel cases on one backend, against what they expect. */
#ifndef CONFORM_SELF_TEST_H
#define CONFORM_SELF_TEST_H

#include "record/record.h"

#include <cop/run.h>

/* A case in one wave size. */
struct self_check {
    cop_record expected;
    cop_record result;
    char failure[sizeof(cop_message)]; /* empty if it passed */
};

struct self_test {
    struct self_check *checks;
    size_t count;
    size_t failed;
};

/* Without a target, `target` becomes the runner's choice. It fails only on an error that says
 * nothing of the GPU. Release the test even then. */
bool self_test_run(struct self_test *test, cop_runner *runner, struct target_id *target,
                   cop_message *error);
void self_test_release(struct self_test *test);

/* Writes the results as a file of records. */
bool self_test_write(const struct self_test *test, const char *path, cop_message *error);

#endif
