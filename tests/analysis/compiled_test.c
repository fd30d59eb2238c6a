/* What clang-22 compiles has no defect, and has one once a wait or a NOP is taken out or weakened.
 */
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
    /* Without optimisation, the address of a tail call may go through memory. */
    assert_lacks(outcome.err, strstr(options, "-O0") ? "not-decoded" : "note:");
}

static void unusual_is_clean(const char *target, unsigned wave, const char *options) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    sh_ok("clang-22 -x hip --offload-device-only --offload-arch=%s -nogpuinc -nogpulib -w %s "
          "%s " SOURCE_DIR "/tests/analysis/unusual.hip -o k.hipfb",
          target, wave == 64 ? "-mwavefrontsize64" : "", options);
    const struct outcome outcome = sh("cop lint k.hipfb");
    cr_expect_eq(outcome.status, 0, "%s %s:\n%s%s", target, options, outcome.out, outcome.err);
    assert_contains(outcome.err, "0 findings in ");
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

static const char *text_around(const struct graph *graph, const struct step *step) {
    const char *lines = "";
    char text[INSN_TEXT_SIZE];
    for (const struct step *shown = step - MIN(graph_index_of(graph, step), 6); shown <= step + 2;
         shown++)
        lines = format_text("%s%s%s\n", lines, shown == step ? "> " : "",
                            graph_text(graph, shown, text));
    return lines;
}

/* Where LLVM pauses though the hardware has no need. */
static bool is_needless(const struct graph *graph, const struct step *pause,
                        const struct step *next, bool is_removed) {
    const struct target *const target = graph->isa.target;
    const uint32_t index = graph_index_of(graph, pause);
    const struct block *const block = graph_block(graph, graph_block_of(graph, index));
    const struct counts counts = counts_after(target, pause);
    char before[INSN_TEXT_SIZE];
    graph_text(graph, pause - 1, before);
    /* It decides on a loop's head before it has padded the loop's tail, and aligns loops. */
    if (block->first_source != NOWHERE && block->first_source >= graph_block_of(graph, index) &&
        (step_is(pause, OP_S_NOP) || step_is(pause, OP_S_WAITCNT_DEPCTR)))
        return true;
    if (step_is(pause, OP_S_NOP))
        return (target_in(target, GFX103X | FROM_GFX11) && !step_is(next, OP_S_SENDMSG)) ||
               strstr(before, "op_sel_hi:[1");
    /* On gfx120x it takes a read of ttmp9 for one of s0. On gfx11 it also guards a mask that only a
     * SALU reads. */
    if (step_is(pause, OP_S_WAITCNT_DEPCTR)) {
        FOR_EACH_TOUCH (touch, graph, next)
            if (target_in(target, GFX120X) && touch->first < 2 && (touch->roles & ROLE_READ))
                return true;
        return target_in(target, GFX11XX) && (pause->kinds & KIND(WAIT_VA_VCC));
    }
    /* It forgets that a load which is over has read its sources, lets no LDS result overwrite
     * another, and asks for zero while FLAT or a scalar load shares the counter. */
    if (step_is(pause, OP_S_WAIT_XCNT))
        return (graph->kinds & KIND(STORE)) && strstr(text_around(graph, pause), "s_wait_loadcnt");
    return (counts.most[COUNTER_DS] == 0 && (next->kinds & KIND(DS)) &&
            (next->kinds & KIND(LOAD))) ||
           (!is_removed && (graph->kinds & KIND(FLAT)));
}

/* The defect must lie at the first instruction after the pauses. */
static void try_mutant(struct mutation *mutation, const struct step *step, bool is_removed) {
    const struct graph *const graph = &mutation->original.graph;
    const struct step *next = step + 1;
    struct routine routine = *mutation->routine;
    cop_message error;
    while (is_pause(next) || step_is(next, OP_S_DELAY_ALU) || step_is(next, OP_S_CLAUSE))
        next++;
    routine.code.bytes = mutation->words.data;
    routine.code.count = mutation->words.size / sizeof(uint32_t);
    cr_assert(lint_routine(&mutation->mutant, &routine, 0, &error));
    bool is_found = false;
    for (size_t i = 0; i < linter_count(&mutation->mutant); i++) {
        const struct defect *const defect = linter_defect(&mutation->mutant, i);
        /* LLVM waits straight after the write of a mask, and not where that is read. */
        is_found |=
            defect->step + is_removed == graph_index_of(graph, next) ||
            (defect->rule == RULE_MASK_WRITE && defect->origin < graph_index_of(graph, step));
    }
    mutation->tried++;
    mutation->missed += !is_found;
    cr_expect(is_found || is_needless(graph, step, next, is_removed),
              "%s: nothing found after %s in\n%s", graph->isa.target->name,
              is_removed ? "removing" : "weakening", text_around(graph, step));
}

/* The bits of its operand that make a pause one step weaker, for each thing that it waits for. */
static void list_weaker(const struct target *target, const struct step *step, uint16_t weaker[2]) {
    const struct counts counts = counts_after(target, step);
    const bool is_gfx11 = target_in(target, GFX11XX);
    const bool waits_for_loads = counts.most[COUNTER_LOAD] < 15;
    const bool waits_for_lds = counts.most[COUNTER_DS] < 15;
    if (step_is(step, OP_S_NOP)) {
        weaker[0] = step->immediate ? UINT16_MAX : 0;
    } else if (step_is(step, OP_S_WAITCNT)) {
        weaker[0] = waits_for_loads ? (is_gfx11 ? 1 << 10 : 1) : 0;
        weaker[1] = waits_for_lds ? (is_gfx11 ? 1 << 4 : 1 << 8) : 0;
    } else if ((step->kinds & KIND(WAIT)) && !step_is(step, OP_S_WAITCNT_DEPCTR)) {
        weaker[0] = 1;
        weaker[1] = step_is(step, OP_S_WAIT_LOADCNT_DSCNT) ? 1 << 8 : 0;
    }
}

static void mutate(struct mutation *mutation) {
    const struct graph *const graph = &mutation->original.graph;
    for (uint32_t i = 0; i < graph_step_count(graph); i++) {
        const struct step *const step = graph_step(graph, i);
        uint16_t weaker[2] = {0};
        if (!is_pause(step) || !graph_block(graph, graph_block_of(graph, i))->is_reached)
            continue;
        list_weaker(graph->isa.target, step, weaker);
        for (size_t j = 0; j < COUNT_OF(weaker); j++) {
            cr_assert(buffer_assign(&mutation->words, graph->words.data, graph->words.size));
            uint32_t *const word = (uint32_t *)mutation->words.data + step->at;
            *word = field_set(*word, 0, 16, step->immediate + weaker[j]);
            if (weaker[j])
                try_mutant(mutation, step, false);
        }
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
    cr_assert(code_object_open(&object, bytes, size, &error) &&
              routines_list(&object, 0, &routines));
    for (size_t i = 0; i < routines.size / sizeof(struct routine); i++) {
        mutation.routine = (const struct routine *)routines.data + i;
        cr_assert(lint_routine(&mutation.original, mutation.routine, 0, &error));
        cr_assert_eq(linter_count(&mutation.original), 0);
        if (mutation.routine->kernel)
            mutate(&mutation);
    }
    cr_assert(mutation.tried > 50 && mutation.missed < mutation.tried / 6, "%u of %u",
              mutation.missed, mutation.tried);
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
    Test(compiled, target##_wave##wave##_unusual_is_clean) {                                       \
        unusual_is_clean(#target, wave, "-O0");                                                    \
        unusual_is_clean(#target, wave, "-O2");                                                    \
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
    is_clean("gfx1201", 32,
             "-O2 -mllvm -amdgpu-s-branch-bits=5 -mllvm -amdgpu-expert-scheduling-mode");
    is_clean("gfx1250", 32,
             "-O2 -mllvm -amdgpu-s-branch-bits=5 -mllvm -amdgpu-expert-scheduling-mode");
}

/* GlobalISel's metadata does not say that this kernel gets its LDS at the launch. */
Test(compiled, lds_of_the_launch_is_clean_without_its_hidden_argument) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("k.hip", "extern __attribute__((shared)) int s[];\n"
                        "__attribute__((global)) void k(int *p) { s[*p] = 1; *p = "
                        "s[__builtin_amdgcn_workgroup_size_x()]; }\n");
    sh_ok("clang-22 -x hip --offload-device-only --offload-arch=gfx906 -nogpuinc -nogpulib -O2 "
          "-mllvm -global-isel k.hip -o k.hipfb && cop lint k.hipfb");
}

Test(compiled, lds_that_is_taken_out_of_the_descriptor_is_found) {
    need_tool("clang-22");
    need_tool("ld.lld-22");
    write_text("k.hip", "__attribute__((shared)) int s[64];\n"
                        "__attribute__((global)) void k(int *p) { s[*p] = 1; *p = s[0]; }\n");
    sh_ok("clang-22 -x hip --offload-device-only --offload-arch=gfx906 -nogpuinc -nogpulib -O2 -S "
          "k.hip -o - | "
          "sed '/amdhsa_group_segment/s/256/0/' >k.s && clang-22 --target=amdgcn-amd-amdhsa "
          "-mcpu=gfx906 k.s -o k.co");
    assert_contains(sh("cop lint k.co").out, "[lds-size]");
}
