#include "isa/image.h"

/* By the value of dim: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array. */
static const struct {
    uint8_t coordinates;
    uint8_t gradients;
} dimensions[] = {{1, 2}, {2, 4}, {3, 6}, {3, 4}, {2, 2}, {3, 4}, {3, 4}, {4, 4}};

/* The node, the extent, the origin, the direction, and its inverse or a second node. With a16 the
 * direction and its inverse share their registers. */
enum { RAY_ORIGIN = 2, RAY_DIRECTION = 3 };
static const uint8_t ray_parts[][5] = {
    {1, 1, 3, 3, 3}, {2, 1, 3, 3, 3}, {2, 2, 3, 3, 2}, {2, 2, 3, 3, 1}};

unsigned image_data_size(const struct insn *insn) {
    const bool gathers = form_layout(insn->form)->rules & RULE_GATHER;
    const unsigned channels =
        gathers ? 4 : (unsigned)MAX(1, __builtin_popcount(insn_field(insn, FIELD_DMASK)));
    return (insn_field(insn, FIELD_D16) ? (channels + 1) / 2 : channels) +
           insn_field(insn, FIELD_TFE);
}

static unsigned extra_arguments(unsigned parts) {
    return (unsigned)__builtin_popcount(parts & (IMAGE_OFFSET | IMAGE_BIAS | IMAGE_COMPARE));
}

/* gfx9 has no dim, so there this is the least that any image needs. */
static unsigned address_registers(struct isa isa, const struct insn *insn, unsigned parts) {
    const bool a16 = insn_field(insn, FIELD_A16);
    if (parts >= IMAGE_RAY) {
        const uint8_t *const sizes = ray_parts[parts - IMAGE_RAY];
        return (unsigned)(sizes[0] + sizes[1] + sizes[2] + sizes[3] + (a16 ? 0 : sizes[4]));
    }
    if (target_in(isa.target, ANY_GFX9))
        return extra_arguments(parts) + (parts & IMAGE_GRADIENTS ? 2 : 1);
    const unsigned dim = insn_field(insn, FIELD_DIM);
    const unsigned components =
        (parts & IMAGE_COORDINATES ? dimensions[dim].coordinates : 0U) + !!(parts & IMAGE_LOD);
    unsigned gradients = parts & IMAGE_GRADIENTS ? dimensions[dim].gradients : 0;
    if (parts & IMAGE_G16) /* those for each of the two directions are packed apart */
        gradients = round_up(gradients / 2, 2);
    return extra_arguments(parts) + gradients + (a16 ? (components + 1) / 2 : components);
}

/* No tuple has 13 to 15 registers. */
static unsigned tuple_for(unsigned registers) {
    return registers > 12 ? 16 : registers;
}

/* How many parts the encoding has room for. The last one holds all that is left. */
static unsigned room_for_parts(struct isa isa, const struct insn *insn, const struct item *item) {
    if (!(item->flags & ITEM_SCATTERED))
        return 1;
    if (target_in(isa.target, ANY_GFX10))
        return IMAGE_MAX_ADDRESSES;
    return target_in(isa.target, FROM_GFX12) && insn_takes(insn, FIELD_UNORM) ? 4 : 5;
}

/* Where a part's number lies, counted in bytes. gfx12 keeps the fifth before the others. */
static unsigned part_byte(struct isa isa, unsigned part) {
    if (target_in(isa.target, FROM_GFX12))
        return part == 4 ? 7 : 8 + part;
    return part ? 7 + part : 4;
}

void image_read_address(struct isa isa, const struct insn *insn, const struct item *item,
                        struct image_address *address) {
    const unsigned room = room_for_parts(isa, insn, item);
    const bool by_vectors = item->count >= IMAGE_RAY && room == 5;
    const bool moves_ray = item->count == IMAGE_RAY_DUAL || item->count == IMAGE_RAY8;
    unsigned left = address_registers(isa, insn, item->count);
    for (address->count = 0; left; address->count++) {
        const unsigned part = address->count;
        const unsigned size = part + 1 == room ? left
                              : by_vectors     ? ray_parts[item->count - IMAGE_RAY][part]
                                               : 1;
        const unsigned number = ((const uint8_t *)insn->words)[part_byte(isa, part)];
        address->parts[part] = (struct operand){(uint16_t)(REG_V0 + number),
                                                (uint8_t)tuple_for(size), TYPE_B32, OPERAND_READ};
        /* On entering an instance, these give the ray back in that instance's coordinates. */
        if (moves_ray && (part == RAY_ORIGIN || part == RAY_DIRECTION))
            address->parts[part].flags |= OPERAND_WRITTEN;
        left -= size;
    }
}

unsigned image_first_address_size(struct isa isa, const struct insn *insn,
                                  const struct item *item) {
    struct image_address address = {0};
    image_read_address(isa, insn, item, &address);
    return address.parts[0].count;
}

unsigned image_write_address(struct isa isa, const struct image_address *address,
                             struct insn *insn) {
    for (unsigned part = 1; part < address->count; part++)
        ((uint8_t *)insn->words)[part_byte(isa, part)] = (uint8_t)address->parts[part].code;
    if (target_in(isa.target, FROM_GFX12))
        return 3;
    const unsigned further_words = divide_up(address->count - 1, 4);
    if (target_in(isa.target, ANY_GFX10))
        insn->words[0] = field_set(insn->words[0], 1, 2, further_words);
    return 2 + further_words;
}

/* A sampler takes no multisampled array, so it needs three coordinates at most. */
static unsigned most_registers(const struct insn *insn, unsigned parts) {
    if (parts >= IMAGE_RAY)
        return IMAGE_MAX_ADDRESSES;
    if (!opcode_has(insn->op, SAMPLES))
        return 4;
    return extra_arguments(parts) + 3 + !!(parts & IMAGE_LOD) + (parts & IMAGE_GRADIENTS ? 6 : 0);
}

static bool is_tuple_within(unsigned registers, unsigned most) {
    return registers <= MIN(most, 12) || registers == 4 || (registers == 8 && most >= 5) ||
           (registers == 16 && most >= 9);
}

bool image_address_exists(struct isa isa, const struct insn *insn, const struct item *item) {
    const unsigned registers = address_registers(isa, insn, item->count);
    const unsigned most = most_registers(insn, item->count);
    return item->flags & ITEM_SCATTERED ? registers <= most
                                        : is_tuple_within(tuple_for(registers), most);
}

bool image_address_may_have(struct isa isa, const struct insn *insn, const struct item *item,
                            unsigned registers) {
    const unsigned least = address_registers(isa, insn, item->count);
    if (!target_in(isa.target, ANY_GFX9))
        return !(item->flags & ITEM_SCATTERED) && registers == 8 && least >= 5 && least <= 7;
    return registers >= least && is_tuple_within(registers, most_registers(insn, item->count));
}
