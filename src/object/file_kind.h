/* Telling what a file is from its first bytes, and finding the GPU code in a host's ELF file. */
#ifndef OBJECT_FILE_KIND_H
#define OBJECT_FILE_KIND_H

#include "base/message.h"

#include <libelf.h>

enum file_kind { FILE_OTHER, FILE_AMDGPU, FILE_BUNDLE, FILE_COMPRESSED_BUNDLE, FILE_HOST };

/* An ELF file that ends before it names its machine counts as FILE_AMDGPU. */
enum file_kind file_kind_of(const uint8_t *bytes, size_t size);

/* What the bytes are, such as "LLVM bitcode" or "an ELF file for x86-64". */
const char *file_describe(const uint8_t *bytes, size_t size);

/* Says what the bytes are instead of a code object, and how to get one. Always false. */
bool refuse_file_kind(const uint8_t *bytes, size_t size, cop_message *error);

/* Finds a host file's .hip_fatbin section, or refuses a file without one. */
bool host_find_fatbin(const uint8_t *bytes, size_t size, size_t *at, size_t *length,
                      cop_message *error);

/* Opens bytes with libelf, for reading only. NULL on an error. */
Elf *elf_open_bytes(const uint8_t *bytes, size_t size, cop_message *error);

#endif
