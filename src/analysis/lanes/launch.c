/* What a wave finds in its registers and its arguments. Source: LLVM's AMDGPUUsage. */
#include "analysis/lanes/wave.h"
#include "object/initial_state.h"
#include "object/metadata.h"

/* The low words of two addresses, chosen so that no trial comes near them. */
enum { PACKET_ADDRESS = 0x7a000000, ARGUMENTS_ADDRESS = 0x7b000000, REGION_SIZE = 1 << 20 };
enum { PACKET_GROUP_SIZES = 4, PACKET_GRID_SIZES = 12, ID_BITS = 10 };

static uint32_t known_word(struct lane_wave *wave, uint32_t bits) {
    return value_uniform(&wave->store, bits, 0, 0, 0);
}

static void set_pointer(struct lane_wave *wave, struct lane_state *state, enum user_sgpr pointer,
                        uint32_t address) {
    const int first = descriptor_user_sgpr(&wave->launch->descriptor, pointer);
    if (first < 0)
        return;
    state->values[first] = known_word(wave, address);
    state->values[first + 1] = known_word(wave, 0);
}

static void set_ids(struct lane_wave *wave, struct lane_state *state) {
    enum { FUNCTION_IDS = 31 }; /* a function gets them packed in v31 */
    const struct launch *const launch = wave->launch;
    const struct isa isa = wave->graph->isa;
    const bool are_packed = !launch->kernel || target_packs_ids(isa.target);
    const unsigned axes = launch->kernel ? descriptor_id_axes(&launch->descriptor) : 3;
    struct contents ids[3] = {{{0}}};
    for (unsigned lane = 0; lane < isa.wave; lane++) {
        uint32_t rest = wave->index * isa.wave + lane;
        for (unsigned axis = 0; axis < axes; rest /= launch->group[axis++])
            ids[are_packed ? 0 : axis].values[lane] |= rest % launch->group[axis]
                                                       << (are_packed ? ID_BITS * axis : 0);
    }
    for (unsigned axis = 0; axis < (are_packed ? 1 : axes); axis++)
        state->values[REG_V0 + (launch->kernel ? axis : FUNCTION_IDS)] =
            value_known(&wave->store, &ids[axis]);
}

void wave_enter(struct lane_wave *wave, struct lane_state *state) {
    const struct launch *const launch = wave->launch;
    const struct isa isa = wave->graph->isa;
    const uint64_t exec = low_bits(MIN(launch_lanes(launch) - wave->index * isa.wave, isa.wave));
    const uint32_t users =
        launch->kernel ? descriptor_user_sgpr_count(isa.target, &launch->descriptor) : REG_VCC;
    *state = (struct lane_state){{UNWRITTEN}};
    for (unsigned code = 0; code < REG_M0; code++)
        state->values[code] = value_uniform(&wave->store, 0, UINT32_MAX,
                                            code < users ? UNIFORM_ARGUMENT : UNIFORM_LAUNCH, code);
    if (target_in(isa.target, FROM_GFX12))
        state->values[WAVE_INDEX_REGISTER] = known_word(wave, wave->index << WAVE_INDEX_SHIFT);
    state->values[REG_EXEC] = known_word(wave, (uint32_t)exec);
    state->values[REG_EXEC + 1] = known_word(wave, (uint32_t)(exec >> 32));
    for (unsigned code = REG_V0; !launch->kernel && code < REG_A0; code++)
        state->values[code] = value_unknown(&wave->store, OBSTACLE_CALL, NOWHERE);
    if (launch->kernel) {
        set_pointer(wave, state, USER_DISPATCH_PACKET, PACKET_ADDRESS);
        set_pointer(wave, state, USER_ARGUMENTS, ARGUMENTS_ADDRESS);
    }
    set_ids(wave, state);
}

/* The hidden argument at an offset, if it is the size of a whole workgroup or of the last one. */
static int axis_of_argument(const struct kernel *kernel, uint32_t offset) {
    const msgpack_object *const arguments = metadata_get(kernel->metadata, ".args");
    for (uint32_t i = 0; i < metadata_length(arguments); i++) {
        const msgpack_object *const argument = &arguments->via.array.ptr[i];
        if (metadata_number(argument, ".offset") != offset)
            continue;
        const struct text kind = metadata_string(argument, ".value_kind");
        if (text_starts_with(kind, "hidden_group_size_") ||
            text_starts_with(kind, "hidden_remainder_"))
            return text_end(kind)[-1] - 'x';
    }
    return -1;
}

/* Every workgroup is taken to be whole, in a grid that is larger than any trial. */
static bool known_half(const struct launch *launch, uint32_t address, uint32_t *half) {
    const uint32_t in_packet = address - PACKET_ADDRESS;
    int axis = -1;
    if (in_packet - PACKET_GRID_SIZES < 3 * sizeof(uint32_t)) {
        *half = in_packet % 4 ? 0x4000 : 0;
        return true;
    }
    if (in_packet - PACKET_GROUP_SIZES < 3 * sizeof(uint16_t))
        axis = (int)(in_packet - PACKET_GROUP_SIZES) / 2;
    else if (launch->kernel && address - ARGUMENTS_ADDRESS < REGION_SIZE)
        axis = axis_of_argument(launch->kernel, address - ARGUMENTS_ADDRESS);
    if (launch->group_is_unknown || axis < 0 || axis > 2 || address % 2)
        return false;
    *half = launch->group[axis];
    return true;
}

uint32_t wave_load(struct lane_wave *wave, uint32_t address, unsigned bytes) {
    uint32_t bits = 0;
    uint32_t open = (uint32_t)low_bits(8 * bytes);
    for (unsigned at = 0; at + 2 <= bytes; at += 2) {
        uint32_t half;
        if (known_half(wave->launch, address + at, &half)) {
            bits |= half << 8 * at;
            open &= ~(0xffffU << 8 * at);
        }
    }
    return value_uniform(
        &wave->store, bits, open,
        address - ARGUMENTS_ADDRESS < REGION_SIZE ? UNIFORM_ARGUMENT : UNIFORM_LOADED, address / 4);
}
