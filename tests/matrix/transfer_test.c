/* From a layout to LDS. The planned loads run on the model, over a tile of random bytes. */
#include "banks/transfer.h"
#include "matrix/support.h"

enum { PITCH = 256, TILE_BYTES = 128 * PITCH };

static uint8_t tile[TILE_BYTES];

static void fill_tile(void) {
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof tile; i++)
        tile[i] = (uint8_t)(rand_r(&seed) >> 8);
}

TestSuite(transfer, .init = fill_tile);

static unsigned bit_at(const void *bytes, uint64_t bit) {
    return ((const uint8_t *)bytes)[bit / 8] >> bit % 8 & 1;
}

/* Each step's registers start at an even number, from v10. */
static unsigned step_registers(const struct transfer *transfer) {
    return transfer->bits > 32 ? round_up(transfer->bits / 32, 2) : 1;
}

static cop_values run_loads(const struct transfer *transfer, size_t *columns) {
    const struct isa isa = transfer->access.isa;
    const unsigned registers = step_registers(transfer);
    const char *body = "";
    cop_message error;
    for (unsigned i = 0; i < transfer->count; i++)
        body = format_text("%s%s v[%u:%u], v4 offset:%u\n", body, access_name(&transfer->access),
                           10 + i * registers, 9 + i * registers + divide_up(transfer->bits, 32),
                           transfer->steps[i].offset);
    cop_probe *const probe = make_probe(
        format_text("target=%s wave=%u lds=%d inputs=v4 outputs=v[10:%u]", isa.target->name,
                    isa.wave, TILE_BYTES, 9 + transfer->count * registers),
        body, NULL);
    cr_assert(!cop_probe_set_wide_rows(probe, transfer->access.addresses, isa.wave, 1, &error) &&
              !cop_probe_set_fill(probe, tile, sizeof tile, &error));
    return results_of(probe, columns);
}

/* Where the documented shape of a tile puts an element, in bits. */
static uint64_t tile_bit(const struct matrix *matrix, enum matrix_operand operand,
                         struct tile_shape shape, struct matrix_element element) {
    const unsigned bits = matrix_type_bits(matrix->types[operand]);
    unsigned row = element.at[AXIS_ROW];
    unsigned column = element.at[AXIS_COLUMN];
    if (operand == MATRIX_B)
        column += element.at[AXIS_BLOCK] * matrix->n;
    else
        row += element.at[AXIS_BLOCK] * matrix->m;
    if (operand == MATRIX_A && matrix->is_sparse)
        column = column / 4 * 2;
    return shape.is_column_major ? 8 * column * shape.pitch + row * bits
                                 : 8 * row * shape.pitch + column * bits;
}

static void check_tile(const struct matrix *matrix, enum matrix_operand operand,
                       const struct transfer *transfer) {
    const struct placement_rule *const rule = &matrix->rules[operand];
    struct matrix_element element = {0};
    size_t columns;
    const cop_values out = run_loads(transfer, &columns);
    bool agrees = true;
    do {
        const struct matrix_place place = matrix_locate(matrix, operand, element);
        const uint64_t wanted = tile_bit(matrix, operand, transfer->shape, element);
        const uint32_t *const row = &out.words[(place.lane | rule->copies) * columns];
        for (unsigned bit = 0; bit < rule->width; bit++) {
            const unsigned step = (place.bit / rule->stride * rule->width + bit) / transfer->bits;
            agrees &=
                bit_at(row + step * step_registers(transfer),
                       place.bit + bit - transfer->steps[step].bit) == bit_at(tile, wanted + bit);
        }
    } while (placement_next(rule, &element));
    cr_expect(agrees, "%s %s, operand %d, by %s", matrix->isa.target->name, matrix->name, operand,
              access_name(&transfer->access));
}

/* Many instructions place an operand alike, and one of them is enough for each kind of LDS. */
static bool is_new(const struct matrix *matrix, unsigned variant) {
    static struct buffer seen;
    const bool transposes = target_in(matrix->isa.target, GFX950 | GFX125X);
    const struct {
        struct placement_rule rule;
        uint8_t variant, kind;
    } key = {matrix->rules[variant / 2], variant, transposes};
    if (seen.size && memmem(seen.data, seen.size, &key, sizeof key))
        return false;
    buffer_append(&seen, &key, sizeof key);
    return true;
}

/* The variants are A, B and C, each in both major orders. */
static void check_operands(const struct matrix *matrix) {
    for (unsigned i = 0; i < 2 * MATRIX_D; i++) {
        struct transfer transfer;
        cop_message error;
        if (!is_new(matrix, i))
            continue;
        if (transfer_plan(&transfer, matrix, i / 2, (struct tile_shape){i % 2, PITCH}, &error))
            check_tile(matrix, i / 2, &transfer);
        else
            cr_expect(matrix->types[i / 2] == MATRIX_IU4 || (matrix->is_sparse && i == 1),
                      "%s, operand %u: %s", matrix->name, i / 2, error.text);
    }
}

Test(transfer, the_loads_fill_every_operand) {
    visit_all_matrices(check_operands);
}

Test(transfer, narrow_formats_are_transposed) {
    for (unsigned i = 0; i < 2 * 3; i++) {
        struct matrix matrix = i % 2 ? matrix_named("gfx1250", 32, "v_wmma_f32_16x16x128_f8f6f4")
                                     : matrix_named("gfx950", 64, "v_mfma_f32_16x16x128_f8f6f4");
        const uint8_t format = (uint8_t[]){MATRIX_FP8, MATRIX_FP6, MATRIX_FP4}[i / 2];
        struct transfer transfer;
        cop_message error;
        cr_assert(matrix_modify(&matrix, (struct matrix_modifiers){.formats = {format}}, &error));
        for (unsigned major = 0; major < 2; major++) {
            cr_assert(transfer_plan(&transfer, &matrix, MATRIX_A, (struct tile_shape){major, PITCH},
                                    &error));
            cr_expect_eq(transfer.transposes, major);
            check_tile(&matrix, MATRIX_A, &transfer);
        }
    }
}

#define TILE "cop layout v_mfma_f32_16x16x32_f16 --target gfx950 "

Test(transfer, takes_the_widest_instruction_that_is_aligned) {
    assert_contains(sh_ok(TILE "--operand A --pitch 64"),
                    "address = 64*(lane & 15) + (lane & 48)\n  v[0:3]     ds_read_b128\n");
    assert_contains(sh_ok(TILE "--operand A --pitch 72"), "v[2:3]     ds_read_b64 offset:8\n");
    assert_contains(sh_ok(TILE "--operand B --major row"), "ds_read_b64_tr_b16 offset:128\n");
    assert_contains(sh_ok(TILE "--operand D --major column"), "v[0:3]     ds_write_b128\n");
    assert_contains(sh_ok("cop layout --target gfx1250 v_wmma_f32_16x16x32_f16 --operand B "
                          "--pitch 64 --format json"),
                    "\"cycles\":null");
}
