/* The inside of a file and of an object. */
#ifndef INSPECT_FILE_H
#define INSPECT_FILE_H

#include "inspect/findings.h"
#include "object/container.h"
#include "object/mapped_file.h"

struct cop_file {
    struct mapped_file mapped; /* empty for a caller's memory */
    struct container container;
    struct buffer copy;       /* of the last patch */
    struct messages warnings; /* likewise, or of the last lint */
    struct buffer findings;   /* of cop_finding, from the last lint or bank analysis */
    struct buffer finding_texts;
};

struct cop_object {
    struct code_object code;
    struct buffer bytes; /* a copy, for a member of a compressed bundle */
    char target[TARGET_ID_SIZE];
    struct buffer names;    /* of the kernels, terminated */
    struct buffer names_at; /* of size_t */
    struct findings findings;
    cop_message finding; /* the last that was asked for */
};

/* What a user asks for. NULL and COP_NONE ask for any. */
struct member_choice {
    const char *target; /* a member's ID, or a target that it runs on */
    const char *kernel;
    size_t member;
};

/* Replaces `members`, of size_t, with those that fit the choice, and refuses if there is none. */
bool file_select(cop_file *file, struct member_choice choice, struct buffer *members,
                 cop_message *error);

/* Refuses unless exactly one fits. */
bool file_select_one(cop_file *file, struct member_choice choice, size_t *member,
                     cop_message *error);

/* Parses a member. The bytes of one from a compressed bundle go into `copy`. */
bool file_open_code(cop_file *file, size_t member, struct code_object *code, struct buffer *copy,
                    cop_message *error);

/* Refuses a number past the last member's. */
bool file_check_member(const cop_file *file, size_t member, cop_message *error);

#endif
