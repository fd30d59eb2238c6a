/* Probes with their own inputs and outputs, and with extra input. */
#include "probe/blob.h"
#include "support/probes.h"
#include "support/standin.h"

#define RUN "cop patch --run --backend model --format hex --target "

Test(wide, a_row_goes_to_the_named_registers_in_order) {
    cr_assert_str_eq(hex_row(run_on_model("target=gfx1100 inputs=v9,v[30:32],v1,v0",
                                          "v_add3_u32 v10, v9, v30, v32 / v_sub_nc_u32 v11, v1, v0",
                                          "1 2 4 8 100 1"),
                             0),
                     "0000000b 00000063");
    cr_assert_str_eq(sh_ok(RUN "gfx942 --inputs 'v[4:9]' --row '1.5f64 2f64 0.25f64' "
                               "--insn 'v_fma_f64 v[10:11], v[4:5], v[6:7], v[8:9]'"),
                     "00000000 400a0000\n"); /* 3.25 */
}

Test(wide, the_rest_of_the_convention_holds) {
    const cop_record *const record =
        run_on_model("target=gfx1030 inputs=v[30:31] outputs=v[0:2],v11,v25,v40,s20",
                     "v_mov_b32 v11, v4", "1 / 2");
    cr_assert_str_eq(hex_row(record, 1),
                     "00000001 00000010 00000040 ???????? 00000000 00000000 ????????");
}

Test(wide, scalar_results_show_in_every_lane) {
    static const char body[] = "v_cmp_lt_u32_e64 %s, v4, v5 / s_mov_b32 s0, 77 / s_mov_b32 m0, 5 / "
                               "s_cmp_eq_u32 s0, 77 / s_mov_b64 exec, 2";
    const char *const rows = "1 2 / 2 1 / 0 9";
    const cop_record *record = run_on_model("target=gfx1100 outputs=vcc,s0,scc,exec,m0",
                                            format_text(body, "vcc_lo"), rows);
    for (size_t row = 0; row < 3; row++)
        cr_assert_str_eq(hex_row(record, row), "00000005 0000004d 00000001 00000002 00000005");
    record = run_on_model("target=gfx942 outputs=exec,scc,vcc,s0", format_text(body, "vcc"), rows);
    cr_assert_str_eq(hex_row(record, 2), "00000002 00000000 00000001 00000005 00000000 0000004d");
}

/* Row n holds 64 * n and the 63 numbers after it, over three workgroups with a fill and a dump. */
Test(wide, sixty_four_registers_pass_through_on_every_target_and_backend) {
    static const char *const backends[] = {"model", "hsa", "hip"};
    sh_ok("seq 0 9599 | xargs -n 64 > rows; seq 0 9599 | xargs printf '%%08x\\n' | xargs -n 64 > "
          "wanted; printf abcd > fill");
    for (size_t i = 0; i < target_count; i++) {
        const char *const list =
            target_in(&targets[i], WITH_AGPRS) ? "v[3:33],a[1:33]" : "v[3:33],v[223:255]";
        if (!blob_find(&targets[i]) || (i && targets[i].family == targets[i - 1].family))
            continue;
        standin_use(targets[i].name);
        const char *const out =
            sh_ok("cop patch --run --backend %s --target %s --inputs '%s' --outputs '%s' --insn "
                  "'s_nop 0' --rows rows "
                  "--group 64 --lds 8 --lds-fill fill --lds-dump --strict --format hex",
                  backends[i % COUNT_OF(backends)], targets[i].name, list, list);
        cr_assert_str_eq(out,
                         format_text("%s\n64636261 00000000 64636261 00000000 64636261 00000000\n",
                                     read_file("wanted", NULL)),
                         "%s", targets[i].name);
    }
}

Test(wide, its_kernel_has_no_hazard) {
    for (size_t i = 0; i < target_count; i++) {
        if (!blob_find(&targets[i]) || (i && targets[i].family == targets[i - 1].family))
            continue;
        sh_ok("cop patch --target %s --inputs 'v[3:9]%s' --outputs 'v[9:14],s0,s1,vcc,exec,scc%s' "
              "--insn 'v_mov_b32 v10, v3' "
              "--lds-fill index8 --lds-dump -o p.co && cop lint p.co && cop inspect p.co",
              targets[i].name, target_in(&targets[i], WITH_AGPRS) ? ",a0,a1" : "",
              target_in(&targets[i], WITH_AGPRS) ? ",a0,a1" : "");
    }
}

Test(wide, an_object_keeps_its_registers) {
    const struct outcome patched = sh(
        "cop patch --target gfx1201 --inputs 'v[4:8]' --outputs v30,s8 --insn 'v_mov_b32 v30, v8' "
        "--insn 's_mov_b32 s8, 3' -o p.co");
    assert_contains(patched.err, "20 bytes of input and 8 of output");
    cr_assert_str_eq(sh_ok("cop run p.co --backend model --row '1 2 3 4 5' --format csv"),
                     "lane,v4,v5,v6,v7,v8,v30,s8,target,backend\n0,1,2,3,4,5,5,3,gfx1201,model\n");
    sh_ok("cop patch --in p.co --insn 'v_mov_b32 v30, v7' -o q.co");
    cr_assert_str_eq(sh_ok("cop run q.co --backend model --row '1 2 3 4 5' --format hex"),
                     "00000004 ????????\n");
    assert_fails(sh("cop run p.co --inputs v4"), 2, "decides its inputs");
    assert_fails(sh("cop patch --in p.co --outputs v4 -o r.co"), 2, "without --in");
}

Test(wide, only_its_records_have_schema_2) {
    sh_ok(
        "printf AZ > extra; "
        "for options in '--inputs v[4:8]' '--outputs v4,v1' '--extra extra' '--coarse --row 1'; do "
        "cop patch --target gfx1100 --run --backend model --format json --insn 'v_mov_b32 v10, v4' "
        "$options; done > records");
    cr_assert_str_eq(
        sh_ok("grep -oE '\"(schema|inputs|outputs|extra|coarse)\":(\"[^\"]*\"|[a-z0-9]*)' records "
              "| xargs"),
        "schema:2 inputs:v[4:8] schema:2 outputs:v4,v1 schema:2 extra:415a schema:1 coarse:true\n");
    assert_contains(sh_ok("cop check records --backend model -o again"), "4 passed, 0 failed");
    sh_ok("cmp records again && cop diff records again");
    cr_assert_eq(sh("sed s/415a/415b/ records | cop diff records -").status, 1);
    assert_fails(sh("sed s/415a/415/ records | cop check -"), 2, "two hex digits");
}

/* The last workgroup has fewer lanes, and its extra bytes come sooner. */
Test(wide, extra_input_follows_each_workgroups_padded_rows) {
    static const char *const backends[] = {"model", "hsa", "hsa --coarse", "hip"};
    standin_use("gfx1100");
    sh_ok("printf abcdefgh > extra; seq 70 > rows");
    write_text("b.s", "v_mov_b32 v3, 0\nglobal_load_b32 v10, v3, s[4:5] "
                      "offset:516\nglobal_load_b32 v11, v3, s[4:5] offset:1024\n");
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        cr_assert_str_eq(
            sh_ok("cop patch --run --backend %s --target gfx1100 --body b.s --rows rows --group 64 "
                  "--extra extra --format hex | uniq -c | xargs",
                  backends[i]),
            "64 00000000 64636261 6 68676665 00000000\n");
    cr_assert_eq(standin_count("hsa_memory_copy"), 3);
}

Test(wide, hw_oracles_flags_give_its_report) {
    static const char flags[] = "--ieee 1 --dx10-clamp 1 --fp16-overflow 0 --denorm32 0 --denorm16 "
                                "3 --round32 0 --round16 0 "
                                "--wave64 --lds 4096 --outs 1 --extra extra --coarse --rows rows "
                                "--insn 'v_mov_b32 v10, v5'";
    standin_use("gfx1036");
    sh_ok("seq 1000 > extra; echo 3 8 0 0 > rows; cop patch --run %s --json > report", flags);
    const char *const report = read_file("report", NULL);
    assert_contains(report, sh_ok("sha256sum extra | head -c 64"));
    assert_contains(report, "\"memory\": \"coarse\"");
    sh_ok("cop patch --run --backend model --target gfx1036 %s --json | cop diff report -", flags);
    assert_contains(sh_ok("cop check report --extra extra --backend model"), "1 passed");
    cr_assert_eq(sh("cop check report --extra rows --backend model").status, 1);
    standin_use("gfx1036");
    cr_assert_str_empty(sh_ok("cop patch --run %s --validate-only", flags));
    cr_assert_eq(standin_count("start"), 0);
}

Test(wide, many_rows_give_what_few_do) {
    static const char *const targets_tried[] = {"gfx906", "gfx1010", "gfx1100 --wave64", "gfx1250"};
    sh_ok("seq 9000 > rows");
    write_text("b.s", "v_add3_u32 v11, v4, v1, v13\nv_mov_b32 v12, v3\n");
    for (size_t i = 0; i < COUNT_OF(targets_tried); i++)
        sh_ok(RUN "%s --body b.s --rows rows -o p.co > whole; " RUN
                  "%s --body b.s --rows rows | cmp - whole",
              targets_tried[i], targets_tried[i]);
    cr_assert_str_eq(sh_ok("tail -1 whole"), "00000000 00005598 ????????\n"); /* 9000 + 16 * 807 */
}

Test(wide, bad_lists_and_rows_are_named) {
    static const char *const cases[][2] = {
        {"--inputs 'v[0:3]'", "v2 cannot be an input"},
        {"--inputs s0", "v_readfirstlane_b32"},
        {"--inputs v4,v4", "v4 is an input twice"},
        {"--inputs 'v[4:68]'", "more than 64"},
        {"--outputs 'v[9:4]'", "no registers v[9:4]"},
        {"--outputs v256", "no registers v256"},
        {"--outputs v4,,v5", "is not a register"},
        {"--outputs a0", "has no AGPRs"},
        {"--outputs s120", "has no s120"},
        {"--wave64 --outputs 'v[3:65],vcc'", "more than 64"},
        {"--inputs v4,v5 --row '1 2 3'", "at most 2 values"},
        {"--row one", "no rows"},
        {"--row v4 --row 1", "each --row"},
        {"--row 1 --edge-rows", "both give the rows"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(sh(RUN "gfx1100 --insn 's_nop 0' %s", cases[i][0]), 2, cases[i][1]);
}

Test(wide, the_library_takes_rows_of_any_width) {
    cop_probe *const probe = make_probe("target=gfx1100", "", NULL);
    const uint32_t values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    cop_message error;
    size_t width;
    char name[16];
    cr_assert_eq(cop_probe_set_wide_rows(probe, values, 2, 6, &error), COP_REFUSED);
    cr_assert_eq(cop_probe_set_rows(probe, values, 2, &error), COP_OK);
    cr_assert_eq(cop_probe_set(probe, "inputs", "v4,v5", &error), COP_REFUSED);
    cr_assert_eq(cop_probe_set(probe, "inputs", "V[4:8] a0", &error), COP_OK);
    cr_assert_arr_eq(cop_probe_rows(probe, &width),
                     ((uint32_t[]){1, 2, 3, 4, 0, 0, 5, 6, 7, 8, 0, 0}), sizeof values);
    cr_assert_eq(width, 6);
    cr_assert_eq(cop_probe_set(probe, "outputs", "vcc", &error), COP_OK);
    cr_assert(cop_probe_output_name(probe, 0, name) && !cop_probe_output_name(probe, 1, name));
    cr_assert_str_eq(name, "vcc_lo");
}

/* The GPU keeps the blob's kernel, while the model soon gets a lean one. */
Test(wide, a_run_of_like_probes_gives_what_single_ones_do) {
    static const char sweep[] =
        "cop sweep --target gfx1030 --lds-fill index32 --lds-dump --lds 256 --random-rows 40 "
        "--insn 'ds_read_b32 v1@R@, v14 offset:@O@' --set R=0,3 --set O=0..60";
    standin_use("gfx1030");
    sh_ok("%s --backend model --jobs 1 -o lean; %s --backend hsa -o plain", sweep, sweep);
    assert_contains(sh_ok("cop check plain --backend model"), "122 passed, 0 failed");
    sh_ok("cop diff lean plain");
}
