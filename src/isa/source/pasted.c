#include "isa/source/pasted.h"

#include "isa/mnemonic.h"
#include "isa/scanner.h"

static bool is_escape(const char *at) {
    return at[0] == '\\' && (at[1] == 'n' || at[1] == 't' || at[1] == 'r');
}

/* The first word after the marks and labels that may stand between two instructions. */
static struct text next_mnemonic(struct scanner *scanner) {
    while (scanner->at < scanner->end) {
        const char *const start = scanner->at;
        if (is_escape(start)) {
            scanner->at += 2;
        } else if (is_blank(*start) || *start == ';' || *start == '"') {
            scanner->at++;
        } else {
            while (is_name_part(*scanner->at))
                scanner->at++;
            if (scanner->at == start || *scanner->at != ':')
                return text_between(start, scanner->at);
            scanner->at++;
        }
    }
    return (struct text){scanner->end, 0};
}

static const char *find_typed_newline(const char *from, const char *end) {
    return memmem(from, (size_t)(end - from), "\\n", 2);
}

void pasted_check_comment(struct text line, struct text comment, bool follows_statement,
                          uint32_t line_number, struct messages *warnings) {
    struct scanner scanner = scanner_of(comment, NULL);
    const char *const newline = find_typed_newline(comment.start, scanner.end);
    scanner.at = follows_statement && *comment.start == ';' ? comment.start : newline;
    for (; scanner.at; scanner.at = find_typed_newline(scanner.at, scanner.end)) {
        const struct text word = next_mnemonic(&scanner);
        const uint32_t column = (uint32_t)(word.start - line.start) + 1;
        if (!mnemonic_is_plausible(word))
            continue;
        if (newline && newline < word.start)
            messages_add(warnings, line_number, column,
                         "a typed \\n does not end a comment, so this " QUOTE
                         " and the rest of the line are dropped\ngive each instruction its own "
                         "line or --insn, without the \\n and \\t of inline assembly",
                         QUOTED(word));
        else
            messages_add(warnings, line_number, column,
                         "';' starts a comment, so this " QUOTE " is dropped, as LLVM drops "
                         "it\ngive each instruction its own line or --insn",
                         QUOTED(word));
        return;
    }
}

void pasted_explain_error(struct text line, cop_message *error) {
    struct scanner scanner = scanner_of(line, error);
    const struct text word = scan_name(&scanner);
    if (text_is(word, "asm") || text_is(word, "__asm") || text_is(word, "__asm__"))
        scan_refuse(&scanner, word.start,
                    "this is an asm statement of C, and cop takes only the instructions in "
                    "it\nkeep what is between the quotes, one instruction a line; remove \\n and "
                    "\\t, and write registers such as v1 for %%0");
}
