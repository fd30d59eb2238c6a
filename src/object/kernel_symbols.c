#include "object/kernel_symbols.h"

#include <stdlib.h>

struct named_symbol {
    struct text name;
    Elf64_Sym symbol;
    bool claimed; /* by a metadata entry */
};

struct symbol_index {
    struct named_symbol *items; /* sorted by name */
    size_t count;
};

static int compare_names(const void *a, const void *b) {
    return text_compare(((const struct named_symbol *)a)->name,
                        ((const struct named_symbol *)b)->name);
}

static struct named_symbol *find_symbol(struct symbol_index index, struct text name) {
    const struct named_symbol key = {.name = name};
    return index.count ? bsearch(&key, index.items, index.count, sizeof key, compare_names) : NULL;
}

/* The full table, or failing that the dynamic one. Its type is SHT_NULL if there is neither. */
static Elf64_Shdr find_table(const struct code_object *object) {
    Elf64_Shdr table = {.sh_type = SHT_NULL};
    for (size_t i = 0; i < object->header.e_shnum && table.sh_type != SHT_SYMTAB; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM)
            table = section;
    }
    return table;
}

static void collect(const struct code_object *object, const Elf64_Shdr *table,
                    struct buffer *symbols) {
    for (size_t i = 1; i < table->sh_size / sizeof(Elf64_Sym); i++) {
        struct named_symbol named = {0};
        memcpy(&named.symbol, object->bytes + table->sh_offset + i * sizeof(Elf64_Sym),
               sizeof(Elf64_Sym));
        const char *const name = elf_strptr(object->elf, table->sh_link, named.symbol.st_name);
        const bool is_defined =
            named.symbol.st_shndx != SHN_UNDEF && named.symbol.st_shndx < object->header.e_shnum;
        if (name && *name && is_defined) {
            named.name = text_of(name);
            buffer_append(symbols, &named, sizeof named);
        }
    }
}

/* Where an address lies in a section, and how much of the section follows it. 0 if outside. */
static size_t offset_in(const Elf64_Shdr *section, uint64_t address, size_t *rest) {
    if (section->sh_type == SHT_NOBITS || address < section->sh_addr ||
        address - section->sh_addr >= section->sh_size)
        return 0;
    *rest = section->sh_size - (address - section->sh_addr);
    return section->sh_offset + (address - section->sh_addr);
}

/* A function without a size ends where the next one starts. */
static uint64_t function_size(struct symbol_index index, const Elf64_Sym *function) {
    uint64_t size = function->st_size ? function->st_size : UINT64_MAX;
    for (size_t i = 0; !function->st_size && i < index.count; i++) {
        const Elf64_Sym *const other = &index.items[i].symbol;
        if (ELF64_ST_TYPE(other->st_info) == STT_FUNC && other->st_shndx == function->st_shndx &&
            other->st_value > function->st_value)
            size = MIN(size, other->st_value - function->st_value);
    }
    return size;
}

static void place_code(const struct code_object *object, struct symbol_index index,
                       struct kernel *kernel) {
    const struct named_symbol *const function = find_symbol(index, kernel->name);
    /* Until the object is linked, only the symbol tells where the entry is. */
    const bool is_linked = object->header.e_type != ET_REL;
    if (is_linked && kernel->descriptor_at)
        kernel->code_address =
            kernel->descriptor_address +
            (uint64_t)descriptor_load(object->bytes + kernel->descriptor_at).entry_offset;
    else if (function)
        kernel->code_address = function->symbol.st_value;
    else
        return;
    for (size_t i = 1; i < object->header.e_shnum && !kernel->code_at; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if ((section.sh_flags & SHF_EXECINSTR) && (is_linked || i == function->symbol.st_shndx))
            kernel->code_at = offset_in(&section, kernel->code_address, &kernel->code_size);
    }
    kernel->has_function_symbol = function && function->symbol.st_value == kernel->code_address;
    const uint64_t size =
        kernel->has_function_symbol ? function_size(index, &function->symbol) : UINT64_MAX;
    kernel->code_size = MIN(kernel->code_size, size);
}

static struct text without_kd(struct text symbol) {
    const bool has_suffix = symbol.length > 3 && memcmp(text_end(symbol) - 3, ".kd", 3) == 0;
    return (struct text){symbol.start, symbol.length - (has_suffix ? 3 : 0)};
}

static void place_kernel(const struct code_object *object, struct symbol_index index,
                         struct kernel *kernel) {
    struct named_symbol *const named = find_symbol(index, kernel->symbol);
    if (named) {
        const Elf64_Shdr section = code_object_section_header(object, named->symbol.st_shndx);
        size_t rest = 0;
        const size_t at = offset_in(&section, named->symbol.st_value, &rest);
        named->claimed = true;
        kernel->descriptor_at = rest >= sizeof(struct descriptor) ? at : 0;
        kernel->descriptor_address = named->symbol.st_value;
        kernel->descriptor_is_global = ELF64_ST_BIND(named->symbol.st_info) != STB_LOCAL;
    }
    place_code(object, index, kernel);
}

static int compare_marks(const void *a, const void *b) {
    const size_t first = ((const struct sled_mark *)a)->at;
    const size_t second = ((const struct sled_mark *)b)->at;
    return (first > second) - (first < second);
}

static void collect_sled_marks(struct code_object *object, struct symbol_index index) {
    static const char prefix[] = "cop.sled.";
    struct buffer *const marks = &object->sled_marks;
    for (size_t i = 0; i < index.count; i++) {
        const struct named_symbol *const named = &index.items[i];
        if (strncmp(named->name.start, prefix, strlen(prefix)) != 0)
            continue;
        const Elf64_Shdr section = code_object_section_header(object, named->symbol.st_shndx);
        const char *const name = named->name.start + strlen(prefix);
        size_t rest = 0;
        const struct sled_mark mark = {text_between(name, strchrnul(name, '.')),
                                       offset_in(&section, named->symbol.st_value, &rest),
                                       named->symbol.st_size};
        if (mark.name.length && mark.size >= sizeof(uint32_t) && mark.size <= rest)
            buffer_append(marks, &mark, sizeof mark);
    }
    if (marks->size)
        qsort(marks->data, marks->size / sizeof(struct sled_mark), sizeof(struct sled_mark),
              compare_marks);
}

static void collect_functions(struct code_object *object, struct symbol_index index) {
    for (size_t i = 0; i < index.count; i++) {
        const Elf64_Sym *const symbol = &index.items[i].symbol;
        const Elf64_Shdr section = code_object_section_header(object, symbol->st_shndx);
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !(section.sh_flags & SHF_EXECINSTR))
            continue;
        struct function_symbol function = {index.items[i].name, .address = symbol->st_value};
        function.at = offset_in(&section, symbol->st_value, &function.size);
        const uint64_t size = function_size(index, symbol);
        function.size = MIN(function.size, size);
        if (function.at)
            buffer_append(&object->functions, &function, sizeof function);
    }
}

bool kernel_symbols_read(struct code_object *object, cop_message *error) {
    const Elf64_Shdr table = find_table(object);
    struct buffer symbols = {0};
    object->has_symtab = table.sh_type == SHT_SYMTAB;
    collect(object, &table, &symbols);
    const struct symbol_index index = {symbols.data, symbols.size / sizeof(struct named_symbol)};
    if (index.count)
        qsort(index.items, index.count, sizeof *index.items, compare_names);
    for (size_t i = 0; i < code_object_kernel_count(object); i++)
        place_kernel(object, index, (struct kernel *)object->kernels.data + i);
    for (size_t i = 0; i < index.count; i++) {
        struct kernel kernel = {.name = without_kd(index.items[i].name),
                                .symbol = index.items[i].name};
        if (index.items[i].claimed || kernel.name.length == kernel.symbol.length)
            continue;
        place_kernel(object, index, &kernel);
        buffer_append(&object->kernels, &kernel, sizeof kernel);
    }
    collect_sled_marks(object, index);
    collect_functions(object, index);
    const bool ok = !symbols.failed && !object->functions.failed && !object->sled_marks.failed &&
                    !object->kernels.failed;
    buffer_free(&symbols);
    return ok || out_of_memory(error);
}
