#include "isa/source/blocks.h"

#include "base/input_limits.h"
#include "isa/expression.h"
#include "isa/source/conditions.h"

static void block_free(struct text_block *block) {
    parameters_free(&block->parameters);
    buffer_free(&block->lines);
    *block = (struct text_block){0};
}

void blocks_free(struct blocks *blocks) {
    block_free(&blocks->open);
    for (size_t i = 0; i < blocks->macros.size / sizeof(struct text_block); i++)
        block_free((struct text_block *)blocks->macros.data + i);
    buffer_free(&blocks->macros);
    symbols_free(&blocks->macro_names);
    *blocks = (struct blocks){0};
}

struct text_block *macro_named(const struct blocks *blocks, struct text name) {
    const struct symbol *const symbol = symbols_find(&blocks->macro_names, name);
    return symbol && symbol->kind == SYMBOL_VALUE
               ? (struct text_block *)blocks->macros.data + symbol->value
               : NULL;
}

static bool scan_macro_heading(struct blocks *blocks, struct scanner *scanner) {
    const struct text name = scan_name(scanner);
    if (!name.length)
        return scan_expected(scanner, "the name of the macro");
    const struct text_block *const earlier = macro_named(blocks, name);
    if (earlier)
        return scan_refuse(scanner, name.start,
                           "the macro " QUOTE " is already defined, on line %u\nrename one, or "
                           "remove the first with .purgem",
                           QUOTED(name), earlier->line);
    const struct symbol *const symbol = symbols_intern(&blocks->macro_names, name, scanner->error);
    if (!symbol)
        return scan_blame(scanner, name.start);
    blocks->open_name = (size_t)(symbol - (struct symbol *)blocks->macro_names.entries.data);
    return parameters_declare(&blocks->open.parameters, scanner);
}

static bool scan_heading(struct blocks *blocks, struct scanner *scanner) {
    struct text_block *const block = &blocks->open;
    int64_t count = 0;
    if (block->kind == BLOCK_MACRO)
        return scan_macro_heading(blocks, scanner);
    if (block->kind == BLOCK_REPT
            ? !scan_bounded(scanner, "the number of repetitions", 0, LIMIT_EXPANDED_LINES, &count)
            : !parameters_list(&block->parameters, scanner, block->kind == BLOCK_IRPC))
        return false;
    block->passes = (uint64_t)count + parameters_count(&block->parameters);
    return scan_end(scanner);
}

bool block_open(struct assembler *assembler, struct scanner *scanner, enum block_kind kind) {
    struct blocks *const blocks = &assembler->blocks;
    blocks->open = (struct text_block){kind, assembler->current->number};
    blocks->open_depth = 0;
    blocks->is_open_faulty = !scan_heading(blocks, scanner);
    return !blocks->is_open_faulty;
}

bool block_exit(struct assembler *assembler, struct scanner *scanner, struct text name) {
    if (!assembler->blocks.depth)
        return scan_refuse(scanner, name.start, ".exitm is outside any macro\nremove it");
    assembler->blocks.is_leaving = scan_end(scanner);
    return assembler->blocks.is_leaving;
}

bool macro_purge(struct assembler *assembler, struct scanner *scanner, struct text name) {
    const struct text macro = scan_name(scanner);
    if (!macro_named(&assembler->blocks, macro))
        return scan_refuse(scanner, macro.start,
                           "there is no macro '" QUOTE "' for " QUOTE "\nname one that is defined",
                           QUOTED(macro), QUOTED(name));
    symbols_find(&assembler->blocks.macro_names, macro)->kind = SYMBOL_UNDEFINED;
    return scan_end(scanner);
}

bool blocks_finish(struct blocks *blocks, cop_message *error) {
    if (!blocks->open.kind)
        return true;
    message_format(error, COP_REFUSED,
                   blocks->open.kind == BLOCK_MACRO
                       ? "this macro never ends\nclose it with .endm"
                       : "this repetition never ends\nclose it with .endr");
    error->line = blocks->open.line;
    block_free(&blocks->open);
    return false;
}

static bool count_work(struct blocks *blocks, size_t bytes, cop_message *error) {
    blocks->bytes_made += bytes;
    return (++blocks->lines_made <= LIMIT_EXPANDED_LINES &&
            blocks->bytes_made <= LIMIT_EXPANDED_TEXT) ||
           refuse(error,
                  "macros and repetitions make more than the limit of %d lines, or %zu MiB\nrepeat "
                  "less, or use a loop",
                  LIMIT_EXPANDED_LINES, LIMIT_EXPANDED_TEXT / MIB);
}

static bool must_stop(const struct assembler *assembler) {
    return assembler->blocks.is_leaving || assembler_is_full(assembler);
}

static bool make_pass(struct assembler *assembler, const struct buffer *lines,
                      const struct substitution *values, struct substituted *room,
                      cop_message *error) {
    struct source_line line;
    for (size_t at = 0; !must_stop(assembler) && source_line_next(lines, &at, &line);) {
        const size_t stored = line.text.length;
        if ((memchr(line.text.start, '\\', stored) && !substitute(values, &line, room, error)) ||
            !count_work(&assembler->blocks, MAX(stored, line.text.length), error) ||
            !assembler_take(assembler, &line, error))
            return false;
    }
    if (!assembler->blocks.open.kind)
        return true;
    assembler->culprit = text_of("");
    return blocks_finish(&assembler->blocks, error);
}

/* An error ends the whole expansion, since it would most likely come again in each pass. */
static bool expand(struct assembler *assembler, const struct text_block *block,
                   struct substitution values, uint64_t passes, cop_message *error) {
    struct blocks *const blocks = &assembler->blocks;
    const size_t conditions = assembler->conditions.size;
    struct substituted room = {0};
    if (blocks->depth == LIMIT_EXPANSION_DEPTH)
        return refuse(error,
                      "macros and repetitions nest deeper than the limit of %d\nend the recursion "
                      "with an .if",
                      LIMIT_EXPANSION_DEPTH);
    bool ok = true;
    blocks->depth++;
    for (; ok && block->lines.size && passes && !must_stop(assembler); passes--) {
        ok = make_pass(assembler, &block->lines, &values, &room, error);
        values.first += values.count;
        values.pass++;
    }
    blocks->depth--;
    if (!ok || blocks->is_leaving) {
        conditions_unwind(assembler, conditions);
        block_free(&blocks->open);
    }
    blocks->is_leaving = false;
    buffer_free(&room.text);
    buffer_free(&room.columns);
    return ok;
}

bool macro_call(struct assembler *assembler, struct scanner *scanner, struct text name) {
    struct blocks *const blocks = &assembler->blocks;
    struct text_block *const defined = macro_named(blocks, name);
    const struct text_block macro = *defined; /* the list moves when a macro defines another */
    struct parameters bound = {0};
    bool ok = parameters_bind(&bound, &macro.parameters, scanner, name) &&
              count_work(blocks, bound.texts.size, scanner->error);
    if (ok) {
        const struct substitution values = {
            &bound,         0, parameters_count(&bound), (uint32_t)defined->passes++, true,
            blocks->calls++};
        ok = expand(assembler, &macro, values, 1, scanner->error);
    }
    parameters_free(&bound);
    return ok;
}

static bool define_macro(struct blocks *blocks, struct text_block *macro, cop_message *error) {
    struct symbol *const name =
        (struct symbol *)blocks->macro_names.entries.data + blocks->open_name;
    if (!buffer_reserve(&blocks->macros, sizeof *macro))
        return out_of_memory(error);
    name->kind = SYMBOL_VALUE;
    name->value = (int64_t)(blocks->macros.size / sizeof *macro);
    buffer_append(&blocks->macros, macro, sizeof *macro);
    blocks->bytes_kept += sizeof *macro + macro->lines.size + macro->parameters.texts.size;
    *macro = (struct text_block){0};
    return true;
}

static bool close_block(struct assembler *assembler, struct scanner *scanner) {
    struct blocks *const blocks = &assembler->blocks;
    struct text_block block = blocks->open;
    const bool is_list = block.kind != BLOCK_REPT;
    const struct substitution values = {&block.parameters, 0, is_list, 0, is_list, blocks->calls};
    blocks->open = (struct text_block){0};
    bool ok = scan_end(scanner);
    if (ok && !blocks->is_open_faulty)
        ok = block.kind == BLOCK_MACRO
                 ? define_macro(blocks, &block, scanner->error)
                 : expand(assembler, &block, values, block.passes, scanner->error);
    block_free(&block);
    return ok;
}

/* 1 for a directive that opens a block with the same end as the open one, -1 for that end. */
static int nesting_of(enum block_kind open, struct text name) {
    if (open == BLOCK_MACRO)
        return text_is(name, ".macro") - (text_is(name, ".endm") || text_is(name, ".endmacro"));
    return (text_is(name, ".rept") || text_is(name, ".rep") || text_is(name, ".irp") ||
            text_is(name, ".irpc")) -
           text_is(name, ".endr");
}

bool block_take_line(struct assembler *assembler, struct scanner *scanner) {
    struct blocks *const blocks = &assembler->blocks;
    const int nesting = nesting_of(blocks->open.kind, scan_name(scanner));
    if (nesting < 0 && !blocks->open_depth)
        return close_block(assembler, scanner);
    blocks->open_depth += (uint32_t)nesting;
    if (blocks->is_open_faulty)
        return true;
    source_line_store(&blocks->open.lines, assembler->current);
    blocks->is_open_faulty = true;
    if (blocks->open.lines.failed)
        return out_of_memory(scanner->error);
    if (blocks->bytes_kept + blocks->open.lines.size > LIMIT_BLOCKS)
        return refuse(scanner->error,
                      "macros and repetitions hold more than the limit of %zu MiB\ncheck that the "
                      "one on line %u ends",
                      LIMIT_BLOCKS / MIB, blocks->open.line);
    blocks->is_open_faulty = false;
    return true;
}
