/* Noting causes and failures, with their places. */
#include "model/machine.h"

#include <stdio.h>

uint8_t causes_add(struct causes *causes, struct cause cause) {
    uint32_t index = causes->count;
    while (index-- > 0)
        if (causes->list[index].pc == cause.pc && causes->list[index].kind == cause.kind &&
            causes->list[index].detail == cause.detail)
            return (uint8_t)(FIRST_LISTED_CAUSE + index);
    if (causes->count == COUNT_OF(causes->list))
        return CAUSE_UNLISTED;
    causes->list[causes->count] = cause;
    return (uint8_t)(FIRST_LISTED_CAUSE + causes->count++);
}

uint8_t cause_here(struct model *model, enum cause_kind kind, uint32_t detail) {
    return causes_add(&model->causes, (struct cause){kind, model->wave->pc, detail});
}

const struct statement *statement_at(const struct model *model, uint32_t pc) {
    const struct model_kernel *const kernel = model->kernel;
    for (size_t i = 0; i < kernel->statement_count; i++)
        if (pc - kernel->body_at - kernel->statements[i].first < kernel->statements[i].length)
            return &kernel->statements[i];
    return NULL;
}

struct place place_of(const struct model *model, uint32_t pc) {
    const struct statement *const statement = statement_at(model, pc);
    struct place place;
    if (statement)
        snprintf(place.text, sizeof place.text, "line %u", statement->line);
    else
        snprintf(place.text, sizeof place.text, "the kernel's code at offset 0x%x", 4 * pc);
    return place;
}

void point_at(const struct model *model, uint32_t pc, cop_message *message) {
    const struct statement *const statement = statement_at(model, pc);
    message->line = statement ? statement->line : 0;
    message->column = statement ? statement->column : 0;
}

bool model_fail(struct model *model, cop_status status, const char *format, ...) {
    cop_message *const error = model->error;
    va_list values;
    va_start(values, format);
    message_vformat(error, status, format, values);
    va_end(values);
    point_at(model, model->wave->pc, error);
    if (!error->line) {
        const size_t length = strlen(error->text);
        snprintf(error->text + length, sizeof error->text - length, " (in %s)",
                 place_of(model, model->wave->pc).text);
    }
    return false;
}

bool refuse_unmodelled(struct model *model, const char *what) {
    return model_fail(model, COP_UNSUPPORTED,
                      "%s is not modelled\nrun the probe on a GPU, with --backend hsa or hip",
                      what);
}

bool spoil_workgroup(struct model *model, enum misuse misuse) {
    if (!model->workgroup_cause)
        model->workgroup_cause = cause_here(model, CAUSE_MISUSE, misuse);
    return true;
}
