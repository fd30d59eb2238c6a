/* Gathers what lint and the bank analysis find in a file, as one list. */
#include "banks/kernel.h"
#include "base/options.h"
#include "inspect/lint_routine.h"
#include "inspect/walk.h"

#include <cop/kernels.h>

/* The texts of all findings follow each other in one buffer, which may move until the walk ends. */
struct worker {
    struct buffer findings;
    struct buffer texts;
    struct linter linter;
    struct kernel_banks banks;
};

struct survey {
    cop_file *file;
    cop_kernel_options options;
    uint64_t disabled;
    cop_message damage; /* of the first member that has any */
};

static void add(struct worker *worker, const struct routine *routine, cop_finding finding) {
    const char *const texts[] = {finding.text, finding.rule, finding.message, finding.remedy};
    finding.member = routine->member;
    buffer_append(&worker->findings, &finding, sizeof finding);
    buffer_append(&worker->texts, routine->name.start,
                  strnlen(routine->name.start, routine->name.length));
    buffer_append(&worker->texts, "", 1);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_append(&worker->texts, texts[i], strlen(texts[i]) + 1);
}

static void point_at_texts(cop_finding *findings, size_t count, const char *next) {
    for (cop_finding *finding = findings; count--; finding++) {
        const char **const texts[] = {&finding->kernel, &finding->text, &finding->rule,
                                      &finding->message, &finding->remedy};
        for (size_t i = 0; i < COUNT_OF(texts); i++, next += strlen(next) + 1)
            *texts[i] = next;
    }
}

static bool find_defects(const void *context, void *state, const struct routine *routine,
                         cop_message *error) {
    struct worker *const worker = state;
    const struct graph *const graph = &worker->linter.graph;
    if (!lint_routine(&worker->linter, routine, ((const struct survey *)context)->disabled, error))
        return false;
    for (size_t i = 0; i < linter_count(&worker->linter); i++) {
        const struct defect *const defect = linter_defect(&worker->linter, i);
        const struct step *const step = graph_step(graph, defect->step);
        char text[INSN_TEXT_SIZE];
        cop_message message;
        defect_describe(graph, defect, (struct step_lines){0}, &message);
        add(worker, routine,
            (cop_finding){.text = graph_text(graph, step, text),
                          .rule = rule_name(defect->rule),
                          .message = message.text,
                          .remedy = message.remedy,
                          .offset = 4 * step->at,
                          .is_note = rule_is_note(defect->rule)});
    }
    return true;
}

static void explain_access(const struct kernel_banks *banks, const struct kernel_access *access,
                           struct buffer *message) {
    struct buffer assumed = {0};
    if (access->verdict != VERDICT_PREDICTED) {
        kernel_access_explain(banks, access, message);
        return;
    }
    banks_put_basis(&access->worst.basis, message);
    kernel_access_assumptions(access, &assumed);
    buffer_printf(message, "%s%s", assumed.size ? "; " : "", buffer_text(&assumed));
    message->failed |= assumed.failed;
    buffer_free(&assumed);
}

static bool find_accesses(const void *context, void *state, const struct routine *routine,
                          cop_message *error) {
    const struct survey *const survey = context;
    struct worker *const worker = state;
    if (!kernel_banks_find(&worker->banks, routine, survey->options.group, (struct phase_tables){0},
                           error))
        return false;
    for (size_t i = 0; i < kernel_banks_count(&worker->banks); i++) {
        const struct kernel_access *const access = kernel_banks_at(&worker->banks, i);
        const bool is_predicted = access->verdict == VERDICT_PREDICTED;
        struct buffer message = {0};
        char text[INSN_TEXT_SIZE];
        *insn_print(text, access->worst.access.isa, &access->worst.access.insn) = '\0';
        explain_access(&worker->banks, access, &message);
        add(worker, routine,
            (cop_finding){.text = text,
                          .rule = "",
                          .message = buffer_text(&message),
                          .remedy = "",
                          .offset = access->offset,
                          .is_note = !is_predicted,
                          .cycles = is_predicted ? access->cycles : 0,
                          .ways = is_predicted ? access->ways : 0});
        worker->texts.failed |= message.failed;
        buffer_free(&message);
    }
    return true;
}

static bool move(struct buffer *to, struct buffer *from) {
    const bool was_whole = !from->failed;
    buffer_append(to, from->data, from->size);
    buffer_clear(from);
    return was_whole && !to->failed;
}

static bool deliver(void *context, void *state, cop_message *error) {
    cop_file *const file = ((struct survey *)context)->file;
    struct worker *const worker = state;
    return (move(&file->findings, &worker->findings) &&
            move(&file->finding_texts, &worker->texts)) ||
           out_of_memory(error);
}

static void release(void *state) {
    struct worker *const worker = state;
    buffer_free(&worker->findings);
    buffer_free(&worker->texts);
    linter_free(&worker->linter);
    kernel_banks_free(&worker->banks);
}

static void note_skipped(void *context, size_t member, bool is_damaged, const cop_message *reason) {
    struct survey *const survey = context;
    if (!is_damaged)
        messages_add(&survey->file->warnings, 0, 0, "member %zu is left out: %s", member,
                     reason->text);
    else if (!survey->damage.status)
        message_format(&survey->damage, COP_REFUSED, "member %zu: %s\n%s", member, reason->text,
                       reason->remedy);
}

static bool read_options(struct survey *survey, const cop_kernel_options *given,
                         cop_message *error) {
    cop_kernel_options *const options = &survey->options;
    uint32_t *const group = options->group;
    uint64_t lanes = 1;
    if (!options_copy(options, sizeof *options, given, error))
        return false;
    if (options->reserved)
        return refuse(error, "a reserved option is set\nzero the struct first");
    for (size_t axis = 0; axis < COUNT_OF(options->group) && (group[0] | group[1] | group[2]);
         axis++) {
        group[axis] = MAX(group[axis], 1);
        lanes *= MIN(group[axis], MAX_GROUP_LANES + 1);
    }
    if (lanes > MAX_GROUP_LANES)
        return refuse(error, "%u,%u,%u is no workgroup\nuse at most %d lanes in all", group[0],
                      group[1], group[2], MAX_GROUP_LANES);
    return !options->disabled || rules_parse(options->disabled, &survey->disabled, error);
}

static cop_status survey_file(cop_file *file, const cop_kernel_options *options, bool lints,
                              const cop_finding **findings, size_t *count, cop_message *error) {
    struct survey survey = {file};
    const struct walk_steps steps = {&survey, sizeof(struct worker),
                                     lints ? find_defects : find_accesses, deliver, release};
    buffer_clear(&file->findings);
    buffer_clear(&file->finding_texts);
    buffer_clear(&file->warnings.items);
    *findings = NULL;
    *count = 0;
    if (!read_options(&survey, options, error) ||
        !walk_routines(
            file, (struct member_choice){survey.options.target, survey.options.kernel, COP_NONE},
            &steps, (struct walk_listener){note_skipped, &survey}, error))
        return error->status;
    if (survey.damage.status)
        return (*error = survey.damage).status;
    *findings = file->findings.data;
    *count = file->findings.size / sizeof **findings;
    point_at_texts(file->findings.data, *count, file->finding_texts.data);
    return status_of(!file->warnings.items.failed || out_of_memory(error), error);
}

cop_status cop_file_lint(cop_file *file, const cop_kernel_options *options,
                         const cop_finding **findings, size_t *count, cop_message *error) {
    return survey_file(file, options, true, findings, count, error);
}

cop_status cop_file_banks(cop_file *file, const cop_kernel_options *options,
                          const cop_finding **findings, size_t *count, cop_message *error) {
    return survey_file(file, options, false, findings, count, error);
}
