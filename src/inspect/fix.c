#include "inspect/fix.h"

#include "inspect/insert.h"
#include "inspect/lint_routine.h"
#include "inspect/walk.h"
#include "isa/parse.h"

/* A cure may bring another finding to light, so the linter looks again after each round. */
enum { MOST_ROUNDS = 8 };

struct cure {
    size_t routine;
    uint32_t offset;
    enum growth_rank rank;
    struct insn insn;
};

struct fixer {
    const char *wanted; /* the name of a routine, or NULL */
    uint64_t disabled;
    struct fix_summary *summary;
    struct messages *warnings;
    struct buffer members; /* of size_t: those with findings */

    struct linter linter;
    struct buffer routines;
    struct buffer cures;
    struct buffer insertions;
    uint64_t findings; /* of the last round */
};

/* One thread's part in the search for the members that have findings. */
struct searcher {
    struct linter linter;
    bool has_found;
    size_t member;
};

static bool search(const void *fixer, void *state, const struct routine *routine,
                   cop_message *error) {
    struct searcher *const searcher = state;
    if (!lint_routine(&searcher->linter, routine, ((const struct fixer *)fixer)->disabled, error))
        return false;
    for (size_t i = 0; i < linter_count(&searcher->linter); i++)
        searcher->has_found |= !rule_is_note(linter_defect(&searcher->linter, i)->rule);
    searcher->member = routine->member;
    return true;
}

static bool note_member(void *fixer, void *state, cop_message *error) {
    struct buffer *const members = &((struct fixer *)fixer)->members;
    struct searcher *const searcher = state;
    const size_t count = members->size / sizeof(size_t);
    if (searcher->has_found &&
        (!count || ((const size_t *)members->data)[count - 1] != searcher->member))
        buffer_append(members, &searcher->member, sizeof(size_t));
    searcher->has_found = false;
    return !members->failed || out_of_memory(error);
}

static void release_searcher(void *state) {
    linter_free(&((struct searcher *)state)->linter);
}

static void ignore_member(void *context, size_t member, bool is_damaged, const cop_message *why) {
    (void)context, (void)member, (void)is_damaged, (void)why;
}

/* Several findings at one place often have the same cure, which one copy then serves. */
static bool repeats_cure(const struct linter *linter, size_t index) {
    const struct defect *const defect = linter_defect(linter, index);
    while (index-- && linter_defect(linter, index)->step == defect->step)
        if (linter_defect(linter, index)->cure_follows == defect->cure_follows &&
            strcmp(linter_defect(linter, index)->cure, defect->cure) == 0)
            return true;
    return false;
}

static bool gather_cures(struct fixer *fixer, const struct routine *routine, cop_message *error) {
    const struct linter *const linter = &fixer->linter;
    if (!lint_routine(&fixer->linter, routine, fixer->disabled, error))
        return false;
    for (size_t i = 0; i < linter_count(linter); i++) {
        const struct defect *const defect = linter_defect(linter, i);
        struct text rest = text_of(repeats_cure(linter, i) ? "" : defect->cure);
        fixer->findings += !rule_is_note(defect->rule);
        for (struct text line; text_next_line(&rest, &line);) {
            struct cure cure = {routine->index, defect_cure_offset(&linter->graph, defect),
                                defect->cure_follows ? GROWTH_AFTER : GROWTH_BEFORE};
            char text[CURE_SIZE];
            *(char *)mempcpy(text, line.start, line.length) = '\0';
            if (!insn_from_text(routine->code.isa, text, &cure.insn, error))
                return false;
            buffer_append(&fixer->cures, &cure, sizeof cure);
        }
    }
    return !fixer->cures.failed || out_of_memory(error);
}

/* Lints the object and, if it may and there are cures, leaves it with those in `fixed`. */
static bool make_round(struct fixer *fixer, const struct buffer *bytes, bool may_insert,
                       struct buffer *fixed, cop_message *error) {
    struct code_object object;
    if (!code_object_open(&object, bytes->data, bytes->size, error))
        return false;
    bool ok = routines_list(&object, 0, &fixer->routines) || out_of_memory(error);
    const struct routine *const routines = fixer->routines.data;
    callees_forget(&fixer->linter.callees);
    buffer_clear(&fixer->cures);
    buffer_clear(&fixer->insertions);
    buffer_clear(fixed);
    fixer->findings = 0;
    for (size_t i = 0; ok && i < fixer->routines.size / sizeof *routines; i++)
        if (!fixer->wanted || text_compare(routines[i].name, text_of(fixer->wanted)) == 0)
            ok = gather_cures(fixer, &routines[i], error);
    const struct cure *const cures = fixer->cures.data;
    const size_t count = ok && may_insert ? fixer->cures.size / sizeof *cures : 0;
    for (const struct cure *cure = cures; count && cure < cures + count; cure++)
        insertion_add(&fixer->insertions, &routines[cure->routine], cure->offset, cure->rank,
                      cure->insn.words, sizeof(uint32_t) * cure->insn.length);
    if (count)
        ok = insertions_apply(&object, &fixer->insertions, fixed, fixer->warnings, error);
    fixer->summary->inserted += fixer->insertions.size / sizeof(struct growth);
    code_object_close(&object);
    return ok;
}

/* Replaces the file in `whole` with one in which the member is fixed. */
static bool fix_member(struct fixer *fixer, size_t member, struct buffer *whole,
                       cop_message *error) {
    struct container container;
    struct buffer bytes = {0};
    struct buffer fixed = {0};
    if (!container_open(&container, whole->data, whole->size, error))
        return false;
    const uint8_t *const original = container_bytes(&container, member, error);
    bool ok =
        original && (buffer_assign(&bytes, original, container_member(&container, member)->size) ||
                     out_of_memory(error));
    int rounds = 0;
    while (ok && (ok = make_round(fixer, &bytes, rounds < MOST_ROUNDS, &fixed, error)) &&
           fixed.size) {
        buffer_swap(&bytes, &fixed);
        rounds++;
    }
    fixer->summary->remaining += fixer->findings;
    ok = ok && (!rounds || container_replace(&container, member, &bytes, &fixed, error));
    container_close(&container);
    if (ok && rounds)
        buffer_swap(whole, &fixed);
    buffer_free(&bytes);
    buffer_free(&fixed);
    return ok;
}

bool file_fix(cop_file *file, struct member_choice choice, uint64_t disabled,
              struct fix_summary *summary, cop_message *error) {
    struct fixer fixer = {choice.kernel, disabled, summary, &file->warnings};
    const struct walk_steps steps = {&fixer, sizeof(struct searcher), search, note_member,
                                     release_searcher};
    *summary = (struct fix_summary){0};
    buffer_clear(&file->warnings.items);
    bool ok = walk_routines(file, choice, &steps, (struct walk_listener){ignore_member}, error) &&
              (buffer_assign(&file->copy, file->container.bytes, file->container.size) ||
               out_of_memory(error));
    for (size_t i = 0; ok && i < fixer.members.size / sizeof(size_t); i++)
        ok = fix_member(&fixer, ((const size_t *)fixer.members.data)[i], &file->copy, error);
    linter_free(&fixer.linter);
    buffer_free(&fixer.members);
    buffer_free(&fixer.routines);
    buffer_free(&fixer.cures);
    buffer_free(&fixer.insertions);
    return ok && (!file->warnings.items.failed || out_of_memory(error));
}
