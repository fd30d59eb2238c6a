/* Where the elements of a matrix instruction lie in the registers of a wave. */
#ifndef COP_MATRIX_H
#define COP_MATRIX_H

#include <cop/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cop_matrix_element {
    uint32_t lane;
    uint32_t bit; /* counted from the start of the operand's first register */
    uint32_t block;
    uint32_t row;
    uint32_t column;
} cop_matrix_element;

/* Lists the elements of an operand, as 'cop layout' does: "A", "B", "C", "D", "index", "scale_a" or
 * "scale_b". `instruction` is a mnemonic, or a whole instruction with its modifiers. `wave` is 32,
 * 64, or 0 for the target's default. It sets `*count`, which is 0 for an operand that the
 * instruction lacks, and writes as many elements as `capacity` holds. */
cop_status cop_matrix_layout(const char *target, unsigned wave, const char *instruction,
                             const char *operand, cop_matrix_element *elements, size_t capacity,
                             size_t *count, cop_message *error);

#ifdef __cplusplus
}
#endif
#endif
