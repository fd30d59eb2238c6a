/* What the fuzz targets share: choices drawn from the input, and properties that several check. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "isa/insn.h"

#include <cop/code.h>
#include <cop/run.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Says what failed and aborts, so that libFuzzer keeps the input. */
PRINTF_LIKE(3, 4) _Noreturn void property_failed(const char *file, int line, const char *format,
                                                 ...);
#define require(holds, ...) ((holds) ? (void)0 : property_failed(__FILE__, __LINE__, __VA_ARGS__))

/* The part of the input that is not yet used. Past its end, every choice is 0. */
struct choices {
    const uint8_t *data;
    size_t size;
};

uint64_t choose_bytes(struct choices *choices, unsigned count);
uint32_t choose_below(struct choices *choices, uint32_t bound);
#define choose_from(choices, array) (array)[choose_below(choices, COUNT_OF(array))]

/* Takes one byte. The target is never a generic one. */
struct isa choose_isa(struct choices *choices);

/* Any row that the target has. */
const struct opcode *choose_opcode(struct choices *choices, const struct target *target);

/* An instance in any of the row's encodings, with a few bits changed as long as it stays that
 * instruction. False if the wave size rules the encoding out. */
bool choose_insn(struct choices *choices, struct isa isa, const struct opcode *op,
                 struct insn *insn);

static inline struct text remaining_text(struct choices choices) {
    return (struct text){(const char *)choices.data, choices.size};
}

/* A copy to free that ends with `last`, in a block of its own, so that ASan sees any read past it.
 */
char *copy_ending_in(struct text text, char last);

bool same_bytes(const struct buffer *a, const struct buffer *b);
cop_codec *open_codec(struct isa isa);
cop_runner *open_model(void);

/* The record's JSON, which lasts until the record is next filled or formatted. */
const char *record_json(cop_record *record);

/* A message has a text, and prints on one line. */
void require_readable(const cop_message *message);

/* An error is a readable refusal. */
void require_refusal(const cop_message *error);

/* Decoding the words and encoding that text gives the same words. */
void require_round_trip(struct isa isa, const uint32_t *words, size_t count);

#endif
