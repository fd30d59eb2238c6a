/* Blob + body + settings = code object. */
#ifndef PROBE_PATCHER_H
#define PROBE_PATCHER_H

#include "probe/wrapper.h"

#include <cop/patch.h>

struct cop_patcher {
    struct buffer templates; /* the blobs opened so far */
    struct body body;        /* of the last patch, with its warnings */
    struct wrapper wrapper;
    struct buffer object;
    struct program program;
    struct settings settings; /* the last patch's, with the defaults filled in */
};

void patcher_release(cop_patcher *patcher);

static inline struct messages *patcher_warnings(cop_patcher *patcher) {
    return &patcher->body.assembler.warnings;
}

/* As cop_patch. The result is in the patcher's `program`. */
bool patcher_patch(cop_patcher *patcher, const cop_probe *probe, cop_message *error);

/* The same for a kernel that only cop runs. With many rows, it stores just the results that the
 * record will show, since moving all sixteen would take most of the time. */
bool patcher_patch_to_run(cop_patcher *patcher, const cop_probe *probe, cop_message *error);

/* Carries out the setting "edge-rows", if it is given: replaces the rows, and takes it back. */
bool patcher_make_edge_rows(cop_patcher *patcher, cop_probe *probe, cop_message *error);

/* How many results a record shows. `body` is NULL for a kernel that cop did not make. */
uint32_t shown_columns(const cop_probe *probe, const struct body *body);

/* False only if the body surely leaves all vector results as they start, and nothing else is asked.
 */
bool writes_a_result(const cop_probe *probe, const struct body *body);

/* Assembles and checks the probe's body, for a sled of `capacity` words, without patching. */
bool patcher_check_body(cop_patcher *patcher, const cop_probe *probe, size_t capacity,
                        cop_message *error);

/* Then checks what depends on the rows, and puts the warnings in order. */
bool patcher_conclude(cop_patcher *patcher, const struct program *program, const cop_probe *probe,
                      cop_message *error);

#endif
