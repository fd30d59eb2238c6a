/* Faults, hangs, and a failure of each call. */
#include "gpu/support.h"

#include "backend/gpu/hip_api.h"
#include "backend/gpu/hsa_api.h"
#include "backend/gpu/worker.h"

#include <stdlib.h>

static void assert_trap_reads(const char *how, const char *options, const char *message) {
    standin_use("gfx1100");
    standin_trap(TRAP_WORD, how);
    const struct outcome outcome = sh("ulimit -Sc hard; cop patch " TRAPPED " %s", options);
    assert_fails(outcome, 3, message);
    assert_contains(outcome.err, "help: ");
    cr_assert_str_empty(outcome.out);
    cr_assert_str_empty(sh_ok("ls"));
}

Test(gpu_failure, a_fault_is_an_error_in_plain_words) {
    assert_trap_reads("fault", "--backend hsa", "the probe caused a memory fault");
    assert_trap_reads("illegal", "--backend hsa", "illegal instruction (HSA's queue gave 42)");
    assert_trap_reads("abort", "--backend hsa", "HSA died (Aborted) while running the probe");
    assert_trap_reads("vanish", "--backend hsa", "a wave ended without storing");
    assert_trap_reads("reject", "--backend hsa", "rejects the code object");
    assert_trap_reads("fault", "--backend hip", "saying: Memory access fault by GPU node-1");
    assert_trap_reads("vanish", "--backend hip", "a wave ended without storing");
    standin_trap(TRAP_WORD, "fault");
    assert_fails(sh("COP_HIP_LIBRARY=" BUILD_DIR "/tests/gpu/libstandin_hip7.so cop patch " TRAPPED
                    " --backend hip"),
                 3, "memory fault (hipStreamQuery gave 700)");
}

Test(gpu_failure, a_hang_is_a_timeout) {
    assert_trap_reads("hang", "--backend hsa --timeout 0.1", "did not end within 0.1 s");
    assert_trap_reads("hang", "--backend hip --timeout 0.1", "did not end within 0.1 s");
    assert_fails(sh("cop patch --insn 'again: s_branch again' --run --timeout 0.2"), 3, "timeout");
}

Test(gpu_failure, a_body_may_end_its_wave_as_on_the_model) {
    standin_use("gfx1100");
    const struct outcome outcome =
        sh("cop patch --insn s_endpgm --outs 1 --run --format hex | uniq");
    cr_assert_str_eq(outcome.out, "????????\n");
    assert_contains(outcome.err, "ended without storing");
}

/* Two rounds of two probes, so that unloading is reached. Returns the first error. */
static cop_message first_error(const char *backend) {
    const cop_run_options options = {.size = sizeof options, .backend = backend};
    cop_message found = {0};
    cop_runner *runner;
    if (cop_runner_open(&options, &runner, &found) != COP_OK)
        return found;
    for (int round = 0; round < 2; round++) {
        struct numbered set = numbered_new(2);
        for (size_t i = 0; round && i < 2; i++) /* which takes further calls */
            numbered_set(&set, i, "coarse", "1");
        numbered_run(&set, runner);
        if (!found.status && cop_record_error(set.records[0]))
            found = *cop_record_error(set.records[0]);
        numbered_finish(&set);
    }
    cop_runner_close(runner);
    return found;
}

static bool is_listed(const char *list, const char *call) {
    return strstr(list, format_text(" %s ", call)) != NULL;
}

/* A failure in cleaning up costs a worker, but no result. */
static void fail_each(const char *backend, const char *const *calls, size_t count) {
    static const char cleaning[] = " hipFree hipModuleUnload hsa_amd_memory_pool_free "
                                   "hsa_executable_destroy hsa_code_object_reader_destroy ";
    static const char no_status[] = " hsa_system_get_info hsa_signal_store_screlease "
                                    "hsa_signal_wait_scacquire ";
    static const char *const ways[] = {"999", "abort", "exit"};
    for (size_t i = 0; i < count * COUNT_OF(ways); i++) {
        const char *const call = calls[i / COUNT_OF(ways)];
        const size_t way = i % COUNT_OF(ways);
        if (strstr(call, "write_index") || (way == 0 && is_listed(no_status, call)))
            continue;
        standin_use("gfx1100");
        standin_fail(call, ways[way]);
        const cop_message error = first_error(backend);
        if (is_listed(cleaning, call)) {
            cr_assert(!error.status && standin_count("start") > 1, "%s: %s", call, error.text);
            continue;
        }
        cr_assert(error.status >= COP_UNSUPPORTED && error.status <= COP_UNAVAILABLE &&
                      *error.remedy,
                  "%s=%s: %s", call, ways[way], error.text);
        assert_contains(error.text, way ? "died"
                                    : is_listed(" hipInit hipGetDeviceCount hsa_init ", call)
                                        ? "finds no GPU"
                                        : format_text("%s gave 999", call));
    }
}

Test(gpu_failure, every_call_of_hip_may_fail) {
#define HIP_NAME(name, ...) #name,
    static const char *const calls[] = {HIP_FUNCTIONS(HIP_NAME) "hipGetDevicePropertiesR0600"};
    fail_each("hip", calls, COUNT_OF(calls));
}

Test(gpu_failure, every_call_of_hsa_may_fail) {
#define ROCR_NAME(result, name, ...) #name,
    static const char *const calls[] = {ROCR_FUNCTIONS(ROCR_NAME)};
    fail_each("hsa", calls, COUNT_OF(calls));
}

Test(gpu_failure, a_runtime_that_hangs_as_it_starts_is_given_up) {
    struct worker worker = {.driver = &hip_driver, .timeout = 0.1, .grace = 0.1};
    struct gpu_survey survey;
    cop_message error;
    standin_use("gfx1100");
    standin_fail("hipInit", "hang");
    cr_assert_not(worker_start(&worker, &survey, &error));
    cr_assert_not(worker_is_running(&worker));
    assert_contains(error.text, "HIP hung for 0.2 s while starting");
}

Test(gpu_failure, a_gpu_that_is_lost_is_looked_for_once) {
    standin_use("gfx1100");
    standin_trap(FIRST_NUMBER, "fault");
    cop_runner *const runner = open_gpu("hsa", 0);
    struct numbered set = numbered_new(3);
    setenv("STANDIN_GPUS", "gfx942", true);
    numbered_run(&set, runner);
    cop_runner_close(runner);
    assert_contains(cop_record_error(set.records[2])->text, "no longer finds the GPUs");
    numbered_finish(&set);
    cr_assert_eq(standin_count("start"), 2);
}
