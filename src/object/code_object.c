#include "object/code_object.h"

#include "object/file_kind.h"
#include "object/kernel_symbols.h"
#include "object/metadata.h"

#include <inttypes.h>
#include <stdlib.h>

enum { OSABI_HSA = 64, XNACK_SHIFT = 8, SRAMECC_SHIFT = 10 };

Elf64_Shdr code_object_section_header(const struct code_object *object, size_t index) {
    Elf64_Shdr header;
    memcpy(&header, object->bytes + object->header.e_shoff + index * sizeof header, sizeof header);
    return header;
}

Elf64_Phdr code_object_segment_header(const struct code_object *object, size_t index) {
    Elf64_Phdr header;
    memcpy(&header, object->bytes + object->header.e_phoff + index * sizeof header, sizeof header);
    return header;
}

static bool check_identity(struct code_object *object, cop_message *error) {
    const Elf64_Ehdr *const header = &object->header;
    if (file_kind_of(object->bytes, object->size) != FILE_AMDGPU)
        return refuse_file_kind(object->bytes, object->size, error);
    if (object->size < sizeof *header)
        return refuse(error, "the ELF file is truncated within its header\ncopy or build it again");
    memcpy(&object->header, object->bytes, sizeof *header);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
        return refuse(error,
                      "this AMDGPU object is not 64-bit and little-endian: it is damaged, or "
                      "for an R600 GPU\ngive a code object built for amdgcn-amd-amdhsa");
    if (header->e_ident[EI_OSABI] != OSABI_HSA)
        return refuse(error,
                      "this AMDGPU object is for OS ABI %u, not for HSA\nbuild it for the triple "
                      "amdgcn-amd-amdhsa",
                      header->e_ident[EI_OSABI]);
    object->version = header->e_ident[EI_ABIVERSION] + 2U;
    if (object->version < 4 || object->version > 6)
        return refuse(error,
                      "this is a code object of version %u; cop reads versions 4 to 6\nbuild it "
                      "with -mcode-object-version=4",
                      object->version);
    return true;
}

/* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it has no bit on purpose. */
static const struct family unknown_family = {.name = "unknown", .is_opaque = true};
const struct target unknown_target = {.name = "unknown",
                                      .architecture = "newer than this cop",
                                      .family = &unknown_family,
                                      .retired = true};

static struct target_id target_of(const struct code_object *object) {
    const uint32_t flags = object->header.e_flags;
    const struct target *const known = target_by_elf_machine(code_object_machine(object));
    return (struct target_id){known ? known : &unknown_target,
                              (enum feature_state)field_get(flags, XNACK_SHIFT, 2),
                              (enum feature_state)field_get(flags, SRAMECC_SHIFT, 2)};
}

/* Refuses an object for a retired or an unknown target. */
static bool code_object_check_target(const struct code_object *object, cop_message *error) {
    if (object->target.target == &unknown_target)
        return refuse(error,
                      "this code object is for a GPU that cop does not know (0x%02x in its "
                      "header)\n'cop targets' lists those it knows",
                      code_object_machine(object));
    return target_check_current(object->target.target, error);
}

void elf_set_features(uint8_t *bytes, const struct target_id *id) {
    uint8_t *const flags = bytes + offsetof(Elf64_Ehdr, e_flags);
    store32(flags, field_set(field_set(load32(flags), XNACK_SHIFT, 2, id->xnack), SRAMECC_SHIFT, 2,
                             id->sramecc));
}

static bool refuse_outside(const struct code_object *object, const char *what, uint64_t at,
                           uint64_t size, cop_message *error) {
    return refuse(error,
                  "the code object is truncated or inconsistent: %s needs %" PRIu64
                  " bytes at offset %" PRIu64 ", but there are %zu in all\ncopy or build it again",
                  what, size, at, object->size);
}

static bool check_layout(const struct code_object *object, cop_message *error) {
    const Elf64_Ehdr *const header = &object->header;
    const uint64_t sections_size = header->e_shnum * sizeof(Elf64_Shdr);
    const uint64_t segments_size = header->e_phnum * sizeof(Elf64_Phdr);
    if (!header->e_shnum || !header->e_shoff || header->e_shentsize != sizeof(Elf64_Shdr) ||
        (header->e_phnum && header->e_phentsize != sizeof(Elf64_Phdr)))
        return refuse(error, "the code object has no usable section or segment table, which "
                             "runtimes need\nbuild it again, and do not strip it");
    if (!span_fits(header->e_shoff, sections_size, object->size))
        return refuse_outside(object, "the section table", header->e_shoff, sections_size, error);
    if (!span_fits(header->e_phoff, segments_size, object->size))
        return refuse_outside(object, "the segment table", header->e_phoff, segments_size, error);
    for (size_t i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type != SHT_NOBITS &&
            !span_fits(section.sh_offset, section.sh_size, object->size))
            return refuse_outside(object, "a section", section.sh_offset, section.sh_size, error);
    }
    for (size_t i = 0; i < header->e_phnum; i++) {
        const Elf64_Phdr segment = code_object_segment_header(object, i);
        if (!span_fits(segment.p_offset, segment.p_filesz, object->size))
            return refuse_outside(object, "a segment", segment.p_offset, segment.p_filesz, error);
    }
    return true;
}

static int compare_offsets(const void *a, const void *b) {
    const size_t first = ((const struct section *)a)->at;
    const size_t second = ((const struct section *)b)->at;
    return (first > second) - (first < second);
}

bool code_object_check_apart(const struct code_object *object, cop_message *error) {
    const Elf64_Ehdr *const header = &object->header;
    const struct section tables[] = {
        {.size = sizeof *header},
        {.at = header->e_phoff, .size = header->e_phnum * sizeof(Elf64_Phdr)},
        {.at = header->e_shoff, .size = header->e_shnum * sizeof(Elf64_Shdr)}};
    const size_t count = COUNT_OF(tables) + header->e_shnum;
    struct section *const parts = calloc(count, sizeof *parts);
    if (!parts)
        return out_of_memory(error);
    memcpy(parts + header->e_shnum, tables, sizeof tables);
    for (size_t i = 1; i < header->e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type != SHT_NOBITS)
            parts[i] = (struct section){.at = section.sh_offset, .size = section.sh_size};
    }
    qsort(parts, count, sizeof *parts, compare_offsets);
    bool ok = true;
    for (size_t i = 0, end = 0; ok && i < count; i++) {
        ok = !parts[i].size || parts[i].at >= end ||
             refuse(error,
                    "the code object is inconsistent: two of its sections or tables overlap at "
                    "offset %zu, so a change to one would damage the other\ncopy or build it again",
                    parts[i].at);
        end = parts[i].size ? parts[i].at + parts[i].size : end;
    }
    free(parts);
    return ok;
}

bool code_object_identify(struct code_object *object, const void *bytes, size_t size,
                          cop_message *error) {
    *object = (struct code_object){.bytes = bytes, .size = size};
    if (!check_identity(object, error))
        return false;
    object->target = target_of(object);
    return check_layout(object, error);
}

bool code_object_open(struct code_object *object, const void *bytes, size_t size,
                      cop_message *error) {
    if (code_object_identify(object, bytes, size, error) &&
        (object->elf = elf_open_bytes(bytes, size, error)) && metadata_read(object, error) &&
        kernel_symbols_read(object, error))
        return true;
    code_object_close(object);
    return false;
}

void code_object_close(struct code_object *object) {
    elf_end(object->elf);
    msgpack_zone_free(object->zone);
    buffer_free(&object->notes);
    buffer_free(&object->kernels);
    buffer_free(&object->sled_marks);
    buffer_free(&object->functions);
    *object = (struct code_object){0};
}

struct section code_object_section(const struct code_object *object, const char *name) {
    for (size_t i = 1; i < object->header.e_shnum; i++) {
        const Elf64_Shdr header = code_object_section_header(object, i);
        const char *const found =
            elf_strptr(object->elf, object->header.e_shstrndx, header.sh_name);
        if (found && strcmp(found, name) == 0 && header.sh_type != SHT_NOBITS)
            return (struct section){object->header.e_shoff + i * sizeof header, header.sh_offset,
                                    header.sh_size};
    }
    return (struct section){0};
}

static bool check_kernel(const struct kernel *kernel, cop_message *error) {
    if (!kernel->descriptor_at)
        return refuse(error,
                      "the kernel '" QUOTE "' has no descriptor symbol '" QUOTE
                      "'\nbuild the object again, and do not strip it",
                      QUOTED(kernel->name), QUOTED(kernel->symbol));
    return kernel->code_at || refuse(error,
                                     "the descriptor of '" QUOTE "' points outside the code\nbuild "
                                     "the object again",
                                     QUOTED(kernel->name));
}

static bool refuse_choice(const struct code_object *object, const char *name, cop_message *error) {
    const size_t count = code_object_kernel_count(object);
    if (!count)
        return refuse(error, "the code object has no kernel\n'cop inspect' describes it");
    const struct text first = code_object_kernel(object, 0)->name;
    if (name)
        return refuse(error,
                      "the code object has no kernel '%.64s'\nuse one such as '" QUOTE
                      "'; 'cop inspect' lists them",
                      name, QUOTED(first));
    return refuse(error,
                  "the code object has %zu kernels\nchoose one, such as --kernel " QUOTE
                  "; 'cop inspect' lists them",
                  count, QUOTED(first));
}

const struct kernel *code_object_find_kernel(const struct code_object *object, const char *name,
                                             cop_message *error) {
    const size_t count = code_object_kernel_count(object);
    const struct text wanted = text_of(name ? name : "probe");
    if (!code_object_check_target(object, error))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const struct kernel *const kernel = code_object_kernel(object, i);
        if (text_compare(kernel->name, wanted) == 0 || (!name && count == 1))
            return check_kernel(kernel, error) ? kernel : NULL;
    }
    refuse_choice(object, name, error);
    return NULL;
}
