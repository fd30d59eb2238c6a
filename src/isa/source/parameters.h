/* The parameters of a macro or of .irp, their values, and putting those into a line. */
#ifndef ISA_SOURCE_PARAMETERS_H
#define ISA_SOURCE_PARAMETERS_H

#include "isa/scanner.h"
#include "isa/source/source_line.h"

struct parameters {
    struct buffer items; /* of struct parameter, which only parameters.c sees */
    struct buffer texts; /* their names and values */
};

void parameters_free(struct parameters *parameters);

/* Reads what follows the name in .macro: NAME, NAME=DEFAULT, NAME:req or NAME:vararg for each. */
bool parameters_declare(struct parameters *parameters, struct scanner *scanner);

/* Reads the arguments of a call into `bound`, which must be empty. */
bool parameters_bind(struct parameters *bound, const struct parameters *declared,
                     struct scanner *scanner, struct text macro);

/* Reads "NAME, VALUES" of .irp or .irpc, into one parameter of that name for each pass. */
bool parameters_list(struct parameters *parameters, struct scanner *scanner, bool by_character);

size_t parameters_count(const struct parameters *parameters);

/* What the backslashes in a line stand for. */
struct substitution {
    const struct parameters *parameters;
    size_t first, count; /* the parameters that apply */
    uint32_t pass;       /* \+ */
    bool has_serial;
    uint32_t serial; /* \@ */
};

/* Holds a line that a substitution has made. */
struct substituted {
    struct buffer text;
    struct buffer columns;
};

/* Makes `line` point at the result, in `room`. */
bool substitute(const struct substitution *values, struct source_line *line,
                struct substituted *room, cop_message *error);

#endif
