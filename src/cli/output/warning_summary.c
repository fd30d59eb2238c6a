#include "cli/output/warning_summary.h"

#include "cli/output/report.h"

#include <inttypes.h>
#include <limits.h>

static void report_kind(const struct warning_kind *kind) {
    const cop_message *const first = &kind->first;
    char place[PATH_MAX];
    char line[32] = "";
    char others[64] = "";
    cop_message warning;
    snprintf(place, sizeof place, "%s:%" PRIu64, kind->file, kind->line);
    if (first->line && !text_starts_with(text_of(first->text), "line "))
        snprintf(line, sizeof line, "line %u: ", first->line);
    if (kind->count > 1)
        snprintf(others, sizeof others, " (and %" PRIu64 " more like it)", kind->count - 1);
    message_format(&warning, COP_OK, "%s%s%s\n%s", line, first->text, others, first->remedy);
    report(&(struct source){.name = place}, "warning", &warning);
}

void report_warnings(const struct warning_tally *tally) {
    for (size_t i = 0; i < tally->kind_count; i++)
        report_kind(&tally->kinds[i]);
    if (tally->warnings)
        notice("%" PRIu64 " warning%s in %" PRIu64 " record%s", tally->warnings,
               plural(tally->warnings), tally->records, plural(tally->records));
}
