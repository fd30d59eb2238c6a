#include "model/alu/some_nan.h"

#include "model/float/rules.h"

static enum doubt doubt_of(const struct model *model, uint8_t cause) {
    const struct cause *const listed = causes_find(&model->causes, cause);
    return listed && listed->kind == CAUSE_DOUBT ? (enum doubt)listed->detail : DOUBT_NONE;
}

static bool is_nan_doubt(const struct model *model, uint8_t cause) {
    const enum doubt doubt = doubt_of(model, cause);
    return doubt == DOUBT_NAN_BITS || doubt == DOUBT_NAN_OF_ESTIMATE;
}

/* In IEEE mode an instruction's NaN is quiet, whatever else is unknown. */
static uint64_t other_nan(const struct operation *operation, enum float_type type, uint64_t bits) {
    const uint64_t quiet = float_quiet_bit(type);
    const uint64_t other =
        bits ^ float_sign_bit(type) ^ (operation->modes.ieee ? 0 : quiet) ^ (quiet - 1);
    return float_is_nan(type, other) ? other : other | 1;
}

bool assume_nans(const struct model *model, const struct operation *operation,
                 struct tracked_lane *lane, struct tracked_lane *other) {
    bool found = false;
    *other = *lane;
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        const struct scalar source = lane->sources[i];
        const enum float_type type = float_type_of(operation->sources[i]);
        if (!element_is_float(operation->sources[i]) ||
            !is_nan_doubt(model, scalar_cause(source)) || !float_is_nan(type, source.value))
            continue;
        const bool is_estimate = doubt_of(model, source.cause) == DOUBT_NAN_OF_ESTIMATE;
        lane->sources[i] =
            (struct scalar){source.value, is_estimate ? UINT64_MAX : 0, CAUSE_APPROXIMATE};
        other->sources[i] = lane->sources[i];
        other->sources[i].value = other_nan(operation, type, source.value);
        found = true;
    }
    return found;
}
