#include "conform/twists.h"

#include "base/hash.h"
#include "conform/scaffold.h"

enum { TRIES = 24, MOST_TWISTED_FIELDS = 6, SPARE_SGPR = 40 };

/* What an instruction must be for a twist to apply. */
enum subject {
    ANY,
    PER_LANE,   /* each lane works by itself, whatever EXEC is */
    ARITHMETIC, /* scalar or vector */
    ON_FLOATS,
    ROUNDING,  /* it gives a float */
    NARROWING, /* it gives a float of 16 bits or fewer */
    ACCESS,    /* of LDS, global or flat memory */
};

struct twist {
    char name[16];
    enum subject subject;
    bool (*apply)(struct draft *draft, const struct twist *twist);
    enum extension extension;
    uint8_t field_count;
    uint8_t fields[MOST_TWISTED_FIELDS];    /* enum field */
    uint16_t swizzle_mode, swizzle_choices; /* the pattern's fixed bits, and its random ones */
};

static uint64_t draw(struct draft *draft, uint64_t limit) {
    return random_next(&draft->random) % limit;
}

static bool holds_floats(enum element element) {
    return element_is_float(element) || element == ELEMENT_F16_PAIR ||
           element == ELEMENT_BF16_PAIR || element == ELEMENT_MIXED_F16 ||
           element == ELEMENT_MIXED_BF16;
}

#define ACTION_BIT(name) (UINT64_C(1) << ACTION_##name)

static bool is_subject(const struct draft *draft, enum subject subject) {
    const struct opcode *const op = draft->insn.op;
    const struct meaning *const meaning = meaning_of(op);
    const bool is_vector = opcode_unit(op) > UNIT_SMEM;
    const bool takes_floats =
        holds_floats(meaning->sources[0]) || holds_floats(meaning->sources[1]);
    const bool converts = takes_floats && !opcode_has(op, COMPARES);
    /* These need all lanes, or have none. */
    const uint64_t whole_wave = ACTION_BIT(MATRIX) | ACTION_BIT(TRANSPOSE) |
                                ACTION_BIT(DS_TRANSPOSE) | ACTION_BIT(SALU) | ACTION_BIT(CACHE) |
                                ACTION_BIT(NOP);
    switch (subject) {
    case PER_LANE: return is_vector && !(whole_wave >> meaning->action & 1);
    case ARITHMETIC:
        return (meaning->action == ACTION_VALU || meaning->action == ACTION_SALU) &&
               !opcode_has(op, RELATIVE);
    case ON_FLOATS: return takes_floats || holds_floats(meaning->result);
    case ROUNDING: return converts || holds_floats(meaning->result);
    case NARROWING:
        return (converts || holds_floats(meaning->result)) && meaning->result != ELEMENT_F32 &&
               meaning->result != ELEMENT_F64;
    case ACCESS:
        return is_vector && opcode_has(op, LOADS | STORES) && meaning->action != ACTION_DS_SRC2 &&
               !moves_a_block(&draft->insn) && !copies_to_lds(&draft->insn);
    default: return true;
    }
}

static bool plain(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->keeps_old = false;
    draft->wants_edges = true;
    return true;
}

static bool partial_exec(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->exec = (random_next(&draft->random) | 2) & ~UINT64_C(1) & low_bits(draft->isa.wave);
    return true;
}

static bool other_wave(struct draft *draft, const struct twist *twist) {
    const struct isa isa = {draft->isa.target, draft->isa.wave == 32 ? 64 : 32};
    if (!target_has_wave(isa.target, isa.wave) ||
        !draft_start(draft, isa, draft->insn.op, draft->random))
        return false;
    draft->keeps_old = true;
    return draft->script || !is_subject(draft, PER_LANE) || partial_exec(draft, twist);
}

/* One that the other twists do not reach: VOP3, the second half of VOPD, an atomic that returns. */
static bool other_form(struct draft *draft, const struct twist *twist) {
    const unsigned count = opcode_form_count(draft->insn.op);
    const unsigned first = (unsigned)draw(draft, count);
    for (unsigned i = 0; i < count; i++) {
        struct draft other = *draft;
        if (draft_take_form(&other, (first + i) % count) &&
            insn_extension(&other.insn) == twist->extension &&
            memcmp(other.insn.words, draft->insn.words, sizeof(uint32_t) * other.insn.length) !=
                0) {
            *draft = other;
            return true;
        }
    }
    return false;
}

/* Tries a change in each of the instruction's encodings with this extension, until one takes it. */
static bool in_some_form(struct draft *draft, const struct twist *twist,
                         bool (*change)(struct draft *, const struct twist *)) {
    for (unsigned form = 0; form < opcode_form_count(draft->insn.op); form++) {
        struct draft other = *draft;
        if (draft_take_form(&other, form) && insn_extension(&other.insn) == twist->extension &&
            (change(&other, twist) || twist->extension != EXTENSION_NONE)) {
            *draft = other;
            return true;
        }
    }
    return false;
}

/* With such a mask DPP would write nothing, and so show nothing of the instruction. */
static bool masks_every_lane(struct isa isa, const struct insn *insn) {
    enum { ROW_LANES = 16 };
    return insn_extension(insn) == EXTENSION_DPP16 &&
           (!(insn_field(insn, FIELD_ROW_MASK) & low_bits(isa.wave / ROW_LANES)) ||
            !insn_field(insn, FIELD_BANK_MASK));
}

static bool change_field(struct draft *draft, enum field field) {
    for (unsigned i = 0; i < TRIES && insn_takes(&draft->insn, field); i++) {
        struct insn changed = draft->insn;
        struct insn sized;
        insn_set_field(&changed, field, (uint32_t)random_next(&draft->random));
        /* A field may decide how wide an operand is. */
        if (insn_decode(draft->isa, changed.words, changed.length, &sized) &&
            !masks_every_lane(draft->isa, &sized) && draft_take(draft, &sized))
            return true;
    }
    return false;
}

/* The first field that there is always changes, and each further one half of the time. */
static bool change_fields(struct draft *draft, const struct twist *twist) {
    bool has_changed = false;
    for (unsigned i = 0; i < twist->field_count; i++)
        if (!has_changed || draw(draft, 2))
            has_changed |= change_field(draft, twist->fields[i]);
    return has_changed;
}

static bool fields(struct draft *draft, const struct twist *twist) {
    if (!in_some_form(draft, twist, change_fields))
        return false;
    return twist->extension == EXTENSION_NONE || draw(draft, 2) || partial_exec(draft, twist);
}

/* omod is ignored in some modes, so it gets a probe in those where it is not. */
static bool omod_in_effect(struct draft *draft, const struct twist *twist) {
    int32_t *const modes = draft->settings.value;
    modes[SETTING_DENORM32] = modes[SETTING_DENORM16] = 0;
    modes[SETTING_IEEE] =
        target_in(draft->isa.target, setting_infos[SETTING_IEEE].families) ? 0 : UNSET;
    return fields(draft, twist);
}

/* Sets it on one operand that takes it, and on each other half of the time. */
static bool flag_operands(struct draft *draft, enum operand_flag flag) {
    const unsigned first = (unsigned)draw(draft, SLOT_SOURCE3);
    bool has_changed = false;
    for (unsigned i = 0; i < SLOT_SOURCE3; i++) {
        struct insn changed = draft->insn;
        struct operand *const operand = &changed.operands[(first + i) % SLOT_SOURCE3];
        operand->flags |= (uint8_t)flag;
        if (operand->count && (!has_changed || draw(draft, 2)))
            has_changed |= draft_take(draft, &changed);
    }
    return has_changed;
}

static bool change_negation(struct draft *draft, const struct twist *twist) {
    return change_fields(draft, twist) || flag_operands(draft, OPERAND_NEG);
}

static bool negation(struct draft *draft, const struct twist *twist) {
    return in_some_form(draft, twist, change_negation);
}

static bool change_magnitudes(struct draft *draft, const struct twist *twist) {
    (void)twist;
    if (!flag_operands(draft, OPERAND_ABS))
        return false;
    if (draw(draft, 2)) /* neg comes after abs */
        flag_operands(draft, OPERAND_NEG);
    return true;
}

static bool magnitudes(struct draft *draft, const struct twist *twist) {
    return in_some_form(draft, twist, change_magnitudes);
}

static bool change_halves(struct draft *draft, const struct twist *twist) {
    return flag_operands(draft, OPERAND_HIGH) || change_fields(draft, twist);
}

static bool halves(struct draft *draft, const struct twist *twist) {
    return in_some_form(draft, twist, change_halves);
}

static bool replace_source(struct draft *draft, unsigned code, uint32_t literal) {
    struct insn changed = draft->insn;
    struct operand *const source = &changed.operands[SLOT_SOURCE0];
    source->code = (uint16_t)code;
    source->flags &= (uint8_t)~OPERAND_HALF;
    changed.literal = literal;
    return source->count && draft_take(draft, &changed);
}

static bool inline_constant(struct draft *draft, const struct twist *twist) {
    enum { INTEGERS = 81, FLOATS = 9 };
    const bool is_float = draw(draft, 2);
    (void)twist;
    return replace_source(draft,
                          (unsigned)(is_float ? CONSTANT_FLOATS + draw(draft, FLOATS)
                                              : CONSTANT_ZERO + draw(draft, INTEGERS)),
                          (uint32_t)draft->insn.literal);
}

/* Also the constant that some instructions always have, and the 16 bits of SOPK. */
static bool literal(struct draft *draft, const struct twist *twist) {
    const uint32_t value = (uint32_t)random_next(&draft->random);
    const uint32_t not_inline = (value & ~UINT32_C(0xff)) | 0x55; /* in 16 bits either */
    (void)twist;
    if (insn_takes(&draft->insn, FIELD_IMMEDIATE)) {
        struct insn changed = draft->insn;
        insn_set_field(&changed, FIELD_IMMEDIATE, value);
        return draft_take(draft, &changed);
    }
    return replace_source(draft, LITERAL, not_inline) ||
           replace_source(draft, LITERAL, not_inline & 0xffff);
}

static bool scalar_source(struct draft *draft, const struct twist *twist) {
    (void)twist;
    return is_vgpr(draft->insn.operands[SLOT_SOURCE0].code) &&
           replace_source(draft, SPARE_SGPR, (uint32_t)draft->insn.literal);
}

static bool flushing(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->settings.value[SETTING_DENORM32] = (int32_t)draw(draft, 3);
    draft->settings.value[SETTING_DENORM16] = (int32_t)draw(draft, 3);
    draft->wants_edges = true;
    return true;
}

static bool rounding(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->settings.value[SETTING_ROUND32] = 1 + (int32_t)draw(draft, 3);
    draft->settings.value[SETTING_ROUND16] = 1 + (int32_t)draw(draft, 3);
    return true;
}

static bool without_ieee(struct draft *draft, const struct twist *twist) {
    draft->settings.value[SETTING_IEEE] = draft->settings.value[SETTING_DX10_CLAMP] = 0;
    draft->wants_edges = true;
    if (!target_in(draft->isa.target, setting_infos[SETTING_IEEE].families) ||
        opcode_has(draft->insn.op, COMPARES))
        return false;
    if (draw(draft, 2)) /* only a clamp shows the other of the two modes */
        in_some_form(draft, twist, change_fields);
    return true;
}

static bool fp16_overflow(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->settings.value[SETTING_FP16_OVERFLOW] = 1;
    return true;
}

/* Within the lane's own memory. In LDS all lanes may move together, into the first 4096 bytes. */
static bool offset(struct draft *draft, const struct twist *twist) {
    const struct behaviour *const behaviour = opcode_behaviour(draft->insn.op);
    const unsigned unit = behaviour->bytes == 12 ? 16 : behaviour->bytes;
    const unsigned room = behaviour->unit == UNIT_LDS ? 2048 : RESULT_BYTES;
    struct insn changed = draft->insn;
    (void)twist;
    if (insn_has_two_addresses(&changed)) {
        insn_set_field(&changed, FIELD_OFFSET0, insn_field(&changed, FIELD_OFFSET1) + 1);
        insn_set_field(&changed, FIELD_OFFSET1, 1);
    } else if (insn_takes(&changed, FIELD_OFFSET)) {
        insn_set_field(&changed, FIELD_OFFSET, unit * (1 + (uint32_t)draw(draft, room / unit - 1)));
    }
    return draft_take(draft, &changed);
}

/* An atomic would fault. */
static bool misaligned(struct draft *draft, const struct twist *twist) {
    const struct opcode *const op = draft->insn.op;
    const enum action action = meaning_of(op)->action;
    const unsigned bytes = opcode_behaviour(op)->bytes;
    struct insn changed = draft->insn;
    (void)twist;
    if ((action != ACTION_DS_LOAD && action != ACTION_DS_STORE && action != ACTION_LOAD &&
         action != ACTION_STORE) ||
        bytes < 2 || bytes > 12 || insn_has_two_addresses(&changed) ||
        !changed.operands[SLOT_ADDRESS].count)
        return false;
    insn_set_field(&changed, FIELD_OFFSET, 1 + 2 * (uint32_t)draw(draft, 2));
    return draft_take(draft, &changed);
}

/* One twist for each of the swizzle's modes, which the top bits of its pattern choose. */
static bool swizzle(struct draft *draft, const struct twist *twist) {
    struct insn changed = draft->insn;
    if (meaning_of(changed.op)->action != ACTION_DS_SWIZZLE)
        return false;
    insn_set_field(&changed, FIELD_OFFSET,
                   twist->swizzle_mode |
                       (twist->swizzle_choices & (uint32_t)random_next(&draft->random)));
    return draft_take(draft, &changed);
}

/* The other probes of a matrix product have exact results. */
static bool inexact_matrices(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->row_style = ROWS_NEAR_ONE;
    return opcode_has(draft->insn.op, MATRIX);
}

static bool special_matrices(struct draft *draft, const struct twist *twist) {
    (void)twist;
    draft->row_style = ROWS_MIXED;
    return opcode_has(draft->insn.op, MATRIX);
}

#define FIELDS(...)                                                                                \
    sizeof((uint8_t[]){__VA_ARGS__}), {                                                            \
        __VA_ARGS__                                                                                \
    }

static const struct twist twists[] = {
    [TWIST_PLAIN] = {"plain", ANY, plain},
    {"other-wave", ANY, other_wave},
    {"exec", PER_LANE, partial_exec},
    {"other-form", ANY, other_form},
    {"constant", ARITHMETIC, inline_constant},
    {"literal", ARITHMETIC, literal},
    {"sgpr", ARITHMETIC, scalar_source},
    {"abs", ANY, magnitudes},
    {"neg", ANY, negation, EXTENSION_NONE, FIELDS(FIELD_NEG_LO, FIELD_NEG_HI)},
    {"halves", ANY, halves, EXTENSION_NONE, FIELDS(FIELD_OP_SEL, FIELD_OP_SEL_HI)},
    {"clamp", ANY, fields, EXTENSION_NONE, FIELDS(FIELD_CLAMP)},
    {"omod", ANY, fields, EXTENSION_NONE, FIELDS(FIELD_OMOD)},
    {"omod-flushing", ANY, omod_in_effect, EXTENSION_NONE, FIELDS(FIELD_OMOD)},
    {"selectors", ANY, fields, EXTENSION_NONE,
     FIELDS(FIELD_BYTE_SEL, FIELD_BITOP3, FIELD_SCALE_SEL, FIELD_INDEX_KEY)},
    {"broadcast", ANY, fields, EXTENSION_NONE, FIELDS(FIELD_BLGP, FIELD_CBSZ, FIELD_ABID)},
    {"formats", ANY, fields, EXTENSION_NONE,
     FIELDS(FIELD_MATRIX_A_FMT, FIELD_MATRIX_B_FMT, FIELD_MATRIX_A_SCALE, FIELD_MATRIX_B_SCALE)},
    {"dpp16", ANY, fields, EXTENSION_DPP16,
     FIELDS(FIELD_DPP_CTRL, FIELD_ROW_MASK, FIELD_BANK_MASK, FIELD_BOUND_CTRL, FIELD_FI)},
    {"dpp8", ANY, fields, EXTENSION_DPP8, FIELDS(FIELD_DPP8)},
    {"sdwa", ANY, fields, EXTENSION_SDWA,
     FIELDS(FIELD_SRC0_SEL, FIELD_SRC1_SEL, FIELD_DST_SEL, FIELD_DST_UNUSED)},
    {"denormals", ON_FLOATS, flushing},
    {"rounding", ROUNDING, rounding},
    {"no-ieee", ON_FLOATS, without_ieee, EXTENSION_NONE, FIELDS(FIELD_CLAMP)},
    {"fp16-overflow", NARROWING, fp16_overflow},
    {"offset", ACCESS, offset},
    {"glc", ANY, fields, EXTENSION_NONE, FIELDS(FIELD_GLC)},
    {"misaligned", ACCESS, misaligned},
    {"bit-mask", ANY, swizzle, .swizzle_mode = 0, .swizzle_choices = 0x7fff},
    {"quads", ANY, swizzle, .swizzle_mode = 0x8000, .swizzle_choices = 0xff},
    {"rotate", ANY, swizzle, .swizzle_mode = 0xc000, .swizzle_choices = 0x7ff},
    {"fft", ANY, swizzle, .swizzle_mode = 0xe000, .swizzle_choices = 0x1f},
    {"inexact", ANY, inexact_matrices},
    {"specials", ANY, special_matrices},
};
_Static_assert(COUNT_OF(twists) == TWIST_COUNT, "twists.h counts the twists");

const char *twist_name(size_t twist) {
    return twists[twist].name;
}

bool twist_apply(size_t twist, struct draft *draft) {
    const struct twist *const chosen = &twists[twist];
    if (draft->script && chosen->apply != plain && chosen->apply != other_wave)
        return false;
    draft->keeps_old = true;
    return is_subject(draft, chosen->subject) && chosen->apply(draft, chosen);
}
