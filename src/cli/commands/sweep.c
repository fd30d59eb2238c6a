#include "base/file.h"
#include "cli/options/backend_options.h"
#include "cli/options/named_files.h"
#include "cli/options/sweep_plan.h"
#include "cli/options/sweep_runners.h"
#include "cli/output/progress.h"
#include "cli/output/warning_summary.h"
#include "cli/signals.h"
#include "isa/renaming.h"
#include "sweep/emit_folder.h"
#include "sweep/engine.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

struct request {
    const struct arguments *arguments;
    struct plan plan;
    struct runner_pool pool;
    uint64_t shard; /* from 1 */
    uint64_t shards;
    enum if_present if_present;
    struct stretch share;
    bool emits_first; /* the objects are being written, and a run with the same warnings follows */
};

static enum exit_status load_shard(struct request *request) {
    const char *const text = argument(request->arguments, "shard");
    const char *const slash = text ? strchr(text, '/') : NULL;
    request->shard = request->shards = 1;
    if (!text || (slash && text_to_unsigned(text_between(text, slash), &request->shard) &&
                  text_to_unsigned(text_of(slash + 1), &request->shards) && request->shard >= 1 &&
                  request->shard <= request->shards && request->shards <= LIMIT_COMBINATIONS))
        return EXIT_DONE;
    return usage_error(request->arguments,
                       "--shard cannot be '%.64s'\nwrite K/N with K from 1 to N, such as 1/4",
                       text);
}

static enum exit_status check_usage(struct request *request) {
    const struct arguments *const arguments = request->arguments;
    const char *const format = argument(arguments, "format");
    const char *const output = argument(arguments, "output");
    const bool forces = argument(arguments, "force");
    if (load_if_present(arguments, forces, &request->if_present))
        return EXIT_BAD_INPUT;
    if (forces && (!output || is_standard_stream(output)) && !argument(arguments, "emit"))
        argument_drop(arguments, "force", "without a file to replace");
    if (format && !text_is(text_of(format), "json"))
        return usage_error(arguments,
                           "a sweep writes records, so --format cannot be '%.64s'\nleave "
                           "it out; 'cop patch --run' shows one probe in the other formats",
                           format);
    return load_shard(request);
}

static void show_progress(void *progress, const struct results_file *file) {
    progress_show(progress, file->records);
}

static void tell_of_gpus(const struct runner_pool *pool, const struct results_file *file) {
    struct buffer gpus = {0};
    describe_gpus(pool, &gpus);
    notice("%s has %" PRIu64 " record%s; %" PRIu64 " ran on %s", file->path, file->records,
           plural(file->records), file->measured, gpus.failed ? "a GPU" : buffer_text(&gpus));
    buffer_free(&gpus);
}

static void suggest_fitting(const struct plan *plan) {
    for (size_t i = 0; i < plan->variable_count; i++)
        if (plan->values[i].has_mnemonics && !plan_fits_operands(plan, i))
            notice("with @" QUOTE "@ alone on its line, each mnemonic gets operands that fit it",
                   QUOTED(plan->names[i]));
}

static enum exit_status conclude(const struct request *request, const struct results_file *file,
                                 const cop_message *first_error, bool can_resume) {
    if (!request->emits_first)
        report_warnings(&file->warnings);
    if (caught_signal && file->records < request->share.count) {
        notice("stopped after %" PRIu64 " of %" PRIu64 " records%s", file->records,
               request->share.count, can_resume ? "; add --resume to continue" : "");
        return EXIT_DIFFERENT;
    }
    if (file->measured)
        tell_of_gpus(&request->pool, file);
    else if (can_resume && isatty(STDERR_FILENO))
        notice("%s has %" PRIu64 " record%s", file->path, file->records, plural(file->records));
    if (!file->errors)
        return EXIT_DONE;
    notice("%" PRIu64 " of %" PRIu64 " record%s %s an error%s%s", file->errors, file->records,
           plural(file->records), file->errors == 1 ? "has" : "have",
           first_error->status ? ", such as: " : "", first_error->status ? first_error->text : "");
    if (first_error->status == COP_REFUSED && strstr(first_error->text, "operand"))
        suggest_fitting(&request->plan);
    return EXIT_DIFFERENT;
}

static enum exit_status write_records(struct request *request, struct sweep sweep,
                                      const char *path) {
    struct results_file file;
    cop_message first_error, error, late_error;
    sweep.plan = &request->plan;
    sweep.todo = request->share;
    sweep.file = &file;
    sweep.runners = request->pool.runners;
    sweep.interrupted = &caught_signal;
    bool ok =
        results_open(&file, path, request->if_present, plan_series(sweep.plan, sweep.todo), &error);
    if (ok) {
        plan_take(sweep.plan, &sweep.todo, file.records);
        struct progress progress =
            progress_start(!isatty(file.descriptor), file.records, request->share.count);
        sweep.wrote = show_progress;
        sweep.context = &progress;
        catch_signals();
        ok = sweep_run(&sweep, &first_error, &error);
        progress_erase(&progress);
    }
    if (!results_close(&file, &late_error) && ok)
        return report_error(NULL, &late_error);
    if (file.reader_left)
        return file.errors ? EXIT_DIFFERENT : EXIT_DONE;
    return ok ? conclude(request, &file, &first_error, file.is_regular && !is_standard_stream(path))
              : report_error(NULL, &error);
}

static enum exit_status emit_objects(struct request *request, const char *folder) {
    const size_t threads = pool_threads(&request->pool, &request->plan, request->share);
    const char *const output = argument(request->arguments, "output");
    struct buffer index = {0};
    cop_message error;
    int claim;
    plan_sign(&request->plan, 0);
    if ((output && request->if_present == PRESENT_REFUSE &&
         !results_check_absent(output, &error)) ||
        !emit_folder_claim(folder, output, &request->plan, request->if_present == PRESENT_REPLACE,
                           &claim, &error))
        return report_error(NULL, &error);
    buffer_printf(&index, "%s/index", folder);
    if (request->shards > 1)
        buffer_printf(&index, "-%" PRIu64 "-of-%" PRIu64, request->shard, request->shards);
    buffer_puts(&index, ".jsonl");
    request->emits_first = output != NULL;
    const struct sweep sweep = {.threads = threads, .batch = 1, .emit_folder = folder};
    const enum exit_status status =
        index.failed ? report_out_of_memory() : write_records(request, sweep, index.data);
    request->emits_first = false;
    close(claim);
    buffer_free(&index);
    return status;
}

static enum exit_status run_probes(struct request *request, const char *path) {
    struct runner_pool *const pool = &request->pool;
    const enum exit_status status =
        open_runners(request->arguments, pool, &request->plan, request->share);
    if (status)
        return status;
    arguments_warn_of_unread(request->arguments);
    plan_sign(&request->plan, pool->context);
    return write_records(request, (struct sweep){.threads = pool->count, .batch = pool->batch},
                         path);
}

static void drop_registers_of_fitted(const struct request *request) {
    static const char *const names[] = {"inputs", "outputs", "outs"};
    const struct text_template *const body = &request->plan.body;
    char room[NUMBER_TEXT_SIZE];
    if (!body->is_one_place ||
        !opcode_named_anywhere(
            values_at(&request->plan.values[__builtin_ctz(body->uses)], 0, room).text))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        argument_drop(request->arguments, names[i], "where cop chooses the operands");
}

static enum exit_status carry_out(struct request *request) {
    const char *const folder = argument(request->arguments, "emit");
    const char *const output = argument(request->arguments, "output");
    cop_message error;
    /* A fixed setting that the fixed target lacks would spoil every record. */
    if (!request->plan.target && !probe_check(&request->plan.base, &error))
        return report_error(NULL, &error);
    drop_registers_of_fitted(request);
    request->share = plan_shard(&request->plan, request->shard - 1, request->shards);
    if (argument(request->arguments, "dry-run")) {
        printf("%" PRIu64 "\n", request->share.count);
        arguments_settle(request->arguments); /* the other options are for the real run */
        return EXIT_DONE;
    }
    if (output && protect_fills(request->arguments, &request->plan))
        return EXIT_BAD_INPUT;
    const enum exit_status emitted = folder ? emit_objects(request, folder) : EXIT_DONE;
    if (folder && (!output || emitted > EXIT_DIFFERENT || caught_signal))
        return emitted;
    return run_probes(request, output ? output : "-");
}

static enum exit_status run(const struct arguments *arguments) {
    struct request request = {.arguments = arguments};
    cop_probe body;
    probe_init(&body);
    probe_init(&request.plan.base);
    enum exit_status status = check_usage(&request);
    status = status ? status : load_plan(arguments, &request.plan, &body);
    status = status ? status : protect_inputs(arguments, &request.plan);
    status = status ? status : load_jobs(arguments, &request.pool);
    status = status ? status : settle_target(arguments, &request.pool, &request.plan);
    status = status ? status : load_values(&request.plan);
    status = status ? status : carry_out(&request);
    pool_close(&request.pool);
    plan_release(&request.plan);
    probe_release(&body);
    if (caught_signal)
        raise(caught_signal); /* so that a shell's loop stops too */
    return status;
}

static const struct option_group value_options = {
    "Values",
    (const struct option_doc[]){{"set", "NAME=VALUES",
                                 "what @NAME@ stands for; the last --set runs fastest:\n"
                                 "  1,2,8          a list\n"
                                 "  0..4096:16     a range with both ends, and a step\n"
                                 "  ds_*_rtn_u32   the target's mnemonics (or gfx11*)\n"
                                 "  @FILE          a value a line; - is standard input"},
                                {"random-rows", "N", "N rows that are rich in edge values"},
                                {"seed", "S", "which random rows (0)"},
                                {0}}};

static const struct option_group output_options = {
    "Output", (const struct option_doc[]){
                  {"output", "FILE", "write the records here, not to standard output"},
                  {"resume", NULL, "continue the file of a sweep that was stopped"},
                  {"force", NULL, "replace the file"},
                  {"format", "json", "records, the only format of a sweep"},
                  {"emit", "DIR", "write code objects and index.jsonl; run only with -o"},
                  {"dry-run", NULL, "only print the number of combinations"},
                  {0}}};

static const struct option_group sharing_options = {
    "Sharing the work",
    (const struct option_doc[]){{"jobs", "N", "threads for the model (all cores)"},
                                {"shard", "K/N", "do only part K of N, counted from 1"},
                                {0}}};

const struct command sweep_command = {
    .name = "sweep",
    .summary = "run every combination of values, and write a record for each",
    .usage = "sweep BODY [SETTINGS] --set NAME=VALUES... [-o FILE] [OPTION]...",
    .description =
        "Replaces @NAME@, in the body and in the values of settings, with each value of\n"
        "its --set. A combination that is refused, faults or hangs gets a record with an\n"
        "error, the sweep goes on, and its status is 1. --device takes a list of GPUs.\n"
        "A mnemonic that stands alone on its line gets operands that fit it.",
    .groups = {&value_options, &output_options, &sharing_options, &body_options, &setting_options,
               &row_options, &backend_options},
    .examples = "# Every pattern of a swizzle's bit-mask mode\n"
                "cop sweep --target gfx1100 --insn 'ds_swizzle_b32 v10, v4 offset:@P@' \\\n"
                "    --set P=0..32767 -o swizzles.jsonl\n"
                "# Every returning atomic on u32, on two targets\n"
                "cop sweep --target @T@ --insn 'ds_write_b32 v1, v4' \\\n"
                "    --insn '@OP@ v10, v1, v5' --set T=gfx942,gfx1100 \\\n"
                "    --set 'OP=ds_*_rtn_u32' --random-rows 32 -o atomics.jsonl\n"
                "# Every minimum of floats, each on its own edge rows\n"
                "cop sweep --target gfx1201 --insn @OP@ --set 'OP=v_min*_f*' -o minimums.jsonl",
    .run = run,
};
