#include "model/alu/evaluate.h"

#include "model/alu/some_nan.h"
#include "model/flatten.h"
#include "model/float/float.h"

static const struct function_entry {
    lane_function *exact;
    tracking_function *tracking;
    wave_function *quick;
    uint8_t moved;
} functions[] = {
    {0},
#define FUNCTION(name) {name},
#define QUICK_FUNCTION(name) {name, NULL, name##_quickly},
#define MOVING_FUNCTION(name, moved) {name, NULL, NULL, moved},
#define TRACKING_FUNCTION(name) {NULL, name},
#define QUICK_TRACKING_FUNCTION(name) {NULL, name, name##_quickly},
#include "model/functions.def"
};

wave_function *quick_function_of(const struct prepared_insn *prepared) {
    return prepared->operation.clamp || prepared->operation.omod
               ? NULL
               : functions[prepared->meaning->function].quick;
}

/* abs and neg work on the top bit, also of an integer that v_cndmask or v_mov moves. */
static struct scalar cut_half(const struct source *source, enum element element, unsigned half,
                              struct scalar bits) {
    const unsigned width = element_bits(element);
    const uint64_t sign = UINT64_C(1) << (width - 1);
    if (width <= 32)
        bits = scalar_extend(scalar_bits(bits, source->shift[half], 32), source->width,
                             source->extends_sign);
    if (source->takes_magnitude) {
        bits.value &= ~sign;
        bits.unknown &= ~sign;
    }
    bits.value ^= source->negates[half] ? sign : 0;
    return scalar_extend(bits, width, element_is_signed(element));
}

struct scalar cut_element_slowly(const struct source *source, enum element element, unsigned half,
                                 struct scalar bits) {
    if (!element_is_pair(element))
        return cut_half(source, element, half, bits);
    return scalar_join(cut_half(source, ELEMENT_U16, 0, bits),
                       cut_half(source, ELEMENT_U16, 1, bits), 16);
}

FLATTENED void cut_wave(const struct source *source, enum element element, unsigned half,
                        struct wave_operands *wave, size_t index, uint32_t into[2][MAX_LANES]) {
    for (size_t lane = 0; lane < wave->lanes; lane++) {
        const uint64_t bits = (uint64_t)wave->high[index][lane] << 32 | wave->low[index][lane];
        const uint64_t value = cut_element_slowly(source, element, half, known(bits)).value;
        into[0][lane] = (uint32_t)value;
        into[1][lane] = (uint32_t)(value >> 32);
    }
    wave->low[index] = into[0];
    wave->high[index] = into[1];
}

/* The bits of the result that undefined inputs reach. */
static struct scalar reach_of_inputs(const struct function_entry *function,
                                     const struct operation *operation,
                                     const struct tracked_lane *inputs, const struct lane *lane,
                                     unsigned ignored) {
    struct scalar reach = scalar_spoiled_by(known(0), inputs->flag);
    uint8_t moved_cause = 0;
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        if (function->moved >> i & 1)
            moved_cause = worse_cause(moved_cause, scalar_cause(inputs->sources[i]));
        else if (!(ignored >> i & 1))
            reach = scalar_spoiled_by(reach, inputs->sources[i]);
    }
    reach.cause = worse_cause(scalar_cause(reach), moved_cause);
    if (reach.unknown || !moved_cause)
        return reach;
    /* The function moves the marks as it would move the bits. What it makes of zeros is fixed. */
    struct lane marks = *lane;
    struct lane zeros = *lane;
    for (size_t i = 0; function->moved >> i; i++) {
        marks.sources[i] = inputs->sources[i].unknown;
        zeros.sources[i] = 0;
    }
    reach.unknown =
        function->exact(operation, &marks).bits ^ function->exact(operation, &zeros).bits;
    return reach;
}

static bool has_output_modifiers(const struct prepared_insn *prepared,
                                 const struct operation *operation) {
    return (operation->clamp || operation->omod) && !(prepared->meaning->flags & OWN_FINISH) &&
           (element_is_float(operation->result) || operation->result == ELEMENT_F16_PAIR ||
            operation->result == ELEMENT_BF16_PAIR);
}

static struct tracked_outcome call_exact(struct model *model, const struct prepared_insn *prepared,
                                         const struct operation *operation,
                                         const struct tracked_lane *inputs,
                                         struct lane_words *words) {
    const struct function_entry *const function = &functions[prepared->meaning->function];
    struct lane lane = {.flag = inputs->flag.value, .index = inputs->index};
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        lane.sources[i] = inputs->sources[i].value;
        lane.words[i] = words ? words->sources[i] : NULL;
    }
    lane.result_words = words ? words->result : NULL;
    struct outcome outcome = function->exact(operation, &lane);
    if (has_output_modifiers(prepared, operation))
        float_finish(operation, &outcome);
    note_evidence(model, outcome.evidence);
    const struct scalar reach =
        reach_of_inputs(function, operation, inputs, &lane, outcome.ignored);
    if (outcome.doubt == DOUBT_NAN_BITS && reach.unknown)
        outcome.doubt = DOUBT_NAN_OF_ESTIMATE;
    /* A doubt that comes of an undefined input is not worth a note of its own. */
    const uint8_t doubt =
        outcome.doubt && (outcome.unknown || outcome.flag_unknown) && !is_undefined(reach)
            ? cause_here(model, CAUSE_DOUBT, outcome.doubt)
            : 0;
    const uint8_t cause = worse_cause(worse_cause(scalar_cause(reach), doubt),
                                      outcome.approximate ? CAUSE_APPROXIMATE : 0);
    const uint64_t unknown = reach.unknown | (outcome.approximate ? UINT64_MAX : outcome.unknown);
    if (is_undefined(reach))
        outcome.bits &= ~unknown;
    return (struct tracked_outcome){{outcome.bits, unknown, cause},
                                    {outcome.flag, reach.unknown || outcome.flag_unknown, cause},
                                    outcome.kept};
}

/* What comes out alike for two very different NaNs does not depend on their bits. */
static struct tracked_outcome call_with_nans(struct model *model,
                                             const struct prepared_insn *prepared,
                                             const struct operation *operation,
                                             const struct tracked_lane *inputs,
                                             struct lane_words *words) {
    struct tracked_lane lane = *inputs;
    struct tracked_lane other;
    if (words || !assume_nans(model, operation, &lane, &other))
        return call_exact(model, prepared, operation, inputs, words);
    struct tracked_outcome outcome = call_exact(model, prepared, operation, &lane, NULL);
    const struct tracked_outcome second = call_exact(model, prepared, operation, &other, NULL);
    if (outcome.flag.value != second.flag.value)
        return call_exact(model, prepared, operation, inputs, NULL);
    if (outcome.value.value == second.value.value)
        return outcome;
    const enum doubt doubt =
        scalar_cause(outcome.value) == CAUSE_APPROXIMATE ? DOUBT_NAN_OF_ESTIMATE : DOUBT_NAN_BITS;
    if (!is_undefined(outcome.value))
        outcome.value.cause = cause_here(model, CAUSE_DOUBT, doubt);
    outcome.value.unknown |= outcome.value.value ^ second.value.value;
    return outcome;
}

static bool only_copies(const struct prepared_insn *prepared, const struct tracked_lane *lane) {
    return meaning_is_move(prepared->meaning) ||
           (prepared->meaning->function == FUNCTION_integer_select && !is_undefined(lane->flag));
}

struct tracked_outcome evaluate(struct model *model, const struct prepared_insn *prepared,
                                const struct operation *operation, const struct tracked_lane *lane,
                                struct lane_words *words) {
    tracking_function *const tracking = functions[prepared->meaning->function].tracking;
    if (!tracking) {
        const bool is_defined =
            !(lane->sources[0].unknown | lane->sources[1].unknown | lane->sources[2].unknown);
        return is_defined ? call_exact(model, prepared, operation, lane, words)
                          : call_with_nans(model, prepared, operation, lane, words);
    }
    struct tracked_outcome outcome = tracking(operation, lane);
    if (outcome.doubt && !is_undefined(outcome.value))
        outcome.value = undefined(UINT64_MAX, cause_here(model, CAUSE_DOUBT, outcome.doubt));
    if (is_undefined(outcome.value) && !only_copies(prepared, lane))
        outcome.value.value &= ~outcome.value.unknown;
    return outcome;
}
