/* Showing how two results differ, for check, diff and conform. */
#ifndef CLI_DIFFERENCES_H
#define CLI_DIFFERENCES_H

#include "cli/options/command.h"
#include "record/contrast.h"

extern const struct option_group difference_options; /* --max-differences, --format */

enum { USUAL_EXAMPLES = 4 };

struct difference_style {
    const char *labels[2]; /* of the two sides, such as "expected" and "got"; also keys in JSON */
    struct compare_rules rules;
    uint64_t most_records; /* that the command shows in detail */
    uint64_t most_values;  /* of each */
    bool json;
};

/* Sets the last three fields from those options. Without --max-differences, `most_records` stays as
 * it is. False after printing an error. */
bool load_difference_style(const struct arguments *arguments, struct difference_style *style);

/* Appends the record's id, or else the start of its body, and its target. */
void describe_record(const cop_record *record, struct buffer *out);

/* What a description has among its examples. */
struct shown_values {
    bool has_undefined;     /* on either side */
    bool has_approximation; /* on the second side */
};

/* Appends indented lines: the errors, or each group of like cases with examples and their inputs.
 */
struct shown_values describe_differences(const cop_record *const records[2],
                                         const struct difference_style *style, struct buffer *out);

/* Each adds the same as members of an open JSON object. */
void json_add_record_name(struct buffer *out, const cop_record *record);
void json_add_differences(struct buffer *out, const cop_record *const records[2],
                          const struct difference_style *style);

#endif
