/* Patching a probe into the built-in code object of its target. */
#ifndef COP_PATCH_H
#define COP_PATCH_H

#include <cop/probe.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps the parsed code objects and the memory that patches reuse. One thread may use it at a
 * time. */
typedef struct cop_patcher cop_patcher;

/* Returns a patcher, or NULL without memory. */
cop_patcher *cop_patcher_new(void);

/* Frees the patcher. NULL is allowed. */
void cop_patcher_free(cop_patcher *patcher);

/* Makes the code object for a probe, which must have a target. `*object` lasts until the patcher's
 * next patch. After the first patch for a target, it allocates only to hold a larger probe. */
cop_status cop_patch(cop_patcher *patcher, const cop_probe *probe, const void **object,
                     size_t *size, cop_message *error);

/* Returns the last patch's warnings, from index 0, and NULL after the last. */
const cop_message *cop_patcher_warning(const cop_patcher *patcher, size_t index);

/* Gives the bytes that the last patch's kernel expects before each workgroup's rows, in its input
 * (for a fill from bytes) and in its output (for a dump). Both are 0 under the plain convention. */
void cop_patcher_prefixes(const cop_patcher *patcher, size_t *input, size_t *output);

#ifdef __cplusplus
}
#endif
#endif
