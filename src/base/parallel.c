#include "base/parallel.h"

#include "base/input_limits.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* The usual 8 MiB a thread would count against ulimit -v. */
#define STACK_SIZE (2 * MIB)

struct helper {
    pthread_t thread;
    void (*work)(void *context, size_t worker);
    void *context;
    size_t worker;
};

size_t parallel_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
    return (size_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1); /* more than a cpu_set_t holds */
}

static void *run_helper(void *argument) {
    const struct helper *const helper = argument;
    helper->work(helper->context, helper->worker);
    return NULL;
}

void parallel_run(size_t count, void (*work)(void *context, size_t worker), void *context) {
    struct helper *const helpers = count > 1 ? calloc(count - 1, sizeof *helpers) : NULL;
    pthread_attr_t attributes;
    size_t started = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (; helpers && started < count - 1; started++) {
        struct helper *const helper = &helpers[started];
        *helper = (struct helper){.work = work, .context = context, .worker = started + 1};
        if (pthread_create(&helper->thread, &attributes, run_helper, helper) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    work(context, 0);
    while (started)
        pthread_join(helpers[--started].thread, NULL);
    free(helpers);
}

bool turns_await(struct turns *turns, uint64_t turn) {
    pthread_mutex_lock(&turns->lock);
    while (turns->current != turn && !turns->have_ended)
        pthread_cond_wait(&turns->changed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
    return !turns->have_ended;
}

void turns_pass(struct turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->current++;
    pthread_mutex_unlock(&turns->lock);
    pthread_cond_broadcast(&turns->changed);
}

bool turns_end(struct turns *turns) {
    pthread_mutex_lock(&turns->lock);
    const bool had_ended = atomic_exchange(&turns->have_ended, true);
    pthread_mutex_unlock(&turns->lock);
    pthread_cond_broadcast(&turns->changed);
    return !had_ended;
}
