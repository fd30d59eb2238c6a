/* The assembler's part that ties branches to labels. */
#ifndef ISA_SOURCE_LABELS_H
#define ISA_SOURCE_LABELS_H

#include "isa/scanner.h"
#include "isa/source/assembler.h"

/* Defines a label at the next word. */
bool label_define(struct assembler *assembler, struct scanner *scanner, struct text name);

/* Notes that the statement about to be added is a branch to `name`. */
bool label_refer(struct assembler *assembler, struct scanner *scanner, struct text name);

/* Writes the branches' offsets, if none still waits for its label. */
void labels_settle(struct assembler *assembler);

/* Reports the next branch whose label never came or is too far, and leaves it out of the words. */
bool labels_finish(struct assembler *assembler, cop_message *error);

#endif
