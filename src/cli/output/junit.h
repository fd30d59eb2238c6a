/* JUnit XML, the test report that CI services read. */
#ifndef CLI_JUNIT_H
#define CLI_JUNIT_H

#include "record/compare.h"

#include <stdio.h>

/* The totals come first in the file, so the cases wait in a spool. */
void junit_add_case(FILE *spool, const char *file, uint32_t line, const char *name,
                    enum verdict verdict, const char *details);

bool junit_publish(FILE *spool, const uint64_t counts[VERDICT_COUNT], const char *command,
                   const char *backend, const char *path, cop_message *error);

#endif
