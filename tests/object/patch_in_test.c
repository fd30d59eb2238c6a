#include "object/objects.h"

#include <dlfcn.h>

#define PATCH "cop patch --in k.co -o out.co "

static const char *code_of(const char *file, const char *kernel) {
    return sh_ok(
        "llvm-objdump-22 -d --disassemble-symbols=%s %s | sed -n 's|^\\t\\(.*[^ ]\\) *//.*|\\1|p'",
        kernel, file);
}

static void check_family(const char *target, unsigned version) {
    compile(target, version, "k.co");
    sh_ok(PATCH "&& cmp k.co out.co && " PATCH "--kernel no_sled --lds 256 && cmp k.co out.co");
    sh_ok(
        PATCH
        "--kernel one_sled --lds 65536 --round32 zero --insn 'ds_swizzle_b32 v200, v4' && " INSPECT
        " out.co");
    cr_assert_eq(metadata_of("out.co", "one_sled", ".group_segment_fixed_size"), 65536);
    cr_assert_eq(metadata_of("out.co", "one_sled", ".vgpr_count"), 201);
    cr_assert_eq(descriptor_of("out.co", "one_sled", "group_segment_fixed_size"), 65536);
    cr_assert_eq(descriptor_of("out.co", "one_sled", "float_round_mode_32"), 3);
    cr_assert_geq(descriptor_of("out.co", "one_sled", "next_free_vgpr"), 201);
    assert_contains(sh_ok("llvm-objdump-22 -d out.co"), "ds_swizzle_b32 v200, v4");
    sh_ok("others() { " INSPECT " $1 --disassemble --format json | jq '.members[0].kernels[1:]'; "
          "}; cmp <(others k.co) <(others out.co)");
}

Test(patch_in, changes_one_kernel_of_gfx9) {
    static const char *const names[] = {"gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        check_family(names[i], 4 + i % 3);
}

Test(patch_in, changes_one_kernel_of_later_families) {
    static const char *const names[] = {"gfx1010", "gfx1030", "gfx11-generic", "gfx1201",
                                        "gfx1250"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        check_family(names[i], 4 + i % 3);
}

Test(patch_in, chooses_sleds) {
    compile("gfx90a", 5, "k.co");
    assert_fails(sh(PATCH "--insn ds_nop"), 2, "--kernel");
    assert_fails(sh(PATCH "--kernel no_sled --insn ds_nop"), 2, "has no sled");
    assert_fails(sh(PATCH "--kernel three_sleds --insn ds_nop"), 2, "has 3 sleds");
    assert_fails(sh(PATCH "--kernel three_sleds --sled 3 --insn ds_nop"), 2, "no sled '3'");
    assert_fails(
        sh(PATCH "--kernel three_sleds --sled 0 --insn ds_nop --insn ds_nop --insn ds_nop"), 2,
        "the sled holds 4");
    cr_assert(!file_exists("out.co"));
    sh_ok(PATCH "--kernel three_sleds --sled after --insn ds_nop && mv out.co named.co");
    sh_ok(PATCH "--kernel three_sleds --sled 2 --insn ds_nop && cmp out.co named.co");
    cr_assert_str_eq(sh_ok("{ cmp -l k.co out.co || true; } | wc -l"), "4\n");
    assert_contains(sh_ok(INSPECT " out.co"), "with a body of 2");
    sh_ok("cop patch --in out.co --kernel three_sleds --sled after --insn '' -o out.co && cmp k.co "
          "out.co");
}

Test(patch_in, overwrites_whole_instructions) {
    assemble("gfx906", "");
    sh_ok(PATCH "--at 0 --insn 's_sleep 2'");
    assert_contains(code_of("out.co", "k"), "s_sleep 2\ns_nop 0\ns_cbranch_scc0");
    assert_fails(sh(PATCH "--at 4 --insn ds_nop"), 2, "starts at 0x0, and the next at 0x8");
    assert_fails(sh(PATCH "--at 13 --insn ds_nop"), 2, "instruction boundary");
    assert_fails(sh(PATCH "--at 0x1000 --insn ds_nop"), 2, "outside the kernel");
    assert_fails(sh(PATCH "--at 0x14 --insn ds_nop"), 2, "the branch at 0x8 lands at 0x18");
    assert_fails(sh(PATCH "--at 0x2c --insn ds_nop"), 2, "the kernel's end");
    assert_fails(sh(PATCH "--at 8 --insn 's_sleep 2' --strict"), 2, "overwrites the branch");
}

Test(patch_in, only_raises_counts) {
    assemble("gfx906", "");
    sh_ok(PATCH "--insn 'ds_write_b32 v0, v1'");
    cr_assert_eq(metadata_of("out.co", "k", ".vgpr_count"), 4);
    cr_assert_eq(metadata_of("out.co", "k", ".sgpr_count"), 14);
    assert_fails(sh(PATCH "--insn 'v_mov_b32 v127, s40'"), 0, "only 512 lanes fit");
    cr_assert_eq(metadata_of("out.co", "k", ".max_flat_workgroup_size"), 512);
    cr_assert_eq(metadata_of("out.co", "k", ".sgpr_count"), 47);
    sh_ok("cop patch --in out.co --at 0 --insn 'v_mov_b32 v9, s9' -o out.co && " INSPECT " out.co");
    cr_assert_eq(descriptor_of("out.co", "k", "next_free_vgpr"), 128);
    assemble("gfx906", "s/^    .vgpr_count.*/&\\n    .reqd_workgroup_size: [32, 32, 1]/");
    assert_fails(sh(PATCH "--insn 'v_mov_b32 v127, 0'"), 2, "requires workgroups of 1024");
}

Test(patch_in, makes_room_for_vcc) {
    assemble(
        "gfx906",
        "s/free_sgpr 8/free_sgpr 16\\n.amdhsa_reserve_vcc 0/; s/sgpr_count: 14/sgpr_count: 16/");
    sh_ok("cop patch --in k.co --target gfx906:xnack- -o k.co && " PATCH
          "--insn 'v_cmp_eq_u32 vcc, v0, v1'");
    cr_assert_geq(metadata_of("out.co", "k", ".sgpr_count"), 16 + 2);
}

static void patch_with_agprs(void) {
    assemble("gfx90a", "s/.amdhsa_next_free_sgpr 8/&\\n.amdhsa_accum_offset 4/");
    sh_ok(PATCH "--lds 65536 --insn 'ds_read_b32 a20, v9' && " INSPECT " out.co");
}

Test(patch_in, adds_an_absent_agpr_count) {
    patch_with_agprs();
    cr_assert_eq(metadata_of("k.co", "k", ".agpr_count"), -1);
    cr_assert_eq(metadata_of("out.co", "k", ".agpr_count"), 21);
    cr_assert_eq(metadata_of("out.co", "k", ".vgpr_count"), 12 + 21);
    cr_assert_eq(descriptor_of("out.co", "k", "accum_offset"), 12);
    cr_assert_eq(descriptor_of("out.co", "k", "next_free_vgpr"), 40);
}

/* Every handle of comgr's is one 64-bit number, and 0 is success. */
#define COMGR(name, types, ...)                                                                    \
    cr_assert_eq(((int(*) types)dlsym(comgr, "amd_comgr_" #name))(__VA_ARGS__),                    \
                 0) /* NOLINT(bugprone-macro-parentheses) */

Test(patch_in, grows_a_note_that_comgr_reads) {
    enum { EXECUTABLE = 8 };
    void *const comgr = dlopen("libamd_comgr.so.2", RTLD_NOW | RTLD_NODELETE);
    uint64_t data;
    uint64_t nodes[4];
    char value[32];
    size_t size;
    if (!comgr)
        need_tool("libamd_comgr.so.2");
    patch_with_agprs();
    const char *const bytes = read_file("out.co", &size);
    COMGR(create_data, (int, uint64_t *), EXECUTABLE, &data);
    COMGR(set_data, (uint64_t, size_t, const char *), data, size, bytes);
    COMGR(get_data_metadata, (uint64_t, uint64_t *), data, &nodes[0]);
    COMGR(metadata_lookup, (uint64_t, const char *, uint64_t *), nodes[0], "amdhsa.kernels",
          &nodes[1]);
    COMGR(index_list_metadata, (uint64_t, size_t, uint64_t *), nodes[1], 0, &nodes[2]);
    COMGR(metadata_lookup, (uint64_t, const char *, uint64_t *), nodes[2],
          ".group_segment_fixed_size", &nodes[3]);
    size = sizeof "65536";
    COMGR(get_metadata_string, (uint64_t, size_t *, char *), nodes[3], &size, value);
    cr_assert_str_eq(value, "65536");
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        COMGR(destroy_metadata, (uint64_t), nodes[i]);
    COMGR(release_data, (uint64_t), data);
}

Test(patch_in, needs_force_for_the_wave_size) {
    compile("gfx1100", 5, "k.co");
    assert_fails(sh(PATCH "--kernel no_sled --wave 64"), 2, "--force");
    sh_ok(PATCH "--kernel no_sled --wave 32 && cmp k.co out.co");
    sh_ok(PATCH "--kernel no_sled --wave 64 --force && " INSPECT " out.co");
    cr_assert_eq(metadata_of("out.co", "no_sled", ".wavefront_size"), 64);
    cr_assert_eq(descriptor_of("out.co", "no_sled", "next_free_vgpr"),
                 descriptor_of("k.co", "no_sled", "next_free_vgpr"));
    assert_fails(sh(PATCH "--kernel no_sled --lds-dump"), 2, "cop's own probe");
    assert_fails(sh(PATCH "--kernel no_sled --target gfx1101 --lds 4"), 2,
                 "it has code for gfx1100");
}

Test(patch_in, never_harms_the_input) {
    assemble("gfx906", "");
    sh_ok("cp k.co before.co");
    assert_fails(sh("trap '' XFSZ; ulimit -f 1; cop patch --in k.co --lds 512 -o k.co"), 2,
                 "cannot write");
    sh_ok("cmp k.co before.co && ! ls *.tmp");
    sh_ok("cop patch --in k.co --lds 512 -o k.co && cop patch --in - --lds 512 -o - < before.co | "
          "cmp - k.co");
}

Test(patch_in, keeps_a_probe_whole) {
    static const char *const changes[] = {"--lds 8192", "--lds-fill index16",
                                          "--lds-fill bytes --lds-dump"};
    const char *const base =
        "cop patch --target gfx1100 --lds-fill index8 --insn 'ds_load_b32 v10, v1'";
    write_text("bytes", "some bytes of LDS");
    sh_ok("%s -o k.co && " PATCH "&& cmp k.co out.co", base);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        sh_ok(PATCH "%s && %s %s -o fresh.co && cmp out.co fresh.co", changes[i], base, changes[i]);
    sh_ok(PATCH "--wave 64 && cop run out.co --backend model --format json > run.json");
    sh_ok("%s --wave 64 --run --backend model --format json | cmp - run.json", base);
    sh_ok("%s --insn 'ds_load_b64 v[40:41], v1' -o fresh.co", base);
    sh_ok(PATCH
          "--insn 'ds_load_b32 v10, v1' --insn 'ds_load_b64 v[40:41], v1' && cmp out.co fresh.co");
    sh_ok("at=$(" INSPECT " k.co | sed -n 's/.*body: .* at \\(.*\\),.*/\\1/p'); " PATCH
          "--at $((at + 8)) --insn 'ds_load_b64 v[40:41], v1' && cmp out.co fresh.co");
    assert_fails(sh(PATCH "--lds 64 --insn 'ds_load_b32 v10, v1'"), 0, "beyond the 64 bytes");
    assert_fails(sh(PATCH "--insn 'v_mov_b32 v2, 0'"), 2, "reserved");
}

Test(patch_in, warns_that_a_suffix_holds_for_every_kernel) {
    compile("gfx90a", 5, "k.co");
    assert_fails(sh(PATCH "--target gfx90a:xnack+ --kernel no_sled"), 0,
                 "all its 4 kernels are now for gfx90a:xnack+");
    cr_assert_str_empty(sh(PATCH "--target gfx90a --kernel no_sled --lds 512").err);
}

Test(patch_in, an_empty_body_clears_the_only_sled) {
    compile("gfx90a", 5, "k.co");
    sh_ok(PATCH "--kernel one_sled --insn ds_nop && ! cmp -s k.co out.co");
    sh_ok("cop patch --in out.co --kernel one_sled --body /dev/null -o out.co && cmp k.co out.co");
}

Test(patch_in, advises_what_is_left_to_choose) {
    compile("gfx90a", 5, "k.co");
    assert_fails(sh(PATCH "--kernel three_sleds --insn ds_nop"), 2, "--sled: before (4 words");
    assert_fails(sh(PATCH "--kernel no_sled --insn ds_nop"), 2, "-O1");
    sh_ok(HIP_CC " --offload-device-only --offload-arch=gfx90a " KERNELS " -o one.fb && "
                 "truncate -s %%4096 one.fb && cat one.fb one.fb > two.fb");
    assert_fails(sh("cop patch --in two.fb --kernel no_sled --lds 512 -o out.fb"), 2,
                 "choose with --member N");
}

Test(patch_in, falls_back_on_a_generic_member) {
    need_llvm();
    sh_ok(HIP_CC " --offload-device-only --offload-arch=gfx11-generic --offload-arch=gfx1101 "
                 "--offload-arch=gfx9-4-generic " KERNELS " -o k.fb");
    static const char *const cases[][2] = {
        {"gfx1100", "gfx11-generic"}, {"gfx1101", "gfx1101"}, {"gfx950:xnack-", "gfx9-4-generic"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sh_ok("cop patch --in k.fb --target %s --kernel no_sled --lds 512 -o out.fb && "
              "cop inspect out.fb --extract --target %s -o out.co",
              cases[i][0], cases[i][1]);
        cr_assert_eq(metadata_of("out.co", "no_sled", ".group_segment_fixed_size"), 512);
    }
    assert_fails(sh("cop inspect k.fb --target gfx90a"), 2, "no code for gfx90a");
}
