/* The input is the choices of a patch, then msgpack, which takes the place of a blob's. */
#include "file_properties.h"
#include "probe/blob.h"

/* Points the note's section and segment at the end of the object. */
static void move_note(const struct code_object *original, uint8_t *bytes, size_t at, size_t size) {
    uint8_t *const section = bytes + code_object_section(original, ".note").header_at;
    store64(section + offsetof(Elf64_Shdr, sh_offset), at);
    store64(section + offsetof(Elf64_Shdr, sh_size), size);
    for (size_t i = 0; i < original->header.e_phnum; i++) {
        Elf64_Phdr segment = code_object_segment_header(original, i);
        if (segment.p_type != PT_NOTE)
            continue;
        segment.p_offset = at;
        segment.p_filesz = segment.p_memsz = size;
        memcpy(bytes + original->header.e_phoff + i * sizeof segment, &segment, sizeof segment);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices input = {data, size};
    const struct choices choices = take_patch_choices(&input);
    const Elf64_Nhdr header = {sizeof "AMDGPU", (uint32_t)input.size, 32};
    struct buffer object = {0};
    struct target_id id;
    struct code_object original;
    cop_message error;
    require(target_id_parse("gfx90a", &id, &error), "%s", error.text);
    struct buffer blob = {0};
    require(blob_unpack(blob_find(id.target), &blob, &error) &&
                code_object_open(&original, blob.data, blob.size, &error),
            "%s", error.text);
    buffer_append(&object, original.bytes, original.size);
    buffer_append(&object, &header, sizeof header);
    buffer_append(&object, "AMDGPU\0", 8);
    buffer_append(&object, input.data, input.size);
    buffer_append(&object, "\0\0\0", -input.size % 4);
    move_note(&original, object.data, original.size, object.size - original.size);
    check_file(choices, object.data, object.size);
    code_object_close(&original);
    buffer_free(&blob);
    buffer_free(&object);
    return 0;
}
