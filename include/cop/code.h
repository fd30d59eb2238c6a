/* Encoding and decoding instructions, exactly as LLVM 22 does. */
#ifndef COP_CODE_H
#define COP_CODE_H

#include <cop/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An assembler and disassembler for one target. One thread may use it at a time. */
typedef struct cop_codec cop_codec;

/* Opens a codec for a target such as "gfx1100" or "gfx11-generic". `wave` gives lane masks their
 * width: 32, 64, or 0 for the target's default. */
cop_status cop_codec_open(const char *target, unsigned wave, cop_codec **codec, cop_message *error);

/* Frees the codec. NULL is allowed. */
void cop_codec_close(cop_codec *codec);

/* Encodes the next line of a text: `length` bytes, followed in memory by a line end or NUL. A bad
 * line adds no words, and later lines still work. */
cop_status cop_encode_line(cop_codec *codec, const char *line, size_t length, cop_message *error);

/* Ends the text. Reports one thing a call that was left open, such as a missing label: call it
 * until it returns COP_OK, then take the remaining words. The next line starts a new text. */
cop_status cop_encode_end(cop_codec *codec, cop_message *error);

/* Takes the next encoded instruction: points `*words` at it and returns the number of words. Those
 * last until the next line. Returns 0 when none is ready; a branch waits for its label. */
size_t cop_encode_next(cop_codec *codec, const uint32_t **words);

/* Returns the last line's warning, or NULL. It lasts until the next line. */
const cop_message *cop_encode_warning(const cop_codec *codec);

/* Returns the unterminated line that the last error or warning is about, and sets `*length`. */
const char *cop_encode_source(const cop_codec *codec, size_t *length);

/* Encodes a whole text of `length` bytes, followed in memory by a NUL, up to its first error. It
 * sets `*count` to the words that the text makes, and writes as many of them as `capacity` holds.
 * On success, `message` has the first warning, or else no text. Lines from cop_encode_line that
 * cop_encode_end has not ended are the start of this text. */
cop_status cop_encode_text(cop_codec *codec, const char *text, size_t length, uint32_t *words,
                           size_t capacity, size_t *count, cop_message *message);

/* Decodes the instruction at the start of `count` words, of which there must be at least one, and
 * returns how many it took. `*text` lasts until the next call; what cop does not know, or what is
 * cut short, reads ".long 0x...". Encoding the text gives the same words. */
size_t cop_decode(cop_codec *codec, const uint32_t *words, size_t count, const char **text);

/* Holds the line of any instruction. */
#define COP_LINE_SIZE 1024

/* Decodes instructions into `text`, a line each, while COP_LINE_SIZE of its `capacity` bytes are
 * left. It terminates the text, sets `*length`, and returns how many words it took. */
size_t cop_decode_text(cop_codec *codec, const uint32_t *words, size_t count, char *text,
                       size_t capacity, size_t *length);

/* Returns the length in words of the instruction that starts there, whether or not cop knows it.
 * That is more than `count` if it is cut short. */
size_t cop_decode_length(const cop_codec *codec, const uint32_t *words, size_t count);

#ifdef __cplusplus
}
#endif
#endif
