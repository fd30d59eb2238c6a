/* Runs every scalar, global and flat access on the probe's output, and compares with what its name
 * means in the manuals. */
#include "model/coverage/machines.h"
#include "support/pattern.h"

/* Memory first holds `before`, and the instruction's registers `data`. */
static const uint32_t before[4] = {0xc000c182, 0xc0000000, 0x33333333, 0x44444444};
static const uint32_t data[4] = {0x40403c05, 0x40080000, 0x77777777, 0x88888888};

/* What an atomic leaves in the first two words. A compare-swap is given `before` to compare with.
 */
static const struct atomic {
    const char *names;
    uint64_t narrow;
    uint64_t wide;
} atomics[] = {
    {"pk_add_f16", 0x3000beff},
    {"pk_add_bf16", 0x3f80c182},
    {"add_f(32|64)", 0x3f7dea0c, 0x3feffffe00fdea0c},
    {"fmax|max_(num_)?f", 0x40403c05, 0x4008000040403c05},
    {"fmin|min_(num_)?f", 0xc000c182, 0xc0000000c000c182},
    {"swap", 0x40403c05, 0x4008000040403c05},
    {"add", 0x0040fd87, 0x000800010040fd87},
    {"sub", 0x7fc0857d, 0x7ff800007fc0857d},
    {"smin|min_i|umax|max_u", 0xc000c182, 0xc0000000c000c182},
    {"smax|max_i|umin|min_u", 0x40403c05, 0x4008000040403c05},
    {"_and", 0x40000000, 0x4000000040000000},
    {"_or", 0xc040fd87, 0xc0080000c040fd87},
    {"_xor", 0x8040fd87, 0x800800008040fd87},
    {"inc", 0, 0},
    {"dec", 0x40403c05, 0x4008000040403c05},
};

struct access {
    struct isa isa;
    const char *name;
    unsigned bytes;
    bool is_scalar;
};

static unsigned bytes_in(const char *name) {
    static const struct {
        const char *names;
        unsigned bytes;
    } sizes[] = {{"byte|_[biu]8", 1}, {"pk_", 4},          {"short|_[biu]16", 2},
                 {"x16|512", 64},     {"x8|256", 32},      {"x4|128", 16},
                 {"x3|96", 12},       {"x2|_[biuf]64", 8}, {"", 4}};
    size_t i = 0;
    while (!name_matches(name, sizes[i].names))
        i++;
    return sizes[i].bytes;
}

static const char *registers(char file, unsigned first, unsigned bytes) {
    return format_text("%c[%u:%u]", file, first, first + (bytes - 1) / 4);
}

/* The address is in v[28:29]; the forms that add the lane themselves take s[6:7]. */
static const char *line_of(const struct access *access) {
    const char *const name = access->name;
    const struct target *const target = access->isa.target;
    const char *const off = name[0] == 'f' ? "" : ", off";
    const unsigned sources = strstr(name, "cmpswap") ? 2 : 1;
    const char *const returns = target_in(target, FROM_GFX12)        ? "th:TH_ATOMIC_RETURN"
                                : target_in(target, GFX942 | GFX950) ? "sc0"
                                                                     : "glc";
    if (access->is_scalar)
        return format_text("%s %s, s[6:7], 0%s", name, registers('s', 32, sources * access->bytes),
                           strstr(name, "atomic") ? " glc" : "");
    if (strstr(name, "addtid"))
        return format_text("%s v32, s[6:7]", name);
    if (strstr(name, "atomic"))
        return format_text("%s %s, v[28:29], %s%s %s", name, registers('v', 32, access->bytes),
                           registers('v', 32, sources * access->bytes), off, returns);
    if (strstr(name, "store"))
        return format_text("%s v[28:29], %s%s", name, registers('v', 32, access->bytes), off);
    return format_text("%s %s, v[28:29]%s", name, registers('v', 32, access->bytes), off);
}

static const char *wait_for_all(const struct target *target) {
    if (target_in(target, FROM_GFX12))
        return "s_wait_loadcnt_dscnt 0 / s_wait_storecnt 0 / s_wait_kmcnt 0";
    return target_in(target, FROM_GFX10) ? "s_waitcnt 0 / s_waitcnt_vscnt null, 0" : "s_waitcnt 0";
}

static uint32_t first_held(const struct access *access, unsigned word) {
    const unsigned words = divide_up(access->bytes, 4);
    return strstr(access->name, "cmpswap") && word >= words ? before[word - words] : data[word];
}

/* One lane runs it. Memory ends up in v[10:13], and the first registers in v[14:17]. */
static const char *body_of(const struct access *access, const char *line) {
    const char *const wait = wait_for_all(access->isa.target);
    const bool is_wave64 = access->isa.wave == 64;
    const unsigned words = divide_up(access->bytes, 4);
    const char file = access->is_scalar ? 's' : 'v';
    struct buffer body = {0};
    buffer_printf(&body, "%s, 1 / v_mov_b32 v28, s6 / v_mov_b32 v29, s7 / ",
                  is_wave64 ? "s_mov_b64 exec" : "s_mov_b32 exec_lo");
    for (unsigned i = 0; i < 4; i++) {

        buffer_printf(&body, "v_mov_b32 v%u, %u / %c_mov_b32 %c%u, %u / ", 40 + i, before[i], file,
                      file, 32 + i, first_held(access, i));
    }
    for (unsigned at = 0; at < MAX(access->bytes, 16); at += 16)
        buffer_printf(&body, "global_store_dwordx4 v[28:29], v[40:43], off offset:%u / ", at);
    buffer_printf(&body, "%s / %s / %s / global_load_dwordx4 v[10:13], v[28:29], off / %s", wait,
                  line, wait, wait);
    for (unsigned i = 0; i < 4; i++)
        buffer_printf(&body, " / v_mov_b32 v%u, %c%u", 14 + i, file, 32 + MAX(words, 4) - 4 + i);
    const char *const text = format_text("%s", buffer_text(&body));
    buffer_free(&body);
    return text;
}

/* Gives memory and the registers as they must end up. Returns which bytes of the first register to
 * leave out: what a d16 load does to the other half has tests of its own. */
static uint32_t expect(const struct access *access, uint32_t expected[8]) {
    const char *const name = access->name;
    const bool is_high = strstr(name, "_hi");
    memcpy(expected, before, sizeof before);
    for (unsigned i = 0; i < 4; i++)
        expected[4 + i] = first_held(access, i);
    if (strstr(name, "store")) {
        memcpy(expected, (const char *)data + (is_high ? 2 : 0), access->bytes);
        return 0;
    }
    memcpy(expected + 4, before, MIN(round_up(access->bytes, 4), sizeof before));
    if (access->bytes < 4) {
        const bool is_signed = name_matches(name, "_s(byte|short)|_i(8|16)");
        const uint32_t value = is_signed ? (uint64_t)sign_extend(before[0], 8 * access->bytes)
                                         : before[0] & low_bits(8 * access->bytes);
        expected[4] = value << (is_high ? 16 : 0);
        return !strstr(name, "d16") ? 0 : is_high ? 0x0000ffff : 0xffff0000;
    }
    const struct atomic *atomic = atomics;
    if (!strstr(name, "atomic"))
        return 0;
    while (!name_matches(name, atomic->names))
        cr_assert(++atomic < atomics + COUNT_OF(atomics), "no expected result for %s", name);
    memcpy(expected, access->bytes == 4 ? &atomic->narrow : &atomic->wide, access->bytes);
    return 0;
}

static void check_access(struct tally *tally, const struct access *access) {
    const char *const line = line_of(access);
    uint32_t expected[8];
    size_t columns;
    if (!tally_line(tally, access->isa, line))
        return;
    const cop_record *const record = run_on_model(
        format_text("target=%s wave=%u outs=8", access->isa.target->name, access->isa.wave),
        body_of(access, line), "0");
    const char *const row = hex_row(record, 0);
    const uint32_t *const words = cop_record_out(record, &columns).words;
    const uint32_t ignored = expect(access, expected);
    expected[4] = (expected[4] & ~ignored) | (words[4] & ignored);
    cr_expect(memcmp(words, expected, sizeof expected) == 0 && (ignored || !strchr(row, '?')),
              "%s on %s gives %s, not %08x %08x ... %08x\n%s", line, access->isa.target->name, row,
              expected[0], expected[1], expected[4], notes_of(record));
}

Test(coverage, every_memory_access_does_what_its_name_says) {
    static struct tally tally;
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
            const struct isa isa = isa_of(&machines[i]);
            const char *const name = opcode_name(op);
            if (share_of(isa.target, op) == SHARE_MEMORY)
                check_access(&tally, &(struct access){isa, name, bytes_in(name), name[0] == 's'});
        }
    expect_whole_share(&tally, SHARE_MEMORY);
}
