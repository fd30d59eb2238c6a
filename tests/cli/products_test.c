#include "isa/products.h"
#include "isa/target.h"
#include "support/shell.h"

static const char *target_of(const char *name) {
    struct target_id id;
    cop_message error;
    char text[TARGET_ID_SIZE];
    cr_assert(target_id_parse(name, &id, &error), "%s", error.text);
    return format_text("%s", target_id_format(&id, text));
}

/* The pairs are those of LLVM's processor table. */
Test(products, are_taken_as_people_and_runtimes_spell_them) {
    cr_assert_str_eq(target_of("mi300x"), "gfx942");
    cr_assert_str_eq(target_of("AMD Instinct MI250X:xnack-"), "gfx90a:xnack-");
    cr_assert_str_eq(target_of("rx7900xtx"), "gfx1100");
    cr_assert_str_eq(target_of("7900-XTX"), "gfx1100");
    cr_assert_str_eq(target_of("AMD Radeon RX 9070 XT"), "gfx1201");
    cr_assert_str_eq(target_of("AMD Radeon(TM) 8060S Graphics"), "gfx1151");
    cr_assert_str_eq(target_of("radeon_vii"), "gfx906");
    assert_fails(sh("cop ops --target rx7900xtz"), 2, "the nearest product is RX 7900 XT");
    assert_fails(sh("cop ops --target rx480"), 2, "gfx803 (GCN 3 and 4) is an old target");
    assert_fails(sh("cop ops --target radeon"), 2, "unknown target");
}

Test(products, each_listed_name_leads_back_to_its_own_target) {
    const char *const listing = sh_ok("cop targets");
    size_t count = 0;
    for (const struct target *target = targets; target < targets + target_count; target++) {
        for (struct text rest = products_of(target->name), name; products_next(&rest, &name);
             count++) {
            cr_assert_str_eq(target_of(format_text(QUOTE, QUOTED(name))), target->name);
            assert_contains(listing, format_text(QUOTE, QUOTED(name)));
        }
    }
    cr_assert_gt(count, 100);
}

Test(products, a_record_names_the_target) {
    assert_contains(
        sh_ok("cop patch --target mi300x --insn ds_nop --run --backend model --format json"),
        "\"target\":\"gfx942\"");
}
