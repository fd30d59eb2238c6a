/* The differences between two results, sorted into groups of like cases for a person to read. */
#ifndef RECORD_CONTRAST_H
#define RECORD_CONTRAST_H

#include "probe/column_types.h"
#include "record/compare.h"

enum { MOST_DIFFERENCE_GROUPS = 12 };

struct difference_group {
    char condition[80];     /* such as "v5 is a signalling NaN"; empty for all the other rows */
    uint64_t rows;          /* or words of LDS */
    uint64_t agreeing_rows; /* that meet the condition, and have no difference */
    uint64_t values;
    struct buffer examples; /* of struct difference: the first ones */
};

struct contrast {
    const cop_record *records[2];
    struct comparison comparison;
    struct columns inputs;
    struct columns outputs;
    struct column_types types;
    size_t group_count; /* a row is in the first group whose condition it meets */
    struct difference_group groups[MOST_DIFFERENCE_GROUPS];
    uint64_t example_count;
};

/* Keeps about `examples` differences, and unless that is 0, one of every group. The records must
 * outlast the contrast. Release it even if this fails, which it does only without memory. */
bool contrast_records(struct contrast *contrast, const cop_record *a, const cop_record *b,
                      struct compare_rules rules, uint64_t examples);
void contrast_release(struct contrast *contrast);

/* The values of a row's inputs, one for each of `inputs`; NULL if the first record has no such row.
 */
const uint32_t *contrast_input_row(const struct contrast *contrast, size_t row);

/* Whether the input is worth showing: the body reads it, or cop cannot tell which it reads. */
bool contrast_uses_input(const struct contrast *contrast, unsigned column);

#endif
