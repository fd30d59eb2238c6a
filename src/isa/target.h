/* Targets, and the families that they share an instruction set with. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "base/message.h"
#include "base/text.h"

/* Within a generation, an instruction has one opcode. */
enum generation { GFX9, GFX10, GFX11, GFX12, GENERATION_COUNT };

/* Each is a bit, so that a table can name a set of them. */
enum family_bit {
    GFX900 = 1 << 0,
    GFX908 = 1 << 1,
    GFX90A = 1 << 2,
    GFX942 = 1 << 3,
    GFX950 = 1 << 4,
    GFX101X = 1 << 5,
    GFX103X = 1 << 6,
    GFX11XX = 1 << 7,
    GFX120X = 1 << 8,
    GFX125X = 1 << 9,

    ANY_GFX9 = GFX900 | GFX908 | GFX90A | GFX942 | GFX950,
    ANY_GFX10 = GFX101X | GFX103X,
    FROM_GFX12 = GFX120X | GFX125X,
    FROM_GFX11 = GFX11XX | FROM_GFX12,
    FROM_GFX10 = ANY_GFX10 | FROM_GFX11,
    UNTIL_GFX10 = ANY_GFX9 | ANY_GFX10,
    UNTIL_GFX11 = UNTIL_GFX10 | GFX11XX,
    EVERY_FAMILY = ANY_GFX9 | FROM_GFX10,

    /* The families that have a trait. */
    WITH_WAVE32 = FROM_GFX10,
    WITH_WAVE64 = EVERY_FAMILY & ~GFX125X,
    WITH_UNIFIED_AGPRS = GFX90A | GFX942 | GFX950, /* one file with the VGPRs, and open to DS */
    WITH_AGPRS = GFX908 | WITH_UNIFIED_AGPRS,
    WITH_EVEN_TUPLES = WITH_UNIFIED_AGPRS | GFX125X,
    WITH_GDS = UNTIL_GFX11 & ~WITH_UNIFIED_AGPRS,
    WITH_WGP_MODE = FROM_GFX10 & ~GFX125X,
    WITH_LITERAL64 = GFX125X,
};

struct family {
    const char *name;
    enum family_bit bit;
    enum generation generation;
    uint32_t max_lds;
    uint16_t lds_granule; /* the larger one, where sources disagree */
    uint8_t vgpr_granule; /* of the descriptor's field, in the narrowest wave */
    uint8_t sgprs;        /* that code can name */
    bool is_opaque;       /* older than gfx8: cop cannot even tell its instructions apart */
};

enum target_feature { XNACK = 1, SRAMECC = 2 };

struct target {
    const char *name;
    const char *architecture;
    const struct family *family;
    uint16_t vgpr_file;
    uint8_t elf_machine;
    uint8_t features; /* of enum target_feature */
    uint8_t set;      /* its instruction set, of those in tables/sets.txt */
    bool generic;
    bool retired; /* cop inspects its objects, and nothing more; it is not among `targets` */
};

/* The values are those of the ELF header's flags. */
enum feature_state { FEATURE_ABSENT, FEATURE_ANY, FEATURE_OFF, FEATURE_ON };

/* A target with its suffixes, as in gfx90a:sramecc+:xnack-. */
struct target_id {
    const struct target *target;
    enum feature_state xnack;
    enum feature_state sramecc;
};

#define TARGET_TRIPLE "amdgcn-amd-amdhsa--"
enum { TARGET_ID_SIZE = 48, TARGET_TRIPLE_SIZE = sizeof TARGET_TRIPLE + TARGET_ID_SIZE };

extern const struct target targets[];
extern const size_t target_count;

static inline bool target_in(const struct target *target, unsigned families) {
    return (target->family->bit & families) != 0;
}

/* Whether code for a generic target runs on this one. */
static inline bool target_covers(const struct target *generic, const struct target *target) {
    return generic->generic &&
           target_in(target, target_in(generic, GFX942) ? GFX942 | GFX950 : generic->family->bit);
}

static inline bool target_has_wave(const struct target *target, unsigned wave) {
    return target_in(target, wave == 32 ? WITH_WAVE32 : WITH_WAVE64);
}

static inline unsigned target_default_wave(const struct target *target) {
    return target_in(target, WITH_WAVE32) ? 32 : 64;
}

static inline bool target_id_equal(const struct target_id *a, const struct target_id *b) {
    return a->target == b->target && a->xnack == b->xnack && a->sramecc == b->sramecc;
}

/* Returns NULL for a processor that cop does not know. The target may be a retired one. */
const struct target *target_by_elf_machine(unsigned machine);

/* Takes either case, and a leading "amdgcn-amd-amdhsa--". */
bool target_id_parse(const char *name, struct target_id *id, cop_message *error);

/* Writes LLVM's spelling, and returns `text`. */
const char *target_id_format(const struct target_id *id, char text[TARGET_ID_SIZE]);

/* The same, after TARGET_TRIPLE. */
const char *target_triple_format(const struct target_id *id, char text[TARGET_TRIPLE_SIZE]);

/* Refuses a retired target. */
bool target_check_current(const struct target *target, cop_message *error);

bool target_check_wave(const struct target *target, unsigned wave, cop_message *error);

/* Names a set of families, as in "gfx942, gfx950", and returns `text`. */
enum { FAMILIES_TEXT_SIZE = 224 };
const char *families_format(unsigned set, char text[FAMILIES_TEXT_SIZE]);

/* The same for instruction sets, a bit each. */
const char *sets_format(uint32_t sets, char text[FAMILIES_TEXT_SIZE]);

#endif
