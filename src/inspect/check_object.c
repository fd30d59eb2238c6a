/* The faults of a whole object. */
#include "inspect/findings.h"
#include "object/metadata.h"

#include <stdlib.h>

static void check_loading(const struct code_object *object, struct findings *findings) {
    bool has_load = false;
    for (size_t i = 0; i < object->header.e_phnum; i++)
        has_load |= code_object_segment_header(object, i).p_type == PT_LOAD;
    if (object->header.e_type != ET_DYN)
        add_fault(findings, "not-linked",
                  "the file is %s, and no runtime can load it\nlink it: ld.lld -shared FILE -o OUT",
                  object->header.e_type == ET_REL ? "relocatable" : "not a shared object");
    else if (!has_load)
        add_fault(findings, "no-segments", "there is no loadable segment\nlink it again");
    if (!object->has_symtab)
        add_fault(findings, "stripped",
                  "the symbol table (.symtab) is stripped: HSA refuses the object, and HIP can "
                  "crash\nbuild it again, without strip or -s");
    if (!code_object_kernel_count(object))
        add_note(findings, "no-kernels", "the object has no kernel");
    else if (!object->notes.size)
        add_fault(
            findings, "no-metadata",
            "there is no AMDGPU metadata note: HIP needs the note, though HSA and the model do "
            "not\nadd an .amdgpu_metadata block, or use --backend hsa");
}

/* Sets the flag of each symbol of the table that a relocation names. */
static void mark_relocated(const struct code_object *object, size_t table, bool *flags,
                           size_t count) {
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type != SHT_RELA || section.sh_link != table)
            continue;
        for (size_t n = 0; n < section.sh_size / sizeof(Elf64_Rela); n++) {
            Elf64_Rela entry;
            memcpy(&entry, object->bytes + section.sh_offset + n * sizeof entry, sizeof entry);
            if (ELF64_R_SYM(entry.r_info) < count)
                flags[ELF64_R_SYM(entry.r_info)] = true;
        }
    }
}

/* The linker leaves undefined symbols in the dynamic table, for the loader to fill in. ROCr's
 * loader skips one that has no type and that no relocation names. Shipped libraries have such
 * symbols for their LDS arrays. */
static void check_symbols(const struct code_object *object, size_t section,
                          struct findings *findings) {
    const Elf64_Shdr table = code_object_section_header(object, section);
    const size_t count = table.sh_size / sizeof(Elf64_Sym);
    if (table.sh_type != SHT_DYNSYM || !count)
        return;
    bool *const is_relocated = calloc(count, sizeof *is_relocated);
    if (!is_relocated) {
        findings->items.failed = true;
        return;
    }
    mark_relocated(object, section, is_relocated, count);
    for (size_t i = 1; i < count; i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, object->bytes + table.sh_offset + i * sizeof symbol, sizeof symbol);
        const char *const name = elf_strptr(object->elf, table.sh_link, symbol.st_name);
        if (symbol.st_shndx == SHN_UNDEF && name && *name &&
            (is_relocated[i] || ELF64_ST_TYPE(symbol.st_info) != STT_NOTYPE))
            add_fault(findings, "unresolved-symbol",
                      "'%.200s' is used but not defined: HSA refuses the object, and HIP says only "
                      "error 303\nlink what defines it, such as the device libraries; only a "
                      "variable can instead be defined by the host, through HSA, before loading",
                      name);
    }
    free(is_relocated);
}

static void check_version(const struct code_object *object, struct findings *findings) {
    const struct target *const target = object->target.target;
    if (target->generic && (object->version < 6 || !code_object_generic_version(object)))
        add_fault(findings, "generic-version",
                  "%s needs code object version 6 and a generic version of at least 1, not %u and "
                  "%u\nbuild it with -mcode-object-version=6",
                  target->name, object->version, code_object_generic_version(object));
    else if (target->generic)
        add_note(findings, "runtime-version",
                 "code object version 6 needs ROCm 6.3 or later, and a generic target HIP 6.4");
    else if (object->version == 6)
        add_note(findings, "runtime-version",
                 "code object version 6 needs ROCm 6.3 or later\nfor an older runtime, build it "
                 "with -mcode-object-version=4");
    if (target == &unknown_target)
        add_note(findings, "unknown-target",
                 "cop does not know this GPU (0x%02x in the header), so it reads neither the code "
                 "nor the descriptors' settings\n'cop targets' lists those it knows",
                 code_object_machine(object));
    else if (target->family->is_opaque)
        add_note(findings, "opaque-code",
                 "cop cannot read the code of %s, so it lists no sleds or instructions",
                 target->name);
}

/* Whether a name such as "gfx90a:xnack-" is the object's own, with its features in either order. */
static bool is_own_target(const struct code_object *object, struct text name) {
    char own[TARGET_ID_SIZE];
    char copy[TARGET_ID_SIZE] = "";
    struct target_id parsed;
    cop_message ignored;
    memcpy(copy, name.start, MIN(name.length, sizeof copy - 1));
    return strcmp(copy, target_id_format(&object->target, own)) == 0 ||
           (target_id_parse(copy, &parsed, &ignored) && target_id_equal(&parsed, &object->target));
}

static void check_target(const struct code_object *object, const char *listed_as,
                         struct findings *findings) {
    const struct note *const notes = object->notes.data;
    const struct target_id *const id = &object->target;
    char own[TARGET_ID_SIZE];
    target_id_format(id, own);
    if ((id->xnack >= FEATURE_OFF && !(id->target->features & XNACK)) ||
        (id->sramecc >= FEATURE_OFF && !(id->target->features & SRAMECC)))
        add_fault(findings, "target-feature",
                  "the ELF header says %s, a feature that this GPU lacks\nbuild it again", own);
    if (*listed_as && !is_own_target(object, text_of(listed_as)))
        add_fault(findings, "bundle-target",
                  "the bundle lists this member as %.64s, but it is for %s\nbundle it under its "
                  "own target",
                  listed_as, own);
    for (size_t i = 0; i < object->notes.size / sizeof *notes; i++) {
        const struct text stated = metadata_string(&notes[i].root, "amdhsa.target");
        const char *const name = memmem(stated.start, stated.length, "gfx", 3);
        if (!stated.length)
            add_note(findings, "metadata-target",
                     "the metadata lacks amdhsa.target, which version 4 and later call for\nadd "
                     "'amdhsa.target: " TARGET_TRIPLE "%s'",
                     own);
        else if (!name || !is_own_target(object, text_between(name, text_end(stated))))
            add_fault(findings, "target-mismatch",
                      "the target is %s in the ELF header, but " QUOTE
                      " in the metadata\nbuild it again for one target",
                      own, QUOTED(stated));
    }
}

/* Runtimes read the notes through the segments, and most tools through the sections. */
static void check_notes(const struct code_object *object, struct findings *findings) {
    bool differ;
    if (!metadata_sections_differ(object, &differ))
        findings->items.failed = true;
    else if (differ)
        add_fault(
            findings, "notes-differ",
            "the note section and the PT_NOTE segment hold different metadata: runtimes read "
            "the segment, as cop does, and llvm-readelf the section\npoint both headers at one "
            "note, or build it again");
}

static int compare_texts(const void *a, const void *b) {
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static void check_names(const struct code_object *object, struct findings *findings) {
    struct text *const names = calloc(code_object_kernel_count(object) + 1, sizeof *names);
    size_t count = 0;
    if (!names) {
        findings->items.failed = true;
        return;
    }
    for (size_t i = 0; i < code_object_kernel_count(object); i++)
        if (code_object_kernel(object, i)->metadata)
            names[count++] = code_object_kernel(object, i)->name;
    qsort(names, count, sizeof *names, compare_texts);
    for (size_t i = 1; i < count; i++)
        if (text_compare(names[i - 1], names[i]) == 0)
            add_fault(findings, "duplicate-kernel",
                      "the metadata lists '" QUOTE "' twice\nkeep one entry", QUOTED(names[i]));
    free(names);
}

void check_object(const struct code_object *object, const char *listed_as,
                  struct findings *findings) {
    struct target_id listed;
    cop_message ignored;
    check_loading(object, findings);
    for (size_t section = 0; section < object->header.e_shnum; section++)
        check_symbols(object, section, findings);
    check_version(object, findings);
    /* A machine number that cop does not know may be a new GPU's, which is no fault. But if the
     * object is listed under a target that cop knows, the number is wrong. */
    if (object->target.target != &unknown_target || target_id_parse(listed_as, &listed, &ignored))
        check_target(object, listed_as, findings);
    check_notes(object, findings);
    check_names(object, findings);
}
