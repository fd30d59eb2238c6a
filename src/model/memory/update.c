#include "model/memory/update.h"

#include "model/float/float.h"

struct float_atomic update_as_float(const struct model *model, const struct update *update) {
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
    const struct float_atomic atomic = update_as_float(model, update);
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
