#include "matrix/matrix.h"

#include "library/targets.h"

#include <cop/matrix.h>
#include <strings.h>

static bool operand_named(const char *name, enum matrix_operand *operand, cop_message *error) {
    for (*operand = 0; *operand < MATRIX_OPERANDS; ++*operand)
        if (strcasecmp(name, matrix_operand_name(*operand)) == 0)
            return true;
    return refuse(error, "there is no operand '%.64s'\nuse A, B, C, D, index, scale_a or scale_b",
                  name);
}

cop_status cop_matrix_layout(const char *target, unsigned wave, const char *instruction,
                             const char *operand, cop_matrix_element *elements, size_t capacity,
                             size_t *count, cop_message *error) {
    struct buffer entries = {0};
    struct matrix matrix;
    struct isa isa;
    enum matrix_operand chosen;
    *count = 0;
    if (!isa_named(target, wave, &isa, error) || !matrix_parse(&matrix, isa, instruction, error) ||
        !matrix_check_modifiers(&matrix, error) || !operand_named(operand, &chosen, error))
        return error->status;
    if (matrix_has(&matrix, chosen))
        matrix_list_entries(&matrix, chosen, &entries);
    const bool ok = !entries.failed || out_of_memory(error);
    *count = ok ? entries.size / sizeof(struct matrix_entry) : 0;
    for (size_t i = 0; i < MIN(*count, capacity); i++) {
        const struct matrix_entry entry = ((const struct matrix_entry *)entries.data)[i];
        const unsigned *const at = entry.element.at;
        elements[i] = (cop_matrix_element){entry.place.lane, entry.place.bit, at[AXIS_BLOCK],
                                           at[AXIS_ROW], at[AXIS_COLUMN]};
    }
    buffer_free(&entries);
    return status_of(ok, error);
}
