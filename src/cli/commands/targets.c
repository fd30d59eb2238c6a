#include "cli/output/json_output.h"
#include "probe/blob.h"

#include <stdio.h>

static json_t *waves_of(const struct target *target) {
    if (target_in(target, WITH_WAVE32) && target_in(target, WITH_WAVE64))
        return json_pack("[ii]", 32, 64);
    return json_pack("[i]", (int)target_default_wave(target));
}

static json_t *features_of(const struct target *target) {
    return json_pack("[s*s*]", target->features & SRAMECC ? "sramecc" : NULL,
                     target->features & XNACK ? "xnack" : NULL);
}

static enum exit_status print_as_json(void) {
    json_t *list = json_array();
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (blob_find(target))
            json_push(&list,
                      json_pack("{ss ss so si sb sb so}", "name", target->name, "architecture",
                                target->architecture, "waves", waves_of(target), "max_lds",
                                (int)target->family->max_lds, "agprs",
                                target_in(target, WITH_AGPRS), "gds", target_in(target, WITH_GDS),
                                "features", features_of(target)));
    return print_json(list);
}

static void print_as_table(void) {
    static const char *const features[] = {"", "  xnack", "  sramecc", "  sramecc, xnack"};
    const char *lead = "\nGeneric targets, for encode, decode and ops:\n ";
    puts("target   architecture  waves   LDS limit  features");
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (blob_find(target))
            printf("%-8s %-13s %-7s %9u%s\n", target->name, target->architecture,
                   !target_in(target, WITH_WAVE32)  ? "64"
                   : target_in(target, WITH_WAVE64) ? "32, 64"
                                                    : "32",
                   target->family->max_lds, features[target->features]);
    for (size_t i = 0, shown = 0; i < target_count; i++) {
        if (targets[i].generic) {
            printf("%s %s", lead, targets[i].name);
            lead = ++shown % 4 ? "" : "\n ";
        }
    }
    putchar('\n');
}

static enum exit_status run(const struct arguments *arguments) {
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    if (json)
        return print_as_json();
    print_as_table();
    return EXIT_DONE;
}

const struct command targets_command = {
    .name = "targets",
    .summary = "list the GPUs that cop can patch for",
    .usage = "targets [--format json]",
    .description =
        "Lists each target that has a code object in this build, with its wave sizes, its\n"
        "limit on LDS in bytes, and the features that a suffix such as :xnack- can state.",
    .groups = {&table_or_json_options},
    .examples = "cop targets",
    .run = run,
};
