/* Every address equals its offset in the file. */
#include "backend/gpu/link.h"

#include "object/code_object.h"

enum part { NONE, NOTE, DYNSYM, HASH, DYNSTR, RODATA, TEXT, DYNAMIC, SYMTAB, SHSTRTAB, PART_COUNT };
enum { PAGE = 4096, SEGMENT_COUNT = 5, DYNAMIC_ENTRIES = 6, NAME_ROOM = 16 };

static const struct {
    char name[NAME_ROOM];
    uint32_t type;
    uint32_t flags;
    uint32_t alignment;
    uint32_t entry_size;
    enum part link;
} parts[PART_COUNT] = {
    [NOTE] = {".note", SHT_NOTE, SHF_ALLOC, 4},
    [DYNSYM] = {".dynsym", SHT_DYNSYM, SHF_ALLOC, 8, sizeof(Elf64_Sym), DYNSTR},
    [HASH] = {".hash", SHT_HASH, SHF_ALLOC, 4, sizeof(Elf64_Word), DYNSYM},
    [DYNSTR] = {".dynstr", SHT_STRTAB, SHF_ALLOC, 1},
    [RODATA] = {".rodata", SHT_PROGBITS, SHF_ALLOC, sizeof(struct descriptor)},
    [TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, PAGE},
    [DYNAMIC] = {".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, PAGE, sizeof(Elf64_Dyn), DYNSTR},
    [SYMTAB] = {".symtab", SHT_SYMTAB, 0, 8, sizeof(Elf64_Sym), DYNSTR},
    [SHSTRTAB] = {".shstrtab", SHT_STRTAB, 0, 1},
};

static const struct {
    Elf64_Nhdr header;
    char name[8];
} note_start = {{sizeof "AMDGPU", 0, 32 /* NT_AMDGPU_METADATA */}, "AMDGPU"};

struct linker {
    Elf64_Shdr sections[PART_COUNT];
    uint32_t symbol_count; /* the null one included; also the number of hash buckets */
    uint8_t *bytes;
};

static uint32_t code_room(const struct linked_kernel *kernel) {
    return round_up((uint32_t)kernel->padded_size, KERNEL_ALIGNMENT);
}

static uint8_t *content(const struct linker *linker, enum part part) {
    return linker->bytes + linker->sections[part].sh_offset;
}

/* Returns the place of the section table, which comes last. */
static uint32_t lay_out(struct linker *linker, const struct linked_kernel *kernels, size_t count,
                        size_t metadata_size) {
    const size_t symbols = linker->symbol_count;
    size_t sizes[PART_COUNT] = {
        [NOTE] = sizeof note_start + round_up((uint32_t)metadata_size, 4),
        [DYNSYM] = symbols * sizeof(Elf64_Sym),
        [HASH] = (2 + 2 * symbols) * sizeof(Elf64_Word),
        [DYNSTR] = symbols * NAME_ROOM,
        [RODATA] = count * sizeof(struct descriptor),
        [DYNAMIC] = DYNAMIC_ENTRIES * sizeof(Elf64_Dyn),
        [SYMTAB] = symbols * sizeof(Elf64_Sym),
        [SHSTRTAB] = PART_COUNT * NAME_ROOM,
    };
    uint32_t at = sizeof(Elf64_Ehdr) + SEGMENT_COUNT * sizeof(Elf64_Phdr);
    for (size_t i = 0; i < count; i++)
        sizes[TEXT] += code_room(&kernels[i]);
    for (enum part part = NOTE; part < PART_COUNT; part++) {
        at = round_up(at, parts[part].alignment);
        linker->sections[part] = (Elf64_Shdr){
            .sh_name = part * NAME_ROOM,
            .sh_type = parts[part].type,
            .sh_flags = parts[part].flags,
            .sh_addr = parts[part].flags ? at : 0,
            .sh_offset = at,
            .sh_size = sizes[part],
            .sh_link = parts[part].link,
            .sh_info = part == DYNSYM || part == SYMTAB, /* the first global symbol */
            .sh_addralign = parts[part].alignment,
            .sh_entsize = parts[part].entry_size,
        };
        at += (uint32_t)sizes[part];
    }
    return round_up(at, 8);
}

static void add_symbol(const struct linker *linker, uint32_t index, const char *name,
                       enum part part, uint64_t address, size_t size) {
    const Elf64_Sym symbol = {
        index * NAME_ROOM, ELF64_ST_INFO(STB_GLOBAL, part == TEXT ? STT_FUNC : STT_OBJECT),
        STV_PROTECTED,     (Elf64_Section)part,
        address,           size};
    uint8_t *const buckets = content(linker, HASH) + 2 * sizeof(Elf64_Word);
    uint8_t *const bucket = buckets + elf_hash(name) % linker->symbol_count * sizeof(Elf64_Word);
    memcpy(content(linker, DYNSTR) + symbol.st_name, name, strlen(name) + 1);
    memcpy(content(linker, DYNSYM) + index * sizeof symbol, &symbol, sizeof symbol);
    memcpy(content(linker, SYMTAB) + index * sizeof symbol, &symbol, sizeof symbol);
    store32(buckets + (linker->symbol_count + index) * sizeof(Elf64_Word), load32(bucket));
    store32(bucket, index);
}

static void write_kernels(const struct linker *linker, const struct linked_kernel *kernels,
                          size_t count) {
    uint64_t code_at = linker->sections[TEXT].sh_addr;
    store32(content(linker, HASH), linker->symbol_count);
    store32(content(linker, HASH) + sizeof(Elf64_Word), linker->symbol_count);
    for (uint32_t i = 0; i < count; code_at += code_room(&kernels[i++])) {
        const struct linked_kernel *const kernel = &kernels[i];
        struct descriptor descriptor = kernel->descriptor;
        const uint64_t descriptor_at = linker->sections[RODATA].sh_addr + i * sizeof descriptor;
        descriptor.entry_offset = (int64_t)(code_at - descriptor_at);
        memcpy(linker->bytes + descriptor_at, &descriptor, sizeof descriptor);
        memcpy(linker->bytes + code_at, kernel->code, kernel->padded_size);
        add_symbol(linker, 2 * i + 1, kernel->name, TEXT, code_at, kernel->code_size);
        add_symbol(linker, 2 * i + 2, kernel->symbol, RODATA, descriptor_at, sizeof descriptor);
    }
}

/* From `start` to the end of a part. */
static Elf64_Phdr segment(uint32_t type, uint32_t flags, uint64_t start, const Elf64_Shdr *last) {
    const uint64_t size = last->sh_offset + last->sh_size - start;
    const uint64_t alignment = type == PT_LOAD ? PAGE : type == PT_NOTE ? 4 : 8;
    return (Elf64_Phdr){type, flags, start, start, start, size, size, alignment};
}

static void write_tables(const struct linker *linker, const uint8_t *elf_header,
                         uint32_t sections_at) {
    const Elf64_Shdr *const sections = linker->sections;
    const Elf64_Phdr segments[SEGMENT_COUNT] = {
        segment(PT_LOAD, PF_R, 0, &sections[RODATA]),
        segment(PT_LOAD, PF_R | PF_X, sections[TEXT].sh_addr, &sections[TEXT]),
        segment(PT_LOAD, PF_R | PF_W, sections[DYNAMIC].sh_addr, &sections[DYNAMIC]),
        segment(PT_DYNAMIC, PF_R | PF_W, sections[DYNAMIC].sh_addr, &sections[DYNAMIC]),
        segment(PT_NOTE, PF_R, sections[NOTE].sh_addr, &sections[NOTE]),
    };
    const Elf64_Dyn dynamic[DYNAMIC_ENTRIES] = {
        {DT_SYMTAB, {sections[DYNSYM].sh_addr}}, {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {sections[DYNSTR].sh_addr}}, {DT_STRSZ, {sections[DYNSTR].sh_size}},
        {DT_HASH, {sections[HASH].sh_addr}},     {DT_NULL, {0}},
    };
    Elf64_Ehdr header;
    memcpy(&header, elf_header, sizeof header);
    header.e_phoff = sizeof header;
    header.e_phnum = SEGMENT_COUNT;
    header.e_shoff = sections_at;
    header.e_shnum = PART_COUNT;
    header.e_shstrndx = SHSTRTAB;
    memcpy(linker->bytes, &header, sizeof header);
    memcpy(linker->bytes + header.e_phoff, segments, sizeof segments);
    memcpy(linker->bytes + header.e_shoff, sections, sizeof linker->sections);
    memcpy(content(linker, DYNAMIC), dynamic, sizeof dynamic);
    for (enum part part = NOTE; part < PART_COUNT; part++)
        memcpy(content(linker, SHSTRTAB) + sections[part].sh_name, parts[part].name, NAME_ROOM);
}

bool link_kernels(const uint8_t *elf_header, const struct linked_kernel *kernels, size_t count,
                  const struct buffer *metadata, struct buffer *image) {
    struct linker linker = {.symbol_count = 2 * (uint32_t)count + 1};
    const uint32_t sections_at = lay_out(&linker, kernels, count, metadata->size);
    linker.bytes = buffer_resize(image, sections_at + sizeof linker.sections);
    if (!linker.bytes)
        return false;
    memset(linker.bytes, 0, image->size);
    uint8_t *const note = content(&linker, NOTE);
    memcpy(note, &note_start, sizeof note_start);
    store32(note + offsetof(Elf64_Nhdr, n_descsz), (uint32_t)metadata->size);
    memcpy(note + sizeof note_start, metadata->data, metadata->size);
    write_kernels(&linker, kernels, count);
    write_tables(&linker, elf_header, sections_at);
    return true;
}
