/* The input is the choices of a patch, then a code object. */
#include "file_properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices input = {data, size};
    const struct choices choices = take_patch_choices(&input);
    check_file(choices, input.data, input.size);
    return 0;
}
