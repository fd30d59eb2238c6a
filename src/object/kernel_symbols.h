/* Finding kernels' descriptors and code through the symbol table. */
#ifndef OBJECT_KERNEL_SYMBOLS_H
#define OBJECT_KERNEL_SYMBOLS_H

#include "object/code_object.h"

/* Completes the kernels that the metadata lists, adds those that it does not, and finds the marks
 * of named sleds. */
bool kernel_symbols_read(struct code_object *object, cop_message *error);

#endif
