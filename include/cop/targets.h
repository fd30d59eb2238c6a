/* The GPUs that cop knows, and their instructions. */
#ifndef COP_TARGETS_H
#define COP_TARGETS_H

#include <cop/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns a target's name, from index 0, and NULL after the last. The generic ones come last. */
const char *cop_target_name(size_t index);

/* Returns a number of a target's, or -1 if there is no such target or name: "wave" (the default
 * size), "max_lds" (in bytes), and as 0 or 1 "wave32", "wave64", "agprs", "gds", "xnack",
 * "sramecc", "generic" and "patchable" (this build has a code object for it). */
int64_t cop_target_get(const char *target, const char *name);

typedef struct cop_opcode {
    const char *mnemonic;
    uint32_t is_modelled;
    char example[516]; /* a line that uses it, in the target's default wave size */
} cop_opcode;

/* Describes a target's instruction, from index 0. Returns 0 after the last, and for a target that
 * cop does not know. */
int cop_target_opcode(const char *target, size_t index, cop_opcode *opcode);

#ifdef __cplusplus
}
#endif
#endif
