#include "cli/output/explanation.h"
#include "cli/output/report.h"
#include "explain/lookup.h"
#include "isa/mnemonic.h"

/* The assembler's message names what the target has in its place. */
static enum exit_status refuse_target(const struct opcode *op, const struct target *target) {
    cop_message error;
    mnemonic_explain(target, text_of(opcode_name(op)), &error);
    return report_error(NULL, &error);
}

static enum exit_status explain(struct text query, const struct target *target, bool json) {
    struct buffer matches = {0};
    const struct opcode *op;
    cop_message error;
    enum exit_status status;
    if (!explain_look_up(query, target, &op, &matches, &error))
        status = report_error(NULL, &error);
    else if (!op)
        status = print_matches(matches.data, matches.size / sizeof(const struct opcode *), json);
    else if (target && !opcode_find(target, op->mnemonic))
        status = refuse_target(op, target);
    else
        status = json ? print_explanation_as_json(op, target) : print_explanation(op, target);
    buffer_free(&matches);
    return status;
}

static enum exit_status run(const struct arguments *arguments) {
    const char *const name = argument(arguments, "target");
    struct target_id id = {0};
    struct buffer query = {0};
    cop_message error;
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    if (name && !target_id_parse(name, &id, &error))
        return report_error(NULL, &error);
    arguments_join_operands(arguments, &query);
    const enum exit_status status = query.failed
                                        ? report_out_of_memory()
                                        : explain(text_of(buffer_text(&query)), id.target, json);
    buffer_free(&query);
    return status;
}

static const struct option_group target_options = {
    "Target", (const struct option_doc[]){
                  {"target", "GPU", "whose syntax to show (gfx1100, if it has the name)"}, {0}}};

const struct command explain_command = {
    .name = "explain",
    .summary = "say what an instruction does, on each generation",
    .usage = "explain MNEMONIC [--target GPU] [--format json]\n"
             "explain WORD... [--target GPU] [--format json]",
    .description =
        "Shows an instruction's operands, modifiers, names and opcodes, and what the\n"
        "model predicts: the modes that it obeys, its special cases, and where\n"
        "generations differ. It takes any generation's name, or the instruction's words\n"
        "in hex. Other words list the instructions whose name or summary has them.",
    .groups = {&target_options, &table_or_json_options},
    .examples = "cop explain v_min_f32\n"
                "cop explain --target gfx1030 da840000 00000409\n"
                "cop explain leading zeros",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
