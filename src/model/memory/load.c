/* What becomes of loaded words on their way to the registers. */
#include "matrix/transpose.h"
#include "model/memory/access.h"

uint32_t widen_load(struct model *model, const struct meaning *meaning, struct vector *loaded) {
    const unsigned bits = element_bits(meaning->result);
    const uint32_t bytes = meaning->flags & LOW_HALF    ? 0xffff
                           : meaning->flags & HIGH_HALF ? 0xffff0000
                                                        : UINT32_MAX;
    const unsigned shift = meaning->flags & HIGH_HALF ? 16 : 0;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        if (element_is_signed(meaning->result)) {
            loaded->values[lane] = (uint32_t)sign_extend(loaded->values[lane], bits);
            loaded->causes[lane] |= all_bytes((uint8_t)(loaded->causes[lane] >> (bits - 8)))
                                    << bits;
        }
        loaded->values[lane] = loaded->values[lane] << shift & bytes;
        loaded->causes[lane] = loaded->causes[lane] << shift & bytes;
    }
    return bytes;
}

/* With SRAM ECC, a load into half a register clears the other half. Returns the bytes written. */
static uint32_t apply_sram_ecc(struct model *model, unsigned result, uint32_t bytes,
                               struct vector *loaded) {
    const enum feature_state ecc =
        target_in(model->isa.target, GFX125X) ? FEATURE_ON : model->kernel->target.sramecc;
    if (ecc != FEATURE_ANY)
        return ecc == FEATURE_ON ? UINT32_MAX : bytes;
    doubt_cleared_bytes(model, result, ~bytes, cause_here(model, CAUSE_SRAM_ECC, 0), loaded);
    return UINT32_MAX;
}

static void copy_bit(const struct vector *from, unsigned from_lane, unsigned from_bit,
                     struct vector *to, unsigned to_lane, unsigned to_bit) {
    const uint32_t cause = field_get(from[from_bit / 32].causes[from_lane], from_bit & 24, 8);
    to += to_bit / 32;
    to->values[to_lane] |= field_get(from[from_bit / 32].values[from_lane], from_bit % 32, 1)
                           << to_bit % 32;
    const uint8_t old = (uint8_t)field_get(to->causes[to_lane], to_bit & 24, 8);
    to->causes[to_lane] =
        field_set(to->causes[to_lane], to_bit & 24, 8, worse_cause((uint8_t)cause, old));
}

static void transpose(struct model *model, const struct prepared_insn *prepared,
                      struct vector loaded[4]) {
    const unsigned bits = element_bits(prepared->meaning->result);
    const unsigned elements = 32U * prepared->result.count / bits;
    /* In gfx120x's wave64, the upper lanes get the later half of what wave32 gives the lower. */
    const unsigned span = prepared->meaning->action == ACTION_TRANSPOSE ? 32 : model->isa.wave;
    const unsigned fetched = elements * model->isa.wave / span;
    const struct exec exec = read_exec(model);
    struct vector rows[4];
    memcpy(rows, loaded, sizeof rows);
    memset(loaded, 0, sizeof rows);
    if (exec.active != model->all_lanes || exec.doubtful) {
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            memset(loaded[i].causes, cause_here(model, CAUSE_PARTIAL_TRANSPOSE, 0),
                   sizeof loaded[i].causes);
        return;
    }
    model->steps += 32;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        for (unsigned n = 0; n < elements; n++) {
            const unsigned source =
                transposed_lane(model->isa.target, bits, lane % span, lane / span * elements + n);
            for (unsigned bit = 0; bit < bits; bit++)
                copy_bit(rows, source, lane % fetched * bits + bit, loaded, lane, n * bits + bit);
        }
    }
}

void finish_load(struct model *model, const struct prepared_insn *prepared, struct vector loaded[4],
                 bool has_causes, enum queue queue) {
    const struct meaning *const meaning = prepared->meaning;
    const struct operand result = prepared->result;
    uint32_t bytes = UINT32_MAX;
    if (meaning->action == ACTION_DS_TRANSPOSE || meaning->action == ACTION_TRANSPOSE) {
        transpose(model, prepared, loaded);
        has_causes = true;
    } else if (element_bits(meaning->result) < 32) {
        bytes = widen_load(model, meaning, loaded);
    }
    if (bytes != UINT32_MAX) {
        bytes = apply_sram_ecc(model, result.code, bytes, loaded);
        has_causes = true;
    }
    for (unsigned i = 0; i < result.count; i++)
        write_vector(model, result.code + i,
                     (struct view){loaded[i].values, has_causes ? loaded[i].causes : NULL}, bytes,
                     queue);
    start_flight(model, queue, result, bytes);
}
