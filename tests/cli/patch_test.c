/* cop patch and cop run, as a user calls them. */
#include "support/llvm.h"

#include <jansson.h>

#define COPY "--insn 'DS_WRITE_B128 v1, v[4:7];' --insn 'DS_READ_B128 v[10:13], v1;'"

Test(cli, the_main_job_works_on_every_target_and_wave_size) {
    write_text("rows.txt", "1 2 19 20\n");
    cr_assert_str_eq(
        sh_ok("for t in $(cop targets | grep -o '^gfx[0-9a-f]*'); do for w in 32 64; do "
              "cop patch --target $t --wave $w " COPY " --run --rows rows.txt --backend model "
              "--format hex || true; done; done | sort | uniq -c"),
        "     54 00000001 00000002 00000013 00000014\n");
}

Test(cli, formats_name_the_backend) {
    const char *const command =
        "echo 1 2.5 | cop patch --target gfx942 --backend model --run --rows - "
        "--insn 'v_mov_b32 v10, v5' --insn 'ds_read_b32 v11, v1' --format %s";
    cr_assert_str_eq(sh_ok(command, "HEX"), "40200000 ????????\n");
    cr_assert_str_eq(sh_ok(command, "csv"), "lane,v4,v5,v6,v7,v10,v11,target,backend\n"
                                            "0,1,1075838976,0,0,1075838976,,gfx942,model\n");
    assert_contains(sh_ok(command, "table"), "gfx942, wave64, 4096 bytes of LDS, on the model");
    assert_contains(sh_ok(command, "table"), "   0    1 40200000 | 40200000 ????????\n");
    assert_contains(sh_ok(command, "json"), "\"backend\":\"model\"");
    assert_contains(sh_ok(command, "json"), "\"out\":[[1075838976,null]]");
}

Test(cli, the_table_fits_the_terminal) {
    const char *const command =
        "COLUMNS=%d cop patch --target gfx1100 --backend model --run " COPY " --outs 16 "
        "| tail -n +2 | awk 'length > %d'";
    cr_assert_str_empty(sh_ok(command, 80, 80));
    cr_assert_str_empty(sh_ok(command, 44, 44));
}

Test(cli, auto_says_what_it_chose) {
    const struct outcome outcome =
        sh("COP_HSA_LIBRARY=none COP_HIP_LIBRARY=none cop patch --insn ds_nop --run --format json");
    assert_fails(outcome, 0, "no --target is given, so it is gfx1100");
    assert_fails(outcome, 0, "runs on the model");
    assert_contains(outcome.out, "\"target\":\"gfx1100\"");
}

Test(cli, a_skipped_header_is_told) {
    assert_fails(sh("printf 'h10\\n3\\n' | cop patch --insn ds_nop --run --backend model --rows -"),
                 0, "skipped 1 line");
}

Test(cli, bad_input_leaves_no_file) {
    static const char *const cases[][2] = {
        {"--target gfx1105 --insn ds_nop", "unknown target 'gfx1105'"},
        {"--target gfx11-generic --insn ds_nop", "stands for several GPUs"},
        {"--target gfx1100:xnack- --insn ds_nop", "no xnack feature"},
        {"--insn ds_nop", "no target is given"},
        {"--target gfx1100", "no body is given"},
        {"--target gfx1100 --insn ds_nap", "did you mean ds_nop?"},
        {"--target gfx942 --wave 32 --insn ds_nop", "gfx942 has no wave32"},
        {"--target gfx1250 --wave64 --insn ds_nop", "gfx1250 has no wave64"},
        {"--target gfx1200 --ieee 1 --insn ds_nop", "gfx1200 has no ieee mode"},
        {"--target gfx1100 --lds 65537 --insn ds_nop", "--lds 65536 or less"},
        {"--target gfx1100 --lds -1 --insn ds_nop", "lds cannot be '-1'"},
        {"--target gfx1100 --denorm32 4 --insn ds_nop", "use 0 to 3"},
        {"--target gfx1100 --insn 'ds_load_b128 v[0:3], v1'", "v2 is reserved"},
        {"--target gfx1100 --insn 's_mov_b32 s7, 0'", "s8 and up"},
        {"--target gfx900 --insn 'v_cmp_eq_u32 s[6:7], v0, v1'", "s[6:7] is reserved"},
        {"--target gfx900 --insn '.long 0x7e040280'", "v2 is reserved"},
        {"--target gfx900 --insn '.long 0xd86c0000'", "ends within an instruction"},
        {"--target gfx900 --insn ds_nop --vgprs 256 --group 512", "--group 256 or less"},
        {"--target gfx900 --insn ds_nop --lds 4 --lds-fill rows.txt", "more than the 4 of LDS"},
        {"--target gfx900 --insn ds_nop --lds-fill idnex8", "neither a pattern nor a file"},
        {"--target gfx900 --body missing.s", "cannot read missing.s"},
        {"--target gfx900 --insn ds_nop --run --rows rows.txt", "rows.txt:2:1: error"},
        {"--target gfx900 --insn ds_nop --run --format yaml", "--format cannot be 'yaml'"},
        {"--target gfx900 --insn ds_nop --run --backend cuda", "unknown backend"},
        {"--target gfx900 --body - --run --rows -", "only once"},
        {"--traget gfx900 --insn ds_nop", "did you mean --target?"},
    };
    write_text("rows.txt", "1 2 3\nfour\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = sh("cop patch %s -o p.co", cases[i][0]);
        assert_fails(outcome, 2, cases[i][1]);
        cr_assert(!file_exists("p.co") && !*outcome.out, "%s", cases[i][0]);
    }
}

Test(cli, what_the_model_lacks_is_no_guess) {
    const struct outcome outcome =
        sh("cop patch --target gfx1100 --backend model --run --format json "
           "--insn 's_mov_b32 m0, 0' --insn 'ds_add_u32 v1, v4 gds'");
    assert_fails(outcome, 3, "<insn>:2:1: error: GDS is not modelled");
    assert_contains(outcome.out, "\"error\":{\"kind\":\"unsupported\"");
}

Test(cli, an_object_runs_as_it_was_patched) {
    write_text("fill", "some bytes");
    sh_ok("seq 100 >rows");
    const char *const probe =
        "--target gfx1030 --wave 64 --lds 1024 --denorm16 FLUSH --group 64 --outs 3 "
        "--lds-fill fill --lds-dump --insn 'ds_read_b32 v10, v1'";
    assert_fails(sh("cop patch %s -o p.co", probe), 0, "larger output buffer");
    cr_assert_str_eq(sh_ok("cop run - --backend model --rows rows --format json <p.co"),
                     sh_ok("cop patch %s --run --backend model --rows rows --format json", probe));
}

/* A kernel that only follows the convention: it knows nothing of workgroups, and has no metadata.
 */
Test(cli, other_peoples_probes_run) {
    write_text("k.s",
               ".globl k\n.type k,@function\n.p2align 8\nk: s_load_b128 s[4:7], s[0:1], 0\n"
               "v_lshlrev_b32 v1, 4, v0\nv_lshlrev_b32 v2, 6, v0\ns_waitcnt lgkmcnt(0)\n"
               "global_load_b32 v4, v1, s[4:5]\ns_waitcnt vmcnt(0)\nv_add_nc_u32 v4, v0, v4\n"
               "global_store_b32 v2, v4, s[6:7]\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n"
               ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_wavefront_size32 1\n"
               ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n");
    sh_ok("%s -filetype=obj k.s -o k.o && ld.lld-22 -shared k.o -o k.co",
          llvm_mc((struct isa){target_named("gfx1100"), 32}));
    assert_fails(sh("cop run k.o --backend hip"), 2, "ld.lld -shared");
    cr_assert_str_eq(
        sh_ok("seq 1030 | cop run k.co --backend model --rows - --outs 2 --format hex | tail -1"),
        "0000040b ????????\n");
    assert_fails(sh("cop run k.s"), 2, "not an ELF code object");
    assert_fails(sh("cop run k.co --kernel probe"), 2, "no kernel 'probe'");
}

Test(cli, listings_are_json_too) {
    json_t *const targets_list = json_loads(sh_ok("cop targets --format json"), 0, NULL);
    json_t *const ops = json_loads(sh_ok("cop ops --target gfx1036 --format json"), 0, NULL);
    cr_assert_eq(json_array_size(targets_list), 33);
    cr_assert_str_eq(json_string_value(json_object_get(json_array_get(ops, 0), "name")),
                     "ds_read_b32");
    cr_assert(json_is_true(json_object_get(json_array_get(ops, 0), "confirmed")));
    assert_lacks(sh_ok("cop ops --target gfx1030 --format json"), "\"confirmed\":true");
    assert_contains(sh_ok("cop ops --target gfx1201"), "manual    none        ds_min_num_f32");
    assert_contains(sh_ok("cop ops --target gfx1030 --all"), "measured  other GPU   v_add_f32");
    json_decref(targets_list);
    json_decref(ops);
}
