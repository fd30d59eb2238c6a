/* cop disassemble, against llvm-objdump. */
#include "object/objects.h"

static void write_library(void) {
    need_llvm();
    write_text("two.hip", "#define DEVICE __attribute__((device, noinline))\n"
                          "extern \"C\" DEVICE int helper(int *p) { return p[*p] * 3; }\n"
                          "extern \"C\" __attribute__((global)) void loop(int *p, int n) {\n"
                          "  for (int i = 0; i < n; i++) p[i] += helper(p + i);\n}\n");
    sh_ok(HIP_CC " --offload-device-only --offload-compress --offload-arch=gfx803 "
                 "--offload-arch=gfx90a --offload-arch=gfx1100 two.hip -o two.hipfb");
}

Test(disassemble, lists_the_words_of_llvm_objdump) {
    write_library();
    sh_ok("cop inspect two.hipfb --extract --target gfx90a -o k.co");
    const char *const theirs =
        sh_ok("llvm-objdump-22 -d k.co | sed -n 's|.*// [0-9A-F]*: ||p' | sed 's/ <.*//' | "
              "tr A-F a-f | grep -v bf800000");
    cr_assert_gt(strlen(theirs), 300);
    cr_assert_str_eq(sh_ok("cop disassemble k.co | sed -n 's|.*// [0-9a-f]*: ||p' | "
                           "grep -v bf800000"),
                     theirs);
}

Test(disassemble, a_listing_assembles_to_its_own_words) {
    write_library();
    const char *const listing = sh_ok("cop disassemble two.hipfb --target gfx1100 | tee k.s");
    assert_contains(listing, "; function of member 0, for gfx1100 in wave32\nhelper:\n");
    assert_contains(listing, "\n.L1_");
    cr_assert_str_eq(sh_ok("cop encode --target gfx1100 k.s"),
                     sh_ok("sed -n 's|.*// [0-9a-f]*: ||p' k.s"));
}

Test(disassemble, json_gives_offsets_and_destinations) {
    need_tool("jq");
    write_text("b.s", "a: ds_swizzle_b32 v10, v4 offset:swizzle(BITMASK_PERM,\"01pip\")\n"
                      "s_cbranch_scc0 a\ns_cbranch_scc0 -3\n");
    sh_ok("cop patch --target gfx942 --body b.s -o p.co 2>/dev/null");
    cr_assert_str_eq(
        sh_ok(
            "cop disassemble p.co --format json | jq -sc '(map(.text[:5] == \"ds_sw\") | "
            "index(true)) as "
            "$i | .[$i].offset as $at | .[$i:$i+3][] | [.kernel, .offset - $at, .words[0], .text, "
            ".destination == $at]'"),
        "[\"probe\",0,3631876359,\"ds_swizzle_b32 v10, v4 "
        "offset:swizzle(BITMASK_PERM,\\\"01pip\\\")\",false]\n"
        "[\"probe\",8,3213164541,\"s_cbranch_scc0 65533\",true]\n"
        "[\"probe\",12,3213164541,\"s_cbranch_scc0 65533\",false]\n");
}

Test(disassemble, chooses_and_says_what_it_leaves_out) {
    write_library();
    const struct outcome all = sh("cop disassemble two.hipfb --kernel helper | grep '^[;h]'");
    cr_assert_str_eq(all.out, "; function of member 0, for gfx1100 in wave32\nhelper:\n"
                              "; function of member 2, for gfx90a in wave64\nhelper:\n");
    assert_fails(all, 0, "warning: 1 member is left out");
    assert_fails(sh("cop disassemble two.hipfb --kernel none"), 2, "no kernel or function 'none'");
    assert_fails(sh("cop disassemble two.hipfb --target gfx942"), 2, "no code for gfx942");
    assert_fails(sh("cop disassemble two.hip"), 2, "two.hip: error");
    assert_fails(sh("cop disassemble two.hipfb >/dev/full"), 2, "cannot write");
}
