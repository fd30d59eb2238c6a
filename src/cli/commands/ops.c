#include "cli/output/print.h"
#include "cli/output/report.h"
#include "isa/example.h"
#include "isa/renaming.h"
#include "model/evidence.h"
#include "model/meaning.h"

static bool is_listed(const struct arguments *arguments, const struct opcode *op,
                      const struct target *target) {
    return opcode_exists(op, target) && (opcode_unit(op) == UNIT_LDS || argument(arguments, "all"));
}

/* Results count as confirmation only for the GPU that gave them. */
static bool is_confirmed(const struct opcode *op, const struct target *target) {
    char captured[CAPTURES_TEXT_SIZE];
    return strstr(evidence_captured_on(op, target, captured), target->name) != NULL;
}

static void add_op(struct buffer *out, struct isa isa, const struct opcode *op) {
    char captured[CAPTURES_TEXT_SIZE];
    char example[INSN_TEXT_SIZE];
    evidence_captured_on(op, isa.target, captured);
    json_open_object(out, NULL);
    json_add_string(out, "name", opcode_name(op));
    json_open_array(out, "aliases");
    for (struct opcode_rows rows = opcode_rows_of(op); rows.first < rows.end; rows.first++)
        if (opcode_brings_name(rows.first) && opcode_name_is_taken(rows.first, isa.target) &&
            strcmp(opcode_name(rows.first), opcode_name(op)) != 0)
            json_add_string(out, NULL, opcode_name(rows.first));
    json_close_array(out);
    json_add_signed(out, "opcode", op->code);
    json_add_string(out, "example", insn_example_text(isa, op, example));
    json_add_bool(out, "modelled", is_modelled(isa.target, op));
    json_add_string(out, "evidence", evidence_name_of(op, isa.target));
    json_add_bool(out, "confirmed", is_confirmed(op, isa.target));
    json_add_string(out, "captured_on", *captured ? captured : NULL);
    json_close_object(out);
}

static enum exit_status print_as_json(const struct arguments *arguments, struct isa isa) {
    struct buffer out = {0};
    json_open_array(&out, NULL);
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        if (is_listed(arguments, op, isa.target))
            add_op(&out, isa, op);
    json_close_array(&out);
    return print_json(&out);
}

static void print_op(struct isa isa, const struct opcode *op) {
    char captured[CAPTURES_TEXT_SIZE];
    char example[INSN_TEXT_SIZE];
    evidence_captured_on(op, isa.target, captured);
    insn_example_text(isa, op, example);
    const char *const basis = evidence_name_of(op, isa.target);
    printf("%-8s %-9s %-11s %s\n", basis ? "yes" : "no", basis ? basis : "-",
           is_confirmed(op, isa.target) ? "confirmed"
           : *captured                  ? "other GPU"
                                        : "none",
           example);
}

static enum exit_status run(const struct arguments *arguments) {
    const char *const name = argument(arguments, "target");
    struct target_id id;
    cop_message error;
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    if (!name)
        return usage_error(arguments, "no target is given\nadd one such as --target gfx1100");
    if (!target_id_parse(name, &id, &error))
        return report_error(NULL, &error);
    const struct isa isa = {id.target, target_default_wave(id.target)};
    if (json)
        return print_as_json(arguments, isa);
    puts("modelled evidence  hardware    instruction");
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        if (is_listed(arguments, op, id.target))
            print_op(isa, op);
    printf(
        "\nmeasured:  the model reproduces published results of this family; related: of another.\n"
        "manual:    it follows the manuals, test suites or AMD's emulator.\n"
        "confirmed: those results were captured on a %s; other GPU: only on others.\n",
        id.target->name);
    return EXIT_DONE;
}

static const struct option_group selection_options = {
    "Selection",
    (const struct option_doc[]){{"target", "GPU", "such as gfx1100 or gfx11-generic"},
                                {"all", NULL, "every instruction, not only those of DS"},
                                {0}}};

const struct command ops_command = {
    .name = "ops",
    .summary = "list a target's DS instructions, and what backs the model of each",
    .usage = "ops --target GPU [--all] [--format json]",
    .description = "Lists each instruction with example operands, whether the model has it, and\n"
                   "whether results from real hardware back the model.",
    .groups = {&selection_options, &table_or_json_options},
    .examples = "cop ops --target gfx950",
    .most_operands = 0,
    .run = run,
};
