#include "probe/probe.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "object/descriptor.h"

#include <stdlib.h>

const char *const fill_names[FILL_BYTES] = {"none", "zero", "index8", "index16", "index32"};

static const struct {
    const char *name;
    uint32_t least, most;
} option_infos[OPTION_COUNT] = {
    [OPTION_DUMP] = {"lds-dump", 0, 1},
    [OPTION_VGPRS] = {"vgprs", 1, 256},
    [OPTION_GROUP] = {"group", 1, MAX_GROUP_LANES},
    [OPTION_OUTS] = {"outs", 1, RESULTS},
    [OPTION_STRICT] = {"strict", 0, 1},
    [OPTION_COARSE] = {"coarse", 0, 1},
    [OPTION_EDGE_ROWS] = {"edge-rows", 0, 1},
};

void probe_init(cop_probe *probe) {
    *probe = (cop_probe){.settings = settings_unset(), .row_width = ROW_VALUES};
}

void probe_release(cop_probe *probe) {
    buffer_free(&probe->fill_bytes);
    buffer_free(&probe->body);
    buffer_free(&probe->rows);
    buffer_free(&probe->default_rows);
    buffer_free(&probe->extra_input);
    buffer_free(&probe->refused);
    buffer_free(&probe->row_warnings.items);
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
    memcpy(to->options, from->options, sizeof to->options);
    to->fill = from->fill;
    to->inputs = from->inputs;
    to->outputs = from->outputs;
    if (buffer_copy(&to->default_rows, &from->default_rows) &&
        buffer_copy(&to->rows, &from->rows)) {
        to->row_width = from->row_width;
    } else { /* no rows, of the usual width, are always valid */
        to->rows.size = to->inputs.count = 0;
        to->row_width = ROW_VALUES;
        return out_of_memory(error);
    }
    return (buffer_copy(&to->fill_bytes, &from->fill_bytes) &&
            buffer_copy(&to->body, &from->body) &&
            buffer_copy(&to->extra_input, &from->extra_input) &&
            buffer_copy(&to->refused, &from->refused)) ||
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

static bool set_option(cop_probe *probe, enum probe_option option, const char *value,
                       cop_message *error) {
    uint64_t number = 0;
    if (value && (!text_to_unsigned(text_trim(text_of(value)), &number) ||
                  number < option_infos[option].least || number > option_infos[option].most))
        return refuse(error, "%s cannot be '%.64s'\nuse a number from %u to %u",
                      option_infos[option].name, value, option_infos[option].least,
                      option_infos[option].most);
    probe->options[option] = (uint32_t)number;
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

static bool set_registers(cop_probe *probe, bool is_input, const char *value, cop_message *error) {
    struct register_list list = {0};
    if (value && !register_list_parse(&list, text_of(value), is_input, error))
        return false;
    if (is_input)
        return probe_set_inputs(probe, &list, error);
    probe->outputs = list;
    return true;
}

static const char *nearer(struct text typed, const char *a, const char *b) {
    return text_distance(typed, b) < text_distance(typed, a) ? b : a;
}

static bool refuse_name(const char *name, cop_message *error) {
    static const char *const others[] = {"target", "lds-fill", "inputs", "outputs"};
    const struct text typed = text_of(name);
    const char *nearest = others[0];
    for (size_t i = 1; i < COUNT_OF(others); i++)
        nearest = nearer(typed, nearest, others[i]);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        nearest = nearer(typed, nearest, setting_infos[setting].option);
    for (enum probe_option option = 0; option < OPTION_COUNT; option++)
        nearest = nearer(typed, nearest, option_infos[option].name);
    if (text_distance(typed, nearest) <= 2)
        return refuse(error, "unknown setting '%.64s'\ndid you mean %s?", name, nearest);
    return refuse(error, "unknown setting '%.64s'\n'cop patch --help' lists the settings", name);
}

static bool set(cop_probe *probe, const char *name, const char *value, cop_message *error) {
    if (is_named(name, "target")) {
        if (!value)
            probe->target = (struct target_id){0};
        return !value || target_id_parse(value, &probe->target, error);
    }
    if (is_named(name, "lds-fill"))
        return set_fill_pattern(probe, value, error);
    if (is_named(name, "inputs") || is_named(name, "outputs"))
        return set_registers(probe, is_named(name, "inputs"), value, error);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!is_named(name, setting_infos[setting].option))
            continue;
        if (!value)
            probe->settings.value[setting] = UNSET;
        return !value || setting_parse(setting, value, &probe->settings.value[setting], error);
    }
    for (enum probe_option option = 0; option < OPTION_COUNT; option++)
        if (is_named(name, option_infos[option].name))
            return set_option(probe, option, value, error);
    return refuse_name(name, error);
}

cop_status cop_probe_set(cop_probe *probe, const char *name, const char *value,
                         cop_message *error) {
    return status_of(set(probe, name, value, error), error);
}

int32_t cop_probe_get(const cop_probe *probe, const char *name) {
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (is_named(name, setting_infos[setting].option))
            return probe->settings.value[setting];
    for (enum probe_option option = 0; option < OPTION_COUNT; option++)
        if (is_named(name, option_infos[option].name) && probe->options[option])
            return (int32_t)probe->options[option];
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

cop_status cop_probe_set_extra(cop_probe *probe, const void *bytes, size_t size,
                               cop_message *error) {
    if (size > LIMIT_EXTRA_INPUT)
        return status_of(refuse(error,
                                "the extra input is longer than the limit of %zu MiB\nshorten it",
                                LIMIT_EXTRA_INPUT / MIB),
                         error);
    return assign(&probe->extra_input, bytes, size, error);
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

struct columns probe_inputs(const cop_probe *probe) {
    static const struct register_list usual = {1, {{COLUMN_VGPR, FIRST_INPUT, ROW_VALUES}}};
    return register_list_columns(probe->inputs.count ? &probe->inputs : &usual, probe_wave(probe));
}

struct columns probe_outputs(const cop_probe *probe) {
    static const struct register_list usual = {1, {{COLUMN_VGPR, FIRST_RESULT, RESULTS}}};
    return register_list_columns(probe->outputs.count ? &probe->outputs : &usual,
                                 probe_wave(probe));
}

static uint64_t hash_columns(struct columns columns, unsigned usual_first, uint64_t hash) {
    bool is_usual = true;
    for (unsigned i = 0; i < columns.count; i++)
        is_usual &= columns_find(&columns, COLUMN_VGPR, usual_first + i) == (int)i;
    return is_usual ? hash
                    : hash_bytes(hash + usual_first, columns.items,
                                 columns.count * sizeof *columns.items);
}

uint64_t probe_hash_registers(const cop_probe *probe, uint64_t hash) {
    if (!probe_is_wide(probe))
        return hash;
    return hash_columns(probe_outputs(probe), FIRST_RESULT,
                        hash_columns(probe_inputs(probe), FIRST_INPUT, hash));
}

uint64_t probe_fingerprint(const cop_probe *probe, uint64_t context) {
    char target[TARGET_ID_SIZE] = "";
    struct settings settings = probe->settings;
    if (probe->target.target) {
        target_id_format(&probe->target, target);
        settings_complete(probe->target.target, &settings);
    }
    uint64_t hash = hash_bytes(context + probe->fill, target, strlen(target));
    hash = hash_bytes(hash, &settings, sizeof settings);
    hash = hash_bytes(hash, probe->options, OPTION_COARSE * sizeof *probe->options);
    hash = hash_bytes(hash, probe->fill_bytes.data, probe->fill_bytes.size);
    hash = hash_bytes(hash, probe->rows.data, probe->rows.size);
    /* The rest leaves the hash alone unless it is given, since older files lack it. */
    for (enum probe_option option = OPTION_COARSE; option < OPTION_COUNT; option++)
        hash = probe->options[option] ? hash_mix(hash + option) : hash;
    if (probe->extra_input.size)
        hash = hash_bytes(hash, probe->extra_input.data, probe->extra_input.size);
    return probe_hash_registers(probe, hash);
}

int cop_probe_output_name(const cop_probe *probe, size_t column, char name[16]) {
    const struct columns outputs = probe_outputs(probe);
    if (column < outputs.count)
        memcpy(name, column_name(outputs.items[column]).text, sizeof(struct column_name));
    return column < outputs.count;
}

uint32_t probe_group_rows(const cop_probe *probe) {
    const uint32_t group = probe->options[OPTION_GROUP];
    const uint32_t rows = (uint32_t)cop_probe_row_count(probe);
    return MIN(rows, group ? group : default_group(probe_wave(probe)));
}

uint32_t probe_group_lanes(const cop_probe *probe) {
    const uint32_t group = probe->options[OPTION_GROUP];
    return round_up(group && !probe->rows.size ? group : probe_group_rows(probe),
                    probe_wave(probe));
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
        const bool is_taken = set(&scratch, name, name + strlen(name) + 1, error);
        probe_release(&scratch);
        return is_taken &&
               refuse(error, "%.64s could not be set to '%.64s'", name, name + strlen(name) + 1);
    }
    if (!probe->target.target)
        return refuse(error, "no target is given\nadd one such as --target gfx1100; 'cop targets' "
                             "lists them");
    const struct target *const target = probe->target.target;
    return settings_check(target, &probe->settings, error) &&
           register_list_check(&probe->inputs, target, probe_wave(probe), error) &&
           register_list_check(&probe->outputs, target, probe_wave(probe), error);
}
