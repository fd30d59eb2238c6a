/* Reading JSON, safely when memory runs out. */
#ifndef BASE_JSON_LOAD_H
#define BASE_JSON_LOAD_H

#include "base/text.h"

#include <jansson.h>

/* As json_loadb. After a failure, errno is ENOMEM if and only if memory was the cause. */
json_t *json_load_text(struct text text, size_t flags, json_error_t *problem);

#endif
