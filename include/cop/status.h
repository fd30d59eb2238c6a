/* How libcop reports. It never prints or exits: a call that can fail returns a status and fills
 * the caller's message. No pointer may be NULL unless its function says so. */
#ifndef COP_STATUS_H
#define COP_STATUS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cop_status {
    COP_OK = 0,
    COP_REFUSED = 1,     /* bad input */
    COP_UNSUPPORTED = 2, /* the backend cannot run this probe */
    COP_FAULT = 3,       /* the probe faulted */
    COP_TIMEOUT = 4,     /* the probe did not end in time */
    COP_UNAVAILABLE = 5, /* the backend is missing or broken */
    COP_IO = 6,          /* a file cannot be read or written */
    COP_NO_MEMORY = 7
} cop_status;

/* An error or, with the status COP_OK, a warning or a note. */
typedef struct cop_message {
    cop_status status;
    uint32_t line;    /* from 1, in the text that the call was given; 0 if no line is at fault */
    uint32_t column;  /* in bytes from 1; 0 if the whole line is meant */
    char text[384];   /* what is wrong */
    char remedy[256]; /* what to do about it; empty if that is not known */
} cop_message;

/* Returns the library's version, such as "1.0.0". */
const char *cop_version(void);

#ifdef __cplusplus
}
#endif
#endif
