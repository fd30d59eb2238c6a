#include "model/memory/order.h"

#include "base/hash.h"
#include "model/float/float.h"

/* Stores, AND, OR and masked stores set some bits whatever was there, and leave the rest. */
static bool forced_bits(const struct update *update, uint64_t *ones, uint64_t *zeros) {
    const uint64_t first = update->first.value;
    const uint64_t top_bits = UINT64_C(0x8000000080000000);
    uint64_t forced = first;
    *ones = first;
    switch (update->primitive) {
    case PRIMITIVE_MOVE: forced = UINT64_MAX; break;
    case PRIMITIVE_OR: break;
    case PRIMITIVE_AND:
        forced = ~first;
        *ones = 0;
        break;
    case PRIMITIVE_MSKOR: *ones = update->second.value; break;
    case PRIMITIVE_CONDXCHG: /* each word whose top bit is set, without that bit */
        forced = ((first & top_bits) >> 31) * UINT32_MAX;
        *ones = first & forced & ~top_bits;
        break;
    default: return false;
    }
    *zeros = forced & ~*ones;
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
    const struct float_atomic atomic = update_as_float(model, update);
    const unsigned bits = element_bits(update->type);
    const unsigned shift = 8 * byte / bits * bits;
    const unsigned mode = float_atomic_mode(&atomic);
    const uint64_t term = update->first.value >> shift & low_bits(bits);
    if (order->kind == ORDER_EMPTY) {
        *order = (struct order){ORDER_FLOAT_SUM, .type = (uint8_t)update->type, .identical = true};
        add_term(order, atomic.type, mode, old >> shift & low_bits(bits));
    }
    /* Padding lanes add zero, which has no place in the order unless it can flush a denormal. */
    if (!float_is_zero(atomic.type, term) || mode != KEEP_DENORMALS) {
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
