#include "cli/commands/banks_kernel.h"

#include "banks/kernel.h"
#include "cli/options/access_options.h"
#include "cli/options/member_options.h"
#include "cli/output/kernel_banks_report.h"
#include "cli/output/print.h"

#include <stdlib.h>

const struct option_group kernel_banks_options = {
    "Whole kernels",
    (const struct option_doc[]){
        {"in", "FILE", "every LDS access of a code object, bundle or library"},
        {"kernel", "NAME", "only this kernel or function"},
        {"member", "N", "only this member, from 0"},
        {"group", "X[,Y[,Z]]",
         "the workgroup's size (what the kernel requires, or one\nrow of up to 256)"},
        {0}},
    "it goes with --in"};

struct job {
    uint32_t group[3];
    struct kernel_banks_style style;
    size_t accesses;
    bool lacks_lines;
};

/* One thread's. */
struct worker {
    struct kernel_banks banks;
    struct source_lines *lines;
    size_t lines_member; /* plus one; 0 before any */
    struct buffer out;
    size_t accesses;
    bool lacks_lines;
};

static void open_lines(struct worker *worker, const struct routine *routine) {
    const bool has_lines = code_object_has_lines(routine->object);
    source_lines_close(worker->lines);
    worker->lines = has_lines ? source_lines_open(routine->object) : NULL;
    worker->lines_member = routine->member + 1;
    worker->lacks_lines |= has_lines && !worker->lines;
}

static bool examine(const void *context, void *state, const struct routine *routine,
                    cop_message *error) {
    const struct job *const job = context;
    struct worker *const worker = state;
    if (!kernel_banks_find(&worker->banks, routine, job->group, job->style.from, error))
        return false;
    if (!kernel_banks_count(&worker->banks))
        return true;
    if (worker->lines_member != routine->member + 1)
        open_lines(worker, routine);
    worker->accesses += kernel_banks_count(&worker->banks);
    kernel_banks_put(
        &(struct kernel_banks_report){routine, &worker->banks, worker->lines, job->style},
        &worker->out);
    return true;
}

static bool deliver(void *context, void *state, cop_message *error) {
    struct job *const job = context;
    struct worker *const worker = state;
    job->accesses += worker->accesses;
    job->lacks_lines |= worker->lacks_lines;
    worker->accesses = 0;
    return print_part(&worker->out, error);
}

static void release(void *state) {
    struct worker *const worker = state;
    kernel_banks_free(&worker->banks);
    source_lines_close(worker->lines);
    buffer_free(&worker->out);
}

static bool parse_group(const char *text, uint32_t group[3]) {
    uint64_t lanes = 1;
    group[1] = group[2] = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        char *end;
        const unsigned long size = strtoul(text, &end, 10);
        group[axis] = (uint32_t)MIN(size, MAX_GROUP_LANES + 1);
        lanes *= group[axis];
        end += strspn(end, " ");
        if (!*end)
            return lanes && lanes <= MAX_GROUP_LANES;
        if (!strchr(",xX", *end))
            return false;
        text = end + 1;
    }
    return false;
}

enum exit_status banks_examine_file(const struct arguments *arguments) {
    static const char *const for_one_access[] = {"op",  "stride",  "address",  "rows",   "access",
                                                 "svg", "measure", "discover", "output", NULL};
    const char *const group = argument(arguments, "group");
    struct job job = {.style.suggests = argument(arguments, "suggest")};
    const struct walk_steps steps = {&job, sizeof(struct worker), examine, deliver, release};
    struct buffer tables = {0};
    uint64_t pitch = 0;
    const char *const misplaced = argument_first_of(arguments, for_one_access);
    if (misplaced)
        return usage_error(arguments, "--in does not go with --%s\nleave one of them out",
                           misplaced);
    if (group && !parse_group(group, job.group))
        return usage_error(
            arguments,
            "--group '%.64s' is no workgroup\ngive one to three sizes, such as 16,16, "
            "for at most %d lanes in all",
            group, MAX_GROUP_LANES);
    if (!argument_wants_json(arguments, &job.style.json) ||
        (job.style.suggests && !argument_number(arguments, "pitch", 1, LIMIT_PITCH, &pitch)))
        return EXIT_BAD_INPUT;
    job.style.pitch = (uint32_t)pitch;
    enum exit_status status = load_phase_tables(arguments, &tables, &job.style.from);
    status = status ? status : walk_file(arguments, argument(arguments, "in"), &steps);
    buffer_free(&tables);
    if (job.lacks_lines)
        notice("the file has source lines, but libdw.so.1 is missing or cannot read them");
    if (!status && !job.accesses)
        notice("no DS instruction there accesses LDS");
    return status;
}
