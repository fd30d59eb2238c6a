#include "inspect/file.h"

#include <stdlib.h>

static cop_status finish_opening(bool ok, cop_file **file, const cop_message *error) {
    if (!ok) {
        cop_file_close(*file);
        *file = NULL;
    }
    return status_of(ok, error);
}

cop_status cop_file_open(const char *path, cop_file **file, cop_message *error) {
    cop_file *const opened = *file = calloc(1, sizeof **file);
    return finish_opening(
        (opened || out_of_memory(error)) && mapped_file_open(&opened->mapped, path, error) &&
            container_open(&opened->container, opened->mapped.bytes, opened->mapped.size, error),
        file, error);
}

cop_status cop_file_open_memory(const void *bytes, size_t size, cop_file **file,
                                cop_message *error) {
    cop_file *const opened = *file = calloc(1, sizeof **file);
    return finish_opening((opened || out_of_memory(error)) &&
                              container_open(&opened->container, bytes, size, error),
                          file, error);
}

void cop_file_close(cop_file *file) {
    if (!file)
        return;
    container_close(&file->container);
    mapped_file_close(&file->mapped);
    buffer_free(&file->copy);
    buffer_free(&file->findings);
    buffer_free(&file->finding_texts);
    buffer_free(&file->warnings.items);
    free(file);
}

const char *cop_file_member(const cop_file *file, size_t member) {
    return member < container_count(&file->container) ? container_id(&file->container, member)
                                                      : NULL;
}

bool file_check_member(const cop_file *file, size_t member, cop_message *error) {
    return member < container_count(&file->container) ||
           refuse(error, "the file has no member %zu\nuse 0 to %zu; 'cop inspect' lists them",
                  member, container_count(&file->container) - 1);
}

cop_status cop_file_extract(cop_file *file, size_t member, const void **bytes, size_t *size,
                            cop_message *error) {
    *bytes = file_check_member(file, member, error)
                 ? container_bytes(&file->container, member, error)
                 : NULL;
    *size = *bytes ? container_member(&file->container, member)->size : 0;
    return status_of(*bytes, error);
}

bool file_open_code(cop_file *file, size_t member, struct code_object *code, struct buffer *copy,
                    cop_message *error) {
    const void *bytes;
    size_t size;
    if (cop_file_extract(file, member, &bytes, &size, error) != COP_OK)
        return false;
    const struct bundle_place *const bundle = container_bundle_of(&file->container, member);
    if (bundle && bundle->form.version) {
        if (!buffer_assign(copy, bytes, size))
            return out_of_memory(error);
        bytes = copy->data;
    }
    return code_object_open(code, bytes, size, error);
}

cop_status cop_file_find(cop_file *file, const char *target, const char *kernel, size_t *member,
                         cop_message *error) {
    return status_of(
        file_select_one(file, (struct member_choice){target, kernel, COP_NONE}, member, error),
        error);
}

const cop_message *cop_file_warning(const cop_file *file, size_t index) {
    return messages_at(&file->warnings, index);
}
