/* What one instruction does to the lanes' values. The model does the arithmetic. */
#include "analysis/lanes/wave.h"

struct execution {
    struct lane_wave *wave;
    struct value_store *store;
    const struct step *step;
    uint32_t index;
    struct insn insn;
    struct lane_state *state;
    struct possible_lanes exec;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `code` is declared here. */
#define FOR_EACH_CODE(code, touch)                                                                 \
    for (unsigned code = (touch)->first;                                                           \
         code < MIN((unsigned)(touch)->first + (touch)->count, REGISTER_CODES); code++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct possible_lanes wave_read_mask(const struct lane_wave *wave, const struct lane_state *state,
                                     unsigned code) {
    struct possible_lanes mask = {0, true};
    for (unsigned half = 0; half < wave->graph->isa.wave / 32; half++) {
        const struct contents *const bits =
            store_view(&wave->store, state->values[code + half], CERTAIN);
        mask.lanes |= (uint64_t)(bits->values[0] | bits->unknown[0]) << 32 * half;
        mask.is_certain &= !bits->unknown[0];
    }
    return mask;
}

/* Makes the results unknown. A scalar one is the same in all lanes, so the trials give it values.
 * They cannot do that for a lane mask. */
static void give_up(const struct execution *run, enum obstacle obstacle, uint32_t origin) {
    const bool makes_mask = (run->step->kinds & KIND(VALU)) && !(run->step->kinds & KIND(READLANE));
    const uint32_t unknown = value_unknown(run->store, obstacle, origin);
    FOR_EACH_TOUCH (touch, run->wave->graph, run->step) {
        const bool is_uniform = !(touch->file & (ANY_VECTOR | FILE_EXEC)) && !makes_mask;
        FOR_EACH_CODE (code, touch)
            if (touch->roles & ROLE_WRITE)
                run->state->values[code] =
                    is_uniform ? value_uniform(run->store, 0, UINT32_MAX,
                                               obstacle == OBSTACLE_LOADED ? UNIFORM_LOADED
                                                                           : UNIFORM_LAUNCH,
                                               run->index + code)
                               : unknown;
    }
}

/* The calling convention lets a callee change these. */
static void call(const struct execution *run) {
    enum { FIRST_KEPT_SGPR = 32, FIRST_KEPT_VGPR = 40, STRIPE = 8 };
    const uint32_t unknown = value_unknown(run->store, OBSTACLE_CALL, run->index);
    for (unsigned code = 0; code < FIRST_KEPT_SGPR; code++)
        run->state->values[code] = unknown;
    for (unsigned number = 0; number < REGISTER_CODES - REG_V0; number++)
        if (number < FIRST_KEPT_VGPR || number / STRIPE % 2 == 0)
            run->state->values[REG_V0 + number] = unknown;
}

/* Adds the low word of a part of an address. False unless that is the same in all lanes. */
static bool add_uniform_part(const struct execution *run, const struct touch *touch,
                             uint32_t *address) {
    const uint32_t number = run->state->values[touch->first];
    const uint64_t lanes = touch->file & ANY_VECTOR ? run->exec.lanes : 1;
    const unsigned first = (unsigned)__builtin_ctzll(lanes);
    if (value_is_obstructed(run->store, number, lanes))
        return false;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        const uint32_t *const values = store_view(run->store, number, trial)->values;
        for (unsigned lane = first; lane < run->wave->graph->isa.wave; lane++)
            if ((lanes >> lane & 1) && values[lane] != values[first])
                return false;
    }
    *address += store_view(run->store, number, TRIALS - 1)->values[first];
    return true;
}

/* A load from one address gives all lanes one value. */
static void load(const struct execution *run) {
    const struct graph *const graph = run->wave->graph;
    const struct opcode *const op = run->step->op;
    const enum memory_space space = opcode_space(op);
    const struct touch *const result = graph_find_touch(graph, run->step, ROLE_WRITE, UINT8_MAX);
    uint32_t address = (uint32_t)insn_byte_offset(&run->insn, 0);
    bool is_uniform = result && !(result->roles & ROLE_READ) && !opcode_has(op, STORES) &&
                      !opcode_has(op, CROSSES_LANES) && run->exec.lanes &&
                      (space == SPACE_GLOBAL || space == SPACE_LDS);
    unsigned parts = 0;
    FOR_EACH_TOUCH (touch, graph, run->step) {
        if (!is_uniform || !(touch->roles & ROLE_NAMED_READ))
            continue;
        parts++;
        is_uniform = add_uniform_part(run, touch, &address);
    }
    if (!is_uniform || !parts) {
        give_up(run, OBSTACLE_LOADED, run->index);
        return;
    }
    const unsigned bytes = opcode_behaviour(op)->bytes;
    FOR_EACH_CODE (code, result)
        run->state->values[code] = wave_load(run->wave, address + 4 * (code - result->first),
                                             bytes && bytes < 4 ? bytes : 4);
}

/* What the results inherit from the sources. */
struct inherited {
    struct value value; /* without views */
    bool views_differ;
    bool has_unknown_source; /* a vector source is wholly unknown */
};

static bool keeps_old_lanes(const struct execution *run, const struct touch *touch) {
    return (touch->file & ANY_VECTOR) && run->exec.lanes != low_bits(run->wave->graph->isa.wave);
}

static struct inherited inherited_from_sources(const struct execution *run) {
    struct inherited inherited = {{.origin = NOWHERE, .is_partial = !run->exec.is_certain}};
    const bool is_vector = (run->step->kinds & KIND(VALU)) != 0;
    FOR_EACH_TOUCH (touch, run->wave->graph, run->step) {
        const bool is_source =
            (touch->roles & ROLE_READ) &&
            !(is_vector && touch->file == FILE_EXEC && touch->slot == SLOT_COUNT);
        if (!is_source && !keeps_old_lanes(run, touch) && touch->halves == BOTH_HALVES &&
            !(touch->roles & ROLE_KEEPS_LANES))
            continue;
        FOR_EACH_CODE (code, touch) {
            const struct value source = store_value(run->store, run->state->values[code]);
            for (unsigned view = 1; view < VIEWS; view++)
                inherited.views_differ |= source.views[view] != source.views[0];
            inherited.value.uniforms |= is_source ? source.uniforms : 0;
            inherited.has_unknown_source |= is_source && source.views[0] == ALL_UNKNOWN &&
                                            (touch->file & ANY_VECTOR) &&
                                            touch->slot != SLOT_RESULT;
            if (source.obstacle && (is_source || !inherited.value.obstacle)) {
                inherited.value.obstacle = source.obstacle;
                inherited.value.origin = source.origin;
            }
        }
    }
    return inherited;
}

/* A vector instruction runs in every lane that may be active. */
static void set_operands(const struct execution *run, unsigned view) {
    struct calculator *const calculator = run->wave->calculator;
    FOR_EACH_TOUCH (touch, run->wave->graph, run->step)
        FOR_EACH_CODE (code, touch)
            calculator_set(calculator, code,
                           store_view(run->store, run->state->values[code], view));
    for (unsigned half = 0; (run->step->kinds & KIND(VALU)) && half < 2; half++)
        calculator_set(calculator, REG_EXEC + half,
                       &(struct contents){{(uint32_t)(run->exec.lanes >> 32 * half)}});
}

/* No arithmetic but that of matrices writes more registers. */
enum { MOST_RESULTS = 40 };

static unsigned list_results(const struct execution *run, uint16_t codes[MOST_RESULTS]) {
    unsigned count = 0;
    FOR_EACH_TOUCH (touch, run->wave->graph, run->step)
        FOR_EACH_CODE (code, touch)
            if ((touch->roles & ROLE_WRITE) && count < MOST_RESULTS)
                codes[count++] = (uint16_t)code;
    return count;
}

static void calculate(const struct execution *run, const struct inherited *inherited) {
    uint16_t codes[MOST_RESULTS];
    struct value results[MOST_RESULTS];
    const unsigned count = list_results(run, codes);
    for (unsigned i = 0; i < count; i++)
        results[i] = inherited->value;
    for (unsigned view = 0; view < VIEWS; view++) {
        const bool is_new = view == 0 || inherited->views_differ;
        if (is_new) {
            set_operands(run, view);
            calculator_run(run->wave->calculator);
        }
        for (unsigned i = 0; i < count; i++) {
            struct contents contents;
            if (is_new)
                calculator_get(run->wave->calculator, codes[i], &contents);
            results[i].views[view] =
                is_new ? store_add_contents(run->store, &contents) : results[i].views[0];
        }
    }
    for (unsigned i = 0; i < count; i++)
        run->state->values[codes[i]] = store_add(run->store, results[i]);
    if ((run->step->kinds & KIND(READLANE)) && count &&
        value_is_obstructed(run->store, run->state->values[codes[0]], 1))
        give_up(run, OBSTACLE_LOADED, run->index);
}

/* The mask that brings lanes back was saved when they left. A register that was written since then
 * holds one value in the lanes that stayed and another in the rest, and nothing says which. */
static void reconverge(const struct execution *run) {
    const struct step *const step = run->step;
    const struct touch *const saved =
        graph_find_touch(run->wave->graph, step, ROLE_NAMED_READ, FILE_SGPR | FILE_VCC);
    const bool restores = step_is(step, OP_S_OR_B32) || step_is(step, OP_S_OR_B64) ||
                          step_is(step, OP_S_MOV_B32) || step_is(step, OP_S_MOV_B64);
    if (!saved || !restores || run->exec.is_certain ||
        !graph_find_touch(run->wave->graph, step, ROLE_WRITE, FILE_EXEC))
        return;
    const uint32_t mixed = value_unknown(run->store, OBSTACLE_DIVERGENCE, run->index);
    for (unsigned code = REG_V0; code < REGISTER_CODES; code++) {
        const uint32_t number = run->state->values[code];
        if (number > run->state->values[saved->first] && store_value(run->store, number).is_partial)
            run->state->values[code] = mixed;
    }
}

static bool is_within_model(const struct execution *run) {
    FOR_EACH_TOUCH (touch, run->wave->graph, run->step)
        if (touch->first + touch->count > (touch->file == FILE_AGPR ? OPERAND_CODES : REG_A0))
            return false;
    return calculator_choose(run->wave->calculator, &run->insn);
}

void lanes_execute(struct lane_wave *wave, const struct step *step, struct lane_state *state) {
    struct execution run = {wave,           &wave->store,
                            step,           graph_index_of(wave->graph, step),
                            .state = state, .exec = wave_read_mask(wave, state, REG_EXEC)};
    if (step->kinds & (KIND(CALL) | KIND(UNKNOWN))) {
        call(&run);
        return;
    }
    if (!graph_find_touch(wave->graph, step, ROLE_WRITE, UINT8_MAX) ||
        !graph_decode(wave->graph, step, &run.insn))
        return;
    if (step->kinds & KIND(LOAD)) {
        load(&run);
        return;
    }
    reconverge(&run);
    const struct inherited inherited = inherited_from_sources(&run);
    if (inherited.has_unknown_source && !(step->kinds & (KIND(VALU_TO_SGPR) | KIND(DUAL))))
        give_up(&run, inherited.value.obstacle, inherited.value.origin);
    else if (is_within_model(&run))
        calculate(&run, &inherited);
    else
        give_up(&run, OBSTACLE_UNMODELLED, run.index);
}
