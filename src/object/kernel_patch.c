#include "object/kernel_patch.h"

#include "object/metadata.h"
#include "object/note_edit.h"

#include <stdio.h>

/* Updates the descriptor, and gives the metadata's matching values: UNSET where nothing changes. */
static void work_out(const struct target *target, const struct kernel_changes *changes,
                     struct descriptor *descriptor, int64_t values[META_KEY_COUNT]) {
    descriptor_update(target, descriptor, &changes->settings, changes->registers);
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++)
        values[key] = UNSET;
    values[META_LDS] = changes->settings.value[SETTING_LDS];
    values[META_WAVE] = changes->settings.value[SETTING_WAVE];
    if (changes->registers) {
        values[META_VGPRS] = total_vector_registers(target, *changes->registers);
        values[META_AGPRS] = changes->registers->agprs;
        values[META_SGPRS] = total_scalar_registers(target, *changes->registers);
    }
    if (changes->max_group)
        values[META_MAX_GROUP] = MIN(changes->max_group, descriptor_max_group(target, descriptor));
}

static size_t list_narrow_fields(const struct code_object *object, const struct kernel *kernel,
                                 const struct kernel_changes *changes, struct note_edit *edits) {
    struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    int64_t values[META_KEY_COUNT];
    size_t count = 0;
    if (changes)
        work_out(object->target.target, changes, &descriptor, values);
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++) {
        const int64_t value = changes ? values[key] : UINT32_MAX;
        if (kernel->meta[key].size && value != UNSET &&
            !meta_field_holds(kernel->meta[key], (uint32_t)value))
            edits[count++] = (struct note_edit){kernel->meta[key], NULL};
    }
    return count;
}

/* Parses the copy, since the fields have moved. */
static bool locate_fields(struct prepared_kernel *prepared, size_t index, cop_message *error) {
    struct code_object copy;
    if (!code_object_open(&copy, prepared->bytes.data, prepared->bytes.size, error))
        return false;
    const bool found = index < code_object_kernel_count(&copy) &&
                       code_object_kernel(&copy, index)->descriptor_at == prepared->descriptor_at;
    if (found)
        memcpy(prepared->meta, code_object_kernel(&copy, index)->meta, sizeof prepared->meta);
    code_object_close(&copy);
    return found || refuse(error, "the code object is inconsistent: its note overlaps other "
                                  "parts\nbuild it again");
}

bool kernel_prepare(const struct code_object *object, const struct kernel *kernel,
                    const struct target_id *target, const struct kernel_changes *changes,
                    struct prepared_kernel *prepared, cop_message *error) {
    const struct note *const note = object->notes.data;
    struct note_edit edits[META_KEY_COUNT + 1];
    size_t count = list_narrow_fields(object, kernel, changes, edits);
    char name[TARGET_ID_SIZE];
    char triple[TARGET_ID_SIZE + 32];
    if (!target_id_equal(target, &object->target) && note) {
        if (object->notes.size != sizeof *note || !note->target.size)
            return refuse(error, "cop cannot change the features of this object: its metadata "
                                 "does not state the target exactly once\nleave out the suffix");
        snprintf(triple, sizeof triple, "amdgcn-amd-amdhsa--%s", target_id_format(target, name));
        edits[count++] = (struct note_edit){note->target, triple};
    }
    prepared->target = *target;
    prepared->descriptor_at = kernel->descriptor_at;
    if (!note_edit_copy(object, edits, count, &prepared->bytes, error))
        return false;
    elf_set_features(prepared->bytes.data, target);
    return locate_fields(prepared, (size_t)(kernel - code_object_kernel(object, 0)), error);
}

void kernel_apply(const struct prepared_kernel *prepared, const struct kernel_changes *changes,
                  uint8_t *bytes) {
    struct descriptor descriptor = descriptor_load(bytes + prepared->descriptor_at);
    int64_t values[META_KEY_COUNT];
    work_out(prepared->target.target, changes, &descriptor, values);
    memcpy(bytes + prepared->descriptor_at, &descriptor, sizeof descriptor);
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++)
        if (values[key] != UNSET && prepared->meta[key].size)
            meta_field_store(bytes, prepared->meta[key], (uint32_t)values[key]);
}
