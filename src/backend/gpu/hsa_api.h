/* The part of HSA that cop uses. The stand-in in tests/gpu checks all of it against hsa.h and
 * hsa_ext_amd.h, and for that gives the handles and structs their real types. */
#ifndef BACKEND_GPU_HSA_API_H
#define BACKEND_GPU_HSA_API_H

#include <stddef.h>
#include <stdint.h>

/* X(our name, HSA's, value) */
#define ROCR_CONSTANTS(X)                                                                          \
    X(ROCR_APERTURE_VIOLATION, HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION, 41)                     \
    X(ROCR_ILLEGAL_INSTRUCTION, HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION, 42)                          \
    X(ROCR_MEMORY_FAULT, HSA_STATUS_ERROR_MEMORY_FAULT, 43)                                        \
    X(ROCR_INVALID_ALLOCATION, HSA_STATUS_ERROR_INVALID_ALLOCATION, 0x1003)                        \
    X(ROCR_OUT_OF_RESOURCES, HSA_STATUS_ERROR_OUT_OF_RESOURCES, 0x1008)                            \
    X(ROCR_INCOMPATIBLE, HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS, 0x100d)                          \
    X(ROCR_INVALID_ISA, HSA_STATUS_ERROR_INVALID_ISA, 0x100f)                                      \
    X(ROCR_INVALID_CODE_OBJECT, HSA_STATUS_ERROR_INVALID_CODE_OBJECT, 0x1010)                      \
    X(ROCR_INVALID_SYMBOL_NAME, HSA_STATUS_ERROR_INVALID_SYMBOL_NAME, 0x1013)                      \
    X(ROCR_EXCEPTION, HSA_STATUS_ERROR_EXCEPTION, 0x1016)                                          \
    X(ROCR_INVALID_ISA_NAME, HSA_STATUS_ERROR_INVALID_ISA_NAME, 0x1017)                            \
    X(ROCR_SYSTEM_VERSION_MAJOR, HSA_SYSTEM_INFO_VERSION_MAJOR, 0)                                 \
    X(ROCR_SYSTEM_BUILD, HSA_AMD_SYSTEM_INFO_BUILD_VERSION, 0x200)                                 \
    X(ROCR_AGENT_DEVICE, HSA_AGENT_INFO_DEVICE, 17)                                                \
    X(ROCR_AGENT_ISA, HSA_AGENT_INFO_ISA, 19)                                                      \
    X(ROCR_AGENT_PRODUCT, HSA_AMD_AGENT_INFO_PRODUCT_NAME, 0xa009)                                 \
    X(ROCR_DEVICE_CPU, HSA_DEVICE_TYPE_CPU, 0)                                                     \
    X(ROCR_DEVICE_GPU, HSA_DEVICE_TYPE_GPU, 1)                                                     \
    X(ROCR_ISA_NAME_LENGTH, HSA_ISA_INFO_NAME_LENGTH, 0)                                           \
    X(ROCR_ISA_NAME, HSA_ISA_INFO_NAME, 1)                                                         \
    X(ROCR_POOL_SEGMENT, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, 0)                                      \
    X(ROCR_POOL_FLAGS, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, 1)                                   \
    X(ROCR_POOL_SIZE, HSA_AMD_MEMORY_POOL_INFO_SIZE, 2)                                            \
    X(ROCR_POOL_ALLOCATES, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, 5)                      \
    X(ROCR_SEGMENT_GLOBAL, HSA_AMD_SEGMENT_GLOBAL, 0)                                              \
    X(ROCR_SEGMENT_GROUP, HSA_AMD_SEGMENT_GROUP, 3)                                                \
    X(ROCR_FLAG_KERNARG, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, 1)                          \
    X(ROCR_FLAG_FINE_GRAINED, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, 2)                     \
    X(ROCR_FLAG_COARSE_GRAINED, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, 4)                 \
    X(ROCR_PROFILE_FULL, HSA_PROFILE_FULL, 1)                                                      \
    X(ROCR_DEFAULT_ROUNDING, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, 0)                           \
    X(ROCR_SYMBOL_LDS, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, 13)                   \
    X(ROCR_SYMBOL_SCRATCH, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, 14)             \
    X(ROCR_SYMBOL_OBJECT, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, 22)                            \
    X(ROCR_QUEUE_SINGLE, HSA_QUEUE_TYPE_SINGLE, 1)                                                 \
    X(ROCR_LESS_THAN, HSA_SIGNAL_CONDITION_LT, 2)                                                  \
    X(ROCR_WAIT_BLOCKED, HSA_WAIT_STATE_BLOCKED, 0)                                                \
    X(ROCR_EVENT_MEMORY_FAULT, HSA_AMD_GPU_MEMORY_FAULT_EVENT, 0)

#define ROCR_DEFINE_CONSTANT(ours, theirs, value) ours = (value),
enum { ROCR_CONSTANTS(ROCR_DEFINE_CONSTANT) };

enum {
    /* Newer than ROCm 5's headers. Too many registers has had both codes. */
    ROCR_OUT_OF_REGISTERS = 45,
    ROCR_INVALID_DISPATCH = 49,

    /* A packet's first word: one dimension, a dispatch, a barrier, and fences for the system. */
    ROCR_DISPATCH_HEADER = 0x00011502,
};

#ifndef ROCR_TYPE
#define ROCR_TYPE(ours, theirs) ours
#endif

struct rocr_handle {
    uint64_t handle;
};

struct rocr_queue {
    uint32_t type;
    uint32_t features;
    void *base_address;
    struct rocr_handle doorbell_signal;
    uint32_t size;
};

struct rocr_packet {
    uint32_t header; /* and the field "setup" */
    uint16_t workgroup_size_x, workgroup_size_y, workgroup_size_z, reserved0;
    uint32_t grid_size_x, grid_size_y, grid_size_z;
    uint32_t private_segment_size;
    uint32_t group_segment_size;
    uint64_t kernel_object;
    void *kernarg_address;
    uint64_t reserved2;
    struct rocr_handle completion_signal;
};

struct rocr_event {
    unsigned event_type;
};

typedef ROCR_TYPE(struct rocr_handle, hsa_agent_t) rocr_agent;
typedef ROCR_TYPE(struct rocr_handle, hsa_isa_t) rocr_isa;
typedef ROCR_TYPE(struct rocr_handle, hsa_amd_memory_pool_t) rocr_pool;
typedef ROCR_TYPE(struct rocr_handle, hsa_code_object_reader_t) rocr_reader;
typedef ROCR_TYPE(struct rocr_handle, hsa_loaded_code_object_t) rocr_loaded;
typedef ROCR_TYPE(struct rocr_handle, hsa_executable_t) rocr_executable;
typedef ROCR_TYPE(struct rocr_handle, hsa_executable_symbol_t) rocr_symbol;
typedef ROCR_TYPE(struct rocr_handle, hsa_signal_t) rocr_signal;
typedef ROCR_TYPE(struct rocr_queue, hsa_queue_t) rocr_queue;
typedef ROCR_TYPE(struct rocr_event, hsa_amd_event_t) rocr_event;

/* X(result, name, parameters...). Enums, the status among them, are unsigned. */
#define ROCR_FUNCTIONS(X)                                                                          \
    X(unsigned, hsa_init, void)                                                                    \
    X(unsigned, hsa_system_get_info, unsigned, void *)                                             \
    X(unsigned, hsa_iterate_agents, unsigned (*)(rocr_agent, void *), void *)                      \
    X(unsigned, hsa_agent_get_info, rocr_agent, unsigned, void *)                                  \
    X(unsigned, hsa_isa_get_info_alt, rocr_isa, unsigned, void *)                                  \
    X(unsigned, hsa_amd_register_system_event_handler, unsigned (*)(const rocr_event *, void *),   \
      void *)                                                                                      \
    X(unsigned, hsa_amd_agent_iterate_memory_pools, rocr_agent, unsigned (*)(rocr_pool, void *),   \
      void *)                                                                                      \
    X(unsigned, hsa_amd_memory_pool_get_info, rocr_pool, unsigned, void *)                         \
    X(unsigned, hsa_amd_memory_pool_allocate, rocr_pool, size_t, uint32_t, void **)                \
    X(unsigned, hsa_amd_memory_pool_free, void *)                                                  \
    X(unsigned, hsa_memory_copy, void *, const void *, size_t)                                     \
    X(unsigned, hsa_amd_agents_allow_access, uint32_t, const rocr_agent *, const uint32_t *,       \
      const void *)                                                                                \
    X(unsigned, hsa_code_object_reader_create_from_memory, const void *, size_t, rocr_reader *)    \
    X(unsigned, hsa_code_object_reader_destroy, rocr_reader)                                       \
    X(unsigned, hsa_executable_create_alt, unsigned, unsigned, const char *, rocr_executable *)    \
    X(unsigned, hsa_executable_load_agent_code_object, rocr_executable, rocr_agent, rocr_reader,   \
      const char *, rocr_loaded *)                                                                 \
    X(unsigned, hsa_executable_freeze, rocr_executable, const char *)                              \
    X(unsigned, hsa_executable_destroy, rocr_executable)                                           \
    X(unsigned, hsa_executable_get_symbol_by_name, rocr_executable, const char *,                  \
      const rocr_agent *, rocr_symbol *)                                                           \
    X(unsigned, hsa_executable_symbol_get_info, rocr_symbol, unsigned, void *)                     \
    X(unsigned, hsa_queue_create, rocr_agent, uint32_t, uint32_t,                                  \
      void (*)(unsigned, rocr_queue *, void *), void *, uint32_t, uint32_t, rocr_queue **)         \
    X(uint64_t, hsa_queue_add_write_index_relaxed, const rocr_queue *, uint64_t)                   \
    X(unsigned, hsa_signal_create, int64_t, uint32_t, const rocr_agent *, rocr_signal *)           \
    X(void, hsa_signal_store_screlease, rocr_signal, int64_t)                                      \
    X(int64_t, hsa_signal_wait_scacquire, rocr_signal, unsigned, int64_t, uint64_t, unsigned)

#define ROCR_DECLARE_FUNCTION(result, name, ...) result (*(name))(__VA_ARGS__);
struct rocr_api {
    ROCR_FUNCTIONS(ROCR_DECLARE_FUNCTION)
};

#endif
