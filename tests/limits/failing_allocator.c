/* Preloaded into a program, this fails the allocations from FIRST_FAILURE to LAST_FAILURE, counted
 * from 1. At exit it writes the number of allocations, and of blocks not freed, to .allocations. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* glibc frees its own blocks for memory checkers. */
void free_libc_blocks(void) __asm__("__libc_freeres");

static atomic_long allocations, blocks;
static long first_failure, last_failure;
static pid_t program;

/* The allocator behind this one. dlsym cannot find it, since that allocates too. */
#ifdef SANITIZED
#define BEHIND(name) __asm__("__interceptor_" #name) __attribute__((weak))
#else
#define BEHIND(name) __asm__("__libc_" #name)
#endif
void *next_malloc(size_t size) BEHIND(malloc);
void *next_calloc(size_t count, size_t size) BEHIND(calloc);
void *next_memalign(size_t alignment, size_t size) BEHIND(memalign);
void *next_realloc(void *block, size_t size) BEHIND(realloc);
void next_free(void *block) BEHIND(free);

static long number_in(const char *variable) {
    const char *const text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    first_failure = number_in("FIRST_FAILURE");
    last_failure = number_in("LAST_FAILURE");
    program = getpid();
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void finish(void) {
    char text[64];
    if (getpid() != program)
        return;
    const long made = allocations;
#ifndef SANITIZED
    free_libc_blocks();
#endif
    const int length = snprintf(text, sizeof text, "%ld %ld", made, (long)blocks);
    const int descriptor = open(".allocations", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (write(descriptor, text, length) != length)
        abort();
}

static bool fails(void) {
#ifdef SANITIZED
    if (gettid() != program) /* the sanitizer aborts if it cannot allocate as a thread starts */
        return false;
#endif
    const long number = program ? ++allocations : -1;
    if (number < first_failure || number > last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block) {
    blocks += block != NULL;
    return block;
}

void *malloc(size_t size) {
    return fails() ? NULL : counted(next_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(next_calloc(count, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : counted(next_memalign(alignment, size));
}

void *realloc(void *block, size_t size) {
    if (fails())
        return NULL;
    void *const moved = next_realloc(block, size);
    return block ? moved : counted(moved);
}

void free(void *block) {
    if (!block)
        return;
    blocks--;
    next_free(block);
}
