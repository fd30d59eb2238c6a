/* What the two stand-ins share: GPUs, memory, a loader, and the model to execute on. The
 * environment steers them, as tests/support/standin.h says. */
#ifndef TESTS_GPU_STANDIN_MACHINE_H
#define TESTS_GPU_STANDIN_MACHINE_H

#include "isa/insn.h"
#include "object/code_object.h"

/* Logs a call, and returns the code that it must fail with, or 0. It may also never return. */
unsigned machine_enter(const char *function);
#define ENTER()                                                                                    \
    do {                                                                                           \
        const unsigned injected = machine_enter(__func__);                                         \
        if (injected)                                                                              \
            return injected;                                                                       \
    } while (0)

/* Ends the process if cop has broken a rule for which a real runtime has no error. */
void machine_require(bool condition, const char *rule);

struct gpu {
    unsigned number; /* in STANDIN_GPUS */
    char name[32];
    char architecture[64];
    struct target_id target;
    uint32_t lds;
};

/* Finds the GPUs that ROCR_VISIBLE_DEVICES, and then `filter` unless that is NULL, leave. */
size_t machine_start(const char *filter, struct gpu **gpus);

/* Memory is open to no GPU until it is allowed. Each function fails for an unknown address. */
void *machine_allocate(size_t size, bool for_kernargs);
bool machine_allow(const void *address, const struct gpu *gpu);
bool machine_free(void *address);

/* The bytes that a GPU can reach from an address on. */
size_t machine_reach(const void *address, const struct gpu *gpu, bool for_kernargs);

struct module {
    struct code_object object; /* over the caller's bytes, as in the real runtimes */
    uint8_t *copy;             /* to tell if those change */
    const struct gpu *gpu;
};

enum load_result { LOADED, BAD_OBJECT, WRONG_TARGET };
enum load_result machine_load(struct module *module, const void *image, size_t size,
                              const struct gpu *gpu, unsigned newest_version);
void machine_unload(struct module *module);

/* By its name, or by its descriptor's symbol. NULL if there is none. */
const struct kernel *machine_find(const struct module *module, const char *name, bool by_symbol);

enum run_result { FINISHED, MEMORY_FAULT, ILLEGAL_INSTRUCTION, NEVER_ENDS, TOO_LARGE };
enum run_result machine_run(const struct module *module, const struct kernel *kernel,
                            uint32_t groups, uint32_t lanes, uint32_t lds, const void *kernargs);

/* Prints what ROCr does for a fault that nothing handles. */
_Noreturn void machine_abort(void);

/* The code as the GPU executes it, with any planted faults. It lasts until the next call. */
const uint8_t *machine_plant_faults(struct isa isa, const uint8_t *code, size_t size);

#endif
