#ifndef MODEL_FLATTEN_H
#define MODEL_FLATTEN_H

/* Inlines all that a hot function calls within its file. A build for size leaves that out: it
 * optimises across files, and would pull the whole model into one function. */
#ifdef __OPTIMIZE_SIZE__
#define FLATTENED
#else
#define FLATTENED __attribute__((flatten))
#endif

#endif
