/* Making probes: as a process, in the library, and in a sweep. */
#include "comgr_peer.h"
#include "jobs.h"

#include <cop/patch.h>
#include <cop/run.h>

#define SWEEP                                                                                      \
    "cop|sweep|--target|" TARGET "|--backend|model|-o|result|--insn|"                              \
    "ds_swizzle_b32 v10, v4 offset:@P@|--set|"

static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
#define COUNTED(name, parameters, ...)                                                             \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        allocations++;                                                                             \
        return __real_##name(__VA_ARGS__);                                                         \
    }
COUNTED(malloc, (size_t size), size)
COUNTED(calloc, (size_t count, size_t size), count, size)
COUNTED(realloc, (void *old, size_t size), old, size)
/* NOLINTEND(bugprone-reserved-identifier) */

struct library {
    cop_patcher *patcher;
    cop_runner *runner;
    cop_probe *probe;
    cop_record *record;
    unsigned calls;
};

/* The text changes from call to call, so that nothing can be remembered. */
static void set_body(struct library *library) {
    char body[] = "ds_write_b128 v1, v[4:7] offset:0x00\nds_read_b128 v[10:13], v1 offset:0x00";
    cop_message error;
    body[34] = body[sizeof body - 3] = (char)('0' + library->calls++ % 10);
    require(cop_probe_set_body(library->probe, body, sizeof body - 1, &error) == COP_OK,
            "the body");
}

static void patch_once(void *context) {
    struct library *const library = context;
    const void *object;
    size_t size;
    cop_message error;
    set_body(library);
    require(cop_patch(library->patcher, library->probe, &object, &size, &error) == COP_OK,
            "cop_patch");
}

static void run_once(void *context) {
    struct library *const library = context;
    size_t columns;
    set_body(library);
    require(cop_run(library->runner, library->probe, library->record) == COP_OK &&
                cop_record_out(library->record, &columns).words[5] == 0xb0000001,
            "cop_run");
}

void time_library(void) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct library library = {cop_patcher_new(), NULL, cop_probe_new(), cop_record_new(), 0};
    cop_message error;
    require(cop_runner_open(&options, &library.runner, &error) == COP_OK &&
                cop_probe_set(library.probe, "target", TARGET, &error) == COP_OK,
            "opening the library");
    patch_once(&library);
    const size_t before = allocations;
    const struct timing patch = time_function(patch_once, &library, 101, 2000);
    require(before > 0 && allocations == before, "patching with no allocation");
    const struct timing run = time_function(run_once, &library, 101, 1000);
    const double comgr = time_comgr().seconds;
    print_row("patch, in the library", patch, "comgr", comgr);
    print_row("patch and run on the model", run, "comgr", comgr);
    cop_patcher_free(library.patcher);
    cop_runner_close(library.runner);
    cop_probe_free(library.probe);
    cop_record_free(library.record);
}

/* Times a process of cop, and returns the seconds that LLVM's tools take to build one probe. */
static double time_beside_llvm(struct contender *cop, int turns, int llvm_rounds) {
    struct contender all[] = {*cop,
                              {LLVM_MC "-filetype=obj|peer.s|-o|result", NULL, llvm_rounds},
                              {"ld.lld-22|-shared|peer.o|-o|result", NULL, llvm_rounds}};
    shell(LLVM_MC_IN_SHELL "-filetype=obj peer.s -o peer.o");
    time_in_turn(all, COUNT_OF(all), turns);
    *cop = all[0];
    return all[1].timing.seconds + all[2].timing.seconds;
}

void time_patch(void) {
    struct contender patch = {"cop|patch|--target|" TARGET
                              "|--insn|ds_write_b128 v1, v[4:7]|--insn|"
                              "ds_read_b128 v[10:13], v1|-o|result",
                              NULL, 25};
    const double peer = time_beside_llvm(&patch, 21, 3);
    print_row("cop patch -o, a whole process", patch.timing, "llvm-mc, ld.lld", peer);
    print_row("an empty process, for scale", time_process("true", NULL, 501), "llvm-mc, ld.lld",
              peer);
}

void time_sweep(void) {
    struct contender small = {SWEEP "P=0..32767", NULL, 1};
    const double peer = time_beside_llvm(&small, 9, 3);
    const struct timing large =
        time_process(SWEEP "P=0..49999|--set|Q=10..29|--lds|40@Q@", NULL, 1);
    const struct timing one_core = time_process(ONE_CORE SWEEP "P=0..32767", NULL, 5);
    print_row("cop sweep, 32,768 probes, all cores", small.timing, "llvm-mc, ld.lld", 32768 * peer);
    print_row("the same, on one core", one_core, "comgr", 32768 * time_comgr().seconds);
    print_row("cop sweep, a million probes, all cores", large, "llvm-mc, ld.lld", 1000000 * peer);
}
