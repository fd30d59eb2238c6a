#include "base/file.h"
#include "base/json_writer.h"
#include "base/utf8.h"
#include "cli/commands/lint_fix.h"
#include "cli/options/member_options.h"
#include "cli/output/print.h"
#include "inspect/lint_routine.h"

#include <inttypes.h>

struct totals {
    uint64_t kernels;
    uint64_t functions;
    uint64_t instructions;
    uint64_t findings;
};

struct listing {
    bool json;
    uint64_t disabled;
    struct totals totals;
};

/* One thread's. */
struct worker {
    struct linter linter;
    struct buffer findings;
    struct buffer notes;
    struct totals totals;
};

static uint32_t offset_of(const struct graph *graph, uint32_t step) {
    return 4 * graph_step(graph, step)->at;
}

static void put_json(const struct routine *routine, const struct graph *graph,
                     const struct defect *defect, const cop_message *message, struct buffer *out) {
    char target[TARGET_ID_SIZE];
    char text[INSN_TEXT_SIZE];
    json_open_object(out, NULL);
    json_add_text(out, "kernel", routine->name);
    json_add_unsigned(out, "offset", offset_of(graph, defect->step));
    json_add_string(out, "rule", rule_name(defect->rule));
    json_add_string(out, "message", message->text);
    json_add_string(out, "remedy", message->remedy);
    json_add_string(out, "text", graph_text(graph, graph_step(graph, defect->step), text));
    if (defect->origin != NOWHERE) {
        json_add_unsigned(out, "cause_offset", offset_of(graph, defect->origin));
        json_add_string(out, "cause_text",
                        graph_text(graph, graph_step(graph, defect->origin), text));
    }
    if (*defect->cure) {
        json_add_unsigned(out, "insert_offset", defect_cure_offset(graph, defect));
        json_add_string(out, "insert", defect->cure);
    }
    json_add_unsigned(out, "member", routine->member);
    json_add_string(out, "target", target_id_format(&routine->object->target, target));
    json_close_object(out);
    buffer_puts(out, "\n");
}

static void put_step(const struct graph *graph, uint32_t step, struct buffer *out) {
    char text[INSN_TEXT_SIZE];
    char offset[16];
    if (step == NOWHERE)
        return;
    snprintf(offset, sizeof offset, "0x%x", offset_of(graph, step));
    buffer_printf(out, "%8s  %s\n", offset, graph_text(graph, graph_step(graph, step), text));
}

static void put_text(const struct routine *routine, const struct graph *graph,
                     const struct defect *defect, const cop_message *message, struct buffer *out) {
    char target[TARGET_ID_SIZE];
    buffer_printf(out, "%s: ", target_id_format(&routine->object->target, target));
    put_printable(out, routine->name);
    buffer_printf(out, "+0x%x: %s%s [%s]\n", offset_of(graph, defect->step),
                  rule_is_note(defect->rule) ? "note: " : "", message->text,
                  rule_name(defect->rule));
    put_step(graph, defect->origin, out);
    put_step(graph, defect->step, out);
    if (*message->remedy)
        buffer_printf(out, "  help: %s\n", message->remedy);
}

static bool lint(const void *context, void *state, const struct routine *routine,
                 cop_message *error) {
    const struct listing *const listing = context;
    struct worker *const worker = state;
    const struct graph *const graph = &worker->linter.graph;
    if (!lint_routine(&worker->linter, routine, listing->disabled, error))
        return false;
    worker->totals.kernels += routine->kernel != NULL;
    worker->totals.functions += routine->kernel == NULL;
    worker->totals.instructions += graph_step_count(graph);
    for (size_t i = 0; i < linter_count(&worker->linter); i++) {
        const struct defect *const defect = linter_defect(&worker->linter, i);
        const bool is_note = rule_is_note(defect->rule);
        cop_message message;
        defect_describe(graph, defect, (struct step_lines){0}, &message);
        worker->totals.findings += !is_note;
        (listing->json && !is_note ? put_json : put_text)(
            routine, graph, defect, &message, is_note ? &worker->notes : &worker->findings);
    }
    return true;
}

static bool deliver(void *context, void *state, cop_message *error) {
    struct totals *const totals = &((struct listing *)context)->totals;
    struct worker *const worker = state;
    totals->kernels += worker->totals.kernels;
    totals->functions += worker->totals.functions;
    totals->instructions += worker->totals.instructions;
    totals->findings += worker->totals.findings;
    worker->totals = (struct totals){0};
    if (worker->notes.failed)
        return out_of_memory(error);
    fputs(buffer_text(&worker->notes), stderr);
    buffer_clear(&worker->notes);
    return print_part(&worker->findings, error);
}

static void release(void *state) {
    struct worker *const worker = state;
    linter_free(&worker->linter);
    buffer_free(&worker->findings);
    buffer_free(&worker->notes);
}

static void summarise(const struct totals *totals) {
    char functions[48] = "";
    if (totals->functions)
        snprintf(functions, sizeof functions, " and %" PRIu64 " function%s", totals->functions,
                 plural(totals->functions));
    notice("%" PRIu64 " finding%s in %" PRIu64 " kernel%s%s, of %" PRIu64 " instruction%s",
           totals->findings, plural(totals->findings), totals->kernels, plural(totals->kernels),
           functions, totals->instructions, plural(totals->instructions));
}

static enum exit_status list_rules(bool json) {
    struct buffer out = {0};
    cop_message error;
    for (enum lint_rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!json) {
            buffer_printf(&out, "%-15s %s\n", rule_name(rule), rule_summary(rule));
            continue;
        }
        json_open_object(&out, NULL);
        json_add_string(&out, "rule", rule_name(rule));
        json_add_string(&out, "summary", rule_summary(rule));
        json_close_object(&out);
        buffer_puts(&out, "\n");
    }
    const bool ok = print_part(&out, &error);
    buffer_free(&out);
    return ok ? EXIT_DONE : report_error(NULL, &error);
}

static bool read_disabled(const struct arguments *arguments, uint64_t *disabled,
                          cop_message *error) {
    size_t place = 0;
    for (const char *list; (list = argument_next(arguments, "disable", &place));)
        if (!rules_parse(list, disabled, error))
            return false;
    return true;
}

static enum exit_status run(const struct arguments *arguments) {
    struct listing listing = {0};
    const struct walk_steps steps = {&listing, sizeof(struct worker), lint, deliver, release};
    cop_message error;
    if (!argument_wants_json(arguments, &listing.json))
        return EXIT_BAD_INPUT;
    if (!argument(arguments, "rules") == !arguments->operand_count)
        return usage_error(arguments, "give either a FILE or --rules");
    if (!arguments->operand_count)
        return list_rules(listing.json);
    if (!read_disabled(arguments, &listing.disabled, &error))
        return report_error(NULL, &error);
    const char *const fixed = argument(arguments, "output");
    if (fixed || argument(arguments, "fix")) {
        const enum exit_status status = lint_fix(arguments, listing.disabled);
        if (status != EXIT_DIFFERENT || !fixed || is_standard_stream(fixed))
            return status;
    }
    const enum exit_status status =
        walk_file(arguments, fixed ? fixed : arguments->operands[0], &steps);
    if (listing.totals.instructions)
        summarise(&listing.totals);
    return status == EXIT_DONE && listing.totals.findings ? EXIT_DIFFERENT : status;
}

static const struct option_group rule_options = {
    "Rules",
    (const struct option_doc[]){{"disable", "RULES", "switch these off, such as clause,lds-size"},
                                {"rules", NULL, "list them all"},
                                {0}}};

const struct command lint_command = {
    .name = "lint",
    .summary = "find missing waits, hazards and descriptor faults in kernels",
    .usage = "lint FILE [--kernel NAME] [--target GPU] [--disable RULES]\n"
             "lint FILE --fix -o OUT [OPTION]...\n"
             "lint --rules",
    .description =
        "Follows every path through each kernel and function, and says what will go\n"
        "wrong when it runs. FILE is a code object, an offload bundle, or a HIP program\n"
        "or library. Offsets count bytes from the kernel's entry. The exit status is 1\n"
        "if there is a finding.",
    .groups = {&member_options, &rule_options, &fix_options, &table_or_json_options},
    .examples = "cop patch --target gfx942 --insn 'ds_read_b32 v10, v1' -o p.co\n"
                "cop lint p.co\n"
                "cop lint p.co --disable clause,dpp-vgpr --format json\n"
                "cop lint p.co --fix -o fixed.co\n"
                "cop lint --rules",
    .most_operands = 1,
    .run = run,
};
