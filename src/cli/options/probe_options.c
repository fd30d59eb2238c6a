#include "cli/options/probe_options.h"

#include "base/file.h"
#include "base/input_limits.h"
#include "probe/probe.h"

#include <unistd.h>

const struct option_group body_options = {
    "Body", (const struct option_doc[]){
                {"insn", "TEXT", "an instruction in LLVM's syntax; repeat it for more"},
                {"body", "FILE", "the instructions, a line each; - is standard input"},
                {"strict", NULL, "make warnings errors"},
                {0}}};

const struct option_group setting_options = {
    "Settings", (const struct option_doc[]){
                    {"target", "GPU", "such as gfx1100 or gfx90a:xnack-; see 'cop targets'"},
                    {"lds", "BYTES", "the size of LDS (4096, or what v1 or v2 need)"},
                    {"wave", "32|64", "the wave size (64 on gfx9, else 32)"},
                    {"wave32", NULL, "the same as --wave 32"},
                    {"wave64", NULL, "the same as --wave 64"},
                    {"denorm32", "MODE", "0-3, or flush, keep-inputs, keep-outputs, keep (3)"},
                    {"denorm16", "MODE", "the same, for f16, bf16 and f64 (3)"},
                    {"round32", "MODE", "0-3, or nearest, up, down, zero (0)"},
                    {"round16", "MODE", "the same, for f16 and f64 (0)"},
                    {"ieee", "0|1", "the IEEE mode, before gfx12 (1)"},
                    {"dx10-clamp", "0|1", "the DX10 clamp, before gfx12 (1)"},
                    {"fp16-overflow", "0|1", "clamp f16 results that overflow (0)"},
                    {"lds-fill", "WHAT", "zero, index8, index16, index32, or a file of raw bytes"},
                    {"lds-dump", NULL, "also return LDS after the body"},
                    {"vgprs", "N", "allocate at least N VGPRs, for instructions in .long"},
                    {0}}};

static bool is_among(const char *name, const char *const *names, size_t count) {
    while (count && strcmp(name, names[count - 1]) != 0)
        count--;
    return count > 0;
}

bool option_as_setting(struct given_option given, struct given_option *setting) {
    static const char *const others[] = {"strict",  "outs",   "group",    "inputs",
                                         "outputs", "coarse", "edge-rows"};
    static const char *const switches[] = {"lds-dump", "strict", "coarse", "edge-rows"};
    *setting = given;
    if (is_among(given.name, switches, COUNT_OF(switches)))
        setting->value = "1";
    for (const struct option_doc *option = setting_options.options; option->name; option++)
        if (strcmp(given.name, option->name) == 0)
            return true;
    return is_among(given.name, others, COUNT_OF(others));
}

bool probe_set_option(cop_probe *probe, const char *name, const char *value, cop_message *error) {
    struct buffer bytes = {0};
    if (cop_probe_set(probe, name, value, error) == COP_OK)
        return true;
    if (strcmp(name, "lds-fill") != 0)
        return false;
    if (!is_standard_stream(value) && access(value, F_OK) != 0)
        return refuse(error,
                      "--lds-fill '%.200s' is neither a pattern nor a file\nuse zero, index8, "
                      "index16, index32, or a file of raw bytes",
                      value);
    const bool ok = file_read(value, MIB, &bytes, error) &&
                    cop_probe_set_fill(probe, bytes.data, bytes.size, error) == COP_OK;
    buffer_free(&bytes);
    return ok;
}

enum exit_status load_settings(const struct arguments *arguments, cop_probe *probe) {
    struct given_option setting;
    cop_message error;
    for (size_t i = 0; i < arguments_count(arguments); i++)
        if (option_as_setting(arguments_at(arguments, i), &setting) &&
            argument(arguments, setting.name) &&
            !probe_set_option(probe, setting.name, setting.value, &error))
            return report_error(NULL, &error);
    return EXIT_DONE;
}

enum exit_status load_body(const struct arguments *arguments, cop_probe *probe) {
    const char *const path = argument(arguments, "body");
    struct buffer text = {0};
    cop_message error;
    if (path && argument(arguments, "insn"))
        return usage_error(arguments, "--insn and --body both give the body\nuse one of them");
    const char *line;
    for (size_t place = 0, lines = 0; (line = argument_next(arguments, "insn", &place));)
        buffer_printf(&text, "%s%s", lines++ ? "\n" : "", line);
    const bool ok = (path ? file_read(path, LIMIT_BODY, &text, &error)
                          : !text.failed || out_of_memory(&error)) &&
                    cop_probe_set_body(probe, text.data, text.size, &error) == COP_OK;
    buffer_free(&text);
    return ok ? EXIT_DONE : report_error(NULL, &error);
}

enum exit_status check_standard_input(const struct arguments *arguments, size_t readers) {
    static const char *const inputs[] = {"body", "rows", "lds-fill", "extra", "in"};
    readers += arguments->operand_count && is_standard_stream(arguments->operands[0]);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        readers += argument_is_stream(arguments, inputs[i]);
    if (readers > 1)
        return usage_error(arguments, "standard input can be read only once\nname a file for all "
                                      "but one of the inputs");
    return EXIT_DONE;
}

enum exit_status load_probe(const struct arguments *arguments, cop_probe *probe) {
    enum exit_status status = check_standard_input(arguments, 0);
    status = status ? status : load_settings(arguments, probe);
    status = status ? status : load_body(arguments, probe);
    return status ? status : load_rows(arguments, probe);
}

struct source body_source(const struct arguments *arguments, const cop_probe *probe) {
    const char *const path = argument(arguments, "body");
    const char *const name = path ? input_name(path) : has_body(arguments) ? "<insn>" : "<body>";
    return (struct source){name, text_of(cop_probe_body(probe)), false};
}

enum exit_status report_probe_error(const struct source *body, const cop_message *error) {
    return report_error(error->line ? body : NULL, error);
}
