#include <cop/status.h>

const char *cop_version(void) {
    return COP_VERSION;
}
