/* Where in a kernel a body goes. Positions count words from the kernel's entry. */
#ifndef INSPECT_SITE_H
#define INSPECT_SITE_H

#include "inspect/code_map.h"
#include "probe/body.h"

struct site {
    size_t at;
    size_t words; /* that the body and its padding replace */
};

/* `name` is a sled's name or number, or NULL for the only one. */
bool site_of_sled(const struct code_object *object, const struct kernel *kernel, const char *name,
                  struct site *site, cop_message *error);

/* All the code from the instruction that starts at a byte offset. */
bool site_at_offset(const struct kernel *kernel, const struct code *code, uint64_t offset,
                    struct site *site, cop_message *error);

/* Shortens such a site to the whole instructions that the body covers. It refuses what would break
 * the flow of the code around it, and warns of what changes it. */
bool site_fit(const struct code *code, struct body *body, bool force, struct site *site,
              cop_message *error);

#endif
