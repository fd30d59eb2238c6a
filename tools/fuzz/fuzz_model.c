/* The input is choices that build two probes: one to examine, and one to run before it. */
#include "base/hash.h"
#include "body_maker.h"

#include <cop/patch.h>
#include <stdio.h>

static void set_number(cop_probe *probe, const char *name, uint32_t value) {
    char text[16];
    cop_message error;
    snprintf(text, sizeof text, "%u", value);
    require(!cop_probe_set(probe, name, text, &error), "%s", error.text);
}

enum { MOST_ROWS = 256 };

/* Values are addresses, floats at their edges, or any bits. */
static void set_rows(struct choices *choices, cop_probe *probe, size_t count) {
    static const uint32_t masks[] = {UINT32_MAX, 0xfc, 0xff800001, 0x807fffff, 0xfc01fc01, 3};
    uint32_t values[4 * MOST_ROWS];
    uint64_t state = choose_bytes(choices, 1);
    cop_message error;
    for (size_t i = 0; i < 4 * count; i++) {
        const uint64_t bits = random_next(&state);
        values[i] = (uint32_t)bits & masks[(i % 2 ? bits >> 32 : count + i % 4) % COUNT_OF(masks)];
    }
    require(!cop_probe_set_rows(probe, values, count, &error), "%s", error.text);
}

/* Mostly one wave, which is fastest. */
static void choose_rows(struct choices *choices, cop_probe *probe) {
    static const uint8_t counts[] = {0, 0, 0, 1, 2, 5, 31, 32, 33, 64, 65, 70, 96, 129, 200, 3};
    set_rows(choices, probe, choose_from(choices, counts));
    if (choose_below(choices, 8) == 7)
        set_number(probe, "group", 24 + choose_below(choices, 128));
}

static void choose_fill(struct choices *choices, cop_probe *probe) {
    static const char *const patterns[] = {"zero", "index8", "index16", "index32", NULL};
    const char *const pattern = choose_from(choices, patterns);
    const size_t lds = (size_t)cop_probe_get(probe, "lds");
    cop_message error;
    require(pattern ? !cop_probe_set(probe, "lds-fill", pattern, &error)
                    : !cop_probe_set_fill(probe, choices->data, MIN(choices->size, lds), &error),
            "%s", error.text);
}

static cop_probe *choose_probe(struct choices *choices, unsigned steps) {
    static const uint16_t sizes[] = {1024, 512, 256, 130, 4096, 2048, 1283, 0};
    cop_probe *const probe = cop_probe_new();
    const struct isa isa = choose_isa(choices);
    const uint32_t modes = choose_below(choices, 16);
    struct buffer body = {0};
    cop_message error;
    require(!cop_probe_set(probe, "target", isa.target->name, &error), "%s", error.text);
    set_number(probe, "wave", isa.wave);
    set_number(probe, "lds", choose_from(choices, sizes));
    set_number(probe, "denorm32", modes % 4);
    set_number(probe, "denorm16", modes / 4);
    set_number(probe, "lds-dump", choose_below(choices, 4) == 3);
    choose_rows(choices, probe);
    make_body(choices, isa, steps, &body);
    require(!cop_probe_set_body(probe, buffer_text(&body), body.size, &error), "%s", error.text);
    buffer_free(&body);
    return probe;
}

/* Each byte that `known` defines is the same in `other`. Unless `exactly`, `other` may define more.
 */
static bool values_agree(cop_values known, cop_values other, bool exactly) {
    for (size_t i = 0; i < MIN(known.count, other.count); i++) {
        for (unsigned byte = 0; byte < 4; byte++) {
            const bool defined = !(known.undefined[i] >> byte & 1);
            const bool other_defined = !(other.undefined[i] >> byte & 1);
            const bool equal = !field_get(known.words[i] ^ other.words[i], 8 * byte, 8);
            if (exactly ? defined != other_defined || !equal : defined && !(other_defined && equal))
                return false;
        }
    }
    return known.count == other.count;
}

static cop_status status_in(const cop_record *record) {
    return cop_record_error(record) ? cop_record_error(record)->status : COP_OK;
}

static void require_agreement(cop_record *known, cop_record *other, bool exactly,
                              const char *change) {
    size_t columns;
    require(status_in(known) == status_in(other) &&
                values_agree(cop_record_out(known, &columns), cop_record_out(other, &columns),
                             exactly) &&
                values_agree(cop_record_lds(known), cop_record_lds(other), exactly),
            "%s changes the result:\n%s%s", change, record_json(known), record_json(other));
}

static void check_after_another(cop_runner *runner, struct choices *choices, const cop_probe *probe,
                                cop_record *result, cop_record *again) {
    cop_probe *const another = choose_probe(choices, 8);
    choose_fill(choices, another);
    cop_run(runner, another, again);
    cop_run(runner, probe, again);
    require_agreement(result, again, true, "running after another probe");
    require(strcmp(record_json(result), record_json(again)) == 0, "the messages differ:\n%s%s",
            record_json(result), record_json(again));
    cop_probe_free(another);
}

static void check_from_record(cop_runner *runner, cop_record *result, cop_record *again) {
    const char *const json = record_json(result);
    cop_message error;
    require(!cop_record_parse(again, json, strlen(json), &error), "%s in %s", error.text, json);
    cop_run(runner, cop_record_probe(again), again);
    require_agreement(result, again, true, "running from the record");
}

static void check_from_object(cop_runner *runner, const cop_probe *probe, cop_record *result,
                              cop_record *again) {
    cop_patcher *const patcher = cop_patcher_new();
    const void *object;
    size_t size;
    cop_message error;
    if (!cop_patch(patcher, probe, &object, &size, &error)) {
        cop_run_object(runner, object, size, NULL, probe, again);
        require_agreement(result, again, true, "running from the object");
    }
    cop_patcher_free(patcher);
}

/* A fill can turn an undefined address into an approximate one, and all results with it. */
static void require_same_or_about(cop_record *result, cop_record *filled) {
    size_t columns;
    const cop_values known = cop_record_out(result, &columns);
    const cop_values exact = cop_record_out(filled, &columns);
    const cop_values about = cop_record_about(filled);
    for (size_t i = 0; i < known.count; i++) {
        const cop_values other = exact.undefined[i] ? about : exact;
        require(known.undefined[i] || (!other.undefined[i] && other.words[i] == known.words[i]),
                "a fill changes the result:\n%s%s", record_json(result), record_json(filled));
    }
}

/* What the model calls defined while LDS is undefined must hold whatever LDS holds. */
static void check_with_fill(cop_runner *runner, struct choices *choices, cop_probe *probe,
                            cop_record *result, cop_record *again) {
    if (cop_record_error(result))
        return;
    choose_fill(choices, probe);
    /* An address that was undefined may now fault, and waves may now get as far as a deadlock or a
     * barrier that does not exist. */
    const cop_status status = cop_run(runner, probe, again);
    const bool stops_at_barrier = status && strstr(cop_record_error(again)->text, "barrier");
    if (status == COP_FAULT || stops_at_barrier)
        return;
    if (cop_record_about(again).count)
        require_same_or_about(result, again);
    else
        require_agreement(result, again, false, "a fill");
}

/* The tape cannot hold a DS instruction, so with ds_nop the same probe runs wave by wave. */
static void check_tape(cop_runner *runner, struct choices *choices, cop_record *result,
                       cop_record *again) {
    cop_probe *const probe = cop_probe_new();
    const struct isa isa = choose_isa(choices);
    struct buffer body = {0};
    cop_message error;
    require(!cop_probe_set(probe, "target", isa.target->name, &error), "%s", error.text);
    set_number(probe, "wave", isa.wave);
    set_rows(choices, probe, MOST_ROWS);
    make_straight_body(choices, isa, 1 + choose_below(choices, 6), &body);
    for (int has_nop = 0; has_nop < 2; has_nop++) {
        require(!cop_probe_set_body(probe, body.data, body.size, &error), "%s", error.text);
        cop_run(runner, probe, has_nop ? again : result);
        buffer_puts(&body, "ds_nop\n");
    }
    require_agreement(result, again, true, "running wave by wave");
    buffer_free(&body);
    cop_probe_free(probe);
}

enum property { WITH_FILL, AFTER_ANOTHER, FROM_RECORD, FROM_OBJECT, WITHOUT_TAPE, PROPERTY_COUNT };

static void check_any_probe(cop_runner *runner, struct choices *choices, enum property property,
                            cop_record *result, cop_record *again) {
    cop_probe *const probe = choose_probe(choices, 1 + choose_below(choices, 32));
    if (property != WITH_FILL && choose_below(choices, 4) != 3)
        choose_fill(choices, probe);
    if (cop_run(runner, probe, result))
        require_readable(cop_record_error(result));
    for (size_t i = 0; cop_record_note(result, i); i++)
        require_readable(cop_record_note(result, i));
    switch (property) {
    case WITH_FILL: check_with_fill(runner, choices, probe, result, again); break;
    case AFTER_ANOTHER: check_after_another(runner, choices, probe, result, again); break;
    case FROM_RECORD: check_from_record(runner, result, again); break;
    default: check_from_object(runner, probe, result, again); break;
    }
    cop_probe_free(probe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices choices = {data, size};
    const enum property property = (enum property)choose_below(&choices, PROPERTY_COUNT);
    cop_runner *const runner = open_model();
    cop_record *const result = cop_record_new();
    cop_record *const again = cop_record_new();
    if (property == WITHOUT_TAPE)
        check_tape(runner, &choices, result, again);
    else
        check_any_probe(runner, &choices, property, result, again);
    cop_record_free(again);
    cop_record_free(result);
    cop_runner_close(runner);
    return 0;
}
