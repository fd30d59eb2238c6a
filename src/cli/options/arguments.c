/* Reading the options that were given, and telling of those that were never read. */
#include "cli/options/command.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/output/report.h"

#include <inttypes.h>

static struct given_option *options_of(const struct arguments *arguments) {
    return arguments->options.data;
}

const struct given_option *argument_peek(const struct arguments *arguments, const char *name) {
    for (size_t i = arguments_count(arguments); i-- > 0;)
        if (strcmp(options_of(arguments)[i].name, name) == 0)
            return &options_of(arguments)[i];
    return NULL;
}

const char *argument(const struct arguments *arguments, const char *name) {
    const struct given_option *const last = argument_peek(arguments, name);
    if (!last)
        return NULL;
    for (struct given_option *given = options_of(arguments); given <= last; given++)
        if (strcmp(given->name, name) == 0 && strcmp(given->value, last->value) == 0)
            given->is_settled = true;
    return last->value;
}

const char *argument_next(const struct arguments *arguments, const char *name, size_t *place) {
    while (*place < arguments_count(arguments)) {
        struct given_option *const given = &options_of(arguments)[(*place)++];
        if (strcmp(given->name, name) == 0) {
            given->is_settled = true;
            return given->value;
        }
    }
    return NULL;
}

bool argument_is_stream(const struct arguments *arguments, const char *name) {
    const char *const path = argument(arguments, name);
    return path && is_standard_stream(path);
}

const char *argument_first_of(const struct arguments *arguments, const char *const *names) {
    while (*names && !argument(arguments, *names))
        names++;
    return *names;
}

void arguments_join_operands(const struct arguments *arguments, struct buffer *text) {
    for (size_t i = 0; i < arguments->operand_count; i++)
        buffer_printf(text, "%s%s", i ? " " : "", arguments->operands[i]);
}

void argument_drop(const struct arguments *arguments, const char *name, const char *why) {
    cop_message warning;
    if (!argument(arguments, name))
        return;
    message_format(&warning, COP_OK, "--%s has no effect %s\nleave it out", name, why);
    report(NULL, "warning", &warning);
}

void arguments_settle(const struct arguments *arguments) {
    for (size_t i = 0; i < arguments_count(arguments); i++)
        options_of(arguments)[i].is_settled = true;
}

void arguments_warn_of_unread(const struct arguments *arguments) {
    for (size_t i = 0; i < arguments_count(arguments); i++) {
        struct given_option *const given = &options_of(arguments)[i];
        const struct given_option *const last = argument_peek(arguments, given->name);
        cop_message warning;
        if (given->is_settled)
            continue;
        if (given != last)
            message_format(&warning, COP_OK,
                           "--%s is given more than once, and '%.64s' is dropped for the last, "
                           "'%.64s'\ngive it once",
                           given->name, given->value, last->value);
        else if (given->group->purpose)
            message_format(&warning, COP_OK, "--%s has no effect here\n%s", given->name,
                           given->group->purpose);
        else
            message_format(
                &warning, COP_OK,
                "--%s has no effect with the other options\nleave it out, or see 'cop %s --help'",
                given->name, arguments->command->name);
        report(NULL, "warning", &warning);
        given->is_settled = true;
    }
}

bool argument_number(const struct arguments *arguments, const char *name, uint64_t least,
                     uint64_t most, uint64_t *value) {
    const char *const text = argument(arguments, name);
    if (!text || (text_to_unsigned(text_of(text), value) && *value >= least && *value <= most))
        return true;
    usage_error(arguments,
                "--%s cannot be '%.64s'\nuse a whole number from %" PRIu64 " to %" PRIu64, name,
                text, least, most);
    return false;
}

bool argument_choice(const struct arguments *arguments, const char *name, const char *const *words,
                     size_t *index) {
    const char *const text = argument(arguments, name);
    struct buffer list = {0};
    for (*index = 0; words[*index]; ++*index)
        if (!text || text_is(text_of(text), words[*index]))
            return true;
    for (size_t i = 0; words[i]; i++)
        buffer_printf(&list, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    usage_error(arguments, "--%s cannot be '%.64s'\nuse %s", name, text, buffer_text(&list));
    buffer_free(&list);
    return false;
}

bool argument_wants_json(const struct arguments *arguments, bool *json) {
    size_t index;
    const bool ok =
        argument_choice(arguments, "format", (const char *const[]){"table", "json", NULL}, &index);
    *json = index == 1;
    return ok;
}
