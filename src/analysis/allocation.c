#include "analysis/allocation.h"

#include "object/metadata.h"

enum {
    PROPERTY_SCRATCH_BUFFER = 1 << 0,
    PROPERTY_DYNAMIC_STACK = 1 << 11,
    RSRC2_SCRATCH = 1 << 0,
};

/* OpenCL names LDS of the launch among the arguments. HIP and Triton need not say anything, so a
 * compiled kernel of another language may always get some. Compilers count their spills. */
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
static bool both_declare(const struct kernel *kernel, uint32_t size, enum meta_key key) {
    return size && (!kernel->meta[key].size || kernel->meta[key].value);
}

struct allocation allocation_of_kernel(const struct code_object *object,
                                       const struct kernel *kernel) {
    const struct target *const target = object->target.target;
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    struct allocation allocation = {object, kernel->code_address,
                                    descriptor_registers(target, &descriptor)};
    if (target_in(target, ANY_GFX9))
        allocation.registers.sgprs = total_scalar_registers(target, allocation.registers);
    if (target_in(target, ANY_GFX10 | GFX11XX) && descriptor_wave(target, &descriptor) == 64)
        allocation.registers.vgprs += 8 * field_get(descriptor.rsrc3, 0, 4); /* that halves share */
    allocation.has_lds = both_declare(kernel, descriptor.lds, META_LDS) || may_get_lds(kernel);
    allocation.has_scratch = (descriptor.rsrc2 & RSRC2_SCRATCH) &&
                             (both_declare(kernel, descriptor.scratch, META_SCRATCH) ||
                              (descriptor.properties & PROPERTY_DYNAMIC_STACK));
    allocation.has_scratch_buffer = (descriptor.properties & PROPERTY_SCRATCH_BUFFER) != 0;
    return allocation;
}
