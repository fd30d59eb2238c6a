#include "inspect/insert.h"

#include "inspect/references.h"
#include "probe/blob.h"

enum {
    PRELOAD_HEADER = 256, /* bytes that a GPU skips when it has preloaded the arguments */
    LARGEST_UNIT = 1 << 21,
    MOST_ROUNDS = 64,
};

struct inserter {
    const struct code_object *object;
    struct buffer routines;
    struct buffer growths;      /* the insertions, with the padding that goes with them */
    const struct kernel *probe; /* the kernel, if cop made it */
    struct blob_layout layout;
    cop_message *error;
};

static size_t start_of(const struct routine *routine) {
    return (size_t)(routine->code.bytes - routine->object->bytes);
}

static size_t end_of(const struct routine *routine) {
    return start_of(routine) + sizeof(uint32_t) * routine->code.count;
}

void insertion_add(struct buffer *insertions, const struct routine *routine, size_t offset,
                   enum growth_rank rank, const void *words, size_t size) {
    const struct growth growth = {
        start_of(routine) + offset, routine->address + offset, rank, 0, (uint32_t)size, words};
    buffer_append(insertions, &growth, sizeof growth);
}

/* Bytes that the changes so far add from the label at one offset to that at another. */
static size_t added_between(const struct buffer *growths, size_t from, size_t to) {
    return grown_offset(growths, to, GROWTH_PADDING) - to -
           (grown_offset(growths, from, GROWTH_PADDING) - from);
}

static Elf64_Shdr section_holding(const struct code_object *object, size_t at) {
    for (size_t i = 1;; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if ((section.sh_flags & SHF_EXECINSTR) && section.sh_type != SHT_NOBITS &&
            at - section.sh_offset < section.sh_size)
            return section;
    }
}

/* The bytes of padding that end at `end` and start no earlier than `start`. Assemblers pad with
 * NOPs or s_code_end, and linkers with zeros. */
static size_t padding_before(const struct code_object *object, size_t start, size_t end) {
    const struct opcode *const code_end = opcode_find(object->target.target, OP_S_CODE_END);
    const uint32_t other = S_NOP_WORD | (code_end ? (uint32_t)code_end->code << 16 : 0);
    size_t at = end;
    for (; at >= start + sizeof(uint32_t); at -= sizeof(uint32_t)) {
        const uint32_t word = load32(object->bytes + at - sizeof word);
        if (word && word != S_NOP_WORD && word != other)
            break;
    }
    return end - at;
}

/* The body of cop's own probe grows into its sled, so that the rest stays where cop expects it. */
static bool absorb_in_sled(struct inserter *inserter) {
    const struct blob_section *const section = &inserter->layout.section;
    const size_t start = inserter->probe->code_at + section->body_at;
    const size_t end = start + sizeof(uint32_t) * section->sled_words;
    const size_t added = added_between(&inserter->growths, start, end);
    /* The branch over the rest of the sled stays, with any NOP that goes before or after it. */
    const size_t used = start + sizeof(uint32_t) * (section->facts.body_words + 2);
    if (added > padding_before(inserter->object, used, end))
        return refuse(inserter->error,
                      "the probe's body would outgrow its sled of %u words\ninsert less",
                      section->sled_words);
    const struct growth growth = {end,
                                  inserter->probe->code_address + end - inserter->probe->code_at,
                                  GROWTH_PADDING, (uint32_t)added};
    buffer_append(&inserter->growths, &growth, sizeof growth);
    return growths_settle(&inserter->growths) || out_of_memory(inserter->error);
}

static void move_probe_section(const struct inserter *inserter, uint8_t *copy) {
    const struct buffer *const growths = &inserter->growths;
    const size_t entry = inserter->probe->code_at;
    const size_t new_entry = grown_offset(growths, entry, GROWTH_PADDING);
    struct blob_section section = inserter->layout.section;
    const size_t body = entry + section.body_at;
    const size_t new_body = grown_offset(growths, body, GROWTH_PADDING);
    const size_t body_end =
        grown_offset(growths, body + sizeof(uint32_t) * section.facts.body_words,
                     section.facts.body_words < section.sled_words ? GROWTH_BEFORE : GROWTH_AFTER);
    section.body_at = (uint32_t)(new_body - new_entry);
    section.facts.body_words = (uint32_t)((body_end - new_body) / sizeof(uint32_t));
    for (size_t i = 0; i < inserter->layout.place_count; i++)
        section.places[i].at =
            (uint32_t)(grown_offset(growths, entry + section.places[i].at, GROWTH_BEFORE) -
                       new_entry);
    memcpy(copy + grown_offset(growths, inserter->layout.section_at, GROWTH_PADDING), &section,
           offsetof(struct blob_section, places) +
               inserter->layout.place_count * sizeof *section.places);
}

static bool check_preloading(const struct inserter *inserter, const struct routine *routine) {
    const struct kernel *const kernel = routine->kernel;
    if (!kernel || !kernel->descriptor_at ||
        !descriptor_load(inserter->object->bytes + kernel->descriptor_at).kernarg_preload ||
        !target_in(routine->code.isa.target, ANY_GFX9) ||
        !added_between(&inserter->growths, kernel->code_at, kernel->code_at + PRELOAD_HEADER))
        return true;
    return refuse(inserter->error,
                  "the kernel '" QUOTE "' preloads its arguments, so a GPU may enter it at 0x100, "
                  "which must not move\ninsert at 0x100 or later",
                  QUOTED(kernel->name));
}

/* Whether a routine lies within what ends at `end`, or is a function that follows it at once. */
static bool moves_along(const struct routine *routine, size_t end) {
    return start_of(routine) < end || (start_of(routine) == end && !routine->kernel &&
                                       routine->address % KERNEL_ALIGNMENT != 0);
}

/* After each routine, the padding shrinks or grows so that all that follows stays aligned. That at
 * a section's end never shrinks, since the hardware prefetches into it. */
static bool add_padding(struct inserter *inserter) {
    const struct code_object *const object = inserter->object;
    const struct routine *const routines = inserter->routines.data;
    const size_t count = inserter->routines.size / sizeof *routines;
    const uint64_t unit = growth_unit(object);
    struct buffer padding = {0};
    int64_t padded = 0;  /* by the padding so far */
    int64_t settled = 0; /* the shift after it */
    bool ok =
        (unit <= LARGEST_UNIT && unit % sizeof(uint32_t) == 0) ||
        refuse(inserter->error, "a section's alignment is beyond %d bytes\nlower it", LARGEST_UNIT);
    for (size_t i = 0, next = 0; ok && i < count; i = next) {
        size_t end = end_of(&routines[i]);
        for (next = i; ok && next < count && moves_along(&routines[next], end); next++) {
            end = MAX(end, end_of(&routines[next]));
            ok = check_preloading(inserter, &routines[next]);
        }
        const Elf64_Shdr section = section_holding(object, start_of(&routines[i]));
        const size_t section_end = section.sh_offset + section.sh_size;
        const bool is_last = next == count || start_of(&routines[next]) >= section_end;
        const size_t at = is_last ? section_end : start_of(&routines[next]);
        const int64_t shift =
            (int64_t)(grown_offset(&inserter->growths, at, GROWTH_PADDING) - at) + padded;
        const uint64_t excess = (uint64_t)shift % unit;
        const bool shrinks = excess <= (is_last ? 0 : padding_before(object, end, at));
        const struct growth growth = {at, section.sh_addr + at - section.sh_offset, GROWTH_PADDING,
                                      shrinks ? (uint32_t)excess : 0,
                                      shrinks ? 0 : (uint32_t)(unit - excess)};
        if (shift == settled)
            continue;
        buffer_append(&padding, &growth, sizeof growth);
        settled = shift + growth.added - growth.removed;
        padded += settled - shift;
    }
    if (padding.size)
        buffer_append(&inserter->growths, padding.data, padding.size);
    ok = ok && ((!padding.failed && growths_settle(&inserter->growths)) ||
                out_of_memory(inserter->error));
    buffer_free(&padding);
    return ok;
}

/* Code that has lost its symbol may lie between the routines. */
static bool correct_gap(const struct inserter *inserter, const Elf64_Shdr *section, size_t from,
                        size_t to, uint8_t *copy, struct buffer *nops) {
    const struct code_object *const object = inserter->object;
    const struct routine *const first = inserter->routines.data;
    const struct routine gap = {object,
                                .code = {first->code.isa, object->bytes + from, (to - from) / 4},
                                .address = section->sh_addr + from - section->sh_offset};
    return from >= to || references_correct(&gap, &inserter->growths, copy, nops, inserter->error);
}

static bool correct_section(const struct inserter *inserter, const Elf64_Shdr *section,
                            uint8_t *copy, struct buffer *nops) {
    const struct routine *const routines = inserter->routines.data;
    size_t done = section->sh_offset;
    for (size_t i = 0; i < inserter->routines.size / sizeof *routines; i++) {
        const size_t start = start_of(&routines[i]);
        if (start - section->sh_offset >= section->sh_size || end_of(&routines[i]) <= done)
            continue;
        if (!correct_gap(inserter, section, done, start, copy, nops) ||
            !references_correct(&routines[i], &inserter->growths, copy, nops, inserter->error))
            return false;
        done = end_of(&routines[i]);
    }
    return correct_gap(inserter, section, done, section->sh_offset + section->sh_size, copy, nops);
}

/* Any NOPs that it adds to `insertions` call for another round. */
static bool make_round(struct inserter *inserter, struct buffer *insertions, struct buffer *copy,
                       bool *drops_debug) {
    const struct code_object *const object = inserter->object;
    if (!buffer_copy(&inserter->growths, insertions) || !growths_settle(&inserter->growths))
        return out_of_memory(inserter->error);
    if ((inserter->probe && !absorb_in_sled(inserter)) || !add_padding(inserter) ||
        !object_grow(object, &inserter->growths, copy, drops_debug, inserter->error))
        return false;
    for (size_t i = 1; i < object->header.e_shnum; i++) {
        const Elf64_Shdr section = code_object_section_header(object, i);
        if ((section.sh_flags & SHF_EXECINSTR) && section.sh_type != SHT_NOBITS &&
            !correct_section(inserter, &section, copy->data, insertions))
            return false;
    }
    if (inserter->probe)
        move_probe_section(inserter, copy->data);
    return !insertions->failed || out_of_memory(inserter->error);
}

static bool find_own_probe(struct inserter *inserter) {
    for (size_t i = 0; i < code_object_kernel_count(inserter->object) && !inserter->probe; i++) {
        const struct kernel *const kernel = code_object_kernel(inserter->object, i);
        if (!blob_layout_read(inserter->object, kernel, &inserter->layout, inserter->error))
            return false;
        inserter->probe = inserter->layout.section_at ? kernel : NULL;
    }
    return true;
}

static bool check_opens(const struct buffer *copy, cop_message *error) {
    struct code_object object;
    if (!code_object_open(&object, copy->data, copy->size, error))
        return error->status == COP_REFUSED &&
               refuse(error, "the code object is inconsistent: its code overlaps other parts\n"
                             "build it again");
    code_object_close(&object);
    return true;
}

bool insertions_apply(const struct code_object *object, struct buffer *insertions,
                      struct buffer *copy, struct messages *warnings, cop_message *error) {
    struct inserter inserter = {object, .error = error};
    bool drops_debug = false;
    if (object->header.e_type == ET_REL)
        return refuse(error, "the object is not linked, and cop cannot move its relocations\nlink "
                             "it first: ld.lld -shared FILE -o OUT");
    bool ok = (routines_list(object, 0, &inserter.routines) || out_of_memory(error)) &&
              find_own_probe(&inserter);
    size_t planned = SIZE_MAX;
    for (int round = 0; ok && planned != insertions->size; round++) {
        planned = insertions->size;
        ok = round < MOST_ROUNDS
                 ? make_round(&inserter, insertions, copy, &drops_debug)
                 : refuse(error, "branches keep getting the distance that gfx101x mishandles\n"
                                 "insert one word more or less");
    }
    ok = ok && check_opens(copy, error);
    if (ok && drops_debug)
        messages_add(warnings, 0, 0,
                     "the debug information would point at the wrong instructions, and is left "
                     "out\nto keep it, use a sled");
    buffer_free(&inserter.routines);
    buffer_free(&inserter.growths);
    return ok;
}
