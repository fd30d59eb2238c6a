/* The temporal hints of gfx12's memory instructions. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

/* clang-format off */
static const struct name loads[] = {
    {"RT", 0}, {"NT", 1}, {"HT", 2},
    {"LU", 3 | TH_FORBIDS_SYSTEM_SCOPE}, {"BYPASS", 3 | TH_NEEDS_SYSTEM_SCOPE},
    {"NT_RT", 4}, {"RT_NT", 5}, {"NT_HT", 6}};
static const struct name stores[] = {
    {"RT", 0}, {"NT", 1}, {"HT", 2},
    {"WB", 3 | TH_FORBIDS_SYSTEM_SCOPE}, {"BYPASS", 3 | TH_NEEDS_SYSTEM_SCOPE},
    {"NT_RT", 4}, {"RT_NT", 5}, {"NT_HT", 6}, {"NT_WB", 7}};
static const struct name atomics[] = {
    {"RT", 0}, {"RETURN", 1}, {"RT_RETURN", 1}, {"NT", 2},
    {"NT_RETURN", 3 | TH_FORBIDS_SYSTEM_SCOPE}, {"CASCADE_RT", 4}, {"CASCADE_NT", 6}};
/* clang-format on */

static const struct name_set load_set = NAME_SET("hint for a load", "TH_LOAD_", loads);
static const struct name_set store_set = NAME_SET("hint for a store", "TH_STORE_", stores);
static const struct name_set atomic_set = NAME_SET("hint for an atomic", "TH_ATOMIC_", atomics);

static bool scan_hint(struct scanner *scanner, const struct target *target,
                      const struct name_set *own, uint32_t *value) {
    static const struct name_set *const sets[] = {&load_set, &store_set, &atomic_set};
    const struct text text = scan_name(scanner);
    *value = 0;
    if (text_equals(text, "TH_DEFAULT"))
        return true;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const struct name *const name = name_find(sets[i], target, text);
        if (!name)
            continue;
        *value = name->value;
        /* Any instruction takes any name for the default. */
        return sets[i] == own || !name->value ||
               scan_refuse(scanner, text.start,
                           QUOTE " is a %s\nthis instruction takes those that start with %s",
                           QUOTED(text), sets[i]->what, own->prefix);
    }
    return refuse_name(scanner, target, own, text);
}

static char *put_hint(char *out, const struct target *target, const struct name_set *set,
                      uint32_t value) {
    const uint32_t hint = value & TH_MASK;
    char *end = put_name(out, target, set, hint);
    if (!end && value >> TH_SCOPE_SHIFT == TH_SYSTEM_SCOPE)
        end = put_name(out, target, set, hint | TH_NEEDS_SYSTEM_SCOPE);
    return end ? end : put_name(out, target, set, hint | TH_FORBIDS_SYSTEM_SCOPE);
}

bool load_hint_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_hint(scanner, target, &load_set, value);
}

bool store_hint_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_hint(scanner, target, &store_set, value);
}

bool atomic_hint_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    return scan_hint(scanner, target, &atomic_set, value);
}

char *load_hint_print(char *out, const struct target *target, uint32_t value) {
    return put_hint(out, target, &load_set, value);
}

char *store_hint_print(char *out, const struct target *target, uint32_t value) {
    return put_hint(out, target, &store_set, value);
}

char *atomic_hint_print(char *out, const struct target *target, uint32_t value) {
    return put_hint(out, target, &atomic_set, value);
}
