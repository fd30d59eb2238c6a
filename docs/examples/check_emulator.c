/* Checks an emulator against a file of records. The one here knows only ds_swizzle_b32, in its
 * bit-mask and quad modes: put yours in place of `emulate`. */
#include <cop/cop.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_INPUT = 4, INPUTS = 4, FIRST_RESULT = 10 };

enum verdict { PASSED, FAILED, SKIPPED, VERDICTS };

struct swizzle {
    uint32_t offset, source, destination;
};

/* False unless the words are one instruction that the emulator knows. */
static bool take_apart(const cop_codec *codec, const uint32_t *words, size_t count,
                       struct swizzle *swizzle) {
    const char *const mnemonic = cop_decode_mnemonic(codec, words, count, 0);
    cop_operand operands[COP_MOST_OPERANDS];
    if (!mnemonic || strcmp(mnemonic, "ds_swizzle_b32") != 0)
        return false;
    /* They come in the order of the text: the result, the source, and the offset. */
    cop_decode_operands(codec, words, count, operands);
    *swizzle = (struct swizzle){(uint32_t)operands[2].value, operands[1].first, operands[0].first};
    return operands[0].kind == COP_VGPR && swizzle->offset <= 0x80ff &&
           swizzle->source - FIRST_INPUT < INPUTS;
}

static bool load(const cop_probe *probe, struct swizzle *swizzle) {
    const char *const body = cop_probe_body(probe);
    uint32_t words[2];
    size_t count;
    cop_codec *codec = NULL;
    cop_message error;
    const bool known =
        cop_probe_target(probe) &&
        cop_codec_open(cop_probe_target(probe), 0, &codec, &error) == COP_OK &&
        cop_encode_text(codec, body, strlen(body), words, 2, &count, &error) == COP_OK &&
        count == 2 && take_apart(codec, words, count, swizzle);
    cop_codec_close(codec);
    return known;
}

/* Returns what a lane's register holds after the body. */
static uint32_t emulate(const struct swizzle *swizzle, const cop_probe *probe, size_t lane,
                        size_t vgpr) {
    const size_t offset = swizzle->offset;
    const size_t in_quad = (offset >> (lane % 4 * 2)) & 3;
    const size_t in_32 = (((lane & offset) | (offset >> 5)) ^ (offset >> 10)) & 31;
    uint32_t row[INPUTS];
    cop_probe_row(probe, offset & 0x8000 ? lane / 4 * 4 + in_quad : lane / 32 * 32 + in_32, row);
    return vgpr == swizzle->destination ? row[swizzle->source - FIRST_INPUT] : 0;
}

/* The bits of a value that the record gives. */
static uint32_t defined_bits(uint8_t undefined) {
    uint32_t bits = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        bits |= (undefined >> byte) & 1 ? 0 : UINT32_C(0xff) << (8 * byte);
    return bits;
}

static enum verdict check(cop_record *record, uint32_t line) {
    const cop_probe *const probe = cop_record_probe(record);
    size_t columns;
    const cop_values expected = cop_record_out(record, &columns);
    struct swizzle swizzle;
    /* It takes the rows to fill whole waves in order, which a workgroup of another size undoes. */
    const int32_t group = cop_probe_get(probe, "group");
    if (!expected.count || (group > 0 && group % 32) || !load(probe, &swizzle))
        return SKIPPED;
    for (size_t i = 0; i < expected.count; i++) {
        const size_t lane = i / columns;
        const size_t vgpr = FIRST_RESULT + i % columns;
        const uint32_t value = emulate(&swizzle, probe, lane, vgpr);
        if ((value & defined_bits(expected.undefined[i])) != expected.words[i]) {
            printf("line %" PRIu32 ", lane %zu: v%zu is %08" PRIx32 ", not %08" PRIx32 "\n", line,
                   lane, vgpr, value, expected.words[i]);
            return FAILED;
        }
    }
    return PASSED;
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: check_emulator RECORDS\n", stderr);
        return 2;
    }
    cop_message error = {.status = COP_NO_MEMORY, .text = "out of memory"};
    cop_record *const record = cop_record_new();
    cop_reader *reader = NULL;
    size_t counts[VERDICTS] = {0};
    if (record && cop_reader_open(words[1], &reader, &error) == COP_OK)
        for (uint32_t line; (line = cop_reader_next(reader, record, &error));)
            counts[check(record, line)]++;
    cop_reader_close(reader);
    cop_record_free(record);
    if (error.status != COP_OK) {
        fprintf(stderr, "%s:%" PRIu32 ": error: %s\n", words[1], error.line, error.text);
        return 2;
    }
    printf("%zu passed, %zu failed, %zu skipped\n", counts[PASSED], counts[FAILED],
           counts[SKIPPED]);
    return counts[FAILED] || !counts[PASSED] ? 1 : 0;
}
