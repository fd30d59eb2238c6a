#include "backend/gpu/process.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_OWN_DESCRIPTOR = 3, SIGNAL_EXIT = 128 };
enum end { PARENT_SOCKET, CHILD_SOCKET, CHILD_LIFELINE, PARENT_LIFELINE, LOG, END_COUNT };

static void exit_on_signal(int number) {
    _exit(SIGNAL_EXIT + number);
}

static void exit_at_once(void) {
    _exit(EXIT_FAILURE);
}

/* A core limit of 0 does not stop a dump that is piped to a program, but a handler does. */
static void reset_signals(void) {
    static const int dumping[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    struct sigaction action;
    sigset_t none;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(dumping); i++)
        signal(dumping[i], exit_on_signal);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void close_between(int first, int last) {
    if (first > last || syscall(SYS_close_range, first, last, 0) == 0)
        return;
    for (long i = first, end = MIN(sysconf(_SC_OPEN_MAX) - 1, last); i <= end; i++)
        close((int)i); /* before Linux 5.9 */
}

/* PR_SET_PDEATHSIG would fire when the thread that forked ends. A pipe follows the whole process.
 */
static bool hold_lifeline(int lifeline) {
    struct pollfd cut = {.fd = lifeline, .events = POLLIN};
    return fcntl(lifeline, F_SETOWN, getpid()) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0 &&
           fcntl(lifeline, F_SETFL, O_ASYNC) == 0 && poll(&cut, 1, 0) == 0;
}

static bool become_child(const int *ends) {
    const int low = MIN(ends[CHILD_SOCKET], ends[CHILD_LIFELINE]);
    const int high = MAX(ends[CHILD_SOCKET], ends[CHILD_LIFELINE]);
    for (int standard = 0; standard < FIRST_OWN_DESCRIPTOR; standard++)
        dup2(ends[LOG], standard);
    close_between(FIRST_OWN_DESCRIPTOR, low - 1);
    close_between(low + 1, high - 1);
    close_between(high + 1, INT32_MAX);
    __fpurge(stdout);
    reset_signals();
    /* Should a runtime call exit, the program's own handlers must not run here. */
    return atexit(exit_at_once) == 0 && hold_lifeline(ends[CHILD_LIFELINE]);
}

/* In a program whose standard streams are closed, new descriptors would take their places. */
static bool open_ends(int *ends) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, &ends[PARENT_SOCKET]) != 0 ||
        pipe2(&ends[CHILD_LIFELINE], O_CLOEXEC) != 0 ||
        (ends[LOG] = memfd_create("cop-worker", MFD_CLOEXEC)) < 0)
        return false;
    for (enum end end = 0; end < END_COUNT; end++) {
        const int old = ends[end];
        if (old >= FIRST_OWN_DESCRIPTOR)
            continue;
        ends[end] = fcntl(old, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
        close(old);
        if (ends[end] < 0)
            return false;
    }
    return fcntl(ends[LOG], F_SETFL, O_APPEND) == 0;
}

bool process_start(struct process *process, void (*serve)(int socket, const void *context),
                   const void *context, cop_message *error) {
    int ends[END_COUNT] = {-1, -1, -1, -1, -1};
    sigset_t all;
    sigset_t before;
    sigfillset(&all); /* so that none of the program's handlers runs in the child */
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t id = open_ends(ends) ? fork() : -1;
    const int reason = errno;
    if (id == 0) {
        if (become_child(ends))
            serve(ends[CHILD_SOCKET], context);
        _exit(EXIT_SUCCESS);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (enum end end = 0; end < END_COUNT; end++)
        if (ends[end] >= 0 && (id < 0 || end == CHILD_SOCKET || end == CHILD_LIFELINE))
            close(ends[end]);
    *process = (struct process){MAX(id, 0), ends[PARENT_SOCKET], ends[PARENT_LIFELINE], ends[LOG]};
    return id > 0 || fail(error, COP_UNAVAILABLE,
                          "cannot start a process for the GPU runtime: %s\nraise the limits on "
                          "processes, open files and memory",
                          strerror(reason));
}

/* It counts in slices, so that the time spent stopped by Ctrl-Z is not held against a probe. */
static bool await(int socket, short events, double seconds) {
    while (seconds > 0) {
        const double slice = MIN(seconds, MIN(MAX(seconds / 4, 0.01), 60));
        const double start = seconds_now();
        struct pollfd wanted = {.fd = socket, .events = events};
        if (poll(&wanted, 1, (int)(slice * 1000) + 1) > 0)
            return true;
        const double passed = seconds_now() - start;
        seconds -= MIN(passed, slice);
    }
    return false;
}

/* Only a send has `from`. */
static enum transfer transfer(int socket, const char *from, char *to, size_t size, double seconds) {
    for (size_t at = 0; at < size;) {
        const ssize_t moved = from ? send(socket, from + at, size - at, MSG_DONTWAIT | MSG_NOSIGNAL)
                                   : recv(socket, to + at, size - at, MSG_DONTWAIT);
        if (moved > 0)
            at += (size_t)moved;
        else if (moved == 0 || (errno != EAGAIN && errno != EINTR))
            return TRANSFER_BROKEN;
        else if (!await(socket, from ? POLLOUT : POLLIN, seconds))
            return TRANSFER_LATE;
    }
    return TRANSFER_DONE;
}

enum transfer socket_send(int socket, const void *bytes, size_t size, double seconds) {
    return transfer(socket, bytes, NULL, size, seconds);
}

enum transfer socket_receive(int socket, void *bytes, size_t size, double seconds) {
    return transfer(socket, NULL, bytes, size, seconds);
}

bool process_has_ended(const struct process *process) {
    return !process->id ||
           poll(&(struct pollfd){.fd = process->socket, .events = POLLIN}, 1, 0) > 0;
}

void process_clear_log(const struct process *process) {
    while (ftruncate(process->log, 0) != 0 && errno == EINTR)
        continue;
}

static void read_last_line(int log, char *line, size_t size) {
    char tail[1024];
    const off_t end = lseek(log, 0, SEEK_END);
    const ssize_t length = pread(log, tail, sizeof tail, MAX(end - (off_t)sizeof tail, 0));
    struct text rest = {tail, (size_t)MAX(length, 0)};
    for (struct text found; text_next_line(&rest, &found);)
        if (text_trim(found).length)
            snprintf(line, size, "%.*s", (int)found.length, found.start);
}

/* A child that is stuck in the GPU's driver may never end, so the wait has a limit. */
static int reap(pid_t id) {
    enum { FIRST_PAUSE_US = 50, LONGEST_PAUSE_US = 5000, PATIENCE_US = 10000000 };
    int status = 0;
    for (unsigned pause = FIRST_PAUSE_US, waited = 0;
         waitpid(id, &status, WNOHANG) == 0 && waited < PATIENCE_US;
         waited += pause, pause = MIN(2 * pause, LONGEST_PAUSE_US)) {
        kill(id, SIGKILL); /* only now is it known that the id is still the child's */
        usleep(pause);
    }
    return WIFSIGNALED(status) ? WTERMSIG(status) : MAX(WEXITSTATUS(status) - SIGNAL_EXIT, 0);
}

struct ending process_stop(struct process *process) {
    struct ending ending = {0};
    if (!process->id)
        return ending;
    ending.signal = reap(process->id);
    read_last_line(process->log, ending.last_words, sizeof ending.last_words);
    close(process->socket);
    close(process->lifeline);
    close(process->log);
    process->id = 0;
    return ending;
}
