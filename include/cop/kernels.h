/* Checking every kernel and device function of a file. */
#ifndef COP_KERNELS_H
#define COP_KERNELS_H

#include <cop/inspect.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero the struct and set `size`; a field left zero has its default. */
typedef struct cop_kernel_options {
    size_t size;          /* sizeof(cop_kernel_options) */
    const char *target;   /* only the members for this target */
    const char *kernel;   /* only this kernel or function */
    const char *disabled; /* for lint: rules to switch off, such as "clause,dpp-vgpr" */
    uint32_t group[3];    /* for banks: the workgroup's size, by default the kernel's own */
    uint32_t reserved;    /* must be 0 */
} cop_kernel_options;

/* What is found at one instruction. */
typedef struct cop_finding {
    size_t member;
    const char *kernel;
    const char *text; /* of the instruction */
    const char *rule; /* from lint; else empty */
    /* From lint, what is wrong. From banks, what a prediction rests on, or why there is none. */
    const char *message;
    const char *remedy; /* may be empty */
    uint32_t offset;    /* in bytes from the kernel's entry */
    uint32_t is_note;   /* it says only that something could not be checked or predicted */
    uint32_t cycles;    /* from banks, as in cop_bank_cost; else 0 */
    uint32_t ways;
} cop_finding;

/* Finds missing waits, hazards and descriptor faults, as 'cop lint' does, on all cores. `options`
 * may be NULL. The findings last until the next call of either function on this file, and
 * cop_file_warning tells of the members that were left out. A damaged member is an error. */
cop_status cop_file_lint(cop_file *file, const cop_kernel_options *options,
                         const cop_finding **findings, size_t *count, cop_message *error);

/* The same, but with a finding for each LDS access: its bank conflicts, as 'cop banks --in'
 * predicts them. Each kernel's costliest access comes first. */
cop_status cop_file_banks(cop_file *file, const cop_kernel_options *options,
                          const cop_finding **findings, size_t *count, cop_message *error);

#ifdef __cplusplus
}
#endif
#endif
