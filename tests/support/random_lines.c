#include "support/random_lines.h"

#include "base/hash.h"

static unsigned below(uint64_t *seed, size_t bound) {
    return (unsigned)(random_next(seed) % bound);
}

#define PICK(seed, list) ((list)[below(seed, COUNT_OF(list))])

/* clang-format off */
static const char *const numbers[] = {
    "0", "1", "4", "15", "16", "63", "64", "65", "255", "256", "4096", "32767", "32768", "65535",
    "65536", "-1", "-16", "-17", "-32768", "-32769", "0x10", "0XfF", "0b101", "017", "08", "0x",
    "1+2*3", "(1+2)*3", "1<<4|1", "1+2<<3", "~0&0xff", "7/2", "7%4", "1/0", "-(2>1)", "!0", "3^1",
    "max(1,4)", "'a'", "12u", "12ULL", "1 + 1", "(4", "+8", "0x7fffffff", "0x80000000", "0xffffffff",
    "0x100000000", "-0x80000000", "-0x80000001", "0x3f800000", "0xfffffff0", "0x3ff0000000000000",
    "0xffffffffffffffff", "0x10000000000000000", "alignto(5,4)", "MAX(1,4)", "(1.5>>60)", "0.0", "1.1"};
static const char *const forced[] = {
    "lit(100)", "lit(-100)", "lit64(0x123456789)", "lit(0x123456789)", "lit(1.1)"};
static const char *const floats[] = {
    "0.5", "-0.5", "1.0", "-4.0", "1.5", "0.0", "-0.0", "1e10", "1e39", "1e-40", "0.1", ".25",
    "0.15915494", "0.15915494309189532", "0x1.8p1", "2."};
static const char *const scalars[] = {
    "s0", "s1", "s2", "s101", "s102", "s105", "s106", "s[3]", "vcc_lo", "vcc_hi", "exec_lo", "exec_hi",
    "m0", "null", "ttmp0", "ttmp15", "ttmp16", "flat_scratch_lo", "xnack_mask_hi"};
static const char *const pairs[] = {
    "s[0:1]", "s[2:3]", "s[1:2]", "s[100:101]", "s[104:105]", "s[0:3]", "[s4,s5]", "vcc", "exec", "null",
    "ttmp[2:3]", "ttmp[1:2]", "[exec_lo,exec_hi]", "flat_scratch"};
static const char *const read_only[] = {"scc", "src_scc", "vccz", "src_execz", "src_shared_base",
    "lds_direct", "src_lds_direct", "[null]"};
static const char *const swizzles[] = {
    "QUAD_PERM,0,1,2,3", "QUAD_PERM, 3, 3, 1+1, 0", "QUAD_PERM,0,1,2,4", "QUAD_PERM,0,1,2",
    "BITMASK_PERM,\"01pi0\"", "BITMASK_PERM,\"iiiii\"", "BITMASK_PERM,\"01pi\"", "BITMASK_PERM,\"01px0\"",
    "BROADCAST,2,1", "BROADCAST,32,31", "BROADCAST,4,4", "BROADCAST,3,0", "BROADCAST,1,0", "SWAP,1",
    "SWAP,16", "SWAP,32", "SWAP,3", "SWAP,0", "REVERSE,2", "REVERSE,32", "REVERSE,1", "REVERSE,12",
    "FFT,0", "FFT,31", "FFT,32", "ROTATE,0,31", "ROTATE,1,1", "ROTATE,2,1", "ROTATE,1,32", "swap,1", "X"};
static const char *const waits[] = {
    "lgkmcnt(0)", "lgkmcnt(15)", "lgkmcnt(16)", "lgkmcnt(63)", "lgkmcnt(64)", "vmcnt(0)", "vmcnt(37)",
    "vmcnt(64)", "expcnt(7)", "expcnt(8)", "vmcnt(1) & lgkmcnt(2)", "vmcnt(1), expcnt(2) lgkmcnt(3)",
    "lgkmcnt_sat(99)", "lgkmcnt(1) &", "lgkmcnt(-1)", "dscnt(0)", "lgkmcnt(1) lgkmcnt(2)", "lgkmcnt(0"};
static const char *const dependencies[] = {
    "depctr_va_vdst(0)", "depctr_va_vdst(16)", "depctr_hold_cnt(0)", "depctr_vm_vsrc(3) depctr_sa_sdst(0)",
    "depctr_va_sdst(2) & depctr_va_vcc(0), depctr_va_ssrc(0)", "depctr_va_vcc(0) depctr_va_vcc(0)"};
static const char *const delays[] = {
    "instid0(VALU_DEP_1)", "instid0(SALU_CYCLE_3) | instskip(SKIP_2) | instid1(TRANS32_DEP_1)",
    "instid0(NOTHING)", "instskip(NEXT)"};
/* clang-format on */

static void put_vectors(struct buffer *out, uint64_t *seed, const char *file, unsigned count) {
    static const unsigned edges[] = {0, 1, 3, 248, 252, 253, 254, 255, 256};
    const unsigned first = below(seed, 6) ? 2 * below(seed, 120) : PICK(seed, edges);
    const unsigned style = below(seed, 12);
    if (style == 0) {
        for (unsigned i = 0; i < count; i++)
            buffer_printf(out, "%s%s%u", i ? "," : "[", file, first + i + (below(seed, 20) == 0));
        buffer_puts(out, "]");
    } else if (count == 1 && style > 2) {
        buffer_printf(out, "%s%u", file, first);
    } else {
        buffer_printf(out, style == 1 ? "%s[%u : %u+%u]" : "%s[%u:%u+%u]", file, first, first,
                      count - 1);
    }
}

static void put_source(struct buffer *out, uint64_t *seed, unsigned count) {
    const unsigned kind = below(seed, 16);
    buffer_puts(out, kind < 5    ? PICK(seed, numbers)
                     : kind < 7  ? PICK(seed, floats)
                     : kind == 7 ? PICK(seed, read_only)
                     : count > 1 ? PICK(seed, pairs)
                                 : PICK(seed, scalars));
}

static void put_random_operand(struct buffer *out, uint64_t *seed, enum operand_class kind,
                               unsigned count, const char *data_file) {
    if (below(seed, 16) == 0)
        count = 1 + below(seed, 4);
    if (below(seed, 16) == 0 && kind != CLASS_BARRIER)
        kind = below(seed, CLASS_BARRIER + 1);
    if (kind == CLASS_MASK && below(seed, 2))
        buffer_puts(out, count > 1 ? "vcc" : "vcc_lo");
    else if (kind == CLASS_MASK || kind == CLASS_SGPR)
        buffer_puts(out, below(seed, 12) == 0 ? PICK(seed, read_only)
                         : count > 1          ? PICK(seed, pairs)
                                              : PICK(seed, scalars));
    else if (kind == CLASS_BARRIER) /* llvm-mc takes null and src_scc too, but encodes nonsense */
        buffer_puts(out, below(seed, 3) ? PICK(seed, numbers) : below(seed, 3) ? "m0" : "s0");
    else if (kind == CLASS_SCALAR_SOURCE || (kind == CLASS_SOURCE && below(seed, 2)))
        put_source(out, seed, count);
    else
        put_vectors(out, seed,
                    kind == CLASS_DATA   ? data_file
                    : kind == CLASS_AGPR ? "a"
                                         : "v",
                    count);
}

static void put_ds_modifiers(struct buffer *out, uint64_t *seed, const struct opcode *op) {
    const bool pair = opcode_has_two_addresses(op) != (below(seed, 20) == 0);
    if (below(seed, 30) == 0)
        buffer_puts(out, " gds");
    if (op->immediate == IMMEDIATE_SWIZZLE && below(seed, 4))
        buffer_printf(out, " offset:swizzle(%s)", PICK(seed, swizzles));
    else if (below(seed, 2))
        buffer_printf(out, " %s:%s", pair ? "offset0" : "offset", PICK(seed, numbers));
    if (pair && below(seed, 2))
        buffer_printf(out, "%s offset1:%s", below(seed, 8) ? "" : ",", PICK(seed, numbers));
    if ((below(seed, 6) == 0) != ((op->flags & NEEDS_GDS) != 0))
        buffer_puts(out, below(seed, 6) ? " gds" : " nogds");
}

static void put_random_immediate(struct buffer *out, uint64_t *seed, const struct opcode *op) {
    const bool named = below(seed, 4);
    if (op->format == FORMAT_DS)
        put_ds_modifiers(out, seed, op);
    else if (op->immediate != IMMEDIATE_NONE && below(seed, 20))
        buffer_printf(out, "%s %s", op->format == FORMAT_SOPK ? "," : "",
                      named && op->immediate == IMMEDIATE_WAITCNT  ? PICK(seed, waits)
                      : named && op->immediate == IMMEDIATE_DEPCTR ? PICK(seed, dependencies)
                      : named && op->immediate == IMMEDIATE_DELAY  ? PICK(seed, delays)
                                                                   : PICK(seed, numbers));
}

static void put_slot(struct buffer *out, uint64_t *seed, const struct opcode *op, enum slot slot,
                     unsigned count, const char *data_file) {
    /* llvm-mc would force 64 bits into a VOP3 too, which has no room for them. */
    const bool may_force =
        slot >= SLOT_SOURCE0 && op->format != FORMAT_DS && (op->format < FORMAT_VOP1 || count == 1);
    if (may_force && below(seed, 40) == 0)
        buffer_puts(out, PICK(seed, forced));
    else if (slot == SLOT_RESULT && op->action == ACTION_BARRIER_STATE) /* it would add a literal */
        buffer_puts(out, below(seed, 4) ? PICK(seed, scalars) : PICK(seed, read_only));
    else
        put_random_operand(out, seed, op->slots[slot].kind, count, data_file);
}

/* False for "v_add_co_ci_u32 v1, vcc_lo, 1" and its like, on which llvm-mc may crash. */
static bool put_operands(struct buffer *out, uint64_t *seed, struct isa isa,
                         const struct opcode *op) {
    static const char *const data_files[] = {"a", "acc", "v", "v", "v", "v"};
    const char *const data_file = PICK(seed, data_files);
    const bool without_masks = below(seed, 8) == 0;
    const char *separator = " ";
    unsigned written = 0;
    bool second_is_vcc = false;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const unsigned count = slot_registers(isa, op, slot);
        if (!count || (without_masks && op->slots[slot].kind == CLASS_MASK) || below(seed, 60) == 0)
            continue;
        buffer_puts(out, separator);
        const size_t start = out->size;
        put_slot(out, seed, op, slot, count, data_file);
        second_is_vcc |= ++written == 2 && strcmp(buffer_text(out) + start, "vcc_lo") == 0;
        /* Without a comma, a number would run into the operand after it. */
        separator = op->format == FORMAT_DS && below(seed, 10) == 0 ? " " : ", ";
    }
    return !(second_is_vcc && written <= 3 && (op->flags & CARRY_IN) && op->format == FORMAT_VOP2);
}

void put_random_line(struct buffer *out, uint64_t *seed, struct isa isa, const struct opcode *op,
                     const char *mnemonic) {
    static const char *const suffixes[] = {"_e32", "_e64", "", "", "", "", "", "", "", "", "", ""};
    static const char *const endings[] = {";", " ; v1", " // v1", " /* v1 */", ",", " v1"};
    const bool capitals = below(seed, 8) == 0;
    for (const char *c = mnemonic; *c; c++)
        buffer_printf(out, "%c", capitals && is_letter(*c) ? *c & ~0x20 : *c);
    buffer_puts(out, PICK(seed, suffixes));
    for (const size_t start = out->size; !put_operands(out, seed, isa, op);)
        out->size = start;
    put_random_immediate(out, seed, op);
    buffer_printf(out, "%s\n", below(seed, 6) ? "" : PICK(seed, endings));
}
