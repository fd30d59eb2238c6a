#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#define JOB(name) void time_##name(void);
#include "jobs.def"
#undef JOB

#endif
