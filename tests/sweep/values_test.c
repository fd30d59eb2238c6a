#include "support/llvm.h"
#include "sweep/random_rows.h"
#include "sweep/values_file.h"

static const char *joined(struct value_list *list, bool ok, const cop_message *error) {
    const char *text = ok ? "" : format_text("error: %s", error->text);
    char room[NUMBER_TEXT_SIZE];
    for (uint64_t i = 0; ok && i < list->count; i++)
        text = format_text("%s%s" QUOTE, text, i ? "|" : "", QUOTED(values_at(list, i, room).text));
    values_free(list);
    return text;
}

static const char *parsed(const char *text, const char *target) {
    struct value_list list = {0};
    cop_message error;
    return joined(
        &list, values_parse(&list, text_of(text), 1U << target_named(target)->set, &error), &error);
}

static const char *from_file(const char *content) {
    struct value_list list = {0};
    cop_message error;
    struct values_file file = {"values", text_of("OP")};
    write_text("values", content);
    return joined(&list, values_read(&list, &file, &error), &error);
}

Test(sweep_values, lists_ranges_and_patterns) {
    static const char *const cases[][2] = {
        {"1, 2,8", "1|2|8"},
        {"0..3", "0|1|2|3"},
        {"5..5", "5"},
        {"0..40:16", "0|16|32"},
        {"0XFE..0x100,a,-2..-1,b", "254|255|256|a|-2|-1|b"},
        {"4..0:-2", "4|2|0"},
        {"4294967295..4294967296", "4294967295|4294967296"},
        {"swizzle(SWAP,1),[1,2],v[4:5],4*8", "swizzle(SWAP,1)|[1,2]|v[4:5]|4*8"},
        {",gds", "|gds"},
        {"gfx120?,gfx90a:xnack-", "gfx1200|gfx1201|gfx90a:xnack-"},
        {"DS_M??_RTN_U32", "ds_min_rtn_u32|ds_max_rtn_u32"},
        {"ds_*_u8", "ds_load_u8"},
        {"ds_read_u8_d1?", "ds_read_u8_d16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(parsed(cases[i][0], "gfx1100"), cases[i][1]);
    cr_expect_str_eq(parsed("ds_*_u8", "gfx942"), "ds_read_u8");
}

Test(sweep_values, faults) {
    static const char *const cases[][2] = {
        {"", "no values"},
        {"3..1", "empty"},
        {"0..9:0", "not a range"},
        {"1..", "not a range"},
        {"1..2..3", "not a range"},
        {"f(1,2", "not closed"},
        {"ds_zz*", "matches"},
        {"0..1000000000000", "limit"},
        {"0..99999999999999999999", "not a range"},
        {"-9223372036854775807..9223372036854775807", "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(parsed(cases[i][0], "gfx1100"), cases[i][1]);
}

Test(sweep_values, untidy_files) {
    cr_expect_str_eq(from_file("\xef\xbb\xbf"
                               "1\r\n\r\n# note\r\n 2 // two\r\n\"3\",,\r\n4"),
                     "1|2|3|4");
    cr_expect_str_eq(from_file("offset\n1\n2\n"), "1|2");
    cr_expect_str_eq(from_file("op\nds_nop\nv1, v4\n"), "ds_nop|v1, v4");
    cr_expect_str_eq(from_file("keep\nflush\n"), "keep|flush");
    assert_contains(from_file("# none\n"), "no values");
}

Test(sweep_values, a_title_is_no_value) {
    static const char *const cases[][2] = {
        {"Offsets to try\n\noffset\n1\n2\n", "1|2"},
        {"Offsets (bytes),,\r\n,,\r\n1\r\n", "1"},
        {"Run 7\nOP\nds_nop\n", "ds_nop"},
        {"\"Atomics of gfx1100\"\nds_add_u32\nds_sub_u32\n", "ds_add_u32|ds_sub_u32"},
        {"LDS offsets to try\noffset\n1\n", "1"},
        {"Offsets: first run\nByte offset\n1\n", "1"},
        {"offset (bytes)\n1\n", "1"},
        {"value\n1.5\ninf\n", "1.5|inf"},
        {"inf\n1.5\n", "inf|1.5"},
        {"ttmp0\n1\n", "ttmp0|1"},
        {"src_shared_base\n1\n", "src_shared_base|1"},
        {"v[4:5]\n1\n", "v[4:5]|1"},
        {"swizzle(SWAP,1)\n1\n", "swizzle(SWAP,1)|1"},
        {"BASE + 4\nBASE + 8\n16\n", "BASE + 4|BASE + 8|16"},
        {"BASE + 4\n16\n", "BASE + 4|16"},
        {"BASE<<2\n16\n", "BASE<<2|16"},
        {"acc[0:3]\n0\n", "acc[0:3]|0"},
        {"s[BASE]\n4\n", "s[BASE]|4"},
        {"Bits[7:0]\n4\n", "4"},
        {"offset 0-255\n1\n", "1"},
        {"Offset[bytes]\n4\n", "4"},
        {"Load 4\nLoad 8\n", "Load 4|Load 8"},
        {"Store v1, v4\nds_nop\n", "Store v1, v4|ds_nop"},
        {"Size + 4\nv1\n", "Size + 4|v1"},
        {"GLC SLC\nglc\n", "GLC SLC|glc"},
        {"Only this\n", "Only this"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(from_file(cases[i][0]), cases[i][1]);
}

Test(sweep_values, random_rows_are_rich_in_edges) {
    size_t denormals = 0, infinities = 0, nans = 0, extremes = 0;
    cop_probe *const probe = cop_probe_new();
    cop_message error;
    cr_assert(probe_set_random_rows(probe, 256, 1, &error));
    for (size_t i = 0; i < 1024; i++) {
        const uint32_t word = probe_rows(probe)[i];
        const uint32_t size = word & 0x7fffffff;
        denormals += size > 0xffff && size < 0x800000;
        infinities += size == 0x7f800000;
        nans += size > 0x7f800000;
        extremes += word == 0x7fffffff || word == 0xffffffff || word == 0x80000000;
    }
    cr_assert(denormals >= 10 && infinities >= 10 && nans >= 10 && extremes >= 10);
    cop_probe_free(probe);
}
