/* A probe's rows, which have a value for each of its inputs. */
#include "base/input_limits.h"
#include "probe/probe.h"

enum { DEFAULT_ROWS = 64 };

#define DEFAULT_VALUE(lane, column)                                                                \
    (0xa0000000 + ((column) % 4U << 28) + ((column) / 4U << 16) + (lane))

const uint32_t *probe_rows(const cop_probe *probe) {
#define ROW(lane)                                                                                  \
    DEFAULT_VALUE(lane, 0), DEFAULT_VALUE(lane, 1), DEFAULT_VALUE(lane, 2), DEFAULT_VALUE(lane, 3)
#define ROWS4(lane) ROW(lane), ROW((lane) + 1), ROW((lane) + 2), ROW((lane) + 3)
#define ROWS16(lane) ROWS4(lane), ROWS4((lane) + 4), ROWS4((lane) + 8), ROWS4((lane) + 12)
    static const uint32_t defaults[] = {ROWS16(0), ROWS16(16), ROWS16(32), ROWS16(48)};
    if (probe->rows.size)
        return probe->rows.data;
    return probe->row_width == ROW_VALUES ? defaults : probe->default_rows.data;
}

size_t cop_probe_row_count(const cop_probe *probe) {
    return probe->rows.size ? probe->rows.size / probe_row_bytes(probe) : probe_wave(probe);
}

const uint32_t *cop_probe_rows(const cop_probe *probe, size_t *width) {
    *width = probe->row_width;
    return probe_rows(probe);
}

void cop_probe_row(const cop_probe *probe, size_t row, uint32_t values[4]) {
    memset(values, 0, ROW_BYTES);
    if (row < cop_probe_row_count(probe))
        memcpy(values, probe_rows(probe) + probe->row_width * row,
               MIN(probe_row_bytes(probe), ROW_BYTES));
}

bool refuse_row_count(cop_message *error) {
    return refuse(error, "more rows than the limit of %d\nsplit them over several runs",
                  LIMIT_ROWS);
}

/* Rows that are too short get zeros. Only zeros may be cut off those that are too long. */
static bool copy_rows(struct buffer *to, size_t to_width, const uint32_t *values, size_t count,
                      size_t width, cop_message *error) {
    for (size_t row = 0; width > to_width && row < count; row++)
        for (size_t column = to_width; column < width; column++)
            if (values[row * width + column])
                return refuse(error,
                              "row %zu has %zu values, but the probe has inputs for %zu\nname more "
                              "registers with --inputs",
                              row, column + 1, to_width);
    if (width == to_width)
        return buffer_assign(to, values, count * width * sizeof *values) || out_of_memory(error);
    uint32_t *const rows = buffer_resize(to, count * to_width * sizeof *rows);
    if (!rows)
        return out_of_memory(error);
    memset(rows, 0, to->size);
    for (size_t row = 0; width && row < count; row++)
        memcpy(rows + row * to_width, values + row * width, MIN(width, to_width) * sizeof *rows);
    return true;
}

cop_status cop_probe_set_wide_rows(cop_probe *probe, const uint32_t *values, size_t count,
                                   size_t width, cop_message *error) {
    return status_of((count <= LIMIT_ROWS || refuse_row_count(error)) &&
                         copy_rows(&probe->rows, probe->row_width, values, count, width, error),
                     error);
}

cop_status cop_probe_set_rows(cop_probe *probe, const uint32_t *values, size_t count,
                              cop_message *error) {
    return cop_probe_set_wide_rows(probe, values, count, ROW_VALUES, error);
}

static bool make_default_rows(struct buffer *rows, uint32_t width) {
    for (uint32_t lane = 0; width != ROW_VALUES && lane < DEFAULT_ROWS; lane++)
        for (uint32_t column = 0; column < width; column++)
            buffer_append(rows, &(uint32_t){DEFAULT_VALUE(lane, column)}, sizeof(uint32_t));
    return !rows->failed;
}

bool probe_set_inputs(cop_probe *probe, const struct register_list *inputs, cop_message *error) {
    const uint32_t width = inputs->count ? register_list_columns(inputs, 32).count : ROW_VALUES;
    struct buffer rows = {0};
    struct buffer defaults = {0};
    bool ok = true;
    if (width != probe->row_width) {
        ok = copy_rows(&rows, width, probe->rows.data, probe->rows.size / probe_row_bytes(probe),
                       probe->row_width, error) &&
             (make_default_rows(&defaults, width) || out_of_memory(error));
        if (ok) {
            buffer_swap(&rows, &probe->rows);
            buffer_swap(&defaults, &probe->default_rows);
        }
    }
    if (ok) {
        probe->inputs = *inputs;
        probe->row_width = width;
    }
    buffer_free(&rows);
    buffer_free(&defaults);
    return ok;
}
