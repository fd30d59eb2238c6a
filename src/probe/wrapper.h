/* The code around a body, for rows of other registers than the blob's own code loads and stores. It
 * is written over the blob's, and uses the blob's loops for a fill and a dump. */
#ifndef PROBE_WRAPPER_H
#define PROBE_WRAPPER_H

#include "probe/body.h"
#include "probe/program.h"

struct wrapper_plan {
    struct isa isa;
    struct columns inputs;
    struct columns outputs;
    uint32_t zeroed_end; /* v10 up to this VGPR start as zero, as do the outputs */
    uint32_t input_prefix;
    uint32_t output_prefix;
    bool fills;
};

/* The last wrapper that was made. A sweep needs the same one again and again. */
struct wrapper {
    struct wrapper_plan plan; /* whose target is NULL if there is none */
    struct wrapper_piece {
        uint32_t at; /* in bytes from the kernel's entry */
        struct buffer words;
    } head, loads, stores;
    uint32_t vgprs;
    uint32_t sgprs;

    struct buffer text;
    struct body assembled;
};

bool wrapper_plans_equal(const struct wrapper_plan *a, const struct wrapper_plan *b);

void wrapper_free(struct wrapper *wrapper);

/* Writes it into a copy of the blob's code. The loads and the stores take the two ends of the sled,
 * so `section` gets a shorter one, and the registers that the wrapper needs. */
bool wrapper_write(struct wrapper *wrapper, const struct wrapper_plan *plan,
                   const struct blob_marks *marks, struct blob_section *section, uint8_t *code,
                   cop_message *error);

#endif
