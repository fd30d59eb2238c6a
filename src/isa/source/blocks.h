/* Macros and repetitions: blocks of lines that are kept first, and assembled later. */
#ifndef ISA_SOURCE_BLOCKS_H
#define ISA_SOURCE_BLOCKS_H

#include "isa/source/parameters.h"
#include "isa/source/symbols.h"

struct assembler;

enum block_kind { NO_BLOCK, BLOCK_MACRO, BLOCK_REPT, BLOCK_IRP, BLOCK_IRPC };

struct text_block {
    enum block_kind kind;
    uint32_t line; /* of its directive */
    struct parameters parameters;
    struct buffer lines; /* see source_line_store */
    uint64_t passes;     /* that a repetition is to make, or that a macro has made */
};

struct blocks {
    struct text_block open; /* the one whose lines are being kept */
    uint32_t open_depth;    /* of blocks of its kind within it */
    bool is_open_faulty;    /* so that it is dropped at its end */
    size_t open_name;       /* of a macro: its index in `macro_names` */

    struct symbols macro_names; /* each value is an index in `macros` */
    struct buffer macros; /* of struct text_block; a purged one stays, since it may be running */

    uint32_t depth;  /* of expansions */
    uint32_t calls;  /* of macros so far */
    bool is_leaving; /* .exitm was met */
    uint64_t lines_made;
    uint64_t bytes_made;
    uint64_t bytes_kept;
};

/* Frees the blocks, and leaves them ready for another text. */
void blocks_free(struct blocks *blocks);

/* Each reads what follows the directive. */
bool block_open(struct assembler *assembler, struct scanner *scanner, enum block_kind kind);
bool block_exit(struct assembler *assembler, struct scanner *scanner, struct text name);
bool macro_purge(struct assembler *assembler, struct scanner *scanner, struct text name);

/* Takes the current line while a block is open. The line that ends a repetition expands it. */
bool block_take_line(struct assembler *assembler, struct scanner *scanner);

/* NULL if no macro has this name. */
struct text_block *macro_named(const struct blocks *blocks, struct text name);
bool macro_call(struct assembler *assembler, struct scanner *scanner, struct text name);

/* Reports a block that is still open, and drops it. */
bool blocks_finish(struct blocks *blocks, cop_message *error);

#endif
