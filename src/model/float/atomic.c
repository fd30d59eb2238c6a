/* The rules are those measured on the LDS of gfx103x, and for memory those of the manuals. */
#include "model/float/atomic.h"

#include "model/float/real.h"

unsigned float_atomic_mode(const struct float_atomic *atomic) {
    const bool adds = atomic->kind == FLOAT_ATOMIC_ADD;
    if (atomic->is_lds)
        return adds && atomic->type == FLOAT_F64 ? KEEP_DENORMALS : atomic->mode;
    if (target_in(atomic->target, FROM_GFX12))
        return KEEP_DENORMALS;
    if (adds)
        return atomic->type == FLOAT_F32 ? 0 : KEEP_DENORMALS;
    return target_in(atomic->target, ANY_GFX9) ? KEEP_DENORMALS : atomic->mode;
}

static uint64_t as_input(const struct float_atomic *atomic, uint64_t bits) {
    return float_atomic_mode(atomic) & KEEP_INPUTS ? bits : float_flush(atomic->type, bits);
}

static uint64_t rounded_sum(enum float_type type, uint64_t a, uint64_t b) {
    const struct real sum =
        real_add(float_unpack(type, a), float_unpack(type, b), ROUND_NEAREST_EVEN);
    return float_round(type, real_quiet(sum), (struct rounding){0});
}

/* Of two NaNs the data wins. For memory, the manuals say neither that nor whether a result is
 * flushed. On some targets LLVM takes a sum in memory to keep the denormals that they flush. */
static struct float_update add(const struct float_atomic *atomic, uint64_t old, uint64_t data) {
    const enum float_type type = atomic->type;
    const uint64_t kept = rounded_sum(type, as_input(atomic, data), as_input(atomic, old));
    const uint64_t bits = float_atomic_mode(atomic) & KEEP_OUTPUTS ? kept : float_flush(type, kept);
    const bool has_two_nans = float_is_nan(type, old) && float_is_nan(type, data) && old != data;
    const bool may_keep = target_in(atomic->target, GFX942 | GFX950 | GFX11XX);
    return (struct float_update){bits, !atomic->is_lds &&
                                           (has_two_nans || bits != kept ||
                                            (may_keep && bits != rounded_sum(type, data, old)))};
}

static struct float_update choose_among_nans(const struct float_atomic *atomic, uint64_t old,
                                             uint64_t data) {
    const enum float_type type = atomic->type;
    const uint64_t quiet = float_quiet_bit(type);
    const bool both = float_is_nan(type, old) && float_is_nan(type, data);
    const bool disputed = both && old != data && !((old ^ data) & quiet);
    const bool signals = float_is_signalling(type, data) || float_is_signalling(type, old);
    if (signals && !target_in(atomic->target, FROM_GFX12))
        return (struct float_update){(float_is_signalling(type, data) ? data : old) | quiet,
                                     disputed};
    if (both)
        return (struct float_update){data | quiet, disputed};
    return (struct float_update){float_is_nan(type, old) ? data : old, false};
}

static struct float_update choose(const struct float_atomic *atomic, uint64_t old, uint64_t data) {
    const enum float_type type = atomic->type;
    const uint64_t held = as_input(atomic, old);
    const uint64_t given = as_input(atomic, data);
    const bool is_max = atomic->kind == FLOAT_ATOMIC_MAX;
    struct float_update update = {
        (float_rank(type, given) > float_rank(type, held)) == is_max ? given : held};
    if (float_is_nan(type, old) || float_is_nan(type, data))
        update = choose_among_nans(atomic, held, given);
    /* The manuals before gfx12 store a winner as it was before flushing. */
    update.disputed |=
        (update.bits == held && held != old) || (update.bits == given && given != data);
    return update;
}

static struct float_update compare(const struct float_atomic *atomic, uint64_t old, uint64_t data,
                                   uint64_t stored) {
    const uint64_t held = as_input(atomic, old);
    const uint64_t wanted = as_input(atomic, data);
    const bool equal = !float_is_nan(atomic->type, held) &&
                       (held == wanted || float_is_zero(atomic->type, held | wanted));
    return equal ? (struct float_update){stored, false} : (struct float_update){old, held != old};
}

struct float_update float_atomic_apply(const struct float_atomic *atomic, uint64_t old,
                                       uint64_t data, uint64_t stored) {
    if (atomic->kind == FLOAT_ATOMIC_ADD)
        return add(atomic, old, data);
    struct float_update update = atomic->kind == FLOAT_ATOMIC_COMPARE
                                     ? compare(atomic, old, data, stored)
                                     : choose(atomic, old, data);
    update.disputed &=
        !target_in(atomic->target, atomic->is_lds ? GFX103X | FROM_GFX12 : FROM_GFX12);
    return update;
}
