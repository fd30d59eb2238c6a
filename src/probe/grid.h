/* How a probe's rows are shared among workgroups, and laid out in the kernel's two buffers. Each
 * workgroup has a prefix (see struct program), then a row for each lane, and then any extra input.
 */
#ifndef PROBE_GRID_H
#define PROBE_GRID_H

#include "probe/program.h"

struct grid {
    uint32_t rows;
    uint32_t group_rows; /* in each workgroup but the last */
    uint32_t groups;
    uint32_t lanes;      /* group_rows, padded to whole waves */
    uint32_t last_lanes; /* of the last workgroup */
    uint32_t joined;     /* the leading workgroups that one dispatch can cover */
    size_t input_stride;
    size_t output_stride;
    size_t input_size;
    size_t output_size;
};

/* One launch: its size, and where its two arguments point within the buffers. */
struct dispatch {
    uint32_t first_group;
    uint32_t groups;
    uint32_t lanes;
    size_t input_at;
    size_t output_at;
};

/* Refuses a workgroup that the registers do not allow, and buffers past the limit. */
bool grid_plan(struct grid *grid, const struct program *program, const cop_probe *probe,
               cop_message *error);

/* Steps to the next launch; start with all zeros. False after the last. */
bool grid_next_dispatch(const struct grid *grid, struct dispatch *dispatch);

/* Writes all of the input buffer. */
void grid_pack_input(const struct grid *grid, const struct program *program, const cop_probe *probe,
                     uint8_t *input);

/* Where a row's results lie in the output buffer. */
static inline size_t grid_result_at(const struct grid *grid, const struct program *program,
                                    size_t row) {
    return row / grid->group_rows * grid->output_stride + program->output_prefix +
           row % grid->group_rows * program->output_row;
}

/* Whether the input is the rows and nothing else: no prefix, padding or extra bytes. */
bool grid_takes_rows_as_they_are(const struct grid *grid, const struct program *program);

#endif
