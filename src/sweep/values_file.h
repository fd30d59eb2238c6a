/* A file with a value of one --set on each line. */
#ifndef SWEEP_VALUES_FILE_H
#define SWEEP_VALUES_FILE_H

#include "sweep/values.h"

struct values_file {
    const char *path;
    struct text name; /* of the variable */

    /* Knows words that are values and so no header, as "keep" is for a mode. It may be NULL. */
    bool (*is_value)(const void *context, const char *word);
    const void *context;

    /* Reading sets these to the numbers of the lines that it skips, or to 0. */
    uint32_t title_line;
    uint32_t header_line;
};

bool values_read(struct value_list *list, struct values_file *file, cop_message *error);

#endif
