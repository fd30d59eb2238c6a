#include "object/growth.h"

#include "isa/insn.h"

#include <stdlib.h>

enum { R_AMDGPU_RELATIVE64 = 13 };

/* While the list is sorted, `shift` holds each change's first position. */
static int compare_growths(const void *a, const void *b) {
    const struct growth *const first = a;
    const struct growth *const second = b;
    if (first->at != second->at)
        return first->at < second->at ? -1 : 1;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return first->shift < second->shift ? -1 : 1;
}

bool growths_settle(struct buffer *growths) {
    struct growth *const all = growths->data;
    const size_t count = growths->size / sizeof *all;
    int64_t shift = 0;
    for (size_t i = 0; i < count; i++)
        all[i].shift = (int64_t)i;
    if (count)
        qsort(all, count, sizeof *all, compare_growths);
    for (size_t i = 0; i < count; i++)
        all[i].shift = shift += (int64_t)all[i].added - all[i].removed;
    return !growths->failed;
}

static uint64_t grown(const struct buffer *growths, uint64_t place, bool is_address,
                      enum growth_rank rank) {
    const struct growth *const all = growths->data;
    size_t before = 0;
    for (size_t end = growths->size / sizeof *all; before < end;) {
        const size_t middle = before + (end - before) / 2;
        const uint64_t there = is_address ? all[middle].address : all[middle].at;
        if (there < place || (there == place && all[middle].rank <= rank))
            before = middle + 1;
        else
            end = middle;
    }
    return before ? place + (uint64_t)all[before - 1].shift : place;
}

uint64_t grown_address(const struct buffer *growths, uint64_t address, enum growth_rank rank) {
    return grown(growths, address, true, rank);
}

size_t grown_offset(const struct buffer *growths, size_t at, enum growth_rank rank) {
    return grown(growths, at, false, rank);
}

uint64_t growth_unit(const struct code_object *object) {
    uint64_t unit = KERNEL_ALIGNMENT;
    bool follows_code = false;
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        follows_code |= (section.sh_flags & SHF_EXECINSTR) != 0;
        unit = follows_code ? MAX(unit, section.sh_addralign) : unit;
    }
    return unit;
}

struct grower {
    const struct code_object *object;
    const struct buffer *growths;
    uint8_t *bytes; /* of the copy */
};

static uint64_t new_address(const struct grower *grower, uint64_t address) {
    return grown_address(grower->growths, address, GROWTH_PADDING);
}

static size_t new_offset(const struct grower *grower, size_t at) {
    return grown_offset(grower->growths, at, GROWTH_PADDING);
}

static void write_back(const struct grower *grower, size_t old_at, const void *item, size_t size) {
    memcpy(grower->bytes + new_offset(grower, old_at), item, size);
}

static bool copy_bytes(const struct code_object *object, const struct buffer *growths,
                       struct buffer *copy) {
    const struct growth *const all = growths->data;
    size_t from = 0;
    size_t removed = 0;
    buffer_clear(copy);
    for (size_t i = 0; i < growths->size / sizeof *all; i++) {
        buffer_append(copy, object->bytes + from, all[i].at - all[i].removed - from);
        if (all[i].words)
            buffer_append(copy, all[i].words, all[i].added);
        for (size_t done = 0; !all[i].words && done < all[i].added; done += sizeof(uint32_t))
            buffer_append(copy, &(uint32_t){S_NOP_WORD}, sizeof(uint32_t));
        from = all[i].at;
        removed += all[i].removed;
    }
    buffer_append(copy, object->bytes + from, object->size - from);
    /* A damaged object may have a table within the removed bytes, which then moves too far. */
    return buffer_reserve(copy, removed) && !copy->failed;
}

static void move_symbols(const struct grower *grower, const Elf64_Shdr *table) {
    const struct code_object *const object = grower->object;
    Elf64_Sym symbol;
    for (size_t at = table->sh_offset; at + sizeof symbol <= table->sh_offset + table->sh_size;
         at += sizeof symbol) {
        memcpy(&symbol, object->bytes + at, sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= object->header.e_shnum ||
            !(code_object_section_header(object, symbol.st_shndx).sh_flags & SHF_ALLOC))
            continue;
        /* What goes before a sled is no part of it. */
        const bool is_label = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC || !symbol.st_size;
        const uint64_t end =
            grown_address(grower->growths, symbol.st_value + symbol.st_size, GROWTH_AFTER);
        symbol.st_value = grown_address(grower->growths, symbol.st_value,
                                        is_label ? GROWTH_PADDING : GROWTH_BEFORE);
        symbol.st_size = symbol.st_size ? end - symbol.st_value : 0;
        write_back(grower, at, &symbol, sizeof symbol);
    }
}

static void move_relocations(const struct grower *grower, const Elf64_Shdr *table) {
    Elf64_Rela entry;
    for (size_t at = table->sh_offset; at + sizeof entry <= table->sh_offset + table->sh_size;
         at += sizeof entry) {
        memcpy(&entry, grower->object->bytes + at, sizeof entry);
        entry.r_offset = grown_address(grower->growths, entry.r_offset, GROWTH_BEFORE);
        if (ELF64_R_TYPE(entry.r_info) == R_AMDGPU_RELATIVE64)
            entry.r_addend = (int64_t)new_address(grower, (uint64_t)entry.r_addend);
        write_back(grower, at, &entry, sizeof entry);
    }
}

static void move_dynamic_table(const struct grower *grower, const Elf64_Shdr *table) {
    static const int64_t address_tags[] = {DT_PLTGOT, DT_HASH,       DT_STRTAB,     DT_SYMTAB,
                                           DT_RELA,   DT_INIT,       DT_FINI,       DT_JMPREL,
                                           DT_VERSYM, DT_INIT_ARRAY, DT_FINI_ARRAY, DT_GNU_HASH};
    Elf64_Dyn entry;
    for (size_t at = table->sh_offset; at + sizeof entry <= table->sh_offset + table->sh_size;
         at += sizeof entry) {
        memcpy(&entry, grower->object->bytes + at, sizeof entry);
        for (size_t i = 0; i < COUNT_OF(address_tags); i++)
            if (entry.d_tag == address_tags[i])
                entry.d_un.d_ptr = new_address(grower, entry.d_un.d_ptr);
        write_back(grower, at, &entry, sizeof entry);
    }
}

static bool describes_code(const struct code_object *object, const Elf64_Shdr *section) {
    const char *const name = elf_strptr(object->elf, object->header.e_shstrndx, section->sh_name);
    return name && (text_starts_with(text_of(name), ".debug_") ||
                    text_starts_with(text_of(name), ".eh_frame"));
}

/* Returns whether it has emptied a section. */
static bool move_section(const struct grower *grower, size_t index) {
    const struct code_object *const object = grower->object;
    Elf64_Shdr section = code_object_section_header(object, index);
    const bool is_stale = section.sh_size && describes_code(object, &section);
    if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)
        move_symbols(grower, &section);
    else if (section.sh_type == SHT_RELA)
        move_relocations(grower, &section);
    else if (section.sh_type == SHT_DYNAMIC)
        move_dynamic_table(grower, &section);
    const size_t at = new_offset(grower, section.sh_offset);
    if (section.sh_type != SHT_NOBITS)
        section.sh_size =
            is_stale ? 0 : new_offset(grower, section.sh_offset + section.sh_size) - at;
    if (section.sh_flags & SHF_ALLOC)
        section.sh_addr = new_address(grower, section.sh_addr);
    if (is_stale)
        section.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    section.sh_offset = at;
    write_back(grower, object->header.e_shoff + index * sizeof section, &section, sizeof section);
    return is_stale;
}

static void move_segment(const struct grower *grower, size_t index) {
    const Elf64_Phdr old = code_object_segment_header(grower->object, index);
    Elf64_Phdr segment = old;
    segment.p_offset = new_offset(grower, old.p_offset);
    segment.p_filesz = new_offset(grower, old.p_offset + old.p_filesz) - segment.p_offset;
    segment.p_vaddr = new_address(grower, old.p_vaddr);
    segment.p_paddr += segment.p_vaddr - old.p_vaddr;
    segment.p_memsz += segment.p_filesz - old.p_filesz;
    write_back(grower, grower->object->header.e_phoff + index * sizeof old, &segment, sizeof old);
}

static bool move_entry(const struct grower *grower, const struct kernel *kernel,
                       cop_message *error) {
    const uint64_t entry = new_address(grower, kernel->code_address);
    if (!kernel->descriptor_at)
        return true;
    store64(grower->bytes + new_offset(grower, kernel->descriptor_at) +
                offsetof(struct descriptor, entry_offset),
            entry - new_address(grower, kernel->descriptor_address));
    return (entry - kernel->code_address) % KERNEL_ALIGNMENT == 0 ||
           refuse(error,
                  "the kernel '" QUOTE "' starts within the changed code, and would lose its "
                  "alignment\ninsert after its entry, or overwrite instructions",
                  QUOTED(kernel->name));
}

/* Offsets and addresses must rise together, or one list of shifts cannot serve both. */
static bool check_growable(const struct code_object *object, const struct buffer *growths,
                           cop_message *error) {
    const struct growth *const all = growths->data;
    bool is_orderly = true;
    for (size_t i = 1; i < growths->size / sizeof *all; i++)
        is_orderly &=
            all[i].address >= all[i - 1].address && all[i].at - all[i - 1].at >= all[i].removed;
    for (size_t i = 1; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type == SHT_REL || section.sh_type == SHT_RELR ||
            (section.sh_type == SHT_RELA && !(section.sh_flags & SHF_ALLOC)))
            return refuse(error, "the object has relocations that cop cannot move\nlink it with "
                                 "ld.lld -shared, without --emit-relocs or --pack-dyn-relocs");
        if (section.sh_type != SHT_NOBITS && (section.sh_flags & SHF_ALLOC) &&
            section.sh_type != SHT_NOTE) /* a patch may have moved the note to the end */
            is_orderly &=
                grown_offset(growths, section.sh_offset, GROWTH_PADDING) - section.sh_offset ==
                grown_address(growths, section.sh_addr, GROWTH_PADDING) - section.sh_addr;
    }
    return is_orderly || refuse(error, "the object's parts are not in the order of their "
                                       "addresses\nlink it with ld.lld's usual layout");
}

bool object_grow(const struct code_object *object, const struct buffer *growths,
                 struct buffer *copy, bool *drops_debug, cop_message *error) {
    if (!code_object_check_apart(object, error) || !check_growable(object, growths, error))
        return false;
    if (!copy_bytes(object, growths, copy))
        return out_of_memory(error);
    const struct grower grower = {object, growths, copy->data};
    Elf64_Ehdr header = object->header;
    header.e_entry = new_address(&grower, header.e_entry);
    header.e_phoff = new_offset(&grower, header.e_phoff);
    header.e_shoff = new_offset(&grower, header.e_shoff);
    write_back(&grower, 0, &header, sizeof header);
    *drops_debug = false;
    for (size_t i = 1; i < header.e_shnum; i++)
        *drops_debug |= move_section(&grower, i);
    for (size_t i = 0; i < header.e_phnum; i++)
        move_segment(&grower, i);
    for (size_t i = 0; i < code_object_kernel_count(object); i++)
        if (!move_entry(&grower, code_object_kernel(object, i), error))
            return false;
    return true;
}
