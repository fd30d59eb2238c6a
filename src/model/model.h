/* Executes a kernel's bytes on the CPU. Beside every byte of data it keeps a cause: 0 if the byte
 * is defined, and otherwise a number that model_explain turns into words. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "isa/source/assembler.h"
#include "model/causes.h"
#include "model/evidence.h"
#include "object/descriptor.h"

#include <stdatomic.h>

struct model;

struct model_kernel {
    struct target_id target;
    struct descriptor descriptor;
    const uint8_t *code; /* from the entry */
    size_t code_size;
    /* The code object's bytes before the code hold its constants, which lie at these addresses. */
    const uint8_t *object;
    uint64_t entry_address;
    uint64_t step_limit;      /* instructions in one workgroup */
    bool is_before_version_5; /* its hidden arguments are then all 0 */
    bool lacks_arguments;     /* it takes more than the two pointers */

    /* The body, if the kernel has one. Messages name its lines, and when it starts, all registers
     * become undefined but those kept, a bit each. */
    bool has_body;
    uint32_t body_at; /* in words */
    uint32_t body_words;
    const struct statement *statements;
    size_t statement_count;
    uint64_t kept_vectors[8]; /* v0 to v255, then a0 to a255 */
    uint32_t kept_sgprs;
};

/* One launch, of 1 to 1024 lanes in each of at least one workgroup. The kernel's two arguments
 * point at the starts of the buffers, and the workgroups share the output in equal parts. */
struct model_dispatch {
    uint32_t groups;
    uint32_t lanes;
    uint32_t shown_lanes; /* padding lanes beyond these cause no warning */
    const uint8_t *input;
    size_t input_size;
    uint8_t *output;
    uint8_t *output_causes; /* one for each byte of the output */
    size_t output_size;
    const atomic_int *stop; /* may be NULL; once it is not 0, the launch fails */
};

/* Returns NULL without memory. */
struct model *model_new(void);
void model_free(struct model *model);

/* Roughly the most memory that a workgroup takes. */
size_t model_footprint(size_t lds, size_t waves);

/* Starts on a kernel, which must outlast its launches. Earlier causes and warnings are forgotten.
 */
void model_load(struct model *model, const struct model_kernel *kernel);

/* Fails with COP_UNSUPPORTED, COP_FAULT, COP_TIMEOUT, COP_NO_MEMORY or, when it is stopped,
 * COP_UNAVAILABLE. */
bool model_run(struct model *model, const struct model_dispatch *dispatch, cop_message *error);

/* Says which line made a byte undefined, and why. */
void model_explain(const struct model *model, uint8_t cause, cop_message *note);

/* The weakest basis of any rule that the body, or a kernel without one, has used since the load. */
enum evidence model_evidence(const struct model *model);

/* Accesses beyond LDS, one for each line. */
const struct messages *model_warnings(const struct model *model);

#endif
