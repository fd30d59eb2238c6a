/* The operands of image instructions, whose sizes follow from the modifiers. */
#ifndef ISA_IMAGE_H
#define ISA_IMAGE_H

#include "isa/insn.h"

/* What an address is made of. These stand in the `count` of its item. */
enum image_part {
    IMAGE_OFFSET = 1 << 0,
    IMAGE_BIAS = 1 << 1,
    IMAGE_COMPARE = 1 << 2,
    IMAGE_GRADIENTS = 1 << 3,
    IMAGE_G16 = 1 << 4, /* the gradients have 16 bits */
    IMAGE_COORDINATES = 1 << 5,
    IMAGE_LOD = 1 << 6, /* or a clamp, or a mip level */
    IMAGE_RAY = 1 << 7,
    IMAGE_RAY64,
    IMAGE_RAY_DUAL,
    IMAGE_RAY8,
};

/* The values of dim from this one up are multisampled. */
enum { DIM_2D_MSAA = 6 };

enum { IMAGE_MAX_ADDRESSES = 13 };

/* An address as the registers, or runs of registers, that it is given in. */
struct image_address {
    unsigned count;
    struct operand parts[IMAGE_MAX_ADDRESSES];
};

unsigned image_data_size(const struct insn *insn);
unsigned image_first_address_size(struct isa isa, const struct insn *insn, const struct item *item);

/* Reads the parts from the instruction's words. */
void image_read_address(struct isa isa, const struct insn *insn, const struct item *item,
                        struct image_address *address);

/* Puts them there, after the first, and returns the instruction's length. */
unsigned image_write_address(struct isa isa, const struct image_address *address,
                             struct insn *insn);

/* Whether the instruction has a form with as many registers as its dim asks for. */
bool image_address_exists(struct isa isa, const struct insn *insn, const struct item *item);

/* Whether LLVM takes a run of so many registers, which may be more than the instruction reads. */
bool image_address_may_have(struct isa isa, const struct insn *insn, const struct item *item,
                            unsigned registers);

#endif
