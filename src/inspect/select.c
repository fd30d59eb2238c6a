/* Choosing members by target, kernel and number. */
#include "inspect/file.h"

#include <strings.h>

/* By name alone, since a bundle may hold targets that cop does not know. A feature that only one
 * side states is no obstacle. */
static bool targets_agree(const char *wanted, const char *own) {
    static const char *const opposites[][2] = {{":xnack+", ":xnack-"}, {":sramecc+", ":sramecc-"}};
    const size_t length = strcspn(own, ":");
    if (text_starts_with(text_of(wanted), TARGET_TRIPLE))
        wanted += strlen(TARGET_TRIPLE);
    if (strcspn(wanted, ":") != length || strncasecmp(wanted, own, length) != 0)
        return false;
    size_t understood = length;
    for (size_t i = 0; i < 2 * COUNT_OF(opposites); i++) {
        if (!strcasestr(wanted, opposites[i / 2][i % 2]))
            continue;
        if (strstr(own, opposites[i / 2][1 - i % 2]))
            return false;
        understood += strlen(opposites[i / 2][i % 2]);
    }
    return understood == strlen(wanted);
}

static bool has_kernel(struct container *container, size_t member, const char *name, bool *found,
                       cop_message *error) {
    struct code_object object;
    *found = false;
    if (!container_member(container, member)->is_code_object)
        return true;
    const uint8_t *const bytes = container_bytes(container, member, error);
    if (!bytes ||
        !code_object_open(&object, bytes, container_member(container, member)->size, error))
        return false;
    for (size_t i = 0; i < code_object_kernel_count(&object); i++)
        *found |= text_compare(code_object_kernel(&object, i)->name, text_of(name)) == 0;
    code_object_close(&object);
    return true;
}

enum { TARGET_LIST_SIZE = 200 };

/* Names each target of some members once, as far as there is room; of all with NULL. Returns how
 * many it named. */
static size_t list_targets(const struct container *container, const size_t *members, size_t count,
                           char list[TARGET_LIST_SIZE]) {
    const char *named[TARGET_LIST_SIZE];
    size_t named_count = 0;
    char *out = list;
    for (size_t i = 0; i < count; i++) {
        const char *const target = container_target(container, members ? members[i] : i);
        bool is_new = *target;
        for (size_t j = 0; j < named_count; j++)
            is_new &= strcmp(named[j], target) != 0;
        if (is_new && (size_t)(out - list) + strlen(target) + sizeof ", , ..." > TARGET_LIST_SIZE) {
            out = put_string(out, ", ...");
            break;
        }
        if (is_new) {
            out = put_string(put_string(out, named_count ? ", " : ""), target);
            named[named_count++] = target;
        }
    }
    *out = '\0';
    return named_count;
}

static void explain_target(const struct container *container, struct member_choice choice,
                           cop_message *error) {
    const bool is_one = choice.member != COP_NONE;
    char list[TARGET_LIST_SIZE];
    list_targets(container, is_one ? &choice.member : NULL, is_one ? 1 : container_count(container),
                 list);
    message_format(error, COP_REFUSED, "the %s has no code for %.64s\nit has code for %s",
                   is_one ? "member" : "file", choice.target, *list ? list : "no AMD GPU");
}

/* Writes the generic target that covers a GPU, with the same suffixes; NULL if there is none. */
static const char *generic_of(const char *name, char text[TARGET_ID_SIZE]) {
    struct target_id id;
    cop_message ignored;
    if (!name || !target_id_parse(name, &id, &ignored) || id.target->generic || id.target->retired)
        return NULL;
    const struct target *const concrete = id.target;
    for (id.target = targets; id.target < targets + target_count; id.target++)
        if (target_covers(id.target, concrete))
            return target_id_format(&id, text);
    return NULL;
}

static bool collect(struct container *container, struct member_choice choice,
                    struct buffer *members, bool *has_target, cop_message *error) {
    for (size_t i = 0; i < container_count(container); i++) {
        bool fits = (choice.member == COP_NONE || choice.member == i) &&
                    (!choice.target || strcmp(choice.target, container_id(container, i)) == 0 ||
                     targets_agree(choice.target, container_target(container, i)));
        *has_target |= fits;
        if (fits && choice.kernel && !has_kernel(container, i, choice.kernel, &fits, error))
            return false;
        if (fits)
            buffer_append(members, &i, sizeof i);
    }
    return true;
}

bool file_select(cop_file *file, struct member_choice choice, struct buffer *members,
                 cop_message *error) {
    struct container *const container = &file->container;
    char name[TARGET_ID_SIZE];
    const struct member_choice generic = {generic_of(choice.target, name), choice.kernel,
                                          choice.member};
    bool has_target = false;
    buffer_clear(members);
    if ((choice.member != COP_NONE && !file_check_member(file, choice.member, error)) ||
        !collect(container, choice, members, &has_target, error))
        return false;
    if (!members->size && generic.target &&
        !collect(container, generic, members, &has_target, error))
        return false;
    if (members->failed)
        return out_of_memory(error);
    if (!has_target) {
        explain_target(container, choice, error);
        return false;
    }
    if (members->size)
        return true;
    message_format(error, COP_REFUSED,
                   "the file has no kernel '%.200s'%s%.64s\n'cop inspect' lists the kernels, by "
                   "their mangled names",
                   choice.kernel, choice.target ? " for " : "", choice.target ? choice.target : "");
    return false;
}

static bool refuse_several(const struct container *container, const size_t *members, size_t count,
                           bool names_kernel, cop_message *error) {
    char list[TARGET_LIST_SIZE];
    if (list_targets(container, members, count, list) > 1)
        return refuse(error, "the file has %zu members to choose from\nchoose with --target: %s",
                      count, list);
    return refuse(error,
                  "the file has %zu members to choose from, such as %zu and %zu\nchoose with "
                  "%s--member N; 'cop inspect' lists them",
                  count, members[0], members[1], names_kernel ? "" : "--kernel NAME or ");
}

bool file_select_one(cop_file *file, struct member_choice choice, size_t *member,
                     cop_message *error) {
    const struct container *const container = &file->container;
    struct buffer members = {0};
    bool ok = file_select(file, choice, &members, error);
    size_t *const found = members.data;
    size_t count = ok ? members.size / sizeof *found : 0;
    size_t exact = 0; /* a member of just that name goes before those with more features */
    for (size_t i = 0; choice.target && i < count; i++)
        if (strcasecmp(choice.target, container_target(container, found[i])) == 0)
            found[exact++] = found[i];
    count = exact ? exact : count;
    ok = ok && (count == 1 || refuse_several(container, found, count, choice.kernel, error));
    *member = ok ? found[0] : COP_NONE;
    buffer_free(&members);
    return ok;
}
