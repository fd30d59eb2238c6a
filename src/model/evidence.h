/* What stands behind the model's answer for an instruction. docs/model.md gives the sources. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "isa/opcode.h"

/* From the strongest to the weakest. */
enum evidence {
    EVIDENCE_MEASURED, /* on this generation */
    EVIDENCE_RELATED,  /* measured on another */
    EVIDENCE_MANUAL,
};

static inline const char *evidence_name(enum evidence evidence) {
    return evidence == EVIDENCE_MEASURED  ? "measured"
           : evidence == EVIDENCE_RELATED ? "related"
                                          : "manual";
}

/* The basis of an instruction's usual rule on a target. */
enum evidence evidence_of(const struct opcode *op, const struct target *target);

/* Its name, or NULL where the instruction is not modelled. */
const char *evidence_name_of(const struct opcode *op, const struct target *target);

/* Names the GPUs on which published results were captured for this instruction, which the model
 * reproduces, as in "gfx1035, gfx1036". Empty if there are none, or if its rules differ on this
 * target. Returns `text`. */
enum { CAPTURES_TEXT_SIZE = 64 };
const char *evidence_captured_on(const struct opcode *op, const struct target *target,
                                 char text[CAPTURES_TEXT_SIZE]);

#endif
