/* The probe convention, which docs/probes.md states for users. */
#ifndef PROBE_CONVENTION_H
#define PROBE_CONVENTION_H

#include "isa/operand.h"

enum {
    ROW_VALUES = 4,
    ROW_BYTES = 4 * ROW_VALUES,
    FIRST_INPUT = 4,   /* v4 */
    FIRST_RESULT = 10, /* v10 */
    RESULTS = 16,
    RESULT_BYTES = 4 * RESULTS,
    OUTPUT_OFFSET_VGPR = 2,
    OUTPUT_OFFSET_REGISTER = REG_V0 + OUTPUT_OFFSET_VGPR,
    INPUT_ADDRESS_REGISTER = 4,  /* s[4:5] */
    OUTPUT_ADDRESS_REGISTER = 6, /* s[6:7] */

    /* The registers that hold something when the body starts, a bit each. */
    DEFINED_VGPRS = 0x7 | 0xf << FIRST_INPUT | 0xffff << FIRST_RESULT,
    DEFINED_SGPRS = 0xf << 4,

    /* The least that a body gets when cop cannot see what it uses. */
    UNCHECKED_VGPRS = 128,
    UNCHECKED_SGPRS = 48,
};

static inline uint32_t default_group(unsigned wave) {
    return wave == 32 ? 1024 : 512;
}

#endif
