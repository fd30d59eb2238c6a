/* The operands of s_set_gpr_idx_on and s_version, which are sets of flags. */
#include "isa/symbolic/kinds.h"
#include "isa/symbolic/names.h"

static const struct name indexed[] = {{"SRC0", 1}, {"SRC1", 2}, {"SRC2", 4}, {"DST", 8}};
static const struct name_set indexed_set = NAME_SET("operand to index", "", indexed);
enum { ALL_INDEXED = 15 };

bool gpr_index_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    if (!scan_call(scanner, "gpr_idx"))
        return scan_raw_operand(scanner, "gpr_idx(SRC0,DST)", 0, ALL_INDEXED, value);
    *value = 0;
    if (scan_take(scanner, ')'))
        return true;
    do {
        scan_peek(scanner);
        const char *const place = scanner->at;
        uint32_t flag = 0;
        if (!scan_name_in(scanner, target, &indexed_set, &flag))
            return false;
        if (*value & flag)
            return scan_refuse(scanner, place, QUOTE " is given twice\nkeep one",
                               QUOTED(text_between(place, scanner->at)));
        *value |= flag;
    } while (scan_take(scanner, ','));
    return scan_require(scanner, ')');
}

char *gpr_index_print(char *out, const struct target *target, uint32_t value) {
    (void)target;
    if (value > ALL_INDEXED)
        return NULL;
    const char *const first = out = put_string(out, "gpr_idx(");
    for (size_t i = 0; i < COUNT_OF(indexed); i++)
        if (value & indexed[i].value)
            out = put_string(put_string(out, out == first ? "" : ","), indexed[i].text);
    return put_string(out, ")");
}

/* The low byte of s_version's operand is a version, and the high byte holds flags. */
static const struct name versions[] = {{"GFX7", 0}, {"GFX10", 4}, {"GFX11", 6}, {"GFX12", 9}};
static const struct name version_flags[] = {
    {"W64_BIT", 0x20}, {"W32_BIT", 0x40}, {"MDP_BIT", 0x80}};
static const struct name_set version_set = NAME_SET("version", "UC_VERSION_", versions);
static const struct name_set version_flag_set = NAME_SET("flag", "UC_VERSION_", version_flags);
enum { UNNAMED_VERSION_BITS = 0x1f00 };

bool microcode_version_named(const struct target *target, struct text text, int64_t *value) {
    const struct name *const version = name_find(&version_set, target, text);
    const struct name *const flag = name_find(&version_flag_set, target, text);
    if (!version && !flag)
        return false;
    *value = version ? version->value : flag->value << 8;
    return true;
}

struct version_scope {
    const struct target *target;
    const struct scanner *outer;
};

/* In s_version they need no assembler, and come before the text's own names. */
static bool look_up_version(const void *context, struct text text, int64_t *value) {
    const struct version_scope *const scope = context;
    return microcode_version_named(scope->target, text, value) ||
           (scope->outer->lookup && scope->outer->lookup(scope->outer->context, text, value));
}

bool version_parse(struct scanner *scanner, const struct target *target, uint32_t *value) {
    struct scanner inner = *scanner;
    inner.lookup = look_up_version;
    inner.context = &(struct version_scope){target, scanner};
    const bool ok = scan_raw_operand(&inner, "UC_VERSION_GFX12 | UC_VERSION_W32_BIT", INT16_MIN,
                                     UINT16_MAX, value);
    scanner->at = inner.at;
    return ok;
}

char *version_print(char *out, const struct target *target, uint32_t value) {
    if (value & UNNAMED_VERSION_BITS)
        return put_hex(out, value);
    /* LLVM puts each | but the last in parentheses. */
    int flags_left = __builtin_popcount(value >> 8);
    for (int i = 1; i < flags_left; i++)
        *out++ = '(';
    char *const named = put_name(out, target, &version_set, value & 0xff);
    out = named ? named : put_decimal(out, value & 0xff);
    for (size_t i = 0; i < COUNT_OF(version_flags); i++) {
        if (!(value >> 8 & version_flags[i].value))
            continue;
        out = put_name(put_string(out, "|"), target, &version_flag_set, version_flags[i].value);
        if (--flags_left)
            *out++ = ')';
    }
    return out;
}
