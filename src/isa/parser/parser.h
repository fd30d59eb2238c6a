/* What the parts of the parser share while they read a line as one form of an instruction. */
#ifndef ISA_PARSER_PARSER_H
#define ISA_PARSER_PARSER_H

#include "isa/image.h"
#include "isa/parse.h"
#include "isa/parser/operands.h"

enum { MAX_OPERANDS = 6 };

/* How far a reading came. Where every form refuses a line, the furthest gives the error. */
enum stage {
    STAGE_SYNTAX,
    STAGE_SPELLING, /* all is read, but v0.l stands for v0, or the other way round */
    STAGE_OPERANDS,
    STAGE_VALUE, /* a value stands where the form has one, but is out of range */
};

struct parser {
    struct scanner *scanner;
    struct isa isa;
    struct parsed_insn *parsed;
    struct insn *insn;
    enum stage stage;
    bool implies_vcc; /* the short forms may leave it out */
    struct written_operand written[MAX_OPERANDS];
    struct image_address address;
    const char *modifiers_place;
    bool has_early_format;
    bool has_literal;
    bool lacks_literal;
    uint64_t written_literal;
};

/* values.c */
bool parse_value_operand(struct parser *parser, const struct item *item);
bool parse_modifiers(struct parser *parser);
bool parse_early_format(struct parser *parser);

/* The modifier of a form that a name stands for, from this index on; else NULL. */
const struct item *modifier_named(const struct form *form, struct text name, unsigned *index);

/* fit.c: puts the written operands into the instruction. */
bool fit_operands(struct parser *parser);

/* refusals.c. Each is false. */
bool refuse_operand_count(struct parser *parser, const char *problem);
bool refuse_leftover(struct parser *parser);
bool refuse_suffix(struct scanner *scanner, struct isa isa, const struct opcode *op,
                   struct text mnemonic, enum suffix suffix);
bool refuse_kind(struct parser *parser, const struct item *item,
                 const struct written_operand *written, struct operand operand);
bool refuse_width(struct parser *parser, const struct item *item, const char *place,
                  struct operand operand, unsigned registers);
bool refuse_number(struct parser *parser, const struct item *item,
                   const struct written_operand *written, enum number_fault fault);

#define parser_warn(parser, place, ...)                                                            \
    ((parser)->parsed->has_warning = true,                                                         \
     message_format(&(parser)->parsed->warning, COP_OK, __VA_ARGS__),                              \
     (parser)->parsed->warning.column = (uint32_t)((place) - (parser)->scanner->start) + 1)

#endif
