/* Sharing work among threads, and putting their results in order. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/util.h"

#include <pthread.h>
#include <stdatomic.h>

/* The cores that this process may use, as taskset or a batch system allows. */
size_t parallel_cores(void);

/* Calls `work` for the workers 0 to count - 1, each on a thread of its own, and waits for them all.
 * Worker 0 runs on the caller's thread. The others are left out if the system has no thread to
 * give, so workers must take their tasks from a common store, such as an atomic counter. */
void parallel_run(size_t count, void (*work)(void *context, size_t worker), void *context);

/* Lets the workers finish their tasks in the order of the tasks' numbers, counted from 0. */
struct turns {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t current;
    atomic_bool have_ended;
};

#define TURNS_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER}

/* Waits until all earlier turns are passed on. False once the turns have ended. */
bool turns_await(struct turns *turns, uint64_t turn);
void turns_pass(struct turns *turns);

/* Sends every waiting worker away. True for the first caller only. */
bool turns_end(struct turns *turns);

#endif
