/* cop swizzle, and formulas in `lane`. Every body is run on the model. */
#include "isa/swizzle.h"
#include "map/shuffle.h"
#include "support/probes.h"

#include <stdlib.h>

static struct shuffle shuffle_for(const char *target, unsigned wave) {
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse(target, &id, &error));
    return (struct shuffle){{id.target, wave}};
}

/* Runs a body in two waves, with no warning allowed. */
static void check_body(const struct shuffle *shuffle, const char *body) {
    const unsigned wave = shuffle->isa.wave;
    struct buffer rows = {0};
    size_t columns;
    for (unsigned row = 0; row < 2 * wave; row++)
        buffer_printf(&rows, "%u\n", 1000 + row);
    const cop_record *const record =
        run_on_model(format_text("target=%s wave=%u strict=1", shuffle->isa.target->name, wave),
                     body, buffer_text(&rows));
    cr_assert(!cop_record_error(record), "%s\n%s", body, cop_record_error(record)->text);
    const cop_values out = cop_record_out(record, &columns);
    for (unsigned row = 0; row < 2 * wave; row++)
        cr_assert(shuffle->sources[row % wave] == NO_VALUE ||
                      (!out.undefined[row] &&
                       out.words[row] == 1000 + row / wave * wave + shuffle->sources[row % wave]),
                  "%s, wave%u, row %u:\n%s", shuffle->isa.target->name, wave, row, body);
    buffer_free(&rows);
}

/* Checks every way before the command could drop it, and returns their methods, a bit each. */
static unsigned check_ways(const struct shuffle *shuffle) {
    struct shuffle_ways ways;
    cop_message error;
    unsigned methods = 0;
    cr_assert(shuffle_find_ways(shuffle, &ways, &error));
    for (unsigned i = 0; i < ways.count; i++) {
        check_body(shuffle, buffer_text(&ways.items[i].body));
        methods |= 1U << ways.items[i].method;
    }
    shuffle_free_ways(&ways);
    return methods;
}

static const struct {
    const char *name;
    unsigned wave;
    enum shuffle_method across; /* between the halves of a wave64 */
} waves[] = {{"gfx900", 64, BY_BPERMUTE},  {"gfx950", 64, BY_BPERMUTE},  {"gfx1010", 32},
             {"gfx1010", 64, THROUGH_LDS}, {"gfx1030", 64, THROUGH_LDS}, {"gfx1100", 32},
             {"gfx1100", 64, THROUGH_LDS}, {"gfx1201", 64, BY_BPERMUTE}, {"gfx1250", 32}};

Test(swizzle_command, every_body_gives_its_map) {
    static const char *const formulas[] = {"lane ^ 21",
                                           "lane + 5",
                                           "7 - lane",
                                           "lane * 3",
                                           "lane >> 1",
                                           "40",
                                           "lane ^ 32",
                                           "lane",
                                           "lane ^ 4",
                                           "lane + 1",
                                           "~lane",
                                           "lane | 16",
                                           "lane & 31",
                                           "lane ^ 16",
                                           "lane ^ 33",
                                           "lane & 15 ? lane - 1 : lane",
                                           "lane ? lane - 1 : 0",
                                           "lane < 30 ? lane + 2 : lane"};
    unsigned seed = 1;
    cop_message error;
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        struct shuffle shuffle = shuffle_for(waves[i].name, waves[i].wave);
        for (size_t j = 0; j < COUNT_OF(formulas); j++) {
            cr_assert(shuffle_parse(
                &shuffle, format_text("(%s) & %u", formulas[j], waves[i].wave - 1), &error));
            cr_assert(check_ways(&shuffle));
        }
        for (unsigned lane = 0; lane < waves[i].wave; lane++)
            shuffle.sources[lane] = (int32_t)(lane & 48) | rand_r(&seed) % 16;
        cr_assert(check_ways(&shuffle) >> BY_BPERMUTE & 1);
        shuffle.sources[3] = (int32_t)waves[i].wave - 1;
        shuffle.sources[4] = 31;
        cr_assert_eq(check_ways(&shuffle),
                     1U << (waves[i].wave == 64 ? waves[i].across : BY_BPERMUTE));
    }
}

Test(swizzle_command, finds_a_swizzle_whenever_there_is_one) {
    struct shuffle shuffle = shuffle_for("gfx942", 64);
    for (uint32_t offset = 0; offset <= UINT16_MAX; offset += 997) {
        uint8_t sources[32];
        swizzle_sources(offset, sources);
        for (unsigned lane = 0; lane < 64; lane++)
            shuffle.sources[lane] = (int32_t)(lane & 32) | sources[lane & 31];
        cr_assert(check_ways(&shuffle) >> BY_SWIZZLE & 1, "offset %#x", offset);
    }
}

Test(swizzle_command, drops_a_way_that_the_model_does_not_confirm) {
    struct shuffle shuffle = shuffle_for("gfx11-generic", 32);
    struct shuffle_ways ways = {{{BY_MOVE}, {BY_SWIZZLE}}, 2};
    cop_message error;
    cr_assert(shuffle_parse(&shuffle, "lane ^ 1", &error));
    buffer_puts(&ways.items[0].body, "v_mov_b32 v10, v4");
    buffer_puts(&ways.items[1].body, "ds_swizzle_b32 v10, v4 offset:0x041f");
    cr_assert(shuffle_check_ways(&shuffle, &ways, &error), "%s", error.text);
    cr_assert(ways.count == 1 && ways.items[0].method == BY_SWIZZLE);
    shuffle_free_ways(&ways);
}

Test(swizzle_command, gives_the_cheapest_way_first) {
    static const char *const cases[][2] = {
        {"gfx1100 --wave 64 'lane ^ 32'", "v_permlane64_b32 v10, v4\n"},
        {"gfx1100 'lane ^ 1'", "v_mov_b32_dpp v10, v4 quad_perm:[1,0,3,2] "},
        {"gfx1030 'lane ^ 5'", "v_mov_b32_dpp v10, v4 row_xmask:5 "},
        {"gfx900 '(lane + 1) % 64'", "v_mov_b32_dpp v10, v4 wave_rol:1 "},
        {"gfx942 'lane % 16 ? lane - 1 : lane'",
         "v_mov_b32 v10, v4\ns_nop 1\nv_mov_b32_dpp v10, v4 row_shr:1 "},
        {"gfx1100 3,0,6,1,7,7,2,4", "v_mov_b32_dpp v10, v4 dpp8:[3,0,6,1,7,7,2,4]\n"},
        {"gfx1100 'lane ^ 16'",
         "s_mov_b32 s16, 0x76543210\nv_permlanex16_b32 v10, v4, s16, 0xfedcba98\n"},
        {"gfx1201 --wave 64 'lane ^ 33'",
         "v_permlane64_b32 v9, v4\nv_mov_b32_dpp v10, v9 quad_perm"},
        {"gfx1100 --wave 64 'lane & 31'",
         "v_permlane64_b32 v10, v4\ns_mov_b32 s28, 0x00000000\ns_mov_b32 s29, 0xffffffff\n"},
        {"gfx1100 --wave 64 '(lane + 1) % 64'", "v_permlane64_b32 v9, v4\ns_mov_b32 s28, "},
        {"gfx950 'lane ^ 32'",
         "v_mov_b32 v8, v4\nv_mov_b32 v10, v4\ns_nop 1\nv_permlane32_swap_b32 "},
        {"gfx1250 'lane ^ 17'", "v_permlane_xor_b32 v10, v4, 17, 32\n"},
        {"gfx900 40", "v_readlane_b32 s16, v4, 40\n"},
        {"gfx900 'lane ^ 16'", "; the offset is 0x401f"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const out = sh_ok("cop swizzle --target %s", cases[i][0]);
        cr_expect(strstr(out, cases[i][1]) == out, "%s:\n%s", cases[i][0], out);
    }
}

Test(swizzle_command, json_has_the_way_by_ds_outside_and_the_cheapest_first_in_its_list) {
    static const char *const cases[][3] = {{"gfx1100 1,0", "swizzle", "dpp"},
                                           {"gfx900 '(lane + 1) % 64'", "bpermute", "dpp"},
                                           {"gfx1100 --wave64 'lane ^ 33'", "lds", "permlane"},
                                           {"gfx1201 --wave64 'lane ^ 48'", "bpermute", "permlane"},
                                           {"gfx1100 1,0 --method dpp8", "dpp8", "dpp8"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const out = sh_ok("cop swizzle --format json --target %s", cases[i][0]);
        assert_contains(out, format_text("],\"method\":\"%s\"", cases[i][1]));
        assert_contains(out, format_text("\"ways\":[{\"method\":\"%s\"", cases[i][2]));
    }
}

/* The RDNA4 manual's examples of rotating by one, left and right, with masks 0 and 1. It numbers
 * the lanes from 1, and these lists from 0. */
Test(swizzle_command, rotates_as_the_manual_does) {
    static const struct {
        uint16_t offset;
        uint8_t first[4], last;
    } cases[] = {{0xc020, {1, 2, 3, 4}, 0},
                 {0xc420, {31, 0, 1, 2}, 30},
                 {0xc021, {0, 3, 2, 5}, 1},
                 {0xc421, {30, 1, 0, 3}, 31}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t sources[32];
        swizzle_sources(cases[i].offset, sources);
        cr_expect_arr_eq(sources, cases[i].first, sizeof cases[i].first);
        cr_expect_eq(sources[31], cases[i].last);
    }
}

#define SWIZZLE "cop swizzle --target gfx1100 --method swizzle "

Test(swizzle_command, takes_lists_as_people_write_them) {
    static const char *const commands[] = {
        SWIZZLE "'lane ^ 1'",
        SWIZZLE "1,0",
        SWIZZLE "1 0 3 2",
        SWIZZLE "'1;0'",
        SWIZZLE "'lane ^ 1;'",
        SWIZZLE "'\"1\",\"0\"'",
        SWIZZLE "'{1, 0}; // a + b'",
        SWIZZLE "'[1, 0, x, 2]'",
        "printf '\\xef\\xbb\\xbf# a + b\\r\\n1\\r\\n\\r\\n0' | " SWIZZLE "-",
        "echo 'lane^1' | " SWIZZLE "-"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        cr_expect_str_eq(sh_ok("%s", commands[i]),
                         "; the offset is 0x041f (1055)\n"
                         "ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)\n");
    assert_contains(sh_ok(SWIZZLE "1,0 --format json"),
                    "\"offset\":1055,\"macro\":\"swizzle(SWAP,1)\"");
}

Test(swizzle_command, refuses_bad_maps) {
    assert_fails(sh(SWIZZLE "'lane + 1'"), 2, "write (lane + 1) & 31");
    assert_fails(sh(SWIZZLE "'lane ^ tid'"), 2, "<map>:1:8: error: 'tid' has no value");
    assert_fails(sh(SWIZZLE "'8 / lane'"), 2, "division by zero");
    assert_fails(sh(SWIZZLE "0,1,2"), 2, "3 entries, but the wave has 32 lanes");
    assert_fails(sh(SWIZZLE "0,32"), 2, "lane 1 cannot read lane '32'");
    assert_fails(sh(SWIZZLE "$(seq 0 31) 0"), 2, "or use --wave 64");
    assert_fails(sh(SWIZZLE "''"), 2, "expected a number");
    assert_fails(sh(SWIZZLE "'lane * 3 & 31'"), 2, "the cheapest way is --method bpermute");
    assert_fails(sh("cop swizzle lane"), 2, "no target");
    assert_fails(sh("cop swizzle --target gfx942 --wave 32 lane"), 2, "wave");
}

/* Sums and XORs of random bit fields, with gaps: a formula must read back as the same values. */
Test(formula, gives_the_values_that_it_was_found_from) {
    unsigned seed = 2;
    for (unsigned round = 0; round < 400; round++) {
        const unsigned mask = rand_r(&seed) % 64, shift = rand_r(&seed) % 6;
        const unsigned factor = rand_r(&seed) % 200, base = rand_r(&seed) % 99;
        int32_t values[64];
        char text[FORMULA_SIZE];
        cop_message error;
        for (unsigned lane = 0; lane < 64; lane++) {
            const unsigned spellings[] = {(lane & 7) * factor + (lane >> shift) + base,
                                          (lane << 4 ^ (lane & mask) << shift ^ factor) + 4096,
                                          20000 - factor * lane, (lane + base) & 63};
            values[lane] = round % 8 < 4 || lane < 48 ? (int32_t)spellings[round % 4] : NO_VALUE;
        }
        cr_assert(formula_find((struct samples){values, 64, 1}, text, &(bool){false}), "round %u",
                  round);
        for (unsigned lane = 0; lane < 64 && values[lane] != NO_VALUE; lane++) {
            int64_t value;
            cr_assert(formula_evaluate(text, lane, NULL, &value, &error), "%s", text);
            cr_assert_eq(value, values[lane], "%s in lane %u", text, lane);
        }
    }
}

Test(swizzle_command, conditions_are_those_of_c) {
    static const struct {
        const char *text;
        int64_t values[3];
    } cases[] = {{"lane ? 6 / lane : 9", {9, 6, 3}},
                 {"lane == 0 ? 4 : lane == 1 ? 5 : 6 % lane", {4, 5, 0}},
                 {"1 + (lane ? lane & 1 ? 2 : 3 : 4 + 1)", {6, 3, 4}},
                 {"lane && 2 / lane", {0, 1, 1}},
                 {"!lane || 1 / lane ? 7 : 8", {7, 7, 8}}};
    cop_message error;
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (unsigned lane = 0; lane < 3; lane++) {
            cr_assert(formula_evaluate(cases[i].text, lane, NULL, &value, &error), "%s",
                      error.text);
            cr_assert_eq(value, cases[i].values[lane], "%s", cases[i].text);
        }
    }
    assert_fails(sh(SWIZZLE "'lane ? 1 : 1 / lane'"), 2, "division by zero");
    assert_fails(sh(SWIZZLE "'lane ? 1'"), 2, "':'");
    assert_fails(sh(SWIZZLE "\"$(printf 'lane?1:%%.0s' {1..5000})0\""), 2, "nests deeper");
}

Test(swizzle_command, names_a_lane_outside_its_group) {
    assert_fails(sh(SWIZZLE "3,2,1,4"), 2, "lane 4 is outside the group of 4");
}
