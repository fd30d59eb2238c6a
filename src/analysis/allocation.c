#include "analysis/allocation.h"

#include "object/metadata.h"

enum {
    PROPERTY_SCRATCH_BUFFER = 1 << 0,
    PROPERTY_DYNAMIC_STACK = 1 << 11,
    RSRC2_SCRATCH = 1 << 0,
};

/* OpenCL names LDS of the launch among the arguments, and so do the hidden arguments of version 6.
 * Any other compiled kernel may get some without a word. Compilers count their spills. */
static bool may_get_lds(const struct code_object *object, const struct kernel *kernel) {
    const msgpack_object *const arguments = metadata_get(kernel->metadata, ".args");
    bool would_say = false;
    for (uint32_t i = 0; i < metadata_length(arguments); i++) {
        const msgpack_object *const argument = &arguments->via.array.ptr[i];
        const struct text kind = metadata_string(argument, ".value_kind");
        if (text_is(kind, "dynamic_shared_pointer") || text_is(kind, "hidden_dynamic_lds_size"))
            return true;
        would_say |= metadata_get(argument, ".type_name") ||
                     (object->version >= 6 && text_is(kind, "hidden_grid_dims"));
    }
    return !would_say && metadata_get(kernel->metadata, ".sgpr_spill_count");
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
    if (target_in(target, ANY_GFX10 | GFX11XX) && descriptor_wave(target, &descriptor) == 64)
        allocation.registers.vgprs += 8 * field_get(descriptor.rsrc3, 0, 4); /* that halves share */
    allocation.lds =
        may_get_lds(object, kernel) ? ANY_SIZE : smaller_of(kernel, descriptor.lds, META_LDS);
    if (descriptor.rsrc2 & RSRC2_SCRATCH)
        allocation.scratch = descriptor.properties & PROPERTY_DYNAMIC_STACK
                                 ? ANY_SIZE
                                 : smaller_of(kernel, descriptor.scratch, META_SCRATCH);
    allocation.has_scratch_buffer = (descriptor.properties & PROPERTY_SCRATCH_BUFFER) != 0;
    return allocation;
}
