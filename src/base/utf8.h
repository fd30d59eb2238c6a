/* Telling UTF-8 from other bytes, for output formats that allow nothing else. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/text.h"

bool is_utf8(struct text text);

#endif
