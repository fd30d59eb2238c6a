/* Whether a file has code for the GPUs of this machine. */
#ifndef INSPECT_LOCAL_GPUS_H
#define INSPECT_LOCAL_GPUS_H

#include "backend/backend.h"
#include "inspect/findings.h"

struct local_gpus {
    size_t count; /* 0 without a runtime or a GPU */
    struct device devices[MAX_DEVICES];
    bool is_served; /* by one of the objects seen so far */
    bool any_seen;
    struct target_id last_seen;
};

void local_gpus_find(struct local_gpus *gpus);
void local_gpus_see(struct local_gpus *gpus, const struct target_id *target);

/* Adds a fault if there are GPUs, and none can load any of the objects. */
void local_gpus_conclude(const struct local_gpus *gpus, size_t members, struct findings *findings);

#endif
