/* The inside of a probe. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "object/settings.h"
#include "probe/convention.h"
#include "probe/registers.h"

#include <cop/probe.h>

/* Objects store these numbers. */
enum fill { FILL_NONE, FILL_ZERO, FILL_INDEX8, FILL_INDEX16, FILL_INDEX32, FILL_BYTES };
extern const char *const fill_names[FILL_BYTES];

/* Settings that are cop's own, and not the descriptor's. 0 means not given.
 * Add new ones at the end, since the order matters. probe_fingerprint hashes them by their numbers,
 * and patching a probe again (inspect/own_probe.c) takes only those before OPTION_STRICT. */
enum probe_option {
    OPTION_DUMP,
    OPTION_VGPRS,
    OPTION_GROUP,
    OPTION_OUTS,
    OPTION_STRICT,
    OPTION_COARSE,
    OPTION_EDGE_ROWS,
    OPTION_COUNT
};

struct cop_probe {
    struct target_id target; /* whose target is NULL if none is given */
    struct settings settings;
    uint32_t options[OPTION_COUNT];
    enum fill fill;
    struct register_list inputs; /* set it with probe_set_inputs, which fits the rows to it */
    struct register_list outputs;
    uint32_t row_width; /* a value for each input */
    struct buffer fill_bytes;
    struct buffer body;
    struct buffer rows;         /* of uint32_t, `row_width` to a row; empty for the default rows */
    struct buffer default_rows; /* only for another width than ROW_VALUES */
    struct buffer extra_input;  /* which follows each workgroup's rows */
    struct buffer refused;      /* see probe_keep_refused: a name, a NUL and a value */

    /* Of the text that cop_probe_parse_rows last read. */
    uint32_t row_headings; /* the lines that it skipped as titles or headers */
    struct messages row_warnings;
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

/* Whether it names its own inputs or outputs, and so needs a kernel of its own around the body. */
static inline bool probe_is_wide(const cop_probe *probe) {
    return probe->inputs.count || probe->outputs.count;
}

/* The registers of a row and of a result, given or default. */
struct columns probe_inputs(const cop_probe *probe);
struct columns probe_outputs(const cop_probe *probe);

/* Leaves the hash as it is for the default registers, whether or not they are given. */
uint64_t probe_hash_registers(const cop_probe *probe, uint64_t hash);

/* Hashes all but the body into `context`. Files of results store what this gives, so a change to it
 * keeps older ones from being resumed. */
uint64_t probe_fingerprint(const cop_probe *probe, uint64_t context);

/* An empty list stands for the default. Refuses one that is too short for the rows. */
bool probe_set_inputs(cop_probe *probe, const struct register_list *inputs, cop_message *error);

static inline size_t probe_row_bytes(const cop_probe *probe) {
    return sizeof(uint32_t) * probe->row_width;
}

/* The rows in the first workgroup, unless the kernel's registers allow fewer. */
uint32_t probe_group_rows(const cop_probe *probe);

/* The lanes of a workgroup, with its padding, unless the kernel's registers allow fewer. Without
 * rows it is as large as "group" says, since a patched object gets its rows later. */
uint32_t probe_group_lanes(const cop_probe *probe);

bool refuse_row_count(cop_message *error);

/* The values of all the rows, given or default; cop_probe_row_count says how many rows. */
const uint32_t *probe_rows(const cop_probe *probe);

#endif
