/* Makes the library's main calls, for the failing allocator. When one lacks memory, all are made
 * once more with the same handles, which must then give what they would have at first. */
#include "base/hash.h"

#include <cop/cop.h>
#include <cop/inspect.h>
#include <inttypes.h>
#include <stdio.h>

struct session {
    cop_codec *codec;
    cop_probe *probe;
    cop_patcher *patcher;
    cop_runner *runner;
    cop_record *record;
    cop_record *copy;
    cop_file *file;
    cop_message error;
    uint64_t results; /* a hash of all that the calls gave */
};

static const char *const lines[] = {"OFFSET = 4",
                                    "ds_write_b32 v1, v4 offset:OFFSET ; ds_nop",
                                    "s_branch end",
                                    ".long 0xbf800000 /* caf\xc3\xa9",
                                    "*/",
                                    "end: ds_read_b64 v[10:11], v1",
                                    "v_mov_b32 v12, v3"};

static void take(struct session *session, const void *bytes, size_t size) {
    session->results = hash_bytes(session->results, bytes, size);
}

static void take_message(struct session *session, const cop_message *message) {
    take(session, message ? message->text : "", message ? strlen(message->text) : 0);
}

static bool open_handles(struct session *s) {
    const cop_run_options options = {.size = sizeof options, .backend = "model"};
    s->error = (cop_message){.status = COP_NO_MEMORY, .text = "out of memory"};
    return (s->probe || (s->probe = cop_probe_new())) &&
           (s->patcher || (s->patcher = cop_patcher_new())) &&
           (s->record || (s->record = cop_record_new())) &&
           (s->copy || (s->copy = cop_record_new())) &&
           (s->codec || !cop_codec_open("gfx1010", 0, &s->codec, &s->error)) &&
           (s->runner || !cop_runner_open(&options, &s->runner, &s->error));
}

static bool encode(struct session *s) {
    const uint32_t *words;
    cop_message at_end;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(lines); i++) {
        ok = !cop_encode_line(s->codec, lines[i], strlen(lines[i]), &s->error);
        take_message(s, cop_encode_warning(s->codec));
        for (size_t count; (count = cop_encode_next(s->codec, &words));)
            take(s, words, count * sizeof *words);
    }
    while (cop_encode_end(s->codec, ok ? &s->error : &at_end))
        ok = false;
    return ok;
}

static bool patch(struct session *s) {
    static const char rows[] = "1 2\n3 4.5\n";
    char body[256];
    size_t length = 0;
    const void *object;
    size_t size;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        length += (size_t)snprintf(body + length, sizeof body - length, "%s\n", lines[i]);
    if (cop_probe_set(s->probe, "target", "gfx1010:xnack-", &s->error) ||
        cop_probe_set(s->probe, "lds", "64", &s->error) ||
        cop_probe_set(s->probe, "lds-dump", "1", &s->error) ||
        cop_probe_set_body(s->probe, body, length, &s->error) ||
        cop_probe_parse_rows(s->probe, rows, strlen(rows), &s->error) ||
        cop_probe_set_fill(s->probe, "abcdef", 6, &s->error) ||
        cop_patch(s->patcher, s->probe, &object, &size, &s->error))
        return false;
    take(s, object, size);
    take_message(s, cop_patcher_warning(s->patcher, 0));
    return true;
}

static bool take_record(struct session *s) {
    const char *json;
    size_t length;
    if (cop_record_error(s->record)) {
        s->error = *cop_record_error(s->record);
        return false;
    }
    if (cop_record_format(s->record, &json, &length, &s->error))
        return false;
    take(s, json, length);
    if (cop_record_parse(s->copy, json, length, &s->error) ||
        cop_record_format(s->copy, &json, &length, &s->error))
        return false;
    take(s, json, length);
    return true;
}

static bool run(struct session *s) {
    const void *object;
    size_t size;
    cop_run(s->runner, s->probe, s->record);
    if (!take_record(s) || cop_patch(s->patcher, s->probe, &object, &size, &s->error))
        return false;
    cop_run_object(s->runner, object, size, NULL, s->probe, s->record);
    return take_record(s);
}

static bool inspect_and_patch(struct session *s, const char *path) {
    cop_object *object;
    const void *copy;
    size_t size;
    if ((!s->file && cop_file_open(path, &s->file, &s->error)) ||
        cop_object_open(s->file, 0, &object, &s->error))
        return false;
    take(s, cop_object_kernel(object, 0), strlen(cop_object_kernel(object, 0)));
    take_message(s, cop_object_finding(object, 0, NULL));
    cop_object_close(object);
    if (cop_file_patch(s->file, s->probe, NULL, &copy, &size, &s->error))
        return false;
    take(s, copy, size);
    return true;
}

int main(int count, char **words) {
    struct session session = {0};
    bool ok = false;
    for (int attempt = 0; attempt < 2 && !ok; attempt++) {
        session.results = 0;
        ok = open_handles(&session) && encode(&session) && patch(&session) && run(&session) &&
             inspect_and_patch(&session, words[count - 1]);
        if (!ok && session.error.status != COP_NO_MEMORY)
            break;
    }
    if (ok)
        printf("%016" PRIx64 "\n", session.results);
    else
        fprintf(stderr, "error: %s\n", session.error.text);
    cop_file_close(session.file);
    cop_record_free(session.copy);
    cop_record_free(session.record);
    cop_runner_close(session.runner);
    cop_patcher_free(session.patcher);
    cop_probe_free(session.probe);
    cop_codec_close(session.codec);
    return ok ? 0 : 2;
}
