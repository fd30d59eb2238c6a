#include "record/warning_tally.h"

#include "base/hash.h"

/* Only plain words count. A record's text starts with a line and ends with the remedy. */
static uint64_t hash_wording(const char *text) {
    uint64_t hash = 0;
    for (const char *word = text; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        const size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz");
        const bool is_plain = letters && letters + strspn(word + letters, ",:;") == length;
        if (is_plain && !text_is((struct text){word, letters}, "line"))
            hash = hash_bytes(hash, word, letters);
        word += length;
        if (length && word[-1] == ';')
            break;
    }
    return hash;
}

static void add_kind(struct warning_tally *tally, const struct warning_kind *kind) {
    for (size_t i = 0; i < tally->kind_count; i++) {
        if (tally->kinds[i].wording == kind->wording) {
            tally->kinds[i].count += kind->count;
            return;
        }
    }
    if (tally->kind_count < MOST_WARNING_KINDS)
        tally->kinds[tally->kind_count++] = *kind;
}

void warning_tally_add(struct warning_tally *tally, const cop_record *record, const char *file,
                       uint64_t line) {
    const size_t count = messages_count(&record->warnings);
    tally->warnings += count;
    tally->records += count > 0;
    for (size_t i = 0; i < count; i++) {
        const cop_message *const warning = messages_at(&record->warnings, i);
        add_kind(tally,
                 &(struct warning_kind){hash_wording(warning->text), 1, *warning, file, line});
    }
}

void warning_tally_merge(struct warning_tally *tally, struct warning_tally *later,
                         uint64_t lines_before) {
    tally->warnings += later->warnings;
    tally->records += later->records;
    for (size_t i = 0; i < later->kind_count; i++) {
        later->kinds[i].line += lines_before;
        add_kind(tally, &later->kinds[i]);
    }
    later->warnings = later->records = later->kind_count = 0;
}
