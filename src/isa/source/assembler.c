#include "isa/source/assembler.h"

#include "base/input_limits.h"
#include "isa/expression.h"
#include "isa/layout.h"
#include "isa/parse.h"
#include "isa/parse_operand.h"
#include "isa/source/labels.h"
#include "isa/source/pasted.h"

void assembler_reset(struct assembler *assembler, struct isa isa) {
    assembler->isa = isa;
    assembler->line = 0;
    assembler->waiting = 0;
    assembler->reported = 0;
    assembler->drained = 0;
    assembler->comment_line = 0;
    assembler->hides_register = false;
    buffer_clear(&assembler->words);
    buffer_clear(&assembler->statements);
    buffer_clear(&assembler->warnings.items);
    buffer_clear(&assembler->branches);
    buffer_clear(&assembler->branch_lines);
    buffer_clear(&assembler->held);
    symbols_clear(&assembler->symbols);
}

void assembler_free(struct assembler *assembler) {
    buffer_free(&assembler->words);
    buffer_free(&assembler->statements);
    buffer_free(&assembler->warnings.items);
    buffer_free(&assembler->branches);
    buffer_free(&assembler->branch_lines);
    buffer_free(&assembler->held);
    symbols_free(&assembler->symbols);
}

static bool look_up_value(const void *symbols, struct text name, int64_t *value) {
    const struct symbol *const symbol = symbols_find(symbols, name);
    *value = symbol ? symbol->value : 0;
    return symbol && symbol->kind == SYMBOL_VALUE;
}

static uint32_t column_of(const struct scanner *scanner, const char *place) {
    return (uint32_t)(place - scanner->start) + 1;
}

/* Makes room for a statement at the next word. It counts once `statements.size` grows. */
static struct statement *begin_statement(struct assembler *assembler, const struct scanner *scanner,
                                         struct text name) {
    struct statement *const statement = buffer_reserve(&assembler->statements, sizeof *statement);
    if (statement) {
        statement->first = (uint32_t)(assembler->words.size / sizeof(uint32_t));
        statement->line = assembler->line;
        statement->column = column_of(scanner, name.start);
    }
    return statement;
}

/* LLVM cuts the code of src_scc and its like to fit a narrow field, which names another register.
 */
static void cut_to_field(struct assembler *assembler, struct statement *statement, enum slot slot) {
    const struct target *const target = assembler->isa.target;
    struct operand *const operand = &statement->insn.operands[slot];
    if (layout_of_insn(target, &statement->insn)->slots[slot].width != 7)
        return;
    const struct operand_name written = operand_name(target, *operand);
    operand->code = (uint16_t)renumber_operand(target, operand->code % SCALAR_REGISTERS);
    messages_add(&assembler->warnings, statement->line, statement->columns[slot],
                 "%s does not fit here, and becomes %s, as in LLVM\nuse an SGPR", written.text,
                 operand_name(target, *operand).text);
}

static bool assemble_insn(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct parsed_insn parsed;
    if (!parse_insn(scanner, assembler->isa, name, &parsed))
        return false;
    struct statement *const statement = begin_statement(assembler, scanner, name);
    uint32_t *const words = buffer_reserve(&assembler->words, INSN_MAX_WORDS * sizeof *words);
    if (!statement || !words)
        return out_of_memory(scanner->error);
    if (parsed.label.length && !label_refer(assembler, scanner, parsed.label))
        return false;
    statement->insn = parsed.insn;
    statement->length = insn_encode(assembler->isa, &parsed.insn, words);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const struct operand operand = parsed.insn.operands[slot];
        if (!operand.count)
            continue;
        statement->columns[slot] = column_of(scanner, parsed.places[slot]);
        if (operand.code >= SCALAR_REGISTERS && operand.code < REG_V0)
            cut_to_field(assembler, statement, slot);
    }
    assembler->words.size += statement->length * sizeof *words;
    assembler->statements.size += sizeof *statement;
    return true;
}

static bool scan_words(struct scanner *scanner, struct buffer *words) {
    do {
        int64_t value = 0;
        if (!scan_bounded(scanner, "the word", INT32_MIN, UINT32_MAX, &value))
            return false;
        buffer_append(words, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    } while (scan_take(scanner, ','));
    return scan_at_end(scanner) || scan_expected(scanner, "',' between words");
}

static bool assemble_long(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct statement *const statement = begin_statement(assembler, scanner, name);
    const size_t before = assembler->words.size;
    if (!statement)
        return out_of_memory(scanner->error);
    if (scan_at_end(scanner))
        return true;
    if (!scan_words(scanner, &assembler->words)) {
        assembler->words.size = before;
        return false;
    }
    statement->insn = (struct insn){0};
    statement->length = (uint32_t)((assembler->words.size - before) / sizeof(uint32_t));
    assembler->statements.size += sizeof *statement;
    return true;
}

static bool assign(struct assembler *assembler, struct scanner *scanner, struct text name) {
    int64_t value = 0;
    if (!scan_expression(scanner, &value))
        return false;
    if (!scan_at_end(scanner))
        return scan_expected(scanner, "the end of the line");
    struct symbol *const symbol = symbols_intern(&assembler->symbols, name, scanner->error);
    if (!symbol)
        return scan_blame(scanner, name.start);
    if (symbol->kind == SYMBOL_LABEL)
        return scan_refuse(scanner, name.start, "'" QUOTE "' is already a label\nrename one",
                           QUOTED(name));
    symbol->kind = SYMBOL_VALUE;
    symbol->value = value;
    assembler->hides_register |= register_spelling(name) == REGISTER_IN_CAPITALS;
    return true;
}

static bool assemble_directive(struct assembler *assembler, struct scanner *scanner,
                               struct text name) {
    if (text_is(name, ".long") || text_is(name, ".int") || text_is(name, ".4byte"))
        return assemble_long(assembler, scanner, name);
    if (text_is(name, ".set") || text_is(name, ".equ")) {
        const struct text symbol = scan_name(scanner);
        return (symbol.length || scan_expected(scanner, "a name")) && scan_require(scanner, ',') &&
               assign(assembler, scanner, symbol);
    }
    return (text_is(name, ".text") && scan_at_end(scanner)) ||
           scan_refuse(scanner, name.start,
                       "cop takes no directive '" QUOTE "'\nkeep the instructions, labels, .long "
                       "and .set; cop supplies the kernel around them",
                       QUOTED(name));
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
            if (!label_define(assembler, scanner, name))
                return false;
            continue;
        }
        if (!(scan_take(scanner, '=') ? assign(assembler, scanner, name)
              : name.start[0] == '.'  ? assemble_directive(assembler, scanner, name)
                                      : assemble_insn(assembler, scanner, name)))
            return false;
        has_statement = true;
    }
    if (scanner->at < scanner->end)
        pasted_check_comment(text_between(scanner->start, scanner->end),
                             text_between(scanner->at, scanner->end), has_statement,
                             assembler->line, &assembler->warnings);
    return true;
}

/* Where a block comment opens that the line does not close; else NULL. */
static const char *open_comment(struct text line) {
    const char *const end = text_end(line);
    if (!memchr(line.start, '*', line.length))
        return NULL;
    for (const char *at = text_trim(line).start; at + 1 < end && *at != ';' && *at != '#'; at++) {
        if (at[0] == '/' && at[1] == '/')
            break;
        if (at[0] == '/' && at[1] == '*') {
            const char *const close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            if (!close)
                return at;
            at = close + 1;
        }
    }
    return NULL;
}

/* A statement goes on after a comment over several lines. Leaves in `line` what can be assembled
 * now, with blanks in place of the comment so that columns stay true. */
static void join_around_comment(struct assembler *assembler, struct text *line) {
    struct buffer *const held = &assembler->held;
    size_t searched = 0; /* what was held is not read again, or many lines would take long */
    if (assembler->comment_line) {
        const char *const close = memmem(line->start, line->length, "*/", 2);
        if (!close) {
            *line = text_of("");
            return;
        }
        for (size_t width = (size_t)(close + 2 - line->start); held->size < width && !held->failed;)
            buffer_puts(held, " ");
        searched = held->size;
        buffer_append(held, close + 2, (size_t)(text_end(*line) - close - 2));
        *line = (struct text){buffer_text(held), held->size};
    }
    const char *const open = open_comment(text_between(line->start + searched, text_end(*line)));
    if (open) {
        struct text before = text_between(line->start, open);
        while (before.length && is_blank(before.start[before.length - 1]))
            before.length--;
        if (assembler->comment_line) {
            held->size = before.length;
        } else {
            before = text_trim(before);
            buffer_assign(held, before.start, before.length);
        }
        buffer_puts(held, " ");
        *line = text_of("");
    }
    assembler->comment_line = open ? assembler->line : 0;
}

/* It is most likely why a value up to there was refused, and never what was meant. */
static void tell_stray_float(struct assembler *assembler, struct scanner *scanner,
                             struct text number, bool is_taken) {
    if (is_taken)
        messages_add(&assembler->warnings, assembler->line, column_of(scanner, number.start),
                     "an integer belongs here, so " QUOTE
                     " stands for the bits of its f64, as in LLVM\nwrite an integer",
                     QUOTED(number));
    else if (scanner->error->status == COP_REFUSED &&
             scanner->error->column <= column_of(scanner, number.start))
        refuse_non_integer(scanner, number);
}

static bool assemble_line(struct assembler *assembler, struct text line, cop_message *error) {
    if (assembler->held.size > LIMIT_LINE || line.length > LIMIT_LINE) {
        assembler->held.size = 0;
        return refuse(error, "the line is longer than the limit of %zu MiB\nsplit it",
                      LIMIT_LINE / MIB);
    }
    join_around_comment(assembler, &line);
    assembler->culprit = line;
    if (!line.length)
        return !assembler->held.failed || out_of_memory(error);
    struct scanner scanner = scanner_of(line, error);
    scanner.lookup = look_up_value;
    scanner.context = &assembler->symbols;
    struct text stray_float = {0};
    scanner.stray_float = &stray_float;
    const bool ok = assemble_statement(assembler, &scanner);
    if (stray_float.length)
        tell_stray_float(assembler, &scanner, stray_float, ok);
    if (!ok)
        pasted_explain_error(line, error);
    if (!assembler_is_settled(assembler))
        labels_settle(assembler);
    if (assembler->words.failed || assembler->held.failed || assembler->warnings.items.failed)
        return out_of_memory(error);
    return ok;
}

bool assembler_line(struct assembler *assembler, struct text line, cop_message *error) {
    assembler->line++;
    assembler->culprit = line;
    if (assemble_line(assembler, line, error))
        return true;
    error->line = assembler->line;
    return false;
}

bool assembler_finish(struct assembler *assembler, cop_message *error) {
    if (!assembler->comment_line)
        return labels_finish(assembler, error);
    message_format(error, COP_REFUSED, "this /* comment never ends\nclose it with */");
    error->line = assembler->comment_line;
    assembler->comment_line = 0;
    assembler->culprit = text_of("");
    return false;
}
