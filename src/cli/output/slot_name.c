#include "cli/output/slot_name.h"

#include <stdio.h>

struct slot_name slot_name(unsigned bit, unsigned width) {
    struct slot_name name;
    if (width == 16 && bit % 16 == 0)
        snprintf(name.text, sizeof name.text, "v%u.%c", bit / 32, bit % 32 ? 'h' : 'l');
    else if (width == 8 || width == 4)
        snprintf(name.text, sizeof name.text, "v%u.%c%u", bit / 32, width == 8 ? 'b' : 'n',
                 bit % 32 / width);
    else
        snprintf(name.text, sizeof name.text, "%s", bits_name(bit, width).text);
    return name;
}
