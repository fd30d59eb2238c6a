/* Probes and objects that run, and those that are turned away before they are loaded. */
#include "gpu/support.h"

#include <stdlib.h>

#define ROUND_TRIP "--insn 'ds_write_b128 v1, v[4:7]' --insn 'ds_read_b128 v[10:13], v1' "

Test(gpu_run, a_result_names_where_it_was_measured) {
    static const char *const runtimes[] = {"HSA 1.2.3", "HIP 6.2.345"};
    standin_use("gfx90a:sramecc+:xnack-");
    write_text("rows", "1 2 19 20\n");
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        const char *const json = sh_ok("HSA_OVERRIDE_GFX_VERSION=9.0.10 cop patch " ROUND_TRIP
                                       "--run --rows rows --format json --backend %s",
                                       gpu_backends[i]);
        assert_contains(json, "\"out\":[[1,2,19,20]]");
        assert_contains(json, "\"target\":\"gfx90a:sramecc+:xnack-\"");
        assert_contains(json, format_text("\"backend\":\"%s\"", gpu_backends[i]));
        assert_contains(json, format_text("\"runtime\":\"%s\"", runtimes[i]));
        assert_contains(json, "\"device\":\"Stand-in 0\"");
        assert_contains(json, "\"hsa_override_gfx_version\":\"9.0.10\"");
    }
    assert_contains(sh_ok("HSA_OVERRIDE_GFX_VERSION_2=9.0.10 cop patch " TRAPPED " --format json"),
                    "\"hsa_override_gfx_version\":\"2=9.0.10\"");
}

Test(gpu_run, each_version_of_hip_is_found_by_its_name) {
    standin_use("gfx1030");
    unsetenv("COP_HIP_LIBRARY");
    for (int version = 5; version <= 7; version++) {
        sh_ok("mkdir -p lib && ln -s " BUILD_DIR "/tests/gpu/libstandin_hip%s.so "
              "lib/libamdhip64.so.%d",
              version == 6 ? "" : format_text("%d", version), version);
        assert_contains(
            sh_ok("LD_LIBRARY_PATH=lib cop patch " TRAPPED " --backend hip --format json"),
            format_text("\"runtime\":\"HIP %d.2.345\"", version));
    }
    cr_assert_eq(standin_count("hipGetDeviceProperties"), 1);
    cr_assert_eq(standin_count("hipGetDevicePropertiesR0600"), 2);
}

Test(gpu_run, auto_prefers_hsa_then_hip_then_the_model) {
    standin_use("gfx1201");
    assert_contains(sh("cop patch " TRAPPED).err, "Stand-in 0 (gfx1201), through hsa");
    cr_assert_eq(standin_count("hipInit"), 0);
    assert_contains(sh("cop patch --target gfx942 " TRAPPED).err, "runs on the model");
    assert_contains(sh("COP_HSA_LIBRARY=./absent cop patch " TRAPPED).err, "through hip");
    assert_contains(sh("STANDIN_GPUS= cop patch " TRAPPED).err, "runs on the model");
}

static void assert_runs_on(const char *environment, const char *options, const char *device) {
    assert_contains(sh_ok("%s cop patch " TRAPPED " --format json %s", environment, options),
                    format_text("\"device\":\"Stand-in %s\"", device));
}

Test(gpu_run, the_device_follows_the_target_the_option_and_the_variables) {
    standin_use("gfx1100,gfx90a:xnack-,gfx90a:xnack+");
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        setenv("COP_BACKEND", gpu_backends[i], true);
        assert_runs_on("", "--target gfx90a", "1");
        assert_runs_on("", "--target gfx90a:xnack+", "2");
        assert_runs_on("", "--device 2", "2");
        assert_runs_on("ROCR_VISIBLE_DEVICES=2,0", "--device 1", "0");
        assert_fails(sh("cop patch " TRAPPED " --device 3"), 3, "there is no device 3");
        assert_fails(sh("cop patch " TRAPPED " --target gfx942"), 3, "device 0 is a gfx1100");
        assert_fails(sh("cop patch " TRAPPED " --target gfx90a:xnack+ --device 1"), 3,
                     "device 1 is a gfx90a:xnack-");
        assert_fails(sh("ROCR_VISIBLE_DEVICES=9 cop patch " TRAPPED), 3,
                     "ROCR_VISIBLE_DEVICES is '9'");
    }
    cr_assert_eq(standin_count("launch on 2"), 4);
    assert_runs_on("HIP_VISIBLE_DEVICES=2", "--backend hip", "2");
    assert_runs_on("HIP_VISIBLE_DEVICES=2", "--backend auto", "2");
    cr_assert_eq(standin_count("launch on 2"), 6);
    assert_runs_on("CUDA_VISIBLE_DEVICES=1,0", "--backend auto --device 1", "0");
    assert_runs_on("HIP_VISIBLE_DEVICES=2", "--backend hsa", "0");
    assert_contains(sh("HIP_VISIBLE_DEVICES= cop patch --backend auto " TRAPPED).err, "the model");
    assert_contains(sh("CUDA_VISIBLE_DEVICES= cop patch --backend auto " TRAPPED).err, "the model");
    assert_contains(sh("HIP_VISIBLE_DEVICES=-1 cop patch --backend auto " TRAPPED).err,
                    "the model");
}

Test(gpu_run, what_the_device_cannot_take_is_never_loaded) {
    standin_use("gfx950");
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        setenv("COP_BACKEND", gpu_backends[i], true);
        assert_fails(sh("STANDIN_LDS=65536 cop patch --lds 100000 " TRAPPED), 3, "use --lds 65536");
        assert_fails(sh("STANDIN_GPUS=gfx803 cop patch " TRAPPED), 3, "gfx803");
        assert_fails(sh("STANDIN_GPUS=gfx900 cop patch --vgprs 256 --group 1024 " TRAPPED), 2,
                     "use --group 256");
    }
    cr_assert_eq(standin_count("load"), 0);
}

Test(gpu_run, the_descriptor_decides_the_wave_size) {
    standin_use("gfx1100");
    sh_ok("cop patch --target gfx1100 --wave 64 --insn ds_nop -o p.co");
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        cr_assert_str_eq(sh_ok("cop run p.co --backend %s --format hex | wc -l", gpu_backends[i]),
                         "64\n");
        assert_contains(sh_ok("cop run p.co --backend %s --format json", gpu_backends[i]),
                        "\"wave\":64");
    }
}

Test(gpu_run, inspect_names_each_kind_of_gpu_that_lacks_code) {
    standin_use("gfx90a:xnack-,gfx90a,gfx90a");
    sh_ok("cop patch --target gfx1100 --insn ds_nop -o p.co");
    assert_contains(sh("cop inspect p.co").out, "the GPU is gfx90a:xnack-, gfx90a\n");
}

/* Passes v4 through LDS, and stores only that one result. Its
 * descriptor leaves the size of the arguments unstated. */
static void build_foreign(const char *target, int version, bool has_metadata, unsigned stated_lds) {
    need_tool("llvm-mc-22");
    need_tool("ld.lld-22");
    const char *const metadata = format_text(
        ".amdgpu_metadata\n{amdhsa.version: [1, 1], amdhsa.kernels: [{.name: k, .symbol: k.kd,\n"
        " .kernarg_segment_size: 16, .kernarg_segment_align: 8, .group_segment_fixed_size: %u,\n"
        " .private_segment_fixed_size: 0, .max_flat_workgroup_size: 32, .wavefront_size: 32,\n"
        " .sgpr_count: 8, .vgpr_count: 8}]}\n.end_amdgpu_metadata\n",
        stated_lds);
    write_text("k.s",
               format_text(".amdhsa_code_object_version %d\n.text\n.globl k\n.p2align 8\n"
                           ".type k,@function\nk: s_load_b128 s[4:7], s[0:1], 0\n"
                           "v_lshlrev_b32 v1, 4, v0\nv_lshlrev_b32 v2, 6, v0\ns_waitcnt 0\n"
                           "global_load_b32 v4, v1, s[4:5]\ns_waitcnt 0\n"
                           "ds_store_b32 v1, v4 offset:2048\nds_load_b32 v5, v1 offset:2048\n"
                           "s_waitcnt 0\nglobal_store_b32 v2, v5, s[6:7]\n"
                           "s_endpgm\n"
                           ".rodata\n.p2align 6\n.amdhsa_kernel k\n"
                           ".amdhsa_group_segment_fixed_size 4096\n"
                           ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_next_free_vgpr 8\n"
                           ".amdhsa_next_free_sgpr 8\n.amdhsa_wavefront_size32 1\n"
                           ".end_amdhsa_kernel\n%s",
                           version, has_metadata ? metadata : ""));
    sh_ok("llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=%s -filetype=obj k.s -o k.o && "
          "ld.lld-22 -shared k.o -o k.co && seq 1000 1999 > rows",
          target);
}

/* Among so many rows, some bytes equal those of the prefill. */
static void assert_foreign_runs(const char *backend) {
    sh_ok("cop run k.co --rows rows --group 32 --outs 2 --format hex --backend %s | "
          "cmp - <(printf '%%08x ????????\\n' $(< rows))",
          backend);
}

Test(gpu_run, a_foreign_kernel_shows_what_it_stored_and_no_more) {
    standin_use("gfx1100");
    build_foreign("gfx1100", 4, true, 0); /* HIP would allocate that */
    assert_foreign_runs("hsa");
    assert_foreign_runs("hip");
    build_foreign("gfx11-generic", 6, true, 4096);
    assert_foreign_runs("hsa");
}

Test(gpu_run, a_foreign_kernels_memory_fault_recalls_the_convention) {
    standin_use("gfx1100");
    build_foreign("gfx1100", 4, true, 4096);
    standin_trap(0xbfb00000, "fault"); /* s_endpgm */
    const struct outcome outcome = sh("cop run k.co --backend hsa");
    assert_fails(outcome, 3, "the probe caused a memory fault");
    assert_contains(outcome.err, "a lane has 16 bytes at the first argument");
}

Test(gpu_run, only_hip_needs_metadata) {
    standin_use("gfx1100");
    build_foreign("gfx1100", 4, false, 0);
    assert_fails(sh("cop run k.co --backend hip"), 3, "metadata note, which HIP needs");
    cr_assert_eq(standin_count("load"), 0);
    assert_foreign_runs("hsa");
}

Test(gpu_run, an_object_that_is_too_new_or_stripped_is_explained) {
    standin_use("gfx1100");
    build_foreign("gfx1100", 6, true, 4096);
    const struct outcome outcome =
        sh("COP_HIP_LIBRARY=" BUILD_DIR "/tests/gpu/libstandin_hip5.so cop run k.co --backend hip");
    assert_fails(outcome, 3, "HIP 5.2.345 cannot load this object of code object version 6");
    assert_contains(outcome.err, "needs ROCm 6.3");
    assert_contains(outcome.err, "-mcode-object-version=4");
    sh_ok("ld.lld-22 -shared -s k.o -o k.co");
    assert_fails(sh("cop run k.co --backend hip"), 3, "stripped");
    assert_fails(sh("cop run k.co --backend hsa"), 3, "stripped");
}
