/* Changing a kernel's descriptor and metadata together, so that they never disagree. Blobs and
 * other people's objects both go this way: prepare once, then apply any number of times. */
#ifndef OBJECT_KERNEL_PATCH_H
#define OBJECT_KERNEL_PATCH_H

#include "object/code_object.h"

struct kernel_changes {
    struct settings settings;          /* UNSET keeps a setting */
    const struct registers *registers; /* NULL keeps the counts */
    uint32_t max_group; /* in lanes, and lowered to what the registers allow; 0 keeps it */

    /* For a kernel with code of its own, instead of those two: the counts only rise to cover this,
     * and the largest workgroup only falls to what they then allow. */
    const struct registers *least;
};

/* A copy of an object in which a kernel's metadata has room for some changes. */
struct prepared_kernel {
    struct buffer bytes;
    struct target_id target;
    size_t descriptor_at;
    struct meta_field meta[META_KEY_COUNT];
};

/* Makes room for `changes`, or with NULL for any. The copy gets the features of `target`. With
 * nothing to widen or retarget, it equals the original. */
bool kernel_prepare(const struct code_object *object, const struct kernel *kernel,
                    const struct target_id *target, const struct kernel_changes *changes,
                    struct prepared_kernel *prepared, cop_message *error);

/* Stores the changes into `bytes`, which are the prepared ones or a copy. It does not allocate. */
void kernel_apply(const struct prepared_kernel *prepared, const struct kernel_changes *changes,
                  uint8_t *bytes);

#endif
