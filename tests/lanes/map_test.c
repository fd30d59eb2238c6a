/* --format map. Expected sources follow from the manuals' definitions of the instructions. */
#include "map/map.h"
#include "support/probes.h"
#include "support/standin.h"

#include <stdio.h>

static struct map map;

static void build_map(const char *settings, const char *body, const char *rows) {
    cop_runner *runner;
    cop_message error;
    cop_record *const record = run_on_model(settings, body, rows);
    cr_assert(!cop_record_error(record), "%s", cop_record_error(record)->text);
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    cr_assert_eq(cop_runner_open(&options, &runner, &error), COP_OK);
    map_free(&map);
    cr_assert(map_build(&map, &(struct trace_subject){runner, record}, &error), "%s", error.text);
    cop_runner_close(runner);
}

/* A row's parts, lowest first: "v4@7", "LDS@bit", "s", "=hex", "*" or "?". */
static const char *sources_of(uint32_t row) {
    const char *text = "";
    for (unsigned i = 0; i < map.part_count; i++) {
        const struct map_source source = map_source(&map, row, map.parts[i]);
        const char *const names[] = {
            format_text("%s@%u", bits_name(source.at, map.parts[i].width).text, source.lane),
            format_text("LDS@%u", source.at),
            "s",
            format_text("=%x", source.at),
            "*",
            "?"};
        text = format_text("%s%s%s", text, i ? " " : "", names[source.kind]);
    }
    return text;
}

static const char *rules(void) {
    struct buffer text = {0};
    map_write_rules(&map, &text);
    const char *const kept = format_text("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

#define WAIT " / s_waitcnt lgkmcnt(0) / "

static const struct {
    const char *settings, *body, *rows;
    uint32_t row;
    const char *sources;
} cases[] = {
    {"", "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)", NULL, 6, "v4@7"},
    {"", "ds_swizzle_b32 v10, v0 offset:swizzle(REVERSE,32)", NULL, 1, "v0@30"},
    {"", "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)", "0 / 0", 0, "v4@1"},
    {"", "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,16)", "5", 0, "v4@16"}, /* a padding lane */
    /* Addresses from the rows, and a register that is both address and data. */
    {"", "ds_bpermute_b32 v10, v5, v4", "7 8 / 7 0 / 7 4", 0, "v4@2"},
    {"", "ds_bpermute_b32 v10, v4, v4", "8 / 0 / 4", 2, "v4@1"},
    {"", "ds_permute_b32 v10, v5, v4", "7 8 / 7 16 / 7 4", 2, "v4@0"},
    {"", "v_lshlrev_b32 v4, 2, v4 / ds_bpermute_b32 v10, v4, v6", "2 / 0 / 1", 0, "v6@2"},
    {"lds-fill=zero", "ds_load_b32 v10, v4 offset:4", "64", 0, "LDS@544"},
    {"", "ds_store_b64 v4, v[4:5] / ds_load_b32 v10, v4 offset:4", "64 1", 0, "v5@0"},
    {"wave=64", "v_mov_b32 v3, 160 / ds_bpermute_b32 v10, v3, v4", NULL, 0, "v4@8"},
    {"wave=64", "v_mov_b32 v3, 160 / ds_bpermute_b32 v10, v3, v4", NULL, 32, "v4@40"},
    {"group=32", "ds_bpermute_b32 v10, v5, v4",
     "1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / "
     "1 "
     "/ 1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 2 4 / 3 0",
     32, "v4@1"},
    {"group=2", "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)", "1 / 2 / 3 / 4 / 5", 3, "v4@0"},
    /* Stored, then loaded. */
    {"", "ds_store_b128 v1, v[4:7] / ds_load_b64 v[10:11], v1 offset:24", NULL, 3, "v6@4 v7@4"},
    {"lds-fill=index8", "ds_store_b8 v1, v5 offset:1 / ds_load_b32 v10, v1", NULL, 1,
     "LDS@128 v5[7:0]@1 LDS@144 LDS@152"},
    {"", "ds_load_b32 v10, v1", NULL, 2, "LDS@256"},
    {"lds=64", "ds_load_b32 v10, v4", "8192", 0, "=0"},
    /* Parts of a register. */
    {"lds-fill=index8", "ds_load_i8 v10, v0", NULL, 9, "LDS@72 s"},
    {"lds-fill=index8", "ds_load_u16 v10, v1", NULL, 1, "LDS@128 =0"},
    {"lds-fill=zero", "v_mov_b32 v10, v7 / ds_load_i8_d16_hi v10, v1", NULL, 1,
     "v7[7:0]@1 v7[15:8]@1 LDS@128 s"},
    {"target=gfx90a lds-fill=zero", "v_mov_b32 v10, -1 / ds_read_u16_d16 v10, v1", NULL, 0,
     "LDS@0 ?"},
    /* EXEC. */
    {"", "s_mov_b32 exec_lo, 0xff / ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,8)", NULL, 0, "=0"},
    {"", "v_cmpx_ne_u32 0, v5 / ds_swizzle_b32 v10, v5 offset:swizzle(SWAP,1)", "0 1 / 0 1", 0,
     "v5@1"},
    {"", "v_cmp_lt_u32 vcc_lo, v4, v5 / v_cndmask_b32 v10, v4, v5, vcc_lo", "1 2 / 2 1", 1, "v4@1"},
    /* A loop that moves the data three lanes along, as often as the rows say. */
    {"",
     "v_readfirstlane_b32 s0, v5 / v_mov_b32 v10, v4 / again: / "
     "ds_swizzle_b32 v10, v10 offset:swizzle(ROTATE,0,1)" WAIT
     "s_sub_u32 s0, s0, 1 / s_cmp_lg_u32 s0, 0 / s_cbranch_scc1 again",
     "9 3", 0, "v4@3"},
    /* What is no copy, though its real value equals an input. */
    {"", "v_mov_b32 v10, 7", "7", 0, "=7"},
    {"", "v_add_nc_u32 v10, v4, v5", "7 0", 0, "*"},
    {"", "v_add_nc_u32 v10, v4, v0", "7", 0, "*"},
    {"", "v_add_nc_u32 v10, 100, v0", NULL, 0, "*"},
    {"", "v_add_nc_u32 v10, 1, v4", NULL, 0, "*"},
    {"", "ds_store_b32 v1, v4 / ds_max_u32 v1, v5 / ds_load_b32 v10, v1", "7 0", 0, "*"},
    {"", "ds_store_b32 v1, v4 / ds_add_rtn_u32 v10, v1, v5 / ds_load_b32 v11, v1", "7 0", 0,
     "v4@0 *"},
    {"", "ds_store_b32 v1, v4 / ds_cmpstore_b32 v1, v5, v6 / ds_load_b32 v10, v1", "7 0x107 7", 0,
     "*"},
    {"lds-fill=index32", "ds_load_b32 v3, v1" WAIT "ds_load_b32 v10, v3", NULL, 2, "=2"},
    {"", "v_mov_b32 v10, v9", NULL, 0, "?"},
};

Test(lane_map, names_each_source) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        build_map(
            format_text("target=gfx1100%s%s", *cases[i].settings ? " " : "", cases[i].settings),
            cases[i].body, cases[i].rows);
        cr_expect_str_eq(sources_of(cases[i].row), cases[i].sources, "%s: got %s, not %s",
                         cases[i].body, sources_of(cases[i].row), cases[i].sources);
    }
}

Test(lane_map, follows_the_published_transposed_layout) {
    build_map("target=gfx950 lds-fill=index16",
              "v_lshlrev_b32 v3, 3, v0 / ds_read_b64_tr_b16 v[10:11], v3", NULL);
    cr_assert_eq(map.part_count, 4);
    for (uint32_t lane = 0; lane < 64; lane++)
        for (unsigned n = 0; n < 4; n++)
            cr_assert_eq(map_source(&map, lane, map.parts[n]).at,
                         16 * (64 * (lane >> 4) + 16 * n + (lane & 15)));
    cr_assert_str_eq(rules(), "rule: halfword n of v[10:11] = LDS halfword 64*(lane >> 4) + 16*n + "
                              "(lane & 15)\n");
}

/* With LDS filled with known bytes, each reported source must hold the bits of the real result. */
Test(lane_map, every_transposing_load_has_its_elements_width) {
    static const struct {
        const char *target, *insn;
        unsigned width, count;
    } loads[] = {
        {"gfx950", "ds_read_b64_tr_b4 v[10:11]", 4, 16},
        {"gfx950", "ds_read_b96_tr_b6 v[10:12]", 6, 16},
        {"gfx950", "ds_read_b64_tr_b8 v[10:11]", 8, 8},
        {"gfx1250", "ds_load_tr4_b64 v[10:11]", 4, 16},
        {"gfx1250", "ds_load_tr6_b96 v[10:12]", 6, 16},
        {"gfx1250", "ds_load_tr8_b64 v[10:11]", 8, 8},
        {"gfx1250", "ds_load_tr16_b128 v[10:13]", 16, 8},
    };
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        build_map(format_text("target=%s lds-fill=index8", loads[i].target),
                  format_text("%s, v1", loads[i].insn), NULL);
        cr_assert_eq(map.part_count, loads[i].count, "%s", loads[i].insn);
        assert_contains(rules(), " n of v[10:1");
        for (uint32_t at = 0; at < 32 * map.trace.columns * map.trace.rows; at++) {
            const uint32_t bit = at % (32 * map.trace.columns);
            const struct part part = map.parts[bit / loads[i].width];
            const struct map_source source = map_source(&map, at / (32 * map.trace.columns), part);
            const uint32_t from = source.at + bit - part.first;
            cr_assert(source.kind == FROM_LDS && part.width == loads[i].width);
            cr_assert_eq(map.values[at / 32] >> at % 32 & 1, from / 8 >> from % 8 & 1);
        }
    }
}

Test(lane_map, states_simple_rules_only) {
    build_map("target=gfx942", "ds_swizzle_b32 v10, v4 offset:swizzle(ROTATE,1,3)", NULL);
    cr_expect_str_eq(rules(), "rule: v10 = v4 of lane ((lane & ~31) | ((lane - 3) & 31))\n");
    build_map("target=gfx1100",
              "ds_store_b128 v1, v[4:7] / v_xor_b32 v3, 80, v1 / "
              "ds_load_b128 v[10:13], v3",
              NULL);
    cr_expect_str_eq(rules(), "rule: v[10:13] = v[4:7] of lane (lane ^ 5)\n");
    build_map("target=gfx1100", "ds_bpermute_b32 v10, v5, v4", "0 28 / 0 0 / 0 12 / 0 76");
    cr_expect_str_eq(rules(), "");
    build_map("target=gfx1100", "ds_store_b32 v1, v4 / ds_load_b32 v10, v1 offset:16", NULL);
    cr_expect_str_eq(rules(), "rule: v10 = v4 of lane (lane + 1), where it is such a copy\n");
}

#define SWAP "cop patch --target gfx1100 --insn 'ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)'"

Test(lane_map, names_a_gpu_and_runs_on_it) {
    standin_use("gfx1100");
    const char *const out = sh_ok(SWAP " --run --backend hsa --format map");
    assert_contains(out, "on Stand-in 0 through hsa\nrule: v10 = v4 of lane (lane ^ 1)\n");
    cr_assert_eq(standin_count("launch"), 1 + TAGGED_RUNS);
}

Test(lane_map, traces_a_kernel_whose_code_it_cannot_read) {
    write_text("rows", "7 8\n7 0\n7 4\n");
    sh_ok("cop patch --target gfx1100 --insn 'ds_bpermute_b32 v10, v5, v4' --insn 'v_add_nc_u32 "
          "v11, v6, v7' --insn 'v_add_nc_u32 v12, v4, v5' -o - | LC_ALL=C sed "
          "'s/[.]cop[.]/.xyz./g' > other.co");
    const char *const out =
        sh_ok("cop run other.co --backend model --rows rows --outs 3 --format map");
    assert_contains(out, "lane  0 1 2\nv10   2 0 1\nv11   * * *\nv12   * * *\n");
    assert_fails(sh("cop run - --backend model --format map < other.co"), 2, "name a file");
}

Test(lane_map, colours_a_terminal_only) {
    need_tool("script");
    const char *const command =
        "script -qec \"" SWAP " --run --backend model --format map\" /dev/null";
    assert_contains(sh_ok("NO_COLOR= TERM=xterm %s", command), "\033[38;5;16;48;5;");
    assert_lacks(sh_ok("NO_COLOR=1 TERM=xterm %s", command), "\033");
    assert_lacks(sh_ok(SWAP " --run --backend model --format map"), "\033");
}

Test(lane_map, keeps_a_body_as_text_in_the_picture) {
    const char *const svg = sh_ok("cop patch --target gfx1100 --backend model --run --svg - --insn "
                                  "'ds_load_b32 v10, v1 offset:1<<2 ; <b> & \xff'");
    assert_contains(svg, ">ds_load_b32 v10, v1 offset:1&lt;&lt;2 ; &lt;b&gt; &amp; ?</text>");
    cr_assert(strncmp(svg, "<svg ", 5) == 0);
    assert_fails(sh(SWAP " --run --backend model --svg missing/map.svg"), 2, "missing/map.svg");
}

Test(lane_map, refuses_too_many_rows) {
    assert_fails(sh("seq 16385 | " SWAP " --run --backend model --rows - --format map"), 2,
                 "a map takes up to 16384 rows");
}

Test(lane_map, the_pictures_in_the_docs_are_current) {
    sh_ok("cop patch --target gfx950 --lds-fill index16 --insn 'v_lshlrev_b32 v3, 3, v0' --insn "
          "'ds_read_b64_tr_b16 v[10:11], v3' --run --backend model --svg lane-map.svg");
    sh_ok("cop banks --target gfx942 --op ds_read_b128 --stride 32 --svg banks.svg");
    sh_ok("cmp lane-map.svg '" SOURCE_DIR "/docs/images/lane-map.svg'");
    sh_ok("cmp banks.svg '" SOURCE_DIR "/docs/images/banks.svg'");
}

Test(lane_map, states_the_rules_that_swizzle_takes) {
    static const char *const maps[][2] = {{"(5 - lane) & 63", "lane ((5 - lane) & 63)"},
                                          {"(3*lane) & 63", "lane ((3*lane) & 63)"},
                                          {"1", "lane 1"},
                                          {"lane", "the same lane"}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const char *const out = sh_ok("cop swizzle --target gfx942 '%s' | cop patch --target "
                                      "gfx942 --body - --run --backend model --format map",
                                      maps[i][0]);
        assert_contains(out, format_text("rule: v10 = v4 of %s\n", maps[i][1]));
    }
}

Test(lane_map, the_legend_fits_mixed_sources) {
    const char *const svg =
        sh_ok("cop patch --target gfx942 --lds-fill index8 --insn 'ds_read_i8 v10, v0' --insn "
              "'v_mov_b32 v11, v4' --run --backend model --svg -");
    assert_contains(svg, "the sign of the lower bits");
    assert_contains(svg, "In a cell from LDS, the colour");
    assert_contains(svg, "In a cell from a register");
}

Test(lane_map, follows_dpp_and_the_permlanes) {
    static const char *const maps[][3] = {{"gfx900", "dpp", "lane ^ 4"},
                                          {"gfx1201", "dpp8", "lane ^ 3"},
                                          {"gfx950", "permlane", "lane ^ 32"},
                                          {"gfx1100", "permlane", "lane ^ 16"},
                                          {"gfx1100 --wave 64", "permlane", "lane ^ 33"},
                                          {"gfx1250", "permlane", "lane ^ 17"}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const char *const out =
            sh_ok("cop swizzle --target %s --method %s '%s' | cop patch --target "
                  "%s --body - --run --backend model --format map",
                  maps[i][0], maps[i][1], maps[i][2], maps[i][0]);
        assert_contains(out, format_text("rule: v10 = v4 of lane (%s)\n", maps[i][2]));
    }
}
