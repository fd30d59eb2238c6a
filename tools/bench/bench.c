/* Times cop beside its peers. tools/bench/run.sh builds and starts it. */
#include "jobs.h"
#include "timing.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct job {
    const char *name;
    void (*time)(void);
} jobs[] = {
#define JOB(name) {#name, time_##name},
#include "jobs.def"
};

static const struct job *job_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (strcmp(jobs[i].name, name) == 0)
            return &jobs[i];
    return NULL;
}

/* Each job has a process of its own, since a child's peak memory starts at its parent's. */
static bool run_job(const struct job *job) {
    int status = -1;
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        job->time();
        _exit(0);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int count, char **words) {
    bool ok = true;
    for (int i = 1; i < count; i++) {
        if (job_named(words[i]))
            continue;
        fprintf(stderr, "there is no job '%s'; the jobs are:", words[i]);
        for (size_t j = 0; j < COUNT_OF(jobs); j++)
            fprintf(stderr, " %s", jobs[j].name);
        fputc('\n', stderr);
        return 2;
    }
    print_heading();
    for (size_t i = 0; i < (count > 1 ? (size_t)count - 1 : COUNT_OF(jobs)); i++)
        ok &= run_job(count > 1 ? job_named(words[i + 1]) : &jobs[i]);
    return ok ? 0 : 1;
}
