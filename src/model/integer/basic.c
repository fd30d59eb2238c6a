/* The integer functions that follow undefined bits exactly enough for masks, shifts and carries. */
#include "model/integer/integer.h"

static struct scalar inverted_if(unsigned condition, struct scalar value) {
    value.value = condition ? ~value.value : value.value;
    return value;
}

static struct scalar spoiled(struct scalar value, uint64_t bits) {
    value.unknown = value.unknown ? bits : 0;
    return value;
}

/* One or two primitives. The flag says whether the result is not zero. */
struct tracked_outcome integer_combine(const struct operation *operation,
                                       const struct tracked_lane *lane) {
    const unsigned variant = operation->variant;
    const bool swaps = variant & SWAPS;
    const enum element element = operation->result;
    struct scalar value = alu_track(first_primitive(variant), element,
                                    inverted_if(variant & INVERTS_FIRST, lane->sources[swaps]),
                                    inverted_if(variant & INVERTS_SECOND, lane->sources[!swaps]));
    if (second_primitive(variant))
        value = alu_track(second_primitive(variant), element, value, lane->sources[2]);
    if ((variant & RECTIFIES) && operation->clamp)
        value = alu_track(PRIMITIVE_MAX, element, value, known(0));
    value = scalar_bits(inverted_if(variant & INVERTS_RESULT, value), 0, element_bits(element));
    return (struct tracked_outcome){value, scalar_is_nonzero(value)};
}

/* Saturates a result whose exact value is `number`. Any undefined input may decide that. */
static void clamp(const struct operation *operation, const struct tracked_lane *lane,
                  wide_int number, struct scalar *value) {
    *value = known((uint64_t)saturate_to(operation->result, number));
    for (size_t i = 0; i <= MOST_SOURCES; i++)
        *value = scalar_spoiled_by(*value, i < MOST_SOURCES ? lane->sources[i] : lane->flag);
}

/* ADD or SUB, with a carry or borrow in. The flag is that out, or for a signed type the overflow.
 */
struct tracked_outcome integer_sum(const struct operation *operation,
                                   const struct tracked_lane *lane) {
    const enum primitive primitive = first_primitive(operation->variant);
    const enum element element = operation->result;
    const bool swaps = operation->variant & SWAPS;
    const struct scalar a = lane->sources[swaps];
    const struct scalar b = lane->sources[!swaps];
    const wide_int addend = number_of(element, b.value) + lane->flag.value;
    const wide_int number =
        number_of(element, a.value) + (primitive == PRIMITIVE_ADD ? addend : -addend);
    struct scalar value =
        alu_track(primitive, ELEMENT_U64, alu_track(primitive, ELEMENT_U64, a, b), lane->flag);
    const struct scalar flag = {saturate_to(element, number) != number,
                                value.unknown >> (element_is_signed(element) ? 31 : 32) != 0,
                                value.cause};
    if (operation->clamp)
        clamp(operation, lane, number, &value);
    return (struct tracked_outcome){value, flag};
}

/* MUL or MUL_HIGH, plus the third source if there is one. The flag is bit 64 of the exact result.
 */
struct tracked_outcome integer_product(const struct operation *operation,
                                       const struct tracked_lane *lane) {
    const struct scalar *const sources = lane->sources;
    const struct scalar product = alu_track(PRIMITIVE_MUL, ELEMENT_U64, sources[0], sources[1]);
    if (operation->variant == PRIMITIVE_MUL_HIGH)
        return (struct tracked_outcome){scalar_bits(product, 32, 32)};
    const wide_int number = number_of(operation->result, product.value) +
                            number_of(operation->result, sources[2].value);
    struct tracked_outcome outcome = {alu_track(PRIMITIVE_ADD, ELEMENT_U64, product, sources[2])};
    outcome.flag = spoiled(outcome.value, 1);
    outcome.flag.value = (uint64_t)(number >> 64) & 1;
    if (operation->clamp && element_bits(operation->sources[0]) < 64) {
        clamp(operation, lane, number, &outcome.value);
        if (target_in(operation->target, GFX125X) && element_bits(operation->result) > 16 &&
            saturate_to(operation->result, number) != number)
            outcome.doubt = DOUBT_CLAMPED_PRODUCT;
    }
    return outcome;
}

struct tracked_outcome integer_compare(const struct operation *operation,
                                       const struct tracked_lane *lane) {
    return (struct tracked_outcome){.flag = alu_track(operation->variant, operation->sources[0],
                                                      lane->sources[0], lane->sources[1])};
}

/* The first source if the flag is set, and else the second. */
struct tracked_outcome integer_select(const struct operation *operation,
                                      const struct tracked_lane *lane) {
    const bool swaps = operation->variant & SWAPS;
    return (struct tracked_outcome){
        scalar_select(lane->flag, lane->sources[swaps], lane->sources[!swaps])};
}

/* s_min and s_max: the flag is a comparison, and says that the first source was chosen. For s_max,
 * gfx1201 was seen to test "greater", where its manual has "greater or equal". */
struct tracked_outcome integer_choose(const struct operation *operation,
                                      const struct tracked_lane *lane) {
    const struct scalar flag = integer_compare(operation, lane).flag;
    return (struct tracked_outcome){scalar_select(flag, lane->sources[0], lane->sources[1]), flag};
}

/* For each bit, that of `if_set` or of `if_clear`. */
static struct scalar select_bits(struct scalar mask, struct scalar if_set, struct scalar if_clear) {
    const uint64_t from_set = if_set.unknown & (mask.value | mask.unknown);
    const uint64_t from_clear = if_clear.unknown & (~mask.value | mask.unknown);
    const uint64_t from_mask = mask.unknown & (if_set.value ^ if_clear.value);
    return (struct scalar){
        (mask.value & if_set.value) | (~mask.value & if_clear.value),
        from_set | from_clear | from_mask,
        worse_cause(from_set ? if_set.cause : 0,
                    worse_cause(from_clear ? if_clear.cause : 0, from_mask ? mask.cause : 0))};
}

/* Any bitwise function of three sources. Its table is the variant, or else the bitop3 modifier. */
struct tracked_outcome integer_truth_table(const struct operation *operation,
                                           const struct tracked_lane *lane) {
    const unsigned table = operation->variant ? operation->variant : operation->selector;
    struct scalar entries[8];
    for (unsigned i = 0; i < 8; i++)
        entries[i] = known(table >> i & 1 ? UINT64_MAX : 0);
    /* The last source chooses between neighbours, and each one before it between those choices. */
    for (size_t source = MOST_SOURCES, count = 4; source-- > 0; count /= 2)
        for (size_t i = 0; i < count; i++)
            entries[i] = select_bits(lane->sources[source], entries[2 * i + 1], entries[2 * i]);
    return (struct tracked_outcome){entries[0]};
}

/* Sets the bit that the first source numbers, in the second, to the variant. */
struct tracked_outcome integer_set_bit(const struct operation *operation,
                                       const struct tracked_lane *lane) {
    const struct scalar bit =
        alu_track(PRIMITIVE_SHL, operation->result, known(1), lane->sources[0]);
    return (struct tracked_outcome){
        select_bits(bit, known(operation->variant ? UINT64_MAX : 0), lane->sources[1])};
}

/* Whether the bit that the second source numbers, in the first, equals the variant. */
struct tracked_outcome integer_test_bit(const struct operation *operation,
                                        const struct tracked_lane *lane) {
    const struct scalar shifted =
        alu_track(PRIMITIVE_SHR, operation->sources[0], lane->sources[0], lane->sources[1]);
    return (struct tracked_outcome){
        .flag = scalar_bits(inverted_if(!operation->variant, shifted), 0, 1)};
}

/* v_mbcnt: the set bits of a mask's half that belong to lower lanes, plus a number. The variant is
 * the half's first lane. */
struct tracked_outcome integer_count_lower_lanes(const struct operation *operation,
                                                 const struct tracked_lane *lane) {
    const uint64_t lower = low_bits(lane->index) >> operation->variant;
    const struct scalar mask = lane->sources[0];
    const struct scalar count = {(uint64_t)__builtin_popcountll(mask.value & lower),
                                 mask.unknown & lower ? 63 : 0, mask.cause};
    return (struct tracked_outcome){alu_track(PRIMITIVE_ADD, ELEMENT_U32, count, lane->sources[1])};
}
