/* Filling a record with a result from elsewhere, and comparing two. */
#include "base/utf8.h"
#include "record/compare.h"

/* All but the record's names tell of the old result. */
static void forget_result(cop_record *record) {
    const struct buffer id = record->texts[TEXT_ID];
    const struct buffer fitted = record->texts[TEXT_FITTED];
    const struct buffer more = record->more;
    record_clear_result(record);
    record->texts[TEXT_ID] = id;
    record->texts[TEXT_FITTED] = fitted;
    record->more = more;
}

static bool set_out(cop_record *record, cop_values values, size_t columns, cop_message *error) {
    cop_probe *const probe = &record->probe;
    const size_t rows = cop_probe_row_count(probe);
    const unsigned most = probe_outputs(probe).count;
    struct values copy = {0}; /* since `values` may be the record's own */
    if (probe->options[OPTION_EDGE_ROWS])
        return refuse(error, "the probe's edge rows are yet to be made\nrun it, and set the values "
                             "in the record of that run");
    if (!columns || columns > most || values.count != rows * columns)
        return refuse(error,
                      "%zu values in %zu columns do not fit the probe\ngive each of its %zu rows 1 "
                      "to %u values",
                      values.count, columns, rows, most);
    if (!values_resize(&copy, values.count)) {
        buffer_free(&copy.words);
        return out_of_memory(error);
    }
    for (size_t i = 0; i < values.count; i++) {
        const uint8_t undefined = values.undefined ? values.undefined[i] & ALL_BYTES_UNDEFINED : 0;
        uint32_t word = values.words[i];
        for (unsigned byte = 0; byte < sizeof word; byte++)
            word = undefined >> byte & 1 ? field_set(word, 8 * byte, 8, 0) : word;
        ((uint32_t *)copy.words.data)[i] = word;
        ((uint8_t *)copy.undefined.data)[i] = undefined;
    }
    forget_result(record);
    buffer_free(&record->out.words);
    buffer_free(&record->out.undefined);
    record->out = copy;
    record->columns = (uint32_t)columns;
    record->has_out = true;
    probe->options[OPTION_OUTS] = (uint32_t)columns;
    return true;
}

cop_status cop_record_set_out(cop_record *record, const cop_values *values, size_t columns,
                              cop_message *error) {
    return status_of(set_out(record, *values, columns, error), error);
}

static bool set_text(cop_record *record, const char *key, const char *text, cop_message *error) {
    static const enum record_text settable[] = {TEXT_ID, TEXT_BACKEND, TEXT_DEVICE, TEXT_RUNTIME};
    if (!is_utf8(text_of(text)))
        return refuse(error, "the text for '%.64s' is not UTF-8\nconvert it", key);
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        if (strcmp(key, record_text_keys[settable[i]]) != 0)
            continue;
        struct buffer copy = {0};
        if (!buffer_assign(&copy, text, strlen(text)))
            return out_of_memory(error);
        buffer_free(&record->texts[settable[i]]);
        record->texts[settable[i]] = copy;
        return true;
    }
    return refuse(error, "a record has no text '%.64s' to set\nuse id, backend, device or runtime",
                  key);
}

cop_status cop_record_set_text(cop_record *record, const char *key, const char *text,
                               cop_message *error) {
    return status_of(set_text(record, key, text ? text : "", error), error);
}

cop_verdict cop_record_compare(const cop_record *expected, const cop_record *result, int64_t ulps,
                               cop_comparison *comparison) {
    static const cop_verdict verdicts[] = {[VERDICT_SAME] = COP_SAME,
                                           [VERDICT_DIFFERENT] = COP_DIFFERENT,
                                           [VERDICT_NOTHING_COMPARED] = COP_NOTHING_COMPARED};
    struct comparison found;
    const enum verdict verdict = compare_records_by(
        expected, result, (struct compare_rules){true, ulps >= 0, (uint64_t)ulps}, &found);
    *comparison = (cop_comparison){.compared = found.compared,
                                   .differing = found.differing,
                                   .uncompared = found.uncompared,
                                   .row = found.first[0].row,
                                   .column = (uint32_t)found.first[0].column,
                                   .in_lds = found.first[0].in_lds};
    return verdicts[verdict];
}
