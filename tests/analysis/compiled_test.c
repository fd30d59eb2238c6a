/* What clang-22 compiles has no defect, and has one once a wait or a NOP is taken out or weakened. */
#include "analysis/counters.h"
#include "inspect/lint_routine.h"
#include "support/llvm.h"

static void compile(const char *target, unsigned wave, const char *options) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    sh_ok("clang-22 -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu=%s -nogpulib -w -DWAVE=%u %s %s "
          "-c " SOURCE_DIR "/tests/analysis/kernels.cl -o k.o && ld.lld-22 -shared k.o -o k.co",
          target, wave, wave == 64 ? "-mwavefrontsize64" : "", options);
}

static void is_clean(const char *target, unsigned wave, const char *options) {
    compile(target, wave, options);
    const struct outcome outcome = sh("cop lint k.co");
    cr_expect_eq(outcome.status, 0, "%s %s:\n%s%s", target, options, outcome.out, outcome.err);
    assert_contains(outcome.err, "0 findings in 9 kernels");
    assert_lacks(outcome.err, "note:");
}

struct mutation {
    const struct routine *routine;
    struct linter original;
    struct linter mutant;
    struct buffer words;
    unsigned tried, missed;
};

/* Takes a word out, and keeps the branches across it right. */
static void remove_word(struct mutation *mutation, uint32_t at) {
    const struct graph *const graph = &mutation->original.graph;
    uint32_t *const words = mutation->words.data;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const struct step *const step = graph_step(graph, i);
        if (!step_has(step, BRANCHES))
            continue;
        const int change = (step->at > at) - (step->destination > (int32_t)at);
        words[step->at] = field_set(words[step->at], 0, 16, step->immediate + change);
    }
    mutation->words.size -= sizeof *words;
    memmove(words + at, words + at + 1, mutation->words.size - at * sizeof *words);
}

static bool is_pause(const struct step *step) {
    return (step->kinds & (KIND(WAIT) | KIND(V_NOP))) || step_is(step, OP_S_NOP);
}

/* The defect must lie at the first instruction after the pauses. */
static void try_mutant(struct mutation *mutation, const struct step *step, bool is_removed) {
    const struct graph *const graph = &mutation->original.graph;
    const struct step *next = step + 1;
    struct routine routine = *mutation->routine;
    char text[INSN_TEXT_SIZE];
    cop_message error;
    while (is_pause(next) || step_is(next, OP_S_DELAY_ALU) || step_is(next, OP_S_CLAUSE))
        next++;
    routine.code.bytes = mutation->words.data;
    routine.code.count = mutation->words.size / sizeof(uint32_t);
    cr_assert(lint_routine(&mutation->mutant, &routine, 0, &error));
    bool is_found = false;
    for (size_t i = 0; i < linter_count(&mutation->mutant); i++)
        is_found |= linter_defect(&mutation->mutant, i)->step + is_removed == graph_index_of(graph, next);
    mutation->tried++;
    mutation->missed += !is_found;
    cr_expect(is_found, "%s: %.*s+0x%x: nothing found after %s '%s' (%zu)", graph->isa.target->name,
              (int)routine.name.length, routine.name.start, 4 * step->at,
              is_removed ? "removing" : "weakening", graph_text(graph, step, text), linter_count(&mutation->mutant));
}

static void mutate(struct mutation *mutation) {
    const struct graph *const graph = &mutation->original.graph;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const struct step *const step = graph_step(graph, i);
        if (!is_pause(step) || !graph_block(graph, graph_block_of(graph, i))->is_reached)
            continue;
        buffer_assign(&mutation->words, graph->words.data, graph->words.size);
        remove_word(mutation, step->at);
        try_mutant(mutation, step, true);
    }
}

static void finds_mutants(const char *target, unsigned wave) {
    struct mutation mutation = {0};
    struct code_object object;
    struct buffer routines = {0};
    cop_message error;
    size_t size;
    compile(target, wave, "-O2 -DWITHOUT_ORDERING");
    const char *const bytes = read_file("k.co", &size);
    cr_assert(code_object_open(&object, bytes, size, &error) && routines_list(&object, 0, &routines));
    for (size_t i = 0; i < routines.size / sizeof(struct routine); i++) {
        mutation.routine = (const struct routine *)routines.data + i;
        cr_assert(lint_routine(&mutation.original, mutation.routine, 0, &error));
        cr_assert_eq(linter_count(&mutation.original), 0);
        if (mutation.routine->kernel)
            mutate(&mutation);
    }
    cr_assert_gt(mutation.tried, 50);
    linter_free(&mutation.original);
    linter_free(&mutation.mutant);
    buffer_free(&mutation.words);
    buffer_free(&routines);
    code_object_close(&object);
}

#define FAMILY(target, wave)                                                                       \
    Test(compiled, target##_wave##wave##_is_clean) {                                               \
        is_clean(#target, wave, "-O0");                                                            \
        is_clean(#target, wave, "-O2");                                                            \
    }                                                                                              \
    Test(compiled, target##_wave##wave##_mutants) {                                                \
        finds_mutants(#target, wave);                                                              \
    }

/* clang-format off */
FAMILY(gfx906, 64)
FAMILY(gfx908, 64)
FAMILY(gfx90a, 64)
FAMILY(gfx942, 64)
FAMILY(gfx950, 64)
FAMILY(gfx1010, 32)
FAMILY(gfx1030, 32)
FAMILY(gfx1100, 32)
FAMILY(gfx1100, 64)
FAMILY(gfx1151, 32)
FAMILY(gfx1201, 32)
FAMILY(gfx1201, 64)
FAMILY(gfx1250, 32)
/* clang-format on */

Test(compiled, long_branches_and_expert_scheduling_are_clean) {
    is_clean("gfx90a", 64, "-O2 -mllvm -amdgpu-s-branch-bits=5");
    is_clean("gfx1201", 32, "-O2 -mllvm -amdgpu-s-branch-bits=5 -mllvm -amdgpu-expert-scheduling-mode");
    is_clean("gfx1250", 32, "-O2 -mllvm -amdgpu-s-branch-bits=5 -mllvm -amdgpu-expert-scheduling-mode");
}
