#include "probe/grid.h"

#include "base/input_limits.h"

/* So that every workgroup's input is as well aligned as a row of the largest size. */
enum { EXTRA_ALIGNMENT = 256 };

/* The most rows that a workgroup takes when the probe does not say. */
static uint32_t grid_default_group(const struct program *program, unsigned wave) {
    return MIN(default_group(wave), program->max_group & ~(wave - 1));
}

static const char *group_limiter(const struct program *program) {
    const struct descriptor descriptor = program_descriptor(program);
    return program->max_group < descriptor_max_group(program->target.target, &descriptor)
               ? "by .max_flat_workgroup_size in its metadata"
               : "with its registers";
}

bool grid_plan(struct grid *grid, const struct program *program, const cop_probe *probe,
               cop_message *error) {
    const unsigned wave = probe_wave(probe);
    const uint32_t asked = probe->options[OPTION_GROUP];
    const uint32_t most = program->max_group & ~(wave - 1);
    if (!most)
        return refuse(error,
                      "the kernel allows %u lanes in a workgroup, which is less than a wave\nbuild "
                      "it for at least %u",
                      program->max_group, wave);
    if (asked > most)
        return refuse(error,
                      "a workgroup of %u lanes does not fit: %s, this kernel allows %u on %s\nuse "
                      "--group %u or less",
                      asked, group_limiter(program), most, program->target.target->name, most);
    grid->rows = (uint32_t)cop_probe_row_count(probe);
    grid->group_rows = MIN(grid->rows, asked ? asked : grid_default_group(program, wave));
    grid->groups = divide_up(grid->rows, grid->group_rows);
    grid->lanes = (grid->group_rows + wave - 1) & ~(wave - 1);
    grid->last_lanes =
        (grid->rows - (grid->groups - 1) * grid->group_rows + wave - 1) & ~(wave - 1);
    /* The kernel finds a workgroup's rows only where nothing follows them. */
    grid->joined = program->is_cop_probe && !probe->extra_input.size
                       ? grid->groups - (grid->last_lanes != grid->lanes)
                       : 1;
    grid->input_stride = program->input_prefix + (size_t)program->input_row * grid->lanes +
                         round_up((uint32_t)probe->extra_input.size, EXTRA_ALIGNMENT);
    grid->output_stride = program->output_prefix + (size_t)program->output_row * grid->lanes;
    grid->input_size = grid->groups * grid->input_stride;
    grid->output_size = grid->groups * grid->output_stride;
    return MAX(grid->input_size, grid->output_size) <= LIMIT_RUN_BUFFER ||
           refuse(error,
                  "%u workgroups need buffers beyond the limit of %zu MiB\nuse fewer rows, a "
                  "larger --group or less LDS",
                  grid->groups, LIMIT_RUN_BUFFER / MIB);
}

bool grid_next_dispatch(const struct grid *grid, struct dispatch *dispatch) {
    const uint32_t first = dispatch->first_group + dispatch->groups;
    *dispatch = (struct dispatch){first, first == 0 ? grid->joined : 1,
                                  first == grid->groups - 1 ? grid->last_lanes : grid->lanes,
                                  first * grid->input_stride, first * grid->output_stride};
    return first < grid->groups;
}

bool grid_takes_rows_as_they_are(const struct grid *grid, const struct program *program) {
    return grid->input_stride == (size_t)grid->group_rows * program->input_row &&
           grid->rows == (grid->groups - 1) * grid->group_rows + grid->last_lanes;
}

void grid_pack_input(const struct grid *grid, const struct program *program, const cop_probe *probe,
                     uint8_t *input) {
    const uint8_t *const rows = (const uint8_t *)probe_rows(probe);
    const size_t row = program->input_row;
    for (size_t first = 0; first < grid->rows; first += grid->group_rows) {
        const size_t count = MIN(grid->group_rows, grid->rows - first);
        const size_t lanes = first + count == grid->rows ? grid->last_lanes : grid->lanes;
        uint8_t *const own_rows = input + program->input_prefix;
        memset(input, 0, program->input_prefix);
        if (program->input_prefix && probe->fill_bytes.size)
            memcpy(input, probe->fill_bytes.data, probe->fill_bytes.size);
        memcpy(own_rows, rows + first * row, count * row);
        memset(own_rows + count * row, 0, grid->input_stride - program->input_prefix - count * row);
        if (probe->extra_input.size)
            memcpy(own_rows + lanes * row, probe->extra_input.data, probe->extra_input.size);
        input += grid->input_stride;
    }
}
