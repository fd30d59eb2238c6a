#include "banks/transfer.h"

#include "matrix/transpose.h"
#include "model/lds/facts.h"

#include <stdio.h>

struct planner {
    const struct matrix *matrix;
    enum matrix_operand operand;
    const struct placement_rule *rule;
    struct transfer *transfer;
};

/* The slots in a row or a column of the tile. */
static unsigned slots_along(const struct planner *planner, enum axis axis) {
    const enum axis stacked = planner->operand == MATRIX_B ? AXIS_COLUMN : AXIS_ROW;
    return planner->rule->sizes[axis] / placement_shared(planner->rule, axis) *
           (axis == stacked ? planner->rule->sizes[AXIS_BLOCK] : 1U);
}

/* Where a lane's slot lies in the tile, in bits. A lane that holds nothing repeats a lower one. */
static uint64_t slot_address(const struct planner *planner, unsigned lane, unsigned slot) {
    const struct placement_rule *const rule = planner->rule;
    const struct tile_shape shape = planner->transfer->shape;
    const enum axis stacked = planner->operand == MATRIX_B ? AXIS_COLUMN : AXIS_ROW;
    struct matrix_element element;
    placement_element(rule, lane, slot, &element);
    element.at[stacked] += element.at[AXIS_BLOCK] * rule->sizes[stacked];
    const uint64_t row = element.at[AXIS_ROW];
    const uint64_t column = element.at[AXIS_COLUMN] / placement_shared(rule, AXIS_COLUMN);
    return shape.is_column_major ? 8 * column * shape.pitch + row * rule->width
                                 : 8 * row * shape.pitch + column * rule->width;
}

/* The same for any bit of the lane's slots, counted as if they lay end to end. */
static uint64_t bit_address(const struct planner *planner, unsigned lane, unsigned bit) {
    return slot_address(planner, lane, bit / planner->rule->width) + bit % planner->rule->width;
}

/* Lists the steps of an instruction that moves `bits` a lane. False if they do not come out even,
 * or one is not aligned. */
static bool list_steps(const struct planner *planner, unsigned bits, unsigned alignment) {
    const struct placement_rule *const rule = planner->rule;
    struct transfer *const transfer = planner->transfer;
    const unsigned total = (unsigned)rule->slots * rule->width;
    transfer->bits = bits;
    transfer->count = total / bits;
    if (total % bits || transfer->count > LIMIT_ACCESSES ||
        (rule->stride != rule->width && bits != rule->width))
        return false;
    for (unsigned i = 0; i < transfer->count; i++) {
        const uint64_t offset = bit_address(planner, 0, i * bits);
        transfer->steps[i] = (struct transfer_step){
            (uint32_t)(offset / 8), rule->first_bit + i * bits * rule->stride / rule->width};
        if (offset % (8 * alignment))
            return false;
    }
    return true;
}

/* A plain instruction fits if what it moves is contiguous in the tile. A slot's address is a sum of
 * the lane's part and the slot's, so lane 0 answers for all. */
static bool try_plain(const struct planner *planner, unsigned bytes) {
    const unsigned alignment = ds_alignment(bytes);
    const unsigned bits = 8 * bytes;
    if (!list_steps(planner, bits, alignment))
        return false;
    for (unsigned bit = 0; bit < planner->transfer->count * bits; bit++)
        if (bit_address(planner, 0, bit) != bit_address(planner, 0, bit - bit % bits) + bit % bits)
            return false;
    for (unsigned lane = 0; lane < planner->rule->wave; lane++) {
        const uint64_t address = slot_address(planner, lane, 0);
        planner->transfer->access.addresses[lane] = (uint32_t)(address / 8);
        if (address % (8 * alignment))
            return false;
    }
    return true;
}

/* Each element that a lane wants fixes the address of the lane that fetches it. The load fits if
 * they all agree, in every step. */
static bool try_transposing(const struct planner *planner, const struct transposing_load *load) {
    struct transfer *const transfer = planner->transfer;
    const unsigned alignment = ds_alignment(load->bytes);
    const unsigned elements = 8U * load->bytes / load->bits;
    uint64_t fixed = 0;
    if (!list_steps(planner, 8U * load->bytes, alignment))
        return false;
    for (unsigned lane = 0; lane < planner->rule->wave; lane++) {
        for (unsigned slot = 0; slot < planner->rule->slots; slot++) {
            const unsigned fetcher =
                transposed_lane(transfer->access.isa.target, load->bits, lane, slot % elements);
            const int64_t address = (int64_t)slot_address(planner, lane, slot) -
                                    lane % elements * load->bits -
                                    8 * (int64_t)transfer->steps[slot / elements].offset;
            if (address < 0 || address % (8 * alignment) ||
                (fixed >> fetcher & 1 && transfer->access.addresses[fetcher] != address / 8))
                return false;
            transfer->access.addresses[fetcher] = (uint32_t)(address / 8);
            fixed |= UINT64_C(1) << fetcher;
        }
    }
    return true;
}

static bool choose_instruction(const struct planner *planner, cop_message *error) {
    static const uint8_t sizes[] = {16, 12, 8, 4, 2, 1};
    struct transfer *const transfer = planner->transfer;
    const bool stores = planner->operand == MATRIX_D;
    const struct transposing_load *const load =
        transposing_load(transfer->access.isa.target, planner->rule->width);
    char name[24];
    transfer->transposes = load && !stores && try_transposing(planner, load);
    if (transfer->transposes)
        return access_parse_insn(&transfer->access, load->name, error);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (!try_plain(planner, sizes[i]))
            continue;
        snprintf(name, sizeof name, "ds_%s_%c%u", stores ? "write" : "read",
                 stores || sizes[i] >= 4 ? 'b' : 'u', 8U * sizes[i]);
        return access_parse_insn(&transfer->access, name, error);
    }
    return refuse(error,
                  "no DS instruction of %s can fetch these %u-bit elements from such a tile\nuse "
                  "the other --major, or a pitch that is a multiple of 16",
                  transfer->access.isa.target->name, planner->rule->width);
}

static bool check_pitch(const struct planner *planner, cop_message *error) {
    struct tile_shape *const shape = &planner->transfer->shape;
    const struct target *const target = planner->matrix->isa.target;
    const char *const line = shape->is_column_major ? "column" : "row";
    const unsigned width = planner->rule->width;
    const unsigned lines = slots_along(planner, shape->is_column_major ? AXIS_COLUMN : AXIS_ROW);
    const uint32_t packed =
        slots_along(planner, shape->is_column_major ? AXIS_ROW : AXIS_COLUMN) * width / 8;
    const unsigned unit = divide_up(matrix_type_bits(planner->matrix->types[planner->operand]), 8);
    if (!shape->pitch)
        shape->pitch = packed;
    if (shape->pitch < packed || shape->pitch % unit)
        return refuse(
            error,
            "a pitch of %u bytes does not hold a %s of %s, which takes %u\ngive the pitch "
            "in bytes, as a multiple of %u",
            shape->pitch, line, matrix_operand_name(planner->operand), packed, unit);
    return (uint64_t)shape->pitch * (lines - 1) + packed <= target->family->max_lds ||
           refuse(error,
                  "%u %ss at a pitch of %u bytes do not fit the %u bytes of LDS that %s has\nuse a "
                  "smaller pitch",
                  lines, line, shape->pitch, target->family->max_lds, target->name);
}

bool transfer_plan(struct transfer *transfer, const struct matrix *matrix,
                   enum matrix_operand operand, struct tile_shape shape, cop_message *error) {
    const struct planner planner = {matrix, operand, &matrix->rules[operand], transfer};
    *transfer = (struct transfer){
        shape, .access = {.isa = matrix->isa, .active = low_bits(matrix->isa.wave)}};
    if (operand > MATRIX_D)
        return refuse(error, "cop plans no tile for %s\nuse --operand A, B, C or D",
                      matrix_operand_name(operand));
    if (operand == MATRIX_A && matrix->is_sparse && shape.is_column_major)
        return refuse(error, "a sparse A is stored in pairs along its rows\nuse --major row");
    if (matrix_broadcasts(matrix, operand))
        return refuse(error,
                      "a broadcast does not change how %s is loaded\nleave cbsz and blgp out",
                      matrix_operand_name(operand));
    return check_pitch(&planner, error) && choose_instruction(&planner, error);
}

bool transfer_list_accesses(const struct transfer *transfer, struct basis basis,
                            struct transfer_accesses *accesses, cop_message *error) {
    for (unsigned i = 0; i < transfer->count; i++) {
        struct lds_access access = transfer->access;
        for (unsigned lane = 0; lane < access.isa.wave; lane++)
            access.addresses[lane] += transfer->steps[i].offset;
        accesses->items[i] = (struct tile_access){access, basis};
        /* Each bit of the lane adds a fixed amount, so only memory can be lacking. */
        if (!access_find_formula(&access, accesses->formulas[i], &(bool){false}))
            return out_of_memory(error);
    }
    return true;
}
