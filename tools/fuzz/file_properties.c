#include "file_properties.h"

#include "base/hash.h"

#include <cop/inspect.h>
#include <stdlib.h>

enum { MOST_MEMBERS = 4 };

static const char *const numbers[] = {"lds", "wave", "denorm32", "round16", "vgprs", "sgprs"};

struct choices take_patch_choices(struct choices *input) {
    const struct choices taken = {input->data, MIN(input->size, PATCH_CHOICES)};
    *input = (struct choices){input->data + taken.size, input->size - taken.size};
    return taken;
}

static void inspect(cop_file *file, size_t member) {
    cop_object *object;
    const cop_message *finding;
    size_t kernel;
    cop_message error;
    if (cop_object_open(file, member, &object, &error)) {
        require_refusal(&error);
        return;
    }
    const struct text target = text_of(cop_object_target(object));
    require(text_starts_with(target, "gfx") || text_starts_with(target, "unknown"), "no target");
    for (kernel = 0; cop_object_kernel(object, kernel); kernel++)
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            require(cop_object_get(object, kernel, numbers[i]) >= -1, "negative %s", numbers[i]);
    for (size_t i = 0; (finding = cop_object_finding(object, i, &kernel)); i++) {
        require_readable(finding);
        require(kernel == COP_NONE || cop_object_kernel(object, kernel), "no kernel %zu", kernel);
    }
    cop_object_close(object);
}

/* Also tells a member that cannot be read from any that can. */
static uint64_t fingerprint(cop_file *file, size_t member) {
    const void *bytes;
    size_t size;
    cop_message error;
    return cop_file_extract(file, member, &bytes, &size, &error) ? 0 : hash_bytes(0, bytes, size);
}

static cop_probe *choose_changes(struct choices *choices, cop_file_patch_options *options) {
    static const char *const bodies[] = {"", "", "ds_swizzle_b32 v10, v4", "v_mov_b32 v200, s90",
                                         ".long 0xffffffff"};
    static const char *const settings[][2] = {
        {"lds", "0"},   {"lds", "200"},    {"lds", "65536"}, {"wave", "32"},
        {"wave", "64"}, {"denorm32", "1"}, {"round16", "2"}, {"vgprs", "130"},
        {"lds", NULL},  {"lds-dump", "1"}, {"outs", "2"},    {"target", "gfx90a:xnack-"}};
    cop_probe *const probe = cop_probe_new();
    const char *const body = choose_from(choices, bodies);
    const uint32_t place = choose_below(choices, 64);
    cop_message error;
    for (int i = 0; i < 2; i++) {
        const char *const *const setting = choose_from(choices, settings);
        require(!cop_probe_set(probe, setting[0], setting[1], &error), "%s", error.text);
    }
    require(!cop_probe_set_body(probe, body, strlen(body), &error), "%s", error.text);
    options->force = place % 2;
    options->has_at = *body && place >= 32;
    options->insert = options->has_at && options->force;
    options->at = place % 32 / 2 * 4;
    options->sled = *body && place < 8 ? "0" : NULL;
    return probe;
}

/* The descriptor says what was asked, and the metadata agrees wherever it has the key. */
static void require_settings(const cop_object *object, size_t kernel, const cop_probe *probe) {
    static const char *const keys[COUNT_OF(numbers)] = {".group_segment_fixed_size",
                                                        ".wavefront_size"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const int32_t asked = cop_probe_get(probe, numbers[i]);
        const int64_t found = cop_object_get(object, kernel, numbers[i]);
        const int64_t stated = keys[i] ? cop_object_get(object, kernel, keys[i]) : -1;
        const bool is_least = strcmp(numbers[i], "vgprs") == 0;
        require(asked < 0 || ((is_least ? found >= asked : found == asked) &&
                              (stated < 0 || stated == asked)),
                "%s should be %d, but is %ld in the descriptor and %ld in the metadata", numbers[i],
                asked, (long)found, (long)stated);
    }
}

static void check_copy(cop_file *file, const cop_probe *probe, size_t member, size_t kernel,
                       const void *bytes, size_t size) {
    cop_file *copy;
    cop_object *object;
    cop_message error;
    require(!cop_file_open_memory(bytes, size, &copy, &error), "the copy: %s", error.text);
    require(!cop_object_open(copy, member, &object, &error), "the copy: %s", error.text);
    require_settings(object, kernel, probe);
    cop_object_close(object);
    for (size_t i = 0; i < MOST_MEMBERS && cop_file_member(file, i); i++)
        require(cop_file_member(copy, i) &&
                    (i == member || fingerprint(file, i) == fingerprint(copy, i)),
                "patching member %zu changed member %zu", member, i);
    cop_file_close(copy);
}

/* Of kernels with one name, a patch goes to the first. */
static size_t choose_kernel(struct choices *choices, const cop_object *object) {
    return choose_below(choices, 2) && cop_object_kernel(object, 0) &&
           cop_object_kernel(object, 1) &&
           strcmp(cop_object_kernel(object, 0), cop_object_kernel(object, 1)) != 0;
}

static void patch(cop_file *file, size_t member, struct choices *choices) {
    cop_file_patch_options options = {.size = sizeof options, .member = member, .has_member = 1};
    cop_object *object;
    const void *copy;
    size_t size;
    cop_message error;
    if (cop_object_open(file, member, &object, &error))
        return;
    const size_t kernel = choose_kernel(choices, object);
    cop_probe *const probe = choose_changes(choices, &options);
    options.kernel = cop_object_kernel(object, kernel);
    if (cop_file_patch(file, probe, &options, &copy, &size, &error))
        require_refusal(&error);
    else
        check_copy(file, probe, member, kernel, copy, size);
    for (size_t i = 0; cop_file_warning(file, i); i++)
        require_readable(cop_file_warning(file, i));
    cop_probe_free(probe);
    cop_object_close(object);
}

static void run(const void *bytes, size_t size) {
    cop_runner *const runner = open_model();
    cop_record *const record = cop_record_new();
    if (cop_run_object(runner, bytes, size, NULL, cop_record_probe(record), record))
        require_readable(cop_record_error(record));
    record_json(record);
    cop_record_free(record);
    cop_runner_close(runner);
}

void check_file(struct choices choices, const void *bytes, size_t size) {
    cop_file *file;
    size_t count = 0;
    size_t member;
    cop_message error;
    if (choose_below(&choices, 8) == 7) {
        run(bytes, size);
        return;
    }
    if (cop_file_open_memory(bytes, size, &file, &error)) {
        require_refusal(&error);
        return;
    }
    for (; count < MOST_MEMBERS && cop_file_member(file, count); count++)
        inspect(file, count);
    require(count, "the file has no member");
    if (cop_file_find(file, "gfx90a", size % 2 ? "first" : NULL, &member, &error))
        require_refusal(&error);
    patch(file, choose_below(&choices, (uint32_t)count), &choices);
    cop_file_close(file);
}
