#include "isa/labels.h"

#include <inttypes.h>

struct branch {
    int64_t destination; /* in words from the start of the text; NOT_YET until its label comes */
    uint32_t statement;
    uint32_t earlier_waiting; /* the branch before it that waits for the same label, from 1 */
    size_t line_at;           /* in branch_lines */
    uint32_t line_length;
    uint32_t label_at; /* in its line */
    uint32_t label_length;
};

enum { NOT_YET = -1, REACH = 32768 };

static size_t branch_count(const struct assembler *assembler) {
    return assembler->branches.size / sizeof(struct branch);
}

static struct statement *statement_of(const struct assembler *assembler,
                                      const struct branch *branch) {
    return (struct statement *)assembler->statements.data + branch->statement;
}

static int64_t next_place(const struct assembler *assembler) {
    return (int64_t)(assembler->drained + assembler->words.size / sizeof(uint32_t));
}

static int64_t distance_of(const struct assembler *assembler, const struct branch *branch) {
    return branch->destination - (int64_t)assembler->drained -
           statement_of(assembler, branch)->first - 1;
}

static bool refuse_distance(struct scanner *scanner, struct text name) {
    return scan_refuse(scanner, name.start,
                       "a branch cannot reach '" QUOTE "'\nkeep it within 32767 words of the label",
                       QUOTED(name));
}

bool label_define(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct symbol *const symbol = symbols_intern(&assembler->symbols, name, scanner->error);
    struct branch *const branches = assembler->branches.data;
    bool in_reach = true;
    if (!symbol)
        return scan_blame(scanner, name.start);
    if (symbol->kind != SYMBOL_UNDEFINED && !is_digit(name.start[0]))
        return scan_refuse(scanner, name.start, "'" QUOTE "' is already defined\nrename one",
                           QUOTED(name));
    symbol->kind = SYMBOL_LABEL;
    symbol->value = next_place(assembler);
    for (; symbol->waiting; assembler->waiting--) {
        struct branch *const branch = &branches[symbol->waiting - 1];
        symbol->waiting = branch->earlier_waiting;
        branch->destination = symbol->value;
        in_reach &= distance_of(assembler, branch) < REACH;
    }
    return in_reach || refuse_distance(scanner, name);
}

bool label_refer(struct assembler *assembler, struct scanner *scanner, struct text name) {
    /* 1f and 1b are the next and the last label 1. */
    const char direction = (char)(is_digit(name.start[0]) ? name.start[name.length - 1] : 0);
    const struct text key = {name.start, name.length - (direction != 0)};
    struct symbol *const symbol = symbols_intern(&assembler->symbols, key, scanner->error);
    if (!symbol)
        return scan_blame(scanner, name.start);
    const bool is_behind = symbol->kind == SYMBOL_LABEL && direction != 'f';
    if (direction == 'b' && !is_behind)
        return scan_refuse(scanner, name.start, "no label " QUOTE ": comes before this branch",
                           QUOTED(key));
    if (is_behind && next_place(assembler) - symbol->value >= REACH)
        return refuse_distance(scanner, name);
    const struct branch branch = {is_behind ? symbol->value : NOT_YET,
                                  (uint32_t)assembler_count(assembler),
                                  symbol->waiting,
                                  assembler->branch_lines.size,
                                  (uint32_t)(scanner->end - scanner->start),
                                  (uint32_t)(name.start - scanner->start),
                                  (uint32_t)name.length};
    buffer_append(&assembler->branch_lines, scanner->start, branch.line_length);
    if (assembler->branch_lines.failed || !buffer_reserve(&assembler->branches, sizeof branch))
        return out_of_memory(scanner->error);
    buffer_append(&assembler->branches, &branch, sizeof branch);
    if (!is_behind) {
        symbol->waiting = (uint32_t)branch_count(assembler);
        assembler->waiting++;
    }
    return true;
}

/* Puts an s_nop after a branch, and moves all that follows. */
static void pad_branch(struct assembler *assembler, struct statement *padded) {
    const int64_t place = (int64_t)assembler->drained + padded->first;
    if (!buffer_extend(&assembler->words, sizeof(uint32_t)))
        return;
    uint32_t *const gap = (uint32_t *)assembler->words.data + padded->first + 1;
    memmove(gap + 1, gap, assembler->words.size - (padded->first + 2) * sizeof *gap);
    *gap = S_NOP_WORD;
    padded->length++;
    struct statement *const statements = assembler->statements.data;
    for (struct statement *s = padded + 1; s < statements + assembler_count(assembler); s++)
        s->first++;
    struct branch *const branches = assembler->branches.data;
    for (size_t i = 0; i < branch_count(assembler); i++)
        branches[i].destination += branches[i].destination > place;
    struct symbol *const symbols = assembler->symbols.entries.data;
    for (size_t i = 0; i < symbols_count(&assembler->symbols); i++)
        symbols[i].value += symbols[i].kind == SYMBOL_LABEL && symbols[i].value > place;
}

/* gfx101x mishandles a branch over exactly 63 words, which LLVM's assembler makes 64. */
static void avoid_offset_bug(struct assembler *assembler) {
    const struct branch *const branches = assembler->branches.data;
    for (bool padded = true; padded && !assembler->words.failed;) {
        padded = false;
        for (size_t i = 0; i < branch_count(assembler); i++) {
            if (branches[i].destination != NOT_YET && distance_of(assembler, &branches[i]) == 63) {
                pad_branch(assembler, statement_of(assembler, &branches[i]));
                padded = true;
            }
        }
    }
}

void labels_settle(struct assembler *assembler) {
    const struct branch *const branches = assembler->branches.data;
    uint32_t *words;
    if (assembler->waiting)
        return;
    if (target_in(assembler->isa.target, GFX101X))
        avoid_offset_bug(assembler);
    words = assembler->words.data;
    for (size_t i = 0; i < branch_count(assembler); i++) {
        struct statement *const statement = statement_of(assembler, &branches[i]);
        const int64_t distance = distance_of(assembler, &branches[i]);
        statement->insn.immediate = (uint16_t)distance;
        words[statement->first] |= statement->insn.immediate;
        if (branches[i].destination == NOT_YET || distance >= REACH)
            statement->length = 0;
    }
    assembler->branches.size = 0;
    assembler->branch_lines.size = 0;
    assembler->reported = 0;
}

bool labels_finish(struct assembler *assembler, cop_message *error) {
    while (assembler->reported < branch_count(assembler)) {
        const struct branch *const branch =
            (const struct branch *)assembler->branches.data + assembler->reported++;
        if (branch->destination != NOT_YET)
            continue;
        const char *const line = (const char *)assembler->branch_lines.data + branch->line_at;
        const struct text label = {line + branch->label_at, branch->label_length};
        message_format(error, COP_REFUSED,
                       "the label '" QUOTE "' is never defined\nput it, with a colon, before the "
                       "instruction to go to",
                       QUOTED(label));
        error->line = statement_of(assembler, branch)->line;
        error->column = branch->label_at + 1;
        assembler->culprit = (struct text){line, branch->line_length};
        return false;
    }
    assembler->waiting = 0;
    labels_settle(assembler);
    return true;
}
