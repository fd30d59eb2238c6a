#include "cli/output/print.h"
#include "isa/products.h"
#include "probe/blob.h"

#include <stdio.h>

static void add_target(struct buffer *out, const struct target *target) {
    json_open_object(out, NULL);
    json_add_string(out, "name", target->name);
    json_add_string(out, "architecture", target->architecture);
    json_open_array(out, "waves");
    if (target_in(target, WITH_WAVE32))
        json_add_unsigned(out, NULL, 32);
    if (target_in(target, WITH_WAVE64))
        json_add_unsigned(out, NULL, 64);
    json_close_array(out);
    json_add_unsigned(out, "max_lds", target->family->max_lds);
    json_add_bool(out, "agprs", target_in(target, WITH_AGPRS));
    json_add_bool(out, "gds", target_in(target, WITH_GDS));
    json_open_array(out, "features");
    if (target->features & SRAMECC)
        json_add_string(out, NULL, "sramecc");
    if (target->features & XNACK)
        json_add_string(out, NULL, "xnack");
    json_close_array(out);
    json_open_array(out, "products");
    for (struct text rest = products_of(target->name), product; products_next(&rest, &product);)
        json_add_text(out, NULL, product);
    json_close_array(out);
    json_close_object(out);
}

static enum exit_status print_as_json(void) {
    struct buffer out = {0};
    json_open_array(&out, NULL);
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (blob_find(target))
            add_target(&out, target);
    json_close_array(&out);
    return print_json(&out);
}

static void print_products(const struct target *target) {
    enum { INDENT = 10, WIDTH = 80 };
    struct text rest = products_of(target->name);
    if (!rest.length)
        return;
    int column = printf("  %-*s", INDENT - 2, target->name);
    for (struct text product; products_next(&rest, &product);) {
        if (column + (int)product.length + 2 > WIDTH)
            column = printf("\n%*s", INDENT, "") - 1;
        column += printf(" " QUOTE "%s", QUOTED(product), rest.length ? "," : "\n");
    }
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
    puts("\nProducts, whose names --target takes too, as in mi300x or rx7900xtx:");
    for (const struct target *target = targets; target < targets + target_count; target++)
        if (blob_find(target))
            print_products(target);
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
        "limit on LDS in bytes, and the features that a suffix such as :xnack- can state.\n"
        "Then it lists the products that have each target.",
    .groups = {&table_or_json_options},
    .examples = "cop targets",
    .run = run,
};
