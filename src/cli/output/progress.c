#include "cli/output/progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

struct progress progress_start(bool is_wanted, uint64_t done, uint64_t total) {
    return (struct progress){.is_wanted = is_wanted && isatty(STDERR_FILENO),
                             .done_before = done,
                             .total = total,
                             .started = seconds_now()};
}

void progress_show(struct progress *progress, uint64_t done) {
    const double now = progress->is_wanted ? seconds_now() : 0;
    if (now <= progress->started || now < progress->next_drawing || done == progress->done_before)
        return;
    const double rate = (double)(done - progress->done_before) / (now - progress->started);
    const uint64_t left = (uint64_t)((double)(progress->total - done) / rate + 0.5);
    struct winsize window;
    char bar[BAR_WIDTH + 1] = "";
    char line[160];
    memset(bar, '#', done * BAR_WIDTH / progress->total);
    snprintf(line, sizeof line,
             "[%-*s] %3" PRIu64 "%%  %" PRIu64 "/%" PRIu64 "  %.*f/s  %" PRIu64 ":%02" PRIu64
             ":%02" PRIu64 " left",
             BAR_WIDTH, bar, done * 100 / progress->total, done, progress->total, rate < 10, rate,
             left / 3600, left / 60 % 60, left % 60);
    /* A line that wrapped could not be drawn over. */
    const bool has_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
    fprintf(stderr, "\r%.*s\033[K", (has_width ? window.ws_col : 80) - 1, line);
    progress->is_drawn = true;
    progress->next_drawing = now + 0.1;
}

void progress_erase(struct progress *progress) {
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
