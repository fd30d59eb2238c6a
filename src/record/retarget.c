#include "record/retarget.h"

#include "isa/renaming.h"
#include "record/identity.h"

/* A name that the probe's own target refuses is part of the question, and stays. */
static const char *new_name(const struct target *from, const struct target *to, struct text name) {
    if (!name.length || opcode_named(to, name))
        return NULL;
    const struct opcode *const old = from ? opcode_named(from, name) : opcode_named_anywhere(name);
    const struct opcode *const op = old ? opcode_find(to, old->mnemonic) : NULL;
    return op ? opcode_name(op) : NULL;
}

static bool respell(cop_probe *probe, const struct target *target, unsigned *changes,
                    cop_message *error) {
    const struct text old = probe_body(probe);
    const char *copied = old.start;
    struct text rest = old;
    struct buffer body = {0};
    for (struct body_line line; next_body_line(&rest, &line);) {
        const char *const name = new_name(probe->target.target, target, line.mnemonic);
        if (!name)
            continue;
        buffer_append(&body, copied, (size_t)(line.mnemonic.start - copied));
        buffer_puts(&body, name);
        copied = text_end(line.mnemonic);
    }
    if (copied == old.start)
        return true;
    *changes |= RESPELLED;
    buffer_append(&body, copied, (size_t)(text_end(old) - copied));
    const bool ok = body.failed ? out_of_memory(error)
                                : cop_probe_set_body(probe, body.data, body.size, error) == COP_OK;
    buffer_free(&body);
    return ok;
}

bool probe_retarget(cop_probe *probe, const struct target_id *id, unsigned *changes,
                    cop_message *error) {
    int32_t *const value = probe->settings.value;
    cop_message unused;
    if (!respell(probe, id->target, changes, error))
        return false;
    if (probe->target.target)
        value[SETTING_WAVE] = (int32_t)probe_wave(probe);
    probe->target = *id;
    if (has_refused_target(probe))
        buffer_clear(&probe->refused);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (value[mode] != UNSET && !target_in(id->target, setting_infos[mode].families)) {
            value[mode] = UNSET;
            *changes |= 1U << mode;
        }
    }
    if (target_check_wave(id->target, probe_wave(probe), &unused))
        return true;
    if (!probe->rows.size && !probe->options[OPTION_EDGE_ROWS] &&
        cop_probe_set_wide_rows(probe, probe_rows(probe), cop_probe_row_count(probe),
                                probe->row_width, error) != COP_OK)
        return false;
    value[SETTING_WAVE] = UNSET;
    *changes |= 1U << SETTING_WAVE;
    return true;
}
