/* The quick float functions need the host's default float modes, whatever the caller has set.
 * Changing modes is slow, so the model does it only once it meets such a function. */
#ifndef MODEL_HOST_FLOATS_H
#define MODEL_HOST_FLOATS_H

#include "model/machine.h"

static inline bool may_use_host_floats(const struct meaning *meaning) {
    return meaning->action == ACTION_MATRIX ||
           (meaning->function != FUNCTION_none && meaning->function < FIRST_INTEGER_FUNCTION);
}

static inline void host_floats_take(struct model *model) {
    if (model->has_host_floats)
        return;
    fegetenv(&model->callers_floats);
    fesetenv(FE_DFL_ENV);
    model->has_host_floats = true;
}

static inline void host_floats_give_back(struct model *model) {
    if (model->has_host_floats)
        fesetenv(&model->callers_floats);
    model->has_host_floats = false;
}

#endif
