/* Records, to JSON and back, and the reader. */
#include "support/probes.h"

static cop_status parse(cop_record *record, const char *json, cop_message *error) {
    return cop_record_parse(record, json, strlen(json), error);
}

static const char *reformat(const char *json) {
    cop_record *const record = cop_record_new();
    cop_message error;
    size_t length;
    cr_assert_eq(parse(record, json, &error), COP_OK, "%s: %s", json, error.text);
    cr_assert_eq(cop_record_format(record, &json, &length, &error), COP_OK);
    json = format_text("%s", json);
    cop_record_free(record);
    return json;
}

/* Never edit that file: it stands for those that users have. */
Test(record, schema_1_always_opens_and_replays) {
    assert_contains(sh_ok("cop check " SOURCE_DIR "/tests/record/schema1.jsonl --backend model"),
                    "\n7 passed, 0 failed\n");
}

Test(record, every_key_survives_a_round_trip) {
    static const char *const lines[] = {
        "{\"schema\":1,\"id\":\"a\\\"\\u0001\xc3\xa9\",\"backend\":\"hip\",\"device\":\"d\","
        "\"runtime\":\"r\",\"vars\":{\"P\":1},\"target\":\"gfx90a:xnack-\",\"wave\":64,\"lds\":8,"
        "\"modes\":{\"denorm32\":0,\"ieee\":0},\"group\":2,\"vgprs\":9,\"lds_fill\":[1,2],"
        "\"lds_dump\":true,\"strict\":true,\"body\":\"a\\n\\tb\",\"rows\":[[1,2,3,4294967295]],"
        "\"out\":[[0,null]],\"lds_out\":[null,5],\"warnings\":[\"w\"],\"notes\":[\"n\"]}\n",
        "{\"schema\":1,\"modes\":{},\"lds_fill\":\"index8\",\"refused_setting\":{\"name\":\"wave\","
        "\"value\":\"x\"},\"body\":\"\",\"error\":{\"kind\":\"timeout\",\"message\":\"m\"}}\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        cr_expect_str_eq(reformat(lines[i]), lines[i]);
}

#define UNRUN                                                                                      \
    "{\"schema\":1,\"target\":\"gfx1100\",\"modes\":{},\"edge_rows\":true,\"body\":\"v_not_b32 "   \
    "v10, v4\""

Test(record, edge_rows_are_kept_until_they_are_made) {
    cr_expect_str_eq(reformat(UNRUN "}"), UNRUN "}\n");
    assert_lacks(reformat(UNRUN ",\"rows\":[[1]],\"out\":[[1]]}"), "edge_rows");
    write_text("both", "{\"body\":\"s_endpgm\"}\n" UNRUN ",\"rows\":[[1]]}\n");
    sh("cop check both --backend model -o again");
    assert_contains(sh_ok("tail -1 again"), "edge-rows would replace them");
    assert_lacks(sh_ok("tail -1 again"), "warnings");
    write_text("unrun", UNRUN "}\n");
    assert_lacks(sh("cop check unrun --backend model --target gfx942").out, "refused");
    sh("cop check unrun --backend model -o run");
    cr_expect_str_eq(
        read_file("run", NULL),
        sh_ok("cop patch --target gfx1100 --insn 'v_not_b32 v10, v4' --edge-rows --run "
              "--backend model --format json"));
}

Test(record, outs_is_kept_until_there_is_a_result) {
    const char *const line = "{\"schema\":1,\"modes\":{},\"body\":\"\",\"outs\":3}\n";
    cr_expect_str_eq(reformat(line), line);
    assert_lacks(reformat("{\"body\":\"\",\"outs\":[\"v10\"],\"edge_rows\":\"mine\"}"), "outs");
}

Test(record, a_refused_probe_replays_as_it_was_asked) {
    sh("cop sweep --backend model --target gfx1100 --insn 'v_mov_b32 v10, @X@' --set X=1 "
       "--edge-rows -o inputless");
    assert_contains(sh_ok("cop check inputless --backend model"), "1 passed");
    sh("seq 128 | cop sweep --backend model --target @T@ --set T=gfx1030 --rows - -o old --insn "
       "'ds_write_b32 v2, v4' --insn 'v_minmax_f32 v10, v4, v4, v4'");
    sh("cop check old --backend model --target gfx1100 -o new");
    assert_contains(read_file("new", NULL), "\"lds\":8192");
}

Test(record, short_forms_are_completed) {
    assert_contains(reformat("{\"body\":\"\",\"modes\":{\"round32\":\"up\"},\"rows\":[[-1],[]],"
                             "\"out\":[[1],[2,3]],\"unknown\":1}"),
                    "{\"round32\":1},\"body\":\"\",\"rows\":[[4294967295,0,0,0],[0,0,0,0]],"
                    "\"out\":[[1,null],[2,3]]}");
}

Test(record, bad_records_name_their_fault) {
    static const char *const cases[][2] = {
        {"{\"body\":", "not valid JSON"},
        {"[1]", "JSON object"},
        {"{}", "\"body\""},
        {"{\"schema\":3,\"body\":\"\"}", "schema 1"},
        {"{\"schema\":1.0,\"body\":\"\"}", "a whole number"},
        {"{\"body\":\"\",\"wave\":48}", "wave cannot"},
        {"{\"body\":\"\",\"modes\":3}", "\"modes\""},
        {"{\"body\":\"\",\"rows\":[]}", "\"rows\""},
        {"{\"body\":\"\",\"rows\":[[4294967296]]}", "row 0"},
        {"{\"body\":\"\",\"rows\":[[1,2,3,4,5]]}", "row 0"},
        {"{\"body\":\"\",\"rows\":[[1]],\"out\":[[1],[2]]}", "2 rows"},
        {"{\"body\":\"\",\"out\":[[1.5]]}", "row 0 of \"out\""},
        {"{\"body\":\"\",\"error\":{\"kind\":\"odd\"}}", "\"kind\""},
        {"{\"body\":\"\",\"lds_out\":[\"a\"]}", "\"lds_out\""},
    };
    cop_record *const record = cop_record_new();
    cop_message error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_eq(parse(record, cases[i][0], &error), COP_REFUSED, "%s", cases[i][0]);
        assert_contains(error.text, cases[i][1]);
    }
    cop_record_free(record);
}

/* "LINE=BODY " for each record, and then "LINE!TEXT" for an error. */
static const char *read_all(const char *content) {
    cop_record *const record = cop_record_new();
    const char *seen = "";
    cop_reader *reader;
    cop_message error;
    write_text("records", content);
    cr_assert_eq(cop_reader_open("records", &reader, &error), COP_OK);
    for (uint32_t line; (line = cop_reader_next(reader, record, &error));)
        seen = format_text("%s%u=%s ", seen, line, cop_probe_body(cop_record_probe(record)));
    cop_reader_close(reader);
    cop_record_free(record);
    return error.status ? format_text("%s%u!%s", seen, error.line, error.text) : seen;
}

#define A "{\"body\":\"a\"}"

Test(record_reader, untidy_files_give_their_records) {
    cr_expect_str_eq(read_all("\xef\xbb\xbf" A "\r\n\r\n  " A " \t"), "1=a 3=a ");
    cr_expect_str_eq(read_all("# note\nMy cases\n" A " # why\n// more\n" A "\r" A), "3=a 5=a 6=a ");
    cr_expect_str_eq(read_all("{\n\"body\":\n\"}\\\"{\"\n}\n" A), "1=}\"{ 5=a ");
}

Test(record_reader, a_bad_line_is_told_by_its_number) {
    assert_contains(read_all(A "\n\nwords\n"), "1=a 3!this line is not a record");
    assert_contains(read_all(A "\n{\"body\":\"a\",\n" A), "1=a 2!this record is cut short");
    assert_contains(read_all(A "\n{\"bo"), "1=a 2!this record is cut short");
    assert_contains(read_all(A "\n{\n\"body\": a\n}"), "1=a 3!this is not valid JSON");
    assert_contains(read_all("\n" A "\n{\"wave\":32}"), "2=a 3!\"body\"");
    assert_contains(read_all(A A), "1!there is more");
    assert_contains(read_all("\xff\xfe{"), "UTF-16");
    assert_contains(read_all(""), "no records");
    assert_contains(read_all("# nothing\n\n"), "no records");
}
