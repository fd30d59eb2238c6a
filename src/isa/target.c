#include "isa/target.h"

#include "isa/generated/sets.h"

#include "isa/products.h"

/* clang-format off */
/* In the order of enum family_bit. */
static const struct family families[] = {
    /* name            bit      generation  max LDS  LDS granule  VGPR granule  SGPRs */
    {"gfx900-gfx906, gfx909, gfx90c", GFX900,  GFX9,       65536,   512,         4,            102},
    {"gfx908",          GFX908,  GFX9,       65536,   512,         4,            102},
    {"gfx90a",          GFX90A,  GFX9,       65536,   512,         8,            102},
    {"gfx942",          GFX942,  GFX9,       65536,   512,         8,            102},
    {"gfx950",          GFX950,  GFX9,       163840,  1280,        8,            102},
    {"gfx1010-gfx1013", GFX101X, GFX10,      65536,   512,         8,            106},
    {"gfx1030-gfx1036", GFX103X, GFX10,      65536,   1024,        8,            106},
    {"gfx1100-gfx1153", GFX11XX, GFX11,      65536,   1024,        8,            106},
    {"gfx1200, gfx1201", GFX120X, GFX12,     65536,   1024,        8,            106},
    {"gfx1250, gfx1251", GFX125X, GFX12,     327680,  2048,        16,           106},
};

/* gfx8 has the descriptor and the instruction formats of gfx900, and earlier GPUs its descriptor. */
static const struct family gfx6 = {"gfx6", GFX900, GFX9, 32768, 256, 4, 104, true};
static const struct family gfx7 = {"gfx7", GFX900, GFX9, 65536, 512, 4, 104, true};
static const struct family gfx8 = {"gfx8", GFX900, GFX9, 65536, 512, 4, 102, false};
/* clang-format on */

#define FAMILY(bit) families[__builtin_ctz(bit)]

const struct target targets[] = {
#define ROW(name, machine, bit, set, features, vgpr_file, architecture, generic)                   \
    {name, architecture, &FAMILY(bit), vgpr_file, machine, features, SET_##set, generic},
#define TARGET(...) ROW(__VA_ARGS__, false)
#define GENERIC(...) ROW(__VA_ARGS__, true)
#define RETIRED(...)
#include "isa/targets.def"
#undef TARGET
#undef GENERIC
#undef RETIRED
};

static const struct target retired_targets[] = {
#define TARGET(...)
#define GENERIC(...)
#define RETIRED(name, machine, family, set, features, vgpr_file, architecture)                     \
    {name, architecture, &(family), vgpr_file, machine, features, SET_##set, false, true},
#include "isa/targets.def"
};

const size_t target_count = COUNT_OF(targets);

const struct target *target_by_elf_machine(unsigned machine) {
    for (size_t i = 0; i < target_count; i++)
        if (targets[i].elf_machine == machine)
            return &targets[i];
    for (size_t i = 0; i < COUNT_OF(retired_targets); i++)
        if (retired_targets[i].elf_machine == machine)
            return &retired_targets[i];
    return NULL;
}

bool target_check_current(const struct target *target, cop_message *error) {
    return !target->retired ||
           refuse(
               error,
               "%s (%s) is an old target: cop inspects its code objects, but cannot encode, patch "
               "or run for it\n'cop targets' lists the targets",
               target->name, target->architecture);
}

static bool find_target(struct text name, const struct target **found, cop_message *error) {
    const bool may_be_product = !text_starts_with(name, "gfx");
    if (may_be_product && product_target(name))
        name = text_of(product_target(name));
    for (*found = targets; *found < targets + target_count; ++*found)
        if (text_is(name, (*found)->name))
            return true;
    for (size_t i = 0; i < COUNT_OF(retired_targets); i++)
        if (text_is(name, retired_targets[i].name))
            return target_check_current(&retired_targets[i], error);
    const struct text product = may_be_product ? product_nearest(name) : text_of("");
    if (product.length)
        return refuse(error,
                      "unknown target '" QUOTE "'\nthe nearest product is " QUOTE
                      "; 'cop targets' lists them all",
                      QUOTED(name), QUOTED(product));
    const struct target *nearest = targets;
    for (size_t i = 1; i < target_count; i++)
        if (text_distance(name, targets[i].name) < text_distance(name, nearest->name))
            nearest = &targets[i];
    if (text_distance(name, nearest->name) > 3)
        return refuse(error, "unknown target '" QUOTE "'\n'cop targets' lists the targets",
                      QUOTED(name));
    return refuse(
        error, "unknown target '" QUOTE "'\nthe nearest name is %s; 'cop targets' lists them all",
        QUOTED(name), nearest->name);
}

static bool parse_feature(struct text suffix, struct target_id *id, cop_message *error) {
    const bool on = text_is(suffix, "xnack+") || text_is(suffix, "sramecc+");
    if (!on && !text_is(suffix, "xnack-") && !text_is(suffix, "sramecc-"))
        return refuse(error,
                      "unknown target feature '" QUOTE
                      "'\nthe features are :xnack+, :xnack-, :sramecc+ and :sramecc-",
                      QUOTED(suffix));
    const bool is_xnack = text_starts_with(suffix, "xnack");
    const char *const name = is_xnack ? "xnack" : "sramecc";
    enum feature_state *const state = is_xnack ? &id->xnack : &id->sramecc;
    if (*state == FEATURE_ABSENT)
        return refuse(error, "%s has no %s feature\nleave out ':" QUOTE "'", id->target->name, name,
                      QUOTED(suffix));
    if (*state != FEATURE_ANY)
        return refuse(error, "the target states %s twice\nkeep one", name);
    *state = on ? FEATURE_ON : FEATURE_OFF;
    return true;
}

bool target_id_parse(const char *name, struct target_id *id, cop_message *error) {
    struct target_id parsed;
    if (text_starts_with(text_of(name), TARGET_TRIPLE))
        name += strlen(TARGET_TRIPLE);
    const char *end = strchrnul(name, ':');
    if (!find_target(text_trim(text_between(name, end)), &parsed.target, error))
        return false;
    parsed.xnack = parsed.target->features & XNACK ? FEATURE_ANY : FEATURE_ABSENT;
    parsed.sramecc = parsed.target->features & SRAMECC ? FEATURE_ANY : FEATURE_ABSENT;
    while (*end) {
        const char *const start = end + 1;
        end = strchrnul(start, ':');
        if (!parse_feature(text_trim(text_between(start, end)), &parsed, error))
            return false;
    }
    *id = parsed;
    return true;
}

const char *target_id_format(const struct target_id *id, char text[TARGET_ID_SIZE]) {
    char *out = put_string(text, id->target->name);
    if (id->sramecc >= FEATURE_OFF)
        out = put_string(out, id->sramecc == FEATURE_ON ? ":sramecc+" : ":sramecc-");
    if (id->xnack >= FEATURE_OFF)
        out = put_string(out, id->xnack == FEATURE_ON ? ":xnack+" : ":xnack-");
    *out = '\0';
    return text;
}

const char *target_triple_format(const struct target_id *id, char text[TARGET_TRIPLE_SIZE]) {
    target_id_format(id, put_string(text, TARGET_TRIPLE));
    return text;
}

bool target_check_wave(const struct target *target, unsigned wave, cop_message *error) {
    if (wave != 32 && wave != 64)
        return refuse(error, "a wave cannot have %u lanes\nuse 32 or 64", wave);
    if (!target_has_wave(target, wave))
        return refuse(error, "%s has no wave%u\nuse --wave %u, or leave the wave size out",
                      target->name, wave, target_default_wave(target));
    return true;
}

const char *families_format(unsigned set, char text[FAMILIES_TEXT_SIZE]) {
    char *out = text;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (set & families[i].bit)
            out = put_string(put_string(out, out == text ? "" : ", "), families[i].name);
    *out = '\0';
    return text;
}

const char *sets_format(uint32_t sets, char text[FAMILIES_TEXT_SIZE]) {
    enum { LONGEST_NAME = 40 };
    char *out = text;
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        bool is_whole = true;
        for (const struct target *target = targets; target < targets + target_count; target++)
            is_whole &= target->family != family || target->generic || (sets >> target->set & 1);
        for (const struct target *target = targets; target < targets + target_count; target++) {
            if (target->family != family || target->generic || !(sets >> target->set & 1) ||
                out > text + FAMILIES_TEXT_SIZE - LONGEST_NAME)
                continue;
            out = put_string(out, out == text ? "" : ", ");
            out = put_string(out, is_whole ? family->name : target->name);
            if (is_whole)
                break;
        }
    }
    *out = '\0';
    return text;
}
