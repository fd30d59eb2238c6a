/* A kernel that follows the probe convention, as a backend needs to know it. */
#ifndef PROBE_PROGRAM_H
#define PROBE_PROGRAM_H

#include "probe/blob.h"
#include "probe/probe.h"

struct program {
    const uint8_t *bytes; /* the whole code object */
    size_t size;
    struct target_id target;
    unsigned version;
    bool has_symtab;
    bool has_metadata;
    size_t descriptor_at;
    size_t code_at;
    size_t code_size;
    uint32_t kernarg_size;   /* the larger of what the descriptor and the metadata say */
    uint32_t argument_count; /* that the metadata lists, without hidden ones */
    uint32_t max_group;      /* the lanes that both the metadata and the registers allow */
    uint32_t input_row;      /* bytes a lane */
    uint32_t output_row;
    uint64_t defined_vectors[8]; /* when the body starts: v0 to v255, then a0 to a255, a bit each */

    /* The rest is zero unless cop made the kernel. Only then does it find its own rows when there
     * are several workgroups. */
    bool is_cop_probe;
    uint32_t body_at; /* in bytes from the entry */
    uint32_t body_words;
    uint32_t input_prefix; /* bytes before each workgroup's rows */
    uint32_t output_prefix;
};

static inline struct descriptor program_descriptor(const struct program *program) {
    return descriptor_load(program->bytes + program->descriptor_at);
}

/* All but what depends on the probe in the sled. */
struct program program_of_kernel(const struct code_object *object, const struct kernel *kernel);

/* Completes it for a kernel that cop made, from what its patch recorded. */
void program_add_facts(struct program *program, const struct blob_section *section, uint32_t lds);

/* Completes it for a kernel whose rows have these registers. */
void program_add_columns(struct program *program, const struct columns *inputs,
                         const struct columns *outputs);

/* Describes an object's kernel, which must be linked, and gives `probe` the object's target and
 * settings. For a kernel that cop made, it recovers the body, registers, fill and dump too, and
 * whichever of "outs" and "group" the probe does not give. The object must outlast the program. */
bool program_from_object(const struct code_object *object, const struct kernel *kernel,
                         struct program *program, cop_probe *probe, cop_message *error);

/* Refuses what program_from_object would. It gives `probe` the object's inputs and outputs, which
 * reading rows needs. */
bool program_check_object(const void *bytes, size_t size, const char *kernel, cop_probe *probe,
                          cop_message *error);

#endif
