#include "probe/column_types.h"

struct column_types probe_column_types(const cop_probe *probe) {
    const bool has_f32 = strcasestr(cop_probe_body(probe), "_f32");
    struct column_types types;
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        types.inputs[i] = types.outputs[i] = (struct column_type){32, 0, has_f32, FLOAT_F32};
    return types;
}
