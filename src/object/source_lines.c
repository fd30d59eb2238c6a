#include "object/source_lines.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* libdw's Dwarf_Die. */
struct entry {
    void *opaque[4];
};

/* The functions of elfutils/libdw.h that cop calls, in the order of their names below. */
struct libdw {
    void *(*begin)(int file, int command);
    int (*end)(void *dwarf);
    int (*get_units)(void *dwarf, void *unit, void **next, uint16_t *version, uint8_t *type,
                     struct entry *entry, struct entry *subentry);
    void *(*getsrc_die)(struct entry *unit, uint64_t address);
    int (*lineno)(void *line, int *number);
    const char *(*linesrc)(void *line, uint64_t *time, uint64_t *length);
};

struct source_lines {
    void *library;
    struct libdw call;
    int file; /* libdw brings a libelf of its own, so it gets the object as a file */
    void *dwarf;
};

static bool load_library(struct source_lines *lines) {
    static const char names[][20] = {"dwarf_begin",      "dwarf_end",    "dwarf_get_units",
                                     "dwarf_getsrc_die", "dwarf_lineno", "dwarf_linesrc"};
    void *functions[COUNT_OF(names)];
    _Static_assert(sizeof functions == sizeof lines->call, "a name for each function");
    if (!(lines->library = dlopen("libdw.so.1", RTLD_NOW | RTLD_NODELETE)))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!(functions[i] = dlsym(lines->library, names[i])))
            return false;
    memcpy(&lines->call, functions, sizeof functions);
    return true;
}

struct source_lines *source_lines_open(const struct code_object *object) {
    enum { DWARF_C_READ = 0 };
    struct source_lines *const lines = calloc(1, sizeof *lines);
    if (!lines)
        return NULL;
    lines->file = memfd_create("code object", MFD_CLOEXEC);
    if (lines->file >= 0 && load_library(lines) &&
        write(lines->file, object->bytes, object->size) == (ssize_t)object->size &&
        (lines->dwarf = lines->call.begin(lines->file, DWARF_C_READ)))
        return lines;
    source_lines_close(lines);
    return NULL;
}

void source_lines_close(struct source_lines *lines) {
    if (!lines)
        return;
    if (lines->dwarf)
        lines->call.end(lines->dwarf);
    if (lines->library)
        dlclose(lines->library);
    if (lines->file >= 0)
        close(lines->file);
    free(lines);
}

/* clang writes no index of addresses, so each unit is asked. */
const char *source_lines_find(struct source_lines *lines, uint64_t address, unsigned *line) {
    struct entry entry;
    for (void *unit = NULL;
         lines->call.get_units(lines->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;) {
        void *const found = lines->call.getsrc_die(&entry, address);
        int number;
        if (found && lines->call.lineno(found, &number) == 0 && number > 0) {
            *line = (unsigned)number;
            return lines->call.linesrc(found, NULL, NULL);
        }
    }
    return NULL;
}
