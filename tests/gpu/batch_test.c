/* Many probes in one module, and the search for those that fail. */
#include "gpu/support.h"

#include "backend/gpu/module.h"
#include "probe/patcher.h"

#include <dlfcn.h>
#include <stdlib.h>

Test(gpu_batch, probes_share_loads_copies_and_waits) {
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        standin_use("gfx1100");
        struct numbered set = numbered_new(600);
        cop_runner *const runner = open_gpu(gpu_backends[i], 0);
        numbered_run(&set, runner);
        cop_runner_close(runner);
        cr_assert_str_eq(numbered_finish(&set), "");
        cr_assert_eq(standin_count("start"), 1);
        cr_assert_eq(standin_count("load"), 3);
        cr_assert_eq(standin_count("launch"), 600);
        cr_assert_eq(standin_count(i ? "hipMemcpy" : "hsa_signal_wait_scacquire"), i ? 9 : 3);
    }
}

Test(gpu_batch, each_target_and_device_has_its_module) {
    for (size_t i = 0; i < COUNT_OF(gpu_backends); i++) {
        standin_use("gfx1100,gfx942");
        struct numbered set = numbered_new(40);
        for (size_t j = 0; j < set.count; j += 4) {
            numbered_set(&set, j, "target", "gfx942");
            numbered_set(&set, j + 1, "wave", "64");
            numbered_set(&set, j + 2, "lds-dump", "1");
        }
        cop_runner *const runner = open_gpu(gpu_backends[i], 0);
        numbered_run(&set, runner);
        cop_runner_close(runner);
        cr_assert_str_eq(numbered_finish(&set), "");
        cr_assert_eq(standin_count("load"), 2);
        cr_assert_eq(standin_count("launch on 1"), 10);
    }
}

static void find_the_guilty(const char *backend) {
    static const char *const traps[] = {"fault", "illegal", "abort", "hang", "vanish"};
    standin_use("gfx90a");
    struct numbered set = numbered_new(300);
    for (size_t i = 0; i < COUNT_OF(traps); i++)
        standin_trap(FIRST_NUMBER + 50 * i, traps[i]);
    standin_trap(FIRST_NUMBER + 51, "fault");
    standin_trap(FIRST_NUMBER + 299, "reject");
    cop_runner *const runner = open_gpu(backend, 3);
    numbered_run(&set, runner);
    cop_runner_close(runner);
    cr_assert_str_eq(numbered_finish(&set),
                     format_text("0:%1$d 50:%1$d 51:%1$d 100:%1$d 150:%2$d 200:%1$d 299:%3$d ",
                                 COP_FAULT, COP_TIMEOUT, COP_UNSUPPORTED));
}

Test(gpu_batch, only_the_guilty_fail_on_hsa) {
    find_the_guilty("hsa");
}

Test(gpu_batch, only_the_guilty_fail_on_hip) {
    find_the_guilty("hip");
}

Test(gpu_batch, a_wild_store_cannot_reach_a_neighbour) {
    need_tool("llvm-mc-22");
    /* Just past its own output, in the place of the next probe's. */
    const char *const words = sh_ok(
        "echo 'global_store_b32 v2, v0, s[6:7] offset:2048' | llvm-mc-22 -triple amdgcn "
        "-mcpu=gfx1100 -show-encoding | sed -nE 's/.*\\[0x(..),0x(..),0x(..),0x(..),0x(..),0x(..),"
        "0x(..),0x(..)\\]/.long 0x\\4\\3\\2\\1, 0x\\8\\7\\6\\5/p'");
    standin_use("gfx1100");
    struct numbered set = numbered_new(4);
    numbered_set_body(&set, 1, words);
    standin_trap(FIRST_NUMBER + 2, "vanish"); /* whose results the store would counterfeit */
    cop_runner *const runner = open_gpu("hip", 0);
    numbered_run(&set, runner);
    cop_runner_close(runner);
    cr_assert_str_eq(numbered_finish(&set), format_text("2:%d ", COP_FAULT));
}

/* Writes the module of three probes, with 1, 2 and 3 KiB of LDS. */
static void write_module(const char *target) {
    static struct job jobs[3];
    struct job *pointers[COUNT_OF(jobs)];
    cop_patcher *patchers[COUNT_OF(jobs)];
    struct module module = {0};
    cop_message error;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const cop_probe *const probe =
            make_probe(format_text("target=%s lds=%zu", target, 1024 * (i + 1)),
                       format_text("ds_swizzle_b32 v10, v%zu", 4 + i), NULL);
        patchers[i] = cop_patcher_new();
        cr_assert(patcher_patch(patchers[i], probe, &error));
        jobs[i].program = patchers[i]->program;
        pointers[i] = &jobs[i];
    }
    cr_assert(module_build(&module, pointers, COUNT_OF(jobs), &error));
    write_bytes("module.co", module.image.data, module.image.size);
    module_release(&module);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        cop_patcher_free(patchers[i]);
}

Test(gpu_batch, llvm_reads_the_module) {
    static const char *const names[] = {"gfx90a:xnack-", "gfx1030", "gfx1250"};
    need_tool("llvm-readelf-22");
    need_tool("llvm-objdump-22");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_module(names[i]);
        const struct outcome all = sh("llvm-readelf-22 --all module.co");
        cr_assert(all.status == 0 && !*all.err, "%s", all.err);
        assert_contains(all.out, format_text("amdgcn-amd-amdhsa--%s", names[i]));
        cr_assert_str_eq(sh_ok("llvm-readelf-22 --notes module.co | "
                               "awk '/group_segment_fixed|.symbol/ {printf $NF \" \"}'"),
                         "1024 probe0.kd 2048 probe1.kd 3072 probe2.kd ");
        cr_assert_str_eq(sh_ok("llvm-readelf-22 --hash-symbols module.co | grep -c probe"), "6\n");
        cr_assert_str_eq(
            sh_ok("llvm-objdump-22 -D -j .rodata -j .text module.co | awk "
                  "'/group_segment_fixed/ {printf $2 \" \"} /ds_swizzle/ {printf $3}'"),
            "1024 2048 3072 v4v5v6");
    }
}

/* HIP reads a module's metadata and symbols through this library. */
Test(gpu_batch, comgr_reads_the_module) {
    struct handle {
        uint64_t value;
    };
    static struct handle data, root, kernels, symbol; /* kept to the end, so they are no leak */
    unsigned (*create)(unsigned, struct handle *);
    unsigned (*set)(struct handle, size_t, const char *);
    unsigned (*metadata)(struct handle, struct handle *);
    unsigned (*look_up)(struct handle, const char *, struct handle *);
    unsigned (*list_size)(struct handle, size_t *);
    unsigned (*find_symbol)(struct handle, const char *, struct handle *);
    enum { DATA_KIND_EXECUTABLE = 8 };
    size_t size;
    void *const comgr = dlopen("libamd_comgr.so", RTLD_NOW);
    if (!comgr && !getenv("CI"))
        skip_because("libamd_comgr is not installed");
    cr_assert_not_null(comgr);
    *(void **)&create = dlsym(comgr, "amd_comgr_create_data");
    *(void **)&set = dlsym(comgr, "amd_comgr_set_data");
    *(void **)&metadata = dlsym(comgr, "amd_comgr_get_data_metadata");
    *(void **)&look_up = dlsym(comgr, "amd_comgr_metadata_lookup");
    *(void **)&list_size = dlsym(comgr, "amd_comgr_get_metadata_list_size");
    *(void **)&find_symbol = dlsym(comgr, "amd_comgr_symbol_lookup");
    write_module("gfx90a");
    const char *const bytes = read_file("module.co", &size);
    cr_assert(!create(DATA_KIND_EXECUTABLE, &data) && !set(data, size, bytes));
    cr_assert(!metadata(data, &root) && !look_up(root, "amdhsa.kernels", &kernels));
    cr_assert(!list_size(kernels, &size) && size == 3);
    cr_assert(!find_symbol(data, "probe2.kd", &symbol));
}
