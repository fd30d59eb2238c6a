#include "support/probes.h"

static const char *parse(const char *text) {
    cop_probe *const probe = make_probe("target=gfx1100", "", NULL);
    const char *result = "";
    cop_message error;
    if (cop_probe_parse_rows(probe, text, strlen(text), &error) != COP_OK)
        return format_text("%u:%u: %s; %s", error.line, error.column, error.text, error.remedy);
    for (size_t row = 0; row < cop_probe_row_count(probe); row++) {
        uint32_t v[4];
        cop_probe_row(probe, row, v);
        result = format_text("%s%x %x %x %x\n", result, v[0], v[1], v[2], v[3]);
    }
    return result;
}

Test(rows, values) {
    cr_assert_str_eq(parse("010 008 0X1f 0b101"), "a 8 1f 5\n");
    cr_assert_str_eq(parse("0o17 -1 -2147483648 4294967295"), "f ffffffff 80000000 ffffffff\n");
    cr_assert_str_eq(parse("1.5 inf -INF -0.0"), "3fc00000 7f800000 ff800000 80000000\n");
    cr_assert_str_eq(parse("nan 1e-45 +2"), "7fc00000 1 2 0\n");
}

Test(rows, untidy_files_give_the_clean_result) {
    static const char *const files[] = {
        "1 2 3\n4 5\n",
        "1 2 3\r\n4 5\r\n",
        "1 2 3\r4 5",
        "; rows\n1 ; 2 ; 3 ; first\n4 5 ; second",
        "\357\273\2771\t2\t3\n\n  4 5  ",
        "# inputs\n1, 2, 3 # first\n// second\n4, 5\n",
        "v4,v5,v6,v7\n1,2,3,\n,,,\n4,5,,\n",
        "sep=;\nMy rows, take 2\n\na;b;c\n\"1\";\"2\";\"3\"\n4;5;\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_assert_str_eq(parse(files[i]), "1 2 3 0\n4 5 0 0\n", "%s", files[i]);
}

Test(rows, faults_and_ambiguities_are_named) {
    assert_contains(parse("1\n2 4294967296"), "2:3: 4294967296 does not fit 32 bits");
    assert_contains(parse("-2147483649"), "does not fit");
    assert_contains(parse("1e39"), "does not fit");
    assert_contains(parse("1 2 3 4 5"), "1:9: a row has at most four values");
    assert_contains(parse("1,#N/A,3"), "1:3: '#N/A' is not a number");
    assert_contains(parse("ff ee\n1 2"), "write 0xff");
    assert_contains(parse("\342\210\2221\n2"), "1:1:");
    assert_contains(parse("row,v4,v5\n0,1,2"), "would go to v5");
    assert_contains(parse("1\t\t3"), "empty cell");
    assert_contains(parse("1,000"), "mark thousands");
    assert_contains(parse("1,,3"), "1:3: this field is empty");
    assert_contains(parse("1,5;2,5"), "decimal or thousands mark");
    assert_contains(parse("deadbeef cafef00d\n1 2"), "write 0xdeadbeef");
    assert_contains(parse("l 2 3\n4 5 6"), "1:1: 'l' is not a number");
    assert_contains(parse("1 2\nv4 v5"), "2:1: 'v4' is not a number");
    assert_contains(parse("lane,v4\n0,7"), "seems to number the rows");
    assert_contains(parse("v5,v4\n0,7"), "in the order v4, v5");
    assert_contains(parse("# nothing\n"), "no rows");
    assert_contains(parse("\xff\xfe"
                          "1"),
                    "UTF-16");
}
