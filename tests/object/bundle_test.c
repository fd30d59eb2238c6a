#include "object/compression.h"
#include "object/md5.h"
#include "object/objects.h"

#include <cop/inspect.h>

#define ARCHS " --offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack- --offload-arch=gfx1100 "
#define GROW " --kernel one_sled --lds 65536 "

static void make_bundle(const char *environment, const char *flags, const char *name) {
    need_llvm();
    sh_ok("%s " HIP_CC " --offload-device-only" ARCHS KERNELS " %s -o %s", environment, flags,
          name);
}

static void unbundle(const char *file, const char *target, const char *name) {
    sh_ok("clang-offload-bundler-22 --type=o --unbundle --input=%s --output=%s "
          "--targets=hipv4-amdgcn-amd-amdhsa--%s",
          file, name, target);
}

static void check_bundle(const char *file) {
    assert_contains(sh_ok(INSPECT " %s", file), "12 kernels, 0 faults");
    unbundle(file, "gfx90a:xnack-", "theirs.co");
    sh_ok("cop inspect %s --extract --target gfx90a:xnack- -o - | cmp - theirs.co", file);
    sh_ok("cop patch --in %s -o out && cmp %s out", file, file);
    sh_ok("cop patch --in %s --target gfx1100 --kernel no_sled --lds 256 -o out && cmp %s out",
          file, file);
    sh_ok("cop patch --in %s --target gfx1100" GROW "-o out && cmp -n 8 %s out && " INSPECT " out",
          file, file);
    unbundle("out", "gfx1100", "changed.co");
    unbundle("out", "gfx90a:xnack-", "kept.co");
    cr_assert_eq(metadata_of("changed.co", "one_sled", ".group_segment_fixed_size"), 65536);
    sh_ok("cmp kept.co theirs.co");
    assert_fails(sh("cop run %s", file), 2, "--extract");
    assert_fails(sh("head -c -20 %s | cop inspect -", file), 2, "truncated");
}

/* The first eight bytes of the digests in RFC 1321's test suite. */
Test(bundle, hashes_as_published) {
    const char *const digits =
        "12345678901234567890123456789012345678901234567890123456789012345678901234567890";
    cr_assert_eq(md5_prefix("", 0), __builtin_bswap64(0xd41d8cd98f00b204));
    cr_assert_eq(md5_prefix("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", 62),
                 __builtin_bswap64(0xd174ab98d277d9f5));
    cr_assert_eq(md5_prefix(digits, 80), __builtin_bswap64(0x57edf4a22be3c955));
}

Test(bundle, plain) {
    make_bundle("", "", "b");
    check_bundle("b");
    assert_fails(sh("cop patch --in b" GROW "-o out"), 2, "choose with --target");
    assert_fails(sh("cop patch --in b --target gfx90a" GROW "-o out"), 2,
                 "gfx90a:xnack+, gfx90a:xnack-");
    assert_fails(sh("cop inspect b --target gfx942"), 2, "has no code for gfx942");
    const struct outcome damaged = sh("sed '0,/ELF/s//FLE/' b | " INSPECT " -");
    assert_fails(damaged, 2, "member 0: error");
    assert_contains(damaged.out, "8 kernels, 1 unreadable member");
    assert_contains(sh("sed '0,/gfx1100/s//gfx1101/' b | " INSPECT " -").out,
                    "lists this member as gfx1101");
}

Test(bundle, compressed_by_clang) {
    make_bundle("COMPRESSED_BUNDLE_FORMAT_VERSION=2", "--offload-compress", "v2");
    check_bundle("v2");
    make_bundle("", "--offload-compress", "v3");
    check_bundle("v3");
    assert_fails(
        sh("cp v3 x; printf 1234 | dd of=x bs=1 seek=24 conv=notrunc status=none; cop inspect x"),
        2, "hash");
    assert_fails(
        sh("cp v3 x; printf 1 | dd of=x bs=1 seek=20 conv=notrunc status=none; cop inspect x"), 2,
        "limit of 1024 MiB");
}

/* Clang no longer writes these forms, but its bundler reads them. */
Test(bundle, zlib_and_version_1) {
    static const struct compression forms[] = {
        {1, METHOD_ZLIB}, {1, METHOD_ZSTD}, {3, METHOD_ZLIB}};
    struct buffer plain = {0};
    struct buffer packed = {0};
    cop_message error;
    make_bundle("", "", "b");
    plain.data = read_file("b", &plain.size);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        cr_assert(compression_pack(forms[i], &plain, SIZE_MAX, &packed, &error));
        write_bytes("packed", packed.data, packed.size);
        check_bundle("packed");
    }
    buffer_free(&packed);
}

Test(bundle, moves_later_members_when_one_grows) {
    compile("gfx900", 4, "a.co");
    compile("gfx1100", 4, "b.co");
    sh_ok("clang-offload-bundler-22 --type=o --input=/dev/null --input=a.co --input=b.co "
          "--output=tight "
          "--targets=host-x86_64-unknown-linux-gnu-,hipv4-amdgcn-amd-amdhsa--gfx900,hipv4-amdgcn-"
          "amd-amdhsa--gfx1100");
    sh_ok("cop patch --in tight --target gfx900" GROW "-o out && cop patch --in a.co" GROW
          "-o alone.co");
    unbundle("out", "gfx900", "first.co");
    unbundle("out", "gfx1100", "second.co");
    sh_ok("cmp first.co alone.co && cmp second.co b.co");
}

Test(bundle, in_a_host_library) {
    need_llvm();
    write_text("launch.h", "struct dim3 { unsigned x, y, z; };\n"
                           "extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, "
                           "unsigned long, void *);\n");
    sh_ok(HIP_CC " -fPIC -c -include launch.h --offload-compress" ARCHS KERNELS " -o a.o && " HIP_CC
                 " -fPIC -c -include launch.h --offload-arch=gfx1100 -Done_sled=last " KERNELS
                 " -o b.o && "
                 "ld.lld-22 -shared -z muldefs a.o b.o -o lib.so");
    assert_contains(sh_ok(INSPECT " lib.so"), "2 offload bundles with 4 members");
    assert_fails(sh("cop run lib.so"), 2, ".hip_fatbin section, not one code object");
    assert_fails(sh("cop patch --in lib.so --target gfx1100 --kernel no_sled --lds 512 -o out"), 2,
                 "--member");
    sh_ok("cop patch --in lib.so --kernel last --insn 'ds_swizzle_b32 v10, v4' -o out && test -x "
          "out");
    cr_assert_leq(strtol(sh_ok("{ cmp -l lib.so out || true; } | wc -l"), NULL, 10), 8);
    assert_contains(
        sh_ok("cop inspect out --member 3 --extract -o m.co && llvm-objdump-22 -d m.co"),
        "ds_swizzle_b32 v10, v4");
    sh_ok("cop patch --in lib.so --target gfx1100" GROW
          "-o out && test $(wc -c < out) = $(wc -c < lib.so)");
    assert_contains(sh_ok("cop inspect out --target gfx1100 --kernel one_sled"), "lds 65536");
    assert_fails(sh("head -c 20000 lib.so | cop inspect -"), 2, "truncated");
}

Test(bundle, must_fit_its_place_in_a_host_file) {
    assemble("gfx90a", "s/.amdhsa_next_free_sgpr 8/&\\n.amdhsa_accum_offset 4/");
    sh_ok("clang-offload-bundler-22 --type=o --input=/dev/null --input=k.co --output=b "
          "--targets=host-x86_64-unknown-linux-gnu-,hipv4-amdgcn-amd-amdhsa--gfx90a && "
          "printf '.section .hip_fatbin\\n.incbin \"b\"\\n' | llvm-mc-22 -triple x86_64 "
          "-filetype=obj -o host.o");
    assert_fails(sh("cop patch --in host.o --insn 'ds_read_b32 a0, v0' -o out"), 2,
                 "no longer fits");
    cr_assert(!file_exists("out"));
    sh_ok("cop patch --in host.o --insn 'ds_read_b32 v1, v0' -o out");
}

Test(bundle, refuses_every_truncation) {
    cop_message error;
    cop_file *file;
    size_t size;
    make_bundle("", "", "b");
    const char *const bytes = read_file("b", &size);
    for (size_t cut = 0; cut < size; cut += cut < 400 ? 1 : 97)
        cr_assert_eq(cop_file_open_memory(bytes, cut, &file, &error), COP_REFUSED, "%zu", cut);
}

/* 0xfe is no processor's number. It goes into the first byte of the ELF header's flags. */
Test(bundle, a_member_for_an_unknown_gpu_is_described) {
    compile("gfx1100", 5, "known.co");
    sh_ok("cp known.co new.co && printf '\\xfe' | dd of=new.co bs=1 seek=48 conv=notrunc && "
          "clang-offload-bundler-22 --type=o --input=/dev/null --input=new.co --input=known.co "
          "--output=b --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1101,"
          "hipv4-amdgcn-amd-amdhsa--gfx1100");
    cr_assert_eq(sh(INSPECT " b").status, 1, "a known name on an unknown number is a fault");
    sh_ok("sed -i s/gfx1101/gfx1310/ b"); /* the bundler takes no name that it does not know */
    const char *const table = sh_ok(INSPECT " b --disassemble");
    assert_contains(table, "for gfx1310, 4 kernels");
    assert_contains(table, "note: cop does not know this GPU (0xfe");
    assert_contains(table, "8 kernels, 0 faults");
    cr_assert_str_eq(
        sh_ok(INSPECT " b --format json | jq -c '.members[0].kernels[0].descriptor | keys'"),
        "[\"address\",\"kernarg_size\",\"lds\",\"scratch\"]\n");
    assert_contains(sh_ok(INSPECT " b --kernel one_sled"), "2 kernels, 0 faults");
    assert_contains(sh_ok(INSPECT " new.co"), "4 kernels, 0 faults");
    sh_ok("cop patch --in b --target gfx1100" GROW "-o out");
    assert_fails(sh("cop patch --in b --member 0" GROW "-o out"), 2, "does not know");
    assert_fails(sh("cop run new.co"), 2, "does not know");
}

Test(bundle, kpack_files_are_named) {
    write_text("blas.kpack", "KPAK\1");
    assert_fails(sh("cop inspect blas.kpack"), 2, "this is a ROCm kpack archive");
    write_text("split.s", ".section .hip_fatbin,\"a\",@nobits\n.zero 4096\n"
                          ".section .rocm_kpack_ref,\"a\"\n.byte 0x80\n");
    assert_fails(sh("cc -c split.s && cop inspect split.o"), 2, "moved to the kpack archives");
}
