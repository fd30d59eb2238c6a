#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

/* clang-format off */
static const struct name interp_slots[] = {{"10", 0}, {"20", 1}, {"0", 2}};
static const struct name sdwa_selects[] = {
    {"BYTE_0", 0}, {"BYTE_1", 1}, {"BYTE_2", 2}, {"BYTE_3", 3}, {"WORD_0", 4}, {"WORD_1", 5},
    {"DWORD", 6}};
static const struct name sdwa_unused[] = {{"PAD", 0}, {"SEXT", 1}, {"PRESERVE", 2}};
static const struct name scopes[] = {{"CU", 0}, {"SE", 1}, {"DEV", 2}, {"SYS", 3}};
static const struct name matrix_formats[] = {
    {"FP8", 0}, {"BF8", 1}, {"FP6", 2}, {"BF6", 3}, {"FP4", 4}};
static const struct name matrix_scales[] = {{"ROW0", 0}, {"ROW1", 1}};
static const struct name scale_formats[] = {{"E8", 0}, {"E5M3", 1}, {"E4M3", 2}};

/* A kind has its own functions, or else is one name of a set. */
static const struct kind {
    value_parser *parse;
    value_printer *print;
    struct name_set set;
    bool takes_number; /* in place of the name */
} kinds[SYMBOLIC_COUNT] = {
    [SYMBOLIC_WAITCNT]       = {waitcnt_parse, waitcnt_print},
    [SYMBOLIC_DEPCTR]        = {depctr_parse, depctr_print},
    [SYMBOLIC_DELAY]         = {delay_parse, delay_print},
    [SYMBOLIC_HWREG]         = {hwreg_parse, hwreg_print},
    [SYMBOLIC_SENDMSG]       = {sendmsg_parse, sendmsg_print},
    [SYMBOLIC_GPR_INDEX]     = {gpr_index_parse, gpr_index_print},
    [SYMBOLIC_VERSION]       = {version_parse, version_print},
    [SYMBOLIC_EXPORT_TARGET] = {export_target_parse, export_target_print},
    [SYMBOLIC_ATTRIBUTE]     = {attribute_parse, attribute_print},
    [SYMBOLIC_SWIZZLE]       = {swizzle_parse, swizzle_print},
    [SYMBOLIC_BUFFER_FORMAT] = {buffer_format_parse, buffer_format_print},
    [SYMBOLIC_DIM]           = {dim_parse, dim_print},
    [SYMBOLIC_TH_LOAD]       = {load_hint_parse, load_hint_print},
    [SYMBOLIC_TH_STORE]      = {store_hint_parse, store_hint_print},
    [SYMBOLIC_TH_ATOMIC]     = {atomic_hint_parse, atomic_hint_print},
    [SYMBOLIC_DPP8]          = {dpp8_parse, dpp8_print},
    [SYMBOLIC_DPP_CONTROL]   = {dpp_control_parse, dpp_control_print},

    [SYMBOLIC_INTERP_SLOT]   = {.set = NAME_SET("interpolation slot", "p", interp_slots)},
    [SYMBOLIC_SDWA_SELECT]   = {.set = NAME_SET("SDWA selection", "", sdwa_selects), true},
    [SYMBOLIC_SDWA_UNUSED]   = {.set = NAME_SET("rule for unused bits", "UNUSED_", sdwa_unused), true},
    [SYMBOLIC_SCOPE]         = {.set = NAME_SET("scope", "SCOPE_", scopes), true},
    [SYMBOLIC_MATRIX_FORMAT] = {.set = NAME_SET("matrix format", "MATRIX_FMT_", matrix_formats), true},
    [SYMBOLIC_MATRIX_SCALE]  = {.set = NAME_SET("row of scales", "MATRIX_SCALE_", matrix_scales), true},
    [SYMBOLIC_MATRIX_SCALE_FORMAT] =
        {.set = NAME_SET("scale format", "MATRIX_SCALE_FMT_", scale_formats), true},
};
/* clang-format on */

bool symbolic_parse(struct scanner *scanner, const struct target *target, enum symbolic kind,
                    uint32_t *value) {
    const struct kind *const row = &kinds[kind];
    if (row->parse)
        return row->parse(scanner, target, value);
    if (row->takes_number && !is_name_start(scan_peek(scanner)))
        return scan_name_or_number(scanner, target, &row->set, (uint32_t)row->set.count - 1, value);
    return scan_name_in(scanner, target, &row->set, value);
}

char *symbolic_print(char *out, const struct target *target, enum symbolic kind, uint32_t value) {
    const struct kind *const row = &kinds[kind];
    return row->print ? row->print(out, target, value) : put_name(out, target, &row->set, value);
}
