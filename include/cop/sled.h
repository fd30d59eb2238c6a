/* Named sleds for your own HIP and OpenCL C kernels: compile once, then put any number of bodies in
 * with 'cop patch --in FILE --sled NAME'. This header needs no other, and no library.
 *
 * `name` is an identifier, and `words` the room, in 32-bit words; a DS instruction takes two. A
 * sled must end up in the kernel itself, so a function that holds one must be inlined. Compile
 * with -O1 or more: at -O0 the sled is lost. `words` must be a literal, or a macro for one, since
 * the assembler reads it as text. */
#ifndef COP_SLED_H
#define COP_SLED_H

#ifdef __AMDGCN__

/* The compiler cannot see what a body leaves in flight. */
#if defined(__GFX12__)
#define COP_SLED_WAIT_ "s_wait_dscnt 0"
#else
#define COP_SLED_WAIT_ "s_waitcnt lgkmcnt(0)"
#endif

/* A local symbol holds the name and the size. %= keeps apart the copies that unrolling makes. */
#define COP_SLED_TEXT_(name, words)                                                                \
    "cop.sled." #name ".%=:\n"                                                                     \
    ".rept " #words "\n"                                                                           \
    "s_nop 0\n"                                                                                    \
    ".endr\n"                                                                                      \
    ".size cop.sled." #name ".%=, 4 * (" #words ")\n" COP_SLED_WAIT_

/* Leaves a sled, and after it a wait for LDS. The compiler keeps its own values in registers across
 * it, so a body should write only those above the kernel's count. */
#define COP_SLED(name, words) __asm__ volatile(COP_SLED_TEXT_(name, words) : : : "memory")

/* The same, with 32-bit values in the registers that a probe has them in: `address` in v1, `data`
 * in v4, and the variable `result` in v10, which keeps its value if the body leaves it alone. The
 * body may also write v8 and v9. */
#define COP_SLED_IO(name, words, result, address, data)                                            \
    __asm__ volatile(COP_SLED_TEXT_(name, words)                                                   \
                     : "+&{v10}"(result)                                                           \
                     : "{v1}"(address), "{v4}"(data)                                               \
                     : "v8", "v9", "memory")

#else /* HIP compiles a kernel's source for the host too. */

#define COP_SLED(name, words) ((void)0)
#define COP_SLED_IO(name, words, result, address, data)                                            \
    ((void)(result), (void)(address), (void)(data))

#endif
#endif
