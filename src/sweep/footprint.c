#include "sweep/footprint.h"

#include "model/model.h"

enum { OBJECT_BYTES = 24 * 1024 };

static size_t lds_bytes(const cop_probe *probe) {
    const int32_t lds = probe->settings.value[SETTING_LDS];
    const size_t usual = (size_t)setting_infos[SETTING_LDS].fallback;
    return MIN(lds == UNSET ? MAX(usual, (size_t)RESULT_BYTES * probe_group_rows(probe))
                            : (size_t)lds,
               MIB);
}

/* The kernel's two buffers. */
static size_t buffer_bytes(const cop_probe *probe) {
    const uint32_t rows = probe_group_rows(probe);
    const size_t prefixes = probe->options[OPTION_DUMP] + (probe->fill == FILL_BYTES);
    const size_t results = probe->outputs.count ? probe_outputs(probe).count : RESULTS;
    return divide_up((uint32_t)cop_probe_row_count(probe), rows) *
           (prefixes * lds_bytes(probe) + probe->extra_input.size +
            (size_t)round_up(rows, probe_wave(probe)) *
                (probe_row_bytes(probe) + sizeof(uint32_t) * results));
}

size_t batched_footprint(const cop_probe *probe) {
    const size_t copies = probe->options[OPTION_DUMP] ? 5 : 3; /* in halves; a dump is kept whole */
    return OBJECT_BYTES + probe->body.size + 2 * probe->fill_bytes.size +
           buffer_bytes(probe) * copies / 2;
}

size_t thread_footprint(const cop_probe *probe) {
    const size_t waves = divide_up(probe_group_rows(probe), probe_wave(probe));
    return MIB + 16 * lds_bytes(probe) + 16 * probe->body.size +
           model_footprint(lds_bytes(probe), waves) + 7 * buffer_bytes(probe);
}
