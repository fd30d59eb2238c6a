/* What cop's own commands may ask of a codec beyond the public interface. */
#ifndef ISA_CODEC_H
#define ISA_CODEC_H

#include <cop/code.h>

/* As cop_decode, but straight into INSN_TEXT_SIZE bytes at `out`, unterminated. Returns the end. */
char *codec_print(cop_codec *codec, const uint32_t *words, size_t count, char *out,
                  unsigned *taken);

#endif
