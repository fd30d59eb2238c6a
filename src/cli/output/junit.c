#include "cli/output/junit.h"

#include "base/utf8.h"
#include "record/spool.h"

#include <inttypes.h>

/* XML has no way to write control characters, U+FFFE, U+FFFF or bytes that are not UTF-8. */
static void put_xml(FILE *out, const char *text) {
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\n'] = "&#10;"};
    const bool keeps_bytes = is_utf8(text_of(text));
    for (; *text; text++) {
        const uint8_t c = (uint8_t)*text;
        if (c < COUNT_OF(entities) && entities[c]) {
            fputs(entities[c], out);
        } else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3)) {
            fputc('?', out);
            text += 2;
        } else {
            fputc(c < ' ' || (c >= 0x80 && !keeps_bytes) ? '?' : c, out);
        }
    }
}

void junit_add_case(FILE *spool, const char *file, uint32_t line, const char *name,
                    enum verdict verdict, const char *details) {
    fputs("    <testcase classname=\"", spool);
    put_xml(spool, file);
    fputs("\" name=\"", spool);
    put_xml(spool, name);
    fprintf(spool, "\" line=\"%u\"", line);
    if (verdict == VERDICT_SAME) {
        fputs("/>\n", spool);
    } else if (verdict == VERDICT_NOTHING_COMPARED) {
        fputs("><skipped message=\"nothing was compared\"/></testcase>\n", spool);
    } else {
        fputs("><failure message=\"", spool);
        put_xml(spool, details + strspn(details, " "));
        fputs("\">", spool);
        put_xml(spool, details);
        fputs("</failure></testcase>\n", spool);
    }
}

bool junit_publish(FILE *spool, const uint64_t counts[VERDICT_COUNT], const char *command,
                   const char *backend, const char *path, cop_message *error) {
    const uint64_t failures = counts[VERDICT_DIFFERENT];
    const uint64_t skipped = counts[VERDICT_NOTHING_COMPARED];
    char head[512];
    snprintf(head, sizeof head,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
             "  <testsuite name=\"cop %s on %s\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64
             "\" errors=\"0\" skipped=\"%" PRIu64 "\">\n",
             command, backend, counts[VERDICT_SAME] + failures + skipped, failures, skipped);
    fputs("  </testsuite>\n</testsuites>\n", spool);
    return spool_publish(spool, head, path, error);
}
