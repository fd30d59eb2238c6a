/* A child process that answers over a socket. It cannot outlive its parent, leaves no core file,
 * prints nothing, and shares no descriptor or signal handler with the program that started it. */
#ifndef BACKEND_GPU_PROCESS_H
#define BACKEND_GPU_PROCESS_H

#include "base/message.h"

#include <sys/types.h>

struct process {
    pid_t id; /* 0 if there is none */
    int socket;
    int lifeline; /* when this closes, the kernel kills the child */
    int log;      /* its standard output and error */
};

/* The child calls `serve`, and ends when that returns. */
bool process_start(struct process *process, void (*serve)(int socket, const void *context),
                   const void *context, cop_message *error);

enum transfer { TRANSFER_DONE, TRANSFER_BROKEN, TRANSFER_LATE };

/* Each moves all the bytes, unless the other side is gone or stays still for `seconds`. */
enum transfer socket_send(int socket, const void *bytes, size_t size, double seconds);
enum transfer socket_receive(int socket, void *bytes, size_t size, double seconds);

/* How a child ended. */
struct ending {
    int signal; /* 0 if it exited, or if the program ignores SIGCHLD */
    char last_words[200];
};

/* For a child that has nothing to send: whether it has ended. */
bool process_has_ended(const struct process *process);

/* Forgets what the child has printed. */
void process_clear_log(const struct process *process);

/* Ends the child, if it has not ended, and releases everything. */
struct ending process_stop(struct process *process);

#endif
