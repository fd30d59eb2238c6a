/* Checking a row of a result together with what is said of it. */
#ifndef TESTS_MODEL_EXPECT_H
#define TESTS_MODEL_EXPECT_H

#include "support/probes.h"

/* `note` is part of what must be said, or "" if nothing may be. */
static inline void expect_row(const cop_record *record, const char *body, size_t row,
                              const char *expected, const char *note) {
    cr_expect_str_eq(hex_row(record, row), expected, "%s\nrow %zu is %s, not %s\n%s", body, row,
                     hex_row(record, row), expected, notes_of(record));
    cr_expect(*note ? strstr(notes_of(record), note) != NULL : !*notes_of(record), "%s\nnotes: %s",
              body, notes_of(record));
}

#endif
