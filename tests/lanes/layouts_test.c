/* The search for a layout: cop banks --access and --suggest. */
#include "support/shell.h"

#include <jansson.h>

#define FILL "ds_write_b128@lane*16"
#define READ "(lane%16)*128+(lane/16)*16"

static json_t *banks(const char *options) {
    const struct outcome outcome = sh("cop banks --format json %s", options);
    cr_assert(!outcome.status && !*outcome.err, "%s\n%s", options, outcome.err);
    return json_loads(outcome.out, 0, NULL);
}

static int number(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* The cycles of an access whose addresses go through the C expression `layout`. It fails if they
 * are misaligned, since that is a warning. */
static int cycles_in(const char *target, const char *op, const char *address, const char *layout) {
    const char *const moved = sh_ok("echo -n '%s' | sed 's|address|(%s)|g'", layout, address);
    json_t *const root =
        banks(format_text("--target %s --op %s --address '%s'", target, op, moved));
    const int cycles = number(root, "cycles");
    json_decref(root);
    return cycles;
}

Test(layouts, one_layout_frees_the_store_and_the_load) {
    json_t *const root =
        banks("--target gfx942 --suggest --access '" FILL "' --access 'ds_read_b128@" READ "'");
    const json_t *const best = json_array_get(json_object_get(root, "suggestions"), 0);
    cr_assert_eq(number(root, "cycles"), 8 + 32);
    cr_assert_str_eq(string(best, "layout"), "address ^ ((address >> 3) & 0x70)");
    cr_assert_eq(number(best, "cycles"), 8 + 8);
    json_decref(root);
}

Test(layouts, one_access_leaves_the_contiguous_store_as_fast) {
    static const char *const cases[][4] = {{"gfx942", "ds_read_b128", "ds_write_b128", READ},
                                           {"gfx942", "ds_read_b128", "ds_write_b128", "lane*128"},
                                           {"gfx950", "ds_read_b128", "ds_write_b128", "lane*64"},
                                           {"gfx1100", "ds_load_b128", "ds_store_b128", READ}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const *const with = cases[i];
        const int plain = cycles_in(with[0], with[2], "lane*16", "address");
        json_t *const root = banks(
            format_text("--target %s --op %s --address '%s' --suggest", with[0], with[1], with[3]));
        const json_t *const list = json_object_get(root, "suggestions");
        cr_assert_eq(number(json_array_get(list, 0), "ways"), 1);
        for (size_t j = 0; j < json_array_size(list); j++) {
            const char *const layout = string(json_array_get(list, j), "layout");
            cr_expect_eq(cycles_in(with[0], with[2], "lane*16", layout), plain, "%s", layout);
            cr_expect_eq(cycles_in(with[0], with[2], "lane*16+1024", layout), plain, "%s", layout);
        }
        json_decref(root);
    }
}

Test(layouts, accesses_of_several_widths_cost_what_is_promised) {
    static const char *const accesses[][2] = {{"ds_write_b128", "lane*16"},
                                              {"ds_read_b64", "(lane%32)*256+(lane/32)*8"},
                                              {"ds_read_b32", "(lane%8)*256+(lane/8)*4"}};
    const char *options = "--target gfx950 --suggest";
    for (size_t i = 0; i < COUNT_OF(accesses); i++)
        options = format_text("%s --access '%s@%s'", options, accesses[i][0], accesses[i][1]);
    json_t *const root = banks(options);
    const json_t *const list = json_object_get(root, "suggestions");
    cr_assert_eq(json_array_size(list), 2);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const suggestion = json_array_get(list, i);
        int cycles = 0;
        for (size_t j = 0; j < COUNT_OF(accesses); j++)
            cycles +=
                cycles_in("gfx950", accesses[j][0], accesses[j][1], string(suggestion, "layout"));
        cr_expect_eq(cycles, number(suggestion, "cycles"));
        cr_expect_lt(cycles, number(root, "cycles"));
    }
    json_decref(root);
}

Test(layouts, a_second_term_reaches_what_one_cannot) {
    assert_contains(sh_ok("cop banks --target gfx942 --suggest --access 'ds_write_b32@lane*4' "
                          "--access 'ds_read_b32@(lane%%4)*128+(lane/4%%8)*2048'"),
                    "Swizzle with XOR: cycles 4, ways 1");
}

#define BANKS "cop banks --target gfx942 "

Test(layouts, refuses_bad_accesses) {
    assert_fails(sh(BANKS "--access ds_read_b32"), 2, "has no address");
    assert_fails(sh(BANKS "--access ds_raed_b32@lane"), 2, "did you mean ds_read_b32");
    assert_fails(sh(BANKS "--access 'ds_read_b32@lane*'"), 2, "<address>:1:6");
    assert_fails(sh(BANKS "--access ds_read_addtid_b32@0"), 2, "no address that a layout");
    assert_fails(sh(BANKS "--access ds_read_b32@0 --stride 4"), 2, "does not go with --stride");
    assert_fails(sh(BANKS "--access=ds_read_b32@{0..256..4}"), 2, "more than 64 accesses");
    assert_fails(sh("cop banks --target gfx1250 --access ds_load_b32@0"), 2, "no table of phases");
}
