/* The inside of a record. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "probe/default_lds.h"

#include <cop/record.h>

/* A probe with inputs, outputs or extra input has the later schema, which older readers refuse. */
enum { RECORD_SCHEMA = 1, WIDE_RECORD_SCHEMA = 2, ALL_BYTES_UNDEFINED = 0xf };

/* As cop_values, but owned. */
struct values {
    struct buffer words;     /* of uint32_t */
    struct buffer undefined; /* of uint8_t */
};

enum record_text {
    TEXT_ID,
    TEXT_BACKEND,
    TEXT_EVIDENCE,
    TEXT_DEVICE,
    TEXT_RUNTIME,
    TEXT_GFX_OVERRIDE,
    TEXT_EXTRA_DIGEST, /* of input that hw-oracle had beyond the rows, and that its report lacks */
    TEXT_FITTED,       /* the instruction that a sweep made the body for */
    TEXT_COUNT
};
extern const char *const record_text_keys[TEXT_COUNT];

struct cop_record {
    cop_probe probe;
    struct buffer texts[TEXT_COUNT];
    struct buffer more; /* further members as JSON, each after a comma, such as a sweep's "vars" */
    cop_message error;  /* whose status is COP_OK unless there is one */
    bool has_out;       /* a test case may expect neither values nor an error */
    bool is_unwritten;  /* the body that ran writes none of the result's registers */
    uint32_t columns;
    struct values out;
    struct values about; /* empty, or of the shape of `out` */
    struct values lds;
    struct messages warnings;
    struct messages notes;
    struct buffer json; /* for cop_record_format */
};

void record_init(cop_record *record);
void record_release(cop_record *record);

/* Forgets all but the probe, and keeps the memory. */
void record_clear_result(cop_record *record);

/* Makes room for `count` uninitialised values; false without memory. */
bool values_resize(struct values *values, size_t count);

/* A setting's value, or its default where the record leaves it out or its target lacks it. */
static inline int32_t record_setting(const cop_record *record, enum setting setting) {
    const int32_t value = record->probe.settings.value[setting];
    if (setting == SETTING_WAVE)
        return (int32_t)probe_wave(&record->probe);
    if (setting == SETTING_LDS)
        return (int32_t)probe_lds(&record->probe);
    return value == UNSET ? setting_infos[setting].fallback : value;
}

struct result_value {
    uint32_t word;
    uint8_t undefined;   /* a bit for each byte */
    bool is_approximate; /* the model gave only an approximation, which is the word */
};

/* A value of `out`, or the one of `about` that stands in for it. */
static inline struct result_value record_value(const cop_record *record, size_t index) {
    const bool is_approximate = index < record->about.undefined.size &&
                                !((const uint8_t *)record->about.undefined.data)[index];
    const struct values *const values = is_approximate ? &record->about : &record->out;
    return (struct result_value){((const uint32_t *)values->words.data)[index],
                                 ((const uint8_t *)values->undefined.data)[index], is_approximate};
}

/* What the record asks about: its body or, since that has each target's own waits, the instruction
 * that it was made for. */
static inline struct text record_subject(const cop_record *record) {
    const struct buffer *const fitted = &record->texts[TEXT_FITTED];
    return fitted->size ? (struct text){fitted->data, fitted->size} : probe_body(&record->probe);
}

static inline bool has_refused_target(const cop_probe *probe) {
    return strcmp(buffer_text(&probe->refused), "target") == 0;
}

/* "refused", "unsupported", "fault" or "timeout". */
const char *error_kind(cop_status status);

#endif
