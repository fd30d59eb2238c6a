#include "conform/suite.h"

#include "base/options.h"

#include <cop/suite.h>
#include <stdlib.h>

struct cop_suite {
    struct suite suite;
};

static bool plan(cop_suite *suite, const char *target, const cop_suite_options *given,
                 cop_message *error) {
    cop_suite_options options;
    struct target_id id;
    if (!options_copy(&options, sizeof options, given, error))
        return false;
    if (options.reserved)
        return refuse(error, "a reserved option is set\nzero the struct first");
    return target_id_parse(target, &id, error) &&
           suite_plan(&suite->suite, &id,
                      &(struct suite_options){options.seed, options.only, options.exhaustive},
                      error);
}

cop_status cop_suite_open(const char *target, const cop_suite_options *options, cop_suite **suite,
                          cop_message *error) {
    *suite = calloc(1, sizeof **suite);
    if (*suite ? plan(*suite, target, options, error) : out_of_memory(error))
        return COP_OK;
    cop_suite_close(*suite);
    *suite = NULL;
    return error->status;
}

void cop_suite_close(cop_suite *suite) {
    if (suite)
        suite_release(&suite->suite);
    free(suite);
}

size_t cop_suite_count(const cop_suite *suite) {
    return suite_count(&suite->suite);
}

cop_status cop_suite_probe(const cop_suite *suite, size_t index, cop_record *record,
                           cop_message *error) {
    const size_t count = cop_suite_count(suite);
    return status_of(index < count ? suite_make(&suite->suite, index, record, error)
                                   : refuse(error, "the suite has no probe %zu\nit has %zu, from 0",
                                            index, count),
                     error);
}
