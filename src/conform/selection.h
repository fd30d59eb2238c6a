/* Lists of patterns that pick probes by their ids, as --only and --skip take them. A pattern is
 * SUBJECT or SUBJECT:VARIANT, such as "v_cvt_*" or "*:clamp". Commas or spaces part them. */
#ifndef CONFORM_SELECTION_H
#define CONFORM_SELECTION_H

#include "isa/opcode.h"

/* The subject of the probes that are about no one instruction. A NULL `op` stands for it. */
#define KERNEL_SUBJECT "kernel"

struct id_pattern {
    char subject[96];
    char variant[48]; /* "*" if none is given */
};

/* Takes the next pattern off a list, which may be NULL. A part too long for any name is cut. */
bool id_pattern_next(const char **list, struct id_pattern *pattern);

/* The instruction's name on any generation counts. A NULL variant asks about the subject alone. */
bool id_pattern_matches(const struct id_pattern *pattern, const struct opcode *op,
                        const char *variant);

/* Whether any pattern of the list matches. */
bool selection_has(const char *list, const struct opcode *op, const char *variant);

#endif
