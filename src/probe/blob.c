#include "probe/blob.h"

#include "probe/probe.h"

#include <zstd.h>

/* The build writes blobs.def, a BLOB(target, size, path) for each target that it embeds. */
#define BLOB(target, size, path)                                                                   \
    __asm__(".pushsection .rodata\n"                                                               \
            "blob_" #target ": .incbin \"" path "\"\n"                                             \
            "blob_" #target "_end:\n.popsection");                                                 \
    __attribute__((visibility("hidden"))) extern const uint8_t blob_##target[],                    \
        blob_##target##_end[];
#include "blobs.def"
#undef BLOB

static const struct blob blobs[] = {
#define BLOB(target, size, path) {#target, size, blob_##target, blob_##target##_end},
#include "blobs.def"
};

const struct blob *blob_find(const struct target *target) {
    for (size_t i = 0; i < COUNT_OF(blobs); i++)
        if (strcmp(blobs[i].target, target->name) == 0)
            return &blobs[i];
    return NULL;
}

bool blob_unpack(const struct blob *blob, struct buffer *object, cop_message *error) {
    const size_t packed_size = (size_t)(blob->end - blob->start);
    if (packed_size == blob->size)
        return buffer_assign(object, blob->start, blob->size) || out_of_memory(error);
    return (buffer_resize(object, blob->size) &&
            ZSTD_decompress(object->data, blob->size, blob->start, packed_size) == blob->size) ||
           out_of_memory(error);
}

static bool is_consistent(const struct blob_layout *layout, const struct kernel *kernel) {
    const struct blob_section *const section = &layout->section;
    const struct patch_facts *const facts = &section->facts;
    for (size_t i = 0; i < layout->place_count; i++)
        if (section->places[i].parameter >= PARAMETER_COUNT ||
            !span_fits(section->places[i].at, sizeof(uint32_t), kernel->code_size))
            return false;
    return span_fits(section->body_at, UINT64_C(4) * section->sled_words, kernel->code_size) &&
           section->body_at % 4 == 0 && facts->body_words <= section->sled_words &&
           facts->outs <= MOST_COLUMNS && facts->group <= MAX_GROUP_LANES && facts->vgprs <= 256 &&
           facts->fill <= FILL_BYTES && facts->dump <= 1 && layout->fill.header_at &&
           (section->version < FORMAT_OF_WIDE_PROBES || layout->lists.header_at);
}

bool blob_layout_read(const struct code_object *object, const struct kernel *kernel,
                      struct blob_layout *layout, cop_message *error) {
    const size_t fixed = offsetof(struct blob_section, places);
    const struct section found = code_object_section(object, ".cop.probe");
    *layout = (struct blob_layout){0};
    if (!found.header_at || text_compare(kernel->name, text_of("probe")) != 0)
        return true;
    memcpy(&layout->section, object->bytes + found.at, MIN(found.size, sizeof layout->section));
    if (layout->section.version > FORMAT_OF_WIDE_PROBES)
        return refuse(error, "a later cop made this object (its format is %u)\nuse that cop",
                      layout->section.version);
    layout->section_at = found.at;
    layout->place_count = (found.size - fixed) / sizeof(struct parameter_place);
    layout->fill = code_object_section(object, ".cop.fill");
    layout->lists = code_object_section(object, ".cop.registers");
    return (layout->place_count <= MOST_PARAMETER_PLACES && is_consistent(layout, kernel)) ||
           refuse(error, "the object's .cop.probe section is inconsistent\npatch the probe again");
}

bool blob_check_target(const struct target *target, cop_message *error) {
    return !target->generic ||
           refuse(error,
                  "%s stands for several GPUs, and has no code object to patch\nname one GPU; "
                  "'cop targets' lists them",
                  target->name);
}
