/* Sets of names for numbers, and the pieces of syntax that symbolic values share. */
#ifndef ISA_SYMBOLIC_NAMES_H
#define ISA_SYMBOLIC_NAMES_H

#include "isa/scanner.h"
#include "isa/target.h"

struct name {
    char text[31]; /* without the set's prefix */
    uint8_t value;
    uint16_t families; /* 0 stands for all */
};

/* Where a target has two names for a value, the first is printed. */
struct name_set {
    const char *what; /* for errors, such as "hardware register" */
    const char *prefix;
    const struct name *names;
    size_t count;
};

#define NAME_SET(what, prefix, names) {what, prefix, names, COUNT_OF(names)}

/* Each returns NULL if the target has no such name. Letter case matters. */
const struct name *name_find(const struct name_set *set, const struct target *target,
                             struct text text);
const struct name *name_of_value(const struct name_set *set, const struct target *target,
                                 uint32_t value);

/* Says that `text` belongs to other targets, or else which name is nearest. Always false. */
bool refuse_name(struct scanner *scanner, const struct target *target, const struct name_set *set,
                 struct text text);

/* A name in lower case may be written in upper case too. */
bool scan_name_in(struct scanner *scanner, const struct target *target, const struct name_set *set,
                  uint32_t *value);

/* Takes a name of the set, or an expression from 0 to `high`, which may start with a symbol. */
bool scan_name_or_number(struct scanner *scanner, const struct target *target,
                         const struct name_set *set, uint32_t high, uint32_t *value);

/* Returns NULL if the value has no name on this target. */
char *put_name(char *out, const struct target *target, const struct name_set *set, uint32_t value);

static inline bool text_equals(struct text text, const char *string) {
    return strncmp(text.start, string, text.length) == 0 && !string[text.length];
}

/* Takes `prefix` off the text, if that starts with it. */
bool text_take_prefix(struct text *text, const char *prefix);

/* Whether any name and "(" come next. */
bool at_call(const struct scanner *scanner);

/* An expression within bounds. `what` names it in the error. */
bool scan_unsigned(struct scanner *scanner, const char *what, uint32_t low, uint32_t high,
                   uint32_t *value);

/* The low 16 bits of an expression within bounds, in place of names such as `example`. */
bool scan_raw_operand(struct scanner *scanner, const char *example, int64_t low, int64_t high,
                      uint32_t *value);

#endif
