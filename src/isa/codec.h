/* What cop's own commands may ask of a codec beyond the public interface. */
#ifndef ISA_CODEC_H
#define ISA_CODEC_H

#include "isa/insn.h"

#include <cop/code.h>

struct isa codec_isa(const cop_codec *codec);

/* A new codec for the same target and wave size; NULL without memory. */
cop_codec *codec_open_alike(const cop_codec *codec);

/* Encodes a line that gives the same words wherever it stands, and returns how many. For one with a
 * name, a label, an open comment, a warning or an error, it returns NOT_ALONE. */
#define NOT_ALONE SIZE_MAX
size_t codec_encode_alone(cop_codec *codec, struct text line, const uint32_t **words);

/* Moves on over such lines, which another codec has encoded. False if this one must see them, since
 * something is open, a branch waits, or a name hides a register or may be a macro's. Its words must
 * all be taken. */
bool codec_skip(cop_codec *codec, uint32_t lines, uint64_t words);

#endif
