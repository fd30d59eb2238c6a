#include "isa/symbolic/symbolic.h"
#include "base/file.h"
#include "base/input_limits.h"
#include "cli/options/wave_options.h"
#include "cli/output/json_output.h"
#include "map/shuffle.h"
#include "probe/probe.h"

/* The operands are one text, so that a list needs no quotes. */
static enum exit_status load_map(const struct arguments *arguments, struct shuffle *shuffle) {
    struct buffer text = {0};
    cop_message error;
    bool ok = true;
    if (arguments->operand_count == 1 && is_standard_stream(arguments->operands[0]))
        ok = file_read("-", LIMIT_LINE, &text, &error);
    else
        for (size_t i = 0; i < arguments->operand_count; i++)
            buffer_printf(&text, "%s%s", i ? " " : "", arguments->operands[i]);
    while (text.size && strchr("\r\n", ((char *)text.data)[text.size - 1]))
        ((char *)text.data)[--text.size] = '\0';
    const struct source source = {"<map>", text_without_bom(text_of(buffer_text(&text))), true};
    ok = ok && (!text.failed || out_of_memory(&error)) &&
         shuffle_parse(shuffle, source.text.start, &error);
    const enum exit_status status = ok ? EXIT_DONE : report_probe_error(&source, &error);
    buffer_free(&text);
    return status;
}

static enum exit_status print_as_json(const struct shuffle *shuffle, struct shuffle_plan plan,
                                      const char *body) {
    static const char *const methods[] = {"swizzle", "bpermute", "lds"};
    const bool has_offset = plan.method == BY_SWIZZLE;
    struct buffer out = {0};
    char macro[INSN_TEXT_SIZE];
    *symbolic_print(macro, shuffle->isa.target, SYMBOLIC_SWIZZLE, plan.offset) = '\0';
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
    json_add_string(&out, "method", methods[plan.method]);
    if (has_offset)
        json_add_unsigned(&out, "offset", plan.offset);
    else
        json_add_null(&out, "offset");
    json_add_string(&out, "macro", has_offset && !is_digit(macro[0]) ? macro : NULL);
    json_add_string(&out, "body", body);
    json_close_object(&out);
    return print_json(&out);
}

static void print_as_body(const struct shuffle *shuffle, struct shuffle_plan plan,
                          const char *body) {
    if (plan.method == BY_SWIZZLE)
        printf("; the offset is 0x%04x (%u)\n", plan.offset, plan.offset);
    else if (plan.method == BY_BPERMUTE)
        puts("; no swizzle can give this map; this body does, from v4 to v10");
    else
        printf("; no swizzle can give this map, and no bpermute: in wave64 on %s, each\n"
               "; half of the wave stands alone. This body goes through LDS, 4 bytes a lane.\n",
               shuffle->isa.target->name);
    fputs(body, stdout);
}

static enum exit_status run(const struct arguments *arguments) {
    struct shuffle shuffle = {0};
    struct buffer body = {0};
    cop_probe settings;
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    probe_init(&settings);
    enum exit_status status = load_wave(arguments, NULL, &settings, &shuffle.isa);
    probe_release(&settings);
    status = status ? status : load_map(arguments, &shuffle);
    if (status)
        return status;
    const struct shuffle_plan plan = shuffle_plan(&shuffle);
    shuffle_write(&shuffle, plan, &body);
    if (body.failed)
        status = report_out_of_memory();
    else if (json)
        status = print_as_json(&shuffle, plan, buffer_text(&body));
    else
        print_as_body(&shuffle, plan, buffer_text(&body));
    buffer_free(&body);
    return status;
}

const struct command swizzle_command = {
    .name = "swizzle",
    .summary = "find the instruction that gives a wanted lane map",
    .usage = "swizzle --target GPU [--wave SIZE] MAP",
    .description =
        "MAP says which lane each lane reads: a C expression in 'lane', or a list, or -\n"
        "for standard input. A short list repeats in each group of that many lanes, and\n"
        "x in a list stands for any lane.\n"
        "\n"
        "Prints the ds_swizzle_b32 that moves v4 to v10 that way. If there is none, it\n"
        "prints a body that uses ds_bpermute_b32, or LDS where that cannot reach either.",
    .groups = {&wave_options, &table_or_json_options},
    .examples = "cop swizzle --target gfx1100 'lane ^ 1'\n"
                "cop swizzle --target gfx942 2,0,3,1\n"
                "# Run the answer, and see the map that it gives.\n"
                "cop swizzle --target gfx942 '63 - lane' > reverse.s\n"
                "cop patch --target gfx942 --body reverse.s --run --format map",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
