#include "cli/output/diff_summary.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_SHOWN = 40 };

static void print_suspect(const struct suspect *suspect, int width) {
    const int32_t *const value = suspect->key.settings.value;
    bool has_defaults = true;
    printf("%9" PRIu64 " %9" PRIu64 "  %-*s  wave%d", suspect->differing, suspect->pairs, width,
           suspect->key.mnemonic, value[SETTING_WAVE]);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (value[mode] != setting_infos[mode].fallback) {
            printf(" %s=%d", setting_infos[mode].key, value[mode]);
            has_defaults = false;
        }
    }
    puts(has_defaults ? ", default modes" : "");
}

void print_suspects(struct difference_tally *tally) {
    const size_t count = difference_tally_rank(tally);
    const size_t shown = MIN(count, MOST_SHOWN);
    size_t width = strlen("instruction");
    if (!count)
        return;
    for (size_t i = 0; i < shown; i++)
        width = MAX(width, strlen(tally->suspects[i].key.mnemonic));
    printf("\n%9s %9s  %-*s  mode\n", "differ", "of pairs", (int)width, "instruction");
    for (size_t i = 0; i < shown; i++)
        print_suspect(&tally->suspects[i], (int)width);
    if (count > shown)
        printf("and %zu more instructions and modes\n", count - shown);
    if (tally->overflowed)
        printf("only the first %d instructions and modes are counted here\n", MOST_SUSPECTS);
}
