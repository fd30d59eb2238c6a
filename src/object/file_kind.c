#include "object/file_kind.h"

#include "object/bundle.h"
#include "object/compression.h"

#include <errno.h>
#include <gelf.h>
#include <pthread.h>

#define KPACK_MAGIC "KPAK"
#define KPACK_REMEDY                                                                               \
    "cop does not read kpack archives; give a code object, or a build made without kpack"

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static unsigned machine_of(const uint8_t *bytes, size_t size) {
    const size_t at = offsetof(Elf64_Ehdr, e_machine);
    if (size < at + 2)
        return EM_AMDGPU;
    const bool is_big_endian = bytes[EI_DATA] == ELFDATA2MSB;
    return bytes[at + is_big_endian] | (unsigned)bytes[at + !is_big_endian] << 8;
}

enum file_kind file_kind_of(const uint8_t *bytes, size_t size) {
    if (starts_with(bytes, size, ELFMAG))
        return machine_of(bytes, size) == EM_AMDGPU ? FILE_AMDGPU : FILE_HOST;
    if (starts_with(bytes, size, BUNDLE_MAGIC))
        return FILE_BUNDLE;
    return starts_with(bytes, size, COMPRESSED_MAGIC) ? FILE_COMPRESSED_BUNDLE : FILE_OTHER;
}

static const char *describe_elf(unsigned machine) {
    switch (machine) {
    case EM_AMDGPU: return "an ELF file for an AMD GPU";
    case EM_386: return "an ELF file for x86";
    case EM_X86_64: return "an ELF file for x86-64";
    case EM_ARM: return "an ELF file for Arm";
    case EM_AARCH64: return "an ELF file for AArch64";
    case EM_PPC64: return "an ELF file for PowerPC64";
    case EM_RISCV: return "an ELF file for RISC-V";
    case EM_S390: return "an ELF file for s390";
    case EM_BPF: return "an ELF file for BPF";
    case EM_CUDA: return "an ELF file for an NVIDIA GPU";
    default: return "an ELF file for another machine";
    }
}

const char *file_describe(const uint8_t *bytes, size_t size) {
    static const char *const magics[][2] = {
        {BUNDLE_MAGIC, "a clang offload bundle"},
        {COMPRESSED_MAGIC, "a compressed clang offload bundle"},
        {KPACK_MAGIC, "a ROCm kpack archive"},
        {"BC\xc0\xde", "LLVM bitcode"},
        {"\x10\xff\x10\xad", "an LLVM offload package"},
        {"\x03\x02\x23\x07", "SPIR-V"},
        {"!<arch>\n", "an archive of object files"},
        {"\x1f\x8b", "a gzip file"},
        {"\x28\xb5\x2f\xfd", "a zstd file"},
        {"MZ", "a Windows program or library"},
    };
    if (starts_with(bytes, size, ELFMAG))
        return describe_elf(machine_of(bytes, size));
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (starts_with(bytes, size, magics[i][0]))
            return magics[i][1];
    for (size_t i = 0; i < MIN(size, 256); i++)
        if (bytes[i] < '\t')
            return "data of some other kind";
    return size ? "text" : "an empty file";
}

bool refuse_file_kind(const uint8_t *bytes, size_t size, cop_message *error) {
    const enum file_kind kind = file_kind_of(bytes, size);
    size_t at;
    size_t length;
    if (starts_with(bytes, size, KPACK_MAGIC))
        return refuse(error, "this is a ROCm kpack archive, which holds the GPU code of "
                             "libraries\n" KPACK_REMEDY);
    if (kind == FILE_OTHER)
        return refuse(error,
                      "this is %s, not an ELF code object\ngive a file such as 'cop patch -o' "
                      "writes, or clang links for amdgcn-amd-amdhsa",
                      file_describe(bytes, size));
    if (kind == FILE_HOST && !host_find_fatbin(bytes, size, &at, &length, error))
        return false;
    return refuse(error,
                  "this is %s%s, not one code object\ntake one out: cop inspect FILE --extract "
                  "--target GPU -o OUT",
                  file_describe(bytes, size),
                  kind == FILE_HOST ? " with offload bundles in its .hip_fatbin section" : "");
}

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

Elf *elf_open_bytes(const uint8_t *bytes, size_t size, cop_message *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    errno = 0;
    Elf *const elf = elf_memory((char *)bytes, size); /* which only reads them */
    if (!elf && errno == ENOMEM)
        (void)out_of_memory(error);
    else if (!elf)
        message_format(error, COP_REFUSED,
                       "this is %s, but truncated or inconsistent: %s\ncopy or build it again",
                       file_describe(bytes, size), elf_errmsg(-1));
    return elf;
}

/* The header's type stays SHT_NULL if there is no such section. False without a section table. */
static bool find_section(Elf *elf, const char *name, GElf_Shdr *found) {
    size_t names = 0;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_nextscn(elf, NULL))
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *const own =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (own && strcmp(own, name) == 0)
            *found = header;
    }
    return true;
}

bool host_find_fatbin(const uint8_t *bytes, size_t size, size_t *at, size_t *length,
                      cop_message *error) {
    const char *const what = file_describe(bytes, size);
    Elf *const elf = elf_open_bytes(bytes, size, error);
    GElf_Shdr header = {.sh_type = SHT_NULL};
    GElf_Shdr kpack = {.sh_type = SHT_NULL};
    if (!elf)
        return false;
    const bool has_table = find_section(elf, ".hip_fatbin", &header);
    find_section(elf, ".rocm_kpack_ref", &kpack);
    elf_end(elf);
    if (kpack.sh_type != SHT_NULL)
        return refuse(error,
                      "this is %s whose GPU code was moved to the kpack archives that its "
                      ".rocm_kpack_ref section names\n" KPACK_REMEDY,
                      what);
    if (header.sh_type == SHT_NOBITS)
        return refuse(error,
                      "this is %s whose .hip_fatbin section has no content\ngive the file that "
                      "holds its GPU code",
                      what);
    if (!has_table || !span_fits(header.sh_offset, header.sh_size, size))
        return refuse(error,
                      "this is %s, not for an AMD GPU, and it is truncated or lacks its "
                      "sections\ncopy or build it again",
                      what);
    *at = header.sh_offset;
    *length = header.sh_size;
    return header.sh_type != SHT_NULL ||
           refuse(error,
                  "this is %s, not for an AMD GPU, and it has no .hip_fatbin section\ngive a code "
                  "object built for amdgcn-amd-amdhsa, or a linked HIP program or library",
                  what);
}
