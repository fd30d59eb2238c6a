#include "object/container.h"

#include "object/bundle.h"
#include "object/code_object.h"
#include "object/object_limits.h"

static void add_member(struct container *container, struct member member, struct text id) {
    member.id_at = container->ids.size;
    char *const copy = buffer_extend(&container->ids, id.length + 1);
    if (!copy)
        return;
    for (size_t i = 0; i < id.length; i++)
        copy[i] = (char)(id.start[i] >= ' ' && id.start[i] <= '~' ? id.start[i] : '?');
    copy[id.length] = '\0';
    buffer_append(&container->members, &member, sizeof member);
}

static bool add_lone_object(struct container *container, cop_message *error) {
    struct code_object object;
    char id[TARGET_TRIPLE_SIZE];
    if (!code_object_identify(&object, container->bytes, container->size, error))
        return false;
    add_member(container, (struct member){.size = container->size, .is_code_object = true},
               text_of(target_triple_format(&object.target, id)));
    return true;
}

/* Finds a bundle's size and form, and leaves its plain bytes parsed. */
static bool open_bundle(struct container *container, struct bundle_place *place, size_t index,
                        struct bundle *bundle, cop_message *error) {
    const uint8_t *const start = container->bytes + place->at;
    struct buffer *const plain = &container->unpacked;
    if (file_kind_of(start, place->size) == FILE_BUNDLE) {
        const bool ok = bundle_parse(bundle, start, place->size, error);
        place->size = bundle->size;
        return ok;
    }
    if (container->unpacked_bundle != index) {
        container->unpacked_bundle = SIZE_MAX;
        if (!compression_unpack(start, place->size, &place->form, &place->size, plain, error))
            return false;
        container->unpacked_bundle = index;
    }
    return bundle_parse(bundle, plain->data, plain->size, error);
}

/* What is listed for a GPU and is not bitcode is a code object, however damaged. */
static bool is_meant_as_code_object(const struct bundle_entry *entry, const uint8_t *bytes) {
    const bool is_bitcode = entry->size >= 2 && memcmp(bytes, "BC", 2) == 0;
    return file_kind_of(bytes, entry->size) == FILE_AMDGPU ||
           (memmem(entry->id.start, entry->id.length, "-gfx", 4) && !is_bitcode);
}

static bool add_bundle(struct container *container, struct bundle_place *place,
                       cop_message *error) {
    const size_t index = container_bundle_count(container);
    struct bundle bundle = {0};
    const bool ok = open_bundle(container, place, index, &bundle, error);
    for (size_t i = 0; ok && i < bundle_entry_count(&bundle); i++) {
        const struct bundle_entry *const entry = bundle_entry(&bundle, i);
        if (!entry->size)
            continue;
        const bool is_code_object = is_meant_as_code_object(entry, bundle.bytes + entry->at);
        add_member(container, (struct member){0, index, i, entry->at, entry->size, is_code_object},
                   entry->id);
    }
    buffer_free(&bundle.entries);
    return ok;
}

static size_t skip_zeros(const uint8_t *bytes, size_t at, size_t end) {
    while (at < end && !bytes[at])
        at++;
    return at;
}

/* The linker puts a bundle for each source file into the section, with zeros between. */
static bool add_bundles(struct container *container, size_t at, size_t end, cop_message *error) {
    uint64_t unpacked = 0;
    for (at = skip_zeros(container->bytes, at, end); at < end;) {
        const enum file_kind kind = file_kind_of(container->bytes + at, end - at);
        struct bundle_place place = {.at = at, .size = end - at};
        if (kind != FILE_BUNDLE && kind != FILE_COMPRESSED_BUNDLE)
            return refuse(error,
                          "the %s is inconsistent: at offset %zu there is %s, not an offload "
                          "bundle\ncopy or build it again",
                          container->kind == FILE_HOST ? ".hip_fatbin section" : "file of bundles",
                          at, file_describe(container->bytes + at, end - at));
        if (!add_bundle(container, &place, error))
            return false;
        unpacked += place.form.version ? container->unpacked.size : 0;
        if (unpacked > LIMIT_UNPACKED_FILE || container_count(container) > LIMIT_MEMBERS)
            return refuse(error,
                          "the file's bundles pass the limit of %d members or %u MiB "
                          "decompressed\ncheck that it is the right file",
                          LIMIT_MEMBERS, (unsigned)(LIMIT_UNPACKED_FILE / MIB));
        at = skip_zeros(container->bytes, at + place.size, end);
        place.room = at == end && container->kind != FILE_HOST ? SIZE_MAX : at - place.at;
        buffer_append(&container->bundles, &place, sizeof place);
        if (container->bundles.failed)
            return out_of_memory(error);
    }
    return true;
}

static bool add_members(struct container *container, cop_message *error) {
    size_t at = 0;
    size_t size = container->size;
    if (container->kind == FILE_AMDGPU)
        return add_lone_object(container, error);
    if (container->kind == FILE_OTHER)
        return refuse_file_kind(container->bytes, size, error);
    return (container->kind != FILE_HOST ||
            host_find_fatbin(container->bytes, container->size, &at, &size, error)) &&
           add_bundles(container, at, at + size, error);
}

bool container_open(struct container *container, const void *bytes, size_t size,
                    cop_message *error) {
    *container = (struct container){.bytes = bytes,
                                    .size = size,
                                    .kind = file_kind_of(bytes, size),
                                    .unpacked_bundle = SIZE_MAX};
    if (add_members(container, error) &&
        ((!container->members.failed && !container->ids.failed) || out_of_memory(error)) &&
        (container_count(container) ||
         refuse(error, "this is %s with no GPU code in it\nbuild it with --offload-arch=GPU",
                file_describe(bytes, size))))
        return true;
    container_close(container);
    return false;
}

void container_close(struct container *container) {
    buffer_free(&container->bundles);
    buffer_free(&container->members);
    buffer_free(&container->ids);
    buffer_free(&container->unpacked);
}

const char *container_target(const struct container *container, size_t index) {
    const char *const found = strstr(container_id(container, index), "-gfx");
    return found ? found + 1 : "";
}

const uint8_t *container_bytes(struct container *container, size_t index, cop_message *error) {
    const struct member *const member = container_member(container, index);
    if (container->kind == FILE_AMDGPU)
        return container->bytes;
    struct bundle_place place = *container_bundle_of(container, index);
    struct bundle bundle = {0};
    if (!place.form.version)
        return container->bytes + place.at + member->at;
    const bool ok = container->unpacked_bundle == member->bundle ||
                    open_bundle(container, &place, member->bundle, &bundle, error);
    buffer_free(&bundle.entries);
    return ok ? (const uint8_t *)container->unpacked.data + member->at : NULL;
}

/* Copies the file with a new bundle in the place of an old one. */
static bool splice(const struct container *container, const struct bundle_place *place,
                   const struct buffer *bundle, struct buffer *copy, cop_message *error) {
    if (bundle->size > place->room)
        return refuse(
            error,
            "the patched bundle no longer fits: it needs %zu bytes where the file has %zu, "
            "and what follows cannot move\npatch the member on its own: cop inspect FILE "
            "--extract --target GPU -o OUT",
            bundle->size, place->room);
    const bool is_last = place->room == SIZE_MAX;
    const size_t rest_at = place->at + (is_last ? place->size : MAX(place->size, bundle->size));
    const size_t gap = is_last ? 0 : rest_at - place->at - bundle->size;
    uint8_t *bytes =
        buffer_resize(copy, place->at + bundle->size + gap + container->size - rest_at);
    if (!bytes)
        return out_of_memory(error);
    bytes = mempcpy(bytes, container->bytes, place->at);
    bytes = mempcpy(bytes, bundle->data, bundle->size);
    memset(bytes, 0, gap);
    memcpy(bytes + gap, container->bytes + rest_at, container->size - rest_at);
    return true;
}

bool container_replace(struct container *container, size_t index, const struct buffer *content,
                       struct buffer *copy, cop_message *error) {
    const struct member *const member = container_member(container, index);
    if (container->kind == FILE_AMDGPU)
        return buffer_copy(copy, content) || out_of_memory(error);
    struct bundle_place place = *container_bundle_of(container, index);
    struct bundle bundle = {0};
    struct buffer plain = {0};
    struct buffer packed = {0};
    const bool ok =
        open_bundle(container, &place, member->bundle, &bundle, error) &&
        bundle_replace(&bundle, member->entry, content, &plain, error) &&
        (!place.form.version || compression_pack(place.form, &plain, place.room, &packed, error)) &&
        splice(container, &place, place.form.version ? &packed : &plain, copy, error);
    buffer_free(&bundle.entries);
    buffer_free(&plain);
    buffer_free(&packed);
    return ok;
}
