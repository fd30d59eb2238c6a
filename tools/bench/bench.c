/* Times cop beside its peers, in one run. tools/bench/run.sh builds and starts it. */
#include "base/file.h"
#include "base/hash.h"
#include "comgr_peer.h"

#include <cop/patch.h>
#include <cop/run.h>
#include <stdio.h>
#include <unistd.h>

#define LLVM_MC "llvm-mc-22|-triple=amdgcn-amd-amdhsa|-mcpu=gfx1100|"
#define ONE_CORE "taskset|-c|0|"
#define SWEEP                                                                                      \
    "cop|sweep|--target|gfx1100|--backend|model|-o|result|--insn|ds_swizzle_b32 v10, v4 "          \
    "offset:@P@|--set|"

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

static void print_time(double seconds) {
    if (seconds < 1e-3)
        printf(" %8.2f us", seconds * 1e6);
    else
        printf(" %8.2f ms", seconds * 1e3);
}

static void print_row(const char *job, struct timing cop, double peer_seconds, int goal) {
    const double ratio = peer_seconds / cop.seconds;
    printf("%-34s", job);
    print_time(cop.seconds);
    print_time(peer_seconds);
    printf(" %8.0fx", ratio);
    if (goal)
        printf(" %7dx %-6s", goal, ratio >= goal ? "met" : "MISSED");
    if (cop.mebibytes > 0)
        printf("%*.1f MiB", goal ? 6 : 22, cop.mebibytes);
    putchar('\n');
    fflush(stdout);
}

struct library {
    cop_patcher *patcher;
    cop_runner *runner;
    cop_probe *probe;
    cop_record *record;
    unsigned calls;
};

/* The text changes from call to call, so that nothing can be remembered. */
static void set_body(struct library *library) {
    char body[] = "ds_store_b128 v1, v[4:7] offset:0x00\nds_load_b128 v[10:13], v1 offset:0x00";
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

static struct timing time_library(double peer) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    struct library library = {cop_patcher_new(), NULL, cop_probe_new(), cop_record_new(), 0};
    cop_message error;
    require(cop_runner_open(&options, &library.runner, &error) == COP_OK &&
                cop_probe_set(library.probe, "target", "gfx1100", &error) == COP_OK,
            "opening the library");
    patch_once(&library);
    const size_t before = allocations;
    const struct timing patch = time_function(patch_once, &library, 101, 2000);
    require(before > 0 && allocations == before, "patching with no allocation");
    print_row("patch, in the library", patch, peer, 20000);
    print_row("patch and run on the model", time_function(run_once, &library, 101, 1000), peer,
              8000);
    cop_patcher_free(library.patcher);
    cop_runner_close(library.runner);
    cop_probe_free(library.probe);
    cop_record_free(library.record);
    return patch;
}

/* Mostly DS instructions, with some of what stands around them. */
static void write_million_lines(void) {
    FILE *const file = fopen("lines.s", "w");
    uint64_t seed = 1;
    require(file, "writing lines.s");
    for (int i = 0; i < 1000000; i++) {
        const uint64_t bits = random_next(&seed);
        const unsigned a = bits & 127;
        const unsigned b = bits >> 8 & 255;
        const unsigned offset = bits >> 16 & 0xffff;
        switch (bits >> 61) {
        case 0: fprintf(file, "ds_load_b32 v%u, v%u offset:%u\n", a, b, offset); break;
        case 1:
            fprintf(file, "ds_store_b128 v%u, v[%u:%u] offset:%u\n", b, a, a + 3, offset);
            break;
        case 2:
            fprintf(file, "ds_load_2addr_b32 v[%u:%u], v%u offset0:%u offset1:%u\n", a, a + 1, b, b,
                    a);
            break;
        case 3: fprintf(file, "ds_add_rtn_u32 v%u, v%u, v%u\n", a, b, a + 1); break;
        case 4:
            fprintf(file, "ds_swizzle_b32 v%u, v%u offset:swizzle(SWAP,%u)\n", a, b, 1U << a % 5);
            break;
        case 5: fprintf(file, "ds_store_b64 v%u, v[%u:%u]\n", b, a, a + 1); break;
        case 6: fprintf(file, "s_waitcnt lgkmcnt(%u)\n", a % 16); break;
        default: fprintf(file, "v_add_nc_u32 v%u, %u, v%u\n", a, offset, b);
        }
    }
    require(fclose(file) == 0, "writing lines.s");
}

static void time_codec(void) {
    write_million_lines();
    const double encoding = time_process(LLVM_MC "--show-encoding|lines.s", "listing", 3).seconds;
    print_row("cop encode, a million lines",
              time_process("cop|encode|--target|gfx1100|lines.s", "out", 9), encoding, 20);
    print_row("the same, on one core",
              time_process(ONE_CORE "cop|encode|--target|gfx1100|lines.s", "out", 9), encoding, 0);
    time_process("sed|-n|s/.*encoding: //p|listing", "bytes", 1);
    const double decoding = time_process(LLVM_MC "--disassemble|bytes", "theirs", 5).seconds;
    print_row("cop decode, a million byte lists",
              time_process("cop|decode|--target|gfx1100|bytes", "out", 9), decoding, 20);
    print_row("the same, on one core",
              time_process(ONE_CORE "cop|decode|--target|gfx1100|bytes", "out", 9), decoding, 0);
    time_process("sh|-c|tr -d '\\t' <theirs >clean && cmp clean out", "differences", 1);
}

static void time_sweeps(double peer) {
    print_row("cop sweep, 32,768 probes", time_process(SWEEP "P=0..32767", "out", 9), 32768 * peer,
              5000);
    print_row("cop sweep, 100,000 probes",
              time_process(SWEEP "P=0..49999|--set|Q=0..1|--lds|409@Q@", "out", 3), 100000 * peer,
              0);
    print_row("cop sweep, a million probes",
              time_process(SWEEP "P=0..49999|--set|Q=10..29|--lds|40@Q@", "out", 3), 1000000 * peer,
              0);
}

static void time_inspect(const char *library) {
    char words[2048];
    snprintf(words, sizeof words, "cop|inspect|%s", library);
    const struct timing cop = time_process(words, "out", 5);
    snprintf(words, sizeof words,
             "sh|-c|llvm-objdump-22 --offloading \"$0\" >/dev/null && llvm-readelf-22 --notes "
             "--symbols *amdhsa*|library");
    require(symlink(library, "library") == 0, "linking to the library");
    print_row("cop inspect, a whole library", cop, time_process(words, "out", 1).seconds, 10);
}

int main(int count, char **words) {
    const double assembling =
        time_process(LLVM_MC "-filetype=obj|peer.s|-o|result", "out", 41).seconds;
    require(rename("result", "peer.o") == 0, "keeping peer.o");
    const double peer =
        assembling + time_process("ld.lld-22|-shared|peer.o|-o|result", "out", 41).seconds;
    printf("%-34s %11s %11s %9s %8s %16s\n", "job", "cop", "LLVM", "faster", "goal", "memory");
    print_row("an empty process, for scale", time_process("true", "out", 501), peer, 0);
    print_row("cop patch -o, a whole process",
              time_process("cop|patch|--target|gfx1100|--insn|ds_store_b128 v1, v[4:7]|--insn|"
                           "ds_load_b128 v[10:13], v1|-o|result",
                           "out", 501),
              peer, 25);
    time_codec();
    time_sweeps(peer);
    if (count > 1)
        time_inspect(words[1]);
    const struct timing patch = time_library(peer);
    struct buffer source = {0};
    cop_message error;
    require(file_read("peer.s", SIZE_MAX, &source, &error), "reading peer.s");
    print_row("patch, beside comgr in process", patch, time_comgr(buffer_text(&source)).seconds, 0);
    buffer_free(&source);
    return 0;
}
