#include "model/memory/map.h"

#include "base/input_limits.h"
#include "model/memory/global_races.h"

#include <inttypes.h>

_Static_assert(LIMIT_RUN_BUFFER <= (size_t)1 << PLACE_OFFSET_BITS, "a buffer must fit its places");

/* A byte as it was when the workgroup started. */
struct saved_byte {
    uint32_t place;
    uint8_t value;
    uint8_t cause;
};

/* An HSA dispatch packet of one dimension, and after it the arguments: the two pointers, and the
 * hidden ones that code object version 5 starts with (LLVM's AMDGPUUsage). */
static void describe_launch(struct model *model) {
    const struct model_dispatch *const dispatch = model->dispatch;
    const uint32_t sizes = 1 << 16 | dispatch->lanes;
    const uint32_t packet[] = {0x11502, sizes, 1, dispatch->groups * dispatch->lanes,
                               1,       1,     0, model->kernel->descriptor.lds};
    const uint64_t pointers[] = {region_address(REGION_INPUT), region_address(REGION_OUTPUT)};
    const uint32_t hidden[] = {dispatch->groups, 1, 1, sizes, 1, [16] = 1};
    uint8_t *const system = model->memory.system;
    memset(system, 0, sizeof model->memory.system);
    memcpy(system + PACKET_AT, packet, sizeof packet);
    memcpy(system + ARGUMENTS_AT, pointers, sizeof pointers);
    if (!model->kernel->is_before_version_5)
        memcpy(system + ARGUMENTS_AT + sizeof pointers, hidden, sizeof hidden);
}

void memory_start_launch(struct model *model) {
    model->memory.follows_races = model->memory.must_restart = false;
    global_races_free(model->memory.races);
    model->memory.races = NULL;
    describe_launch(model);
}

bool memory_end_pass(struct model *model, bool *again) {
    const struct model_dispatch *const dispatch = model->dispatch;
    struct memory *const memory = &model->memory;
    *again = memory->must_restart;
    if (memory->races && !global_races_end_pass(model, again))
        return false;
    if (memory->saved.failed)
        return out_of_memory(model->error);
    if (!*again)
        return true;
    uint8_t *const input = buffer_resize(&memory->input, 2 * dispatch->input_size);
    const bool can_race = dispatch->groups > 1 || model->wave_count > 1;
    if (!input || (can_race && !memory->races && !(memory->races = global_races_new())))
        return out_of_memory(model->error);
    memory->follows_races = true;
    memory->must_restart = false;
    memcpy(input, dispatch->input, dispatch->input_size);
    memset(input + dispatch->input_size, 0, dispatch->input_size);
    memset(dispatch->output_causes, CAUSE_NEVER_STORED, dispatch->output_size);
    return true;
}

void memory_start_group(struct model *model, uint32_t group) {
    model->memory.group = group;
    model->memory.group_runs++;
    buffer_clear(&model->memory.saved);
}

void memory_free(struct memory *memory) {
    global_races_free(memory->races);
    buffer_free(&memory->input);
    buffer_free(&memory->saved);
}

/* The bytes of a buffer that can be written, and their causes. */
struct cells {
    uint8_t *values;
    uint8_t *causes;
};

static uint32_t offset_of(uint32_t place) {
    return field_get(place, 0, PLACE_OFFSET_BITS);
}

static struct cells cells_at(const struct model *model, uint32_t place) {
    const struct model_dispatch *const dispatch = model->dispatch;
    const uint32_t at = offset_of(place);
    uint8_t *const input = model->memory.input.data;
    if (place >> PLACE_OFFSET_BITS == REGION_OUTPUT)
        return (struct cells){dispatch->output + at, dispatch->output_causes + at};
    return (struct cells){input + at, input + dispatch->input_size + at};
}

void memory_undo_group(struct model *model) {
    struct memory *const memory = &model->memory;
    const struct saved_byte *const saved = (const void *)memory->saved.data;
    const size_t share = memory_share_size(model);
    if (!memory->follows_races)
        memset(model->dispatch->output_causes + memory->group * share, CAUSE_NEVER_STORED, share);
    for (size_t i = 0; i < memory->saved.size / sizeof *saved; i++) {
        const struct cells cells = cells_at(model, saved[i].place);
        *cells.values = saved[i].value;
        *cells.causes = saved[i].cause;
    }
}

static bool cannot_race(const struct model *model, enum region region, uint32_t at, uint32_t size,
                        bool reads, bool writes) {
    if (region != REGION_OUTPUT)
        return !writes;
    const size_t share = memory_share_size(model);
    return !reads && span_fits(at - model->memory.group * share, size, share);
}

/* A place in the code's region is an offset into the object. */
static uint64_t offset_in(const struct model *model, enum region region, uint64_t address) {
    const struct model_kernel *const kernel = model->kernel;
    const uint64_t code_at = (uint64_t)(kernel->code - kernel->object);
    const uint64_t at = address - region_address(region);
    if (region != REGION_CODE)
        return at;
    if (at >= kernel->entry_address)
        return at - kernel->entry_address < kernel->code_size ? at - kernel->entry_address + code_at
                                                              : UINT64_MAX;
    return at < code_at ? at : UINT64_MAX;
}

bool memory_locate(struct model *model, uint64_t address, uint32_t size, bool reads, bool writes,
                   uint32_t *place) {
    const size_t code_end =
        (size_t)(model->kernel->code - model->kernel->object) + model->kernel->code_size;
    const size_t sizes[] = {sizeof model->memory.system,
                            MIN(code_end, (size_t)1 << PLACE_OFFSET_BITS),
                            model->dispatch->input_size, model->dispatch->output_size};
    for (enum region region = writes ? REGION_INPUT : 0; region < REGION_COUNT; region++) {
        const uint64_t at = offset_in(model, region, address);
        if (!span_fits(at, size, sizes[region]))
            continue;
        *place = region << PLACE_OFFSET_BITS | (uint32_t)at;
        model->memory.must_restart |=
            !model->memory.follows_races &&
            !cannot_race(model, region, (uint32_t)at, size, reads, writes);
        return !model->memory.must_restart;
    }
    if (address >> 32 == region_address(REGION_CODE) >> 32)
        return refuse_unmodelled(model, "the use of a code object's variables");
    return model_fail(model, COP_FAULT,
                      "memory fault: the address 0x%" PRIx64 " lies outside the kernel's "
                      "buffers\ncheck it against s[4:5] and s[6:7], and that nothing overwrites "
                      "v2 or s[6:7]",
                      address);
}

static uint64_t load_bytes(const uint8_t *from, uint32_t size) {
    uint64_t value = 0;
    if (size == sizeof(uint32_t))
        return load32(from);
    memcpy(&value, from, size);
    return value;
}

static struct scalar read_global(struct model *model, uint32_t place, uint32_t size, bool reads) {
    const enum region region = place >> PLACE_OFFSET_BITS;
    const uint8_t *const fixed[] = {model->memory.system, model->kernel->object,
                                    model->dispatch->input};
    if (region == REGION_SYSTEM && model->kernel->lacks_arguments &&
        offset_of(place) + size > ARGUMENTS_AT + 2 * sizeof(uint64_t))
        return undefined(low_bits(8 * size), cause_here(model, CAUSE_UNPASSED_ARGUMENT, 0));
    if (region < REGION_INPUT || !model->memory.follows_races)
        return known(load_bytes(fixed[region] + offset_of(place), size));
    const struct cells cells = cells_at(model, place);
    uint8_t causes[8] = {0};
    for (uint32_t i = 0; i < size; i++) {
        causes[i] = cells.causes[i];
        if (reads && model->memory.races && global_races_read(model, place + i))
            causes[i] = cause_here(model, CAUSE_MEMORY_RACE, 0);
        else if (causes[i] == CAUSE_NEVER_STORED)
            causes[i] = cause_here(model, CAUSE_UNWRITTEN_MEMORY, 0);
    }
    return tracked(load_bytes(cells.values, size), load64(causes));
}

static void write_global(struct model *model, const struct update *update, struct scalar value) {
    struct memory *const memory = &model->memory;
    const struct cells cells = cells_at(model, update->address);
    const uint64_t old = load_bytes(cells.values, update->size);
    uint64_t racy = 0;
    for (unsigned i = 0; i < update->size; i++) {
        const struct saved_byte saved = {update->address + i, cells.values[i], cells.causes[i]};
        const struct noted_write noted =
            memory->races ? global_races_write(model, update, i, old) : (struct noted_write){0};
        memory->must_restart |= !memory->follows_races && saved.cause != CAUSE_NEVER_STORED;
        if (noted.is_groups_first)
            buffer_append(&memory->saved, &saved, sizeof saved);
        if (noted.is_racy)
            racy |= update_is_bytewise(update) ? UINT64_C(0xff) << 8 * i : UINT64_MAX;
    }
    const uint64_t causes = (causes_for(value.unknown, value.cause) & ~racy) |
                            (racy ? causes_for(racy, cause_here(model, CAUSE_MEMORY_RACE, 0)) : 0);
    memcpy(cells.values, &value.value, update->size);
    memcpy(cells.causes, &causes, update->size);
}

const struct space global_space = {read_global, write_global};
