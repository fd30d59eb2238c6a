/* Replacing metadata values with ones of another length. */
#ifndef OBJECT_NOTE_EDIT_H
#define OBJECT_NOTE_EDIT_H

#include "object/code_object.h"

struct note_edit {
    struct meta_field field;
    const char *string; /* the new value of a string */
    uint32_t room_for;  /* an integer keeps its value, and becomes wide enough for this */
    unsigned new_keys;  /* a bit for each meta_key to add, where the field is an entry's header */
};

/* Copies the object into `copy` with these fields replaced. They all lie in one note, which grows
 * where it is if the bytes after it are free, and else moves to the end of the file. No code or
 * descriptor moves. */
bool note_edit_copy(const struct code_object *object, struct note_edit *edits, size_t count,
                    struct buffer *copy, cop_message *error);

#endif
