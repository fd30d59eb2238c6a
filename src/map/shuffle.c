#include "map/shuffle.h"

#include "base/lines.h"
#include "isa/counters.h"
#include "isa/swizzle.h"
#include "isa/symbolic/symbolic.h"

#include <inttypes.h>

static const char separators[] = ", \t\r\n[]{}";

/* The next entry of a list, past separators and comments; empty at the end. */
static struct text next_entry(const char **at) {
    for (*at += strspn(*at, separators); **at == '#'; *at += strspn(*at, separators))
        *at += strcspn(*at, "\r\n");
    const struct text entry = {*at, strcspn(*at, ", \t\r\n[]{}#")};
    *at += entry.length;
    return entry;
}

/* Whether the text has several entries, and none of an expression's operators or names. */
static bool is_list(const char *text) {
    unsigned count = 0;
    for (struct text entry; (entry = next_entry(&text)).length; count++)
        if (strcspn(entry.start, "+*/%&|^~<>()?") < entry.length || text_is(entry, "-") ||
            memmem(entry.start, entry.length, "lane", 4))
            return false;
    return count > 1;
}

static bool parse_list(struct shuffle *shuffle, const char *text, cop_message *error) {
    const unsigned wave = shuffle->isa.wave;
    unsigned count = 0;
    int32_t highest = 0;
    for (struct text entry; (entry = next_entry(&text)).length; count++) {
        uint64_t source = 0;
        const bool is_free = text_is(entry, "x") || text_is(entry, "_");
        if (count == wave)
            return refuse(error, "the list has more than %u lanes\ngive one entry a lane%s", wave,
                          wave == 32 ? ", or use --wave 64" : "");
        if (!is_free && (!text_to_unsigned(entry, &source) || source >= wave))
            return refuse(error,
                          "lane %u cannot read lane '" QUOTE "'\nuse 0 to %u, or x where any "
                          "will do",
                          count, QUOTED(entry), wave - 1);
        shuffle->sources[count] = is_free ? NO_VALUE : (int32_t)source;
        highest = MAX(highest, shuffle->sources[count]);
    }
    if (!count || wave % count)
        return refuse(error,
                      "the list has %u entries, but the wave has %u lanes\ngive them all, or the "
                      "pattern within a group of 2, 4, 8, 16 or 32 lanes, such as 1,0,3,2",
                      count, wave);
    if (highest >= (int32_t)count)
        return refuse(error,
                      "lane %d is outside the group of %u lanes that the list describes\nuse 0 to "
                      "%u, or give a longer list",
                      highest, count, count - 1);
    for (unsigned lane = count; lane < wave; lane++) {
        const int32_t source = shuffle->sources[lane - count];
        shuffle->sources[lane] = source == NO_VALUE ? NO_VALUE : source + (int32_t)count;
    }
    return true;
}

bool shuffle_parse(struct shuffle *shuffle, const char *text, cop_message *error) {
    const unsigned wave = shuffle->isa.wave;
    if (!check_not_utf16(text_of(text), error))
        return false;
    if (is_list(text))
        return parse_list(shuffle, text, error);
    for (unsigned lane = 0; lane < wave; lane++) {
        int64_t source;
        if (!formula_evaluate(text, lane, NULL, &source, error))
            return false;
        if (source < 0 || source >= wave)
            return refuse(error,
                          "lane %u would read lane %" PRId64 ", but the wave has lanes 0 to "
                          "%u\nto wrap around, write (%.64s) & %u",
                          lane, source, wave - 1, text, wave - 1);
        shuffle->sources[lane] = (int32_t)source;
    }
    return true;
}

static bool swizzle_gives(const struct shuffle *shuffle, uint16_t offset) {
    uint8_t sources[32];
    swizzle_sources(offset, sources);
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (shuffle->sources[lane] != NO_VALUE &&
            shuffle->sources[lane] != (int32_t)((lane & 32) | sources[lane & 31]))
            return false;
    return true;
}

static bool crosses_halves(const struct shuffle *shuffle) {
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++)
        if (shuffle->sources[lane] != NO_VALUE && ((unsigned)shuffle->sources[lane] ^ lane) & 32)
            return true;
    return false;
}

struct shuffle_plan shuffle_plan(const struct shuffle *shuffle) {
    const bool halves_stand_alone = target_in(shuffle->isa.target, ANY_GFX10 | GFX11XX);
    struct shuffle_plan plan = {BY_BPERMUTE, 0};
    if (crosses_halves(shuffle))
        return (struct shuffle_plan){halves_stand_alone ? THROUGH_LDS : BY_BPERMUTE, 0};
    for (uint32_t offset = 0; offset <= UINT16_MAX; offset++) {
        char text[INSN_TEXT_SIZE];
        if (!swizzle_gives(shuffle, (uint16_t)offset))
            continue;
        symbolic_print(text, shuffle->isa.target, SYMBOLIC_SWIZZLE, (uint16_t)offset);
        if (!is_digit(text[0])) /* an offset that has a macro reads best */
            return (struct shuffle_plan){BY_SWIZZLE, (uint16_t)offset};
        if (plan.method != BY_SWIZZLE)
            plan = (struct shuffle_plan){BY_SWIZZLE, (uint16_t)offset};
    }
    return plan;
}

enum step { STEP_XOR, STEP_ADD, STEP_SUBTRACT, STEP_MULTIPLY, STEP_SHIFT, STEP_CONSTANT, STEPS };

/* Whether one instruction gives the low bits of each source from the lane and a constant. */
static bool step_gives(const struct shuffle *shuffle, enum step step, unsigned k, unsigned mask) {
    for (unsigned lane = 0; lane < shuffle->isa.wave; lane++) {
        const unsigned results[STEPS] = {lane ^ k, lane + k, k - lane, lane * k, lane >> k % 8, k};
        if (shuffle->sources[lane] != NO_VALUE &&
            (results[step] ^ (unsigned)shuffle->sources[lane]) & mask)
            return false;
    }
    return true;
}

static const char *spelled(const struct shuffle *shuffle, const char *name) {
    const struct opcode *op = opcodes;
    while (strcmp(op->name, name) != 0)
        op++;
    return opcode_name(op, shuffle->isa.target);
}

static bool write_step(const struct shuffle *shuffle, unsigned bits, struct buffer *body) {
    static const char *const names[STEPS] = {"v_xor_b32",     "v_add_u32",     "v_sub_u32",
                                             "v_mul_u32_u24", "v_lshrrev_b32", "v_mov_b32"};
    for (enum step step = 0; step < STEPS; step++) {
        for (unsigned k = 0; k < 1U << bits; k++) {
            if (!step_gives(shuffle, step, k, (unsigned)low_bits(bits)))
                continue;
            /* A shift would bring down the wave's number, which v0 holds above the lane's. */
            if (step == STEP_SHIFT)
                buffer_printf(body, "v_and_b32 v3, %u, v0\n", shuffle->isa.wave - 1);
            buffer_printf(body, "%s v3, %u%s\n", spelled(shuffle, names[step]), k,
                          step == STEP_CONSTANT ? ""
                          : step == STEP_SHIFT  ? ", v3"
                                                : ", v0");
            return true;
        }
    }
    return false;
}

/* Each bit of the source is a lane mask. Each mask has registers of its own, since writing one that
 * a vector instruction has read is a hazard from gfx11. */
static void write_table(const struct shuffle *shuffle, unsigned bits, struct buffer *body) {
    enum { FIRST_MASK = 16 };
    const unsigned halves = shuffle->isa.wave / 32;
    buffer_puts(body, "; one lane mask for each bit of the source lane, lowest first\n");
    for (unsigned i = 0; i < bits * halves; i++) {
        uint32_t mask = 0;
        for (unsigned lane = 0; lane < 32; lane++)
            mask |= (uint32_t)(MAX(shuffle->sources[i % halves * 32 + lane], 0) >> i / halves & 1)
                    << lane;
        buffer_printf(body, "s_mov_b32 s%u, 0x%08x\n", FIRST_MASK + i, mask);
    }
    for (unsigned bit = 0; bit < bits; bit++) {
        const struct operand mask = {(uint16_t)(FIRST_MASK + bit * halves), (uint16_t)halves};
        buffer_printf(body, "v_cndmask_b32_e64 %s, 0, %u, %s\n%s", bit ? "v8" : "v3", 1U << bit,
                      operand_name(shuffle->isa.target, mask).text,
                      bit ? "v_or_b32 v3, v3, v8\n" : "");
    }
}

void shuffle_write(const struct shuffle *shuffle, struct shuffle_plan plan, struct buffer *body) {
    if (plan.method == BY_SWIZZLE) {
        char macro[INSN_TEXT_SIZE];
        *symbolic_print(macro, shuffle->isa.target, SYMBOLIC_SWIZZLE, plan.offset) = '\0';
        buffer_printf(body, "ds_swizzle_b32 v10, v4 offset:%s\n", macro);
        return;
    }
    const bool spans_64 =
        shuffle->isa.wave == 64 &&
        (plan.method == THROUGH_LDS || !target_in(shuffle->isa.target, ANY_GFX10 | GFX11XX));
    const unsigned bits = spans_64 ? 6 : 5;
    if (!write_step(shuffle, bits, body))
        write_table(shuffle, bits, body);
    if (plan.method == BY_BPERMUTE) {
        buffer_puts(body, "v_lshlrev_b32 v3, 2, v3\nds_bpermute_b32 v10, v3, v4\n");
        return;
    }
    buffer_printf(body,
                  "v_and_b32 v3, 63, v3\n"
                  "v_and_or_b32 v3, v0, 0xffffffc0, v3\n"
                  "v_lshlrev_b32 v3, 2, v3\n"
                  "v_lshlrev_b32 v8, 2, v0\n"
                  "%s v8, v4\n%s\n%s v10, v3\n",
                  spelled(shuffle, "ds_write_b32"), ds_wait_text(shuffle->isa.target, 0).text,
                  spelled(shuffle, "ds_read_b32"));
}
