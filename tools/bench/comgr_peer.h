/* AMD's in-process assembler and linker, as a peer. */
#ifndef BENCH_COMGR_PEER_H
#define BENCH_COMGR_PEER_H

#include "timing.h"

/* Times building a code object from assembly in memory, for gfx1030 since Debian's comgr is older
 * than gfx1100. It loads all of LLVM, which every
 * later child process would count in its peak memory. */
struct timing time_comgr(const char *source);

#endif
