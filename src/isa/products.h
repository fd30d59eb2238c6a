/* The names under which GPUs are sold, and the code names of their chips. */
#ifndef ISA_PRODUCTS_H
#define ISA_PRODUCTS_H

#include "base/text.h"

/* The name of the target that a product has, or NULL. Case, spaces, dashes and words such as AMD,
 * Radeon and RX make no difference. */
const char *product_target(struct text name);

/* The product whose name is a slip or two from this one; empty if there is none. */
struct text product_nearest(struct text name);

/* A target's products, to be taken one at a time with products_next. */
struct text products_of(const char *target);
bool products_next(struct text *rest, struct text *product);

#endif
