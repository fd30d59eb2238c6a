#include "probe/probe.h"

#include "base/input_limits.h"
#include "object/descriptor.h"

#include <stdlib.h>

const char *const fill_names[FILL_BYTES] = {"none", "zero", "index8", "index16", "index32"};

static const struct {
    const char *name;
    uint32_t least, most;
} extras[EXTRA_COUNT] = {
    [EXTRA_DUMP] = {"lds-dump", 0, 1},
    [EXTRA_VGPRS] = {"vgprs", 1, 256},
    [EXTRA_GROUP] = {"group", 1, MAX_GROUP_LANES},
    [EXTRA_OUTS] = {"outs", 1, RESULTS},
    [EXTRA_STRICT] = {"strict", 0, 1},
};

void probe_init(cop_probe *probe) {
    *probe = (cop_probe){.settings = settings_unset()};
}

void probe_release(cop_probe *probe) {
    buffer_free(&probe->fill_bytes);
    buffer_free(&probe->body);
    buffer_free(&probe->rows);
    buffer_free(&probe->refused);
}

void probe_clear(cop_probe *probe) {
    cop_probe empty;
    cop_message unused;
    probe_init(&empty);
    probe_copy(probe, &empty, &unused);
}

bool probe_copy(cop_probe *to, const cop_probe *from, cop_message *error) {
    if (to == from)
        return true;
    to->target = from->target;
    to->settings = from->settings;
    memcpy(to->extras, from->extras, sizeof to->extras);
    to->fill = from->fill;
    return (buffer_assign(&to->fill_bytes, from->fill_bytes.data, from->fill_bytes.size) &&
            buffer_assign(&to->body, from->body.data, from->body.size) &&
            buffer_assign(&to->rows, from->rows.data, from->rows.size) &&
            buffer_assign(&to->refused, from->refused.data, from->refused.size) &&
            !from->refused.failed) ||
           out_of_memory(error);
}

cop_probe *cop_probe_new(void) {
    cop_probe *const probe = malloc(sizeof *probe);
    if (probe)
        probe_init(probe);
    return probe;
}

void cop_probe_free(cop_probe *probe) {
    if (probe)
        probe_release(probe);
    free(probe);
}

static bool is_named(const char *given, const char *name) {
    for (; *name; given++, name++)
        if ((*given == '_' ? '-' : to_lower(*given)) != *name)
            return false;
    return !*given;
}

static bool set_extra(cop_probe *probe, enum extra extra, const char *value, cop_message *error) {
    uint64_t number = 0;
    if (value && (!text_to_unsigned(text_trim(text_of(value)), &number) ||
                  number < extras[extra].least || number > extras[extra].most))
        return refuse(error, "%s cannot be '%.64s'\nuse a number from %u to %u", extras[extra].name,
                      value, extras[extra].least, extras[extra].most);
    probe->extras[extra] = (uint32_t)number;
    return true;
}

static bool set_fill_pattern(cop_probe *probe, const char *value, cop_message *error) {
    for (enum fill fill = FILL_NONE; fill < FILL_BYTES; fill++) {
        if (!value || text_is(text_of(value), fill_names[fill])) {
            probe->fill = fill;
            buffer_clear(&probe->fill_bytes);
            return true;
        }
    }
    return refuse(error, "lds-fill has no pattern '%.64s'\nuse zero, index8, index16 or index32",
                  value);
}

static bool set(cop_probe *probe, const char *name, const char *value, cop_message *error) {
    if (is_named(name, "target")) {
        if (!value)
            probe->target = (struct target_id){0};
        return !value || target_id_parse(value, &probe->target, error);
    }
    if (is_named(name, "lds-fill"))
        return set_fill_pattern(probe, value, error);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!is_named(name, setting_infos[setting].option))
            continue;
        if (!value)
            probe->settings.value[setting] = UNSET;
        return !value || setting_parse(setting, value, &probe->settings.value[setting], error);
    }
    for (enum extra extra = 0; extra < EXTRA_COUNT; extra++)
        if (is_named(name, extras[extra].name))
            return set_extra(probe, extra, value, error);
    return refuse(error, "unknown setting '%.64s'\ncop/probe.h lists the settings", name);
}

cop_status cop_probe_set(cop_probe *probe, const char *name, const char *value,
                         cop_message *error) {
    return status_of(set(probe, name, value, error), error);
}

int32_t cop_probe_get(const cop_probe *probe, const char *name) {
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (is_named(name, setting_infos[setting].option))
            return probe->settings.value[setting];
    for (enum extra extra = 0; extra < EXTRA_COUNT; extra++)
        if (is_named(name, extras[extra].name) && probe->extras[extra])
            return (int32_t)probe->extras[extra];
    return UNSET;
}

static cop_status assign(struct buffer *buffer, const void *bytes, size_t size,
                         cop_message *error) {
    return status_of(buffer_assign(buffer, bytes, size) || out_of_memory(error), error);
}

cop_status cop_probe_set_body(cop_probe *probe, const char *text, size_t length,
                              cop_message *error) {
    if (length > LIMIT_BODY)
        return status_of(refuse(error, "the body is longer than the limit of %zu MiB\nshorten it",
                                LIMIT_BODY / MIB),
                         error);
    return assign(&probe->body, text, length, error);
}

cop_status cop_probe_set_rows(cop_probe *probe, const uint32_t *values, size_t count,
                              cop_message *error) {
    if (count > LIMIT_ROWS)
        return status_of(refuse(error,
                                "more rows than the limit of %d\nsplit them over several runs",
                                LIMIT_ROWS),
                         error);
    return assign(&probe->rows, values, count * ROW_BYTES, error);
}

cop_status cop_probe_set_fill(cop_probe *probe, const void *bytes, size_t size,
                              cop_message *error) {
    probe->fill = size ? FILL_BYTES : FILL_ZERO;
    return assign(&probe->fill_bytes, bytes, size, error);
}

const char *cop_probe_body(const cop_probe *probe) {
    return buffer_text(&probe->body);
}

const char *cop_probe_target(const cop_probe *probe) {
    return probe->target.target ? probe->target.target->name : NULL;
}

size_t cop_probe_row_count(const cop_probe *probe) {
    return probe->rows.size ? probe->rows.size / ROW_BYTES : probe_wave(probe);
}

const uint32_t *probe_rows(const cop_probe *probe) {
#define ROW(lane) 0xa0000000 + (lane), 0xb0000000 + (lane), 0xc0000000 + (lane), 0xd0000000 + (lane)
#define ROWS4(lane) ROW(lane), ROW((lane) + 1), ROW((lane) + 2), ROW((lane) + 3)
#define ROWS16(lane) ROWS4(lane), ROWS4((lane) + 4), ROWS4((lane) + 8), ROWS4((lane) + 12)
    static const uint32_t defaults[] = {ROWS16(0), ROWS16(16), ROWS16(32), ROWS16(48)};
    return probe->rows.size ? probe->rows.data : defaults;
}

void cop_probe_row(const cop_probe *probe, size_t row, uint32_t values[4]) {
    memset(values, 0, ROW_BYTES);
    if (row < cop_probe_row_count(probe))
        memcpy(values, probe_rows(probe) + ROW_VALUES * row, ROW_BYTES);
}

void probe_keep_refused(cop_probe *probe, const char *name, const char *value) {
    if (probe->refused.size)
        return;
    buffer_append(&probe->refused, name, strlen(name) + 1);
    buffer_append(&probe->refused, value, strlen(value) + 1);
}

bool probe_check(const cop_probe *probe, cop_message *error) {
    if (probe->refused.failed)
        return out_of_memory(error);
    if (probe->refused.size) {
        const char *const name = probe->refused.data;
        cop_probe scratch;
        probe_init(&scratch);
        if (!set(&scratch, name, name + strlen(name) + 1, error))
            return false;
        return refuse(error, "%.64s could not be set to '%.64s'", name, name + strlen(name) + 1);
    }
    if (!probe->target.target)
        return refuse(error, "no target is given\nadd one such as --target gfx1100; 'cop targets' "
                             "lists them");
    return settings_check(probe->target.target, &probe->settings, error);
}
