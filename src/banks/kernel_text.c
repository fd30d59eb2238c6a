/* Why an access of a kernel has no prediction, and what a prediction assumes. */
#include "banks/kernel.h"

static void put_uniforms(unsigned uniforms, struct buffer *text) {
    static const char *const names[] = {"an argument", "a value that all lanes load alike",
                                        "the workgroup's id or other state", "a loop counter",
                                        "the path taken"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        if (!(uniforms >> i & 1))
            continue;
        buffer_puts(text, names[i]);
        const int left = __builtin_popcount(uniforms >> (i + 1));
        if (left)
            buffer_puts(text, left == 1 ? " and " : ", ");
    }
}

static void put_obstacle(const struct graph *graph, const struct kernel_access *access,
                         struct buffer *text) {
    static const char *const wordings[] = {
        [OBSTACLE_LOADED] = "data loaded by",
        [OBSTACLE_UNMODELLED] = "a result that cop does not work out, that of",
        [OBSTACLE_CALL] = "a register that may change at",
        [OBSTACLE_DIVERGENCE] = "which lanes took the branch that ends with",
    };
    buffer_puts(text, "the address depends on ");
    if (access->obstacle == OBSTACLE_UNWRITTEN || access->obstacle_step == NOWHERE) {
        buffer_puts(text, access->obstacle == OBSTACLE_CALL ? "what the caller passes"
                                                            : "a value that is not defined");
        return;
    }
    const struct step *const step = graph_step(graph, access->obstacle_step);
    buffer_printf(text, "%s %s at 0x%x", wordings[access->obstacle],
                  step->op ? opcode_name(step->op) : "the unknown word", 4 * step->at);
}

void kernel_access_explain(const struct kernel_banks *banks, const struct kernel_access *access,
                           struct buffer *text) {
    switch (access->verdict) {
    case VERDICT_PREDICTED: break;
    case VERDICT_UNREACHED: buffer_puts(text, "no lane of this workgroup comes here"); break;
    case VERDICT_OBSTRUCTED: put_obstacle(&banks->graph, access, text); break;
    case VERDICT_VARIES:
        buffer_puts(text, "the cost depends on ");
        put_uniforms(access->uniforms ? access->uniforms : UNIFORM_PATH, text);
        buffer_printf(text, ": the values tried give %u to %u ways", access->fewest_ways,
                      access->most_ways);
        break;
    case VERDICT_NO_TABLE: buffer_puts(text, "there is no table of phases for it"); break;
    case VERDICT_UNFINISHED: buffer_puts(text, "the kernel is too large to follow"); break;
    case VERDICT_IN_SUBROUTINE:
        buffer_puts(text, "it is in a subroutine, which cop does not follow");
        break;
    case VERDICT_AFTER_JUMP:
        buffer_puts(text, "only a jump that cop does not follow could lead here");
        break;
    }
}

void kernel_access_assumptions(const struct kernel_access *access, struct buffer *text) {
    if (access->uniforms) {
        buffer_puts(text, "the part from ");
        put_uniforms(access->uniforms, text);
        buffer_puts(text, access->is_reshaped ? " costs the same at all values as at those tried"
                                              : " moves all lanes alike, by whole elements");
    }
    if (access->assumes_lanes)
        buffer_printf(text, "%severy lane that may run does", access->uniforms ? "; " : "");
}
