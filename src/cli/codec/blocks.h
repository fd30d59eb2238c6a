/* Takes the file of cop encode or cop decode through several threads. Each reads a block, converts
 * what it can on its own, and at its turn writes that and feeds the stream the rest. */
#ifndef CLI_CODEC_BLOCKS_H
#define CLI_CODEC_BLOCKS_H

#include "cli/codec/stream.h"

/* Feeds all lines, and ends the text. Faults are reported, and noted in the stream. */
void codec_blocks_feed(struct codec_stream *stream, const char *path, struct codec_steps steps);

#endif
