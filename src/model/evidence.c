#include "model/evidence.h"

#include "model/meaning.h"
#include "model/tracked.h"

enum {
    ON_GFX1035 = 1 << 0,
    ON_GFX1036 = 1 << 1,
    ON_GFX1100 = 1 << 2,
    ON_GFX1201 = 1 << 3,
    ON_GFX942 = 1 << 4
};

/* In the order of those bits. */
static const struct {
    char name[8];
    enum family_bit family;
} gpus[] = {{"gfx1035", GFX103X},
            {"gfx1036", GFX103X},
            {"gfx1100", GFX11XX},
            {"gfx1201", GFX120X},
            {"gfx942", GFX942}};

static const uint8_t captures[MNEMONIC_COUNT] = {
#define CAPTURED(name, gpus) [OP_##name] = (gpus),
#include "model/captures.def"
#undef CAPTURED
};

/* gfx12's min_num and max_num of LDS are more than new names. */
static unsigned captures_of(const struct opcode *op, const struct target *target) {
    const struct meaning *const meaning = meaning_of(op);
    const bool differs = meaning->action == ACTION_DS_ATOMIC && target_in(target, FROM_GFX12) &&
                         element_is_float(meaning->result) && meaning->variant != PRIMITIVE_ADD;
    return differs ? 0 : captures[op->mnemonic];
}

enum evidence evidence_of(const struct opcode *op, const struct target *target) {
    const unsigned captured = captures_of(op, target);
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if ((captured >> i & 1) && target_in(target, gpus[i].family))
            return EVIDENCE_MEASURED;
    return captured ? EVIDENCE_RELATED : EVIDENCE_MANUAL;
}

const char *evidence_captured_on(const struct opcode *op, const struct target *target,
                                 char text[CAPTURES_TEXT_SIZE]) {
    const unsigned captured = captures_of(op, target);
    char *end = text;
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if (captured >> i & 1)
            end = put_string(put_string(end, end == text ? "" : ", "), gpus[i].name);
    *end = '\0';
    return text;
}

const char *evidence_name_of(const struct opcode *op, const struct target *target) {
    return is_modelled(target, op) ? evidence_name(evidence_of(op, target)) : NULL;
}
