#ifndef TESTS_LIMITS_SANITIZED_H
#define TESTS_LIMITS_SANITIZED_H

/* These sanitizers bring their own allocator, and reserve terabytes of address space. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { IS_SANITIZED = 1 };
#else
enum { IS_SANITIZED = 0 };
#endif

#endif
