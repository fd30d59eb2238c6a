#include "analysis/callees.h"

#include <stdlib.h>

struct function {
    uint64_t address;
    const struct function_symbol *symbol;
    struct registers registers;
    size_t first_link, end_link; /* its callees, in `links` */
    uint32_t last_search;        /* that came to it; 0 until it is read */
};

void callees_free(struct callees *callees) {
    buffer_free(&callees->functions);
    buffer_free(&callees->links);
    buffer_free(&callees->stack);
    graph_free(&callees->graph);
}

void registers_cover_touch(const struct target *target, struct registers *registers,
                           const struct touch *touch) {
    const uint32_t end = (uint32_t)touch->first + touch->count;
    if (touch->file == FILE_VGPR)
        registers->vgprs = MAX(registers->vgprs, end - REG_V0);
    else if (touch->file == FILE_AGPR)
        registers->agprs = MAX(registers->agprs, end - REG_A0);
    else if (touch->first < target->family->sgprs)
        registers->sgprs = MAX(registers->sgprs, end);
}

static int compare_addresses(const void *a, const void *b) {
    const uint64_t first = ((const struct function *)a)->address;
    const uint64_t second = ((const struct function *)b)->address;
    return (first > second) - (first < second);
}

static size_t function_count(const struct callees *callees) {
    return callees->functions.size / sizeof(struct function);
}

static void list_functions(struct callees *callees, const struct code_object *object) {
    const struct function_symbol *const symbols = object->functions.data;
    for (size_t i = 0; i < object->functions.size / sizeof *symbols; i++)
        buffer_append(&callees->functions, &(struct function){symbols[i].address, &symbols[i]},
                      sizeof(struct function));
    if (function_count(callees))
        qsort(callees->functions.data, function_count(callees), sizeof(struct function),
              compare_addresses);
}

/* Appends the number of each function whose address the graph takes. */
static void link_graph(const struct callees *callees, const struct graph *graph, uint64_t address,
                       struct buffer *links) {
    const int32_t *const words = graph->addresses.data;
    const struct function *const all = callees->functions.data;
    for (size_t i = 0; function_count(callees) && i < graph->addresses.size / sizeof *words; i++) {
        const struct function key = {address + (uint64_t)(4 * (int64_t)words[i])};
        const struct function *const found =
            bsearch(&key, all, function_count(callees), sizeof key, compare_addresses);
        const size_t index = found ? (size_t)(found - all) : 0;
        if (found && words[i] != 0)
            buffer_append(links, &index, sizeof index);
    }
}

static bool read_function(struct callees *callees, const struct code_object *object, struct isa isa,
                          struct function *function, cop_message *error) {
    const struct graph *const graph = &callees->graph;
    if (!graph_build(&callees->graph, isa, object->bytes + function->symbol->at,
                     function->symbol->size / sizeof(uint32_t), error))
        return false;
    FOR_EACH_REACHED_STEP (step, graph)
        FOR_EACH_TOUCH (touch, graph, step)
            registers_cover_touch(isa.target, &function->registers, touch);
    function->first_link = callees->links.size / sizeof(size_t);
    link_graph(callees, graph, function->address, &callees->links);
    function->end_link = callees->links.size / sizeof(size_t);
    return true;
}

bool callees_need(struct callees *callees, const struct code_object *object,
                  const struct graph *graph, uint64_t address, struct registers *need,
                  cop_message *error) {
    struct buffer *const stack = &callees->stack;
    *need = (struct registers){0};
    callees->search++;
    if (!function_count(callees))
        list_functions(callees, object);
    buffer_clear(stack);
    link_graph(callees, graph, address, stack);
    while (stack->size && !stack->failed) {
        stack->size -= sizeof(size_t);
        const size_t index = ((const size_t *)stack->data)[stack->size / sizeof index];
        struct function *const function = (struct function *)callees->functions.data + index;
        if (function->last_search == callees->search)
            continue;
        if (!function->last_search && !read_function(callees, object, graph->isa, function, error))
            return false;
        function->last_search = callees->search;
        need->vgprs = MAX(need->vgprs, function->registers.vgprs);
        need->agprs = MAX(need->agprs, function->registers.agprs);
        need->sgprs = MAX(need->sgprs, function->registers.sgprs);
        for (size_t i = function->first_link; i < function->end_link; i++)
            buffer_append(stack, (const size_t *)callees->links.data + i, sizeof(size_t));
    }
    return !(stack->failed || callees->functions.failed || callees->links.failed) ||
           out_of_memory(error);
}
