/* Going through every matrix instruction. */
#ifndef TESTS_MATRIX_SUPPORT_H
#define TESTS_MATRIX_SUPPORT_H

#include "matrix/matrix.h"
#include "support/probes.h"

static inline struct isa isa_named(const char *target, unsigned wave) {
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse(target, &id, &error));
    return (struct isa){id.target, wave};
}

static inline struct matrix matrix_named(const char *target, unsigned wave, const char *text) {
    struct matrix matrix;
    cop_message error;
    cr_assert(matrix_parse(&matrix, isa_named(target, wave), text, &error), "%s: %s", text,
              error.text);
    return matrix;
}

/* Calls `visit` for each product of a target, and returns how many there are. */
static inline unsigned visit_matrices(struct isa isa, void visit(const struct matrix *)) {
    unsigned count = 0;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        if (!opcode_has(op, MATRIX) || !opcode_exists(op, isa.target) ||
            strstr(opcode_name(op), "ld_scale"))
            continue;
        const struct matrix matrix = matrix_named(isa.target->name, isa.wave, opcode_name(op));
        visit(&matrix);
        count++;
    }
    return count;
}

/* The counts are those of llvm-mc 22. */
static inline void visit_all_matrices(void visit(const struct matrix *)) {
    static const struct {
        const char *target;
        unsigned wave, count;
    } all[] = {{"gfx908", 64, 20},  {"gfx90a", 64, 27},  {"gfx942", 64, 46},
               {"gfx950", 64, 68},  {"gfx1100", 32, 6},  {"gfx1100", 64, 6},
               {"gfx1201", 32, 22}, {"gfx1201", 64, 22}, {"gfx1250", 32, 65}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        cr_expect_eq(visit_matrices(isa_named(all[i].target, all[i].wave), visit), all[i].count,
                     "%s", all[i].target);
}

/* Runs a probe on the model, and returns its results. They last until the next call. */
static inline cop_values results_of(const cop_probe *probe, size_t *columns) {
    static cop_runner *runner;
    static cop_record *record;
    cop_message error;
    if (!runner) {
        cop_runner_open(&(cop_run_options){sizeof(cop_run_options), "model"}, &runner, &error);
        record = cop_record_new();
    }
    cr_assert_eq(cop_run(runner, probe, record), COP_OK, "%s\n%s", cop_probe_body(probe),
                 cop_record_error(record)->text);
    return cop_record_out(record, columns);
}

#endif
