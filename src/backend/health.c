#include "backend/health.h"

#include "record/record.h"

/* NULL if a GPU has given a result, or none was asked. */
static const cop_record *find_suspect(cop_record *const *results, size_t count) {
    const cop_record *suspect = NULL;
    for (size_t i = 0; i < count; i++) {
        const cop_status status = results[i]->error.status;
        if (!cop_record_text(results[i], "device"))
            continue;
        if (status == COP_OK)
            return NULL;
        if (status == COP_UNSUPPORTED || status == COP_FAULT || status == COP_TIMEOUT)
            suspect = results[i];
    }
    return suspect;
}

bool runner_check_health(cop_runner *runner, cop_record *const *results, size_t count,
                         cop_message *error) {
    const cop_record *const suspect = find_suspect(results, count);
    cop_record trial;
    if (!suspect)
        return true;
    record_init(&trial);
    trial.probe.target = suspect->probe.target;
    const cop_status status = cop_run(runner, &trial.probe, &trial);
    if (status >= COP_UNAVAILABLE)
        *error = trial.error;
    else if (status != COP_OK)
        message_format(
            error, COP_UNAVAILABLE,
            "%s fails every probe on %s, even an empty one: %s\n'cop doctor --self-test' "
            "tests the runtime; --backend chooses another",
            cop_record_text(suspect, "backend"), cop_record_text(suspect, "device"),
            trial.error.text);
    record_release(&trial);
    return status == COP_OK;
}
