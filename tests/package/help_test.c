/* The manual page and bash completion, which both come from the help. */
#include "support/shell.h"

#define PACKAGE "'" SOURCE_DIR "/tools/package'"

/* Returns what completion offers for the last of the words, each between < and >. */
static const char *complete(const char *words) {
    return sh_ok("source " PACKAGE "/completion.bash; COMP_WORDS=(%s); "
                 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                 "_cop cop \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
                 "for word in \"${COMPREPLY[@]}\"; do echo \"<$word>\"; done | LC_ALL=C sort | "
                 "tr -d '\\n'",
                 words);
}

Test(completion, offers_commands_and_options) {
    cr_assert_str_eq(complete("cop d"), "<decode><diff><disassemble><doctor>");
    cr_assert_str_eq(complete("cop help sw"), "<sweep><swizzle>");
    cr_assert_str_eq(complete("cop patch --lds"), "<--lds-dump><--lds-fill><--lds>");
    cr_assert_str_eq(complete("cop patch --outp"), "<--output><--outputs>");
    cr_assert_str_eq(complete("cop nonsense --"), "<--help>");
}

Test(completion, offers_values) {
    cr_assert_str_eq(complete("cop patch --target gfx120"), "<gfx1200><gfx1201>");
    cr_assert_str_eq(complete("cop patch --target = gfx95"), "<gfx950>");
    cr_assert_str_eq(complete("cop patch --wave ''"), "<32><64>");
    cr_assert_str_eq(complete("cop patch --wave ="), "<32><64>");
    cr_assert_str_eq(complete("cop run --backend ''"), "<auto><hip><hsa><model>");
    cr_assert_str_eq(complete("cop targets --format ''"), "<json><table>");
    cr_assert_str_eq(complete("cop patch --round32 ''"), "<down><nearest><up><zero>");
    assert_contains(complete("cop patch --format ''"), "<hex>");
}

Test(completion, leaves_file_names_to_bash) {
    cr_assert_str_empty(complete("cop patch --rows ''"));
    cr_assert_str_empty(complete("cop patch --body ''"));
    cr_assert_str_empty(complete("cop run ''"));
}

Test(manual, holds_every_line_of_every_commands_help) {
    need_tool("groff");
    const struct outcome made = sh("sh " PACKAGE "/manual.sh cop.1 cop && groff -man -ww -Tascii "
                                   "-P-cbou -rLL=2000n cop.1 | tr -s ' \\n' ' '");
    cr_assert(made.status == 0 && !made.err[0], "%s", made.err);
    char *lines = format_text(
        "%s", sh_ok("for command in $(cop --help | awk '/^  [a-z]+  / {print $1}'); do "
                    "cop $command --help; done | sed -E 's/^Usage://; s/ +/ /g; s/:$//'"));
    assert_contains(lines, "cop doctor");
    for (const char *line; (line = strsep(&lines, "\n"));)
        cr_assert(strstr(made.out, line), "the manual lacks: %s", line);
}
