/* The inside of a probe. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "object/settings.h"
#include "probe/convention.h"

#include <cop/probe.h>

/* Objects store these numbers. */
enum fill { FILL_NONE, FILL_ZERO, FILL_INDEX8, FILL_INDEX16, FILL_INDEX32, FILL_BYTES };
extern const char *const fill_names[FILL_BYTES];

/* Settings that are cop's own, and not the descriptor's. 0 means not given. */
enum extra { EXTRA_DUMP, EXTRA_VGPRS, EXTRA_GROUP, EXTRA_OUTS, EXTRA_STRICT, EXTRA_COUNT };

struct cop_probe {
    struct target_id target; /* whose target is NULL if none is given */
    struct settings settings;
    uint32_t extras[EXTRA_COUNT];
    enum fill fill;
    uint32_t
        row_headings; /* the lines that cop_probe_parse_rows last skipped as titles or headers */
    struct buffer fill_bytes;
    struct buffer body;
    struct buffer rows;    /* of uint32_t, ROW_VALUES to a row; empty for the default rows */
    struct buffer refused; /* see probe_keep_refused: a name, a NUL and a value */
};

void probe_init(cop_probe *probe);
void probe_release(cop_probe *probe);

/* Back to the state after probe_init, but keeps the memory. */
void probe_clear(cop_probe *probe);
bool probe_copy(cop_probe *to, const cop_probe *from, cop_message *error);

/* Keeps a setting that cop_probe_set refused, so that patching refuses it again and the record can
 * show it. A sweep and a test case both need that. */
void probe_keep_refused(cop_probe *probe, const char *name, const char *value);

/* Refuses a probe that has no target, or a setting that its target cannot have. */
bool probe_check(const cop_probe *probe, cop_message *error);

static inline unsigned probe_wave(const cop_probe *probe) {
    const int32_t wave = probe->settings.value[SETTING_WAVE];
    if (wave != UNSET)
        return (unsigned)wave;
    return probe->target.target ? target_default_wave(probe->target.target) : 32;
}

static inline struct text probe_body(const cop_probe *probe) {
    return (struct text){buffer_text(&probe->body), probe->body.size};
}

/* The values of all the rows, given or default; cop_probe_row_count says how many rows. */
const uint32_t *probe_rows(const cop_probe *probe);

#endif
