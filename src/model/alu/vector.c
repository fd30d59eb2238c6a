/* Vector arithmetic: gather the operands, cut them into elements, call the row's function, and
 * write the results under EXEC. */
#include "model/alu/alu.h"

struct gathered {
    struct wide_view sources[MOST_SOURCES];
    struct vector scratch[MOST_SOURCES][2];
    struct vector shuffled[2];
    struct scalar flags;
    lane_mask approximate_flags;
    bool is_defined;
};

/* What an instruction has computed, and is yet to write. */
struct results {
    struct vector words[MOST_OPERAND_WORDS];
    bool has_causes; /* otherwise those of the words are stale */
    struct scalar flags;
    lane_mask approximate_flags;
    struct exec written;
    uint32_t kept;
};

/* The operands that are ELEMENT_WORDS. */
struct wide_sources {
    struct lane_words lanes[MAX_LANES];
    uint8_t causes[MOST_SOURCES][MAX_LANES];
};

struct wide_view read_source(struct model *model, const struct source *source,
                             struct vector scratch[2]) {
    struct wide_view wide = {{{zero_lanes}, {zero_lanes}}};
    if (source->operand.count && source->operand.code >= REG_V0)
        return read_wide_vector(model, source->operand, scratch);
    const struct scalar value = read_uniform(model, source);
    for (unsigned i = 0; i < 2; i++)
        if ((uint32_t)((value.value | value.unknown) >> 32 * i))
            wide.words[i] = spread_scalar(model, scalar_bits(value, 32 * i, 32), &scratch[i]);
    return wide;
}

static void share_scales(struct model *model, struct gathered *gathered) {
    const struct view scales = gathered->sources[1].words[0];
    struct lane_sources shuffle = {.reads_inactive = true};
    for (unsigned i = 0; i < 2; i++) {
        for (unsigned lane = 0; lane < model->isa.wave; lane++)
            shuffle.sources[lane] = (uint8_t)(16 * i + lane % 16);
        gathered->sources[1].words[i] =
            shuffle_lanes(model, &shuffle, scales, &gathered->shuffled[i], &(struct exec){0});
    }
}

static void apply_dpp(struct model *model, const struct prepared_insn *prepared,
                      struct gathered *gathered, struct exec *written) {
    struct wide_view *const moved = &gathered->sources[shuffled_source(prepared)];
    struct lane_sources shuffle;
    dpp_shuffle(model, &prepared->insn, &shuffle, written);
    for (size_t i = 0; i < 2; i++)
        moved->words[i] =
            shuffle_lanes(model, &shuffle, moved->words[i], &gathered->shuffled[i], written);
}

static void gather(struct model *model, const struct prepared_insn *prepared,
                   struct gathered *gathered, struct exec *written) {
    for (size_t i = 0; i < MOST_SOURCES; i++) /* one that is absent reads as zeros */
        gathered->sources[i] = read_source(model, &prepared->sources[i], gathered->scratch[i]);
    if (prepared->has_dpp)
        apply_dpp(model, prepared, gathered, written);
    if (prepared->meaning->flags & SHARED_SCALES)
        share_scales(model, gathered);
    if (prepared->cancels && !model->wave->awaited[prepared->sources[0].operand.code])
        gathered->sources[0] = gathered->sources[1] =
            (struct wide_view){{{zero_lanes}, {zero_lanes}}};
    gathered->flags = prepared->flags_in.count ? read_scalar(model, prepared->flags_in) : known(0);
    gathered->approximate_flags =
        gathered->flags.unknown ? approximate_lanes(model, prepared->flags_in) : 0;
    gathered->is_defined = !(gathered->flags.unknown & written->active);
    for (size_t i = 0; i < prepared->source_count; i++)
        gathered->is_defined &=
            !gathered->sources[i].words[0].causes && !gathered->sources[i].words[1].causes;
}

static bool has_wide_operand(const struct operation *operation) {
    return operation->result == ELEMENT_WORDS || operation->sources[0] == ELEMENT_WORDS ||
           operation->sources[2] == ELEMENT_WORDS;
}

static void gather_wide(struct model *model, const struct prepared_insn *prepared,
                        struct wide_sources *wide) {
    memset(wide, 0, sizeof *wide);
    for (size_t i = 0; i < prepared->source_count; i++) {
        const struct source *const source = &prepared->sources[i];
        const bool is_vector = source->operand.code >= REG_V0;
        const unsigned count = is_vector ? source->operand.count : 1;
        for (unsigned word = 0; word < count && prepared->operation.sources[i] == ELEMENT_WORDS;
             word++) {
            struct vector scratch[2];
            const struct view view = is_vector
                                         ? read_vector(model, source->operand.code + word, scratch)
                                         : read_source(model, source, scratch).words[0];
            for (unsigned lane = 0; lane < model->isa.wave; lane++) {
                wide->lanes[lane].sources[i][word] = view.values[lane];
                wide->causes[i][lane] =
                    worse_cause(wide->causes[i][lane], first_cause(view_causes(view, lane)));
            }
        }
    }
}

static struct tracked_lane lane_of(const struct prepared_insn *prepared,
                                   const struct gathered *gathered, const struct wide_sources *wide,
                                   unsigned half, unsigned index) {
    struct tracked_lane lane = {.flag = scalar_bits(gathered->flags, index, 1), .index = index};
    if (has_lane(gathered->approximate_flags, index))
        lane.flag.cause = CAUSE_APPROXIMATE;
    for (size_t i = 0; i < prepared->source_count; i++) {
        const enum element element = prepared->operation.sources[i];
        lane.sources[i] = wide && element == ELEMENT_WORDS
                              ? undefined(wide->causes[i][index] != 0, wide->causes[i][index])
                              : cut_element(&prepared->sources[i], element, half,
                                            wide_lane(&gathered->sources[i], index));
    }
    return lane;
}

static void set_word(struct vector *word, uint64_t lane, struct scalar value) {
    word->values[lane] = (uint32_t)value.value;
    word->causes[lane] = (uint32_t)causes_for(value.unknown, value.cause);
}

/* Computes these lanes one by one, into `words`. */
static void compute_exactly(struct model *model, const struct prepared_insn *prepared,
                            const struct operation *operation, const struct gathered *gathered,
                            unsigned half, lane_mask lanes, struct results *results) {
    struct wide_sources storage;
    struct wide_sources *const wide = has_wide_operand(operation) ? &storage : NULL;
    struct vector *const words = &results->words[half];
    if (wide)
        gather_wide(model, prepared, wide);
    /* So that the limit on steps bounds the time. */
    model->steps +=
        (unsigned)__builtin_popcountll(lanes) * (wide ? 2 * prepared->result.count : 1U) / 4;
    FOR_EACH_LANE (index, lanes) {
        const struct tracked_lane lane = lane_of(prepared, gathered, wide, half, (unsigned)index);
        const struct tracked_outcome outcome =
            evaluate(model, prepared, operation, &lane, wide ? &wide->lanes[index] : NULL);
        const struct scalar value =
            prepared->negates_integers[half]
                ? undefined(UINT64_MAX, cause_here(model, CAUSE_DOUBT, DOUBT_NEGATED_INTEGER))
                : outcome.value;
        if (wide && operation->result == ELEMENT_WORDS)
            for (unsigned i = 0; i < prepared->result.count; i++)
                set_word(&words[i], index,
                         (struct scalar){wide->lanes[index].result[i],
                                         value.unknown >> i & 1 ? UINT32_MAX : 0, value.cause});
        else
            for (unsigned i = 0; 32 * i < element_bits(operation->result); i++)
                set_word(&words[i], index, scalar_bits(value, 32 * i, 32));
        results->has_causes |= value.unknown != 0;
        results->kept = outcome.kept;
        results->flags =
            scalar_join(results->flags, scalar_bits(outcome.flag, 0, 1), (unsigned)index);
        if (scalar_cause(outcome.flag) == CAUSE_APPROXIMATE)
            results->approximate_flags |= UINT64_C(1) << index;
    }
}

/* Tries the function's quick form. Returns the lanes that are left. */
static lane_mask compute_quickly(const struct model *model, const struct prepared_insn *prepared,
                                 const struct operation *operation, const struct gathered *gathered,
                                 unsigned half, struct results *results) {
    wave_function *const quick = quick_function_of(prepared);
    uint32_t cut[MOST_SOURCES][2][MAX_LANES];
    struct wave_operands wave = {.lanes = model->isa.wave,
                                 .low = {zero_lanes, zero_lanes, zero_lanes},
                                 .result_low = results->words[half].values,
                                 .result_high = results->words[half + 1].values,
                                 .flags_in = gathered->flags.value};
    if (!quick || !gathered->is_defined || prepared->negates_integers[half])
        return UINT64_MAX;
    for (size_t i = 0; i < prepared->source_count; i++) {
        const struct source *const source = &prepared->sources[i];
        wave.low[i] = gathered->sources[i].words[0].values;
        wave.high[i] = gathered->sources[i].words[1].values;
        if (!source->is_plain)
            cut_wave(source, operation->sources[i], half, &wave, i, cut[i]);
    }
    const lane_mask left = quick(operation, &wave);
    results->flags.value = wave.flags_out & ~left;
    return left;
}

/* The halves of a packed result of 16 bits share a register. */
static void join_halves(const struct model *model, struct results *results) {
    struct vector *const words = results->words;
    for (size_t lane = 0; lane < model->isa.wave; lane++) {
        words[0].values[lane] = (words[0].values[lane] & 0xffff) | words[1].values[lane] << 16;
        words[0].causes[lane] = (words[0].causes[lane] & 0xffff) | words[1].causes[lane] << 16;
    }
}

static void compute(struct model *model, const struct prepared_insn *prepared,
                    struct results *results) {
    const unsigned halves = prepared->meaning->flags & PACKED ? 2 : 1;
    struct operation operation = prepared->operation;
    struct gathered gathered;
    lane_mask left[2] = {0};
    operation.modes = model->wave->modes;
    results->written = read_exec(model);
    results->has_causes = false;
    results->flags = known(0);
    results->approximate_flags = 0;
    results->kept = 0;
    gather(model, prepared, &gathered, &results->written);
    for (unsigned half = 0; half < halves; half++)
        left[half] = compute_quickly(model, prepared, &operation, &gathered, half, results) &
                     results->written.active;
    const unsigned words = MAX(prepared->result.count, halves);
    for (unsigned i = 0; i < words && (left[0] || halves > 1); i++)
        memset(results->words[i].causes, 0, sizeof results->words[i].causes);
    for (unsigned half = 0; half < halves; half++)
        if (left[half])
            compute_exactly(model, prepared, &operation, &gathered, half, left[half], results);
    if (halves > 1 && element_bits(operation.result) == 16)
        join_halves(model, results);
}

/* Moves a narrow result to its place in the register. Returns the bytes to write. */
static uint32_t place_result(struct model *model, const struct prepared_insn *prepared,
                             struct results *results) {
    const unsigned shift = prepared->result_shift;
    const unsigned width = prepared->result_width;
    const uint32_t bytes = (uint32_t)low_bits(width) << shift;
    const uint32_t element = (uint32_t)low_bits(element_bits(prepared->operation.result));
    struct vector *const word = results->words;
    if (!results->has_causes)
        memset(word->causes, 0, sizeof word->causes);
    FOR_EACH_LANE (lane, results->written.active) {
        const struct scalar value =
            scalar_extend(tracked(word->values[lane] & element, word->causes[lane] & element),
                          width, prepared->rest == REST_SIGN);
        set_word(word, lane,
                 (struct scalar){value.value << shift, value.unknown << shift, value.cause});
    }
    if (prepared->rest == REST_DISPUTED || prepared->rest == REST_RESERVED) {
        const enum doubt doubt =
            prepared->rest == REST_DISPUTED ? DOUBT_UPPER_HALF : DOUBT_RESERVED;
        doubt_cleared_bytes(model, prepared->result.code, ~bytes,
                            cause_here(model, CAUSE_DOUBT, doubt), word);
        results->has_causes = true;
    }
    return prepared->rest == REST_KEPT ? bytes : UINT32_MAX;
}

/* A lane that is not written gives 0. */
static void write_flags(struct model *model, const struct prepared_insn *prepared,
                        const struct results *results) {
    const struct exec written = results->written;
    const struct scalar mask =
        alu_track(PRIMITIVE_AND, ELEMENT_U64, results->flags,
                  (struct scalar){written.active, written.doubtful, written.cause});
    write_scalar(model, prepared->insn.operands[SLOT_MASK], mask);
    if (results->approximate_flags)
        mark_approximate_lanes(model, prepared->insn.operands[SLOT_MASK],
                               results->approximate_flags & ~written.doubtful);
    if (prepared->meaning->flags & SETS_EXEC)
        write_scalar(model, lane_mask_at(model->isa, REG_EXEC), mask);
}

static void write_results(struct model *model, const struct prepared_insn *prepared,
                          struct results *results) {
    const bool is_narrow =
        prepared->result_width < 32 ||
        (element_bits(prepared->operation.result) < 32 && !(prepared->meaning->flags & PACKED));
    const uint32_t bytes =
        prepared->result.count && is_narrow ? place_result(model, prepared, results) : UINT32_MAX;
    for (unsigned i = 0; i < prepared->result.count && results->written.active; i++) {
        const struct vector *const word = &results->words[i];
        write_lanes(model, prepared->result.code + i,
                    (struct view){word->values, results->has_causes ? word->causes : NULL},
                    bytes & ~results->kept, QUEUE_COUNT, results->written);
    }
    if (prepared->meaning->flags & SETS_FLAG)
        write_flags(model, prepared, results);
}

__attribute__((noinline)) static void execute_tracking(struct model *model,
                                                       const struct prepared_insn *prepared) {
    struct results results;
    compute(model, prepared, &results);
    write_results(model, prepared, &results);
}

void execute_vector(struct model *model, const struct prepared_insn *prepared) {
    if (!prepared->has_fast_path || !try_fast_vector(model, prepared))
        execute_tracking(model, prepared);
}

void execute_dual(struct model *model, const struct prepared_insn *first,
                  const struct prepared_insn *second) {
    struct results results[2];
    compute(model, first, &results[0]);
    compute(model, second, &results[1]);
    write_results(model, first, &results[0]);
    write_results(model, second, &results[1]);
}
