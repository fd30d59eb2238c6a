/* The source lines of a code object's instructions, from its DWARF. libdw reads them. It is opened
 * only when an object has such lines, so cop runs without it. */
#ifndef OBJECT_SOURCE_LINES_H
#define OBJECT_SOURCE_LINES_H

#include "object/code_object.h"

struct source_lines;

static inline bool code_object_has_lines(const struct code_object *object) {
    return code_object_section(object, ".debug_line").size != 0 && object->header.e_type != ET_REL;
}

/* Returns NULL if libdw is missing, or cannot read the object. */
struct source_lines *source_lines_open(const struct code_object *object);
void source_lines_close(struct source_lines *lines); /* NULL is allowed */

/* Returns the file's name, which lasts until the close, or NULL if the address has no line. */
const char *source_lines_find(struct source_lines *lines, uint64_t address, unsigned *line);

#endif
