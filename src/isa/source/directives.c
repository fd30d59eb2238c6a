#include "isa/source/directives.h"

#include "isa/expression.h"
#include "isa/parse.h"
#include "isa/source/conditions.h"
#include "isa/symbolic/symbolic.h"

/* The parts of a name such as gfx90a: 9, 0 and 10. A generic target has only the first. */
static bool look_up_version(const struct target *target, struct text name, int64_t *value) {
    const char *const end = target->name + strlen(target->name);
    if (text_is(name, ".amdgcn.gfx_generation_number"))
        *value = 9 + (int64_t)target->family->generation - GFX9;
    else if (!target->generic && text_is(name, ".amdgcn.gfx_generation_minor"))
        *value = digit_value(end[-2]);
    else if (!target->generic && text_is(name, ".amdgcn.gfx_generation_stepping"))
        *value = digit_value(end[-1]);
    else
        return false;
    return true;
}

static bool look_up_predefined(const struct target *target, struct text name, int64_t *value) {
    return look_up_version(target, name, value) || microcode_version_named(target, name, value);
}

bool is_predefined(const struct target *target, struct text name) {
    return look_up_predefined(target, name, &(int64_t){0});
}

bool assembler_look_up(const void *assembler, struct text name, int64_t *value) {
    const struct assembler *const self = assembler;
    const struct symbol *const symbol = symbols_find(&self->symbols, name);
    *value = symbol ? symbol->value : 0;
    return symbol ? symbol->kind == SYMBOL_VALUE
                  : look_up_predefined(self->isa.target, name, value);
}

static bool scan_words(struct scanner *scanner, struct buffer *words) {
    do {
        int64_t value = 0;
        if (!scan_bounded(scanner, "the word", INT32_MIN, UINT32_MAX, &value))
            return false;
        buffer_append(words, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    } while (scan_take(scanner, ','));
    return scan_at_end(scanner) || scan_expected(scanner, "',' between words");
}

static bool assemble_long(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct statement *const statement = assembler_begin_statement(assembler, name);
    const size_t before = assembler->words.size;
    if (!statement)
        return out_of_memory(scanner->error);
    if (scan_at_end(scanner))
        return true;
    if (!scan_words(scanner, &assembler->words)) {
        assembler->words.size = before;
        return false;
    }
    statement->insn = (struct insn){0};
    statement->length = (uint32_t)((assembler->words.size - before) / sizeof(uint32_t));
    assembler->statements.size += sizeof *statement;
    return true;
}

bool assignment_run(struct assembler *assembler, struct scanner *scanner, struct text name) {
    int64_t value = 0;
    if (!scan_expression(scanner, &value) || !scan_end(scanner))
        return false;
    struct symbol *const symbol = symbols_intern(&assembler->symbols, name, scanner->error);
    if (!symbol)
        return scan_blame(scanner, name.start);
    if (symbol->kind == SYMBOL_LABEL)
        return scan_refuse(scanner, name.start, "'" QUOTE "' is already a label\nrename one",
                           QUOTED(name));
    if (symbol->kind != SYMBOL_VALUE)
        assembler->hides_keyword |= name_hides_keyword(assembler->isa.target, name) ||
                                    is_predefined(assembler->isa.target, name);
    symbol->kind = SYMBOL_VALUE;
    symbol->value = value;
    return true;
}

/* A text may give UC_VERSION_GFX10 and its like values of its own. */
static bool is_taken(const struct assembler *assembler, struct text name) {
    const struct symbol *const symbol = symbols_find(&assembler->symbols, name);
    int64_t unused;
    return symbol ? symbol->kind == SYMBOL_VALUE
                  : look_up_version(assembler->isa.target, name, &unused);
}

static bool set_symbol(struct assembler *assembler, struct scanner *scanner, struct text name) {
    const struct text symbol = scan_name(scanner);
    if (text_is(name, ".equiv") && is_taken(assembler, symbol))
        return scan_refuse(scanner, symbol.start,
                           "'" QUOTE "' is already defined\nuse .set to change it", QUOTED(symbol));
    return (symbol.length || scan_expected(scanner, "a name")) && scan_require(scanner, ',') &&
           assignment_run(assembler, scanner, symbol);
}

/* .error and .warning say what their author wrote. */
static bool pass_on_message(struct assembler *assembler, struct scanner *scanner,
                            struct text name) {
    struct text said = text_of("");
    if ((!scan_at_end(scanner) && !scan_string(scanner, &said)) || !scan_end(scanner))
        return false;
    if (!said.length || !said.start[0])
        said = text_of("the text reached this line");
    if (!text_is(name, ".warning"))
        return scan_refuse(scanner, name.start, "%.*s", (int)said.length, said.start);
    messages_add(&assembler->warnings, assembler->current->number,
                 assembler_column(assembler, name.start), "%.*s", (int)said.length, said.start);
    return true;
}

static bool refuse_stray_end(struct assembler *assembler, struct scanner *scanner,
                             struct text name) {
    (void)assembler;
    return scan_refuse(scanner, name.start, QUOTE " has no %s before it\nremove it, or add one",
                       QUOTED(name), text_is(name, ".endr") ? ".rept or .irp" : ".macro");
}

/* clang-format off */
/* Each has a function, or else opens a block. */
static const struct directive {
    char name[12];
    enum block_kind opens;
    bool (*run)(struct assembler *assembler, struct scanner *scanner, struct text name);
} directives[] = {
    {".long",     .run = assemble_long},
    {".int",      .run = assemble_long},
    {".4byte",    .run = assemble_long},
    {".set",      .run = set_symbol},
    {".equ",      .run = set_symbol},
    {".equiv",    .run = set_symbol},
    {".error",    .run = pass_on_message},
    {".err",      .run = pass_on_message},
    {".warning",  .run = pass_on_message},
    {".macro",    BLOCK_MACRO},
    {".rept",     BLOCK_REPT},
    {".rep",      BLOCK_REPT},
    {".irp",      BLOCK_IRP},
    {".irpc",     BLOCK_IRPC},
    {".exitm",    .run = block_exit},
    {".purgem",   .run = macro_purge},
    {".endm",     .run = refuse_stray_end},
    {".endmacro", .run = refuse_stray_end},
    {".endr",     .run = refuse_stray_end},
};
/* clang-format on */

bool directive_run(struct assembler *assembler, struct scanner *scanner, struct text name) {
    for (const struct directive *row = directives; row < directives + COUNT_OF(directives); row++)
        if (text_is(name, row->name))
            return row->run ? row->run(assembler, scanner, name)
                            : block_open(assembler, scanner, row->opens);
    const struct conditional *const conditional = conditional_named(name);
    if (conditional)
        return conditional_run(assembler, scanner, conditional, name);
    return (text_is(name, ".text") && scan_at_end(scanner)) ||
           scan_refuse(
               scanner, name.start,
               "cop takes no directive '" QUOTE "'\nkeep the instructions, labels, .long, "
               ".set, macros, repetitions and conditions; cop supplies the kernel around them",
               QUOTED(name));
}
