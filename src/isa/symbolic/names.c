#include "isa/symbolic/names.h"

#include "isa/expression.h"

static bool is_on(const struct name *name, const struct target *target) {
    return !name->families || target_in(target, name->families);
}

bool text_take_prefix(struct text *text, const char *prefix) {
    const size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->start, prefix, length) != 0)
        return false;
    *text = text_between(text->start + length, text_end(*text));
    return true;
}

const struct name *name_find(const struct name_set *set, const struct target *target,
                             struct text text) {
    if (!text_take_prefix(&text, set->prefix) || !text.length)
        return NULL;
    for (const struct name *name = set->names; name < set->names + set->count; name++)
        if (name->text[0] == text.start[0] && text_equals(text, name->text) && is_on(name, target))
            return name;
    return NULL;
}

const struct name *name_of_value(const struct name_set *set, const struct target *target,
                                 uint32_t value) {
    for (const struct name *name = set->names; name < set->names + set->count; name++)
        if (name->value == value && is_on(name, target))
            return name;
    return NULL;
}

static const struct name *nearest_name(const struct name_set *set, const struct target *target,
                                       struct text text) {
    const struct name *nearest = set->names;
    unsigned least = UINT32_MAX;
    text_take_prefix(&text, set->prefix);
    for (const struct name *name = set->names; name < set->names + set->count; name++) {
        char lower[sizeof name->text];
        for (size_t i = 0; i < sizeof lower; i++)
            lower[i] = to_lower(name->text[i]);
        const unsigned distance = text_distance(text, lower);
        if (is_on(name, target) && distance < least) {
            nearest = name;
            least = distance;
        }
    }
    return nearest;
}

bool refuse_name(struct scanner *scanner, const struct target *target, const struct name_set *set,
                 struct text text) {
    const char *const nearest = nearest_name(set, target, text)->text;
    if (!text.length)
        return scan_refuse(scanner, text.start, "expected the %s here\nuse a name such as %s%s",
                           set->what, set->prefix, nearest);
    unsigned families = 0;
    struct text rest = text;
    if (text_take_prefix(&rest, set->prefix))
        for (size_t i = 0; i < set->count; i++)
            families |= text_equals(rest, set->names[i].text) ? set->names[i].families : 0;
    char list[FAMILIES_TEXT_SIZE];
    if (families)
        return scan_refuse(scanner, text.start, "%s has no %s " QUOTE "\nit exists on %s",
                           target->name, set->what, QUOTED(text), families_format(families, list));
    return scan_refuse(scanner, text.start, "unknown %s '" QUOTE "'\nthe nearest name is %s%s",
                       set->what, QUOTED(text), set->prefix, nearest);
}

/* Finds MRT0 as mrt0. */
static const struct name *find_in_lower_case(const struct name_set *set,
                                             const struct target *target, struct text text) {
    char lower[sizeof set->names->text];
    if (text.length > sizeof lower)
        return NULL;
    for (size_t i = 0; i < text.length; i++)
        lower[i] = to_lower(text.start[i]);
    return name_find(set, target, (struct text){lower, text.length});
}

bool scan_name_in(struct scanner *scanner, const struct target *target, const struct name_set *set,
                  uint32_t *value) {
    const struct text text = scan_name(scanner);
    const struct name *name = name_find(set, target, text);
    if (!name)
        name = find_in_lower_case(set, target, text);
    if (!name)
        return refuse_name(scanner, target, set, text);
    *value = name->value;
    return true;
}

/* Whether the next name can only be meant as a symbolic one, since it starts no expression. */
static bool at_name_without_value(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    const struct text name = scan_name(&ahead);
    return name.length && !is_function_name(name) && !name_has_value(scanner, name);
}

bool scan_name_or_number(struct scanner *scanner, const struct target *target,
                         const struct name_set *set, uint32_t high, uint32_t *value) {
    struct scanner ahead = *scanner;
    if (at_name_without_value(scanner) || name_find(set, target, scan_name(&ahead)))
        return scan_name_in(scanner, target, set, value);
    char what[64];
    *put_string(put_string(what, "the "), set->what) = '\0';
    return scan_unsigned(scanner, what, 0, high, value);
}

char *put_name(char *out, const struct target *target, const struct name_set *set, uint32_t value) {
    const struct name *const name = name_of_value(set, target, value);
    return name ? put_string(put_string(out, set->prefix), name->text) : NULL;
}

bool at_call(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    return scan_name(&ahead).length && scan_take(&ahead, '(');
}

bool scan_unsigned(struct scanner *scanner, const char *what, uint32_t low, uint32_t high,
                   uint32_t *value) {
    int64_t number = 0;
    const bool ok = scan_bounded(scanner, what, low, high, &number);
    *value = (uint32_t)number;
    return ok;
}

bool scan_raw_operand(struct scanner *scanner, const char *example, int64_t low, int64_t high,
                      uint32_t *value) {
    if (at_name_without_value(scanner)) {
        const struct text name = scan_name(scanner);
        return scan_refuse(scanner, name.start,
                           "'" QUOTE "' has no value here\nwrite a number, or names as in %s",
                           QUOTED(name), example);
    }
    int64_t number = 0;
    const bool ok = scan_bounded(scanner, "the value", low, high, &number);
    *value = (uint16_t)number;
    return ok;
}
