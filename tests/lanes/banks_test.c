/* cop banks: the tables, predictions and suggestions. */
#include "banks/access.h"
#include "banks/phases_file.h"
#include "support/shell.h"

#include <jansson.h>

Test(banks, the_tables_are_the_published_ones) {
    struct buffer tables = {0};
    cop_message error;
    const char *const text = read_file(need_shared("lds-phases.json"), NULL);
    cr_assert(phases_parse(text_of(text), &tables, &error), "%s", error.text);
    cr_assert_eq(tables.size / sizeof(struct phase_table), published_count);
    for (size_t i = 0; i < published_count; i++) {
        const struct phase_table *const theirs = (const struct phase_table *)tables.data + i;
        struct phase_table ours;
        published_table(i, &ours);
        cr_assert(ours.isa.target == theirs->isa.target && ours.isa.wave == theirs->isa.wave &&
                  ours.op == theirs->op && ours.banks == theirs->banks);
        cr_assert_arr_eq(ours.phases, theirs->phases, sizeof ours.phases, "table %zu", i);
        cr_assert_eq(!strstr(ours.source, "shark"), !strstr(theirs->source, "shark"));
        cr_assert_eq(!strstr(ours.source, "Kittens"), !strstr(theirs->source, "kittens"));
    }
    buffer_free(&tables);
}

static const char *answer(const char *options) {
    json_t *const root = json_loads(sh_ok("cop banks --format json %s", options), 0, NULL);
    const char *basis;
    int cycles, ways;
    cr_assert_eq(json_unpack(root, "{si si ss}", "cycles", &cycles, "ways", &ways, "basis", &basis),
                 0);
    const char *const text = format_text("%d %d %s", cycles, ways, basis);
    json_decref(root);
    return text;
}

Test(banks, predicts) {
    static const char *const cases[][2] = {
        {"gfx942 --op ds_read_b128 --address '16*(lane&3) + 64*(lane>>4&1) + 128*(lane>>2)'",
         "8 1 gfx942 ds_read_b128, wave64"},
        {"gfx942 --op DS_LOAD_B128 --stride 128", "64 8 gfx942 ds_read_b128, wave64"},
        {"gfx942 --op ds_read_b32 --stride 0", "2 1 gfx942 ds_read_b32, wave64"},
        {"gfx950 --op ds_read_b32 --stride 128", "32 32 gfx950 ds_read_b32, wave64"},
        {"gfx950 --op ds_write_b64 --stride 128", "64 16 gfx950 ds_write_b64, wave64"},
        {"gfx950 --op ds_read_b96 --stride 16", "8 1 gfx950 ds_read_b96, wave64"},
        {"gfx1100 --op 'ds_read_b64 v[0:1], v2 offset:8' --stride 16",
         "4 2 gfx1100 ds_load_b64, wave32"},
        {"gfx1100 --op ds_load_u8 --stride 1", "1 1 extrapolated from gfx1100 ds_load_b32, wave32"},
        {"gfx1100 --op ds_add_u32 --stride 0",
         "32 32 extrapolated from gfx1100 ds_load_b32, wave32"},
        {"gfx1100 --wave64 --op ds_load_b32 --stride 8",
         "4 2 extrapolated from gfx1100 ds_load_b32, wave32"},
        {"gfx1030 --op 'ds_read2_b64 offset1:32' --stride 8",
         "4 1 extrapolated from gfx1100 ds_load_b64, wave32"},
        {"gfx1200 --op ds_store_b96 --stride 16",
         "4 1 extrapolated from gfx1201 ds_load_b128, wave32"},
        {"gfx90a --op ds_write_addtid_b32", "2 1 extrapolated from gfx942 ds_read_b32, wave64"},
        {"gfx950 --op ds_read_b64_tr_b16 --stride 8",
         "2 1 extrapolated from gfx950 ds_read_b64, wave64"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const got = answer(format_text("--target %s", cases[i][0]));
        cr_expect_str_eq(got, cases[i][1], "%s: %s", cases[i][0], got);
    }
}

#define B128 "cop banks --target gfx942 --op ds_read_b128 "

Test(banks, names_the_lanes_that_collide) {
    assert_contains(sh_ok(B128 "--stride 128"), "lanes 0-3, 20-23 collide on banks 0-3\n");
    assert_contains(sh_ok(B128 "--stride 32 --format json"),
                    "{\"banks\":[8,9,10,11],\"lanes\":[1,21],\"ways\":2}");
    assert_contains(sh(B128 "--stride 20").err, "lane 1 is not a multiple of 16");
    assert_contains(sh(B128 "--stride 2048").err, "beyond the 65536 bytes");
}

Test(banks, reads_rows) {
    write_text("rows", "\xef\xbb\xbf# addresses\r\n0\r\n\r\n0x80\r\n0");
    cr_assert_str_eq(answer("--target gfx1100 --op ds_load_b32 --rows rows"),
                     "2 2 gfx1100 ds_load_b32, wave32");
    cr_assert_str_eq(answer("--target gfx1100 --op ds_load_b32 --rows rows --address address/2"),
                     "1 1 gfx1100 ds_load_b32, wave32");
}

/* A suggestion, given back as --address, must be free of conflicts and keep the lanes apart. */
Test(banks, suggestions_hold) {
    static const char *const cases[][2] = {
        {"gfx942 --op ds_read_b128", "--stride 128"},
        {"gfx950 --op ds_read_b128", "--stride 256"},
        {"gfx950 --op ds_read_b64", "--stride 96"},
        {"gfx1100 --op ds_load_2addr_b32", "--stride 256"},
        {"gfx1201 --op ds_load_b64", "--address '(lane % 16) * 128 + (lane / 16) * 8'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *const root = json_loads(
            sh_ok("cop banks --target %s %s --suggest --format json", cases[i][0], cases[i][1]), 0,
            NULL);
        json_t *const first = json_array_get(json_object_get(root, "suggestions"), 0);
        cr_assert_gt(json_integer_value(json_object_get(root, "ways")), 1);
        cr_assert_eq(json_integer_value(json_object_get(first, "ways")), 1, "%s", cases[i][0]);
        for (size_t j = 0; j < json_array_size(json_object_get(root, "suggestions")); j++) {
            json_t *const suggestion = json_array_get(json_object_get(root, "suggestions"), j);
            const struct outcome again =
                sh("cop banks --target %s --address '%s' --format json", cases[i][0],
                   json_string_value(json_object_get(suggestion, "address")));
            cr_assert_str_empty(again.err);
            json_t *const result = json_loads(again.out, 0, NULL);
            json_t *const addresses = json_object_get(result, "addresses");
            cr_assert(json_equal(json_object_get(result, "cycles"),
                                 json_object_get(suggestion, "cycles")));
            for (size_t a = 0; a < json_array_size(addresses); a++)
                for (size_t b = 0; b < a; b++)
                    cr_assert(
                        !json_equal(json_array_get(addresses, a), json_array_get(addresses, b)));
            json_decref(result);
        }
        json_decref(root);
    }
    assert_contains(sh_ok(B128 "--stride 16 --suggest"), "nothing to suggest");
    assert_contains(sh_ok("cop banks --target gfx942 --op ds_add_u32 --stride 0 --suggest"),
                    "No row padding or XOR swizzle does better");
}

static struct outcome with_phases(const char *phases) {
    write_text("t.json",
               format_text("\xef\xbb\xbf{\"measured\": [{\"target\": \"gfx1250\", \"wave\": "
                           "32, \"op\": \"ds_load_b32\",\r\n\"banks\": 64, \"phases\": %s}]}",
                           phases));
    return sh("cop banks --target gfx1250 --op ds_load_b32 --stride 16 --phases t.json");
}

Test(banks, reads_a_phases_file) {
    assert_contains(with_phases("[[[0,31]]]").out, "cycles 2, ways 2");
    assert_contains(with_phases("[[[0,15]], [[16,31]]]").out, "cycles 2, ways 1");
    assert_fails(with_phases("[[[0,30]]]"), 2, "table 1: lane 31 is in no phase");
    assert_fails(with_phases("[[[0,31]], [[4,4]]]"), 2, "lane 4 is in two phases");
    assert_fails(with_phases("[[[0,32]]]"), 2, "bad range of lanes");
    assert_fails(with_phases("[[[0,31]"), 2, "t.json:2:");
    assert_fails(with_phases("\"0-31\""), 2, "\"phases\" must be given, as a list");
    assert_contains(with_phases("[[[0,31]]], \"by\": [\"Ren\xc3\xa9\\u001b\"]").out,
                    "table from: Ren\xc3\xa9?\n");
}

Test(banks, ignores_a_table_for_an_instruction_without_banks) {
#define TABLE(op, banks)                                                                           \
    "{\"target\": \"gfx1250\", \"wave\": 32, \"op\": \"" op "\", \"banks\": " banks                \
    ", \"phases\": [[[0,31]]]}"
    const char *const command =
        "cop banks --target gfx1250 --op ds_load_u16 --stride 16 --phases t.json";
    write_text("t.json",
               "{\"measured\": [" TABLE("ds_nop", "4") ", " TABLE("ds_load_b32", "64") "]}");
    const struct outcome outcome = sh("%s", command);
    assert_fails(outcome, 0, "table 1 is ignored: ds_nop");
    assert_contains(outcome.out, "cycles 2, ways 2");
    write_text("t.json", "{\"measured\": [" TABLE("ds_nop", "4") "]}");
    assert_fails(sh("%s", command), 2, "the file has no table of phases");
}

Test(banks, refuses_what_it_cannot_answer) {
    assert_fails(sh("cop banks --target gfx1250 --op ds_load_b32 --stride 4"), 2,
                 "no table of phases");
    assert_fails(sh("cop banks --target gfx942 --op ds_swizzle_b32 --stride 4"), 2,
                 "is not a load");
    assert_fails(sh("cop banks --target gfx942 --op ds_raed_b32 --stride 4"), 2,
                 "did you mean ds_read_b32");
    assert_fails(sh("cop banks --target gfx942 --op 'ds_read_b64 v1, v2' --stride 4"), 2,
                 "<op>:1:13");
    assert_fails(sh("cop banks --target gfx942 --stride 4"), 2, "no instruction");
    assert_fails(sh(B128), 2, "no addresses");
    assert_fails(sh(B128 "--stride 4 --address lane"), 2, "use one of them");
    assert_fails(sh(B128 "--address 'lane - 1'"), 2, "the address of lane 0 is -1");
    assert_fails(sh("seq 65 | " B128 "--rows -"), 2, "65 addresses");
    assert_fails(sh("echo 16 32 | " B128 "--rows -"), 2, "several values");
    assert_fails(sh(B128 "--stride 16 --measure --backend model"), 3, "the model has no clock");
    assert_fails(sh(B128 "--discover --backend model -o t.json"), 3, "the model has no clock");
    cr_assert(!file_exists("t.json"));
}

Test(banks, a_suggestion_finds_the_same_data_at_an_offset) {
    need_tool("jq");
    for (unsigned offset = 4; offset <= 256; offset *= 4)
        sh_ok("cop banks --target gfx942 --op 'ds_read_b32 offset:%u' --stride 128 --suggest "
              "--format json | jq -er '.suggestions[] | .address, .layout' | "
              "while read -r new && read -r layout; do for lane in {0..63}; do "
              "address=$((128 * lane + %u)); (( (new) + %u == (layout) )) || exit 1; done; done",
              offset, offset, offset);
    assert_contains(sh_ok("cop banks --target gfx942 --op 'ds_read2_b32 offset1:255' --stride 128 "
                          "--suggest"),
                    "two offsets were held fixed");
}

Test(banks, the_picture_names_every_colliding_lane) {
    const char *const svg = sh_ok("cop banks --target gfx1100 --op ds_add_u32 --stride 0 --svg -");
    assert_contains(svg, "lanes 0-31 collide on bank 0");
    assert_contains(svg, "even for the same word");
    assert_lacks(svg, "different words");
}
