#include "object/code_object.h"
#include "object/objects.h"
#include "support/standin.h"

#include <cop/inspect.h>

static void check_compiled(const char *target, unsigned version) {
    compile(target, version, "k.co");
    sh_ok(INSPECT " k.co --disassemble --format json > k.json");
    cr_assert_str_eq(sh_ok("jq -j '.members[0] | .target, \" \", .version' k.json"),
                     format_text("%s %u", target, version));
    cr_assert_str_eq(
        sh_ok("jq -r '.members[0].kernels[].metadata | .[\".group_segment_fixed_size\"], "
              ".[\".name\"], .[\".vgpr_count\"]' k.json"),
        sh_ok("llvm-readelf-22 --notes k.co | awk '/^    "
              ".(group_segment_fixed_size|name|vgpr_count):/{print $2}'"));
    if (strcmp(target, "gfx803") != 0) /* whose DS instructions cop lists, in gfx900's terms */
        cr_assert_str_eq(
            sh_ok("jq -r '.members[0].kernels[] | .entry as $e | .instructions[] | \"\\(.offset + "
                  "$e) \\(.text)\"' k.json | "
                  "while read -r at text; do printf '%%012X %%s\\n' $at \"$text\"; done"),
            sh_ok("llvm-objdump-22 -d k.co | sed -nE 's|^\\t(ds_.*[^ ]) *// ([0-9A-F]+):.*|\\2 "
                  "\\1|p'"));
    cr_assert_str_eq(sh_ok("jq -c '[.members[0].kernels[] | [.sleds[] | [.name, .words]]]' k.json"),
                     "[[[\"trial\",8]],[[\"before\",4],[null,6],[\"after\",12]],[],[]]\n", "%s",
                     target);
}

Test(inspect, reads_gfx9_as_llvm_does) {
    static const char *const names[] = {
        "gfx803", "gfx900", "gfx908:xnack+", "gfx90a:sramecc+:xnack-", "gfx942", "gfx950"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        check_compiled(names[i], 4 + i % 3);
}

Test(inspect, reads_later_families_as_llvm_does) {
    static const char *const names[] = {"gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        check_compiled(names[i], 4 + i % 3);
    check_compiled("gfx11-generic", 6);
    check_compiled("gfx9-4-generic", 6);
    assert_contains(sh_ok(INSPECT " k.co"), "code object version 6 needs ROCm 6.3");
}

Test(inspect, names_old_targets_as_llvm_does) {
    need_llvm();
    sh_ok("for t in gfx60{0..2} gfx70{0..5} gfx80{1,2,3,5} gfx810; do llvm-mc-22 -triple "
          "amdgcn-amd-amdhsa -mcpu=$t "
          "-filetype=obj /dev/null -o o.o && { cop inspect o.o || true; } | grep \"for $t,\" || "
          "exit 1; done");
    assemble("gfx803", "");
    sh_ok(INSPECT " k.co");
    assert_fails(sh("cop patch --in k.co --lds 128 -o out"), 2,
                 "gfx803 (GCN 3 and 4) is an old target");
    assert_fails(sh("cop encode --target gfx803 --insn ds_nop"), 2, "old target");
}

static void assert_faults(const char *file, const char *kinds) {
    const struct outcome outcome =
        sh(INSPECT " %s --format json | jq -j '[.. | .faults? // empty | .[].kind] | join(\" \")'",
           file);
    cr_assert_str_eq(outcome.out, kinds);
    cr_assert_eq(outcome.status, *kinds ? 1 : 0);
}

Test(inspect, finds_each_fault_of_a_source) {
    static const char *const cases[][2] = {
        {"", ""},
        {"s/size: 64$/size: 32/", "lds-mismatch wave-mismatch"},
        {"s/fixed_size\\(:*\\) 64/fixed_size\\1 65540/", "lds-limit"},
        {"s/private_segment_fixed_size: 0/private_segment_fixed_size: 4/", "scratch-mismatch"},
        {"s/kernarg_size 16/kernarg_size 8/", "kernarg-mismatch"},
        {"s/offset: 8/offset: 12/", "argument-outside"},
        {"s/vgpr_count: 4/vgpr_count: 5/", "registers-mismatch"},
        {"s/sgpr_count: 14/sgpr_count: 17/", "registers-mismatch"},
        {"s/free_vgpr 4/free_vgpr 128/", "workgroup-size"},
        {"s/symbol: k.kd/symbol: j.kd/", "no-descriptor no-metadata-entry"},
        {"s/name: k/name: j/", "no-function-symbol"},
        {"/globl/d", "local-descriptor"},
        {"s/^k:/s_nop 0\\nk:/", "entry-alignment"},
        {"s/.p2align 6/&\\n.long 0/", "descriptor-alignment"},
        {"s/TARGET/gfx900/", "target-mismatch"},
        {"/^.amdgpu_metadata/,$d", "no-metadata"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assemble("gfx906", cases[i][0]);
        assert_faults("k.co", cases[i][1]);
    }
    assert_contains(sh(INSPECT " k.co").out, "HIP needs the note");
}

Test(inspect, explains_an_unstated_kernarg_size) {
    assemble("gfx906", "/amdhsa_kernarg_size/d");
    assert_contains(sh_ok(INSPECT " k.co"),
                    "0 in the descriptor and 16 in the metadata: 0 means unstated");
}

Test(inspect, finds_each_fault_of_a_file) {
    struct code_object object;
    cop_message error;
    size_t size;
    assemble("gfx906", "");
    assert_faults("k.o", "not-linked");
    sh_ok("ld.lld-22 -shared -s k.o -o stripped.co");
    assert_faults("stripped.co", "stripped");

    char *const bytes = read_file("k.co", &size);
    cr_assert(code_object_open(&object, bytes, size, &error));
    const struct section note = code_object_section(&object, ".note");
    const struct kernel kernel = *code_object_kernel(&object, 0);
    code_object_close(&object);
    struct buffer copy = {0};
    buffer_append(&copy, bytes, size);
    buffer_append(&copy, bytes + note.at, note.size);
    store64((char *)copy.data + note.header_at + offsetof(Elf64_Shdr, sh_offset), size);
    write_bytes("same.co", copy.data, copy.size);
    assert_faults("same.co", "");
    ((char *)copy.data)[size + kernel.meta[META_LDS].at - note.at]++;
    write_bytes("differ.co", copy.data, copy.size);
    assert_faults("differ.co", "notes-differ");
    buffer_free(&copy);

    store64(bytes + kernel.descriptor_at + offsetof(struct descriptor, entry_offset), 1 << 20);
    write_bytes("outside.co", bytes, size);
    assert_faults("outside.co", "entry-outside");
}

Test(inspect, says_what_other_files_are) {
    assemble("gfx906", "");
    assert_fails(sh("head -c 1000 k.co | cop inspect -"), 2, "truncated");
    assert_fails(sh("cop inspect /dev/null"), 2, "an empty file");
    assert_fails(sh("cop inspect /dev/zero"), 2, "not an ELF code object");
    assert_fails(sh("cop inspect edit.sed.missing"), 2, "cannot read");
    assert_fails(sh("echo words | cop inspect -"), 2, "this is text");
    assert_fails(sh("clang-22 --target=aarch64 -c -x c /dev/null -o a.o && cop inspect a.o"), 2,
                 "AArch64");
    for (unsigned version = 2; version <= 3; version++)
        assert_fails(sh("printf '\\%u' | dd of=k.co bs=1 seek=8 conv=notrunc status=none && cop "
                        "inspect k.co",
                        version - 2),
                     2, format_text("version %u", version));
}

Test(inspect, ends_a_sled_where_a_branch_lands) {
    assemble("gfx906", "s/s_sleep 1/s_nop 0\\ns_nop 0/; s/v_mov_b32 v2, 0x12345//");
    cr_assert_str_eq(sh_ok(INSPECT " k.co | grep sled"),
                     "  sled 0     2 words at 0x14\n  sled 1     4 words at 0x1c\n");
}

Test(inspect, compares_the_target_with_the_gpus) {
    assemble("gfx906", "");
    standin_use("gfx1100");
    const struct outcome wrong = sh("cop inspect k.co");
    cr_assert_eq(wrong.status, 1);
    assert_contains(wrong.out, "the code is for gfx906, but the GPU is gfx1100");
    sh_ok(INSPECT " k.co");
    compile("gfx11-generic", 6, "generic.co");
    sh_ok("cop inspect generic.co");
    standin_use("gfx1100,gfx906:xnack-");
    sh_ok("cop inspect k.co && cop patch --in k.co --target gfx906:xnack+ -o on.co && " INSPECT
          " on.co");
    cr_assert_eq(sh("cop inspect on.co").status, 1);
}

Test(inspect, has_a_public_api) {
    cop_file *file;
    cop_object *object;
    cop_message error;
    size_t index;
    assemble("gfx906", "s/segment_fixed_size: 64/segment_fixed_size: 128/");
    size_t size;
    const char *const bytes = read_file("k.co", &size);
    cr_assert_eq(cop_file_open_memory(bytes, size, &file, &error), COP_OK);
    cr_assert_str_eq(cop_file_member(file, 0), "amdgcn-amd-amdhsa--gfx906");
    cr_assert_null(cop_file_member(file, 1));
    cr_assert_eq(cop_file_find(file, "gfx900", NULL, &index, &error), COP_REFUSED);
    cr_assert_eq(cop_file_find(file, "GFX906:xnack-", "k", &index, &error), COP_OK);
    cr_assert_eq(cop_object_open(file, 1, &object, &error), COP_REFUSED);
    cr_assert_eq(cop_object_open(file, index, &object, &error), COP_OK);
    cr_assert_str_eq(cop_object_kernel(object, 0), "k");
    cr_assert_null(cop_object_kernel(object, 1));
    cr_assert_eq(cop_object_get(object, 0, "lds"), 64);
    cr_assert_eq(cop_object_get(object, 0, ".group_segment_fixed_size"), 128);
    cr_assert_eq(cop_object_get(object, 0, "agprs"), -1);
    cr_assert_eq(cop_object_finding(object, 0, &index)->status, COP_FAULT);
    cr_assert_eq(index, 0);
    cr_assert_null(cop_object_finding(object, 1, NULL));
    cop_object_close(object);
    cop_file_close(file);
}

Test(inspect, takes_a_removed_note_for_padding) {
    need_tool("llvm-objcopy-22");
    for (unsigned i = 0; i < 3; i++) { /* the zeros may end at any place in a note's header */
        assemble("gfx906",
                 format_text("s/^    .symbol.*/&\\n    .x: a%.*s/", 4 * (int)i, "aaaaaaaa"));
        const struct outcome outcome =
            sh("llvm-objcopy-22 --remove-section .note k.co && " INSPECT " k.co --format json");
        cr_assert_eq(outcome.status, 1, "%s", outcome.err);
        assert_contains(outcome.out, "no-metadata");
    }
    sh_ok("cop patch --target gfx942 --insn 'v_mov_b32 v10, v4' -o p.co && llvm-objcopy-22 "
          "--remove-section .note p.co q.co && cop run p.co --backend model --format hex > p && "
          "cop run q.co --backend model --format hex | cmp - p");
}
