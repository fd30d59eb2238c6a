/* AMD's in-process assembler and linker, as a peer. */
#ifndef BENCH_COMGR_PEER_H
#define BENCH_COMGR_PEER_H

#include "timing.h"

/* Times building a code object from peer.s, in memory. It loads all of LLVM, which every later
 * child process would count in its peak memory. */
struct timing time_comgr(void);

#endif
