/* cop decode's quick way through a long file: plain lines of whole instructions, on two threads. */
#ifndef CLI_DECODE_AHEAD_H
#define CLI_DECODE_AHEAD_H

#include "cli/codec_stream.h"

/* Decodes and takes off as many of the leading lines as it can, and returns how many. */
uint32_t decode_ahead(struct codec_stream *stream, struct text *lines);

#endif
