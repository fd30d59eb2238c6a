/* cop doctor, its self-test, and the real libraries on a machine with no GPU. */
#include "gpu/support.h"

#include "backend/gpu/library.h"
#include "probe/blob.h"

#include <grp.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

Test(gpu_doctor, it_lists_libraries_versions_and_gpus) {
    standin_use("gfx90a:xnack-,gfx1300");
    const char *const out = sh_ok("HSA_OVERRIDE_GFX_VERSION=9.0.10 cop doctor");
    assert_contains(out, "hsa: ready\n  library  /");
    assert_contains(out, "libstandin_hsa.so\n  version  HSA 1.2.3\n");
    assert_contains(out, "libstandin_hip.so\n  version  HIP 6.2.345\n"
                         "  GPU 0    gfx90a:xnack-, Stand-in 0, 65536 bytes of LDS\n"
                         "  GPU 1    gfx1300, Stand-in 1, 65536 bytes of LDS\n"
                         "           cop has no blob for this GPU");
    assert_contains(out, "HSA_OVERRIDE_GFX_VERSION is '9.0.10'");
    const char *const json = sh_ok("cop doctor --backend hip --format json");
    assert_contains(json, "\"Stand-in 1\"");
    assert_lacks(json, "\"hsa\"");
}

Test(gpu_doctor, it_says_what_is_wrong_with_a_library) {
    standin_use("gfx1100");
    write_text("text.so", "This is no library, although it is long enough for an ELF header.\n");
    assert_contains(sh_ok("COP_HIP_LIBRARY=./absent.so cop doctor"), "COP_HIP_LIBRARY names");
    assert_contains(sh_ok("COP_HSA_LIBRARY=./text.so cop doctor"), "invalid ELF header");
    assert_contains(sh_ok("COP_HSA_LIBRARY=" STANDIN_HIP " cop doctor"), "lacks hsa_init");
    cr_assert_eq(sh("COP_HIP_LIBRARY=./absent.so cop doctor --backend hip").status, 3);
    assert_fails(sh("cop doctor -o x"), 2, "add --self-test");
}

Test(gpu_doctor, the_search_tells_an_absent_library_from_a_broken_one) {
    struct driver driver = hip_driver;
    struct gpu_survey survey;
    cop_message error;
    driver.files = (const char *const[]){"libelsewhere.so.7", NULL};
    sh_ok("mkdir -p rocm/lib");
    unsetenv("COP_HIP_LIBRARY");
    setenv("ROCM_PATH", "rocm", true);
    cr_assert_null(library_open(&driver, &survey, &error));
    assert_contains(error.text, "libelsewhere.so is neither on the loader's path nor in rocm/lib");
    write_text("rocm/lib/libelsewhere.so.7", "broken");
    cr_assert_null(library_open(&driver, &survey, &error));
    assert_contains(error.text, "file too short");
    sh_ok("cp " STANDIN_HIP " rocm/lib/libelsewhere.so.7");
    cr_assert_not_null(library_open(&driver, &survey, &error));
    cr_assert_str_eq(survey.runtime, "HIP 7");
}

Test(gpu_doctor, rocm_path_goes_before_the_loaders_path) {
    standin_use("gfx1100");
    unsetenv("COP_HSA_LIBRARY");
    setenv("LD_LIBRARY_PATH", "system", true);
    setenv("ROCM_PATH", "rocm", true);
    static const char *const rising[] = {"system", "rocm/core-7.9/lib", "rocm/core-7.10/lib",
                                         "rocm/core/lib", "rocm/lib"};
    for (size_t i = 0; i < COUNT_OF(rising); i++)
        assert_contains(sh_ok("install -D " STANDIN_HSA " %s/libhsa-runtime64.so.1 && "
                              "cop doctor --backend hsa",
                              rising[i]),
                        format_text("/%s/libhsa-runtime64.so.1\n", rising[i]));
}

static const char *why_no_gpu(const char *file) {
    cop_message error = {COP_UNAVAILABLE, .text = "its own reason"};
    library_explain_no_gpu(&hsa_driver, file, &error);
    return format_text("%s; %s", error.text, error.remedy);
}

Test(gpu_doctor, it_says_what_is_wrong_with_the_device_file) {
    const uid_t own = geteuid();
    standin_use("");
    assert_contains(why_no_gpu("kfd"), "there is no kfd");
    write_text("kfd", "");
    assert_contains(why_no_gpu("kfd"), "although kfd is open to you: its own reason");
    write_text("dxg", "");
    assert_contains(why_no_gpu("dxg"), "librocdxg");
    assert_lacks(why_no_gpu("dxg"), "/dev/dri");
    /* Root may open anything, so the file goes to a group that another user is not in. */
    const gid_t group = own ? getegid() : 1;
    const char *const name = getgrgid(group) ? format_text("%s", getgrgid(group)->gr_name) : "";
    cr_assert(chown("kfd", own, group) == 0 && chmod("kfd", 0060) == 0 && chmod(".", 0755) == 0);
    cr_assert_eq(seteuid(own ? own : 65534), 0);
    const char *const why = why_no_gpu("kfd");
    cr_assert_eq(seteuid(own), 0);
    assert_contains(why, "no permission");
    assert_contains(why, format_text("usermod -aG %s", name));
}

static void assert_finds_no_gpu(const char *hsa, const char *hip) {
    if (file_exists(library_device_file()))
        skip_because("this machine may have a GPU");
    const char *const out = sh_ok("cop doctor");
    assert_contains(out, hsa);
    assert_contains(out, hip);
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++)
        assert_fails(sh("cop patch " TRAPPED " --backend %s", gpu_backends[i]), 3,
                     "finds no GPU: there is no /dev/kfd");
    assert_contains(sh("cop patch " TRAPPED).err, "runs on the model");
}

Test(gpu_real, the_installed_runtimes_open_and_find_no_gpu) {
    if (sh("PATH=$PATH:/sbin ldconfig -p | grep libamdhip64").status != 0 && !getenv("CI"))
        skip_because("libamdhip64 is not installed");
    assert_finds_no_gpu("version  HSA 1.", "version  HIP ");
    /* Under "auto", they are not even opened. */
    assert_lacks(sh("env -u LD_LIBRARY_PATH -u LD_PRELOAD LD_DEBUG=files cop patch " TRAPPED).err,
                 "libhsa-runtime64");
}

Test(gpu_real, rocm_6_opens_and_finds_no_gpu) {
    const char *const given = getenv("COP_TEST_ROCM6");
    const char *const prefix = format_text("%s", given ? given : "");
    if (!*prefix)
        skip_because("COP_TEST_ROCM6 does not name the prefix of a ROCm 6");
    const char *const hip = format_text("%s/lib/libamdhip64.so.6", prefix);
    /* A sanitizer's runtime would bring in the system's older libstdc++ first. */
    setenv("LD_LIBRARY_PATH", format_text("%s/lib", prefix), true);
    setenv("COP_HIP_LIBRARY", hip, true);
    setenv("COP_HSA_LIBRARY", format_text("%s/lib/libhsa-runtime64.so.1", prefix), true);
    assert_finds_no_gpu("version  HSA 1.1", "version  HIP 6.");
    unsetenv("LD_LIBRARY_PATH");
    /* Its headers have the other layout of a device's properties. */
    sh_ok("cc -fsyntax-only -D_GNU_SOURCE -D__HIP_PLATFORM_AMD__ -DSTANDIN_ROCM=6 -isystem "
          "'%s/include' -I " SOURCE_DIR "/src -I " SOURCE_DIR "/include " SOURCE_DIR
          "/tests/gpu/standin/{hip,hsa}.c",
          prefix);
}

Test(gpu_self_test, it_passes_for_every_target_on_every_backend) {
    static const char *const backends[] = {"model", "hsa", "hip"};
    for (size_t i = 0; i < target_count; i++) {
        if (!blob_find(&targets[i]))
            continue;
        standin_use(targets[i].name);
        /* Each family has several targets, or tests elsewhere, so the backends take turns. */
        assert_contains(sh_ok("cop doctor --self-test --target %s --backend %s", targets[i].name,
                              backends[i % COUNT_OF(backends)]),
                        " passed, 0 failed\n");
    }
}

Test(gpu_self_test, its_records_replay) {
    standin_use("gfx1201");
    cr_assert_str_eq(sh_ok("cop doctor --self-test -o out.jsonl"),
                     "Self-test for gfx1201 on Stand-in 0, through hsa (HSA 1.2.3)\n"
                     "42 passed, 0 failed\n");
    cr_assert_eq(standin_count("load"), 1);
    cr_assert_str_eq(sh_ok("grep -c '\"device\":\"Stand-in 0\"' out.jsonl"), "42\n");
    assert_contains(sh_ok("cop check out.jsonl --backend model"), "42 passed, 0 failed");
    sh_ok("cop doctor --self-test -o - | cmp - out.jsonl");
    assert_contains(sh_ok("cop doctor --self-test --backend model"), "tests cop and no GPU");
}

Test(gpu_self_test, it_fails_on_a_gpu_that_is_wrong) {
    standin_use("gfx942");
    standin_trap(0x55555555, "fault");
    standin_trap(0x40100000, "corrupt");
    const struct outcome outcome = sh("cop doctor --self-test -o out.jsonl");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "FAIL exec-wave64: the probe caused a memory fault");
    assert_contains(outcome.out, "FAIL float-atomic-wave64: row 0, v10 is 3fc00001, not 3fc00000");
    assert_contains(outcome.out, "19 passed, 2 failed");
    assert_contains(read_file("out.jsonl", NULL), "\"kind\":\"fault\"");
    assert_contains(sh("cop doctor --self-test --format json").out, "\"exec-wave64\"");
    assert_fails(sh("STANDIN_GPUS= cop doctor --self-test --backend hsa"), 3, "no GPU");
}
