/* Runs every command that the documents and the help show.
 *
 * In a ```console block, a line that starts with "$ " is a command, and the lines below it are what
 * it prints; "..." stands for any number of lines. The line before a block may be a comment that
 * says "needs: TOOL...", "gpu" (use the stand-in runtimes) or "run by: TEST" (which runs it
 * instead). */
#include "base/text.h"
#include "support/standin.h"

#include <glob.h>

static bool matches(struct text expected, struct text actual) {
    struct text wanted;
    struct text got;
    while (text_next_line(&expected, &wanted)) {
        if (text_is(wanted, "...")) {
            while (!matches(expected, actual))
                if (!text_next_line(&actual, &got))
                    return false;
            return true;
        }
        if (!text_next_line(&actual, &got) || text_compare(wanted, got) != 0)
            return false;
    }
    return actual.length == 0;
}

/* Takes a command, with its continued lines and its here-document. */
static struct text take_command(struct text *block) {
    const char *const start = block->start + 2;
    struct text line;
    while (text_next_line(block, &line) && line.length && text_end(line)[-1] == '\\') {
    }
    const char *const arrows = memmem(start, (size_t)(text_end(line) - start), "<<", 2);
    if (arrows && arrows[2] != '<') {
        const char *const word = arrows + 2 + strspn(arrows + 2, " '\"");
        const struct text ending = {word, strcspn(word, " '\"\n")};
        while (text_next_line(block, &line) && text_compare(line, ending) != 0) {
        }
    }
    return text_between(start, text_end(line));
}

static void run_block(const char *page, struct text block, const char *environment) {
    while (block.length) {
        cr_assert(text_starts_with(block, "$ "), "%s: a block must start with a command", page);
        const struct text command = take_command(&block);
        const char *const output = block.start;
        for (struct text line; block.length && !text_starts_with(block, "$ ");)
            text_next_line(&block, &line);
        const struct text expected = text_between(output, block.start);
        const struct outcome outcome = sh("exec 2>&1; set +o pipefail\n%s\n%.*s", environment,
                                          (int)command.length, command.start);
        cr_expect(matches(expected, text_of(outcome.out)) && (expected.length || !outcome.status),
                  "%s: %.*s\nexited with %d and printed:\n%.3000s", page, (int)command.length,
                  command.start, outcome.status, outcome.out);
    }
}

static void run_noted_block(const char *page, struct text note, struct text block) {
    const char *const text = format_text("%.*s", (int)note.length, note.start);
    if (text_starts_with(note, "<!-- run by: ")) {
        const char *const runner = text + strlen("<!-- run by: ");
        cr_expect(file_exists(format_text(SOURCE_DIR "/%.*s", (int)strcspn(runner, " "), runner)),
                  "%s: %s", page, text);
        return;
    }
    if (text_starts_with(note, "<!-- needs: ")) {
        char *rest = format_text("%s", text + strlen("<!-- needs: "));
        for (const char *tool; (tool = strsep(&rest, " ")) && strcmp(tool, "-->") != 0;)
            need_tool(tool);
    }
    const char *const gpus = text_starts_with(note, "<!-- gpu") ? "gfx1100" : NULL;
    if (gpus)
        standin_use(gpus);
    run_block(page, block, "");
}

static void run_page(const char *path) {
    struct text rest = text_of(read_file(path, NULL));
    struct text before = text_of("");
    sh_ok("find . -mindepth 1 -maxdepth 1 ! -name '.*' -exec rm -rf {} + && ln -s "
          "%s/{docs,include,tests,tools} .",
          SOURCE_DIR);
    for (struct text line; text_next_line(&rest, &line); before = line) {
        cr_expect(!text_is(line, "```sh") && !text_is(line, "```bash"), "%s: use a console block",
                  path);
        if (!text_is(line, "```console"))
            continue;
        const char *const start = rest.start;
        while (text_next_line(&rest, &line) && !text_is(line, "```")) {
        }
        run_noted_block(strrchr(path, '/') + 1, before, text_between(start, line.start));
    }
}

Test(docs, readme) {
    run_page(SOURCE_DIR "/README.md");
}

Test(docs, pages) {
    glob_t pages;
    cr_assert_eq(glob(SOURCE_DIR "/docs/*.md", 0, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        run_page(format_text("%s", pages.gl_pathv[i]));
    globfree(&pages);
}

Test(docs, links_lead_somewhere) {
    cr_assert_str_empty(sh_ok(
        "cd %s; for page in README.md docs/*.md; do grep -oP '\\]\\(\\K[^)#:]+(?=[)#])' $page | "
        "while read -r link; do test -e \"$(dirname $page)/$link\" || echo $page: $link; done; "
        "done; true",
        SOURCE_DIR));
}

Test(docs, links_stay_within_what_is_installed) {
    cr_assert_str_empty(sh("grep -nF '](../' " SOURCE_DIR "/docs/*.md").out);
}

Test(docs, examples_in_the_help_work) {
    char *names = format_text(
        "%s", sh_ok("cop --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'"));
    size_t count = 0;
    /* The empty name at the end stands for cop's own help. */
    for (const char *name; (name = strsep(&names, "\n")); count++) {
        cr_expect_str_empty(sh_ok("cop %s --help | awk 'length > 80'", name), "%s", name);
        sh_ok(
            "mkdir in%s && cd in%s && cop %s --help | sed -n '/^Examples:/,/^$/s/^  //p' >examples "
            "&& grep -q cop examples && bash -e examples",
            name, name, name);
    }
    cr_assert_geq(count, 14);
}
