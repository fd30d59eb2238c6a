#include "isa/source/labels.h"

#include <inttypes.h>

struct branch {
    int64_t destination; /* in words from the start of the text; NOT_YET until its label comes */
    uint32_t statement;
    uint32_t earlier_waiting; /* the branch before it that waits for the same label, from 1 */
    size_t line_at;           /* in branch_lines, where the label's name follows the line */
    uint32_t line_length;
    uint32_t label_column;
    uint32_t label_length;
    uint32_t padding_round; /* in which it gets an s_nop, from 1; else 0 */
    uint32_t earlier_pads;  /* the branches before it that get one */
    bool is_refused;
};

enum { NOT_YET = -1, REACH = 32768, BUGGY_DISTANCE = 63 };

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

static bool is_in_reach(const struct assembler *assembler, const struct branch *branch) {
    const int64_t distance = distance_of(assembler, branch);
    return branch->destination != NOT_YET && distance >= -REACH && distance < REACH;
}

static bool refuse_distance(struct scanner *scanner, struct text name) {
    return scan_refuse(scanner, name.start,
                       "a branch cannot reach '" QUOTE "'\nkeep it within 32767 words of the label",
                       QUOTED(name));
}

static void list_as_movable(struct symbols *symbols, struct symbol *label) {
    if (label->may_move)
        return;
    label->may_move = true;
    label->earlier_movable = symbols->last_movable;
    symbols->last_movable = (uint32_t)(label - (struct symbol *)symbols->entries.data) + 1;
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
    if (!assembler_is_settled(assembler))
        list_as_movable(&assembler->symbols, symbol);
    for (; symbol->waiting; assembler->waiting--) {
        struct branch *const branch = &branches[symbol->waiting - 1];
        symbol->waiting = branch->earlier_waiting;
        branch->destination = symbol->value;
        branch->is_refused = !is_in_reach(assembler, branch);
        in_reach &= !branch->is_refused;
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
    const struct text line = source_line_written(assembler->current);
    const struct branch branch = {is_behind ? symbol->value : NOT_YET,
                                  (uint32_t)assembler_count(assembler),
                                  symbol->waiting,
                                  assembler->branch_lines.size,
                                  (uint32_t)line.length,
                                  assembler_column(assembler, name.start),
                                  (uint32_t)name.length};
    buffer_append(&assembler->branch_lines, line.start, line.length);
    buffer_append(&assembler->branch_lines, name.start, name.length);
    if (assembler->branch_lines.failed || !buffer_reserve(&assembler->branches, sizeof branch))
        return out_of_memory(scanner->error);
    buffer_append(&assembler->branches, &branch, sizeof branch);
    if (!is_behind) {
        symbol->waiting = (uint32_t)branch_count(assembler);
        assembler->waiting++;
    }
    return true;
}

/* LLVM pads in rounds, and an s_nop may bring a branch across it to the bad distance for the next
 * round. Only later branches matter, whose rounds must be known. */
static uint32_t padding_round_of(const struct assembler *assembler, const struct branch *branch) {
    const struct branch *const end =
        (const struct branch *)assembler->branches.data + branch_count(assembler);
    const int64_t distance = distance_of(assembler, branch);
    uint32_t rounds[BUGGY_DISTANCE];
    size_t count = 0;
    if (branch->destination == NOT_YET || distance < 0 || distance > BUGGY_DISTANCE ||
        insn_format(&statement_of(assembler, branch)->insn) != FORMAT_SOPP)
        return 0;
    if (distance == BUGGY_DISTANCE)
        return 1;
    const int64_t last = statement_of(assembler, branch)->first + distance;
    for (const struct branch *crossed = branch + 1;
         crossed < end && statement_of(assembler, crossed)->first <= last; crossed++)
        if (crossed->padding_round)
            rounds[count++] = crossed->padding_round;
    for (size_t i = 0; i < count; i++) {
        int64_t grown = distance;
        for (size_t j = 0; j < count; j++)
            grown += rounds[j] <= rounds[i];
        if (grown == BUGGY_DISTANCE)
            return rounds[i] + 1;
    }
    return 0;
}

/* Where a place will be when the s_nops are in. */
static int64_t padded_place(const struct assembler *assembler, int64_t place) {
    const struct branch *const branches = assembler->branches.data;
    size_t before = 0;
    for (size_t high = branch_count(assembler); before < high;) {
        const size_t middle = before + (high - before) / 2;
        if ((int64_t)assembler->drained + statement_of(assembler, &branches[middle])->first < place)
            before = middle + 1;
        else
            high = middle;
    }
    const struct branch *const last = before ? &branches[before - 1] : NULL;
    return last ? place + last->earlier_pads + (last->padding_round != 0) : place;
}

static void move_labels(struct assembler *assembler) {
    struct branch *const branches = assembler->branches.data;
    struct symbols *const symbols = &assembler->symbols;
    for (size_t i = 0; i < branch_count(assembler); i++)
        branches[i].destination = padded_place(assembler, branches[i].destination);
    while (symbols->last_movable) {
        struct symbol *const label =
            (struct symbol *)symbols->entries.data + symbols->last_movable - 1;
        label->value = padded_place(assembler, label->value);
        label->may_move = false;
        symbols->last_movable = label->earlier_movable;
    }
}

/* From the last statement back, so that each moves once. The words have room. */
static void move_statements(struct assembler *assembler, uint32_t pads) {
    const struct branch *const branches = assembler->branches.data;
    uint32_t *const words = assembler->words.data;
    size_t left = branch_count(assembler);
    for (size_t index = assembler_count(assembler); pads && index--;) {
        struct statement *const statement = (struct statement *)assembler->statements.data + index;
        const bool is_branch = branches[left - 1].statement == index;
        const bool is_padded = is_branch && branches[left - 1].padding_round;
        left -= is_branch;
        pads -= is_padded;
        memmove(words + statement->first + pads, words + statement->first,
                statement->length * sizeof *words);
        statement->first += pads;
        if (is_padded)
            words[statement->first + statement->length++] = S_NOP_WORD;
    }
}

/* gfx101x mishandles a branch over exactly 63 words. LLVM's assembler makes that 64, but only
 * in the SOPP format. */
static void avoid_offset_bug(struct assembler *assembler) {
    struct branch *const branches = assembler->branches.data;
    uint32_t pads = 0;
    if (!target_in(assembler->isa.target, GFX101X))
        return;
    for (size_t i = branch_count(assembler); i--;)
        branches[i].padding_round = padding_round_of(assembler, &branches[i]);
    for (size_t i = 0; i < branch_count(assembler); i++) {
        branches[i].earlier_pads = pads;
        pads += branches[i].padding_round != 0;
    }
    if (!buffer_extend(&assembler->words, pads * sizeof(uint32_t)))
        return;
    move_labels(assembler);
    move_statements(assembler, pads);
}

static void write_offsets(struct assembler *assembler) {
    const struct branch *const branches = assembler->branches.data;
    uint32_t *const words = assembler->words.data;
    for (size_t i = 0; i < branch_count(assembler); i++) {
        struct statement *const statement = statement_of(assembler, &branches[i]);
        insn_set_field(&statement->insn, FIELD_IMMEDIATE,
                       (uint16_t)distance_of(assembler, &branches[i]));
        words[statement->first] = statement->insn.words[0];
        if (!is_in_reach(assembler, &branches[i]) || assembler->words.failed)
            statement->length = 0;
    }
    assembler->branches.size = 0;
    assembler->branch_lines.size = 0;
    assembler->reported = 0;
}

static bool needs_report(const struct assembler *assembler, const struct branch *branch) {
    return !branch->is_refused && !is_in_reach(assembler, branch);
}

void labels_settle(struct assembler *assembler) {
    const struct branch *const branches = assembler->branches.data;
    if (assembler->waiting)
        return;
    avoid_offset_bug(assembler);
    /* A branch that the s_nops have put out of reach waits for labels_finish to report it. */
    for (size_t i = 0; i < branch_count(assembler); i++)
        assembler->waiting += needs_report(assembler, &branches[i]);
    if (!assembler->waiting)
        write_offsets(assembler);
}

static bool report_branch(struct assembler *assembler, const struct branch *branch,
                          cop_message *error) {
    const struct text line = {(const char *)assembler->branch_lines.data + branch->line_at,
                              branch->line_length};
    const struct text label = {text_end(line), branch->label_length};
    struct scanner scanner = scanner_of(line, error);
    if (branch->destination == NOT_YET)
        (void)scan_refuse(&scanner, label.start,
                          "the label '" QUOTE "' is never defined\nput it, with a colon, before "
                          "the instruction to go to",
                          QUOTED(label));
    else
        refuse_distance(&scanner, label);
    error->line = statement_of(assembler, branch)->line;
    error->column = branch->label_column;
    assembler->culprit = line;
    return false;
}

bool labels_finish(struct assembler *assembler, cop_message *error) {
    const struct branch *const branches = assembler->branches.data;
    if (assembler_is_settled(assembler))
        return true;
    if (!assembler->reported)
        avoid_offset_bug(assembler);
    while (assembler->reported < branch_count(assembler)) {
        const struct branch *const branch = &branches[assembler->reported++];
        if (needs_report(assembler, branch))
            return report_branch(assembler, branch, error);
    }
    assembler->waiting = 0;
    write_offsets(assembler);
    return !assembler->words.failed || out_of_memory(error);
}
