/* Checks what cop declares of HSA against the real headers. */
#ifndef TESTS_GPU_STANDIN_HSA_CHECK_H
#define TESTS_GPU_STANDIN_HSA_CHECK_H

#include <hsa/hsa_ext_amd.h>

#define ROCR_TYPE(ours, theirs) theirs
#include "backend/gpu/hsa_api.h"

#define CHECK_CONSTANT(ours, theirs, value) _Static_assert((int)(ours) == (int)(theirs), #theirs);
#define CHECK_FUNCTION(result, name, ...)                                                          \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);
#define CHECK_FIELD(ours, theirs, field)                                                           \
    _Static_assert(offsetof(struct ours, field) == offsetof(theirs, field) &&                      \
                       sizeof(((struct ours *)0)->field) == sizeof(((theirs *)0)->field),          \
                   #field)
#define CHECK_PACKET(field) CHECK_FIELD(rocr_packet, hsa_kernel_dispatch_packet_t, field)

ROCR_CONSTANTS(CHECK_CONSTANT)
ROCR_FUNCTIONS(CHECK_FUNCTION)

CHECK_FIELD(rocr_handle, hsa_agent_t, handle);
CHECK_FIELD(rocr_handle, hsa_isa_t, handle);
CHECK_FIELD(rocr_handle, hsa_amd_memory_pool_t, handle);
CHECK_FIELD(rocr_handle, hsa_code_object_reader_t, handle);
CHECK_FIELD(rocr_handle, hsa_executable_t, handle);
CHECK_FIELD(rocr_handle, hsa_executable_symbol_t, handle);
CHECK_FIELD(rocr_handle, hsa_signal_t, handle);
CHECK_FIELD(rocr_event, hsa_amd_event_t, event_type);
CHECK_FIELD(rocr_queue, hsa_queue_t, base_address);
CHECK_FIELD(rocr_queue, hsa_queue_t, doorbell_signal);
CHECK_FIELD(rocr_queue, hsa_queue_t, size);
CHECK_PACKET(workgroup_size_x);
CHECK_PACKET(workgroup_size_y);
CHECK_PACKET(workgroup_size_z);
CHECK_PACKET(grid_size_x);
CHECK_PACKET(grid_size_y);
CHECK_PACKET(grid_size_z);
CHECK_PACKET(private_segment_size);
CHECK_PACKET(group_segment_size);
CHECK_PACKET(kernel_object);
CHECK_PACKET(kernarg_address);
CHECK_PACKET(completion_signal);
_Static_assert(sizeof(struct rocr_packet) == sizeof(hsa_kernel_dispatch_packet_t), "a packet");
_Static_assert(ROCR_DISPATCH_HEADER ==
                   (HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                    1 << HSA_PACKET_HEADER_BARRIER |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE |
                    1 << (16 + HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS)),
               "a packet's header");

#endif
