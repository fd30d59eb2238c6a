/* Why an object will not load or will misbehave, and what else is worth knowing of it. */
#ifndef INSPECT_FINDINGS_H
#define INSPECT_FINDINGS_H

#include "object/code_object.h"

#include <cop/inspect.h>

struct finding {
    size_t kernel;    /* or COP_NONE */
    const char *kind; /* a fixed word for scripts, such as "lds-limit" */
    bool is_fault;    /* or else a note */
    size_t text_at;   /* in `texts`: the text, a NUL, the remedy and a NUL */
};

/* The object's own come first, then each kernel's in turn. */
struct findings {
    struct buffer items; /* of struct finding */
    struct buffer texts;
    size_t kernel; /* that new ones are about */
};

static inline size_t findings_count(const struct findings *findings) {
    return findings->items.size / sizeof(struct finding);
}

static inline const struct finding *findings_at(const struct findings *findings, size_t index) {
    return (const struct finding *)findings->items.data + index;
}

static inline const char *finding_text(const struct findings *findings,
                                       const struct finding *finding) {
    return (const char *)findings->texts.data + finding->text_at;
}

static inline const char *finding_remedy(const struct findings *findings,
                                         const struct finding *finding) {
    return strchr(finding_text(findings, finding), '\0') + 1;
}

/* As for any message, a '\n' in the format starts the remedy. */
PRINTF_LIKE(4, 5) void findings_add(struct findings *findings, bool is_fault, const char *kind,
                                    const char *format, ...);
#define add_fault(findings, ...) findings_add(findings, true, __VA_ARGS__)
#define add_note(findings, ...) findings_add(findings, false, __VA_ARGS__)

static inline bool findings_failed(const struct findings *findings) {
    return findings->items.failed || findings->texts.failed;
}

void findings_free(struct findings *findings);

/* `listed_as` is the target under which a bundle lists the object; it may be empty. */
void check_object(const struct code_object *object, const char *listed_as,
                  struct findings *findings);
void check_kernel(const struct code_object *object, const struct kernel *kernel,
                  struct findings *findings);

#endif
