#include "base/file.h"
#include "base/input_limits.h"
#include "cli/options/wave_options.h"
#include "cli/output/print.h"
#include "isa/symbolic/symbolic.h"
#include "map/shuffle.h"

static enum exit_status load_map(const struct arguments *arguments, struct shuffle *shuffle) {
    struct buffer text = {0};
    cop_message error;
    bool ok = true;
    if (arguments->operand_count == 1 && is_standard_stream(arguments->operands[0]))
        ok = file_read("-", LIMIT_LINE, &text, &error);
    else
        arguments_join_operands(arguments, &text);
    while (text.size && strchr("\r\n", ((char *)text.data)[text.size - 1]))
        ((char *)text.data)[--text.size] = '\0';
    const struct source source = {"<map>", text_without_bom(text_of(buffer_text(&text))), true};
    ok = ok && (!text.failed || out_of_memory(&error)) &&
         shuffle_parse(shuffle, source.text.start, &error);
    const enum exit_status status = ok ? EXIT_DONE : report_probe_error(&source, &error);
    buffer_free(&text);
    return status;
}

static void add_way(struct buffer *out, const struct shuffle_way *way) {
    json_add_string(out, "method", shuffle_method_names[way->method]);
    json_add_string(out, "body", buffer_text(&way->body));
}

/* Scripts rely on the outer "method" being swizzle, bpermute or lds, the first of them that there
 * is. Only --method can leave none of those. */
static const struct shuffle_way *way_by_ds(const struct shuffle_ways *ways) {
    for (enum shuffle_method method = BY_SWIZZLE; method < SHUFFLE_METHODS; method++)
        for (unsigned i = 0; i < ways->count; i++)
            if (ways->items[i].method == method)
                return &ways->items[i];
    return ways->items;
}

static enum exit_status print_as_json(const struct shuffle *shuffle,
                                      const struct shuffle_ways *ways) {
    const int32_t offset = shuffle_swizzle_offset(shuffle);
    struct buffer out = {0};
    char macro[SYMBOLIC_TEXT_SIZE];
    *symbolic_print(macro, shuffle->isa.target, SYMBOLIC_SWIZZLE, (uint16_t)offset) = '\0';
    json_open_object(&out, NULL);
    json_add_string(&out, "target", shuffle->isa.target->name);
    json_add_unsigned(&out, "wave", shuffle->isa.wave);
    json_open_array(&out, "sources");
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++) {
        if (shuffle->sources[lane] == NO_VALUE)
            json_add_null(&out, NULL);
        else
            json_add_signed(&out, NULL, shuffle->sources[lane]);
    }
    json_close_array(&out);
    add_way(&out, way_by_ds(ways));
    if (offset == NO_VALUE)
        json_add_null(&out, "offset");
    else
        json_add_signed(&out, "offset", offset);
    json_add_string(&out, "macro", offset != NO_VALUE && !is_digit(macro[0]) ? macro : NULL);
    json_open_array(&out, "ways");
    for (unsigned i = 0; i < ways->count; i++) {
        json_open_object(&out, NULL);
        add_way(&out, &ways->items[i]);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_close_object(&out);
    return print_json(&out);
}

/* The other ways are comments, so that the output runs as it is. A long one is only named. */
static void print_as_body(const struct shuffle_ways *ways) {
    enum { MOST_SHOWN = 200 };
    fputs(buffer_text(&ways->items[0].body), stdout);
    for (const struct shuffle_way *way = ways->items + 1; way < ways->items + ways->count; way++) {
        const bool is_shown = way->body.size <= MOST_SHOWN;
        struct text rest = text_of(is_shown ? buffer_text(&way->body) : "");
        printf("; or with --method %s%s\n", shuffle_method_names[way->method], is_shown ? ":" : "");
        for (struct text line; text_next_line(&rest, &line);)
            printf(";   %.*s\n", (int)line.length, line.start);
    }
}

static enum exit_status print_ways(const struct arguments *arguments, const struct shuffle *shuffle,
                                   struct shuffle_ways ways) {
    size_t method;
    bool json;
    if (!argument_wants_json(arguments, &json) ||
        !argument_choice(arguments, "method", shuffle_method_names, &method))
        return EXIT_BAD_INPUT;
    if (argument(arguments, "method")) {
        unsigned found = 0;
        while (found < ways.count && ways.items[found].method != method)
            found++;
        if (found == ways.count)
            return usage_error(arguments,
                               "cop knows no way to give this map by %s on %s\nthe cheapest way is "
                               "--method %s",
                               shuffle_method_names[method], shuffle->isa.target->name,
                               shuffle_method_names[ways.items[0].method]);
        ways = (struct shuffle_ways){{ways.items[found]}, 1};
    }
    if (json)
        return print_as_json(shuffle, &ways);
    print_as_body(&ways);
    return EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments) {
    struct shuffle shuffle = {0};
    struct shuffle_ways ways;
    cop_message error;
    enum exit_status status = load_isa(arguments, &shuffle.isa);
    status = status ? status : load_map(arguments, &shuffle);
    if (status)
        return status;
    if (shuffle_find_ways(&shuffle, &ways, &error) && shuffle_check_ways(&shuffle, &ways, &error))
        status = print_ways(arguments, &shuffle, ways);
    else
        status = report_error(NULL, &error);
    shuffle_free_ways(&ways);
    return status;
}

static const struct option_group method_options = {
    "Answer", (const struct option_doc[]){{"method", "METHOD",
                                           "only this one: move, dpp, dpp8, permlane, readlane,\n"
                                           "swizzle, bpermute or lds"},
                                          {0}}};

const struct command swizzle_command = {
    .name = "swizzle",
    .summary = "find the instruction that gives a wanted lane map",
    .usage = "swizzle --target GPU [--wave SIZE] MAP",
    .description =
        "MAP says which lane each lane reads: a C expression in 'lane', or a list, or -\n"
        "for standard input. A short list repeats in each group of that many lanes, and\n"
        "x in a list stands for any lane.\n"
        "\n"
        "Prints the cheapest instructions that move v4 to v10 that way, and the other\n"
        "ways as comments: DPP, DPP8, the permlanes, v_readlane_b32, ds_swizzle_b32,\n"
        "ds_bpermute_b32 and LDS. Each has been checked on the model.",
    .groups = {&wave_options, &method_options, &table_or_json_options},
    .examples = "cop swizzle --target gfx1100 'lane ^ 1'\n"
                "cop swizzle --target gfx942 2,0,3,1\n"
                "# Run the answer, and see the map that it gives.\n"
                "cop swizzle --target gfx942 '63 - lane' > reverse.s\n"
                "cop patch --target gfx942 --body reverse.s --run --format map",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
