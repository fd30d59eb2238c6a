/* A parsed AMDGPU code object: where its kernels' code, descriptors and metadata lie. Every offset
 * is into the object's bytes, and has been checked against their size. */
#ifndef OBJECT_CODE_OBJECT_H
#define OBJECT_CODE_OBJECT_H

#include "object/descriptor.h"

#include <libelf.h>
#include <msgpack.h>

enum { KERNEL_ALIGNMENT = 256 }; /* of its entry, in bytes */

/* The integers of a kernel's metadata that cop reads or writes. */
enum meta_key {
    META_LDS,
    META_SCRATCH,
    META_KERNARG_SIZE,
    META_WAVE,
    META_VGPRS,
    META_AGPRS,
    META_SGPRS,
    META_MAX_GROUP,
    META_KEY_COUNT,
};

/* A value in the metadata. A size of 0 means that its key is absent. */
struct meta_field {
    size_t at;
    size_t size;
    uint64_t value; /* of an integer */
};

/* A kernel that has a metadata entry, a descriptor symbol, or both. */
struct kernel {
    struct text name;
    struct text symbol; /* of the descriptor: the name and ".kd" */

    size_t descriptor_at; /* 0 without a descriptor */
    uint64_t descriptor_address;
    bool descriptor_is_global;

    size_t code_at; /* 0 if the entry lies in no section */
    size_t code_size;
    uint64_t code_address;
    bool has_function_symbol; /* of its name, at its entry */

    const msgpack_object *metadata; /* NULL without an entry */
    struct meta_field meta[META_KEY_COUNT];
};

/* A section's place, and that of its header. */
struct section {
    size_t header_at; /* 0 if there is no such section */
    size_t at;
    size_t size;
};

/* One AMDGPU metadata note. Linking several objects leaves several. */
struct note {
    size_t header_at;
    size_t at; /* of its msgpack */
    size_t size;
    msgpack_object root;
    struct meta_field target; /* the string amdhsa.target */
};

/* A symbol that <cop/sled.h> leaves: cop.sled.NAME.NUMBER. */
struct sled_mark {
    struct text name;
    size_t at;
    size_t size;
};

/* A symbol of code, which may be a kernel's. */
struct function_symbol {
    struct text name;
    size_t at;
    size_t size;
    uint64_t address;
};

struct code_object {
    const uint8_t *bytes;
    size_t size;
    Elf *elf;
    Elf64_Ehdr header;
    struct target_id target;
    unsigned version; /* 4, 5 or 6 */
    bool has_symtab;  /* and not only the dynamic symbols */

    struct buffer notes;   /* of struct note: from PT_NOTE if that has any, as runtimes read them */
    struct buffer kernels; /* of struct kernel: in the metadata's order, then the rest */
    struct buffer sled_marks; /* of struct sled_mark, in the order of their places */
    struct buffer functions;  /* of struct function_symbol, in the order of their names */
    msgpack_zone *zone;
};

/* Stands for any GPU that cop does not know. It counts as retired and opaque, and is in no family:
 * its objects are described as far as all targets agree, and nothing more is done with them. */
extern const struct target unknown_target;

/* `bytes` must outlast the object. After a failure there is nothing to close. */
bool code_object_open(struct code_object *object, const void *bytes, size_t size,
                      cop_message *error);
void code_object_close(struct code_object *object);

/* Only the first steps of that, which give the header, the target and the version, and leave
 * nothing to close. */
bool code_object_identify(struct code_object *object, const void *bytes, size_t size,
                          cop_message *error);

/* Refuses an object whose parts overlap. Such a one can be read, but not changed. */
bool code_object_check_apart(const struct code_object *object, cop_message *error);

static inline size_t code_object_kernel_count(const struct code_object *object) {
    return object->kernels.size / sizeof(struct kernel);
}

static inline const struct kernel *code_object_kernel(const struct code_object *object,
                                                      size_t index) {
    return (const struct kernel *)object->kernels.data + index;
}

/* The processor's number in the ELF header. */
static inline unsigned code_object_machine(const struct code_object *object) {
    return object->header.e_flags & 255;
}

/* Of a generic target, else 0. */
static inline unsigned code_object_generic_version(const struct code_object *object) {
    return object->header.e_flags >> 24;
}

/* With a NULL name: the only kernel, or else the one named "probe". It has a descriptor and code.
 * Returns NULL on an error, as for a retired target. */
const struct kernel *code_object_find_kernel(const struct code_object *object, const char *name,
                                             cop_message *error);

struct section code_object_section(const struct code_object *object, const char *name);

/* Copies of a section's or segment's header, since libelf's may be misaligned. */
Elf64_Shdr code_object_section_header(const struct code_object *object, size_t index);
Elf64_Phdr code_object_segment_header(const struct code_object *object, size_t index);

/* Writes the target's features into the ELF header in `bytes`. */
void elf_set_features(uint8_t *bytes, const struct target_id *id);

#endif
