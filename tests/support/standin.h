/* Stand-ins for the HIP and HSA libraries, which run kernels on the model. Each function sets the
 * environment, and so governs both this process's runners and the commands that it starts. */
#ifndef TESTS_SUPPORT_STANDIN_H
#define TESTS_SUPPORT_STANDIN_H

#include "support/shell.h"

#define STANDIN_HIP BUILD_DIR "/tests/gpu/libstandin_hip.so"
#define STANDIN_HSA BUILD_DIR "/tests/gpu/libstandin_hsa.so"

/* Makes both backends see these GPUs, such as "gfx1100" or "gfx90a:xnack-,gfx1201". They are named
 * "Stand-in 0" and on. It also clears the failures, the traps and the counts. */
void standin_use(const char *gpus);

/* Makes each call of a runtime's function fail: `how` is a code, "abort", "exit" or "hang". */
void standin_fail(const char *function, const char *how);

/* Makes each kernel whose code holds this word misbehave; traps add up. A handy word is the
 * literal of 'v_mov_b32 v3, 0x12345678', or that of a 's_nop 77' (0xbf80004d). `how` is:
 *   "fault"    a memory fault, reported as the runtime does
 *   "illegal"  an illegal instruction, likewise
 *   "abort"    the runtime aborts
 *   "hang"     the kernel never ends
 *   "vanish"   it ends without storing anything
 *   "corrupt"  the first bit of its output is wrong
 *   "reject"   its module does not load
 * What faults or never ends on the model does so here too. */
void standin_trap(uint32_t word, const char *how);

/* Makes the GPUs execute instructions wrongly: each whose text has `from` in it runs as if that
 * were `to`, such as "v_min_f32" and "v_max_f32", or " clamp" and "". Faults add up. */
void standin_plant(const char *from, const char *to);

/* Counts the calls of a runtime's function since standin_use, in all processes. These events count
 * too: "start" of a runtime, "load" of a module, and "launch" (or "launch on 1", for a GPU). */
size_t standin_count(const char *what);

#endif
