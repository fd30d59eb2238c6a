/* Writes a linked code object around kernels that need no relocation. */
#ifndef BACKEND_GPU_LINK_H
#define BACKEND_GPU_LINK_H

#include "object/descriptor.h"

struct linked_kernel {
    char name[16];
    char symbol[16];
    struct descriptor descriptor;
    const uint8_t *code;
    size_t code_size;
    size_t padded_size; /* with what follows it for the instruction cache to read */
};

/* `elf_header` gives the target and the version. `metadata` is msgpack. False without memory. */
bool link_kernels(const uint8_t *elf_header, const struct linked_kernel *kernels, size_t count,
                  const struct buffer *metadata, struct buffer *image);

#endif
