/* A form is one encoding of an instruction, such as _e32 or _dpp: where its bits lie, and which
 * operands and modifiers it takes. tools/isa/generate.py works the forms out from the tables. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include "isa/generated/fields.h"
#include "isa/opcode.h"
#include "isa/operand.h"

enum format {
    FORMAT_SOP1,
    FORMAT_SOP2,
    FORMAT_SOPC,
    FORMAT_SOPK,
    FORMAT_SOPP,
    FORMAT_SMEM,
    FORMAT_VOP1,
    FORMAT_VOP2,
    FORMAT_VOPC,
    FORMAT_VOP3,
    FORMAT_VOP3P,
    FORMAT_VOPD,
    FORMAT_VOPD3,
    FORMAT_VINTRP,
    FORMAT_VINTERP,
    FORMAT_LDSDIR,
    FORMAT_DS,
    FORMAT_FLAT,
    FORMAT_GLOBAL,
    FORMAT_SCRATCH,
    FORMAT_MUBUF,
    FORMAT_MTBUF,
    FORMAT_MIMG,
    FORMAT_EXP,
    FORMAT_OTHER, /* of words that mark none */
};

enum extension { EXTENSION_NONE, EXTENSION_DPP16, EXTENSION_DPP8, EXTENSION_SDWA };

enum suffix { SUFFIX_NONE, SUFFIX_E32, SUFFIX_E64, SUFFIX_DPP, SUFFIX_SDWA, SUFFIX_E64_DPP };

/* An operand's role. */
enum slot {
    SLOT_RESULT,  /* a VGPR, or an SGPR of SALU, SMEM, readlane and the like */
    SLOT_MASK,    /* the lane mask that a compare or a carry writes */
    SLOT_SOURCE0, /* also the register of s_cmpk and s_setreg */
    SLOT_SOURCE1, /* the constant of v_fmamk, as a literal */
    SLOT_SOURCE2, /* a lane mask that is read; the constant of v_fmaak. v_fmac reads its result */
    SLOT_SOURCE3, /* the scales of a matrix product */
    SLOT_SOURCE4,
    SLOT_COUNT,

    SLOT_ADDRESS = SLOT_SOURCE0,
    SLOT_DATA0 =
        SLOT_SOURCE1, /* what a store or an atomic sends; an asynchronous copy's LDS address */
    SLOT_DATA1 = SLOT_SOURCE2,
    SLOT_BASE = SLOT_SOURCE3,   /* the scalar address or the descriptor */
    SLOT_OFFSET = SLOT_SOURCE4, /* the scalar offset, or the sampler */
};

/* Where a value lies, its low piece first. No piece crosses from one word into the next. */
struct bits {
    struct {
        uint8_t shift;
        uint8_t width;
    } pieces[3];
};

/* How a field's value gives an operand. */
enum coding {
    CODING_VGPR,      /* its number; a ninth bit chooses the AGPRs */
    CODING_SOURCE,    /* enum operand_code; a tenth bit turns a VGPR into an AGPR */
    CODING_PAIR,      /* half of an SGPR's number */
    CODING_QUAD,      /* a quarter of it */
    CODING_SDWA,      /* a VGPR's number, or with the ninth bit a scalar operand */
    CODING_SDWA_MASK, /* VCC, or with the eighth bit an SGPR */
    CODING_PAIRED,    /* half of a VGPR's number, which is odd if the first half's result is even */
    CODING_VCC,       /* no field: it is always VCC */
    CODING_CONSTANT,  /* no field: it is always the literal */
    CODING_VALUE,     /* no register: a modifier, or an operand that is a plain value */
};

/* How such a value is written. */
enum style {
    STYLE_FLAG,
    STYLE_DECIMAL,
    STYLE_HEX,
    STYLE_SHORT, /* in decimal up to 10, and then in hex */
    STYLE_SIGNED,
    STYLE_SIGNED_HEX,
    STYLE_LIST, /* a bit for each source, as in op_sel:[0,1] */
    STYLE_OMOD,
    STYLE_BOUND_CTRL,
    STYLE_LABEL,
    STYLE_HEX16,      /* 16 bits, perhaps written as a negative number */
    STYLE_UNSIGNED16, /* the same, but never negative */
    STYLE_DECIMAL16,  /* left out when 0 */
    STYLE_ANY16,      /* any number, of which LLVM keeps 16 bits; in decimal up to 64 */
    STYLE_SYMBOLIC,
};

enum item_flag {
    ITEM_REQUIRED = 1 << 0,
    ITEM_ALWAYS = 1 << 1,          /* printed even with its initial value */
    ITEM_WRAPS = 1 << 2,           /* LLVM cuts a number that is too large */
    ITEM_ANY_ORDER = 1 << 3,       /* among its neighbours with this flag */
    ITEM_OPTIONAL = 1 << 4,        /* a last operand that may be left out */
    ITEM_HIDDEN = 1 << 5,          /* never printed */
    ITEM_STRICT = 1 << 6,          /* a list that refuses the bits that others drop */
    ITEM_WITH_RESULT = 1 << 7,     /* a list whose last entry is bit 3, for the result */
    ITEM_NO_COMMA = 1 << 8,        /* after it */
    ITEM_REPEATS = 1 << 9,         /* the operand before it, in a compressed export */
    ITEM_SCATTERED = 1 << 10,      /* a list of image addresses */
    ITEM_AGPR = 1 << 11,           /* its vector registers are AGPRs, with no bit to say so */
    ITEM_HALF_IN_NUMBER = 1 << 12, /* bit 7 of a VGPR's number chooses the upper half */
    ITEM_TAKES_SIGNS = 1 << 13,    /* neg and abs, which go into a constant if no bit holds them */
    ITEM_SWITCHED = 1 << 14,       /* the bit `when` says whether it is there */
    ITEM_UNSUPPORTED = 1 << 15, /* LLVM writes its bit, but says that there is no such modifier */
};

/* What decides how many registers an operand has. */
enum sizing {
    SIZING_FIXED,
    SIZING_LANE_MASK,
    SIZING_FLAT_ADDRESS,
    SIZING_SCRATCH_ADDRESS,
    SIZING_BUFFER_ADDRESS,
    SIZING_WITH_STATUS,
    SIZING_IMAGE_DATA,
    SIZING_IMAGE_ADDRESS,
    SIZING_MATRIX,
};

/* Where LLVM treats an operand's numbers otherwise than its type says. */
enum constant_rule {
    CONSTANTS_BY_TYPE,
    CONSTANTS_AS_INTEGERS, /* an f16 whose bits never become an inline float */
    CONSTANTS_DOUBLED,     /* an inline constant stands for both halves */
    CONSTANTS_ANY_WORD,    /* a literal that is printed like the inline constant that it equals */
};

/* An operand or a modifier. */
struct item {
    struct bits bits;
    uint8_t coding; /* enum coding */
    uint8_t name;   /* in item_names: a modifier's name, or what errors call an operand */
    uint16_t flags; /* of enum item_flag */
    bool is_simple; /* an operand that one run of bits gives, with no more to it */
    union {
        struct {
            uint16_t accepts;    /* of enum operand_kind */
            uint16_t bus_kinds;  /* those that go over the constant bus here */
            uint16_t first_code; /* the code is this, plus the first piece of the bits << scale */
            uint16_t low_mask;   /* of that piece */
            uint8_t scale;
            uint8_t slot;
            union {
                uint8_t count;
                uint8_t counts[2]; /* in wave32 and in wave64 */
            };
            bool has_flag_bits; /* any of neg, abs, sext and high */
            uint8_t type;
            uint8_t uses; /* of enum operand_flag */
            uint8_t sizing;
            uint8_t off;                  /* the field's value for 'off', if it has one */
            uint8_t neg, abs, sext, high; /* the place of each bit; 0 where there is none */
            uint8_t when;
            uint8_t constants; /* enum constant_rule */
        };
        struct { /* for CODING_VALUE */
            uint8_t field;
            uint8_t style;
            uint8_t symbolic; /* enum symbolic, for STYLE_SYMBOLIC */
            uint8_t initial;  /* the value when it is left out */
            uint8_t entries;  /* that a list prints */
            uint8_t mask;     /* the bits of a list that count */
        };
    };
};

/* The constraints that LLVM adds to an encoding. rules.c has them. */
enum rule {
    RULE_CONSTANT_BUS = 1 << 0,
    RULE_BROADCAST = 1 << 1,
    RULE_DUAL = 1 << 2,
    RULE_ACCUMULATOR = 1 << 3,
    RULE_ONE_FILE = 1 << 4,
    RULE_GDS = 1 << 5,
    RULE_RETURNING = 1 << 6,
    RULE_ONE_HALF = 1 << 7,
    RULE_IMAGE = 1 << 8,
    /* These vary one of the above. */
    RULE_ONE_SCALAR = 1 << 9,
    RULE_FREE_M0 = 1 << 10,
    RULE_ANY_ALIGNMENT = 1 << 11,
    RULE_NEEDS_GDS = 1 << 12,
    RULE_LOOSE_BANKS = 1 << 13,
    RULE_GATHER = 1 << 14,
    RULE_MULTISAMPLED = 1 << 15,
    RULE_SWAP = 1 << 16,
};

struct layout {
    struct bits opcode;
    uint16_t opcode_bias;
    uint32_t rules;
    uint8_t format;
    uint8_t extension;
    uint8_t written_suffix;
    uint8_t printed_suffix;
};

/* Some bits of the first four words. */
struct word_mask {
    uint64_t halves[2];
};

enum form_flag {
    FORM_SECOND_HALF = 1 << 0, /* of VOPD */
    FORM_DUAL = 1 << 1,        /* its first half */
    FORM_INTRICATE = 1 << 2,   /* it has stray bits, a third word, or more than simple operands */
    FORM_OWN_RULES = 1 << 3,   /* besides that of the constant bus */
    FORM_AMBIGUOUS = 1 << 4,   /* an earlier form may take the text that this one prints */
    FORM_WAVE32 = 32,          /* these two equal the wave size, which thus serves as a flag */
    FORM_WAVE64 = 64,
};

struct form {
    uint16_t operands; /* in item_lists, like the next */
    uint16_t modifiers;
    uint16_t template; /* in word_masks, like the next two: the words before anything is put in */
    uint16_t checked;  /* the bits that must stay as they are there */
    uint16_t stray;    /* the bits that change nothing, and that no text shows */
    uint16_t layout;
    uint8_t operand_count;
    uint8_t modifier_count;
    uint8_t words; /* without a literal */
    uint8_t flags; /* of enum form_flag */
};

struct item_name {
    char text[23];
    uint8_t length;
};

extern const struct item form_items[];
extern const struct layout form_layouts[];
extern const struct item_name item_names[];
extern const struct word_mask word_masks[];
extern const struct form forms[];
extern const uint16_t item_lists[];
extern const uint16_t form_lists[]; /* each list starts with its length */

/* How many encodings the row has. The first is the one that LLVM prefers. */
static inline unsigned opcode_form_count(const struct opcode *op) {
    return form_lists[op->forms];
}

static inline const struct form *opcode_form(const struct opcode *op, unsigned index) {
    return &forms[form_lists[op->forms + 1 + index]];
}

static inline const struct layout *form_layout(const struct form *form) {
    return &form_layouts[form->layout];
}

static inline bool form_suits_wave(const struct form *form, unsigned wave) {
    return (form->flags & wave) != 0;
}

static inline const struct item *form_operand(const struct form *form, unsigned index) {
    return &form_items[item_lists[form->operands + index]];
}

static inline const struct item *form_modifier(const struct form *form, unsigned index) {
    return &form_items[item_lists[form->modifiers + index]];
}

static inline const char *item_name(const struct item *item) {
    return item_names[item->name].text;
}

/* Each returns NULL if the form has no such item. */
const struct item *form_value(const struct form *form, enum field field);
const struct item *form_register(const struct form *form, enum slot slot);

/* False for VOPD in wave64. */
bool opcode_suits_wave(const struct opcode *op, unsigned wave);

struct suffix_text {
    char text[15];
    uint8_t length;
};

extern const struct suffix_text suffix_texts[];

static inline const char *suffix_name(enum suffix suffix) {
    return suffix_texts[suffix].text;
}

static inline uint32_t bit_get(const uint32_t *words, unsigned place) {
    return words[place / 32] >> place % 32 & 1;
}

static inline void bit_set(uint32_t *words, unsigned place) {
    words[place / 32] |= UINT32_C(1) << place % 32;
}

static inline uint32_t bits_get(const uint32_t *words, const struct bits *bits) {
    uint32_t value = 0;
    for (unsigned i = 0, done = 0; i < COUNT_OF(bits->pieces); i++) {
        const unsigned shift = bits->pieces[i].shift;
        const unsigned width = bits->pieces[i].width;
        if (i && !width)
            break;
        value |= (words[shift / 32] >> shift % 32 & ((UINT32_C(1) << width) - 1)) << done;
        done += width;
    }
    return value;
}

static inline void bits_set(uint32_t *words, const struct bits *bits, uint32_t value) {
    for (unsigned i = 0; i < COUNT_OF(bits->pieces) && bits->pieces[i].width; i++) {
        const unsigned shift = bits->pieces[i].shift;
        const unsigned width = bits->pieces[i].width;
        const uint32_t mask = ((UINT32_C(1) << width) - 1) << shift % 32;
        words[shift / 32] = (words[shift / 32] & ~mask) | (value << shift % 32 & mask);
        value >>= width;
    }
}

static inline unsigned bits_width(const struct bits *bits) {
    return (unsigned)bits->pieces[0].width + bits->pieces[1].width + bits->pieces[2].width;
}

/* Whether any of the mask's bits differs from the form's template. */
static inline bool form_differs(const struct form *form, const uint32_t *words, unsigned mask) {
    const uint64_t *const template = word_masks[form->template].halves;
    return (((load64(words) ^ template[0]) & word_masks[mask].halves[0]) |
            ((load64(words + 2) ^ template[1]) & word_masks[mask].halves[1])) != 0;
}

#endif
