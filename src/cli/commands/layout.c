#include "base/file.h"
#include "cli/options/access_options.h"
#include "cli/options/matrix_options.h"
#include "cli/options/wave_options.h"
#include "cli/output/layout_report.h"
#include "cli/output/report.h"

enum layout_format { AS_TABLE, AS_FORMULA, AS_JSON };

static enum exit_status select_operands(const struct arguments *arguments,
                                        struct layout_report *report, enum matrix_operand *chosen) {
    static const char *const names[] = {"a", "b", "c", "d", "index", "scale_a", "scale_b", NULL};
    const bool is_given = argument(arguments, "operand");
    size_t index;
    if (!argument_choice(arguments, "operand", names, &index))
        return EXIT_BAD_INPUT;
    *chosen = (enum matrix_operand)index;
    if (!matrix_has(&report->matrix, *chosen))
        return usage_error(arguments, "%s has no %s\nuse --operand A, B, C or D",
                           report->matrix.name, names[index]);
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++)
        if (is_given ? operand == *chosen : matrix_has(&report->matrix, operand))
            report->selection.operands |= 1U << operand;
    return EXIT_DONE;
}

/* Reads a number below `limit`, or ANY if the option is not given. */
static bool select_below(const struct arguments *arguments, const char *name, unsigned limit,
                         int *selected) {
    uint64_t value = 0;
    const bool ok = argument_number(arguments, name, 0, limit - 1, &value);
    *selected = argument(arguments, name) ? (int)value : ANY;
    return ok;
}

static bool select_elements(const struct arguments *arguments, struct layout_report *report) {
    struct selection *const selection = &report->selection;
    unsigned sizes[AXES] = {0};
    unsigned registers = 0;
    for (enum matrix_operand operand = 0; operand < MATRIX_OPERANDS; operand++) {
        const struct placement_rule *const rule = &report->matrix.rules[operand];
        if (!layout_shows(report, operand))
            continue;
        registers = MAX(registers, placement_registers(rule));
        for (enum axis axis = 0; axis < AXES; axis++)
            sizes[axis] = MAX(sizes[axis], rule->sizes[axis]);
    }
    for (enum axis axis = 0; axis < AXES; axis++)
        if (!select_below(arguments, axis_name(axis), sizes[axis], &selection->at[axis]))
            return false;
    return select_below(arguments, "lane", report->matrix.isa.wave, &selection->lane) &&
           select_below(arguments, "register", registers, &selection->vector);
}

/* The first of these options that is given, or NULL. */
static const char *first_given(const struct arguments *arguments,
                               const struct option_group *group) {
    for (const struct option_doc *option = group->options; option->name; option++)
        if (argument_peek(arguments, option->name))
            return option->name;
    return NULL;
}

static enum exit_status print_transfer(const struct arguments *arguments,
                                       struct transfer_report *report, bool json) {
    const struct transfer *const transfer = &report->transfer;
    struct tile *const tile = &report->costs.tile;
    struct buffer tables = {0};
    struct basis basis = {0};
    cop_message error;
    *tile = (struct tile){report->accesses.items, .pitch = transfer->shape.pitch};
    enum exit_status status = load_phase_tables(arguments, &tables, &tile->from);
    if (!status && access_choose_basis(&transfer->access, tile->from, &basis, &error))
        tile->count = transfer->count;
    else if (!status && (argument(arguments, "suggest") || argument(arguments, "phases")))
        status = report_error(NULL, &error);
    if (!status && !transfer_list_accesses(transfer, basis, &report->accesses, &error))
        status = report_error(NULL, &error);
    for (unsigned i = 0; i < transfer->count; i++)
        report->costs.addresses[i] = report->accesses.formulas[i];
    if (!status && argument(arguments, "suggest"))
        tile_report_suggest(&report->costs);
    if (!status)
        status = json ? transfer_print_json(report) : transfer_print(report);
    buffer_free(&tables);
    return status;
}

static enum exit_status examine_tile(const struct arguments *arguments,
                                     const struct layout_report *layout,
                                     enum matrix_operand operand, bool json) {
    static const char *const orders[] = {"row", "column", "col", NULL};
    struct transfer_report report = {layout, operand};
    uint64_t pitch = 0;
    size_t order;
    cop_message error;
    if (!argument(arguments, "operand"))
        return usage_error(arguments, "a tile holds one operand\nadd --operand A, B, C or D");
    if (!argument_choice(arguments, "major", orders, &order) ||
        !argument_number(arguments, "pitch", 1, LIMIT_PITCH, &pitch))
        return EXIT_BAD_INPUT;
    if (!transfer_plan(&report.transfer, &layout->matrix, operand,
                       (struct tile_shape){order > 0, (uint32_t)pitch}, &error))
        return report_error(NULL, &error);
    return print_transfer(arguments, &report, json);
}

static const struct option_group operand_options = {
    "Operand", (const struct option_doc[]){
                   {"operand", "NAME", "A, B, C, D, index, scale_a or scale_b (all)"}, {0}}};

static const struct option_group element_options = {
    "Only some elements",
    (const struct option_doc[]){{"row", "N", "of the matrix, from 0"},
                                {"column", "N", "likewise"},
                                {"block", "N", "where the instruction has several"},
                                {"register", "N", "counted from the operand's first"},
                                {"lane", "N", "of the wave"},
                                {0}}};

static const struct option_group tile_options = {
    "A tile in LDS", (const struct option_doc[]){
                         {"major", "ORDER", "row (the default) or column: which is contiguous"},
                         {"pitch", "BYTES", "from one row or column to the next (packed)"},
                         {"suggest", NULL, "search row paddings and XOR swizzles"},
                         {"phases", "FILE", "predict from these tables, not the published ones"},
                         {0}}};

static const struct option_group output_options = {
    "Output", (const struct option_doc[]){
                  {"format", "FORMAT", "table (the default), formula or json"},
                  {"view", "VIEW", "matrix (the default) or lanes: what the grid shows"},
                  {"svg", "FILE", "also draw the grid as a picture"},
                  {0}}};

/* Options are read only where they have an effect, so that the others get a warning. */
static enum exit_status show_grid(const struct arguments *arguments, struct layout_report *report,
                                  const char *svg) {
    size_t view;
    if (!argument_choice(arguments, "view", (const char *const[]){"matrix", "lanes", NULL}, &view))
        return EXIT_BAD_INPUT;
    report->by_lane = view;
    return svg ? layout_save_picture(report, svg) : layout_print_table(report);
}

static enum exit_status print_answer(const struct arguments *arguments,
                                     struct layout_report *report, enum matrix_operand operand) {
    const char *const of_tile = first_given(arguments, &tile_options);
    const char *const of_elements = first_given(arguments, &element_options);
    size_t format;
    if (of_tile && of_elements)
        return usage_error(arguments, "--%s does not go with --%s\nleave one of them out", of_tile,
                           of_elements);
    if (!argument_choice(arguments, "format",
                         (const char *const[]){"table", "formula", "json", NULL}, &format))
        return EXIT_BAD_INPUT;
    if (format == AS_FORMULA && !of_tile)
        return layout_print_formulas(report);
    if (!select_elements(arguments, report))
        return EXIT_BAD_INPUT;
    if (of_tile)
        return examine_tile(arguments, report, operand, format == AS_JSON);
    if (format == AS_JSON)
        return layout_print_json(report);
    return of_elements ? layout_print_entries(report) : show_grid(arguments, report, NULL);
}

static enum exit_status run(const struct arguments *arguments) {
    const char *const svg = argument(arguments, "svg");
    struct layout_report report = {0};
    enum matrix_operand operand = MATRIX_A;
    enum exit_status status = load_matrix(arguments, &report.matrix);
    status = status ? status : select_operands(arguments, &report, &operand);
    if (!status && !(svg && is_standard_stream(svg)))
        status = print_answer(arguments, &report, operand);
    return status || !svg ? status : show_grid(arguments, &report, svg);
}

const struct command layout_command = {
    .name = "layout",
    .summary = "show where the elements of an MFMA or WMMA lie, and their loads",
    .usage = "layout --target GPU [--wave SIZE] INSTRUCTION [OPTION]...\n"
             "layout --target GPU INSTRUCTION --operand NAME --pitch BYTES",
    .description =
        "Shows the lane, the register and the bits of each element of an MFMA, SMFMAC,\n"
        "WMMA or SWMMAC. INSTRUCTION is a mnemonic, or a whole instruction with its\n"
        "modifiers.\n"
        "\n"
        "Given a tile in LDS, it shows the DS instructions that load an operand or store\n"
        "D, each lane's address, and their bank conflicts.",
    .groups = {&wave_options, &operand_options, &element_options, &modifier_options, &tile_options,
               &output_options},
    .examples = "cop layout --target gfx942 v_mfma_f32_16x16x16_f16 --format formula\n"
                "cop layout --target gfx1201 v_wmma_f32_16x16x16_f16 --operand D --lane 17\n"
                "cop layout --target gfx950 v_mfma_f32_16x16x32_f16 --operand B --pitch 128",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
