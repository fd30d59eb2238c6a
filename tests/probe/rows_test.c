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

/* The expected bits are those of Python's struct.pack, and for bf16 the top of its f32. */
Test(rows, floats_name_their_type) {
    cr_assert_str_eq(parse("1.5f16 1.5bf16 1.5f64"), "3e00 3fc0 0 3ff80000\n");
    cr_assert_str_eq(parse("-2F16 1bf16 0.1f32 65504f16"), "c000 3f80 3dcccccd 7bff\n");
    cr_assert_str_eq(parse("inff16 -infbf16 nanf16 6e-8f16"), "7c00 ff80 7e00 1\n");
    cr_assert_str_eq(parse("0.1f64 -0f64"), "9999999a 3fb99999 0 80000000\n");
    cr_assert_str_eq(parse("0x1f16 0x1.8p0f16"), "1f16 3e00 0 0\n");
    assert_contains(parse("65520f16"), "does not fit its type");
    assert_contains(parse("1 2 3 1.5f64"), "1:7: a row has at most four values");
    assert_contains(parse("00003f16"), "write 0x00003f16");
}

/* 1 + 2^-11 lies halfway between two f16, and a double cannot tell the others from it. */
Test(rows, a_narrow_float_is_rounded_once) {
    cr_assert_str_eq(
        parse("1.00048828125f16 1.00048828125000000000001f16 -1.00048828125000000000001f16"),
        "3c00 3c01 bc01 0\n");
    cr_assert_str_eq(parse("1.00146484375f16 1.00146484374999999999999f16"), "3c02 3c01 0 0\n");
}

static const char *warning_on(const char *settings, const char *text) {
    cop_probe *const probe = make_probe(settings, "", NULL);
    cop_message error;
    if (cop_probe_parse_rows(probe, text, strlen(text), &error) != COP_OK)
        return format_text("refused: %s", error.text);
    const cop_message *const warning = cop_probe_warning(probe, 0);
    return warning ? format_text("%u:%u: %s; %s", warning->line, warning->column, warning->text,
                                 warning->remedy)
                   : "";
}

Test(rows, hex_without_its_prefix_keeps_its_value_and_is_warned_of) {
    cr_assert_str_eq(parse("3e000000 00000010"), "40400000 a 0 0\n");
    assert_contains(warning_on("strict=0", "1\n2 3e000000"), "2:3: 3e000000 looks like hex");
    assert_contains(warning_on("strict=0", "00000010"), "write 0x00000010");
    assert_contains(warning_on("strict=0", "0b100000"), "write 0x0b100000");
    assert_contains(warning_on("strict=0", "40000000 41200000"), "write 0x40000000");
    assert_contains(warning_on("strict=1", "00000010"), "refused: 00000010 looks like hex");
    cr_assert_str_empty(warning_on("strict=0", "16777216 10000000 00000000 010\n1e10 0x3e000000"));
}
