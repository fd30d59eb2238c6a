/* The hazards with a global access: cop must warn exactly where llc-22 inserts an instruction. */
#include "probe/lint.h"
#include "probe/patcher.h"
#include "support/llvm.h"
#include "support/probes.h"

struct spelling {
    const char *assembly;
    const char *mir; /* a branch lacks the number of its block */
};

#define EXEC ", implicit $exec"
/* clang-format off */
static const struct spelling
    wide_store = {"global_store_dwordx3 v2, v[4:6], s[6:7]", "GLOBAL_STORE_DWORDX3_SADDR $vgpr2, $vgpr4_vgpr5_vgpr6, $sgpr6_sgpr7, 0, 0" EXEC},
    store = {"global_store_dwordx2 v2, v[4:5], s[6:7]", "GLOBAL_STORE_DWORDX2_SADDR $vgpr2, $vgpr4_vgpr5, $sgpr6_sgpr7, 0, 0" EXEC},
    load = {"global_load_dword v10, v1, s[4:5]", "$vgpr10 = GLOBAL_LOAD_DWORD_SADDR $sgpr4_sgpr5, $vgpr1, 0, 0" EXEC},
    ds = {"ds_write_b32 v1, v4", "DS_WRITE_B32_gfx9 $vgpr1, $vgpr4, 0, 0" EXEC},
    set_data = {"v_mov_b32 v5, 0", "$vgpr5 = V_MOV_B32_e32 0" EXEC},
    set_address = {"v_mov_b32 v1, 0", "$vgpr1 = V_MOV_B32_e32 0" EXEC},
    set_base = {"s_mov_b32 s5, 0", "$sgpr5 = S_MOV_B32 0"},
    set_exec = {"s_mov_b32 exec_lo, 1", "$exec_lo = S_MOV_B32 1"},
    read_lane = {"v_readfirstlane_b32 s5, v0", "$sgpr5 = V_READFIRSTLANE_B32 $vgpr0" EXEC},
    compare = {"v_cmpx_eq_u32 vcc, 0, v0", "V_CMPX_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit-def $exec" EXEC},
    nop0 = {"s_nop 0", "S_NOP 0"},
    nop3 = {"s_nop 3", "S_NOP 3"},
    branch = {"s_branch 0", "S_BRANCH %bb."},
    wait_stores = {"s_waitcnt_vscnt null, 0", "S_WAITCNT_VSCNT undef $sgpr_null, 0"},
    wait_x0 = {"s_wait_xcnt 0", "S_WAIT_XCNT 0"},
    wait_x1 = {"s_wait_xcnt 1", "S_WAIT_XCNT 1"},
    wait_loads = {"s_wait_loadcnt 0", "S_WAIT_LOADCNT 0"};
/* clang-format on */

enum { LENGTH = 4 };

static bool has_hazard(struct isa isa, struct buffer *text) {
    struct body body = {0};
    cop_message error;
    bool found = false;
    cr_assert(
        body_assemble(&body, isa, (struct text){buffer_text(text), text->size}, 1 << 16, &error),
        "%s", error.text);
    lint_body(&body, true, true);
    for (size_t i = 0; i < messages_count(&body.assembler.warnings); i++)
        found |= strstr(messages_at(&body.assembler.warnings, i)->text, "hazard") != NULL;
    body_free(&body);
    return found;
}

static void put_words(struct buffer *text, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_printf(text, ".long 0x%08x\n", words[i]);
}

static struct isa isa_named(const char *name) {
    return (struct isa){target_named(name), target_default_wave(target_named(name))};
}

/* The digits of a sequence's number, in the base `kinds`, choose its instructions. */
static size_t kind_at(size_t sequence, size_t kinds, size_t place) {
    return place ? kind_at(sequence / kinds, kinds, place - 1) : sequence % kinds;
}

/* Each instruction has a block of its own, so that a branch can lead to the next. */
static void write_mir(const struct spelling *const *kinds, size_t count, size_t sequences) {
    struct buffer mir = {0};
    for (size_t i = 0; i < sequences; i++) {
        buffer_printf(
            &mir, "---\nname: f%zu\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n", i);
        for (size_t place = 0; place < LENGTH; place++) {
            const struct spelling *const kind = kinds[kind_at(i, count, place)];
            buffer_printf(&mir, "  bb.%zu:\n    %s", place, kind->mir);
            if (kind == &branch)
                buffer_printf(&mir, "%zu", place + 1);
            buffer_puts(&mir, "\n");
        }
        buffer_printf(&mir, "  bb.%d:\n    S_SLEEP 1\n...\n", LENGTH);
    }
    write_text("all.mir", buffer_text(&mir));
    buffer_free(&mir);
}

/* A line for each function, of the instructions that match `mend` after this pass. */
static const char *mends_after(const char *target, const char *pass, const char *mend) {
    return sh_ok("llc-22 -mtriple=amdgcn -mcpu=%s -run-pass=%s all.mir -o - | "
                 "awk '/^    %s/ {printf \"%%s\", $0} /^    S_SLEEP/ {print \"\"}'",
                 target, pass, mend);
}

/* Tries every sequence of these instructions, which end with NULL. */
static void agrees_with_llc(const char *target, const char *pass, const char *mend,
                            const struct spelling *const *kinds) {
    const struct isa isa = isa_named(target);
    struct buffer text = {0};
    size_t count = 0;
    size_t hazards = 0;
    need_tool("llc-22");
    for (; kinds[count]; count++)
        buffer_printf(&text, "%s\n", kinds[count]->assembly);
    const struct llvm_line *const lines = llvm_assemble(isa, buffer_text(&text), &count);
    const size_t sequences = count * count * count * count;
    write_mir(kinds, count, sequences);
    const char *before = mends_after(target, "none", mend);
    const char *after = mends_after(target, pass, mend);
    for (size_t i = 0; i < sequences; i++) {
        const size_t length = strcspn(before, "\n") + 1;
        const bool mended = strncmp(before, after, length) != 0;
        buffer_clear(&text);
        for (size_t place = 0; place < LENGTH; place++) {
            const struct llvm_line *const line = &lines[kind_at(i, count, place)];
            buffer_printf(&text, "; %s\n", line->text);
            put_words(&text, line->words, line->count);
        }
        cr_assert_eq(has_hazard(isa, &text), mended, "%s: llc says %d of\n%s", target, mended,
                     buffer_text(&text));
        hazards += mended;
        before += length;
        after += strcspn(after, "\n") + 1;
    }
    cr_assert(hazards > 0 && hazards < sequences);
    buffer_free(&text);
}

#define KINDS(...) ((const struct spelling *const[]){__VA_ARGS__, NULL})
#define HAZARD_PASS "post-RA-hazard-rec"

Test(hazards, gfx9_wide_store) {
    agrees_with_llc("gfx900", HAZARD_PASS, "S_NOP", KINDS(&wide_store, &store, &set_data, &nop0));
    agrees_with_llc("gfx942", HAZARD_PASS, "S_NOP",
                    KINDS(&wide_store, &set_address, &set_data, &nop0));
}

Test(hazards, gfx9_vector_write_of_a_scalar) {
    agrees_with_llc("gfx900", HAZARD_PASS, "S_NOP",
                    KINDS(&read_lane, &compare, &store, &nop0, &nop3));
    agrees_with_llc("gfx900", HAZARD_PASS, "S_NOP", KINDS(&read_lane, &set_base, &load, &nop3));
}

Test(hazards, gfx101x_branch_between_lds_and_global) {
    agrees_with_llc("gfx1010", HAZARD_PASS, "S_WAITCNT_VSCNT",
                    KINDS(&ds, &store, &branch, &wait_stores));
}

Test(hazards, gfx125x_replay) {
    const char *const pass = "si-insert-waitcnts";
    agrees_with_llc("gfx1250", pass, "S_WAIT_XCNT",
                    KINDS(&load, &set_address, &set_base, &wait_x0, &wait_loads));
    agrees_with_llc("gfx1250", pass, "S_WAIT_XCNT",
                    KINDS(&store, &set_data, &set_exec, &wait_x1, &wait_loads));
}

/* Checks a whole kernel, with its fill and dump, as if it were a body. */
static void check_kernel_around(const char *target, const struct spelling *only) {
    const struct isa isa = isa_named(target);
    struct buffer text = {0};
    cop_patcher patcher = {0};
    cop_message error;
    size_t count;
    const struct llvm_line *const line =
        llvm_assemble(isa, format_text("%s\n", only->assembly), &count);
    put_words(&text, line->words, line->count);
    const cop_probe *const probe =
        make_probe(format_text("target=%s", target), buffer_text(&text), NULL);
    cr_assert(patcher_patch(&patcher, probe, &error), "%s", error.text);
    buffer_clear(&text);
    const struct program *const program = &patcher.program;
    put_words(&text, (const uint32_t *)(program->bytes + program->code_at), program->code_size / 4);
    cr_expect_not(has_hazard(isa, &text), "%s: %s", target, only->assembly);
    patcher_release(&patcher);
    buffer_free(&text);
}

Test(hazards, no_body_forms_one_with_the_kernel) {
    static const char *const names[] = {"gfx900", "gfx942", "gfx1010", "gfx1250"};
    const struct spelling *const *const ends =
        KINDS(&wide_store, &load, &ds, &set_data, &set_address, &set_base, &set_exec, &read_lane);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t j = 0; ends[j] && blob_find(target_named(names[i])); j++)
            check_kernel_around(names[i], ends[j]);
    check_kernel_around("gfx900", &compare);
}
