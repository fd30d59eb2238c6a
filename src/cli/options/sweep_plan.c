#include "cli/options/sweep_plan.h"

#include "base/file.h"
#include "base/lines.h"
#include "cli/options/named_files.h"
#include "sweep/random_rows.h"
#include "sweep/values_file.h"

#include <inttypes.h>
#include <sys/stat.h>

static enum exit_status load_names(const struct arguments *arguments, struct plan *plan) {
    size_t place = 0;
    for (const char *text; (text = argument_next(arguments, "set", &place));) {
        const struct text name = {text, name_length(text_of(text))};
        if (!name.length || name.length > LIMIT_NAME || text[name.length] != '=')
            return usage_error(arguments,
                               "--set cannot be '%.64s'\nwrite NAME=VALUES, such as P=0..255; a "
                               "name has up to %d letters, digits and _",
                               text, LIMIT_NAME);
        for (size_t j = 0; j < plan->variable_count; j++)
            if (text_compare(plan->names[j], name) == 0)
                return usage_error(arguments,
                                   QUOTE " is set twice\ngive all its values in one "
                                         "--set, with commas",
                                   QUOTED(name));
        if (plan->variable_count == LIMIT_VARIABLES)
            return usage_error(arguments,
                               "there are more variables than the limit of %d\nwrite "
                               "the fixed ones into the body",
                               LIMIT_VARIABLES);
        plan->names[plan->variable_count++] = name;
    }
    return EXIT_DONE;
}

/* What follows the = of a variable's --set. */
static const char *values_text(const struct plan *plan, size_t variable) {
    return text_end(plan->names[variable]) + 1;
}

static enum exit_status check_inputs(const struct arguments *arguments, const struct plan *plan) {
    size_t readers = 0;
    for (size_t i = 0; i < plan->variable_count; i++)
        readers += is_standard_stream(values_text(plan, i) + (*values_text(plan, i) == '@'));
    const enum exit_status status = check_standard_input(arguments, readers);
    if (status)
        return status;
    if (!has_body(arguments))
        return usage_error(arguments, "no body is given\nadd --insn 'INSTRUCTION' or --body FILE");
    if (argument(arguments, "seed") && !argument(arguments, "random-rows"))
        return usage_error(arguments, "--seed has no effect without --random-rows\nadd "
                                      "--random-rows N, or leave it out");
    return EXIT_DONE;
}

static bool is_last_given(const struct arguments *arguments, size_t index) {
    const char *const name = arguments_at(arguments, index).name;
    for (size_t i = index + 1; i < arguments_count(arguments); i++)
        if (strcmp(arguments_at(arguments, i).name, name) == 0)
            return false;
    return argument(arguments, name) != NULL;
}

static bool add_setting(struct plan *plan, struct given_option given, cop_message *error) {
    if (!has_places(text_of(given.value)))
        return probe_set_option(&plan->base, given.name, given.value, error);
    struct swept_setting *const setting = &plan->settings[plan->setting_count++];
    setting->name = given.name;
    if (strcmp(given.name, "target") == 0)
        plan->target = &setting->value;
    return template_parse(&setting->value, text_of(given.value), plan->names, plan->variable_count,
                          error);
}

static enum exit_status load_any_rows(const struct arguments *arguments, struct plan *plan) {
    cop_probe *const probe = &plan->base;
    uint64_t count = 0;
    uint64_t seed = 0;
    cop_message error;
    if (!argument_number(arguments, "random-rows", 1, LIMIT_ROWS, &count) ||
        !argument_number(arguments, "seed", 0, UINT64_MAX - 1, &seed))
        return EXIT_BAD_INPUT;
    plan->random_rows = (struct random_rows){count, seed};
    const enum exit_status status = load_rows(arguments, probe);
    if (status || !count)
        return status;
    return probe_set_random_rows(probe, count, seed, &error) ? EXIT_DONE
                                                             : report_error(NULL, &error);
}

static enum exit_status check_all_are_used(const struct arguments *arguments,
                                           const struct plan *plan) {
    uint32_t used = plan->body.uses;
    for (size_t i = 0; i < plan->setting_count; i++)
        used |= plan->settings[i].value.uses;
    for (size_t i = 0; i < plan->variable_count; i++)
        if (!(used >> i & 1))
            return usage_error(arguments,
                               QUOTE " is set, but never used\nwrite @" QUOTE "@ in the body or in "
                                     "a setting; to repeat a probe, put it in a comment",
                               QUOTED(plan->names[i]), QUOTED(plan->names[i]));
    return EXIT_DONE;
}

enum exit_status load_plan(const struct arguments *arguments, struct plan *plan, cop_probe *body) {
    struct given_option setting;
    cop_message error;
    enum exit_status status = load_names(arguments, plan);
    status = status ? status : check_inputs(arguments, plan);
    status = status ? status : load_body(arguments, body);
    if (status)
        return status;
    plan->set = probe_set_option;
    for (size_t i = 0; i < arguments_count(arguments); i++)
        if (option_as_setting(arguments_at(arguments, i), &setting) &&
            is_last_given(arguments, i) && !add_setting(plan, setting, &error))
            return report_error(NULL, &error);
    const struct source source = body_source(arguments, body);
    if (!check_not_utf16(probe_body(body), &error) ||
        !template_parse(&plan->body, probe_body(body), plan->names, plan->variable_count, &error))
        return report_probe_error(&source, &error);
    status = check_all_are_used(arguments, plan);
    return status ? status : load_any_rows(arguments, plan);
}

static bool names_fills(const struct plan *plan, size_t variable) {
    const struct swept_setting *const fill = plan_setting(plan, "lds-fill");
    return fill && (fill->value.uses >> variable & 1);
}

struct variable {
    const struct plan *plan;
    size_t index;
};

/* Whether a setting that uses the variable takes this text, as --denorm32 takes "keep". */
static bool is_setting_value(const void *variable, const char *text) {
    const struct plan *const plan = ((const struct variable *)variable)->plan;
    const size_t index = ((const struct variable *)variable)->index;
    bool is_taken = false;
    cop_message unused;
    cop_probe probe;
    probe_init(&probe);
    for (size_t i = 0; !is_taken && i < plan->setting_count; i++)
        is_taken = (plan->settings[i].value.uses >> index & 1) &&
                   plan->set(&probe, plan->settings[i].name, text, &unused);
    probe_release(&probe);
    return is_taken;
}

/* @FILE is always a file of values. So is a bare path, unless it could be a value itself. */
static const char *file_of_values(const struct plan *plan, size_t variable) {
    const char *const text = values_text(plan, variable);
    const char *const suffix = strrchr(text, '.');
    struct target_id target;
    struct stat status;
    cop_message unused;
    uint64_t number;
    if (*text == '@' || is_standard_stream(text))
        return text + (*text == '@');
    if (names_fills(plan, variable) || text_to_unsigned(text_of(text), &number) ||
        target_id_parse(text, &target, &unused) ||
        is_setting_value(&(struct variable){plan, variable}, text))
        return NULL;
    if (suffix && (text_is(text_of(suffix), ".txt") || text_is(text_of(suffix), ".csv")))
        return text;
    return stat(text, &status) == 0 && !S_ISDIR(status.st_mode) ? text : NULL;
}

static enum exit_status load_variable(struct plan *plan, size_t variable, unsigned sets) {
    const char *const path = file_of_values(plan, variable);
    const struct text name = plan->names[variable];
    struct value_list *const list = &plan->values[variable];
    struct values_file file = {path, name, is_setting_value, &(struct variable){plan, variable}};
    char place[LIMIT_NAME + 16];
    cop_message error;
    list->wants_fitting = plan_fits_operands(plan, variable);
    if (path ? values_read(list, &file, &error)
             : values_parse(list, text_of(values_text(plan, variable)), sets, &error)) {
        if (path == values_text(plan, variable) && !strpbrk(path, "./-"))
            notice("the values of " QUOTE " come from the file %s; write @%s to say so",
                   QUOTED(name), path, path);
        if (list->unfitting)
            notice(QUOTE " leaves out %" PRIu64
                         " instruction%s that the model does not know, or that cannot run alone",
                   QUOTED(name), list->unfitting, plural(list->unfitting));
        if (file.title_line)
            notice("%s:%u is taken for a title, and skipped", input_name(path), file.title_line);
        if (file.header_line)
            notice("%s:%u is taken for a header, and skipped", input_name(path), file.header_line);
        return EXIT_DONE;
    }
    snprintf(place, sizeof place, "cop: --set " QUOTE, QUOTED(name));
    const bool blames_file = path && error.status == COP_REFUSED;
    return report_error(
        &(struct source){blames_file ? input_name(path) : place, text_of(""), false}, &error);
}

enum exit_status protect_inputs(const struct arguments *arguments, const struct plan *plan) {
    for (size_t i = 0; i < plan->variable_count; i++)
        if (file_of_values(plan, i) && check_not_overwritten(arguments, file_of_values(plan, i)))
            return EXIT_BAD_INPUT;
    return EXIT_DONE;
}

enum exit_status protect_fills(const struct arguments *arguments, const struct plan *plan) {
    const struct swept_setting *const fill = plan_setting(plan, "lds-fill");
    enum exit_status status = EXIT_DONE;
    struct buffer path = {0};
    for (uint64_t i = 0; !status && fill && plan_setting_value(plan, fill, i, &path); i++)
        status = path.failed ? report_out_of_memory()
                             : check_not_overwritten(arguments, buffer_text(&path));
    buffer_free(&path);
    return status;
}

enum exit_status load_values(struct plan *plan) {
    const uint32_t in_target = plan->target ? plan->target->uses : 0;
    enum exit_status status = EXIT_DONE;
    unsigned sets = 0;
    cop_message error;
    /* Patterns depend on the targets, so those come first. */
    for (size_t i = 0; !status && i < plan->variable_count; i++)
        if (in_target >> i & 1)
            status = load_variable(plan, i, EVERY_SET);
    if (!status && !plan_sets(plan, &sets, &error))
        status = report_error(NULL, &error);
    for (size_t i = 0; !status && i < plan->variable_count; i++)
        if (!(in_target >> i & 1))
            status = load_variable(plan, i, sets);
    return status || plan_measure(plan, &error) ? status : report_error(NULL, &error);
}
