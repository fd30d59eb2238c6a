#include "support/standin.h"

#include <stdlib.h>

void standin_use(const char *gpus) {
    static const char *const cleared[] = {"STANDIN_FAIL",
                                          "STANDIN_TRAPS",
                                          "STANDIN_PLANTS",
                                          "ROCR_VISIBLE_DEVICES",
                                          "HIP_VISIBLE_DEVICES",
                                          "CUDA_VISIBLE_DEVICES",
                                          "HSA_OVERRIDE_GFX_VERSION"};
    write_text(".standin", "");
    char *const log = realpath(".standin", NULL);
    cr_assert_not_null(log);
    setenv("STANDIN_LOG", log, true);
    free(log);
    setenv("STANDIN_GPUS", gpus, true);
    setenv("COP_HIP_LIBRARY", STANDIN_HIP, true);
    setenv("COP_HSA_LIBRARY", STANDIN_HSA, true);
    for (size_t i = 0; i < COUNT_OF(cleared); i++)
        unsetenv(cleared[i]);
}

void standin_fail(const char *function, const char *how) {
    setenv("STANDIN_FAIL", format_text("%s=%s", function, how), true);
}

void standin_trap(uint32_t word, const char *how) {
    const char *const earlier = getenv("STANDIN_TRAPS");
    setenv("STANDIN_TRAPS", format_text("%s%x=%s ", earlier ? earlier : "", word, how), true);
}

void standin_plant(const char *from, const char *to) {
    const char *const earlier = getenv("STANDIN_PLANTS");
    setenv("STANDIN_PLANTS", format_text("%s%s=%s;", earlier ? earlier : "", from, to), true);
}

size_t standin_count(const char *what) {
    const size_t length = strlen(what);
    size_t count = 0;
    /* A worker may be in the middle of the last line. */
    for (const char *line = read_file(getenv("STANDIN_LOG"), NULL), *end;
         (end = strchr(line, '\n')); line = end + 1)
        count += strncmp(line, what, length) == 0 && (line[length] == '\n' || line[length] == ' ');
    return count;
}
