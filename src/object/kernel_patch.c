#include "object/kernel_patch.h"

#include "object/metadata.h"
#include "object/note_edit.h"

static void raise_count(const struct meta_field *meta, enum meta_key key, uint32_t count,
                        int64_t *values) {
    /* An absent .agpr_count means none; of the other counts, absence says nothing. */
    if (count > meta[key].value && (meta[key].size || key == META_AGPRS))
        values[key] = count;
}

static void raise_registers(const struct target *target, const struct meta_field *meta,
                            struct registers least, struct descriptor *descriptor,
                            int64_t *values) {
    const bool uses_agprs = meta[META_AGPRS].value || !meta[META_AGPRS].size;
    const struct descriptor old = *descriptor;
    descriptor_raise(target, descriptor, least, uses_agprs);
    const struct registers allocated = descriptor_registers(target, descriptor);
    struct registers stated = least;
    if (target_in(target, WITH_UNIFIED_AGPRS) && (least.agprs || old.rsrc3 != descriptor->rsrc3)) {
        stated.agprs = (uint32_t)MAX(least.agprs, MIN(meta[META_AGPRS].value, allocated.agprs));
        stated.vgprs = stated.agprs ? allocated.vgprs : least.vgprs;
    }
    raise_count(meta, META_VGPRS, total_vector_registers(target, stated), values);
    raise_count(meta, META_AGPRS, least.agprs, values);
    if (least.sgprs)
        raise_count(meta, META_SGPRS, total_scalar_registers(target, least), values);
}

/* Updates the descriptor, and gives the metadata's matching values: UNSET where nothing changes. */
static void work_out(const struct target *target, const struct meta_field *meta,
                     const struct kernel_changes *changes, struct descriptor *descriptor,
                     int64_t values[META_KEY_COUNT]) {
    const uint32_t fitted = changes->least ? descriptor_max_group(target, descriptor) : 0;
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
    if (!changes->least)
        return;
    raise_registers(target, meta, *changes->least, descriptor, values);
    const uint32_t fits = descriptor_max_group(target, descriptor);
    if (fits < fitted && (fits < meta[META_MAX_GROUP].value || !meta[META_MAX_GROUP].size))
        values[META_MAX_GROUP] = fits;
}

static size_t list_narrow_fields(const struct code_object *object, const struct kernel *kernel,
                                 const struct kernel_changes *changes, struct note_edit *edits) {
    struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    int64_t values[META_KEY_COUNT];
    size_t count = 0;
    unsigned absent = 0;
    if (changes)
        work_out(object->target.target, kernel->meta, changes, &descriptor, values);
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++) {
        const int64_t value = changes ? values[key] : UINT32_MAX;
        if (kernel->meta[key].size && value != UNSET &&
            !meta_field_holds(kernel->meta[key], (uint32_t)value))
            edits[count++] = (struct note_edit){kernel->meta[key], .room_for = (uint32_t)value};
        if (changes && kernel->metadata && !kernel->meta[key].size && value > 0)
            absent |= 1U << key;
    }
    if (absent && metadata_entry_header(object, kernel).size)
        edits[count++] =
            (struct note_edit){metadata_entry_header(object, kernel), .new_keys = absent};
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
    char triple[TARGET_TRIPLE_SIZE];
    if (!target_id_equal(target, &object->target) && note) {
        if (object->notes.size != sizeof *note || !note->target.size)
            return refuse(error, "cop cannot change the features of this object: its metadata "
                                 "does not state the target exactly once\nleave out the suffix");
        edits[count++] = (struct note_edit){note->target, target_triple_format(target, triple)};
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
    work_out(prepared->target.target, prepared->meta, changes, &descriptor, values);
    memcpy(bytes + prepared->descriptor_at, &descriptor, sizeof descriptor);
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++)
        if (values[key] != UNSET && prepared->meta[key].size)
            meta_field_store(bytes, prepared->meta[key], (uint32_t)values[key]);
}
