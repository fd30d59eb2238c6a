#include "cli/options/member_options.h"

#include "base/file.h"

const struct option_group member_options = {
    "Choosing", (const struct option_doc[]){{"target", "GPU", "only the members for this target"},
                                            {"member", "N", "only this member, from 0"},
                                            {"kernel", "NAME", "only this kernel or function"},
                                            {0}}};

struct skipped {
    const char *path;
    bool has_damage;
    size_t unknown; /* members for GPUs that cop does not know */
    cop_message first_unknown;
};

static void note_skipped(void *context, size_t member, bool is_damaged, const cop_message *reason) {
    struct skipped *const skipped = context;
    if (!is_damaged) {
        if (!skipped->unknown++)
            skipped->first_unknown = *reason;
        return;
    }
    report_member_error(skipped->path, member, reason);
    skipped->has_damage = true;
}

bool load_member_choice(const struct arguments *arguments, struct member_choice *choice) {
    uint64_t member = COP_NONE;
    const bool ok = argument_number(arguments, "member", 0, UINT32_MAX, &member);
    *choice = (struct member_choice){argument(arguments, "target"), argument(arguments, "kernel"),
                                     member};
    return ok;
}

enum exit_status walk_file(const struct arguments *arguments, const char *path,
                           const struct walk_steps *steps) {
    struct skipped skipped = {path};
    struct member_choice choice;
    cop_message error;
    cop_file *file;
    if (!load_member_choice(arguments, &choice))
        return EXIT_BAD_INPUT;
    const bool ok =
        cop_file_open(path, &file, &error) == COP_OK &&
        walk_routines(file, choice, steps, (struct walk_listener){note_skipped, &skipped}, &error);
    cop_file_close(file);
    if (skipped.unknown) {
        cop_message warning;
        message_format(&warning, COP_OK, "%zu member%s left out: %s\nchoose others with --target",
                       skipped.unknown, skipped.unknown == 1 ? " is" : "s are",
                       skipped.first_unknown.text);
        report(&(struct source){.name = input_name(path)}, "warning", &warning);
    }
    if (!ok)
        return report_file_error(path, &error);
    return skipped.has_damage ? EXIT_BAD_INPUT : EXIT_DONE;
}
