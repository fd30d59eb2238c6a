/* The input is a file of records or hw-oracle reports. */
#include "base/file.h"
#include "support.h"

#include <cop/patch.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static bool same_values(cop_values a, cop_values b) {
    return a.count == b.count &&
           (!a.count || (memcmp(a.words, b.words, a.count * sizeof *a.words) == 0 &&
                         memcmp(a.undefined, b.undefined, a.count) == 0));
}

/* The patched object, or the reason why there is none. */
static void describe_patch(cop_record *record, struct buffer *description) {
    static cop_patcher *patcher; /* kept, since opening a blob costs more than all the rest */
    const void *object;
    size_t size;
    cop_message error;
    patcher = patcher ? patcher : cop_patcher_new();
    if (cop_patch(patcher, cop_record_probe(record), &object, &size, &error)) {
        require_refusal(&error);
        buffer_puts(description, "refused");
    } else {
        buffer_append(description, object, size);
    }
}

/* Written and read again, it is the same record, with the same probe. */
static void check_record(cop_record *record) {
    cop_record *const again = cop_record_new();
    const char *const json = record_json(record);
    struct buffer patches[2] = {{0}};
    size_t columns;
    cop_message error;
    require(!cop_record_parse(again, json, strlen(json), &error), "%s in %s", error.text, json);
    require(strcmp(json, record_json(again)) == 0, "written again, it differs:\n%s%s", json,
            record_json(again));
    if (!cop_record_error(record)) {
        require(same_values(cop_record_out(record, &columns), cop_record_out(again, &columns)),
                "read again, it has other values: %s", json);
        describe_patch(record, &patches[0]);
        describe_patch(again, &patches[1]);
        require(same_bytes(&patches[0], &patches[1]), "read again, it is another probe: %s", json);
    }
    buffer_free(&patches[0]);
    buffer_free(&patches[1]);
    cop_record_free(again);
}

static void check_as_file(struct text text, cop_record *record) {
    const int descriptor = memfd_create("records", 0);
    char path[32];
    cop_reader *reader;
    cop_message error;
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    require(file_write_all(descriptor, text.start, text.length), "cannot write %s", path);
    require(!cop_reader_open(path, &reader, &error), "%s", error.text);
    for (uint32_t line, last = 0; (line = cop_reader_next(reader, record, &error)); last = line) {
        require(line > last && line <= text.length, "a record starts on line %u", line);
        check_record(record);
    }
    if (error.status)
        require_refusal(&error);
    cop_reader_close(reader);
    close(descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct text text = {(const char *)data, size};
    cop_record *const used = cop_record_new();
    cop_record *const fresh = cop_record_new();
    cop_message error;
    check_as_file(text, used);
    if (cop_record_parse(fresh, text.start, text.length, &error))
        require_refusal(&error);
    else
        require(!cop_record_parse(used, text.start, text.length, &error) &&
                    strcmp(record_json(used), record_json(fresh)) == 0,
                "a record keeps something of the one before");
    cop_record_free(fresh);
    cop_record_free(used);
    return 0;
}
