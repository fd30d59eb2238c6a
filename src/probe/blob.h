/* A blob is the prebuilt code object of one target, and its sled is the run of NOPs that takes a
 * body. A section in the blob tells where to patch it. */
#ifndef PROBE_BLOB_H
#define PROBE_BLOB_H

#include "object/kernel_patch.h"

struct blob {
    const char *target;
    size_t size;          /* of the code object */
    const uint8_t *start; /* of its bytes; if they are fewer, they are a zstd frame */
    const uint8_t *end;
};

/* NULL for a generic target, and for one that this build leaves out. */
const struct blob *blob_find(const struct target *target);

/* Replaces `object` with the blob's code object. */
bool blob_unpack(const struct blob *blob, struct buffer *object, cop_message *error);

/* The literals of the kernel that a patch fills in. blobs/probe.S has the same numbers. */
enum parameter {
    PARAMETER_INPUT_PREFIX,
    PARAMETER_OUTPUT_PREFIX,
    PARAMETER_FILL_BYTES,
    PARAMETER_FILL_SHIFT,
    PARAMETER_FILL_MASK,
    PARAMETER_FILL_FACTOR,
    PARAMETER_FILL_BASE,
    PARAMETER_COUNT,
};

struct parameter_place {
    uint32_t at; /* in bytes from the kernel's entry */
    uint32_t parameter;
};

/* What a patch records of its probe, beyond what the descriptor and the code say. */
struct patch_facts {
    uint32_t body_words;
    uint32_t outs;  /* as given, else 0 */
    uint32_t group; /* likewise */
    uint32_t vgprs; /* likewise */
    uint32_t fill;  /* enum fill */
    uint32_t dump;
};

/* A probe with its own inputs or outputs has a later format, since its rows have other sizes. */
enum { FORMAT_OF_WIDE_PROBES = 2, MOST_PARAMETER_PLACES = 16 };

/* The section .cop.probe. docs/probes.md describes it for other runners. */
struct blob_section {
    uint32_t version;
    uint32_t body_at; /* in bytes from the kernel's entry */
    uint32_t sled_words;
    uint32_t vgprs; /* that the kernel needs without a body */
    uint32_t sgprs;
    struct patch_facts facts;
    struct parameter_place places[MOST_PARAMETER_PLACES]; /* as many as the section holds */
};

/* The section .cop.marks: where a wrapper joins the blob's code, in bytes from the entry. */
struct blob_marks {
    uint32_t head_at; /* s9 then holds the workgroup's index */
    uint32_t fill_at;
    uint32_t dump_at;
};

struct blob_layout {
    struct blob_section section;
    size_t place_count;
    size_t section_at;    /* 0 in an object that cop did not make */
    struct section fill;  /* .cop.fill, which holds the bytes of a fill from a file */
    struct section lists; /* .cop.registers: in a wide probe, a line each for inputs and outputs */
};

/* Reads and checks the sections. For an object without them, it succeeds and gives zeros. */
bool blob_layout_read(const struct code_object *object, const struct kernel *kernel,
                      struct blob_layout *layout, cop_message *error);

/* Refuses a generic target, which has no blob. */
bool blob_check_target(const struct target *target, cop_message *error);

#endif
