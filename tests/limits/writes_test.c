/* A write that fails is an error, and leaves files as they were. */
#include "support/shell.h"

#include <unistd.h>

#define PATCH "cop patch --target gfx1100 --insn ds_nop"
#define SWEEP "cop sweep --target gfx1100 --backend model --insn 's_nop @n@' --set n=0..99"

/* Each takes the name of a file of more than 1 KiB. */
static const char *const writers[] = {
    (PATCH " -o"),
    "cop patch --in ../probe.co --lds 64 -o",
    "cop inspect ../probe.co --extract -o",
    "cop check ../records --backend model --junit",
    "cop check ../records --backend model -o",
};

static void make_inputs(void) {
    sh_ok(PATCH " -o probe.co && " SWEEP " -o records && mkdir folder");
}

TestSuite(writes, .init = make_inputs);

Test(writes, a_full_standard_output_is_an_error) {
    static const char *const printers[] = {
        "cop --help",
        "cop targets",
        "cop ops --target gfx900 --format json",
        "cop encode --target gfx900 --insn ds_nop",
        "yes ds_nop | cop encode --target gfx900",
        "yes bf800000 | cop decode --target gfx900",
        (PATCH " -o -"),
        (PATCH " --run --backend model"),
        "cop run probe.co --backend model --format csv",
        "cop inspect probe.co",
        SWEEP,
        "cop check records --backend model",
        "cop diff records records",
    };
    for (size_t i = 0; i < COUNT_OF(printers); i++)
        assert_fails(sh("ulimit -t 10; %s >/dev/full", printers[i]), 2, "No space left on device");
}

Test(writes, a_full_device_stays_a_device) {
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        assert_fails(sh("cd folder; %s /dev/full", writers[i]), 2, "No space left on device");
    sh_ok("test -c /dev/full");
}

Test(writes, past_the_size_limit_the_old_file_stays) {
    write_text("folder/old", "old");
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        assert_fails(sh("cd folder; ulimit -f 1; %s old", writers[i]), 2, "File too large");
        assert_fails(sh("cd folder; ulimit -f 1; %s new", writers[i]), 2, "File too large");
        cr_assert_str_eq(sh_ok("ls -A folder; cat folder/old"), "old\nold");
    }
}

Test(writes, past_the_size_limit_a_sweep_keeps_whole_records) {
    size_t size;
    assert_fails(sh("ulimit -f 4; " SWEEP " -o cut"), 2, "File too large");
    const char *const cut = read_file("cut", &size);
    cr_assert(!size || cut[size - 1] == '\n', "it ends in: %s", cut + size - MIN(size, 80));
    cr_assert(strncmp(cut, read_file("records", NULL), size) == 0);
}

Test(writes, a_missing_folder_or_a_folder_is_named) {
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        assert_fails(sh("cd folder; %s none/out", writers[i]), 2, "none/out: No such file");
        assert_fails(sh("cd folder; %s ../folder", writers[i]), 2, "../folder: Is a directory");
    }
    assert_fails(sh(SWEEP " -o none/out"), 2, "none/out: No such file");
    cr_assert_str_empty(sh_ok("ls -A folder"));
}

Test(writes, what_is_read_only_stays) {
    /* Permissions do not bind root, unless it gives up the right to override them. */
    const char *const as_user = geteuid() ? "" : "setpriv --bounding-set=-dac_override";
    if (sh("%s true", as_user).status)
        skip_because("root cannot give up its rights here");
    sh_ok("cd folder; mkdir -m 555 locked; printf old >old; chmod 444 old");
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        assert_fails(sh("cd folder; %s %s old", as_user, writers[i]), 2, "Permission denied");
        assert_fails(sh("cd folder; %s %s locked/new", as_user, writers[i]), 2,
                     "Permission denied");
    }
    cr_assert_str_eq(sh_ok("cd folder; ls -A . locked; cat old"),
                     ".:\nlocked\nold\n\nlocked:\nold");
}

Test(writes, links_and_permissions_are_kept) {
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        sh_ok("cd folder; rm -f *; ln -s ../folder/real link; %s link && test -L link -a -s real",
              writers[i]);
        sh_ok("cd folder; : >real; chmod 640 real; %s link && test -L link -a -s real", writers[i]);
        cr_assert_str_eq(sh_ok("stat -c %%a folder/real"), "640\n");
    }
    assert_fails(sh("ln -s loop loop; " PATCH " -o loop"), 2, "Too many levels of symbolic links");
}

Test(writes, the_temporary_name_is_no_obstacle) {
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        sh_ok("cd folder; %s %0255d", writers[i], 0);
    sh_ok("touch .cop-$$-0.tmp; exec " PATCH " -o after-a-kill.co");
}

Test(writes, the_file_behind_a_descriptor_keeps_what_else_is_written_there) {
    static const char *const outputs[] = {"/dev/stdout >>log", "/dev/stderr 2>>log",
                                          "/dev/fd/3 3>>log", "/proc/self/fd/1 >>log"};
    sh_ok("cop patch --target gfx1100 --insn ds_nop -o alone");
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        sh_ok("echo old >log; cop patch --target gfx1100 --insn ds_nop -o %s; "
              "echo old | cat - alone | cmp - log",
              outputs[i]);
}
