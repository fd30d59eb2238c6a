#include "conform/selection.h"

#include <fnmatch.h>
#include <stdio.h>

bool id_pattern_next(const char **list, struct id_pattern *pattern) {
    if (!*list)
        return false;
    const char *const start = *list + strspn(*list, ", ");
    const char *const colon = start + strcspn(start, ":, ");
    *list = colon + strcspn(colon, ", ");
    *pattern = (struct id_pattern){.subject = "*", .variant = "*"};
    if (colon > start)
        snprintf(pattern->subject, sizeof pattern->subject, "%.*s", (int)(colon - start), start);
    if (*list - colon > 1)
        snprintf(pattern->variant, sizeof pattern->variant, "%.*s", (int)(*list - colon - 1),
                 colon + 1);
    return *list > start;
}

static bool fits(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

bool id_pattern_matches(const struct id_pattern *pattern, const struct opcode *op,
                        const char *variant) {
    if (variant && !fits(pattern->variant, variant))
        return false;
    if (!op)
        return fits(pattern->subject, KERNEL_SUBJECT);
    for (const struct opcode *row = opcode_first(op->mnemonic);
         row < opcode_first(op->mnemonic + 1U); row++)
        if (fits(pattern->subject, opcode_name(row)))
            return true;
    return false;
}

bool selection_has(const char *list, const struct opcode *op, const char *variant) {
    for (struct id_pattern pattern; id_pattern_next(&list, &pattern);)
        if (id_pattern_matches(&pattern, op, variant))
            return true;
    return false;
}
