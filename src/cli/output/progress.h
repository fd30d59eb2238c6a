/* A progress bar on standard error, where that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/util.h"

struct progress {
    bool is_wanted;
    bool is_drawn;
    uint64_t done_before; /* which does not count towards the rate */
    uint64_t total;
    double started;
    double next_drawing;
};

struct progress progress_start(bool is_wanted, uint64_t done, uint64_t total);
void progress_show(struct progress *progress, uint64_t done);
void progress_erase(struct progress *progress);

#endif
