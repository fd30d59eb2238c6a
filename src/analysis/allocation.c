#include "analysis/allocation.h"

#include "object/initial_state.h"
#include "object/metadata.h"

enum {
    PROPERTY_DYNAMIC_STACK = 1 << 11,
    RSRC2_SCRATCH = 1 << 0,
};

/* Whether a launch may add LDS to what the kernel declares. OpenCL lists such LDS among the
 * arguments. Other compiled kernels need not: GlobalISel leaves out hidden_dynamic_lds_size. A
 * count of spills tells that a compiler wrote the metadata. */
static bool may_get_lds(const struct kernel *kernel) {
    const msgpack_object *const arguments = metadata_get(kernel->metadata, ".args");
    bool is_opencl = false;
    for (uint32_t i = 0; i < metadata_length(arguments); i++) {
        const msgpack_object *const argument = &arguments->via.array.ptr[i];
        const struct text kind = metadata_string(argument, ".value_kind");
        if (text_is(kind, "dynamic_shared_pointer") || text_is(kind, "hidden_dynamic_lds_size"))
            return true;
        is_opencl |= metadata_get(argument, ".type_name") != NULL;
    }
    return !is_opencl && metadata_get(kernel->metadata, ".sgpr_spill_count");
}

/* HSA goes by the descriptor, and HIP by the metadata. */
static uint32_t smaller_of(const struct kernel *kernel, uint32_t size, enum meta_key key) {
    return kernel->meta[key].size ? (uint32_t)MIN(size, kernel->meta[key].value) : size;
}

struct allocation allocation_of_kernel(const struct code_object *object,
                                       const struct kernel *kernel) {
    const struct target *const target = object->target.target;
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    struct allocation allocation = {object, kernel, descriptor,
                                    descriptor_registers(target, &descriptor)};
    if (target_in(target, ANY_GFX9))
        allocation.registers.sgprs = total_scalar_registers(target, allocation.registers);
    /* The two halves of a wave64 may share further VGPRs, in blocks of 8. */
    if (target_in(target, ANY_GFX10 | GFX11XX) && descriptor_wave(target, &descriptor) == 64)
        allocation.registers.vgprs += 8 * field_get(descriptor.rsrc3, 0, 4);
    /* If the two sizes disagree, one was edited, and the code may still need the larger. */
    const bool sizes_agree =
        !kernel->meta[META_LDS].size || kernel->meta[META_LDS].value == descriptor.lds;
    allocation.lds = sizes_agree && may_get_lds(kernel)
                         ? ANY_SIZE
                         : smaller_of(kernel, descriptor.lds, META_LDS);
    if (descriptor.rsrc2 & RSRC2_SCRATCH)
        allocation.scratch = descriptor.properties & PROPERTY_DYNAMIC_STACK
                                 ? ANY_SIZE
                                 : smaller_of(kernel, descriptor.scratch, META_SCRATCH);
    allocation.has_scratch_buffer = descriptor_user_sgpr(&descriptor, USER_SCRATCH_BUFFER) >= 0;
    return allocation;
}
