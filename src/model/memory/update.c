#include "model/memory/update.h"

#include "base/hash.h"
#include "model/float/atomic.h"
#include "model/float/real.h"

static enum float_type float_type_of(enum element type) {
    return type == ELEMENT_F64   ? FLOAT_F64
           : type == ELEMENT_F32 ? FLOAT_F32
           : type == ELEMENT_F16 ? FLOAT_F16
                                 : FLOAT_BF16;
}

static struct float_atomic float_atomic_of(const struct model *model, const struct update *update) {
    const enum primitive primitive = update->primitive;
    const struct modes *const modes = &model->wave->modes;
    return (struct float_atomic){
        .target = model->isa.target,
        .kind = primitive == PRIMITIVE_ADD   ? FLOAT_ATOMIC_ADD
                : primitive == PRIMITIVE_MIN ? FLOAT_ATOMIC_MIN
                : primitive == PRIMITIVE_MAX ? FLOAT_ATOMIC_MAX
                                             : FLOAT_ATOMIC_COMPARE,
        .type = float_type_of(update->type),
        .mode = update->type == ELEMENT_F32 ? modes->denorm32 : modes->denorm16,
        .is_lds = update->is_lds,
    };
}

/* One element, of which a packed type has two. */
static struct scalar apply_float(struct model *model, const struct update *update, unsigned shift,
                                 struct scalar old) {
    const struct float_atomic atomic = float_atomic_of(model, update);
    const unsigned bits = element_bits(update->type);
    const struct scalar inputs[] = {scalar_bits(old, shift, bits),
                                    scalar_bits(update->first, shift, bits), update->second};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i].unknown)
            return (struct scalar){0, low_bits(bits), inputs[i].cause};
    const struct float_update result =
        float_atomic_apply(&atomic, inputs[0].value, inputs[1].value, inputs[2].value);
    if (result.disputed)
        return (struct scalar){result.bits, low_bits(bits),
                               cause_here(model, CAUSE_DISPUTED_FLOAT, 0)};
    return known(result.bits);
}

/* A word is stored, without its top bit, if that bit is set. */
static struct scalar exchange_if_marked(const struct update *update, unsigned shift,
                                        struct scalar old) {
    return scalar_select(scalar_bits(update->first, shift + 31, 1),
                         scalar_bits(update->first, shift, 31), scalar_bits(old, shift, 32));
}

/* A barrier in LDS has its pending count in bits 28:0, its phase in 31:29, and in 47:32 the count
 * that it starts again with. The borrow out of the count steps the phase down. */
__attribute__((noinline)) static struct scalar arrive(struct model *model, struct scalar old,
                                                      struct scalar arrivals) {
    enum { COUNT_BITS = 29 };
    const uint64_t pending = old.value & low_bits(COUNT_BITS);
    const struct scalar restart = scalar_bits(old, 32, 16);
    const bool completes = arrivals.value > pending;
    struct scalar low = known((uint32_t)(old.value - arrivals.value));
    if ((uint32_t)old.unknown || (completes && restart.unknown))
        low = (struct scalar){0, UINT32_MAX, old.cause};
    else if (arrivals.unknown)
        low = (struct scalar){0, UINT32_MAX, arrivals.cause};
    else if (arrivals.value > pending + 1 || pending >> (COUNT_BITS - 1))
        low = (struct scalar){0, UINT32_MAX, cause_here(model, CAUSE_ODD_ARRIVAL, 0)};
    else if (completes)
        low.value = (low.value & ~low_bits(COUNT_BITS)) | restart.value;
    return scalar_join(low, scalar_bits(old, 32, 32), 32);
}

struct scalar update_apply(struct model *model, const struct update *update, struct scalar old) {
    const enum element type = update->type;
    const struct scalar first = update->first;
    if (element_is_float(type) && element_bits(type) == 16)
        return scalar_join(apply_float(model, update, 0, old), apply_float(model, update, 16, old),
                           16);
    if (element_is_float(type))
        return apply_float(model, update, 0, old);
    switch (update->primitive) {
    case PRIMITIVE_MOVE: return first;
    case PRIMITIVE_MSKOR:
        return alu_track(PRIMITIVE_OR, type, alu_track(PRIMITIVE_AND_NOT, type, old, first),
                         update->second);
    case PRIMITIVE_CMPST:
        return scalar_select(alu_track(PRIMITIVE_EQ, type, old, first), update->second, old);
    case PRIMITIVE_WRAP:
        return scalar_select(alu_track(PRIMITIVE_GE, type, old, first),
                             alu_track(PRIMITIVE_SUB, type, old, first),
                             alu_track(PRIMITIVE_ADD, type, old, update->second));
    case PRIMITIVE_CONDXCHG:
        return scalar_join(exchange_if_marked(update, 0, old), exchange_if_marked(update, 32, old),
                           32);
    case PRIMITIVE_ARRIVE: return arrive(model, old, first);
    default: return alu_track(update->primitive, type, old, first);
    }
}

/* Stores, AND, OR and masked stores set some bits whatever was there, and leave the rest. */
static bool forced_bits(const struct update *update, uint64_t *ones, uint64_t *zeros) {
    const uint64_t first = update->first.value;
    const uint64_t marked = (first >> 31 & UINT64_C(0x100000001)) * UINT32_MAX;
    switch (update->primitive) {
    case PRIMITIVE_MOVE: *ones = first, *zeros = ~first; break;
    case PRIMITIVE_AND: *ones = 0, *zeros = ~first; break;
    case PRIMITIVE_OR: *ones = first, *zeros = 0; break;
    case PRIMITIVE_MSKOR: *ones = update->second.value, *zeros = first & ~*ones; break;
    case PRIMITIVE_CONDXCHG:
        *ones = first & marked & UINT64_C(0x7fffffff7fffffff), *zeros = marked & ~*ones;
        break;
    default: return false;
    }
    return true;
}

/* Updates with one key commute: those of a commutative primitive, and identical ones. */
static uint64_t key_of(const struct update *update, uint64_t old) {
    const enum primitive primitive = update->primitive;
    uint64_t parts[] = {primitive, update->type, update->address, update->first.value,
                        update->second.value};
    const enum float_type type = float_type_of(update->type);
    const bool is_float = element_is_float(update->type);
    const bool has_nan =
        is_float && (float_is_nan(type, update->first.value) || float_is_nan(type, old));
    if (primitive == PRIMITIVE_XOR)
        return 0;
    if (primitive == PRIMITIVE_SUB_CLAMP ||
        ((primitive == PRIMITIVE_MIN || primitive == PRIMITIVE_MAX) && !has_nan))
        parts[3] = 0;
    return hash_bytes(has_nan, parts, sizeof parts);
}

/* A float sum is the same in any order while every partial sum is exact: that holds if all terms
 * are multiples of one unit, and their sizes together fit the significand. */
static void add_term(struct order *order, enum float_type type, unsigned mode, uint64_t term) {
    const struct float_format format = float_format(type);
    const uint64_t too_large = UINT64_C(2) << format.fraction_bits;
    const struct real value = float_unpack(type, term);
    const int exponent = MAX(float_exponent_field(type, term), 1);
    uint64_t significand = value.kind < REAL_INFINITE ? (uint64_t)value.significand : 1;
    if (value.kind >= REAL_INFINITE)
        order->magnitude = too_large;
    /* Two numbers commute, exact or not. */
    const bool is_awkward = float_is_nan(type, term) ||
                            (mode != KEEP_DENORMALS && exponent <= (int)format.fraction_bits);
    if (significand)
        order->terms = (uint8_t)(is_awkward ? 3 : MIN(order->terms + 1, 3));
    if (!significand || order->magnitude >= too_large)
        return;
    const int unit = exponent + __builtin_ctzll(significand);
    const int lowest = order->magnitude ? MIN(order->unit, unit) : unit;
    const int old_shift = order->magnitude ? order->unit - lowest : 0;
    significand >>= unit - exponent;
    const bool fits = old_shift < 64 && order->magnitude <= too_large >> old_shift &&
                      unit - lowest < 64 && significand <= too_large >> (unit - lowest);
    const bool may_flush = mode != KEEP_DENORMALS && lowest <= (int)format.fraction_bits;
    order->magnitude = fits && !may_flush
                           ? (order->magnitude << old_shift) + (significand << (unit - lowest))
                           : too_large;
    order->unit = (int16_t)lowest;
    const int top = lowest + 63 - __builtin_clzll(order->magnitude) - (int)format.fraction_bits;
    if (top >= (int)low_bits(format.exponent_bits)) /* a partial sum could overflow */
        order->magnitude = too_large;
}

static void add_to_float_sum(const struct model *model, struct order *order,
                             const struct update *update, unsigned byte, uint64_t old) {
    const struct float_atomic atomic = float_atomic_of(model, update);
    const unsigned bits = element_bits(update->type);
    const unsigned shift = 8 * byte / bits * bits;
    const unsigned mode = float_atomic_mode(&atomic);
    const uint64_t term = update->first.value >> shift & low_bits(bits);
    if (order->kind == ORDER_EMPTY) {
        *order = (struct order){ORDER_FLOAT_SUM, .type = (uint8_t)update->type, .identical = true};
        add_term(order, atomic.type, mode, old >> shift & low_bits(bits));
    }
    /* Padding lanes add zero, which has no place in the order unless it can flush a denormal. */
    if (term << (65 - bits) || mode != KEEP_DENORMALS) {
        order->identical &= !order->has_key || order->key == term;
        order->has_key = true;
        order->key = term;
    }
    add_term(order, atomic.type, mode, term);
    if (order->kind != ORDER_FLOAT_SUM || order->type != update->type ||
        (!order->identical && order->terms > 2 &&
         order->magnitude >> float_format(atomic.type).fraction_bits > 1))
        order->kind = ORDER_MATTERS;
}

void order_add(const struct model *model, struct order *order, const struct update *update,
               unsigned byte, uint64_t old) {
    const bool is_first = order->kind == ORDER_EMPTY;
    uint64_t ones;
    uint64_t zeros;
    bool commutes;
    if (order->kind == ORDER_MATTERS)
        return;
    if (element_is_float(update->type) && update->primitive == PRIMITIVE_ADD) {
        add_to_float_sum(model, order, update, byte, old);
    } else if (update->primitive == PRIMITIVE_ADD || update->primitive == PRIMITIVE_SUB) {
        const uint64_t end = update->address + update->size;
        const bool is_sum = order->kind == ORDER_SUM || order->kind == ORDER_MIXED_SUM;
        order->kind = is_first            ? ORDER_SUM
                      : !is_sum           ? ORDER_MATTERS
                      : order->key == end ? order->kind
                                          : ORDER_MIXED_SUM;
        order->key = end;
    } else if (forced_bits(update, &ones, &zeros)) {
        order->ones |= (uint8_t)(ones >> 8 * byte);
        order->zeros |= (uint8_t)(zeros >> 8 * byte);
        commutes = (is_first || order->kind == ORDER_FORCES_BITS) &&
                   !(order->ones & order->zeros) &&
                   !(uint8_t)((update->first.unknown | update->second.unknown) >> 8 * byte);
        order->kind = commutes ? ORDER_FORCES_BITS : ORDER_MATTERS;
    } else {
        const uint64_t key = key_of(update, old);
        commutes = is_first || (order->kind == ORDER_ONE_KIND && order->key == key);
        *order = (struct order){commutes ? ORDER_ONE_KIND : ORDER_MATTERS, .key = key};
    }
}
