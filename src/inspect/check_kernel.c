/* The faults of one kernel. */
#include "inspect/findings.h"
#include "object/initial_state.h"
#include "object/metadata.h"
#include "probe/blob.h"

#include <inttypes.h>

enum { DESCRIPTOR_ALIGNMENT = 64 };

struct subject {
    const struct target *target;
    const struct kernel *kernel;
    struct descriptor descriptor;
    struct findings *findings;
};

static void check_places(const struct code_object *object, const struct kernel *kernel,
                         struct findings *findings) {
    if (!kernel->descriptor_is_global)
        add_fault(findings, "local-descriptor",
                  "the symbol '" QUOTE "' is local, so no runtime finds it\nmake the kernel .globl",
                  QUOTED(kernel->symbol));
    if (kernel->descriptor_address % DESCRIPTOR_ALIGNMENT)
        add_fault(findings, "descriptor-alignment",
                  "the descriptor at 0x%" PRIx64 " is misaligned: it must lie at a multiple of 64 "
                  "bytes\nput .p2align 6 before .amdhsa_kernel",
                  kernel->descriptor_address);
    if (!kernel->code_at) {
        add_fault(findings, "entry-outside",
                  "the descriptor's entry, 0x%" PRIx64 ", lies outside the code\nbuild it again",
                  kernel->code_address);
        return;
    }
    if (kernel->code_address % KERNEL_ALIGNMENT)
        add_fault(findings, "entry-alignment",
                  "the entry at 0x%" PRIx64 " is misaligned: it must lie at a multiple of 256 "
                  "bytes\nput .p2align 8 before the kernel's label",
                  kernel->code_address);
    if (!kernel->has_function_symbol && object->has_symtab)
        add_fault(findings, "no-function-symbol",
                  "no symbol '" QUOTE "' stands at the descriptor's entry, 0x%" PRIx64
                  "\ngive the code's label, the descriptor and .name one name",
                  QUOTED(kernel->name), kernel->code_address);
}

static void check_lds(const struct subject *subject) {
    const uint64_t lds = MAX(subject->descriptor.lds, subject->kernel->meta[META_LDS].value);
    if (lds > subject->target->family->max_lds)
        add_fault(subject->findings, "lds-limit",
                  "%" PRIu64 " bytes of LDS are over the limit of %u on %s\nlower it: cop patch "
                  "--in FILE --lds BYTES -o OUT",
                  lds, subject->target->family->max_lds, subject->target->name);
}

static void check_descriptor(const struct subject *subject) {
    static const uint8_t user_sgpr_sizes[] = {4, 2, 2, 2, 2, 2, 1}; /* by bit of the properties */
    const struct descriptor *const descriptor = &subject->descriptor;
    const struct target *const target = subject->target;
    struct findings *const findings = subject->findings;
    const bool is_wave32 = descriptor->properties & PROPERTY_WAVE32;
    const uint32_t user_sgprs = descriptor_user_sgpr_count(target, descriptor);
    const uint32_t accum_offset = 4 * (field_get(descriptor->rsrc3, 0, 6) + 1);
    const struct registers registers = descriptor_registers(target, descriptor);
    uint32_t enabled = field_get(descriptor->kernarg_preload, 0, 7);
    for (unsigned bit = 0; bit < COUNT_OF(user_sgpr_sizes); bit++)
        enabled += field_get(descriptor->properties, bit, 1) * user_sgpr_sizes[bit];
    if (!target_has_wave(target, is_wave32 ? 32 : 64))
        add_fault(findings, "wave-unsupported",
                  "the descriptor asks for wave%d, which %s lacks\nbuild it again",
                  is_wave32 ? 32 : 64, target->name);
    if (field_get(descriptor->rsrc2, 15, 9))
        add_fault(findings, "reserved-bits",
                  "the LDS field of rsrc2 is not 0, and is the runtime's to set\nclear it, and use "
                  "cop patch --in FILE --lds BYTES");
    if (target_in(target, FROM_GFX12) && field_get(descriptor->rsrc1, 23, 1))
        add_fault(findings, "reserved-bits",
                  "bit 23 of rsrc1 must be 0: gfx12 has no IEEE mode\nclear it");
    if (user_sgprs < enabled)
        add_fault(findings, "user-sgprs",
                  "the descriptor enables %u user SGPRs, but counts %u\nbuild it again", enabled,
                  user_sgprs);
    if (target_in(target, WITH_UNIFIED_AGPRS) && accum_offset > registers.vgprs)
        add_fault(
            findings, "accum-offset",
            "the AGPRs start at %u, beyond the %u registers allocated\nlower .amdhsa_accum_offset",
            accum_offset, registers.vgprs);
}

/* LLVM calls the bug user-sgpr-init16-bug. The scratch offset does not count towards the 16. */
static void check_sgpr_padding(const struct subject *subject) {
    static const char *const affected[] = {"gfx1100", "gfx1102", "gfx11-generic"};
    enum { LEAST_SGPRS = 16 };
    const uint32_t rsrc2 = subject->descriptor.rsrc2;
    const uint32_t system_sgprs = (uint32_t)__builtin_popcount(field_get(rsrc2, 7, 4));
    const uint32_t sgprs =
        descriptor_user_sgpr_count(subject->target, &subject->descriptor) + system_sgprs;
    if (descriptor_wave(subject->target, &subject->descriptor) != 32 || sgprs >= LEAST_SGPRS)
        return;
    for (size_t i = 0; i < COUNT_OF(affected); i++)
        if (strcmp(subject->target->name, affected[i]) == 0)
            add_note(subject->findings, "sgpr-padding",
                     "a wave starts with %u SGPRs set, but in wave32 %s may set them wrongly "
                     "unless there are 16 SGPRs\nset .amdhsa_user_sgpr_count %u as compilers do, "
                     "and read the workgroup's ids from s%u up",
                     sgprs, affected[i], LEAST_SGPRS - system_sgprs, LEAST_SGPRS - system_sgprs);
}

static void compare(const struct subject *subject, enum meta_key key, uint32_t value,
                    const char *kind, const char *what, const char *effect, const char *remedy) {
    const struct meta_field field = subject->kernel->meta[key];
    if (field.size && field.value != value)
        add_fault(subject->findings, kind,
                  "descriptor and metadata disagree on %s: %u in the descriptor, %" PRIu64
                  " in %s; %s\n%s",
                  what, value, field.value, meta_key_names[key], effect, remedy);
}

static void check_agreement(const struct subject *subject) {
    const struct descriptor *const descriptor = &subject->descriptor;
    const uint64_t kernarg_size = subject->kernel->meta[META_KERNARG_SIZE].value;
    compare(subject, META_LDS, descriptor->lds, "lds-mismatch", "the LDS size",
            "HSA follows the first, and HIP the second",
            "set both: cop patch --in FILE --lds BYTES -o OUT");
    compare(subject, META_SCRATCH, descriptor->scratch, "scratch-mismatch", "the scratch size",
            "HSA follows the first, and HIP the second", "build it again");
    compare(subject, META_WAVE, descriptor_wave(subject->target, descriptor), "wave-mismatch",
            "the wave size", "the descriptor decides",
            "set both: cop patch --in FILE --wave N -o OUT");
    if (descriptor->kernarg_size)
        compare(subject, META_KERNARG_SIZE, descriptor->kernarg_size, "kernarg-mismatch",
                "the kernarg size", "HSA follows the first, and HIP the second",
                "give .amdhsa_kernarg_size the arguments' size");
    else if (kernarg_size)
        add_note(subject->findings, "kernarg-unstated",
                 "the kernarg size is 0 in the descriptor and %" PRIu64 " in the metadata: 0 means "
                 "unstated, and is what HSA will report\npass the metadata's size, or state "
                 ".amdhsa_kernarg_size",
                 kernarg_size);
}

static void compare_count(const struct subject *subject, enum meta_key key, uint32_t allocated,
                          const char *what) {
    if (subject->kernel->meta[key].value > allocated)
        add_fault(subject->findings, "registers-mismatch",
                  "descriptor and metadata disagree on %s: %u in the descriptor, but %" PRIu64
                  " in %s; the hardware allocates by the descriptor\nraise the descriptor's count",
                  what, allocated, subject->kernel->meta[key].value, meta_key_names[key]);
}

static void check_registers(const struct subject *subject) {
    enum { COARSEST_GRANULE = 16 };
    const struct target *const target = subject->target;
    const struct meta_field *const meta = subject->kernel->meta;
    const struct registers registers = descriptor_registers(target, &subject->descriptor);
    const uint32_t vectors = total_vector_registers(target, registers);
    const uint32_t fits = descriptor_max_group(target, &subject->descriptor);
    compare_count(subject, META_VGPRS, vectors, "the VGPRs");
    compare_count(subject, META_AGPRS, registers.agprs, "the AGPRs");
    if (target_in(target, ANY_GFX9))
        compare_count(subject, META_SGPRS, total_scalar_registers(target, registers), "the SGPRs");
    if (meta[META_VGPRS].size && meta[META_VGPRS].value < vectors &&
        vectors - meta[META_VGPRS].value > COARSEST_GRANULE)
        add_note(subject->findings, "spare-registers",
                 "the descriptor allocates %u VGPRs, and the metadata counts %" PRIu64
                 "; the hardware follows the descriptor, which compilers raise to limit occupancy",
                 vectors, meta[META_VGPRS].value);
    if (meta[META_MAX_GROUP].value > fits)
        add_fault(
            subject->findings, "workgroup-size",
            ".max_flat_workgroup_size allows %" PRIu64 " lanes, but with %u VGPRs only %u "
            "fit, and HIP does not check that\nlaunch no more than that, or use fewer registers",
            meta[META_MAX_GROUP].value, vectors, fits);
}

static void check_entry(const struct kernel *kernel, struct findings *findings) {
    const msgpack_object *const list = metadata_get(kernel->metadata, ".args");
    const struct meta_field total = kernel->meta[META_KERNARG_SIZE];
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++)
        if (!kernel->meta[key].size && key != META_AGPRS)
            add_fault(findings, "metadata-incomplete",
                      "the metadata has no number for %s, which is required\nadd it",
                      meta_key_names[key]);
    for (uint32_t i = 0; total.size && i < metadata_length(list); i++) {
        const uint64_t offset = metadata_number(&list->via.array.ptr[i], ".offset");
        const uint64_t size = metadata_number(&list->via.array.ptr[i], ".size");
        if (!span_fits(offset, size, total.value))
            add_fault(findings, "argument-outside",
                      "argument %u has %" PRIu64 " bytes at offset %" PRIu64
                      ", beyond the kernarg size of %" PRIu64 "\nraise .kernarg_segment_size",
                      i, size, offset, total.value);
    }
}

void check_kernel(const struct code_object *object, const struct kernel *kernel,
                  struct findings *findings) {
    struct subject subject = {object->target.target, kernel, .findings = findings};
    struct blob_layout layout;
    cop_message problem;
    if (kernel->metadata)
        check_entry(kernel, findings);
    else if (object->notes.size)
        add_fault(findings, "no-metadata-entry",
                  "the metadata has no entry for this kernel, so HIP cannot find it\nadd one with "
                  "'.symbol: " QUOTE "'",
                  QUOTED(kernel->symbol));
    if (subject.target == &unknown_target)
        return;
    if (kernel->descriptor_at) {
        subject.descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
        check_places(object, kernel, findings);
        check_descriptor(&subject);
        check_sgpr_padding(&subject);
        check_agreement(&subject);
        check_registers(&subject);
    } else {
        add_fault(findings, "no-descriptor",
                  "the descriptor symbol '" QUOTE
                  "' is missing, which fails the whole module\ngive the "
                  "kernel an .amdhsa_kernel block, and its entry a .symbol that ends in .kd",
                  QUOTED(kernel->symbol));
    }
    check_lds(&subject);
    if (!blob_layout_read(object, kernel, &layout, &problem))
        add_fault(findings, "probe-section", "%s\n%s", problem.text, problem.remedy);
}
