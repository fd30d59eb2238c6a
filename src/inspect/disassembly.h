/* Every instruction of a kernel or a function, with the places that its branches go to. */
#ifndef INSPECT_DISASSEMBLY_H
#define INSPECT_DISASSEMBLY_H

#include "inspect/code_map.h"

#define NO_LABEL UINT32_MAX

struct disassembled {
    struct insn insn; /* its op is NULL for words that are no instruction */
    uint32_t at;      /* in words */
    uint32_t length;
    uint32_t destination; /* of a branch to the start of one of the instructions, in words */
    bool is_destination;
};

/* Replaces `list`, of struct disassembled. */
bool disassemble(const struct code *code, struct buffer *list, cop_message *error);

/* Writes LLVM's spelling, or a .long, into INSN_TEXT_SIZE bytes. Returns the end. */
char *disassembled_print(char *out, const struct code *code, const struct disassembled *item);

#endif
