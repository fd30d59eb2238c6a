#include "object/note_edit.h"

#include "object/metadata.h"

#include <stdlib.h>

/* A stretch of the file. */
struct span {
    size_t at;
    size_t size;
};

static bool span_holds(struct span span, size_t at) {
    return at >= span.at && at - span.at < span.size;
}

static int compare_places(const void *a, const void *b) {
    const size_t first = ((const struct note_edit *)a)->field.at;
    const size_t second = ((const struct note_edit *)b)->field.at;
    return (first > second) - (first < second);
}

static const struct note *note_holding(const struct code_object *object, size_t at) {
    const struct note *note = object->notes.data;
    while (!span_holds((struct span){note->at, note->size}, at))
        note++;
    return note;
}

/* The run of notes that this one belongs to: its segment, or else its section. */
static struct span run_holding(const struct code_object *object, size_t at) {
    for (size_t i = 0; i < object->header.e_phnum; i++) {
        const Elf64_Phdr segment = code_object_segment_header(object, i);
        const struct span span = {segment.p_offset, segment.p_filesz};
        if (segment.p_type == PT_NOTE && span_holds(span, at))
            return span;
    }
    for (size_t i = 0;; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        const struct span span = {section.sh_offset, section.sh_size};
        if (section.sh_type == SHT_NOTE && span_holds(span, at))
            return span;
    }
}

static void pack_new_keys(msgpack_packer *packer, const struct note_edit *edit) {
    msgpack_pack_map(packer, edit->field.value + (unsigned)__builtin_popcount(edit->new_keys));
    for (enum meta_key key = 0; key < META_KEY_COUNT; key++) {
        if (edit->new_keys >> key & 1) {
            msgpack_pack_str_with_body(packer, meta_key_names[key], strlen(meta_key_names[key]));
            msgpack_pack_fix_uint32(packer, 0);
        }
    }
}

/* No wider than it must be, so that the note can more often stay where it is. */
static void pack_widened(msgpack_packer *packer, const struct note_edit *edit, struct buffer *out) {
    const size_t at = out->size;
    msgpack_pack_uint32(packer, edit->room_for);
    if (!out->failed)
        meta_field_store(out->data, (struct meta_field){at, out->size - at},
                         (uint32_t)edit->field.value);
}

/* Writes the run again with the edits. Only the edited values change their bytes. */
static void rebuild_run(const struct code_object *object, struct span run, const struct note *note,
                        const struct note_edit *edits, size_t count, struct buffer *out) {
    msgpack_packer packer = metadata_packer(out);
    size_t from = run.at;
    for (const struct note_edit *edit = edits; edit < edits + count; edit++) {
        buffer_append(out, object->bytes + from, edit->field.at - from);
        if (edit->new_keys)
            pack_new_keys(&packer, edit);
        else if (edit->string)
            msgpack_pack_str_with_body(&packer, edit->string, strlen(edit->string));
        else
            pack_widened(&packer, edit, out);
        from = edit->field.at + edit->field.size;
    }
    buffer_append(out, object->bytes + from, note->at + note->size - from);
    if (out->failed)
        return;
    const size_t size = out->size - (note->at - run.at);
    store32((uint8_t *)out->data + note->header_at - run.at + offsetof(Elf64_Nhdr, n_descsz),
            (uint32_t)size);
    buffer_append(out, "\0\0\0", -size & 3);
    from = MIN(note->at + note->size + (-note->size & 3), run.at + run.size);
    buffer_append(out, object->bytes + from, run.at + run.size - from);
}

/* How long the run may become without touching anything else. */
static size_t room_of(const struct code_object *object, struct span run) {
    const size_t end = run.at + run.size;
    size_t limit = object->header.e_shoff >= end ? object->header.e_shoff : object->size;
    if (object->header.e_phoff >= end)
        limit = MIN(limit, object->header.e_phoff);
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if (section.sh_offset >= end && section.sh_type != SHT_NOBITS)
            limit = MIN(limit, section.sh_offset);
    }
    return limit - run.at;
}

/* Points the headers at the run's new place. `edited_at` is where its length changed. */
static void repoint(const struct code_object *object, uint8_t *bytes, struct span old,
                    struct span new, size_t edited_at) {
    const size_t growth = new.size - old.size;
    for (size_t i = 0; i < object->header.e_phnum; i++) {
        Elf64_Phdr segment = code_object_segment_header(object, i);
        if (segment.p_type != PT_NOTE || segment.p_offset != old.at)
            continue;
        segment.p_offset = new.at;
        segment.p_filesz = segment.p_memsz = new.size;
        memcpy(bytes + object->header.e_phoff + i * sizeof segment, &segment, sizeof segment);
    }
    for (size_t i = 0; i < object->header.e_shnum; i++) {
        Elf64_Shdr section = code_object_section_header(object, i);
        const bool follows = section.sh_offset > edited_at;
        if (section.sh_type != SHT_NOTE || !span_holds(old, section.sh_offset))
            continue;
        if (span_holds((struct span){section.sh_offset, section.sh_size}, edited_at))
            section.sh_size += growth;
        section.sh_offset += new.at - old.at + (follows ? growth : 0);
        memcpy(bytes + object->header.e_shoff + i * sizeof section, &section, sizeof section);
    }
}

static bool place_run(const struct code_object *object, struct span old, const struct buffer *run,
                      size_t edited_at, struct buffer *copy) {
    struct span new = {old.at, run->size};
    if (run->size > room_of(object, old)) {
        buffer_append(copy, "\0\0\0", -copy->size & 3);
        new.at = copy->size;
        if (!buffer_extend(copy, run->size) || copy->failed)
            return false;
    }
    memset((uint8_t *)copy->data + old.at, 0, old.size); /* nobody may find the stale values */
    memcpy((uint8_t *)copy->data + new.at, run->data, run->size);
    repoint(object, copy->data, old, new, edited_at);
    return true;
}

bool note_edit_copy(const struct code_object *object, struct note_edit *edits, size_t count,
                    struct buffer *copy, cop_message *error) {
    if (!buffer_assign(copy, object->bytes, object->size))
        return out_of_memory(error);
    if (!count)
        return true;
    const struct note *const note = note_holding(object, edits[0].field.at);
    const struct span old = run_holding(object, note->header_at);
    struct buffer run = {0};
    qsort(edits, count, sizeof *edits, compare_places);
    rebuild_run(object, old, note, edits, count, &run);
    const bool ok = !run.failed && place_run(object, old, &run, note->header_at, copy);
    buffer_free(&run);
    return ok || out_of_memory(error);
}
