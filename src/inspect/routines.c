#include "inspect/routines.h"

#include <stdlib.h>

/* At one place, kernels come before functions. */
static int compare_places(const void *a, const void *b) {
    const struct routine *const first = a;
    const struct routine *const second = b;
    if (first->code.bytes != second->code.bytes)
        return first->code.bytes < second->code.bytes ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static void add(struct buffer *routines, struct routine routine) {
    routine.index = routines->size / sizeof routine;
    if (routine.code.count)
        buffer_append(routines, &routine, sizeof routine);
}

bool routines_list(const struct code_object *object, size_t member, struct buffer *routines) {
    const struct target *const target = object->target.target;
    const struct function_symbol *const functions = object->functions.data;
    const struct isa isa = code_object_kernel_count(object)
                               ? code_of_kernel(object, code_object_kernel(object, 0)).isa
                               : (struct isa){target, target_default_wave(target)};
    buffer_clear(routines);
    for (size_t i = 0; i < code_object_kernel_count(object); i++) {
        const struct kernel *const kernel = code_object_kernel(object, i);
        add(routines, (struct routine){object, kernel, kernel->name, code_of_kernel(object, kernel),
                                       kernel->code_address, member});
    }
    for (size_t i = 0; i < object->functions.size / sizeof *functions; i++) {
        const struct code code = {isa, object->bytes + functions[i].at, functions[i].size / 4};
        add(routines,
            (struct routine){object, NULL, functions[i].name, code, functions[i].address, member});
    }
    struct routine *const all = routines->data;
    const size_t count = routines->size / sizeof *all;
    size_t kept = 0;
    if (count)
        qsort(all, count, sizeof *all, compare_places);
    for (size_t i = 0; i < count; i++) {
        if (kept && !all[i].kernel && all[i].code.bytes == all[kept - 1].code.bytes)
            continue; /* a kernel's own symbol, or a second name */
        all[kept] = all[i];
        all[kept].index = kept;
        kept++;
    }
    routines->size = kept * sizeof *all;
    return !routines->failed;
}
