#include "probe/paths.h"

enum { UNVISITED = 255 };

void successors(const struct body *body, size_t index, uint16_t next[2]) {
    const struct statement *const steps = body_statements(body);
    const struct opcode *const op = steps[index].insn.op;
    const size_t count = MIN(body_statement_count(body), LINT_MAX_STEPS);
    const bool stops = does(&steps[index], ACTION_END) ||
                       (does(&steps[index], ACTION_BRANCH) && op->function == FUNCTION_NONE);
    next[0] = stops || index + 1 >= count ? NOWHERE : (uint16_t)(index + 1);
    next[1] = NOWHERE;
    if (!op || op->immediate != IMMEDIATE_LABEL)
        return;
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(steps[middle].first <= branch_destination(&steps[index]) ? &low : &high) = middle;
    }
    if (steps[low].first == branch_destination(&steps[index]))
        next[1] = (uint16_t)low;
}

void walk_paths(struct walk *walk) {
    const struct statement *const steps = body_statements(walk->body);
    const size_t total = MIN(body_statement_count(walk->body), LINT_MAX_STEPS);
    uint8_t least[LINT_MAX_STEPS];
    bool queued[LINT_MAX_STEPS];
    uint16_t queue[LINT_MAX_STEPS];
    uint16_t next[2] = {total ? 0 : NOWHERE, NOWHERE};
    size_t waiting = 0;
    unsigned count = walk->first_count;
    memset(least, UNVISITED, total);
    memset(queued, false, total);
    if (walk->origin)
        successors(walk->body, (size_t)(walk->origin - steps), next);
    for (;;) {
        for (size_t i = 0; i < 2; i++) {
            if (next[i] >= total || count >= least[next[i]])
                continue;
            least[next[i]] = (uint8_t)count;
            if (!queued[next[i]])
                queue[waiting++] = next[i];
            queued[next[i]] = true;
        }
        if (!waiting)
            return;
        const uint16_t index = queue[--waiting];
        queued[index] = false;
        count = least[index];
        next[0] = next[1] = NOWHERE;
        if (walk->visit(walk, &steps[index], &count))
            successors(walk->body, index, next);
    }
}

bool first_warning(struct walk *walk, const struct statement *step) {
    bool *const warned = &walk->warned[step - body_statements(walk->body)];
    const bool first = !*warned;
    *warned = true;
    return first;
}
