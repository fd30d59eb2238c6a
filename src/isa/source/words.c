#include "isa/source/words.h"

#include "isa/expression.h"

static bool is_separator(char c) {
    return is_blank(c) || c == ',';
}

/* A spreadsheet may put semicolons between numbers, and the rest of its line is no comment. */
static bool is_between_numbers(const struct scanner *scanner) {
    return scanner->at[0] == ';' && scanner->at > scanner->start &&
           digit_value(scanner->at[-1]) < 16 && is_digit(scanner->at[1]);
}

static bool at_end(struct scanner *scanner) {
    while (is_separator(scan_peek(scanner)) || is_between_numbers(scanner))
        scanner->at++;
    return scan_at_end(scanner) || *scanner->at == '#';
}

/* Whether the line holds several numbers, and none of more than two digits. */
static bool is_bare_byte_list(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    size_t count = 0;
    for (; !at_end(&ahead); count++) {
        ahead.at = skip_hex_prefix(ahead.at);
        if (digit_value(*ahead.at++) > 15)
            return false;
        ahead.at += digit_value(*ahead.at) < 16;
        if (is_name_part(*ahead.at))
            return false;
    }
    return count > 1;
}

/* After .long, numbers are as the assembler reads them. */
static bool scan_long(struct scanner *scanner, struct buffer *words) {
    for (int64_t value = 0; !at_end(scanner);) {
        if (!scan_bounded(scanner, "the word", INT32_MIN, UINT32_MAX, &value))
            return false;
        buffer_append(words, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    }
    return true;
}

/* A line's numbers are words, or else bytes: those in brackets, or all of them. */
struct list {
    const char *bytes_from; /* where the present list of bytes starts; NULL outside one */
    bool is_bracketed;
    bool has_short_bare; /* a number of up to three digits, without 0x */
    uint8_t *bytes_start;
    uint8_t *out;
};

static bool refuse_number(struct scanner *scanner, const char *start) {
    const char *const first = skip_hex_prefix(start);
    const size_t digits = strspn(first, "0123456789abcdefABCDEF");
    scanner->at = start;
    if (!digits || is_name_part(first[digits]))
        return scan_expected(scanner, "a word in hex, such as d8340000");
    if (digits > 8)
        return scan_refuse(scanner, start,
                           "a word has eight hex digits, not %zu\nput a space between the words, "
                           "the first word first",
                           digits);
    if (digits == 1)
        return scan_refuse(scanner, start,
                           "llvm-mc writes A for a byte that it has yet to work out\ndecode "
                           "llvm-objdump's listing of the object instead");
    return scan_refuse(scanner, start,
                       "this is not a byte, as the others are\nwrite bytes, or words of eight "
                       "digits, but not both");
}

/* Reads a word's bytes at once, where they are as llvm-mc writes them: "0x00,0x00,0x34,0xd8". */
enum { FOUR_BYTES_LENGTH = 19 };
static inline bool read_four_bytes(const char *at, uint32_t *word) {
    unsigned digits = 0;
    *word = 0;
    for (size_t i = 0; i < 4; i++, at += 5) {
        if (i ? (load32(at - 1) & 0xffffff) != load32(",0x") : load16(at) != load16("0x"))
            return false;
        const unsigned high = digit_value(at[2]);
        const unsigned low = digit_value(at[3]);
        digits |= high | low;
        *word |= (high << 4 | low) << 8 * i;
    }
    return digits < 16;
}

/* Takes such words from the start of a list in brackets, and returns where they end. */
static inline const char *take_usual_bytes(uint8_t **out, const char *at, const char *end) {
    for (uint32_t word; end - at > FOUR_BYTES_LENGTH && read_four_bytes(at, &word);) {
        const char after = at[FOUR_BYTES_LENGTH];
        if (after != ',' && after != ']')
            break;
        store32(*out, word);
        *out += sizeof word;
        if (after == ']')
            return at + FOUR_BYTES_LENGTH;
        at += FOUR_BYTES_LENGTH + 1;
    }
    return at;
}

/* Returns the end of the hex number at `start`, or NULL if it is none that fits the list. */
static inline const char *take_number(struct list *list, const char *start) {
    const char *const first = skip_hex_prefix(start);
    const char *at = first;
    uint32_t value = 0;
    for (unsigned digit; (digit = digit_value(*at)) < 16; at++)
        value = value << 4 | digit;
    const size_t digits = (size_t)(at - first);
    const bool is_byte = list->bytes_from && digits <= 2;
    if (!digits || digits > 8 || is_name_part(*at) || (is_byte && digits == 1 && *start == 'A'))
        return NULL;
    if (list->bytes_from && !is_byte &&
        (digits < 8 || !list->is_bracketed || (list->out - list->bytes_start) % 4))
        return NULL;
    list->has_short_bare |= first == start && digits <= 3;
    store32(list->out, value);
    list->out += is_byte ? 1 : sizeof value;
    return at;
}

static bool check_whole_words(struct scanner *scanner, const char *start, ptrdiff_t bytes) {
    return bytes % 4 == 0 ||
           scan_refuse(scanner, start, "%td bytes do not make whole words\nlist a multiple of four",
                       bytes);
}

/* Takes what comes next in the line: a number, a bracket, separators or a comment. */
static bool scan_piece(struct scanner *scanner, struct list *list) {
    const char *const at = scanner->at;
    const char *const next = digit_value(*at) < 16 ? take_number(list, at) : NULL;
    if (next) {
        scanner->at = next + is_separator(*next);
    } else if (*at == ']' && list->is_bracketed) {
        if (!check_whole_words(scanner, list->bytes_from, list->out - list->bytes_start))
            return false;
        *list = (struct list){NULL, false, list->has_short_bare, NULL, list->out};
        scanner->at++;
    } else if (at_end(scanner)) {
        scanner->at = scanner->end;
    } else if (scanner->at == at) {
        return refuse_number(scanner, at);
    }
    return true;
}

/* Returns how far it came. The list stays open unless that is past the closing bracket. */
static inline const char *open_brackets(struct list *list, const char *bracket, const char *end) {
    uint8_t *const bytes_start = list->out;
    const char *const at = take_usual_bytes(&list->out, bracket + 1, end);
    if (*at == ']')
        return at + 1;
    *list = (struct list){bracket + 1, true, list->has_short_bare, bytes_start, list->out};
    return at;
}

/* Leaves `list->out` after the last good number, also on an error. */
static bool scan_numbers(struct scanner *scanner, struct list *list) {
    while (scanner->at != scanner->end) {
        if (*scanner->at == '[' && !list->bytes_from)
            scanner->at = open_brackets(list, scanner->at, scanner->end);
        else if (!scan_piece(scanner, list))
            return false;
    }
    return !list->bytes_from ||
           (check_whole_words(scanner, list->bytes_from, list->out - list->bytes_start) &&
            (!list->is_bracketed || scan_require(scanner, ']')));
}

/* An empty list with room for the numbers of so many characters. The densest are one digit and a
 * separator. Its `out` is NULL without memory. */
static inline struct list start_list(struct buffer *words, size_t length) {
    return (struct list){.out = buffer_reserve(words, 2 * length + 8)};
}

/* Reads on to the line's end, and adds the list's words. */
static bool finish_list(struct scanner *scanner, struct list *list, struct buffer *words) {
    const bool ok = scan_numbers(scanner, list);
    buffer_commit(words, (char *)list->out);
    return ok;
}

static bool scan_line(struct scanner *scanner, struct list *list, struct buffer *words) {
    if (scan_peek(scanner) == '.' && scan_word(scanner, ".long"))
        return scan_long(scanner, words) && !words->failed;
    *list = start_list(words, (size_t)(scanner->end - scanner->at));
    if (is_bare_byte_list(scanner))
        *list = (struct list){scanner->at, .bytes_start = list->out, .out = list->out};
    return list->out && finish_list(scanner, list, words);
}

/* What follows "; encoding:" or "// ADDRESS:" after an instruction's text; else NULL. */
static const char *listed_encoding(struct text line) {
    const char *const shown = memmem(line.start, line.length, "encoding:", 9);
    if (shown)
        return shown + 9;
    const char *const comment = memmem(line.start, line.length, "// ", 3);
    const char *const colon =
        comment ? comment + 3 + strspn(comment + 3, "0123456789ABCDEF") : NULL;
    return colon && *colon == ':' && colon - comment > 8 ? colon + 1 : NULL;
}

/* What LLVM's listings have between the instructions: labels, headings and two directives. */
static bool is_listing_filler(struct text line) {
    line = text_trim(line);
    const bool is_label = line.length > 1 && text_end(line)[-1] == ':' &&
                          (text_end(line)[-2] == '>' || !memchr(line.start, ' ', line.length));
    return is_label || text_is(line, ".text") || text_starts_with(line, ".amdgcn_target") ||
           text_starts_with(line, "disassembly of section") ||
           memmem(line.start, line.length, "file format elf64-amdgpu", 24);
}

/* For a line that is not all numbers. If it is no listing either, the earlier error stands. */
static bool scan_listing(struct scanner *scanner, struct buffer *words, size_t before,
                         struct list *list) {
    const struct text line = text_between(scanner->start, scanner->end);
    bool ok = is_listing_filler(line);
    const char *const listed = ok ? NULL : listed_encoding(line);
    words->size = before;
    if (listed) {
        scanner->at = listed;
        /* A branch's <label> may follow its words. */
        ok = scan_line(scanner, list, words) ||
             (*scanner->at == '<' && words->size > before &&
              !memchr(listed, '[', (size_t)(scanner->at - listed)));
    }
    if (!ok || words->failed)
        words->size = before;
    return words->failed ? out_of_memory(scanner->error) : ok;
}

/* Reads a line from `at`, which is its start unless `list` has taken what comes before. */
static bool parse_from(struct text line, const char *at, struct list list, struct buffer *words,
                       bool *may_be_decimal, cop_message *error) {
    struct scanner scanner = scanner_of(line, error);
    const size_t before = words->size;
    scanner.at = at;
    const bool ok = (at == line.start ? scan_line(&scanner, &list, words)
                                      : finish_list(&scanner, &list, words)) ||
                    scan_listing(&scanner, words, before, &list);
    *may_be_decimal = list.has_short_bare;
    return ok;
}

bool words_parse_line(struct text line, struct buffer *words, bool *may_be_decimal,
                      cop_message *error) {
    return parse_from(line, line.start, (struct list){0}, words, may_be_decimal, error);
}

__attribute__((noinline)) static bool take_rest_of_line(struct text *rest, const char *at,
                                                        struct list list, struct buffer *words) {
    struct text line;
    bool may_be_decimal;
    cop_message unused;
    return text_next_line(rest, &line) &&
           parse_from(line, at, list, words, &may_be_decimal, &unused) &&
           (!may_be_decimal || words_look_decimal(line) < DECIMAL_POSSIBLE);
}

bool words_take_line(struct text *rest, struct buffer *words) {
    const char *const end = text_end(*rest);
    const char *at = rest->start;
    struct list list = start_list(words, rest->length);
    if (!list.out)
        return false;
    /* Looking for the line's end first would take longer than reading its bytes. */
    if (*at == '[')
        at = open_brackets(&list, at, end);
    if (*at == '\n' && !list.bytes_from) {
        buffer_commit(words, (char *)list.out);
        *rest = text_between(at + 1, end);
        return true;
    }
    return take_rest_of_line(rest, at, list, words);
}

/* The next number of a list, with or without brackets; an empty text at its end. */
static struct text next_listed(struct scanner *scanner) {
    while (!at_end(scanner) && (*scanner->at == '[' || *scanner->at == ']'))
        scanner->at++;
    const bool has_ended = at_end(scanner);
    const char *const start = scanner->at;
    while (!has_ended && (scanner->at == start || is_name_part(*scanner->at)))
        scanner->at++;
    return text_between(start, scanner->at);
}

enum decimal_bytes words_look_decimal(struct text line) {
    struct scanner scanner = scanner_of(line, NULL);
    bool has_length[4] = {false};
    size_t count = 0;
    uint64_t largest = 0;
    for (struct text number; (number = next_listed(&scanner)).length; count++) {
        const bool has_prefix = skip_hex_prefix(number.start) != number.start;
        uint64_t value;
        if (number.length > (has_prefix ? 4 : 3) || !text_to_unsigned(number, &value))
            return DECIMAL_NOT;
        if (has_prefix)
            continue;
        if (number.length > 1 && number.start[0] == '0')
            return DECIMAL_NOT;
        has_length[number.length] = true;
        largest = MAX(largest, value);
    }
    if (count < 3 || largest < 10) /* below ten, the base makes no difference */
        return DECIMAL_NOT;
    if (has_length[3] && largest <= UINT8_MAX)
        return DECIMAL_LIKELY;
    return has_length[1] || has_length[3] ? DECIMAL_POSSIBLE : DECIMAL_IF_OTHERS_ARE;
}

static bool scan_decimal_bytes(struct scanner *scanner, struct buffer *words) {
    const size_t before = words->size;
    for (struct text number; (number = next_listed(scanner)).length;) {
        uint64_t value;
        if (!text_to_unsigned(number, &value) || value > UINT8_MAX)
            return scan_refuse(scanner, number.start,
                               "this is not a byte, as the others are\nwrite 0 to 255");
        buffer_append(words, &(uint8_t){(uint8_t)value}, 1);
    }
    return words->size % 4 == 0 ||
           scan_refuse(scanner, scanner->start,
                       "%zu bytes do not make whole words\nlist a multiple of four",
                       words->size - before);
}

bool words_parse_decimal(struct text line, struct buffer *words, cop_message *error) {
    struct scanner scanner = scanner_of(line, error);
    const size_t before = words->size;
    const bool ok = scan_decimal_bytes(&scanner, words);
    if (!ok || words->failed)
        words->size = before;
    return words->failed ? out_of_memory(error) : ok;
}
