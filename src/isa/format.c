#include "isa/format.h"

#include "isa/operand.h"

static enum format scalar_format(uint32_t word) {
    switch (word >> 23) {
    case 0x17d: return FORMAT_SOP1;
    case 0x17e: return FORMAT_SOPC;
    case 0x17f: return FORMAT_SOPP;
    default: return word >> 28 == 0xb ? FORMAT_SOPK : FORMAT_SOP2;
    }
}

enum format format_of(const struct target *target, uint32_t word) {
    const enum generation generation = target->family->generation;
    if (word >> 31 == 0)
        return word >> 25 == 0x3f ? FORMAT_VOP1 : word >> 25 == 0x3e ? FORMAT_VOPC : FORMAT_VOP2;
    if (word >> 30 == 2)
        return scalar_format(word);
    if (word >> 26 == 0x36)
        return FORMAT_DS;
    if (generation == GFX9 ? word >> 23 == 0x1a7 : word >> 24 == 0xcc)
        return FORMAT_VOP3P;
    if (word >> 26 == (generation == GFX9 ? 0x34 : 0x35))
        return FORMAT_VOP3;
    if (word >> 26 == (generation == GFX9 ? 0x30 : 0x3d))
        return FORMAT_SMEM;
    if (generation == GFX12
            ? word >> 24 == 0xee
            : word >> 26 == 0x37 && field_get(word, generation == GFX11 ? 16 : 14, 2) == 2)
        return FORMAT_GLOBAL;
    return FORMAT_OTHER;
}

static unsigned literal_words(const struct target *target, unsigned source) {
    return source == LITERAL64 && target_in(target, WITH_LITERAL64) ? 2 : source == LITERAL;
}

/* A first source can also stand for a word of SDWA or DPP fields. */
static unsigned extension_words(const struct target *target, unsigned source) {
    enum { DPP8 = 233, DPP8_FETCH_INACTIVE = 234, DPP = 250 };
    return source == DPP || (source == SOURCE_SDWA && target_in(target, UNTIL_GFX10)) ||
           ((source == DPP8 || source == DPP8_FETCH_INACTIVE) && target_in(target, FROM_GFX10));
}

/* The madmk, madak, fmamk and fmaak instructions always have a literal. */
static unsigned constant_words(const struct target *target, unsigned code) {
    if (target_in(target, ANY_GFX9))
        return code == 23 || code == 24 || code == 36 || code == 37;
    if (target_in(target, GFX125X) && (code == 35 || code == 36))
        return 2;
    return code == 44 || code == 45 || code == 55 || code == 56 ||
           (target_in(target, GFX101X) && (code == 32 || code == 33));
}

static unsigned vop3_extra_words(const struct target *target, uint32_t sources) {
    if (target_in(target, FROM_GFX11) && extension_words(target, field_get(sources, 0, 9)))
        return 1;
    return target_in(target, FROM_GFX10) &&
           (field_get(sources, 0, 9) == LITERAL || field_get(sources, 9, 9) == LITERAL ||
            field_get(sources, 18, 9) == LITERAL);
}

/* A scaled matrix product is two VOP3P instructions in one: the first loads the scales. */
static bool is_scaled_matrix(const struct target *target, const uint32_t *words, size_t count) {
    const uint32_t first = words[0] >> 16;
    if (target_in(target, GFX950))
        return first == 0xd3ac && count > 2 &&
               (words[2] >> 16 == 0xd3ad || words[2] >> 16 == 0xd3ae);
    return target_in(target, GFX125X) && (first == 0xcc35 || first == 0xcc3a) && count > 2 &&
           (words[2] >> 16 == 0xcc33 || words[2] >> 16 == 0xcc88);
}

/* Two operations in one instruction. Opcodes 1 and 2 are fmaak and fmamk. */
static unsigned dual_length(uint32_t first, uint32_t second) {
    return 2U + (field_get(first, 0, 9) == LITERAL || field_get(second, 0, 9) == LITERAL ||
                 field_get(first, 22, 4) - 1 < 2 || field_get(first, 17, 5) - 1 < 2);
}

/* The formats that have no rows in the table, by their top six bits. */
static unsigned other_length(const struct target *target, uint32_t first, uint32_t second) {
    /* clang-format off */
    static const uint8_t lengths[GENERATION_COUNT][16] = {
        /*         30 31 32 33 34 35 36 37 38 39 3a 3b 3c 3d 3e 3f */
        [GFX9]  = {1, 2, 1, 1, 1, 1, 1, 2, 2, 1, 2, 1, 2, 1, 1, 1},
        [GFX10] = {1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 2, 1, 2, 1, 2, 1},
        [GFX11] = {1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 2, 1, 2, 1, 2, 1},
        [GFX12] = {1, 3, 1, 1, 3, 1, 1, 1, 1, 3, 1, 3, 1, 1, 2, 1},
    };
    /* clang-format on */
    const enum generation generation = target->family->generation;
    if (generation >= GFX11 && first >> 26 == 0x32)
        return dual_length(first, second);
    if (generation >= GFX11 && first >> 24 == 0xcd) /* interpolation */
        return 2;
    if (target_in(target, GFX125X) && first >> 24 == 0xcf) /* the long dual form */
        return 3;
    if (first >> 26 == 0x3c && (generation == GFX10 || generation == GFX11)) /* image addresses */
        return 2 + (generation == GFX10 ? field_get(first, 1, 2) : first & 1);
    return lengths[MIN(generation, GFX12)][first >> 26 & 15];
}

unsigned insn_length(const struct target *target, const uint32_t *words, size_t count) {
    static const uint8_t setreg_imm32[GENERATION_COUNT] = {20, 21, 19, 19};
    const uint32_t word = words[0];
    const uint32_t second = count > 1 ? words[1] : 0;
    const unsigned scalar_code = field_get(word, 23, 7);
    switch (format_of(target, word)) {
    case FORMAT_SOPP: return 1;
    case FORMAT_SOPK: return 1 + (scalar_code % 32 == setreg_imm32[target->family->generation]);
    case FORMAT_SOP1:
        if (target_in(target, FROM_GFX11) && field_get(word, 8, 8) - 76 < 2)
            return 1; /* s_sendmsg_rtn, whose source is a message's number */
        return 1 + literal_words(target, word & 255);
    case FORMAT_SOP2:
    case FORMAT_SOPC:
        if (target_in(target, FROM_GFX11) && (scalar_code == 69 || scalar_code == 70))
            return 2; /* s_fmaak_f32 and s_fmamk_f32 */
        return 1 + MAX(literal_words(target, word & 255), literal_words(target, word >> 8 & 255));
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC:
        if (constant_words(target, word >> 25))
            return 1 + constant_words(target, word >> 25);
        return 1 + literal_words(target, word & 511) + extension_words(target, word & 511);
    case FORMAT_VOP3:
    case FORMAT_VOP3P:
        return is_scaled_matrix(target, words, count) ? 4 : 2 + vop3_extra_words(target, second);
    case FORMAT_GLOBAL: return target_in(target, FROM_GFX12) ? 3 : 2;
    case FORMAT_DS:
    case FORMAT_SMEM: return 2;
    case FORMAT_OTHER: break;
    }
    return other_length(target, word, second);
}
