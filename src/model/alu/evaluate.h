/* One lane of an arithmetic instruction, with its undefined and approximate bits. */
#ifndef MODEL_ALU_EVALUATE_H
#define MODEL_ALU_EVALUATE_H

#include "model/integer/integer.h"
#include "model/registers.h"

/* All of a source that is the same in every lane, before any modifier. */
static inline struct scalar read_uniform(struct model *model, const struct source *source) {
    if (source->operand.count)
        return read_scalar(model, source->operand);
    return (struct scalar){source->constant, source->cause ? UINT64_MAX : 0, source->cause};
}

struct scalar cut_element_slowly(const struct source *source, enum element element, unsigned half,
                                 struct scalar bits);

/* Applies a source's modifiers to its bits, and gives the element as `struct lane` wants it. */
static inline struct scalar cut_element(const struct source *source, enum element element,
                                        unsigned half, struct scalar bits) {
    return source->is_plain ? scalar_extend(bits, element_bits(element), element_is_signed(element))
                            : cut_element_slowly(source, element, half, bits);
}

/* The same for source `index` of a wave that is all defined. Its words then lie in `into`. */
void cut_wave(const struct source *source, enum element element, unsigned half,
              struct wave_operands *wave, size_t index, uint32_t into[2][MAX_LANES]);

/* One lane's part of the operands that are ELEMENT_WORDS. */
struct lane_words {
    uint32_t sources[MOST_SOURCES][MOST_OPERAND_WORDS];
    uint32_t result[MOST_OPERAND_WORDS];
};

/* Calls the row's function, and then omod and clamp. Doubts become causes. `words` may be NULL
 * unless an operand needs it. A source that does has bit 0 unknown if any of its bits is. */
struct tracked_outcome evaluate(struct model *model, const struct prepared_insn *prepared,
                                const struct operation *operation, const struct tracked_lane *lane,
                                struct lane_words *words);

/* NULL if the row has none, or if the instruction's modifiers rule it out. */
wave_function *quick_function_of(const struct prepared_insn *prepared);

#endif
