/* Values that LLVM's syntax spells with names, such as hwreg(HW_REG_MODE) or vmcnt(0). */
#ifndef ISA_SYMBOLIC_SYMBOLIC_H
#define ISA_SYMBOLIC_SYMBOLIC_H

#include "isa/scanner.h"
#include "isa/target.h"

enum symbolic {
    /* Whole operands. */
    SYMBOLIC_WAITCNT,
    SYMBOLIC_DEPCTR,
    SYMBOLIC_DELAY,
    SYMBOLIC_HWREG,
    SYMBOLIC_SENDMSG,
    SYMBOLIC_GPR_INDEX,
    SYMBOLIC_VERSION,
    SYMBOLIC_EXPORT_TARGET,
    SYMBOLIC_ATTRIBUTE, /* attribute << 2 | channel */
    SYMBOLIC_INTERP_SLOT,

    /* What follows a modifier's name and colon. */
    SYMBOLIC_SWIZZLE,
    SYMBOLIC_BUFFER_FORMAT, /* on gfx9, dfmt | nfmt << 4 */
    SYMBOLIC_DIM,
    SYMBOLIC_SDWA_SELECT,
    SYMBOLIC_SDWA_UNUSED,
    SYMBOLIC_SCOPE,
    SYMBOLIC_TH_LOAD, /* these three: see enum temporal_hint */
    SYMBOLIC_TH_STORE,
    SYMBOLIC_TH_ATOMIC,
    SYMBOLIC_MATRIX_FORMAT,
    SYMBOLIC_MATRIX_SCALE,
    SYMBOLIC_MATRIX_SCALE_FORMAT,
    SYMBOLIC_DPP8,

    /* A modifier with its name, such as row_shl:1. */
    SYMBOLIC_DPP_CONTROL,

    SYMBOLIC_COUNT
};

/* The name of a temporal hint depends on the scope. So symbolic_print takes the hint with the
 * scope above it, and symbolic_parse adds flags for the scopes that the name allows. */
enum temporal_hint {
    TH_MASK = 7,
    TH_SCOPE_SHIFT = 3,
    TH_SYSTEM_SCOPE = 3, /* the value of SCOPE_SYS */
    TH_NEEDS_SYSTEM_SCOPE = 8,
    TH_FORBIDS_SYSTEM_SCOPE = 16,
};

/* The most room that symbolic_print needs. */
enum { SYMBOLIC_TEXT_SIZE = 160 };

bool symbolic_parse(struct scanner *scanner, const struct target *target, enum symbolic kind,
                    uint32_t *value);

/* Writes text that parses to exactly this value, and returns its end; NULL if there is none. Where
 * LLVM prints names that lose some bits, this writes the number. */
char *symbolic_print(char *out, const struct target *target, enum symbolic kind, uint32_t value);

/* Whether SYMBOLIC_DPP_CONTROL starts with this name, on any target. */
bool is_dpp_control_name(struct text name);

/* Gives the value of a name such as UC_VERSION_GFX10, which any expression may use. */
bool microcode_version_named(const struct target *target, struct text text, int64_t *value);

/* The fields of SYMBOLIC_WAITCNT, then those of SYMBOLIC_DEPCTR, in the order that LLVM prints. */
enum wait_field {
    WAIT_FIELD_VMCNT,
    WAIT_FIELD_EXPCNT,
    WAIT_FIELD_LGKMCNT,
    WAIT_FIELD_HOLD_CNT,
    WAIT_FIELD_SA_SDST,
    WAIT_FIELD_VA_VDST,
    WAIT_FIELD_VA_SDST,
    WAIT_FIELD_VA_SSRC,
    WAIT_FIELD_VA_VCC,
    WAIT_FIELD_VM_VSRC,
    WAIT_FIELD_COUNT
};

/* The count in an operand. That of UINT16_MAX is the greatest, which waits for nothing. */
unsigned wait_field_get(const struct target *target, enum wait_field field, uint32_t operand);

/* The operand with the low bits of `count` in that field. */
uint32_t wait_field_set(const struct target *target, enum wait_field field, uint32_t operand,
                        unsigned count);

#endif
