/* Plain HSA behind the driver interface: executables, queues and packets. */
#include "backend/gpu/hsa_system.h"

#include <stdatomic.h>

enum { QUEUE_PACKETS = 2 * MOST_LAUNCHES, KERNARG_ALIGNMENT = 64 };

struct pool_memory {
    uint8_t *address;
    size_t size;
    rocr_pool pool;
};

struct loaded_kernel {
    uint64_t object;
    uint32_t lds;
    uint32_t scratch;
};

struct hsa {
    struct rocr_system system;
    uint32_t device;
    rocr_queue *queues[MAX_DEVICES];
    rocr_signal done;
    atomic_uint fault; /* a status, which the runtime's own thread sets */
    rocr_reader reader;
    rocr_executable executable;
    struct loaded_kernel kernels[MOST_KERNELS];
    bool is_coarse; /* the two buffers are then beyond the host's reach */
    struct pool_memory input;
    struct pool_memory output;
    struct pool_memory kernargs;
};

/* From code object version 5, compilers expect the grid after a kernel's own arguments. */
struct kernargs {
    void *input;
    void *output;
    uint32_t groups[3];
    uint16_t lanes[3];
    uint8_t remainders_and_offsets[46];
    uint16_t dimensions;
};

#define CALL(...) ROCR_CALL(&hsa->system, __VA_ARGS__)

static void on_queue_error(unsigned status, rocr_queue *queue, void *state) {
    (void)queue;
    atomic_store(&((struct hsa *)state)->fault, status);
}

/* Success keeps the runtime from aborting. */
static unsigned on_event(const rocr_event *event, void *state) {
    const bool is_fault = event->event_type == ROCR_EVENT_MEMORY_FAULT;
    on_queue_error(is_fault ? ROCR_MEMORY_FAULT : ROCR_EXCEPTION, NULL, state);
    return 0;
}

static bool start(void *state, void *library, struct gpu_survey *survey, cop_message *error) {
    struct hsa *const hsa = state;
    return rocr_start(&hsa->system, library, survey, error) &&
           CALL(hsa_amd_register_system_event_handler, on_event, hsa) &&
           CALL(hsa_signal_create, 1, 0, NULL, &hsa->done);
}

static bool load(void *state, uint32_t device, const struct buffer *image, cop_message *error) {
    struct hsa *const hsa = state;
    const rocr_agent gpu = hsa->system.gpus[device];
    hsa->device = device;
    return (hsa->queues[device] ||
            CALL(hsa_queue_create, gpu, QUEUE_PACKETS, ROCR_QUEUE_SINGLE, on_queue_error, hsa,
                 UINT32_MAX, UINT32_MAX, &hsa->queues[device])) &&
           CALL(hsa_code_object_reader_create_from_memory, image->data, image->size,
                &hsa->reader) &&
           CALL(hsa_executable_create_alt, ROCR_PROFILE_FULL, ROCR_DEFAULT_ROUNDING, NULL,
                &hsa->executable) &&
           CALL(hsa_executable_load_agent_code_object, hsa->executable, gpu, hsa->reader, NULL,
                NULL) &&
           CALL(hsa_executable_freeze, hsa->executable, NULL);
}

static bool find(void *state, uint32_t index, const char *name, const char *symbol,
                 cop_message *error) {
    struct hsa *const hsa = state;
    struct loaded_kernel *const kernel = &hsa->kernels[index];
    rocr_symbol found;
    (void)name;
    return CALL(hsa_executable_get_symbol_by_name, hsa->executable, symbol,
                &hsa->system.gpus[hsa->device], &found) &&
           CALL(hsa_executable_symbol_get_info, found, ROCR_SYMBOL_OBJECT, &kernel->object) &&
           CALL(hsa_executable_symbol_get_info, found, ROCR_SYMBOL_LDS, &kernel->lds) &&
           CALL(hsa_executable_symbol_get_info, found, ROCR_SYMBOL_SCRATCH, &kernel->scratch);
}

static bool release(const struct hsa *hsa, struct pool_memory *memory, cop_message *error) {
    void *const address = memory->address;
    *memory = (struct pool_memory){0};
    return !address || CALL(hsa_amd_memory_pool_free, address);
}

static bool unload(void *state, cop_message *error) {
    struct hsa *const hsa = state;
    return release(hsa, &hsa->input, error) && release(hsa, &hsa->output, error) &&
           release(hsa, &hsa->kernargs, error) && CALL(hsa_executable_destroy, hsa->executable) &&
           CALL(hsa_code_object_reader_destroy, hsa->reader);
}

static bool reserve(const struct hsa *hsa, rocr_pool pool, struct pool_memory *memory, size_t size,
                    cop_message *error) {
    void *address;
    if (memory->address && memory->size >= size && memory->pool.handle == pool.handle)
        return true;
    if (!release(hsa, memory, error) ||
        !CALL(hsa_amd_memory_pool_allocate, pool, size, 0, &address))
        return false;
    *memory = (struct pool_memory){address, size, pool};
    return CALL(hsa_amd_agents_allow_access, 1, &hsa->system.gpus[hsa->device], NULL, address);
}

static bool copy(const struct hsa *hsa, void *to, const void *from, size_t size,
                 cop_message *error) {
    if (hsa->is_coarse)
        return CALL(hsa_memory_copy, to, from, size);
    memcpy(to, from, size);
    return true;
}

static bool put(void *state, const struct buffer *input, const struct buffer *output,
                bool is_coarse, cop_message *error) {
    struct hsa *const hsa = state;
    const rocr_pool pool =
        is_coarse ? hsa->system.coarse_pools[hsa->device] : hsa->system.buffer_pool;
    if (!pool.handle)
        return fail(error, COP_UNSUPPORTED,
                    "HSA offers none of this GPU's own memory\nleave out --coarse");
    hsa->is_coarse = is_coarse;
    return reserve(hsa, pool, &hsa->input, input->size, error) &&
           reserve(hsa, pool, &hsa->output, output->size, error) &&
           copy(hsa, hsa->input.address, input->data, input->size, error) &&
           copy(hsa, hsa->output.address, output->data, output->size, error);
}

static size_t kernarg_room(const struct launch *launch) {
    return round_up(launch->kernarg_size, KERNARG_ALIGNMENT);
}

static void write_kernargs(const struct hsa *hsa, const struct launch *launch, uint8_t *room) {
    const struct kernargs kernargs = {.input = hsa->input.address + launch->input_at,
                                      .output = hsa->output.address + launch->output_at,
                                      .groups = {launch->groups, 1, 1},
                                      .lanes = {(uint16_t)launch->lanes, 1, 1},
                                      .dimensions = 1};
    const size_t known = launch->version >= 5 ? offsetof(struct kernargs, dimensions) + 2
                                              : offsetof(struct kernargs, groups);
    memset(room, 0, kernarg_room(launch));
    memcpy(room, &kernargs, MIN(known, launch->kernarg_size));
}

/* There is always a free slot, since the queue was drained and holds twice the most launches. */
static uint64_t enqueue(const struct hsa *hsa, const struct launch *launch, void *kernargs,
                        rocr_signal done) {
    const rocr_queue *const queue = hsa->queues[hsa->device];
    const struct loaded_kernel *const kernel = &hsa->kernels[launch->kernel];
    const uint64_t index = hsa->system.api.hsa_queue_add_write_index_relaxed(queue, 1);
    struct rocr_packet *const slot =
        (struct rocr_packet *)queue->base_address + index % queue->size;
    const struct rocr_packet packet = {
        .workgroup_size_x = (uint16_t)launch->lanes,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = launch->groups * launch->lanes,
        .grid_size_y = 1,
        .grid_size_z = 1,
        .private_segment_size = kernel->scratch,
        .group_segment_size = kernel->lds,
        .kernel_object = kernel->object,
        .kernarg_address = kernargs,
        .completion_signal = done,
    };
    /* The header makes the packet valid, so it goes last. */
    const size_t skipped = sizeof packet.header;
    memcpy((char *)slot + skipped, (const char *)&packet + skipped, sizeof packet - skipped);
    __atomic_store_n(&slot->header, ROCR_DISPATCH_HEADER, __ATOMIC_RELEASE);
    return index;
}

static bool wait_until_done(struct hsa *hsa, cop_message *error) {
    /* 20 ms, since amdkfd counts nanoseconds. The runtime spins through any wait of up to 1 ms. */
    enum { TICKS_BETWEEN_LOOKS = 20000000 };
    static const struct runtime_code faults[] = {
        {ROCR_APERTURE_VIOLATION, TROUBLE_MEMORY_FAULT},
        {ROCR_MEMORY_FAULT, TROUBLE_MEMORY_FAULT},
        {ROCR_ILLEGAL_INSTRUCTION, TROUBLE_ILLEGAL_INSTRUCTION},
        {ROCR_INVALID_ALLOCATION, TROUBLE_TOO_LARGE},
        {ROCR_INVALID_ISA, TROUBLE_TOO_LARGE},
        {ROCR_OUT_OF_REGISTERS, TROUBLE_TOO_LARGE},
        {ROCR_INVALID_DISPATCH, TROUBLE_TOO_LARGE},
        {ROCR_OUT_OF_RESOURCES, TROUBLE_NO_RESOURCES},
        {0, TROUBLE_EXCEPTION},
    };
    while (hsa->system.api.hsa_signal_wait_scacquire(hsa->done, ROCR_LESS_THAN, 1,
                                                     TICKS_BETWEEN_LOOKS, ROCR_WAIT_BLOCKED) >= 1 &&
           !atomic_load(&hsa->fault))
        continue;
    return driver_check(faults, "HSA's queue", (int)atomic_load(&hsa->fault), error);
}

static bool launch_all(void *state, const struct launch *launches, size_t count,
                       cop_message *error) {
    struct hsa *const hsa = state;
    const struct rocr_api *const api = &hsa->system.api;
    size_t size = 0;
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++)
        size += kernarg_room(&launches[i]);
    if (!reserve(hsa, hsa->system.kernarg_pool, &hsa->kernargs, size, error))
        return false;
    api->hsa_signal_store_screlease(hsa->done, 1);
    uint8_t *room = hsa->kernargs.address;
    for (size_t i = 0; i < count; room += kernarg_room(&launches[i++])) {
        write_kernargs(hsa, &launches[i], room);
        last = enqueue(hsa, &launches[i], room, i + 1 == count ? hsa->done : (rocr_signal){0});
    }
    api->hsa_signal_store_screlease(hsa->queues[hsa->device]->doorbell_signal, (int64_t)last);
    return wait_until_done(hsa, error);
}

static bool get(void *state, struct buffer *output, cop_message *error) {
    const struct hsa *const hsa = state;
    return copy(hsa, output->data, hsa->output.address, output->size, error);
}

const struct driver hsa_driver = {
    .title = "HSA",
    .variable = "COP_HSA_LIBRARY",
    .files = (const char *const[]){"libhsa-runtime64.so.1", "libhsa-runtime64.so", NULL},
    .package = "libhsa-runtime64-1",
    .state_size = sizeof(struct hsa),
    .start = start,
    .load = load,
    .find = find,
    .unload = unload,
    .put = put,
    .launch = launch_all,
    .get = get,
};
