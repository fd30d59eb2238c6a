/* The edges of the public functions that the Python tests cannot reach. */
#include "support/shell.h"

#include <cop/cop.h>

static cop_codec *open_codec(void) {
    cop_codec *codec;
    cop_message error;
    cr_assert_eq(cop_codec_open("gfx1100", 0, &codec, &error), COP_OK);
    return codec;
}

Test(library_bulk, encoding_counts_what_does_not_fit) {
    static const char text[] = "s_nop 1\nds_store_b32 v1, v4\n";
    cop_codec *const codec = open_codec();
    uint32_t words[] = {0, 0, 77};
    cop_message message;
    size_t count;
    cr_assert_eq(cop_encode_text(codec, text, strlen(text), NULL, 0, &count, &message), COP_OK);
    cr_assert_eq(count, 3);
    cr_assert_eq(cop_encode_text(codec, text, strlen(text), words, 2, &count, &message), COP_OK);
    cr_assert_arr_eq(words, ((uint32_t[]){0xbf800001, 0xd8340000, 77}), sizeof words);
    cr_assert_str_empty(message.text);
    cop_codec_close(codec);
}

Test(library_bulk, an_error_leaves_nothing_behind) {
    static const char *const bad[] = {"s_nop 0\ns_branch lost", "s_branch lost\nnonsense",
                                      "s_nop 0\n.rept 2", "s_nop 0\n/* open"};
    cop_codec *const codec = open_codec();
    cop_message message;
    uint32_t word;
    size_t count;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        cr_assert_eq(cop_encode_text(codec, bad[i], strlen(bad[i]), &word, 1, &count, &message),
                     COP_REFUSED);
        cr_assert_eq(message.line, 2, "%s", bad[i]);
        cr_assert_eq(cop_encode_text(codec, "s_nop 5", 7, &word, 1, &count, &message), COP_OK);
        cr_assert(count == 1 && word == 0xbf800005);
    }
    cop_codec_close(codec);
}

Test(library_bulk, decoding_stops_where_the_room_ends) {
    static const uint32_t words[] = {0xd8340000, 0x00000401, 0xbf800001};
    cop_codec *const codec = open_codec();
    char text[2 * COP_LINE_SIZE];
    size_t length;
    cr_assert_eq(cop_decode_text(codec, words, 3, text, COP_LINE_SIZE - 1, &length), 0);
    cr_assert_eq(cop_decode_text(codec, words, 3, text, COP_LINE_SIZE, &length), 2);
    cr_assert_str_eq(text, "ds_store_b32 v1, v4\n");
    cr_assert_eq(cop_decode_text(codec, words, 3, text, sizeof text, &length), 3);
    cr_assert_str_eq(text, "ds_store_b32 v1, v4\ns_nop 1\n");
    cr_assert_eq(length, strlen(text));
    cop_codec_close(codec);
}

Test(library_records, a_result_of_ones_own_claims_no_backend) {
    static const char json[] = "{\"id\":\"a\",\"backend\":\"hsa\",\"device\":\"GPU\",\"target\":"
                               "\"gfx942\",\"body\":\"s_nop 0\",\"rows\":[[1]],\"out\":[[5]]}";
    const cop_values values = {&(uint32_t){0x11223344}, &(uint8_t){2}, 1};
    cop_record *const record = cop_record_new();
    cop_message error;
    size_t columns;
    cr_assert_eq(cop_record_parse(record, json, strlen(json), &error), COP_OK);
    cr_assert_eq(cop_record_set_out(record, &values, 2, &error), COP_REFUSED);
    cr_assert_eq(cop_record_out(record, &columns).words[0], 5);
    cr_assert_eq(cop_record_set_out(record, &values, 1, &error), COP_OK);
    cr_assert_eq(cop_record_out(record, &columns).words[0], 0x11220044);
    cr_assert_str_eq(cop_record_text(record, "id"), "a");
    cr_assert(!cop_record_text(record, "backend") && !cop_record_text(record, "device"));
    cr_assert_eq(cop_record_set_text(record, "evidence", "measured", &error), COP_REFUSED);
    cr_assert_eq(cop_record_set_text(record, "id", "\xff", &error), COP_REFUSED);
    cr_assert_eq(cop_record_set_text(record, "id", NULL, &error), COP_OK);
    cr_assert_null(cop_record_text(record, "id"));
    cr_assert_eq(cop_probe_set(cop_record_probe(record), "edge-rows", "1", &error), COP_OK);
    cr_assert_eq(cop_record_set_out(record, &values, 1, &error), COP_REFUSED);
    cop_record_free(record);
}

Test(library_targets, what_is_not_known_is_minus_one) {
    cr_assert_eq(cop_target_get("GFX90A:xnack-", "sramecc"), 1);
    cr_assert_eq(cop_target_get("gfx90a", "colour"), -1);
    cr_assert_eq(cop_target_get("gfx1", "wave"), -1);
}
