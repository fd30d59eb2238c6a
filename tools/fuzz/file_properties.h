/* What must hold for any file of code objects, be it one, a bundle or a host file. */
#ifndef FUZZ_FILE_PROPERTIES_H
#define FUZZ_FILE_PROPERTIES_H

#include "support.h"

/* The bytes at the start of an input that choose the patch. Their number is odd, so that the file
 * after them is misaligned, as a caller's may be. */
enum { PATCH_CHOICES = 7 };

/* Takes those bytes off the input. */
struct choices take_patch_choices(struct choices *input);

/* Inspects the file, patches it and checks the copy. */
void check_file(struct choices choices, const void *bytes, size_t size);

#endif
