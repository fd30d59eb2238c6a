#include "inspect/descriptor_fields.h"
#include "inspect/file.h"
#include "object/metadata.h"

#include <stdio.h>
#include <stdlib.h>

/* A GPU that cop does not know goes by its name in the bundle, or else in the metadata. */
static void name_target(cop_object *object, const char *listed_as) {
    const struct note *const note = object->code.notes.data;
    const struct text stated =
        *listed_as || !note ? text_of(listed_as) : metadata_string(&note->root, "amdhsa.target");
    const char *const name = stated.length ? memmem(stated.start, stated.length, "gfx", 3) : NULL;
    struct target_id known;
    cop_message ignored;
    if (name)
        snprintf(object->target, sizeof object->target, "%.*s", (int)(text_end(stated) - name),
                 name);
    object->target[strspn(object->target, "abcdefghijklmnopqrstuvwxyz0123456789:+-")] = '\0';
    if (object->code.target.target != &unknown_target || !name ||
        target_id_parse(object->target, &known, &ignored))
        target_id_format(&object->code.target, object->target);
}

static bool examine(cop_object *object, const char *listed_as, cop_message *error) {
    struct findings *const findings = &object->findings;
    name_target(object, listed_as);
    findings->kernel = COP_NONE;
    check_object(&object->code, listed_as, findings);
    for (size_t i = 0; i < code_object_kernel_count(&object->code); i++) {
        const struct kernel *const kernel = code_object_kernel(&object->code, i);
        buffer_append(&object->names_at, &object->names.size, sizeof(size_t));
        buffer_append(&object->names, kernel->name.start, kernel->name.length);
        buffer_append(&object->names, "", 1);
        findings->kernel = i;
        check_kernel(&object->code, kernel, findings);
    }
    return (!findings_failed(findings) && !object->names.failed && !object->names_at.failed) ||
           out_of_memory(error);
}

cop_status cop_object_open(cop_file *file, size_t member, cop_object **object, cop_message *error) {
    *object = calloc(1, sizeof **object);
    if ((*object || out_of_memory(error)) &&
        file_open_code(file, member, &(*object)->code, &(*object)->bytes, error) &&
        examine(*object, container_target(&file->container, member), error))
        return COP_OK;
    cop_object_close(*object);
    *object = NULL;
    return error->status;
}

void cop_object_close(cop_object *object) {
    if (!object)
        return;
    code_object_close(&object->code);
    buffer_free(&object->bytes);
    buffer_free(&object->names);
    buffer_free(&object->names_at);
    findings_free(&object->findings);
    free(object);
}

const char *cop_object_target(const cop_object *object) {
    return object->target;
}

unsigned cop_object_version(const cop_object *object) {
    return object->code.version;
}

const char *cop_object_kernel(const cop_object *object, size_t kernel) {
    if (kernel >= code_object_kernel_count(&object->code))
        return NULL;
    return (const char *)object->names.data + ((const size_t *)object->names_at.data)[kernel];
}

int64_t cop_object_get(const cop_object *object, size_t kernel, const char *name) {
    struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS];
    if (kernel >= code_object_kernel_count(&object->code))
        return -1;
    const struct kernel *const found = code_object_kernel(&object->code, kernel);
    const msgpack_object *const value = name[0] == '.' ? metadata_get(found->metadata, name) : NULL;
    if (value && value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return (int64_t)MIN(value->via.u64, INT64_MAX);
    if (!found->descriptor_at)
        return -1;
    const struct descriptor descriptor = descriptor_load(object->code.bytes + found->descriptor_at);
    const size_t count = descriptor_fields(object->code.target.target, &descriptor, fields);
    for (size_t i = 0; i < count; i++)
        if (strcmp(fields[i].name, name) == 0)
            return fields[i].value;
    return -1;
}

const cop_message *cop_object_finding(cop_object *object, size_t index, size_t *kernel) {
    const struct findings *const findings = &object->findings;
    if (index >= findings_count(findings))
        return NULL;
    const struct finding *const finding = findings_at(findings, index);
    message_format(&object->finding, finding->is_fault ? COP_FAULT : COP_OK, "%s\n%s",
                   finding_text(findings, finding), finding_remedy(findings, finding));
    if (kernel)
        *kernel = finding->kernel;
    return &object->finding;
}
