/* Makes a probe's code object from its target's blob, its body and its settings. */
#ifndef PROBE_PATCHER_H
#define PROBE_PATCHER_H

#include "probe/wrapper.h"

#include <cop/patch.h>

struct cop_patcher {
    struct buffer blobs; /* those opened so far */
    struct body body;    /* of the last patch, with its warnings */
    struct wrapper wrapper;
    struct wrapper_plan last_lean_plan;
    uint64_t like_probes; /* that have had that plan, one after another */
    struct buffer object;
    struct program program;
    struct settings settings; /* the last patch's, with the defaults filled in */
};

void patcher_release(cop_patcher *patcher);

static inline struct messages *patcher_warnings(cop_patcher *patcher) {
    return &patcher->body.assembler.warnings;
}

/* A kernel that only cop runs need not keep to the convention's sizes of rows. */
enum purpose { FOR_ANY_RUNNER, FOR_A_GPU, FOR_THE_MODEL };

/* As cop_patch. The result is in the patcher's `program`. */
bool patcher_patch_for(cop_patcher *patcher, const cop_probe *probe, enum purpose purpose,
                       cop_message *error);

static inline bool patcher_patch(cop_patcher *patcher, const cop_probe *probe, cop_message *error) {
    return patcher_patch_for(patcher, probe, FOR_ANY_RUNNER, error);
}

/* If "edge-rows" is set, makes the rows and clears the option. */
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
