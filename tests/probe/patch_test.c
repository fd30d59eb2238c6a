/* Patched objects, as LLVM reads them. */
#include "base/hash.h"
#include "probe/blob.h"
#include "support/llvm.h"
#include "support/probes.h"

#include <cop/patch.h>
#include <malloc.h>

struct request {
    struct isa isa;
    const char *options;    /* for cop */
    const char *directives; /* the same, for llvm-mc */
    unsigned lds, vgprs, agprs, sgprs;
};

static unsigned below(uint64_t *seed, unsigned bound) {
    return (unsigned)(random_next(seed) % bound);
}

static void choose_modes(struct request *request, uint64_t *seed) {
    static const struct {
        const char *option, *directive;
        unsigned values, families;
    } modes[] = {
        {"denorm32", "float_denorm_mode_32", 4, EVERY_FAMILY},
        {"denorm16", "float_denorm_mode_16_64", 4, EVERY_FAMILY},
        {"round32", "float_round_mode_32", 4, EVERY_FAMILY},
        {"round16", "float_round_mode_16_64", 4, EVERY_FAMILY},
        {"ieee", "ieee_mode", 2, UNTIL_GFX11},
        {"dx10-clamp", "dx10_clamp", 2, UNTIL_GFX11},
        {"fp16-overflow", "fp16_overflow", 2, EVERY_FAMILY},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const unsigned value = below(seed, modes[i].values);
        if (!target_in(request->isa.target, modes[i].families))
            continue;
        request->options = format_text("%s --%s %u", request->options, modes[i].option, value);
        request->directives =
            format_text("%s.amdhsa_%s %u\n", request->directives, modes[i].directive, value);
    }
}

static struct request choose(const struct target *target, uint64_t *seed) {
    const bool wave64 =
        !target_in(target, WITH_WAVE32) || (target_in(target, WITH_WAVE64) && below(seed, 2));
    struct request request = {.isa = {target, wave64 ? 64 : 32}, .directives = ""};
    request.lds = below(seed, 4) ? below(seed, target->family->max_lds) : target->family->max_lds;
    request.vgprs = below(seed, 4) ? 26 + below(seed, 230) : 256;
    request.agprs = target_in(target, WITH_AGPRS) && below(seed, 3) ? 1 + below(seed, 256) : 0;
    request.sgprs = 66 + below(seed, 37);
    request.options =
        format_text("--wave %u --lds %u --insn 'v_mov_b32 v%u, s%u'", request.isa.wave, request.lds,
                    request.vgprs - 1, request.sgprs - 1);
    if (request.agprs)
        request.options =
            format_text("%s --insn 'v_accvgpr_write a%u, 0'", request.options, request.agprs - 1);
    if (target_in(target, WITH_UNIFIED_AGPRS)) {
        request.directives = format_text(".amdhsa_accum_offset %u\n", round_up(request.vgprs, 4));
        request.vgprs = request.agprs ? round_up(request.vgprs, 4) + request.agprs : request.vgprs;
    }
    request.vgprs = MAX(request.vgprs, request.agprs);
    if (target_in(target, WITH_WAVE32))
        request.directives = format_text(".amdhsa_wavefront_size32 %d\n", !wave64);
    choose_modes(&request, seed);
    return request;
}

static void check_request(const struct request *request) {
    write_text(
        "same.s",
        format_text(
            ".amdhsa_code_object_version 4\n.globl probe\n.p2align 8\nprobe: "
            "s_endpgm\n.rodata\n.p2align 6\n"
            ".amdhsa_kernel probe\n.amdhsa_kernarg_size 16\n.amdhsa_user_sgpr_dispatch_ptr 1\n"
            ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_group_segment_fixed_size %u\n"
            ".amdhsa_next_free_vgpr %u\n.amdhsa_next_free_sgpr %u\n%s.end_amdhsa_kernel\n",
            request->lds, request->vgprs, request->sgprs, request->directives));
    const char *const notes =
        sh_ok("set -e; cop patch --target %s %s -o p.co; %s -filetype=obj same.s -o same.o\n"
              "fields() { llvm-objdump-22 -D -j .rodata $1 | grep -A99 '^.amdhsa_kernel'; }\n"
              "fields p.co >ours; fields same.o >theirs; diff ours theirs; llvm-readelf-22 --notes "
              "p.co 2>&1 | tr -s ' '",
              request->isa.target->name, request->options, llvm_mc(request->isa));
    assert_lacks(notes, "warning");
    assert_lacks(notes, "Invalid");
    assert_contains(
        notes, format_text("amdhsa.target: amdgcn-amd-amdhsa--%s\n", request->isa.target->name));
    assert_contains(notes, format_text(".group_segment_fixed_size: %u\n", request->lds));
    assert_contains(notes, format_text(".wavefront_size: %u\n", request->isa.wave));
    assert_contains(notes, format_text(".vgpr_count: %u\n", request->vgprs));
    if (target_in(request->isa.target, WITH_AGPRS))
        assert_contains(notes, format_text(".agpr_count: %u\n", request->agprs));
}

Test(patch, descriptor_and_metadata_are_what_llvm_would_build) {
    uint64_t seed = 7;
    size_t count = 0;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        for (int round = 0; round < 3 && blob_find(target); round++, count++) {
            const struct request request = choose(target, &seed);
            check_request(&request);
        }
    }
    cr_assert_eq(count, 3 * 33);
}

Test(patch, features_go_into_header_and_metadata) {
    need_tool("llvm-readelf-22");
    const char *const listing =
        sh_ok("cop patch --target GFX90A:xnack-:sramecc+ --insn ds_nop -o p.co && "
              "llvm-readelf-22 -h --notes p.co 2>&1");
    assert_contains(listing, "gfx90a, xnack-, sramecc+");
    assert_contains(listing, "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-");
    assert_lacks(listing, "warning");
}

Test(patch, a_short_body_branches_over_the_sled) {
    need_tool("llvm-objdump-22");
    cr_assert_str_eq(sh_ok("cop patch --target gfx1100 --insn 'ds_swizzle_b32 v10, v4' -o p.co && "
                           "llvm-objdump-22 -d p.co | grep -A1 ds_swizzle | awk '{print $1, $2}'"),
                     "ds_swizzle_b32 v10,\ns_branch 1021\n");
}

Test(patch, every_length_of_body_runs) {
    struct buffer body = {0};
    for (unsigned words = 1; words <= 1025; words++) {
        buffer_puts(&body, "v_add_nc_u32 v10, 1, v10\n");
        const cop_record *const record = run_on_model("target=gfx1010", buffer_text(&body), "0");
        if (words <= 1024)
            cr_assert_str_eq(hex_row(record, 0), format_text("%08x", words));
        else
            assert_contains(cop_record_error(record)->text, "the sled holds 1024 words");
    }
    buffer_free(&body);
}

Test(patch, raw_words_and_vgprs_raise_the_counts) {
    need_tool("llvm-readelf-22");
    const char *const command =
        "cop patch --target gfx900 -o p.co %s && llvm-readelf-22 -n p.co | tr -s ' '";
    /* v_fma_f32 v40, v3, v3, v3 */
    assert_contains(sh_ok(command, "--insn '.long 0xd1cb0028, 0x040e0703'"), ".vgpr_count: 41\n");
    const char *notes = sh_ok(command, "--insn '.long 0xffffffff'");
    assert_contains(notes, ".vgpr_count: 128\n");
    assert_contains(notes, ".sgpr_count: 54\n");
    assert_contains(notes, ".max_flat_workgroup_size: 512\n");
    assert_contains(sh_ok(command, "--insn ds_nop --vgprs 200"), ".vgpr_count: 200\n");
}

Test(patch, patching_again_allocates_nothing) {
    cop_patcher *const patcher = cop_patcher_new();
    cop_probe *const probe =
        make_probe("target=gfx1100", "ds_store_b128 v1, v[4:7] / ds_load_b128 v[10:13], v1", NULL);
    const void *first;
    const void *object;
    size_t size;
    cop_message error;
    cr_assert_eq(cop_patch(patcher, probe, &first, &size, &error), COP_OK);
    const size_t held = mallinfo2().uordblks;
    for (int i = 0; i < 100; i++)
        cop_patch(patcher, probe, &object, &size, &error);
    const size_t held_now = mallinfo2().uordblks;
    cr_assert(object == first && held_now == held);
    cop_patcher_free(patcher);
}

/* The file was written by version 1.0.0, and must always run. */
Test(patch, stored_objects_keep_opening) {
    cr_assert_str_eq(
        sh_ok("echo 5 | cop run %s/tests/probe/format1.co --backend model --rows - --format hex",
              SOURCE_DIR),
        "34333231\n\n00000005 38373635\n");
}
