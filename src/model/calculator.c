#include "model/calculator.h"

#include "model/alu/alu.h"
#include "model/host_floats.h"
#include "model/mode.h"

#include <stdlib.h>

struct calculator {
    struct model *model;
    struct model_kernel kernel;
    struct prepared_insn halves[2];
    bool is_dual;
    cop_message ignored;
};

struct calculator *calculator_new(const struct target_id *target,
                                  const struct descriptor *descriptor) {
    struct calculator *const calculator = calloc(1, sizeof *calculator);
    struct model *const model = calculator ? calculator->model = model_new() : NULL;
    if (!model || !(model->waves[0] = calloc(1, sizeof *model->waves[0]))) {
        calculator_free(calculator);
        return NULL;
    }
    calculator->kernel = (struct model_kernel){*target, *descriptor};
    model_load(model, &calculator->kernel);
    model->wave = model->waves[0];
    model->error = &calculator->ignored;
    mode_start(model);
    return calculator;
}

void calculator_free(struct calculator *calculator) {
    if (calculator && calculator->model) {
        host_floats_give_back(calculator->model);
        model_free(calculator->model);
    }
    free(calculator);
}

static bool prepare(struct isa isa, struct prepared_insn *prepared) {
    const struct meaning *const meaning = meaning_of(prepared->insn.op);
    if (!is_modelled(isa.target, prepared->insn.op) || opcode_has(prepared->insn.op, RELATIVE) ||
        (meaning->action != ACTION_SALU && meaning->action != ACTION_VALU &&
         meaning->action != ACTION_LANES))
        return false;
    prepare_insn(isa, prepared);
    return true;
}

bool calculator_choose(struct calculator *calculator, const struct insn *insn) {
    const struct isa isa = calculator->model->isa;
    calculator->halves[0].insn = *insn;
    calculator->is_dual = insn_second_half(isa, insn, &calculator->halves[1].insn);
    return prepare(isa, &calculator->halves[0]) &&
           (!calculator->is_dual || prepare(isa, &calculator->halves[1]));
}

void calculator_run(struct calculator *calculator) {
    struct model *const model = calculator->model;
    const struct prepared_insn *const prepared = &calculator->halves[0];
    model->causes.count = 0;
    if (calculator->is_dual || may_use_host_floats(prepared->meaning))
        host_floats_take(model);
    if (calculator->is_dual)
        execute_dual(model, prepared, &calculator->halves[1]);
    else if (prepared->meaning->action == ACTION_SALU)
        execute_scalar(model, prepared);
    else if (prepared->meaning->action == ACTION_VALU)
        execute_vector(model, prepared);
    else
        execute_lanes(model, prepared);
}

void calculator_set(struct calculator *calculator, unsigned code, const struct contents *contents) {
    struct wave *const wave = calculator->model->wave;
    const struct scalar scalar = {contents->values[0], contents->unknown[0], CAUSE_UNLISTED};
    uint32_t unknown = 0;
    if (code == SOURCE_SCC) {
        wave->scc = scalar_bits(scalar, 0, 1);
        return;
    }
    if (code < REG_V0) {
        write_scalar(calculator->model, (struct operand){(uint16_t)code, 1}, scalar);
        return;
    }
    struct vector *const vector = &wave->vectors[code - REG_V0];
    memcpy(vector->values, contents->values, sizeof vector->values);
    for (size_t lane = 0; lane < MAX_LANES; lane++) {
        vector->causes[lane] = (uint32_t)causes_for(contents->unknown[lane], CAUSE_UNLISTED);
        unknown |= contents->unknown[lane];
    }
    wave->vector_states[code - REG_V0] = unknown ? VECTOR_MIXED : VECTOR_DEFINED;
}

/* Compilers divide integers with a reciprocal and then correct the quotient, so an approximate
 * value counts as known. */
static uint32_t unknown_bytes(uint32_t causes) {
    return (uint32_t)(nonzero_bytes(causes) & nonzero_bytes(causes ^ all_bytes(CAUSE_APPROXIMATE)));
}

void calculator_get(const struct calculator *calculator, unsigned code, struct contents *contents) {
    const struct model *const model = calculator->model;
    const struct wave *const wave = model->wave;
    *contents = (struct contents){{0}};
    if (code < REG_V0) {
        const struct scalar scalar =
            code == SOURCE_SCC ? wave->scc
                               : (struct scalar){wave->sgprs[code], wave->sgpr_unknown[code],
                                                 wave->sgpr_causes[code]};
        contents->unknown[0] = is_undefined(scalar) ? (uint32_t)scalar.unknown : 0;
        contents->values[0] = (uint32_t)scalar.value & ~contents->unknown[0];
        return;
    }
    const struct vector *const vector = &wave->vectors[code - REG_V0];
    const bool is_defined = wave->vector_states[code - REG_V0] == VECTOR_DEFINED;
    for (size_t lane = 0; lane < model->isa.wave; lane++) {
        contents->unknown[lane] = is_defined ? 0 : unknown_bytes(vector->causes[lane]);
        contents->values[lane] = vector->values[lane] & ~contents->unknown[lane];
    }
}
