/* The values of one --set. */
#ifndef SWEEP_VALUES_H
#define SWEEP_VALUES_H

#include "base/input_limits.h"
#include "isa/target.h"

#define LIMIT_COMBINATIONS UINT64_C(1000000000000)
#define LIMIT_VALUE_TEXT (16 * MIB) /* the listed values of a sweep, as text */
#define EVERY_SET UINT32_MAX        /* of instructions; a mask has a bit for each target->set */

enum {
    LIMIT_LISTED_VALUES = 1 << 22, /* of a sweep; a range counts as one */
    LIMIT_NAME = 64,
    NUMBER_TEXT_SIZE = 24,
};

/* Runs of values, each a range or some texts, so that a range takes no memory. */
struct value_list {
    struct buffer runs;
    struct buffer texts;  /* each terminated */
    struct buffer starts; /* of uint32_t, into `texts` */
    uint64_t count;
    bool has_mnemonics; /* that a pattern gave, and that may be for some targets only */
    bool wants_fitting; /* set ahead: a pattern then takes only what cop can give operands */
    uint64_t unfitting; /* the mnemonics that it left out for that */
};

struct value {
    struct text text;
    unsigned sets; /* that it is for */
};

/* A pattern such as ds_*_b32 is matched against the instructions of `sets`. */
bool values_parse(struct value_list *list, struct text text, unsigned sets, cop_message *error);

/* Adds one value as it is, for the targets of `sets`. */
bool values_add(struct value_list *list, struct text text, unsigned sets, cop_message *error);

/* For a list that only values_add has filled, with the same `sets` each time. */
void values_drop_first(struct value_list *list);

void values_free(struct value_list *list);

/* A number of a range is written into `room`. */
struct value values_at(const struct value_list *list, uint64_t index, char room[NUMBER_TEXT_SIZE]);

uint64_t values_hash(const struct value_list *list, uint64_t hash);

/* The decimal digits, after any minus sign. Returns the end. */
char *put_integer(char out[NUMBER_TEXT_SIZE], int64_t number);

#endif
