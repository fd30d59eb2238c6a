/* What the headers declare, and what the two libraries offer and need. */
#include "support/shell.h"

#include <cop/cop.h>

#define INCLUDE "'" SOURCE_DIR "/include'"
#define SHARED "'" BUILD_DIR "/libcop.so'"
#define STATIC "'" BUILD_DIR "/libcop.a'"

/* sled.h is for device code. */
#define FOR_EACH_HEADER "for header in $(ls " INCLUDE "/cop | grep -vx sled.h); do "

static const char *declared_functions(void) {
    need_tool("cc");
    const char *const names = sh_ok("cc -E -P -I" INCLUDE " " INCLUDE "/cop/cop.h | "
                                    "grep -oE '\\bcop_[a-z0-9_]+\\(' | tr -d '(' | sort -u");
    assert_contains(names, "cop_version\n");
    return names;
}

Test(library, each_header_compiles_alone_as_c11_and_as_cxx) {
    need_tool("cc");
    need_tool("c++");
    sh_ok(FOR_EACH_HEADER
          "for compiler in 'cc -xc -std=c11' 'c++ -xc++ -std=c++11' 'c++ -xc++ -std=c++20'; do "
          "printf '#include <cop/%%s>\\n' $header $header | $compiler -Wall -Wextra -Werror "
          "-pedantic-errors -fsyntax-only -I" INCLUDE " - || exit; done; done");
}

Test(library, cop_h_includes_every_header) {
    need_tool("cc");
    sh_ok("cc -M -I" INCLUDE " " INCLUDE "/cop/cop.h >included; " FOR_EACH_HEADER
          "grep -q cop/$header included || { echo $header; exit 1; }; done");
}

Test(library, cxx_calls_every_function_by_its_c_name) {
    need_tool("c++");
    const char *const names = declared_functions();
    write_text("names", names);
    cr_assert_str_eq(sh_ok("{ echo '#include <cop/cop.h>'; sed 's/.*/auto use_& = \\&&;/' names; } "
                           "| c++ -xc++ -I" INCLUDE " -c - -o uses.o && "
                           "nm -u -j uses.o | grep cop_ | sort"),
                     names);
}

Test(library, the_shared_library_exports_what_is_declared_and_no_more) {
    cr_assert_str_eq(sh_ok("nm -D --defined-only " SHARED
                           " | awk '$2 != \"A\" {print $3}' | sed 's/@@COP_.*//' "
                           "| sort"),
                     declared_functions(), "src/libcop.map and the headers disagree");
}

/* AddressSanitizer adds a flag that all the objects of a program must share. */
Test(library, the_static_library_exports_what_is_declared_and_no_more) {
    cr_assert_str_eq(sh_ok("nm -g --defined-only " STATIC " | awk 'NF == 3 {print $3}' | "
                           "grep -vx ___asan_globals_registered | sort"),
                     declared_functions(), "src/libcop.map and the headers disagree");
}

/* tools/check-interface.sh passes an added function, which it then does not guard. */
Test(library, the_baseline_has_every_export) {
    sh_ok("cd '" SOURCE_DIR "' && diff <(grep -oP 'cop_\\w+(?=;)' src/libcop.map | sort) "
          "<(grep -oP \"elf-symbol name='\\Kcop_\\w+\" tests/library/libcop.abi | sort)");
}

Test(library, the_soname_has_the_major_version) {
    const char *const version = cop_version();
    assert_contains(sh_ok("readelf -d " SHARED),
                    format_text("[libcop.so.%.*s]", (int)strcspn(version, "."), version));
}

/* A comment covers the declarations below it, up to a blank line. */
Test(library, every_function_is_documented) {
    cr_assert_str_empty(sh_ok(FOR_EACH_HEADER "awk '/^$/ {told = 0} /\\*\\/$/ {told = 1} "
                                              "/^[a-z].*cop_[a-z0-9_]+\\(/ && !told' " INCLUDE
                                              "/cop/$header; done"));
}

Test(library, it_neither_prints_nor_exits) {
    const char *const needed = sh_ok("nm -u -j " STATIC " | sed 's/.*/<&>/'");
    const char *const banned[] = {"<printf>", "<puts>", "<perror>",
                                  "<stderr>", "<exit>", "<abort>"};
    assert_contains(needed, "<free>");
    for (size_t i = 0; i < COUNT_OF(banned); i++)
        assert_lacks(needed, banned[i]);
}
