#include "support/probes.h"

static const char round_trip[] = "ds_write_b32 v1, v4 / ds_read_b32 v10, v1";

/* Row n holds n + 1. */
static cop_record *run_rows(const char *settings, const char *body, unsigned count) {
    return run_on_model(settings, body, sh_ok("seq %u", count));
}

static int lds_for(const char *settings, const char *body, unsigned count) {
    return cop_probe_get(cop_record_probe(run_rows(settings, body, count)), "lds");
}

Test(default_lds, covers_the_private_addresses_of_every_lane) {
    const cop_record *record = run_rows("target=gfx1036", round_trip, 257);
    cr_assert_str_eq(hex_row(record, 256), "00000101");
    cr_assert_str_empty(warnings_of(record));
    record = run_rows("target=gfx1100", "ds_write_b32 v2, v4 / ds_read_b32 v10, v2", 1025);
    cr_assert_str_eq(hex_row(record, 1023), "00000400");
    cr_assert_str_empty(warnings_of(record));
    cr_assert_eq(lds_for("target=gfx1036", round_trip, 256), 4096);
    cr_assert_eq(lds_for("target=gfx1036", round_trip, 257), 16 * 288);
    cr_assert_eq(lds_for("target=gfx942", round_trip, 2000), 16 * 512);
    cr_assert_eq(lds_for("target=gfx942 group=128", "ds_write_b32 v2, v4", 2000), 64 * 128);
}

Test(default_lds, follows_addresses_through_arithmetic_and_loops) {
    static const struct {
        const char *body;
        int lds;
    } cases[] = {
        {"v_add_nc_u32 v3, 4, v1 / ds_write_b32 v3, v4", 16 * 512},
        {"v_mov_b32 v3, v2 / ds_add_u32 v3, v4", 64 * 512},
        {"s_mov_b32 exec_lo, 1 / v_mov_b32 v1, 0 / s_mov_b32 exec_lo, -1 / ds_write_b32 v1, v4",
         16 * 512},
        {"v_mov_b32 v3, 0 / s_mov_b32 s0, 2 / again: / ds_write_b32 v3, v4 / v_mov_b32 v3, v1 / "
         "s_sub_u32 s0, s0, 1 / s_cmp_lg_u32 s0, 0 / s_cbranch_scc1 again",
         16 * 512},
        {"v_mov_b32 v1, 0 / ds_write_b32 v1, v4", 4096},
        {"ds_write_b32 v0, v1", 4096},
        {"ds_bpermute_b32 v10, v1, v4", 4096},
        {"v_mov_b32 v10, v2", 4096},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(lds_for("target=gfx1100", cases[i].body, 512), cases[i].lds, "%s",
                     cases[i].body);
}

Test(default_lds, a_given_size_stays_and_is_warned_of) {
    const cop_record *const record = run_rows("target=gfx1036 lds=4096", round_trip, 257);
    cr_assert_str_eq(hex_row(record, 256), "00000000");
    assert_contains(warnings_of(record), "beyond the 4096 bytes");
}

Test(default_lds, every_command_agrees) {
    write_text("b.s", "ds_write_b32 v1, v4\nds_read_b32 v10, v1\n");
    sh_ok("seq 257 > rows; cop sweep --target gfx1036 --body b.s --rows rows --round32 @R@ "
          "--set R=0 --backend model -o swept");
    assert_contains(read_file("swept", NULL), "\"lds\":4608");
    sh_ok("sed 's/\"lds\":4608,//' swept > bare; cop check bare --backend model; cop diff bare "
          "swept");
    sh_ok("cop patch --target gfx1036 --body b.s --group 1024 -o p.co");
    cr_assert_str_eq(sh_ok("cop run p.co --rows rows --backend model --format hex | tail -1"),
                     "00000101\n");
}
