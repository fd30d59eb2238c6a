/* Inserting instructions. The reference is the same source, built with them in place. */
#include "object/objects.h"

#include <elf.h>

#define MOVING "'" SOURCE_DIR "/tests/object/moving.s'"

static void build(const char *target, const char *script, const char *name) {
    need_llvm();
    write_text("edit.sed", script);
    sh_ok("sed -f edit.sed " MOVING " | llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=%s "
          "-filetype=obj -o k.o && ld.lld-22 -shared k.o -o %s",
          target, name);
}

static const char *offset_of_here(void) {
    return sh_ok("eval $(llvm-nm-22 k.co | awk '/ (first|here)$/ {print $3 \"=0x\" $1}'); "
                 "echo -n $((here - first))");
}

/* The code, the descriptors, the symbols and the relocations. Warnings show too. */
static const char *contents(const char *name) {
    return sh_ok("cp %s c.co; llvm-objdump-22 -d c.co 2>&1 && llvm-readelf-22 -s -r -d -x .rodata "
                 "c.co 2>&1",
                 name);
}

static void compare_with_llvm(const char *target, unsigned words) {
    build(target, "", "k.co");
    build(target, format_text("s|// HERE|.fill %u, 4, 0x7e000000|", words), "llvm.co");
    sh_ok("cop patch --in k.co --kernel first --at %s --insert --insn '.rept %u' --insn v_nop "
          "--insn .endr -o cop.co",
          offset_of_here(), words);
    write_text("llvm.txt", contents("llvm.co"));
    write_text("cop.txt", contents("cop.co"));
    const struct outcome difference = sh("diff llvm.txt cop.txt");
    cr_assert_eq(difference.status, 0, "%s, %u words:\n%.2000s", target, words, difference.out);
}

Test(insert, within_the_padding_is_what_llvm_builds) {
    compare_with_llvm("gfx900", 1);
    compare_with_llvm("gfx1201", 2);
}

Test(insert, that_moves_the_rest_is_what_llvm_builds) {
    compare_with_llvm("gfx906", 40);
    compare_with_llvm("gfx1030", 64);
    compare_with_llvm("gfx1100", 100);
    compare_with_llvm("gfx1250", 70);
}

/* The first branch spans 59 words. */
Test(insert, avoids_the_distance_that_gfx101x_mishandles) {
    compare_with_llvm("gfx1010", 4);
    assert_contains(sh_ok("cop disassemble cop.co --kernel first | sed -n 4p"), "s_nop 0");
}

static const char *clause_after_inserting(const char *instruction, unsigned offset) {
    return sh_ok("cop patch --in k.co --kernel first --at $((%s + %u)) --insert --insn '%s' -o "
                 "cop.co && cop disassemble cop.co --format json | jq -j 'select(.kernel == "
                 "\"first\" and .offset == %s).text'",
                 offset_of_here(), offset, instruction, offset_of_here());
}

/* The RDNA 3 manual's "Instruction Clauses" says what a clause may hold. */
Test(insert, ends_a_clause_before_what_it_may_not_hold) {
    need_tool("jq");
    build("gfx1100", "s|// HERE|s_clause 2\\n.rept 3\\nds_store_b32 v0, v0\\n.endr|", "k.co");
    cr_assert_str_eq(clause_after_inserting("s_nop 0", 4), "s_nop 0");
    cr_assert_str_eq(clause_after_inserting("s_waitcnt 0", 12), "s_nop 0");
    cr_assert_str_eq(clause_after_inserting("s_waitcnt 0", 20), "s_clause 0x1");
    cr_assert_str_eq(clause_after_inserting("s_nop 3", 20), "s_clause 0x2");
    cr_assert_str_eq(clause_after_inserting("s_waitcnt 0", 28), "s_clause 0x2");
}

static void assert_refused(const char *script, const char *part) {
    build("gfx900", script, "k.co");
    assert_fails(sh("cop patch --in k.co --kernel first --at %s --insert --insn '.rept 80' --insn "
                    "v_nop --insn .endr -o cop.co",
                    offset_of_here()),
                 2, part);
    cr_assert_not(file_exists("cop.co"));
}

Test(insert, refuses_what_it_cannot_keep_right) {
    assert_refused("s|.rept 30|.rept 32700|", "would no longer reach");
    assert_refused("s|s_add_i32 s8.*|s_mul_i32 s8, s9, 4|", "an address that cop cannot follow");
    assert_refused("s|s_add_u32 s6, s6, s8|s_add_u32 s6, s6, 60|", "in an inline constant");
    assert_fails(sh("cop patch --in k.o --kernel first --at 0 --insert --insn v_nop -o cop.co"), 2,
                 "not linked");
    assert_fails(sh("cop patch --in k.co --kernel first --insert --insn v_nop -o cop.co"), 2,
                 "--insert needs a place");
}

Test(insert, warns_of_a_live_register_and_raises_the_counts) {
    compile("gfx1100", 5, "k.co");
    const char *const kernel = sh_ok("cop inspect k.co --any-gpu --format json | "
                                     "jq -j '.members[0].kernels[0].name'");
    const struct outcome outcome =
        sh("cop patch --in k.co --kernel %s --at 0 --insert --insn 'v_mov_b32 v99, v0' --insn "
           "'v_mov_b32 v0, 0' -o cop.co",
           kernel);
    assert_fails(outcome, 0, ":2:11: warning: this overwrites v0, which the kernel still needs");
    assert_contains(outcome.err, "free there: v1");
    assert_lacks(outcome.err, "overwrites v99");
    cr_assert_eq(metadata_of("cop.co", kernel, ".vgpr_count"), 100);
    sh_ok(INSPECT " cop.co");
}

Test(insert, into_a_compressed_bundle_with_debug_information) {
    need_llvm();
    sh_ok(HIP_CC " -g --offload-device-only --offload-compress --offload-arch=gfx90a "
                 "--offload-arch=gfx1100 '" SOURCE_DIR "/docs/examples/sled.hip' -o two.hipfb");
    assert_fails(sh("cop patch --in two.hipfb --target gfx90a --at 0 --insert --insn 's_sleep 3' "
                    "-o new.hipfb"),
                 0, "debug information");
    assert_contains(sh_ok("cop inspect new.hipfb --extract --target gfx90a -o k.co && "
                          "llvm-objdump-22 -dl k.co 2>&1 | grep -P '^\\t|warning' | sed -n 1p"),
                    "s_sleep 3");
    cr_assert_str_eq(sh_ok("cop disassemble new.hipfb --target gfx1100"),
                     sh_ok("cop disassemble two.hipfb --target gfx1100"));
}

static const char *offset_of(const char *file, const char *mnemonic) {
    need_tool("jq");
    return sh_ok("cop disassemble %s --format json | jq -js 'map(select(.text | "
                 "startswith(\"%s\")))[0].offset'",
                 file, mnemonic);
}

Test(insert, a_probe_gives_the_same_answers_and_those_of_its_new_instruction) {
    write_text("b.s", "s_mov_b32 s20, 3\nagain: v_mad_u32_u24 v10, v4, 2, v10\n"
                      "s_sub_u32 s20, s20, 1\ns_cmp_lg_u32 s20, 0\ns_cbranch_scc1 again\n");
    sh_ok("cop patch --target gfx1100 --lds-fill zero --body b.s -o p.co");
    sh_ok("cop patch --in p.co --at %s --insert --insn 'v_add_nc_u32 v11, 1, v11' -o q.co",
          offset_of("p.co", "v_mad_u32_u24"));
    sh_ok("cop patch --in q.co --lds 8192 -o q.co");
    for (int i = 0; i < 2; i++)
        sh_ok("cop patch --in q.co --at 0 --insert --insn 's_nop 1' -o q.co");
    cr_assert_str_eq(sh_ok("cop run q.co --backend model --row 5 --format hex"),
                     "0000001e 00000003\n");
}

Test(insert, lint_fix_puts_in_the_missing_wait) {
    write_text("b.s", "ds_store_b32 v1, v4\nds_load_b32 v3, v1\nv_add_nc_u32 v10, 1, v3\n");
    sh_ok("cop patch --target gfx1100 --body b.s -o p.co");
    cr_assert_eq(sh("cop lint p.co").status, 1);
    assert_fails(sh("cop lint p.co --fix -o q.co"), 0, "1 instruction inserted");
    sh_ok("cop lint q.co");
    cr_assert_str_eq(sh_ok("cop run q.co --backend model --row 5 --format hex"), "00000006\n");
    sh_ok("cop lint q.co --fix -o r.co && cmp q.co r.co");
    assert_fails(sh("cop lint p.co --fix"), 2, "--fix and -o go together");
}

Test(insert, lint_fix_restores_the_waits_of_compiled_kernels) {
    need_llvm();
    sh_ok(HIP_CC " --offload-device-only --offload-arch=gfx942 -S " KERNELS " -o - | sed "
                 "/s_waitcnt/d | llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj "
                 "-o k.o && ld.lld-22 -shared k.o -o k.co");
    cr_assert_eq(sh("cop lint k.co").status, 1);
    sh_ok("cop lint k.co --fix -o fixed.co && cop lint fixed.co && " INSPECT " fixed.co");
    const char *const others = "cop disassemble %s | grep -o '^  [a-z0-9_]*' | grep -v "
                               "'s_waitcnt\\|s_nop'";
    cr_assert_str_eq(sh_ok(others, "fixed.co"), sh_ok(others, "k.co"));
}

Test(insert, code_that_overlaps_other_sections_is_read_but_not_changed) {
    size_t size;
    write_text("b.s", "ds_load_b32 v3, v1\nv_add_nc_u32 v10, 1, v3\n");
    sh_ok("cop patch --target gfx1100 --body b.s -o p.co");
    char *const bytes = read_file("p.co", &size);
    const Elf64_Ehdr *const header = (const Elf64_Ehdr *)bytes;
    Elf64_Shdr *section = (Elf64_Shdr *)(bytes + header->e_shoff);
    while (!(section->sh_flags & SHF_EXECINSTR))
        section++;
    section->sh_size = header->e_shoff - section->sh_offset;
    write_bytes("p.co", bytes, size);
    assert_contains(sh(INSPECT " p.co").out, "kernel probe");
    assert_fails(sh("cop patch --in p.co --at 0 --insert --insn v_nop -o q.co"), 2, "overlap");
    assert_fails(sh("cop patch --in p.co --lds 64 -o q.co"), 2, "overlap");
    assert_fails(sh("cop lint p.co --fix -o q.co"), 2, "overlap");
    cr_assert(!file_exists("q.co"));
}
