/* The worker process as a guest in a program: threads, signals, descriptors and orphans. */
#include "gpu/support.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static const char *run_three(cop_runner *runner) {
    struct numbered set = numbered_new(3);
    numbered_run(&set, runner);
    return numbered_finish(&set);
}

Test(gpu_worker, it_leaves_no_descriptor_or_child_and_holds_none_of_ours) {
    int ends[2];
    char byte;
    standin_use("gfx1100");
    standin_trap(FIRST_NUMBER + 1, "abort");
    const int before = open_descriptors();
    cr_assert_eq(pipe2(ends, O_NONBLOCK), 0);
    cop_runner *const runner = open_gpu("hip", 0);
    close(ends[1]);
    cr_assert_eq(read(ends[0], &byte, 1), 0, "the worker holds the pipe open");
    close(ends[0]);
    cr_assert_str_eq(run_three(runner), format_text("1:%d ", COP_FAULT));
    cop_runner_close(runner);
    cr_assert_eq(open_descriptors(), before);
    cr_assert(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

Test(gpu_worker, the_program_may_ignore_sigchld) {
    standin_use("gfx1100");
    standin_trap(FIRST_NUMBER + 1, "abort");
    signal(SIGCHLD, SIG_IGN);
    cop_runner *const runner = open_gpu("hsa", 0);
    cr_assert_str_eq(run_three(runner), format_text("1:%d ", COP_FAULT));
    cop_runner_close(runner);
    cr_assert(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}

static pid_t only_child(void) {
    const pid_t child = (pid_t)strtol(
        sh_ok("grep -l '^PPid:.%d$' /proc/[0-9]*/status 2>/dev/null | cut -d/ -f3 | while read -r "
              "id; do [ /proc/$id/exe -ef /proc/%d/exe ] && echo $id; done; true",
              getpid(), getpid()),
        NULL, 10);
    cr_assert_gt(child, 0);
    return child;
}

Test(gpu_worker, one_that_was_killed_while_idle_costs_no_result_and_no_sigpipe) {
    standin_use("gfx1100");
    signal(SIGPIPE, SIG_DFL);
    cop_runner *const runner = open_gpu("hsa", 0);
    for (size_t count = 1; count <= 3; count++) {
        const pid_t worker = only_child();
        siginfo_t unused;
        cr_assert(kill(worker, SIGKILL) == 0 && !waitid(P_PID, worker, &unused, WEXITED | WNOWAIT));
        struct numbered set = numbered_new(count);
        numbered_run(&set, runner);
        cr_assert_str_eq(numbered_finish(&set), "");
    }
    cop_runner_close(runner);
}

Test(gpu_worker, an_interruption_blames_no_probe_and_ends_the_batch) {
    standin_use("gfx1100");
    standin_trap(FIRST_NUMBER, "hang");
    signal(SIGTERM, SIG_DFL);
    cop_runner *const runner = open_gpu("hsa", 60);
    sh_ok("timeout 60 sh -c 'until grep -q ^launch .standin; do sleep 0.02; done; kill %d' &",
          only_child());
    cr_assert_str_eq(run_three(runner), format_text("0:%1$d 1:%1$d 2:%1$d ", COP_UNAVAILABLE));
    unsetenv("STANDIN_TRAPS");
    cr_assert_str_eq(run_three(runner), "");
    cop_runner_close(runner);
}

struct guest {
    pthread_t thread;
    cop_runner *runner;
    struct numbered set;
};

static void *open_and_run(void *argument) {
    struct guest *const guest = argument;
    const cop_run_options options = {.size = sizeof options, .backend = "hip"};
    cop_message error;
    if (cop_runner_open(&options, &guest->runner, &error) == COP_OK)
        numbered_run(&guest->set, guest->runner);
    return NULL;
}

Test(gpu_worker, it_serves_threads_and_outlives_the_one_that_started_it) {
    static struct guest guests[4];
    standin_use("gfx1100");
    standin_trap(FIRST_NUMBER + 5, "abort");
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        guests[i].set = numbered_new(8);
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        cr_assert_eq(pthread_create(&guests[i].thread, NULL, open_and_run, &guests[i]), 0);
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        pthread_join(guests[i].thread, NULL);
    const size_t starts = standin_count("start");
    for (size_t i = 0; i < COUNT_OF(guests); i++) {
        cr_assert_str_eq(numbered_finish(&guests[i].set), format_text("5:%d ", COP_FAULT));
        cr_assert_str_eq(run_three(guests[i].runner), "");
        cop_runner_close(guests[i].runner);
    }
    cr_assert_eq(standin_count("start"), starts);
}

Test(gpu_worker, it_dies_with_the_program_even_in_a_hang) {
    static const char *const signals[] = {"INT", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        standin_use("gfx1100");
        standin_trap(TRAP_WORD, "hang");
        sh_ok(
            "set -m; cop patch " TRAPPED " --timeout 600 & cop=$!\n"
            "until grep -q '^launch' .standin; do kill -0 $cop || exit 1; sleep 0.02; done\n"
            "worker=$(grep -l \"^PPid:.$cop$\" /proc/[0-9]*/status 2>/dev/null); "
            "[ -n \"$worker\" ] || exit 2\n"
            "kill -%s $cop\n"
            "for i in {1..1000}; do grep -qs '^State:.[^ZX]' $worker || exit 0; sleep 0.02; done\n"
            "exit 3",
            signals[i]);
    }
}

Test(gpu_worker, closed_standard_streams_do_not_become_its_socket) {
    standin_use("gfx1100");
    assert_contains(sh_ok("cop patch " TRAPPED " <&- 2>&-"), "12345678");
}

Test(gpu_worker, a_program_that_has_started_rocm_itself_is_told) {
    const cop_run_options options = {.size = sizeof options, .backend = "hsa"};
    unsigned (*start)(void);
    cop_runner *runner;
    cop_message error;
    standin_use("gfx1100");
    void *const library = dlopen(STANDIN_HSA, RTLD_NOW);
    cr_assert_not_null(library);
    cop_runner_close(open_gpu("hsa", 0)); /* loading it does no harm */
    *(void **)&start = dlsym(library, "hsa_init");
    setenv("HSA_HOTSWAP_DISABLE", "1", true);
    cr_assert_eq(start(), 0);
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_UNAVAILABLE);
    assert_contains(error.text, "has started ROCm itself");
}
