/* Text with places such as @NAME@. */
#ifndef SWEEP_TEMPLATE_H
#define SWEEP_TEMPLATE_H

#include "base/message.h"
#include "base/text.h"

enum { LIMIT_VARIABLES = 32 };

struct text_template {
    struct buffer pieces;
    uint32_t uses;              /* a bit for each variable */
    uint32_t uses_within_lines; /* those that somewhere share their line with more than a comment */
    bool is_one_place;          /* the text has nothing else but blanks and line ends */
};

/* The length of the name that starts the text; 0 if there is none. */
size_t name_length(struct text text);

bool has_places(struct text text);

/* The text must outlast the template. A place that is none of `names` is an error, with its line
 * and column. */
bool template_parse(struct text_template *template, struct text text, const struct text *names,
                    size_t count, cop_message *error);

/* Replaces the content of `out`. */
void template_fill(const struct text_template *template, const struct text *values,
                   struct buffer *out);

uint64_t template_hash(const struct text_template *template, uint64_t hash);

#endif
