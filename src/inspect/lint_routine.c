#include "inspect/lint_routine.h"

bool lint_routine(struct linter *linter, const struct routine *routine, uint64_t disabled,
                  cop_message *error) {
    const struct code_object *const object = routine->object;
    const struct kernel *const kernel = routine->kernel;
    struct lint_request request = {kernel ? CODE_KERNEL : CODE_FUNCTION,
                                   target_id_may_replay(&object->target), disabled};
    struct allocation allocation;
    if (kernel && kernel->descriptor_at) {
        allocation = allocation_of_kernel(object, kernel);
        request.allocation = &allocation;
    }
    callees_enter_member(&linter->callees, routine->member);
    return lint_code(linter, routine->code.isa, routine->code.bytes, routine->code.count, &request,
                     error);
}
