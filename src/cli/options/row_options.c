/* The options that give a probe its rows. */
#include "base/file.h"
#include "base/input_limits.h"
#include "cli/options/probe_options.h"
#include "probe/probe.h"

const struct option_group row_options = {
    "Rows", (const struct option_doc[]){
                {"rows", "FILE", "a line a lane, with a value for each input"},
                {"row", "VALUES", "one row, such as '1.5 -1 0x1f 2f16'; repeat it for more"},
                {"edge-rows", NULL, "rows of the awkward values of the operands' types"},
                {"inputs", "REGS", "where a row's values go, such as v[4:9] (v[4:7])"},
                {"outputs", "REGS", "the result, such as v[10:11],s8,vcc,scc (v10 and up)"},
                {"outs", "N", "show the first N results (up to the last written)"},
                {"group", "N", "rows in a workgroup (1024 in wave32, 512 in wave64)"},
                {"extra", "FILE", "bytes that follow each workgroup's rows in its input"},
                {"coarse", NULL, "keep the buffers in the GPU's memory, as HIP does"},
                {0}}};

static const char *const row_sources[] = {"rows", "row", "edge-rows", "random-rows"};

const char *given_run_input(const struct arguments *arguments) {
    for (size_t i = 0; i < COUNT_OF(row_sources); i++)
        if (argument_peek(arguments, row_sources[i]))
            return row_sources[i];
    return argument_peek(arguments, "extra")    ? "extra"
           : argument_peek(arguments, "coarse") ? "coarse"
                                                : NULL;
}

static enum exit_status check_one_source(const struct arguments *arguments) {
    for (size_t i = 0; i < COUNT_OF(row_sources); i++)
        for (size_t j = 0; j < i; j++)
            if (argument_peek(arguments, row_sources[i]) &&
                argument_peek(arguments, row_sources[j]))
                return usage_error(arguments, "--%s and --%s both give the rows\nuse one of them",
                                   row_sources[j], row_sources[i]);
    return EXIT_DONE;
}

static enum exit_status parse_rows(const char *name, const struct buffer *text, cop_probe *probe) {
    const struct source source = {name, {buffer_text(text), text->size}, false};
    const cop_message *warning;
    cop_message error;
    if (cop_probe_parse_rows(probe, source.text.start, source.text.length, &error) != COP_OK)
        return report_error(&source, &error);
    for (size_t i = 0; (warning = cop_probe_warning(probe, i)); i++)
        report(&source, "warning", warning);
    return EXIT_DONE;
}

static enum exit_status load_rows_file(const char *path, struct buffer *text, cop_probe *probe) {
    cop_message error;
    if (!file_read(path, LIMIT_ROWS_FILE, text, &error))
        return report_error(NULL, &error);
    const enum exit_status status = parse_rows(input_name(path), text, probe);
    if (!status && probe->row_headings)
        notice("%s: skipped %u line%s of words above the first row, as a title or header",
               input_name(path), probe->row_headings, probe->row_headings > 1 ? "s" : "");
    return status;
}

/* A file may have a title and empty lines, but each --row must be a row. */
static enum exit_status load_single_rows(const struct arguments *arguments, struct buffer *text,
                                         cop_probe *probe) {
    size_t count = 0;
    size_t place = 0;
    for (const char *row; (row = argument_next(arguments, "row", &place)); count++)
        buffer_printf(text, "%s\n", row);
    if (!count)
        return EXIT_DONE;
    const enum exit_status status =
        text->failed ? report_out_of_memory() : parse_rows("<row>", text, probe);
    if (status || (cop_probe_row_count(probe) == count && !probe->row_headings))
        return status;
    return usage_error(arguments,
                       "each --row must hold one row of numbers\nwrite it like --row '1 0x1f 1.5'");
}

static enum exit_status load_extra(const char *path, cop_probe *probe) {
    cop_message error;
    return !path || file_read(path, LIMIT_EXTRA_INPUT, &probe->extra_input, &error)
               ? EXIT_DONE
               : report_error(NULL, &error);
}

enum exit_status load_rows(const struct arguments *arguments, cop_probe *probe) {
    const char *const path = argument(arguments, "rows");
    struct buffer text = {0};
    enum exit_status status = check_one_source(arguments);
    if (!status)
        status =
            path ? load_rows_file(path, &text, probe) : load_single_rows(arguments, &text, probe);
    buffer_free(&text);
    return status ? status : load_extra(argument(arguments, "extra"), probe);
}
