#include "analysis/live.h"
#include "probe/body.h"
#include "support/llvm.h"

/* Which of v0 to v3 and s0 to s3 are live at the start. */
static void has_live(const char *text, const char *expected) {
    const struct isa isa = {target_named("gfx1030"), 32};
    struct body body = {0};
    struct graph graph = {0};
    struct register_set live;
    const char *found = "";
    cop_message error;
    cr_assert(body_assemble(&body, isa, text_of(text), 100, &error), "%s", error.text);
    cr_assert(graph_build(&graph, isa, body_words(&body), body_word_count(&body), &error));
    cr_assert(live_registers(&graph, 0, &live));
    for (unsigned i = 0; i < 8; i++)
        if (register_set_has(&live, (i < 4 ? REG_V0 : 0) + i % 4))
            found = format_text("%s%c%u ", found, i < 4 ? 'v' : 's', i % 4);
    cr_expect_str_eq(found, expected, "%s gives %s", text, found);
    graph_free(&graph);
    body_free(&body);
}

/* clang-format off */
Test(live, a_write_hides_the_old_value) {
    has_live("v_mov_b32 v0, v1\nv_add_f32 v2, s1, v0", "v1 s1 ");
    has_live("v_fmac_f32 v0, v1, v1", "v0 v1 ");
    has_live("s_cbranch_scc0 on\ns_mov_b32 s0, 0\non: s_mov_b32 s1, s0", "s0 ");
    has_live("top: s_mov_b32 s0, 0\ns_cbranch_scc0 top\nv_mov_b32 v0, s0\ns_endpgm\nv_mov_b32 v0, v1", "");
}

Test(live, a_write_of_some_lanes_does_not) {
    has_live("s_and_saveexec_b32 s0, vcc_lo\nv_mov_b32 v0, 0\nv_mov_b32 v1, v0", "");
    has_live("s_and_saveexec_b32 s0, vcc_lo\nv_mov_b32 v0, 0\ns_mov_b32 exec_lo, s0\nv_mov_b32 v1, v0", "v0 ");
    has_live("v_mov_b32_dpp v0, v1 row_shr:1\nv_mov_b32 v2, v0", "v0 v1 ");
}

Test(live, a_call_may_read_anything) {
    has_live("v_mov_b32 v0, 0\ns_swappc_b64 s[30:31], s[4:5]", "v1 v2 v3 s0 s1 s2 s3 ");
}
/* clang-format on */
