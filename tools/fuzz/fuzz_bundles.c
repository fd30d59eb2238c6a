/* The input is the choices of a patch, then a bundle or a host file. A hash guards the content of a
 * compressed bundle, so some inputs are compressed here, after they were mutated. */
#include "file_properties.h"
#include "object/compression.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct choices input = {data, size};
    const struct choices choices = take_patch_choices(&input);
    const unsigned style = size ? data[0] / 8U : 0;
    struct buffer plain = {0}, packed = {0};
    cop_message error;
    if (style >= 26 && input.size) {
        const struct compression form = {(uint16_t)(1 + style % 3), (uint16_t)(style % 2)};
        buffer_append(&plain, input.data, input.size);
        require(compression_pack(form, &plain, SIZE_MAX, &packed, &error), "%s", error.text);
        input = (struct choices){packed.data, packed.size};
    }
    check_file(choices, input.data, input.size);
    buffer_free(&plain);
    buffer_free(&packed);
    return 0;
}
