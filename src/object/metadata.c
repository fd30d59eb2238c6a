#include "object/metadata.h"

#include "object/msgpack_counts.h"

#include <errno.h>

enum { NT_AMDGPU_METADATA = 32 };

const char *const meta_key_names[META_KEY_COUNT] = {
    [META_LDS] = ".group_segment_fixed_size",
    [META_SCRATCH] = ".private_segment_fixed_size",
    [META_KERNARG_SIZE] = ".kernarg_segment_size",
    [META_WAVE] = ".wavefront_size",
    [META_VGPRS] = ".vgpr_count",
    [META_AGPRS] = ".agpr_count",
    [META_SGPRS] = ".sgpr_count",
    [META_MAX_GROUP] = ".max_flat_workgroup_size",
};

static const msgpack_object_kv *find_pair(const msgpack_object *map, const char *key) {
    const size_t length = strlen(key);
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return NULL;
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *const pair = &map->via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == length &&
            memcmp(pair->key.via.str.ptr, key, length) == 0)
            return pair;
    }
    return NULL;
}

const msgpack_object *metadata_get(const msgpack_object *map, const char *key) {
    const msgpack_object_kv *const pair = find_pair(map, key);
    return pair ? &pair->val : NULL;
}

struct text metadata_string(const msgpack_object *map, const char *key) {
    const msgpack_object *const value = metadata_get(map, key);
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size
               ? (struct text){value->via.str.ptr, value->via.str.size}
               : text_of("");
}

uint64_t metadata_number(const msgpack_object *map, const char *key) {
    const msgpack_object *const value = metadata_get(map, key);
    return value && value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? value->via.u64 : 0;
}

/* msgpack-c gives no positions, but its strings point into the input, and a value follows its key.
 */
static struct meta_field locate(const struct code_object *object, const msgpack_object *map,
                                const char *key, msgpack_object_type type) {
    const msgpack_object_kv *const pair = find_pair(map, key);
    if (!pair || pair->val.type != type)
        return (struct meta_field){0};
    const uint8_t *const start = (const uint8_t *)pair->key.via.str.ptr + pair->key.via.str.size;
    const size_t at = (size_t)(start - object->bytes);
    if (type == MSGPACK_OBJECT_STR) {
        const size_t header = *start < 0xc0 ? 1 : 1 + ((size_t)1 << (*start - 0xd9));
        return (struct meta_field){at, header + pair->val.via.str.size, 0};
    }
    return (struct meta_field){at, *start < 0x80 ? 1 : 1 + ((size_t)1 << (*start & 3)),
                               pair->val.via.u64};
}

/* Walks back from the first key's text, over the header of that string and then of the map. With
 * the sizes below 128, a one-byte header cannot be taken for the end of a longer one. */
struct meta_field metadata_entry_header(const struct code_object *object,
                                        const struct kernel *kernel) {
    const msgpack_object_map *const map = &kernel->metadata->via.map;
    const msgpack_object_str *const key = &map->ptr[0].key.via.str;
    if (map->ptr[0].key.type != MSGPACK_OBJECT_STR || !key->size || key->size > 127 ||
        map->size > 127)
        return (struct meta_field){0};
    const uint8_t *end = (const uint8_t *)key->ptr;
    end -= end[-1] >= 0xa0 ? 1 : end[-2] == 0xd9 ? 2 : end[-3] == 0xda ? 3 : 5;
    const size_t size = end[-1] >= 0x80 ? 1 : end[-3] == 0xde ? 3 : 5;
    return (struct meta_field){(size_t)(end - object->bytes) - size, size, map->size};
}

bool meta_field_holds(struct meta_field field, uint32_t value) {
    return value <= (field.size == 1 ? 127 : low_bits(8 * ((unsigned)field.size - 1)));
}

void meta_field_store(uint8_t *bytes, struct meta_field field, uint32_t value) {
    uint64_t rest = value;
    for (size_t i = field.size - 1; i > 0; i--, rest >>= 8)
        bytes[field.at + i] = (uint8_t)rest;
    bytes[field.at] =
        (uint8_t)(field.size == 1 ? value : 0xcc + (unsigned)__builtin_ctzll(field.size - 1));
}

static bool refuse_note(const char *problem, size_t at, cop_message *error) {
    return refuse(error,
                  "the code object is inconsistent: the note at offset %zu %s\nbuild it again", at,
                  problem);
}

static bool add_kernels(struct code_object *object, const struct note *note, cop_message *error) {
    const msgpack_object *const list = metadata_get(&note->root, "amdhsa.kernels");
    for (uint32_t i = 0; i < metadata_length(list); i++) {
        const msgpack_object *const entry = &list->via.array.ptr[i];
        struct kernel kernel = {.name = metadata_string(entry, ".name"),
                                .symbol = metadata_string(entry, ".symbol"),
                                .metadata = entry};
        if (!kernel.name.length)
            return refuse_note("has a kernel without a .name", note->header_at, error);
        for (enum meta_key key = 0; key < META_KEY_COUNT; key++)
            kernel.meta[key] =
                locate(object, entry, meta_key_names[key], MSGPACK_OBJECT_POSITIVE_INTEGER);
        buffer_append(&object->kernels, &kernel, sizeof kernel);
    }
    return !object->kernels.failed || out_of_memory(error);
}

static bool unpack_note(struct code_object *object, struct note *note, cop_message *error) {
    size_t used = 0;
    if (!object->zone && !(object->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)))
        return out_of_memory(error);
    if (!msgpack_counts_hold(object->bytes + note->at, note->size))
        return refuse_note("holds no valid msgpack map", note->header_at, error);
    errno = 0; /* msgpack-c says "no memory" of deep nesting too */
    const msgpack_unpack_return result = msgpack_unpack(
        (const char *)object->bytes + note->at, note->size, &used, object->zone, &note->root);
    if (result < 0 && errno == ENOMEM)
        return out_of_memory(error);
    if (result <= MSGPACK_UNPACK_CONTINUE || note->root.type != MSGPACK_OBJECT_MAP)
        return refuse_note("holds no valid msgpack map", note->header_at, error);
    note->target = locate(object, &note->root, "amdhsa.target", MSGPACK_OBJECT_STR);
    return add_kernels(object, note, error);
}

static uint64_t padded(uint64_t size) {
    return (size + 3) & ~UINT64_C(3);
}

/* Appends the places of the metadata notes in a run of notes. */
static bool list_notes(const struct code_object *object, size_t at, size_t size,
                       struct buffer *notes, cop_message *error) {
    for (const size_t end = at + size; at < end;) {
        static const Elf64_Nhdr zeros;
        Elf64_Nhdr header;
        /* Removing a note's section leaves its segment full of zeros, of any length. */
        if (end - at < sizeof header && memcmp(object->bytes + at, &zeros, end - at) == 0)
            break;
        if (end - at < sizeof header)
            return refuse_note("is cut short", at, error);
        memcpy(&header, object->bytes + at, sizeof header);
        const uint64_t content_at = at + sizeof header + padded(header.n_namesz);
        if (!span_fits(content_at, header.n_descsz, end))
            return refuse_note("is cut short", at, error);
        const bool is_metadata = header.n_type == NT_AMDGPU_METADATA && header.n_namesz == 7 &&
                                 memcmp(object->bytes + at + sizeof header, "AMDGPU", 7) == 0;
        const struct note note = {.header_at = at, .at = content_at, .size = header.n_descsz};
        if (is_metadata)
            buffer_append(notes, &note, sizeof note);
        at = content_at + padded(header.n_descsz);
    }
    return !notes->failed || out_of_memory(error);
}

static bool list_section_notes(const struct code_object *object, struct buffer *notes,
                               cop_message *error) {
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type == SHT_NOTE &&
            !list_notes(object, section.sh_offset, section.sh_size, notes, error))
            return false;
    }
    return true;
}

bool metadata_sections_differ(const struct code_object *object, bool *differ) {
    struct buffer found = {0};
    cop_message error;
    /* Sections that hold no metadata at all mislead nobody. */
    *differ = !list_section_notes(object, &found, &error) ||
              (found.size && found.size != object->notes.size);
    for (size_t i = 0; !*differ && i < found.size / sizeof(struct note); i++) {
        const struct note *const ours = (const struct note *)object->notes.data + i;
        const struct note *const theirs = (const struct note *)found.data + i;
        *differ = ours->size != theirs->size ||
                  (ours->at != theirs->at &&
                   memcmp(object->bytes + ours->at, object->bytes + theirs->at, ours->size) != 0);
    }
    const bool ok = !found.failed;
    buffer_free(&found);
    return ok;
}

bool metadata_read(struct code_object *object, cop_message *error) {
    for (size_t i = 0; i < object->header.e_phnum; i++) {
        const Elf64_Phdr segment = code_object_segment_header(object, i);
        if (segment.p_type == PT_NOTE &&
            !list_notes(object, segment.p_offset, segment.p_filesz, &object->notes, error))
            return false;
    }
    if (!object->notes.size && !list_section_notes(object, &object->notes, error))
        return false;
    for (size_t i = 0; i < object->notes.size / sizeof(struct note); i++)
        if (!unpack_note(object, (struct note *)object->notes.data + i, error))
            return false;
    return true;
}

static int pack_into(void *buffer, const char *bytes, size_t size) {
    buffer_append(buffer, bytes, size);
    return 0;
}

msgpack_packer metadata_packer(struct buffer *out) {
    return (msgpack_packer){out, pack_into};
}
