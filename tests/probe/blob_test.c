#include "probe/blob.h"
#include "support/llvm.h"

/* A kernel that needs what blobs/probe.S needs: the packet, two pointers, both ids and LDS. */
static const char same_kernel[] =
    "@lds = addrspace(3) global [1024 x i32] undef\n"
    "define amdgpu_kernel void @probe(ptr addrspace(1) %in, ptr addrspace(1) %out) {\n"
    "  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n"
    "  %group = call i32 @llvm.amdgcn.workgroup.id.x()\n"
    "  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  call void asm sideeffect \"\", \"s,s,v,s,s,v\"(ptr addrspace(4) %packet, i32 %group,\n"
    "    i32 %lane, ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) @lds)\n"
    "  ret void\n"
    "}\n"
    "!llvm.module.flags = !{!0}\n"
    "!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}\n";

static struct descriptor descriptor_of(const char *file) {
    sh_ok("llvm-objcopy-22 --dump-section .rodata=descriptor %s /dev/null", file);
    return descriptor_load((const uint8_t *)read_file("descriptor", NULL));
}

/* Clears what follows from the code itself, and not from the target or the convention. */
static struct descriptor without_code_facts(const struct target *target, struct descriptor kd) {
    enum { SCRATCH_BUFFER = 1, SCRATCH_BUFFER_SGPRS = 4 };
    kd.entry_offset = 0;
    kd.rsrc1 = field_set(kd.rsrc1, 0, 10, 0); /* the register counts */
    if (target_in(target, WITH_UNIFIED_AGPRS))
        kd.rsrc3 = field_set(kd.rsrc3, 0, 6, 0); /* where the AGPRs start */
    if (target_in(target, FROM_GFX11))
        kd.rsrc3 = field_set(kd.rsrc3, 4, 8, 0); /* how much code to prefetch */
    /* Before gfx942 and gfx11, llc asks for the scratch buffer whether or not it uses it. */
    if (kd.properties & SCRATCH_BUFFER) {
        kd.properties &= ~SCRATCH_BUFFER;
        kd.rsrc2 = field_set(kd.rsrc2, 1, 5, field_get(kd.rsrc2, 1, 5) - SCRATCH_BUFFER_SGPRS);
    }
    return kd;
}

static void compile_same_kernel(const char *target, const char *options) {
    need_tool("llc-22");
    write_text("same.ll", same_kernel);
    sh_ok("opt-22 -mtriple=amdgcn-amd-amdhsa -mcpu=%s -passes=amdgpu-attributor same.ll | "
          "llc-22 -mcpu=%s %s -filetype=obj -o same.o",
          target, target, options);
}

Test(blob, every_descriptor_is_what_llc_makes) {
    for (const struct target *target = targets; target < targets + target_count; target++) {
        if (target->generic)
            continue;
        compile_same_kernel(target->name, "");
        const struct descriptor theirs = without_code_facts(target, descriptor_of("same.o"));
        const struct descriptor ours = without_code_facts(
            target, descriptor_of(format_text(SOURCE_DIR "/blobs/%s.co", target->name)));
        cr_expect_arr_eq(&ours, &theirs, sizeof ours,
                         "%s: rsrc1 to rsrc3 are %08x %08x %08x, and llc's %08x %08x %08x",
                         target->name, ours.rsrc1, ours.rsrc2, ours.rsrc3, theirs.rsrc1,
                         theirs.rsrc2, theirs.rsrc3);
    }
}

Test(blob, inspect_notes_missing_sgpr_padding) {
    static const struct {
        const char *target;
        bool has_bug;
    } cases[] = {{"gfx1100", true}, {"gfx1101", false}, {"gfx1102", true}, {"gfx1200", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        compile_same_kernel(cases[i].target, "-mattr=+wavefrontsize64");
        assert_lacks(sh_ok("ld.lld-22 -shared same.o -o 64.co && cop inspect 64.co"), "16 SGPRs");
        const char *const report = sh_ok(
            "cop patch --in 64.co --wave 32 --force -o 32.co && cop inspect 32.co --format json");
        cr_expect_eq(strstr(report, "sgpr-padding") != NULL, cases[i].has_bug, "%s", report);
        assert_lacks(sh_ok("cop inspect " SOURCE_DIR "/blobs/%s.co --format json", cases[i].target),
                     "sgpr-padding");
    }
}

Test(blob, each_unpacks_to_its_file) {
    struct buffer unpacked = {0};
    cop_message error;
    size_t size;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        if (target->generic)
            continue;
        const char *const file =
            read_file(format_text(SOURCE_DIR "/blobs/%s.co", target->name), &size);
        cr_assert(blob_unpack(blob_find(target), &unpacked, &error), "%s", error.text);
        cr_assert_eq(unpacked.size, size);
        cr_assert_arr_eq(unpacked.data, file, size);
    }
    buffer_free(&unpacked);
}
