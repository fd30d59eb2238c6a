#include "map/trace.h"

#include "record/record.h"

#include <stdlib.h>

struct tracer {
    const struct trace_subject *subject;
    const cop_probe *real;
    struct trace *trace;
    uint32_t group_lanes; /* padding lanes get rows too, since other lanes may read them */
    struct tag_plan plan;
    uint32_t disturbance; /* flips bits of the rows that are not tagged */
    cop_record *runs[TAGGED_RUNS];
};

static uint32_t real_register(const struct tracer *tracer, uint32_t group, unsigned number,
                              uint32_t lane) {
    uint32_t row[ROW_VALUES] = {0, 16 * lane, 64 * lane};
    if (number < FIRST_INPUT)
        return number ? row[number] : lane;
    cop_probe_row(tracer->real,
                  lane < tracer->trace->group_rows ? group * tracer->trace->group_rows + lane
                                                   : SIZE_MAX,
                  row);
    return row[number - FIRST_INPUT];
}

static uint32_t real_lds(const cop_probe *probe, uint32_t word) {
    const unsigned size = probe->fill == FILL_INDEX8 ? 1 : probe->fill == FILL_INDEX16 ? 2 : 4;
    uint32_t value = 0;
    for (uint32_t byte = 0, at = 4 * word; byte < 4; byte++, at++) {
        if (probe->fill == FILL_BYTES && at < probe->fill_bytes.size)
            value |= (uint32_t)((const uint8_t *)probe->fill_bytes.data)[at] << 8 * byte;
        else if (probe->fill != FILL_BYTES && probe->fill != FILL_ZERO)
            value |= (at / size >> 8 * (at % size) & 0xff) << 8 * byte;
    }
    return value;
}

static uint32_t tagged_row(const struct tracer *tracer, uint32_t row) {
    return row / tracer->trace->group_rows * tracer->group_lanes + row % tracer->trace->group_rows;
}

static bool make_tagged_probe(const struct tracer *tracer, unsigned run, cop_probe *probe,
                              cop_message *error) {
    const struct tag_plan *const plan = &tracer->plan;
    const uint32_t rows =
        round_up(tagged_row(tracer, tracer->trace->rows - 1) + 1, probe_wave(tracer->real));
    const uint32_t lds = plan->lds ? (uint32_t)tracer->real->settings.value[SETTING_LDS] : 0;
    if (!probe_copy(probe, tracer->real, error))
        return false;
    probe->options[OPTION_STRICT] = probe->options[OPTION_DUMP] = 0;
    probe->options[OPTION_OUTS] = tracer->trace->columns;
    probe->options[OPTION_GROUP] = tracer->group_lanes;
    buffer_clear(&probe->rows);
    for (uint32_t i = 0; i < rows * ROW_VALUES; i++) {
        const unsigned number = FIRST_INPUT + i % ROW_VALUES;
        const uint32_t lane = i / ROW_VALUES % tracer->group_lanes;
        const uint32_t value =
            plan->in_rows >> number & 1
                ? tag_of(run, register_word(number, lane))
                : real_register(tracer, i / ROW_VALUES / tracer->group_lanes, number, lane) ^
                      tracer->disturbance;
        buffer_append(&probe->rows, &value, sizeof value);
    }
    if (lds) {
        probe->fill = FILL_BYTES;
        buffer_clear(&probe->fill_bytes);
    }
    for (uint32_t at = 0; at < lds; at += 4)
        buffer_append(&probe->fill_bytes, &(uint32_t){tag_of(run, FIRST_LDS_WORD + at / 4)},
                      MIN(4, lds - at));
    if (plan->doubled) {
        probe->options[OPTION_VGPRS] = 0;
        buffer_clear(&probe->body);
        tag_write_body(plan, probe->target.target, run, &probe->body);
    }
    return !(probe->rows.failed || probe->fill_bytes.failed || probe->body.failed) ||
           out_of_memory(error);
}

static bool run_tagged(struct tracer *tracer, unsigned first, unsigned count, cop_message *error) {
    const struct trace_subject *const subject = tracer->subject;
    const cop_probe *probes[TAGGED_RUNS];
    for (unsigned run = first; run < first + count; run++) {
        probes[run] = &tracer->runs[run]->probe;
        if (!make_tagged_probe(tracer, run, &tracer->runs[run]->probe, error))
            return false;
        if (subject->object)
            cop_run_object(subject->runner, subject->object->data, subject->object->size,
                           subject->kernel, probes[run], tracer->runs[run]);
    }
    if (!subject->object)
        cop_run_many(subject->runner, probes + first, tracer->runs + first, count);
    for (unsigned run = first; run < first + count; run++) {
        const cop_message *const cause = cop_record_error(tracer->runs[run]);
        if (cause)
            return fail(error, cause->status,
                        "the map needs runs with tagged data, and one failed: %.280s\n--format "
                        "table shows the result as it is",
                        cause->text);
    }
    return true;
}

static uint32_t undefined_bits(const struct values *values, size_t index) {
    const uint8_t bytes = ((const uint8_t *)values->undefined.data)[index];
    uint32_t bits = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        bits |= (bytes >> byte & 1 ? 0xffU : 0) << 8 * byte;
    return bits;
}

static bool is_tagged(const struct tracer *tracer, uint32_t word) {
    if (word >= FIRST_LDS_WORD)
        return tracer->plan.lds;
    return (tracer->plan.in_rows | tracer->plan.doubled) >> word / MAX_GROUP_LANES & 1;
}

/* What one bit of a value did over the tagged runs. */
static uint32_t origin_of(const struct tracer *tracer, const uint32_t values[TAGGED_RUNS],
                          unsigned bit) {
    uint32_t origin = 0;
    unsigned ones = 0;
    for (unsigned run = 0; run < TAGGED_RUNS; run++) {
        ones += values[run] >> bit & 1;
        origin |= run < NAMING_RUNS ? (values[run] >> bit & 1) << run : 0;
    }
    if (ones == 0 || ones == TAGGED_RUNS)
        return BIT_CONSTANT;
    for (unsigned run = NAMING_RUNS; run < TAGGED_RUNS; run++)
        if ((tag_of(run, origin / 32) >> origin % 32 ^ values[run] >> bit) & 1)
            return BIT_COMPUTED;
    return is_tagged(tracer, origin / 32) ? origin : BIT_COMPUTED;
}

static uint32_t real_bit(const struct tracer *tracer, uint32_t group, uint32_t origin) {
    const uint32_t word = origin / 32;
    const uint32_t value =
        word >= FIRST_LDS_WORD
            ? real_lds(tracer->real, word - FIRST_LDS_WORD)
            : real_register(tracer, group, word / MAX_GROUP_LANES, word % MAX_GROUP_LANES);
    return value >> origin % 32 & 1;
}

/* Collects what a value was in each run, and returns the bits that were ever undefined. */
static uint32_t gather_value(const struct tracer *tracer, uint32_t row, uint32_t column,
                             uint32_t values[TAGGED_RUNS]) {
    const size_t at = (size_t)tagged_row(tracer, row) * tracer->trace->columns + column;
    uint32_t unsure = 0;
    for (unsigned run = 0; run < TAGGED_RUNS; run++) {
        values[run] = ((const uint32_t *)tracer->runs[run]->out.words.data)[at];
        unsure |= undefined_bits(&tracer->runs[run]->out, at);
    }
    return unsure;
}

static void trace_value(const struct tracer *tracer, uint32_t row, uint32_t column,
                        uint32_t origins[32]) {
    const struct values *const out = &tracer->subject->record->out;
    const size_t at = (size_t)row * tracer->trace->columns + column;
    const uint32_t real = ((const uint32_t *)out->words.data)[at];
    const uint32_t undefined = undefined_bits(out, at);
    uint32_t values[TAGGED_RUNS];
    const uint32_t unsure = gather_value(tracer, row, column, values);
    uint32_t computed = 0;
    for (unsigned bit = 0; bit < 32; bit++) {
        const uint32_t origin = unsure >> bit & 1 ? BIT_COMPUTED : origin_of(tracer, values, bit);
        const bool is_copy = origin < BIT_CONSTANT;
        origins[bit] = origin;
        /* LDS that nothing filled has an address, but no value to check. */
        if (is_copy && origin / 32 >= FIRST_LDS_WORD && tracer->real->fill == FILL_NONE)
            continue;
        if (undefined >> bit & 1)
            origins[bit] = BIT_UNDEFINED;
        else if (origin == BIT_COMPUTED) /* the low bits of a sum can look like copies */
            computed |= 0xffffU << (bit & 16);
        else if ((real >> bit & 1) !=
                 (is_copy ? real_bit(tracer, row / tracer->trace->group_rows, origin)
                          : values[0] >> bit & 1))
            computed = UINT32_MAX; /* the real data took another path, as in a compare-store */
    }
    for (unsigned bit = 0; bit < 32; bit++)
        if (computed >> bit & 1 && origins[bit] != BIT_UNDEFINED)
            origins[bit] = BIT_COMPUTED;
}

/* Runs the plan and fills in the trace. One run goes first, so that a fault costs only one. */
static bool follow_plan(struct tracer *tracer, cop_message *error) {
    struct trace *const trace = tracer->trace;
    if (!run_tagged(tracer, TAGGED_RUNS - 1, 1, error) ||
        !run_tagged(tracer, 0, TAGGED_RUNS - 1, error))
        return false;
    for (uint32_t i = 0; i < trace->rows * trace->columns; i++)
        trace_value(tracer, i / trace->columns, i % trace->columns, trace->origins + 32 * i);
    trace->untagged = ROW_REGISTERS & (uint8_t)~(tracer->plan.in_rows | tracer->plan.doubled);
    trace->lds_untagged = tracer->plan.lds_steers;
    return true;
}

static size_t count_origins(const struct trace *trace, uint32_t least, uint32_t most) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)32 * trace->rows * trace->columns; i++)
        count += trace->origins[i] >= least && trace->origins[i] <= most;
    return count;
}

/* A register that was left real may be no address but a term of a sum, which is a copy where that
 * term is zero. With other values there, an address still gives copies, and a sum does not. */
static void drop_sums(struct tracer *tracer) {
    struct trace *const trace = tracer->trace;
    cop_message unused;
    tracer->disturbance = 0x00100100; /* a bit in each half */
    if (!run_tagged(tracer, TAGGED_RUNS - 1, 1, &unused) ||
        !run_tagged(tracer, 0, TAGGED_RUNS - 1, &unused))
        return; /* so it does steer */
    for (uint32_t i = 0; i < trace->rows * trace->columns; i++) {
        uint32_t values[TAGGED_RUNS];
        const uint32_t unsure =
            gather_value(tracer, i / trace->columns, i % trace->columns, values);
        bool computed = false;
        for (unsigned bit = 0; bit < 32; bit++)
            computed |= !(unsure >> bit & 1) && origin_of(tracer, values, bit) == BIT_COMPUTED;
        for (unsigned bit = 0; computed && bit < 32; bit++)
            if (trace->origins[32 * i + bit] != BIT_UNDEFINED)
                trace->origins[32 * i + bit] = BIT_COMPUTED;
    }
}

/* Where cop cannot read the code, trial shows what steers it: the plan that explains the most wins,
 * and the one that tags the most among equals. */
static bool try_plans(struct tracer *tracer, cop_message *error) {
    /* Every set of v4 to v7 to tag, as in `in_rows`, with the larger sets first. */
    static const uint8_t choices[] = {0xf0, 0x70, 0xb0, 0xd0, 0xe0, 0x30, 0x50, 0x60,
                                      0x90, 0xa0, 0xc0, 0x10, 0x20, 0x40, 0x80, 0x00};
    const uint8_t *best = NULL;
    size_t most = 0;
    tracer->plan.lds = !tracer->subject->object;
    for (const uint8_t *choice = choices; choice < choices + COUNT_OF(choices); choice++) {
        tracer->plan.in_rows = *choice;
        if (!follow_plan(tracer, error))
            continue;
        const size_t copies = count_origins(tracer->trace, 0, BIT_CONSTANT - 1);
        if (choice == choices && !count_origins(tracer->trace, BIT_COMPUTED, BIT_COMPUTED))
            return true;
        if (!best || copies > most) {
            best = choice;
            most = copies;
        }
    }
    tracer->plan.in_rows = best ? *best : 0;
    if (!best || !follow_plan(tracer, error))
        return false;
    drop_sums(tracer);
    return true;
}

static bool trace_probe(struct tracer *tracer, cop_message *error) {
    const struct isa isa = {tracer->real->target.target, probe_wave(tracer->real)};
    struct body body = {0};
    bool ok = body_assemble(&body, isa, probe_body(tracer->real), SIZE_MAX, error);
    if (ok && body.unknown) {
        ok = try_plans(tracer, error);
    } else if (ok && (ok = tag_plan_body(&tracer->plan, &body, error))) {
        ok = follow_plan(tracer, error);
        if (!ok && error->status == COP_REFUSED && tracer->plan.doubled) {
            tracer->plan.doubled = 0; /* the sled or the registers have no room for stand-ins */
            ok = follow_plan(tracer, error);
        }
    }
    body_free(&body);
    return ok;
}

bool trace_run(struct trace *trace, const struct trace_subject *subject, cop_message *error) {
    const cop_probe *const real = &subject->record->probe;
    const uint32_t rows = (uint32_t)cop_probe_row_count(real);
    const uint32_t group = real->options[OPTION_GROUP];
    *trace = (struct trace){rows, group ? MIN(group, rows) : rows, subject->record->columns};
    if (rows > LIMIT_MAP_ROWS)
        return refuse(error, "a map takes up to %d rows, and there are %u\nuse fewer",
                      LIMIT_MAP_ROWS, rows);
    struct tracer tracer = {subject, real, trace, round_up(trace->group_rows, probe_wave(real))};
    bool ok = (trace->origins = calloc((size_t)32 * rows * trace->columns, sizeof(uint32_t)));
    for (unsigned run = 0; ok && run < TAGGED_RUNS; run++)
        ok = (tracer.runs[run] = cop_record_new());
    ok = (ok || out_of_memory(error)) &&
         (subject->object ? try_plans(&tracer, error) : trace_probe(&tracer, error));
    for (unsigned run = 0; run < TAGGED_RUNS; run++)
        cop_record_free(tracer.runs[run]);
    buffer_free(&tracer.plan.words);
    return ok;
}
