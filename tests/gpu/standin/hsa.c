/* A stand-in for libhsa-runtime64. A queue runs when its doorbell rings. */
#include "hsa_check.h"
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Handles are small numbers. A GPU's agent, ISA and doorbell are FIRST_GPU plus its index. */
enum { CPU = 1, SIGNAL, READER, EXECUTABLE, FIRST_GPU, MOST_GPUS = 16 };
enum { COARSE_POOL = 1, GPU_POOL, CLOSED_POOL, FINE_POOL, KERNARG_POOL, FIRST_LDS_POOL };

static struct gpu *gpus;
static size_t gpu_count;
static struct text reader; /* the bytes of a code object */
static struct module loaded;
static bool is_frozen;
static hsa_signal_value_t signal_value;
static hsa_amd_system_event_callback_t on_event;
static void *event_data;
static struct queue {
    hsa_queue_t shared; /* with cop */
    uint64_t read, written;
    bool is_stuck;
    void (*on_error)(hsa_status_t, hsa_queue_t *, void *);
    void *data;
} queues[MOST_GPUS];

static const struct gpu *gpu_of(uint64_t handle) {
    machine_require(handle - FIRST_GPU < gpu_count, "the agent is a GPU");
    return &gpus[handle - FIRST_GPU];
}

#define GIVE(type, answer) (*(type *)value = (answer), HSA_STATUS_SUCCESS)

hsa_status_t hsa_init(void) {
    ENTER();
    gpu_count = machine_start(NULL, &gpus);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
    ENTER();
    if (!gpus)
        return HSA_STATUS_ERROR_NOT_INITIALIZED;
    return attribute == HSA_AMD_SYSTEM_INFO_BUILD_VERSION ? GIVE(const char *, "\"1.2.3-stand-in\"")
                                                          : GIVE(uint16_t, 1);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
    ENTER();
    hsa_status_t status = visit((hsa_agent_t){CPU}, data);
    for (size_t i = 0; i < gpu_count && !status; i++)
        status = visit((hsa_agent_t){FIRST_GPU + i}, data);
    return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
    ENTER();
    switch ((int)attribute) {
    case HSA_AGENT_INFO_DEVICE:
        return GIVE(hsa_device_type_t,
                    agent.handle == CPU ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU);
    case HSA_AGENT_INFO_ISA: return GIVE(hsa_isa_t, (hsa_isa_t){agent.handle});
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
        snprintf(memset(value, 0, 64), 64, "%s", gpu_of(agent.handle)->name);
        return HSA_STATUS_SUCCESS;
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
    ENTER();
    char name[128];
    const uint32_t length =
        snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", gpu_of(isa.handle)->architecture);
    if (attribute == HSA_ISA_INFO_NAME_LENGTH)
        return GIVE(uint32_t, length);
    memcpy(value, name, length); /* the specification promises no terminator */
    return attribute == HSA_ISA_INFO_NAME ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback,
                                                   void *data) {
    ENTER();
    on_event = callback;
    event_data = data;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *), void *data) {
    ENTER();
    hsa_status_t status =
        visit((hsa_amd_memory_pool_t){agent.handle == CPU ? COARSE_POOL : GPU_POOL}, data);
    if (agent.handle != CPU)
        return visit((hsa_amd_memory_pool_t){FIRST_LDS_POOL + agent.handle}, data);
    for (uint64_t pool = CLOSED_POOL; pool <= KERNARG_POOL && !status; pool++)
        status = visit((hsa_amd_memory_pool_t){pool}, data);
    return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
    ENTER();
    const bool is_lds = pool.handle >= FIRST_LDS_POOL;
    const uint32_t flags = pool.handle <= GPU_POOL ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
                           : pool.handle == FINE_POOL
                               ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
                               : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
                                     HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        return GIVE(hsa_amd_segment_t, is_lds ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS: return GIVE(uint32_t, flags);
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
        return GIVE(size_t, gpu_of(pool.handle - FIRST_LDS_POOL)->lds);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
        return GIVE(bool, !is_lds && pool.handle != CLOSED_POOL);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, uint32_t flags,
                                          void **value) {
    ENTER();
    if ((pool.handle != FINE_POOL && pool.handle != KERNARG_POOL && pool.handle != GPU_POOL) ||
        !size || flags)
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    return GIVE(void *, machine_allocate(size, pool.handle == KERNARG_POOL));
}

hsa_status_t hsa_memory_copy(void *to, const void *from, size_t size) {
    ENTER();
    memcpy(to, from, size);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *address) {
    ENTER();
    return machine_free(address) ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *address) {
    ENTER();
    return count == 1 && !flags && machine_allow(address, gpu_of(agents->handle))
               ? HSA_STATUS_SUCCESS
               : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void *bytes, size_t size,
                                                       hsa_code_object_reader_t *value) {
    ENTER();
    machine_require(!reader.start, "the last reader was destroyed");
    reader = (struct text){bytes, size};
    return GIVE(hsa_code_object_reader_t, (hsa_code_object_reader_t){READER});
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t handle) {
    ENTER();
    machine_require(handle.handle == READER && !loaded.copy, "a reader outlives its executable");
    reader.start = NULL;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t rounding,
                                       const char *options, hsa_executable_t *value) {
    ENTER();
    if (profile != HSA_PROFILE_FULL || rounding != HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT ||
        options)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    is_frozen = false;
    return GIVE(hsa_executable_t, (hsa_executable_t){EXECUTABLE});
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t from,
                                                   const char *options,
                                                   hsa_loaded_code_object_t *object) {
    ENTER();
    if (executable.handle != EXECUTABLE || from.handle != READER || options || object || is_frozen)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    switch (machine_load(&loaded, reader.start, reader.length, gpu_of(agent.handle), 6)) {
    case LOADED: return HSA_STATUS_SUCCESS;
    case WRONG_TARGET: return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
    default: return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
    }
}

hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char *options) {
    ENTER();
    is_frozen = executable.handle == EXECUTABLE && !options;
    return is_frozen ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_EXECUTABLE;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
    ENTER();
    machine_unload(&loaded);
    return executable.handle == EXECUTABLE ? HSA_STATUS_SUCCESS
                                           : HSA_STATUS_ERROR_INVALID_EXECUTABLE;
}

/* A symbol, and a kernel object, is one more than the kernel's index. */
static const struct kernel *kernel_of(uint64_t handle) {
    machine_require(is_frozen && handle - 1 < code_object_kernel_count(&loaded.object),
                    "the kernel is one of a frozen executable");
    return code_object_kernel(&loaded.object, handle - 1);
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol) {
    ENTER();
    const struct kernel *const kernel = machine_find(&loaded, name, true);
    if (executable.handle != EXECUTABLE || !agent || gpu_of(agent->handle) != loaded.gpu || !kernel)
        return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
    symbol->handle = kernel - code_object_kernel(&loaded.object, 0) + 1;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
                                            hsa_executable_symbol_info_t attribute, void *value) {
    ENTER();
    const struct descriptor descriptor =
        descriptor_load(loaded.copy + kernel_of(symbol.handle)->descriptor_at);
    switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT: return GIVE(uint64_t, symbol.handle);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
        return GIVE(uint32_t, descriptor.lds);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
        return GIVE(uint32_t, descriptor.scratch);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
                              uint32_t scratch_hint, uint32_t lds_hint, hsa_queue_t **value) {
    ENTER();
    struct queue *const queue = &queues[gpu_of(agent.handle) - gpus];
    (void)scratch_hint, (void)lds_hint;
    if (size < 64 || (size & (size - 1)) || queue->shared.size || !on_error)
        return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
    *queue = (struct queue){.shared = {.type = type,
                                       .base_address = calloc(size, 64),
                                       .doorbell_signal = {agent.handle},
                                       .size = size},
                            .on_error = on_error,
                            .data = data};
    return GIVE(hsa_queue_t *, &queue->shared);
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *shared, uint64_t count) {
    struct queue *const queue = (struct queue *)shared;
    queue->written += count;
    machine_require(queue->written - queue->read <= shared->size, "the queue has room");
    return queue->written - count;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial, uint32_t count,
                               const hsa_agent_t *consumers, hsa_signal_t *value) {
    ENTER();
    signal_value = initial;
    return count || consumers ? HSA_STATUS_ERROR_INVALID_ARGUMENT
                              : GIVE(hsa_signal_t, (hsa_signal_t){SIGNAL});
}

static enum run_result dispatch(const struct gpu *gpu, hsa_kernel_dispatch_packet_t *packet) {
    const struct kernel *const kernel = kernel_of(packet->kernel_object);
    machine_require(load32(packet) == ROCR_DISPATCH_HEADER && gpu == loaded.gpu &&
                        packet->workgroup_size_y * packet->workgroup_size_z == 1 &&
                        packet->grid_size_y * packet->grid_size_z == 1 &&
                        packet->grid_size_x % packet->workgroup_size_x == 0 &&
                        (uintptr_t)packet->kernarg_address % 16 == 0,
                    "the packet is well formed");
    packet->header = HSA_PACKET_TYPE_INVALID;
    if (machine_reach(packet->kernarg_address, gpu, true) <
        MAX(16, kernel->meta[META_KERNARG_SIZE].value))
        return MEMORY_FAULT;
    return machine_run(&loaded, kernel, packet->grid_size_x / packet->workgroup_size_x,
                       packet->workgroup_size_x, packet->group_segment_size,
                       packet->kernarg_address);
}

static void report(struct queue *queue, enum run_result result) {
    const hsa_amd_event_t event = {.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT};
    if (result == MEMORY_FAULT && (!on_event || on_event(&event, event_data)))
        machine_abort();
    if (result == ILLEGAL_INSTRUCTION || result == TOO_LARGE)
        queue->on_error(result == TOO_LARGE ? HSA_STATUS_ERROR_INVALID_ALLOCATION
                                            : (hsa_status_t)HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION,
                        &queue->shared, queue->data);
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
    machine_enter(__func__);
    if (signal.handle == SIGNAL) {
        signal_value = value;
        return;
    }
    const struct gpu *const gpu = gpu_of(signal.handle);
    struct queue *const queue = &queues[gpu - gpus];
    hsa_kernel_dispatch_packet_t *const packets = queue->shared.base_address;
    for (; queue->read <= (uint64_t)value && !queue->is_stuck; queue->read++) {
        hsa_kernel_dispatch_packet_t *const packet = &packets[queue->read % queue->shared.size];
        const enum run_result result = dispatch(gpu, packet);
        queue->is_stuck = result != FINISHED;
        signal_value -= result == FINISHED && packet->completion_signal.handle == SIGNAL;
        report(queue, result);
    }
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t limit, uint64_t ticks,
                                             hsa_wait_state_t state) {
    machine_enter(__func__);
    /* ROCr spins through a wait of up to 1 ms, whatever the state. A tick is a nanosecond. */
    machine_require(state == HSA_WAIT_STATE_BLOCKED && ticks > 1000000, "the wait does not spin");
    machine_require(signal.handle == SIGNAL && condition == HSA_SIGNAL_CONDITION_LT,
                    "the wait is for the completion signal");
    if (signal_value >= limit)
        usleep(ticks / 1000);
    return signal_value;
}
