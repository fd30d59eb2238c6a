/* The registers that a row's values go to, and those that make up a result. */
#ifndef PROBE_REGISTERS_H
#define PROBE_REGISTERS_H

#include "isa/target.h"

enum { MOST_COLUMNS = 64 };

enum column_kind {
    COLUMN_VGPR,
    COLUMN_AGPR,
    COLUMN_SGPR,
    COLUMN_VCC,
    COLUMN_EXEC,
    COLUMN_M0,
    COLUMN_SCC,
};

/* Consecutive registers. The halves of VCC and EXEC are numbered 0 and 1. */
struct register_range {
    uint8_t kind; /* enum column_kind */
    uint8_t first;
    uint8_t count; /* 0 for a lane mask, which has as many registers as the wave needs */
};

/* As the user wrote it. It is empty where none is given. */
struct register_list {
    uint8_t count;
    struct register_range ranges[MOST_COLUMNS];
};

/* A list written out for one wave size: a range of one register for each column of a row. */
struct columns {
    unsigned count;
    struct register_range items[MOST_COLUMNS];
};

/* Reads a list such as "v[32:35],a[0:15]". Only outputs may be scalar. */
bool register_list_parse(struct register_list *list, struct text text, bool is_input,
                         cop_message *error);

/* Appends the text that register_list_parse reads. */
void register_list_format(const struct register_list *list, struct buffer *text);

/* Refuses registers that the target lacks, and a list that this wave size makes too long. */
bool register_list_check(const struct register_list *list, const struct target *target,
                         unsigned wave, cop_message *error);

struct columns register_list_columns(const struct register_list *list, unsigned wave);

/* The column that holds this register, or -1. */
int columns_find(const struct columns *columns, enum column_kind kind, unsigned number);

static inline bool is_vector_column(struct register_range range) {
    return range.kind <= COLUMN_AGPR;
}

/* The operand code of the range's first register. */
unsigned column_code(struct register_range range);

/* What follows "dword" in the mnemonic that loads or stores one to four registers. */
const char *dword_suffix(unsigned count);

/* LLVM's spelling of a column's register or of a range: "v4", "a[0:15]", "vcc_lo". */
struct column_name {
    char text[16];
};
struct column_name column_name(struct register_range range);

#endif
