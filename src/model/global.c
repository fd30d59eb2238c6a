/* Scalar and global memory accesses: what the kernel around a body needs. */
#include "model/global.h"

#include "model/registers.h"

#include <inttypes.h>

enum { PACKET_SIZE = 64, ARGUMENTS_SIZE = 16 };

static bool refuse_address(struct model *model, uint64_t address) {
    return model_fail(model, COP_FAULT,
                      "memory fault: the address 0x%" PRIx64 " lies outside the kernel's "
                      "buffers\ncheck that nothing overwrites v2 or s[6:7]",
                      address);
}

static bool lies_in(uint64_t address, size_t size, enum region region, size_t region_size) {
    return address >> 32 == region && span_fits((uint32_t)address, size, region_size);
}

/* Copies from what a kernel may read. `causes` is written only for the output. */
static bool fetch(struct model *model, uint64_t address, size_t size, void *to, void *causes) {
    const struct model_dispatch *const dispatch = model->dispatch;
    const uint32_t at = (uint32_t)address;
    if (lies_in(address, size, REGION_INPUT, dispatch->input_size)) {
        memcpy(to, dispatch->input + at, size);
    } else if (lies_in(address, size, REGION_ARGUMENTS, ARGUMENTS_SIZE)) {
        const uint64_t arguments[] = {region_address(REGION_INPUT), region_address(REGION_OUTPUT)};
        memcpy(to, (const uint8_t *)arguments + at, size);
    } else if (lies_in(address, size, REGION_PACKET, PACKET_SIZE)) {
        /* An HSA dispatch packet of one dimension: the header, the workgroup and the grid. */
        const uint32_t packet[PACKET_SIZE / 4] = {0x11502, 1 << 16 | dispatch->lanes,
                                                  1,       dispatch->groups * dispatch->lanes,
                                                  1,       1,
                                                  0,       model->lds.size};
        memcpy(to, (const uint8_t *)packet + at, size);
    } else if (lies_in(address, size, REGION_OUTPUT, dispatch->output_size)) {
        memcpy(to, dispatch->output + at, size);
        memcpy(causes, dispatch->output_causes + at, size);
    } else {
        return refuse_address(model, address);
    }
    return true;
}

static bool lose_track(struct model *model, uint8_t cause) {
    model->lost_cause = cause_here(model, CAUSE_BRANCH, cause);
    return true;
}

static bool load_scalars(struct model *model, const struct insn *insn) {
    const struct scalar base = read_scalar(model, insn, insn->operands[SLOT_ADDRESS]);
    const struct operand result = insn->operands[SLOT_RESULT];
    uint32_t values[4] = {0};
    uint32_t causes[4] = {0};
    if (base.unknown)
        return lose_track(model, base.cause);
    if (!fetch(model, base.value + insn->literal, sizeof(uint32_t) * result.count, values, causes))
        return false;
    for (uint16_t i = 0; i < result.count; i++)
        write_scalar(model, (struct operand){result.code + i, 1}, tracked(values[i], causes[i]));
    start_flight(model, QUEUE_SCALAR, result, UINT32_MAX);
    return true;
}

/* Returns the cause if any active lane's address is undefined. */
static uint8_t lane_addresses(struct model *model, const struct insn *insn, struct exec exec,
                              uint64_t *addresses) {
    const struct operand address = insn->operands[SLOT_ADDRESS];
    const struct operand base_register = insn->operands[SLOT_SOURCE2];
    const struct scalar base =
        base_register.count ? read_scalar(model, insn, base_register) : known(0);
    const unsigned lanes = model->isa.wave;
    struct vector scratch;
    uint8_t cause = base.unknown ? base.cause : exec.doubtful ? exec.cause : 0;
    const uint64_t start = base.value + insn->literal;
    for (unsigned half = 0; half < address.count; half++) {
        const struct view part = read_vector(model, address.code + half, &scratch);
        for (size_t lane = 0; lane < lanes && !half; lane++)
            addresses[lane] = start + part.values[lane];
        for (size_t lane = 0; lane < lanes && half; lane++)
            addresses[lane] += (uint64_t)part.values[lane] << 32;
        FOR_EACH_LANE (lane, part.causes ? exec.active : 0)
            cause = cause ? cause : first_cause(part.causes[lane]);
    }
    return cause;
}

/* Whether every lane of the wave has four words within a region. */
static bool all_lie_in(const struct model *model, const uint64_t *addresses, enum region region,
                       size_t size) {
    const uint64_t last = region_address(region) + size - 16;
    uint64_t outside = size < 16 ? UINT64_MAX : 0;
    for (unsigned lane = 0; lane < model->isa.wave; lane++)
        outside |= (addresses[lane] - region_address(region)) | (last - addresses[lane]);
    return outside >> 32 == 0;
}

static bool load_vectors(struct model *model, const struct insn *insn, lane_mask active,
                         const uint64_t *addresses) {
    const uint8_t *const input = model->dispatch->input;
    const struct operand result = insn->operands[SLOT_RESULT];
    const bool is_plain = all_lie_in(model, addresses, REGION_INPUT, model->dispatch->input_size);
    const unsigned lanes = model->isa.wave;
    uint32_t values[MAX_LANES][4];
    uint32_t causes[MAX_LANES][4];
    for (unsigned lane = 0; lane < lanes && is_plain; lane++)
        memcpy(values[lane], input + (uint32_t)addresses[lane], sizeof values[lane]);
    if (!is_plain) {
        memset(values, 0, sizeof values);
        memset(causes, 0, sizeof causes);
        FOR_EACH_LANE (lane, active)
            if (!fetch(model, addresses[lane], sizeof(uint32_t) * result.count, values[lane],
                       causes[lane]))
                return false;
    }
    for (unsigned i = 0; i < MIN(result.count, 4U); i++) {
        struct vector loaded;
        for (unsigned lane = 0; lane < lanes; lane++)
            loaded.values[lane] = values[lane][i];
        for (unsigned lane = 0; lane < lanes && !is_plain; lane++)
            loaded.causes[lane] = causes[lane][i];
        write_vector(model, result.code + i,
                     (struct view){loaded.values, is_plain ? NULL : loaded.causes}, UINT32_MAX,
                     QUEUE_LOADS);
    }
    start_flight(model, QUEUE_LOADS, result, UINT32_MAX);
    return true;
}

/* Four defined words from every lane. */
static void store_plainly(const struct model *model, const struct view *views,
                          const uint64_t *addresses) {
    uint8_t *const output = model->dispatch->output;
    uint8_t *const causes = model->dispatch->output_causes;
    const size_t lanes = model->isa.wave;
    uint32_t values[MAX_LANES][4];
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < 4; i++)
            values[lane][i] = views[i].values[lane];
    for (size_t lane = 0; lane < lanes; lane++) {
        const uint32_t at = (uint32_t)addresses[lane];
        memcpy(output + at, values[lane], sizeof values[lane]);
        memset(causes + at, 0, sizeof values[lane]);
    }
}

static bool store_vectors(struct model *model, const struct insn *insn, lane_mask active,
                          const uint64_t *addresses) {
    const struct model_dispatch *const dispatch = model->dispatch;
    const struct operand data = insn->operands[SLOT_DATA0];
    struct vector scratch[4];
    struct view views[4];
    bool is_plain = data.count == 4 && active == model->all_lanes &&
                    all_lie_in(model, addresses, REGION_OUTPUT, dispatch->output_size);
    for (unsigned i = 0; i < data.count; i++) {
        views[i] = read_vector(model, data.code + i, &scratch[i]);
        is_plain &= !views[i].causes;
    }
    if (is_plain)
        store_plainly(model, views, addresses);
    FOR_EACH_LANE (lane, is_plain ? 0 : active) {
        const uint32_t at = (uint32_t)addresses[lane];
        if (!lies_in(addresses[lane], sizeof(uint32_t) * data.count, REGION_OUTPUT,
                     dispatch->output_size))
            return refuse_address(model, addresses[lane]);
        for (size_t i = 0; i < data.count; i++) {
            store32(dispatch->output + at + 4 * i, views[i].values[lane]);
            store32(dispatch->output_causes + at + 4 * i, view_causes(views[i], lane));
        }
    }
    if (target_in(model->isa.target, ANY_GFX9)) /* where one counter serves loads and stores */
        start_flight(model, QUEUE_LOADS, (struct operand){0}, 0);
    return true;
}

bool execute_global(struct model *model, const struct insn *insn) {
    if (insn->op->action == ACTION_SCALAR_LOAD)
        return load_scalars(model, insn);
    uint64_t *const addresses = model->global_addresses;
    const struct exec exec = read_exec(model);
    const uint8_t cause = lane_addresses(model, insn, exec, addresses);
    if (cause)
        return lose_track(model, cause);
    return insn->op->action == ACTION_GLOBAL_LOAD
               ? load_vectors(model, insn, exec.active, addresses)
               : store_vectors(model, insn, exec.active, addresses);
}
