#include "isa/source/assembler.h"

#include "base/input_limits.h"
#include "base/utf8.h"
#include "isa/expression.h"
#include "isa/parse.h"
#include "isa/parser/operands.h"
#include "isa/source/comments.h"
#include "isa/source/conditions.h"
#include "isa/source/directives.h"
#include "isa/source/labels.h"
#include "isa/source/pasted.h"

#include <stdio.h>

void assembler_reset(struct assembler *assembler, struct isa isa) {
    assembler->isa = isa;
    assembler->line = 0;
    assembler->waiting = 0;
    assembler->reported = 0;
    assembler->drained = 0;
    assembler->comment_line = 0;
    assembler->hides_keyword = false;
    assembler->is_skipping = false;
    assembler->most_words = SIZE_MAX;
    buffer_clear(&assembler->words);
    buffer_clear(&assembler->statements);
    buffer_clear(&assembler->warnings.items);
    buffer_clear(&assembler->branches);
    buffer_clear(&assembler->branch_lines);
    buffer_clear(&assembler->held);
    symbols_clear(&assembler->symbols);
    buffer_clear(&assembler->conditions);
    buffer_clear(&assembler->kept_culprit);
    blocks_free(&assembler->blocks);
}

void assembler_free(struct assembler *assembler) {
    buffer_free(&assembler->words);
    buffer_free(&assembler->statements);
    buffer_free(&assembler->warnings.items);
    buffer_free(&assembler->branches);
    buffer_free(&assembler->branch_lines);
    buffer_free(&assembler->held);
    symbols_free(&assembler->symbols);
    buffer_free(&assembler->conditions);
    buffer_free(&assembler->kept_culprit);
    blocks_free(&assembler->blocks);
}

struct statement *assembler_begin_statement(struct assembler *assembler, struct text name) {
    struct statement *const statement = buffer_reserve(&assembler->statements, sizeof *statement);
    if (statement) {
        statement->first = (uint32_t)(assembler->words.size / sizeof(uint32_t));
        statement->line = assembler->current->number;
        statement->column = assembler_column(assembler, name.start);
    }
    return statement;
}

static bool assemble_insn(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct parsed_insn parsed;
    if (!parse_insn(scanner, assembler->isa, name, &parsed))
        return false;
    struct statement *const statement = assembler_begin_statement(assembler, name);
    uint32_t *const words = buffer_reserve(&assembler->words, INSN_MAX_WORDS * sizeof *words);
    if (!statement || !words)
        return out_of_memory(scanner->error);
    if (parsed.label.length && !label_refer(assembler, scanner, parsed.label))
        return false;
    statement->insn = parsed.insn;
    statement->length = parsed.insn.length;
    memcpy(words, parsed.insn.words, INSN_MAX_WORDS * sizeof *words);
    for (enum slot slot = 0; slot < SLOT_COUNT && !assembler->omits_columns; slot++)
        statement->columns[slot] = parsed.insn.operands[slot].count && parsed.places[slot]
                                       ? assembler_column(assembler, parsed.places[slot])
                                       : statement->column;
    if (parsed.has_warning) {
        parsed.warning.line = statement->line;
        parsed.warning.column =
            source_line_column(assembler->current, MAX(parsed.warning.column, 1) - 1);
        messages_push(&assembler->warnings, &parsed.warning);
    }
    assembler->words.size += statement->length * sizeof *words;
    assembler->statements.size += sizeof *statement;
    return true;
}

/* A mnemonic, a directive, or the name or number of a label. */
static struct text scan_first_word(struct scanner *scanner) {
    if (!is_digit(scan_peek(scanner)))
        return scan_name(scanner);
    const struct text digits = {scanner->at, strspn(scanner->at, "0123456789")};
    scanner->at = text_end(digits);
    if (scan_peek(scanner) == ':')
        return digits;
    scanner->at = digits.start;
    return (struct text){digits.start, 0};
}

static bool assemble_named(struct assembler *assembler, struct scanner *scanner, struct text name) {
    if (scan_take(scanner, '='))
        return assignment_run(assembler, scanner, name);
    if (assembler->blocks.macros.size && macro_named(&assembler->blocks, name))
        return macro_call(assembler, scanner, name);
    return name.start[0] == '.' ? directive_run(assembler, scanner, name)
                                : assemble_insn(assembler, scanner, name);
}

static void warn_if_predefined(struct assembler *assembler, struct text label) {
    if (is_predefined(assembler->isa.target, label))
        messages_add(&assembler->warnings, assembler->current->number,
                     assembler_column(assembler, label.start),
                     "'" QUOTE "' is also a predefined number, and lines above this one get that "
                     "number\nrename the label",
                     QUOTED(label));
}

static bool assemble_statement(struct assembler *assembler, struct scanner *scanner) {
    bool has_statement = false;
    while (!has_statement && !scan_at_end(scanner) && *scanner->at != '#') {
        const struct text name = scan_first_word(scanner);
        if (!name.length)
            return scan_expected(scanner, "an instruction");
        if (name.length == 1 && name.start[0] == '.')
            return scan_refuse(scanner, name.start,
                               "'.' is the current place, and cannot be set\nchoose another name");
        if (scan_take(scanner, ':')) {
            warn_if_predefined(assembler, name);
            if (!label_define(assembler, scanner, name))
                return false;
            continue;
        }
        if (!assemble_named(assembler, scanner, name))
            return false;
        has_statement = true;
    }
    if (scanner->at < scanner->end && !assembler->current->columns)
        pasted_check_comment(text_between(scanner->start, scanner->end),
                             text_between(scanner->at, scanner->end), has_statement,
                             assembler->current->number, &assembler->warnings);
    return true;
}

/* A float stood where an integer belongs. If the line was taken, that earns a warning. If it was
 * refused at the float or before it, the float is the likely cause, and gets the blame. */
static void tell_stray_float(struct assembler *assembler, struct scanner *scanner,
                             struct text number, bool is_taken) {
    if (is_taken)
        messages_add(&assembler->warnings, assembler->current->number,
                     assembler_column(assembler, number.start),
                     "an integer belongs here, so " QUOTE
                     " stands for the bits of its f64, as in LLVM\nwrite an integer",
                     QUOTED(number));
    else if (scanner->error->status == COP_REFUSED && !scanner->error->line &&
             scanner->error->column <= number.start - scanner->start + 1)
        refuse_non_integer(scanner, number);
}

/* Where a condition has switched the lines off, only further conditions count. */
static bool skip_line(struct assembler *assembler, struct scanner *scanner) {
    const struct text name = scan_name(scanner);
    const struct conditional *const conditional = conditional_named(name);
    return !conditional || conditional_run(assembler, scanner, conditional, name);
}

static bool assemble_current(struct assembler *assembler, cop_message *error) {
    struct scanner scanner = scanner_of(assembler->current->text, error);
    struct text stray_float = {0};
    scanner.lookup = assembler_look_up;
    scanner.context = assembler;
    scanner.stray_float = &stray_float;
    const bool ok = assembler->blocks.open.kind ? block_take_line(assembler, &scanner)
                    : assembler->is_skipping    ? skip_line(assembler, &scanner)
                                                : assemble_statement(assembler, &scanner);
    if (stray_float.length)
        tell_stray_float(assembler, &scanner, stray_float, ok);
    if (!assembler_is_settled(assembler))
        labels_settle(assembler);
    if (assembler->words.failed || assembler->warnings.items.failed)
        return out_of_memory(error);
    return ok;
}

/* The lines of a block are freed before the caller can show one. */
static void keep_culprit(struct assembler *assembler, const struct source_line *line) {
    const struct text written = source_line_written(line);
    buffer_assign(&assembler->kept_culprit, written.start, written.length);
    assembler->culprit =
        (struct text){buffer_text(&assembler->kept_culprit), assembler->kept_culprit.size};
}

static void explain_in_expansion(const struct assembler *assembler, const struct source_line *line,
                                 cop_message *error) {
    const size_t index = error->column ? error->column - 1 : 0;
    const char *const place = line->text.start + MIN(index, line->text.length);
    const char *const slash = memchr(line->text.start, '\\', line->text.length);
    if (slash && slash <= place + strcspn(place, ", \t"))
        message_format(error, COP_REFUSED,
                       "this backslash names no parameter\ncheck the name; to end one before a "
                       "letter, a digit or a dot, write \\NAME\\()");
    char note[128];
    if (line->columns)
        snprintf(note, sizeof note, " (line %u expands this to '" QUOTE "')", assembler->line,
                 QUOTED(text_trim(line->text)));
    else
        snprintf(note, sizeof note, " (expanded from line %u)", assembler->line);
    const size_t used = strlen(error->text);
    copy_printable(error->text + used, sizeof error->text - used, text_of(note));
    error->column = source_line_column(line, index);
}

/* A line that is assembled many times warns once. */
static void drop_repeated_warning(struct messages *warnings) {
    const cop_message *const last = messages_at(warnings, messages_count(warnings) - 1);
    for (const cop_message *other = messages_at(warnings, 0); other < last; other++) {
        if (other->line == last->line && other->column == last->column) {
            warnings->items.size -= sizeof *last;
            return;
        }
    }
}

bool assembler_take(struct assembler *assembler, const struct source_line *line,
                    cop_message *error) {
    const struct source_line *const outer = assembler->current;
    const size_t warnings = messages_count(&assembler->warnings);
    assembler->current = line;
    const bool ok = assemble_current(assembler, error);
    assembler->current = outer;
    if (outer && messages_count(&assembler->warnings) > warnings) {
        if (!warnings && ok && messages_at(&assembler->warnings, 0)->line == line->number)
            keep_culprit(assembler, line);
        drop_repeated_warning(&assembler->warnings);
    }
    if (ok || error->line) /* a line within this one's expansion has the blame */
        return ok;
    pasted_explain_error(line->text, error);
    if (outer && error->status == COP_REFUSED)
        explain_in_expansion(assembler, line, error);
    keep_culprit(assembler, line);
    error->line = line->number;
    return false;
}

bool assembler_line(struct assembler *assembler, struct text line, cop_message *error) {
    assembler->line++;
    assembler->culprit = line;
    if (assembler->held.size > LIMIT_LINE || line.length > LIMIT_LINE) {
        assembler->held.size = 0;
        message_format(error, COP_REFUSED, "the line is longer than the limit of %zu MiB\nsplit it",
                       LIMIT_LINE / MIB);
        error->line = assembler->line;
        return false;
    }
    comments_join(assembler, &line);
    assembler->culprit = line;
    if (assembler->held.failed)
        return out_of_memory(error);
    return !line.length ||
           assembler_take(assembler, &(struct source_line){line, assembler->line}, error);
}

bool assembler_finish(struct assembler *assembler, cop_message *error) {
    assembler->culprit = text_of("");
    return comments_finish(assembler, error) && blocks_finish(&assembler->blocks, error) &&
           conditions_finish(assembler, error) && labels_finish(assembler, error);
}
