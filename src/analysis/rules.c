#include "analysis/rules.h"

#include "base/text.h"

#include <strings.h>

static const struct {
    const char *name;
    const char *summary;
} rules[] = {
#define RULE(id, name, summary) {name, summary},
#include "analysis/rules.def"
#undef RULE
};

const char *rule_name(enum lint_rule rule) {
    return rules[rule].name;
}

const char *rule_summary(enum lint_rule rule) {
    return rules[rule].summary;
}

static bool add_rule(struct text name, uint64_t *set, cop_message *error) {
    enum lint_rule nearest = 0;
    for (enum lint_rule rule = 0; rule < RULE_COUNT; rule++) {
        if (strlen(rules[rule].name) == name.length &&
            strncasecmp(name.start, rules[rule].name, name.length) == 0) {
            *set |= rule_bit(rule);
            return true;
        }
        if (text_distance(name, rules[rule].name) < text_distance(name, rules[nearest].name))
            nearest = rule;
    }
    const int shown = (int)MIN(name.length, 64);
    if (text_distance(name, rules[nearest].name) <= 2)
        return refuse(error, "there is no rule '%.*s'\ndid you mean %s?", shown, name.start,
                      rules[nearest].name);
    return refuse(error, "there is no rule '%.*s'\n'cop lint --rules' lists them", shown,
                  name.start);
}

bool rules_parse(const char *list, uint64_t *set, cop_message *error) {
    static const char separators[] = ", ";
    while (*(list += strspn(list, separators))) {
        const struct text name = {list, strcspn(list, separators)};
        if (!add_rule(name, set, error))
            return false;
        list += name.length;
    }
    return true;
}
