/* The files are read side by side, and two records that are alike in all but spelling are a pair at
 * once. Every other record is noted in an index on disk, which is then sorted a part at a time. */
#include "record/pairing.h"

#include "base/file.h"
#include "record/identity.h"
#include "record/reader.h"
#include "record/spool.h"

#include <stdlib.h>
#include <unistd.h>

enum { ENTRIES_A_PART = 1 << 19, NEITHER_SIDE = 2 };

struct entry {
    struct identity identity;
    uint64_t offset : 63; /* in the file, or in the spool if the file is a pipe */
    uint64_t side : 1;
    uint32_t length;
    uint32_t line;
};

/* Among records with one question, partners are sought in these rounds, the most alike first. */
static const struct round {
    uint64_t equal_traits;
    unsigned side_without_modes; /* its gfx12 records, which lack these modes, match any */
} rounds[] = {
    {TRAIT_OLD_MODES | TRAIT_TARGET | TRAIT_RESULT, NEITHER_SIDE},
    {TRAIT_OLD_MODES | TRAIT_TARGET, NEITHER_SIDE},
    {TRAIT_OLD_MODES, NEITHER_SIDE},
    {0, 0},
    {0, 1},
};

struct work {
    struct pairing *pairing;
    cop_record records[2];
    FILE *index;
    FILE *spool;
    uint64_t indexed;
    uint64_t spooled;
    struct buffer entries;
    struct buffer text;
};

static void visit(struct work *work, uint32_t first_line, uint32_t second_line) {
    const cop_record *const records[] = {first_line ? &work->records[0] : NULL,
                                         second_line ? &work->records[1] : NULL};
    work->pairing->visit(work->pairing->context, records, (uint32_t[]){first_line, second_line});
}

static bool put_aside(struct work *work, struct entry entry, cop_message *error) {
    const cop_reader *const reader = work->pairing->readers[entry.side];
    if (!work->index && !(spool_open(&work->index, error) && spool_open(&work->spool, error)))
        return false;
    if (reader->is_seekable) {
        entry.offset = reader->start & (UINT64_MAX >> 1);
        entry.length = (uint32_t)(reader->end - reader->start);
    } else {
        entry.offset = work->spooled & (UINT64_MAX >> 1);
        entry.length = (uint32_t)reader->text.length;
        work->spooled += entry.length;
        if (fwrite(reader->text.start, entry.length, 1, work->spool) != 1)
            return spool_failed(error);
    }
    work->indexed++;
    return fwrite(&entry, sizeof entry, 1, work->index) == 1 || spool_failed(error);
}

static bool read_side_by_side(struct work *work, cop_message *error) {
    struct entry now[2] = {{.side = 0, .line = 1}, {.side = 1, .line = 1}};
    while (now[0].line || now[1].line) {
        for (size_t side = 0; side < 2; side++) {
            if (!now[side].line)
                continue;
            cop_record *const record = &work->records[side];
            work->pairing->at_fault = side;
            now[side].line = cop_reader_next(work->pairing->readers[side], record, error);
            if (now[side].line)
                now[side].identity = record_identity(record);
            else if (error->status != COP_OK)
                return false;
        }
        const bool are_alike = now[0].line && now[1].line &&
                               !memcmp(&now[0].identity, &now[1].identity, sizeof now->identity);
        if (are_alike)
            visit(work, now[0].line, now[1].line);
        for (size_t side = 0; side < 2 && !are_alike; side++)
            if (now[side].line && !put_aside(work, now[side], error))
                return false;
    }
    return true;
}

static bool read_again(struct work *work, const struct entry *entry, cop_message *error) {
    const cop_reader *const reader = work->pairing->readers[entry->side];
    const int descriptor = reader->is_seekable ? reader->lines.descriptor : fileno(work->spool);
    char *const text = buffer_resize(&work->text, entry->length);
    work->pairing->at_fault = entry->side;
    if (!text)
        return out_of_memory(error);
    const ssize_t got = pread(descriptor, text, entry->length, (off_t)entry->offset);
    if (got < 0)
        return file_failed(error, "read", input_name(reader->lines.path));
    const cop_status status =
        cop_record_parse(&work->records[entry->side], text, (size_t)got, error);
    if (status == COP_REFUSED)
        return refuse(error, "the file changed while it was being compared\ncompare it again");
    return status == COP_OK;
}

/* Entries of one class may be partners in this round. */
static uint64_t class_of(const struct entry *entry, const struct round *round) {
    const uint64_t traits = entry->identity.traits;
    if (entry->side == round->side_without_modes)
        return !(traits & TRAIT_LACKS_OLD_MODES);
    return traits & round->equal_traits;
}

static int order_of(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_classes(const struct entry *a, const struct entry *b,
                           const struct round *round) {
    const int order = order_of(a->identity.question, b->identity.question);
    return order ? order : order_of(class_of(a, round), class_of(b, round));
}

static int compare_entries(const void *left, const void *right, void *round) {
    const struct entry *const a = left;
    const struct entry *const b = right;
    const int order = compare_classes(a, b, round);
    return order ? order : a->side != b->side ? a->side - b->side : order_of(a->line, b->line);
}

/* Within a class, the first of one file goes with the first of the other. The rest stay. */
static bool play_round(struct work *work, struct round round, cop_message *error) {
    struct entry *const entries = work->entries.data;
    const size_t count = work->entries.size / sizeof *entries;
    size_t kept = 0;
    qsort_r(entries, count, sizeof *entries, compare_entries, &round);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t second = first;
        for (; end < count && !compare_classes(&entries[first], &entries[end], &round); end++)
            second += entries[end].side == 0;
        const size_t pairs = MIN(second - first, end - second);
        for (size_t i = 0; i < pairs; i++) {
            if (!read_again(work, &entries[first + i], error) ||
                !read_again(work, &entries[second + i], error))
                return false;
            visit(work, entries[first + i].line, entries[second + i].line);
        }
        for (size_t i = first + pairs; i < end; i++)
            if (i < second || i >= second + pairs)
                entries[kept++] = entries[i];
    }
    work->entries.size = kept * sizeof *entries;
    return true;
}

static bool pair_part(struct work *work, uint64_t part, uint64_t parts, cop_message *error) {
    buffer_clear(&work->entries);
    if (!spool_rewind(work->index, error))
        return false;
    for (struct entry entry; fread(&entry, sizeof entry, 1, work->index) == 1;)
        if (entry.identity.question % parts == part)
            buffer_append(&work->entries, &entry, sizeof entry);
    if (work->entries.failed)
        return out_of_memory(error);
    if (ferror(work->index))
        return spool_failed(error);
    for (size_t i = 0; i < COUNT_OF(rounds) && work->entries.size; i++)
        if (!play_round(work, rounds[i], error))
            return false;
    const struct entry *const alone = work->entries.data;
    for (size_t i = 0; i < work->entries.size / sizeof *alone; i++) {
        if (!read_again(work, &alone[i], error))
            return false;
        visit(work, alone[i].side ? 0 : alone[i].line, alone[i].side ? alone[i].line : 0);
    }
    return true;
}

bool pair_records(struct pairing *pairing, cop_message *error) {
    struct work work = {.pairing = pairing};
    record_init(&work.records[0]);
    record_init(&work.records[1]);
    bool ok = read_side_by_side(&work, error) && (!work.spool || spool_rewind(work.spool, error));
    const uint64_t parts = (work.indexed + ENTRIES_A_PART - 1) / ENTRIES_A_PART;
    for (uint64_t part = 0; ok && part < parts; part++)
        ok = pair_part(&work, part, parts, error);
    if (work.index)
        fclose(work.index);
    if (work.spool)
        fclose(work.spool);
    record_release(&work.records[0]);
    record_release(&work.records[1]);
    buffer_free(&work.entries);
    buffer_free(&work.text);
    return ok;
}
