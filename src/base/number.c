#include "base/number.h"

#include "base/util.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>

struct host_state {
    fenv_t floats;
    locale_t locale;
};

static struct host_state enter_defaults(void) {
    struct host_state host;
    fegetenv(&host.floats);
    fesetenv(FE_DFL_ENV);
    host.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    return host;
}

static void leave_defaults(const struct host_state *host) {
    freelocale(uselocale(host->locale));
    fesetenv(&host->floats);
}

double parse_double(const char *text, const char **end) {
    const struct host_state host = enter_defaults();
    const double value = strtod(text, (char **)end);
    leave_defaults(&host);
    return value;
}

double parse_double_to_odd(const char *text, const char **end) {
    const struct host_state host = enter_defaults();
    fesetround(FE_DOWNWARD);
    const double below = strtod(text, NULL);
    fesetround(FE_UPWARD);
    const double above = strtod(text, (char **)end);
    leave_defaults(&host);
    return load64(&below) & 1 ? below : above;
}

float parse_float(const char *text, const char **end) {
    const struct host_state host = enter_defaults();
    const float value = strtof(text, (char **)end);
    leave_defaults(&host);
    return value;
}
