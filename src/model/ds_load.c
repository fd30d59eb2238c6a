/* DS loads: plain, with two addresses, into half a register, and transposing. */
#include "matrix/transpose.h"
#include "model/lds.h"

/* A word that reaches beyond the allocation reads as 0, as a whole. */
static void cut_word(struct model *model, const struct access *access, uint32_t at,
                     struct vector *into) {
    FOR_EACH_LANE (lane, access->cut) {
        const uint32_t end = access->addresses[lane] + at + MIN(access->size, 4);
        if (end <= lds_end(&model->lds))
            continue;
        into->values[lane] = 0;
        into->causes[lane] = end > model->lds.rounded_size
                                 ? 0
                                 : (uint32_t)causes_for(low_bits(8 * MIN(access->size, 4)),
                                                        cause_here(model, CAUSE_LDS_EDGE, 0));
    }
}

/* Reads each lane's bytes into consecutive vectors. Returns whether any may be undefined. */
static bool gather(struct model *model, const struct access *access, struct vector *into) {
    const uint32_t kept = (uint32_t)low_bits(8 * MIN(access->size, 4));
    const bool racing = races_matter(model);
    uint32_t any = 0;
    for (uint32_t at = 0; at < access->size; at += 4, into++) {
        const uint8_t *const bytes = model->lds.bytes + at;
        const uint8_t *const causes = model->lds.causes + at;
        uint32_t undefined = 0;
        if (access->inside != model->all_lanes)
            memset(into, 0, sizeof *into);
        FOR_EACH_LANE (lane, access->inside) {
            into->values[lane] = load32(bytes + access->addresses[lane]) & kept;
            into->causes[lane] = load32(causes + access->addresses[lane]) & kept;
            undefined |= into->causes[lane];
        }
        FOR_EACH_LANE (lane, racing ? access->inside : 0)
            races_read(model, access->addresses[lane] + at, MIN(access->size, 4),
                       (uint8_t *)&into->causes[lane]);
        const uint8_t unwritten = undefined ? cause_here(model, CAUSE_UNWRITTEN_LDS, 0) : 0;
        FOR_EACH_LANE (lane, undefined ? access->inside : 0)
            into->causes[lane] = name_unwritten(into->causes[lane], unwritten);
        FOR_EACH_LANE (lane, access->unknown)
            into->causes[lane] = all_bytes(access->causes[lane]) & kept;
        cut_word(model, access, at, into);
        any |= undefined;
    }
    return any || access->unknown || access->cut || racing;
}

/* Extends the sign, and moves the value to the half that it is for. Returns the bytes written. */
static uint32_t widen(struct model *model, const struct opcode *op, struct vector *loaded) {
    const unsigned bits = type_bits(op->type);
    const uint32_t bytes = op->flags & LOW_HALF    ? 0xffff
                           : op->flags & HIGH_HALF ? 0xffff0000
                                                   : UINT32_MAX;
    const unsigned shift = op->flags & HIGH_HALF ? 16 : 0;
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        if (type_is_signed(op->type)) {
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
static uint32_t settle_other_half(struct model *model, unsigned result, uint32_t bytes,
                                  struct vector *loaded) {
    const enum feature_state ecc =
        target_in(model->isa.target, GFX125X) ? FEATURE_ON : model->kernel->target.sramecc;
    if (ecc != FEATURE_ANY)
        return ecc == FEATURE_ON ? UINT32_MAX : bytes;
    const struct vector *const old = &model->wave->vectors[result - REG_V0];
    const enum vector_state state = model->wave->vector_states[result - REG_V0];
    const uint8_t cause = cause_here(model, CAUSE_SRAM_ECC, 0);
    for (unsigned lane = 0; lane < model->isa.wave; lane++) {
        /* Where a byte was zero, keeping it and clearing it come to the same. */
        const uint32_t differs = state == VECTOR_UNWRITTEN ? UINT32_MAX
                                 : state == VECTOR_DEFINED ? old->values[lane]
                                                           : old->values[lane] | old->causes[lane];
        loaded->causes[lane] |= (uint32_t)causes_for(differs & ~bytes, cause);
    }
    return UINT32_MAX;
}

static void copy_bit(const struct vector *from, unsigned from_lane, unsigned from_bit,
                     struct vector *to, unsigned to_lane, unsigned to_bit) {
    const uint32_t cause = field_get(from[from_bit / 32].causes[from_lane], from_bit & 24, 8);
    to += to_bit / 32;
    to->values[to_lane] |= field_get(from[from_bit / 32].values[from_lane], from_bit % 32, 1)
                           << to_bit % 32;
    if (cause)
        to->causes[to_lane] = field_set(to->causes[to_lane], to_bit & 24, 8, cause);
}

static void transpose(struct model *model, const struct opcode *op, struct vector loaded[4]) {
    const unsigned bits = type_bits(op->type);
    const unsigned elements = 8 * opcode_access_size(op) / bits;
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
            const unsigned source = transposed_lane(model->isa.target, bits, lane, n);
            for (unsigned bit = 0; bit < bits; bit++)
                copy_bit(rows, source, lane % elements * bits + bit, loaded, lane, n * bits + bit);
        }
    }
}

void execute_ds_load(struct model *model, const struct insn *insn) {
    const struct opcode *const op = insn->op;
    const struct operand result = insn->operands[SLOT_RESULT];
    const unsigned parts = opcode_has_two_addresses(op) ? 2 : 1;
    struct vector scratch;
    struct vector loaded[4];
    struct access access;
    uint32_t bytes = UINT32_MAX;
    bool has_causes = false;
    const struct view base = lds_base(model, insn, &scratch);
    for (unsigned part = 0; part < parts; part++) {
        lds_resolve(model, insn, base, insn_byte_offset(insn, part), part, &access);
        has_causes |= gather(model, &access, &loaded[part * result.count / 2]);
    }
    if (op->action == ACTION_DS_TRANSPOSE)
        transpose(model, op, loaded);
    else if (access.size < 4)
        bytes = widen(model, op, loaded);
    has_causes |= op->action == ACTION_DS_TRANSPOSE || bytes != UINT32_MAX;
    if (bytes != UINT32_MAX)
        bytes = settle_other_half(model, result.code, bytes, loaded);
    for (unsigned i = 0; i < result.count; i++)
        write_vector(model, result.code + i,
                     (struct view){loaded[i].values, has_causes ? loaded[i].causes : NULL}, bytes,
                     QUEUE_DS);
    start_flight(model, QUEUE_DS, result, bytes);
}
