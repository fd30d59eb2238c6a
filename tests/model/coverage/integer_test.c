/* Runs every integer instruction on awkward values, and compares with its formula. */
#include "base/hash.h"
#include "model/coverage/arithmetic.h"
#include "model/coverage/machines.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, OUTPUTS = 6 };

static uint64_t sources[ROWS][3];

/* Small numbers, limits of every width, and random bits; now and then equal to the first source. */
static const char *make_rows(void) {
    struct buffer text = {0};
    uint64_t seed = 1;
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < 3; i++) {
            const uint64_t bits = random_next(&seed);
            const uint64_t choices[] = {bits,
                                        bits,
                                        bits & 0x0f0f0f0f0f0f0f0f,
                                        bits % 5 - 2,
                                        (UINT64_C(1) << ((8 << bits % 4) - 1)) - (bits >> 8 & 1),
                                        bits & 0x1001f003f,
                                        sources[row][0]};
            sources[row][i] = choices[random_next(&seed) % COUNT_OF(choices)];
            buffer_printf(&text, "%u %u%c", (uint32_t)sources[row][i],
                          (uint32_t)(sources[row][i] >> 32), i == 2 ? '\n' : ' ');
        }
    const char *const rows = format_text("%s", buffer_text(&text));
    buffer_free(&text);
    return rows;
}

/* One formula, for one type, with or without clamp. */
struct trial {
    size_t index;
    struct isa isa;
    struct type type;
    bool clamps;
    bool is_scalar;
    unsigned result_bits; /* 0 if it has no result */
    char line[INSN_TEXT_SIZE];
};

/* The sources are in v[4:9] or s[12:17], and the result in v[10:11] or s[20:21]. */
static void write_operand(struct buffer *out, struct trial *trial, char letter) {
    static const char letters[] = "abcdijkeABCD";
    const size_t at = letter == 'h' ? 3 : (size_t)(strchr(letters, letter) - letters);
    const bool is_wide = letter != 'h' && (at >= 8 || (at < 4 && trial->type.bits == 64));
    const size_t first =
        at % 4 == 3 ? (trial->is_scalar ? 20 : 10) : (trial->is_scalar ? 12 : 4) + at % 4 * 2;
    const char file = trial->is_scalar ? 's' : 'v';
    if (is_wide)
        buffer_printf(out, "%c[%zu:%zu]", file, first, first + 1);
    else
        buffer_printf(out, "%c%zu", file, first);
    if (at % 4 == 3)
        trial->result_bits = letter == 'h'   ? 16
                             : letter == 'd' ? trial->type.bits
                             : is_wide       ? 64
                                             : 32;
}

static void write_line(struct trial *trial, const char *type_name) {
    const char *const text = formulas[trial->index].text;
    struct buffer out = {0};
    for (const char *at = text; *at; at++) {
        const bool stands_alone =
            at > text && strchr(" ,", at[-1]) && isalpha(*at) && strchr(" ,.", at[1]);
        if (*at == '?')
            buffer_append(&out, type_name, strcspn(type_name, " "));
        else if (stands_alone && *at == 'm')
            buffer_puts(&out, trial->isa.wave == 64 ? "vcc" : "vcc_lo");
        else if (stands_alone)
            write_operand(&out, trial, *at);
        else
            buffer_append(&out, at, 1);
    }
    snprintf(trial->line, sizeof trial->line, "%s%s", buffer_text(&out),
             trial->clamps ? " clamp" : "");
    buffer_free(&out);
}

/* The flag comes from bit 32 of the third source. It ends up in v12, and EXEC in v[14:15]. */
static const char *body_of(const struct trial *trial) {
    const bool is_wave64 = trial->isa.wave == 64;
    const bool on_exec = formulas[trial->index].traits & ON_EXEC;
    const char *const move = is_wave64 ? "s_mov_b64" : "s_mov_b32";
    const char *const exec = is_wave64 ? "exec" : "exec_lo";
    const char *const vcc = is_wave64 ? "vcc" : "vcc_lo";
    const char *const restore =
        on_exec ? format_text("%s %s, %s / %s %s, -1", move, vcc, exec, move, exec) : "s_nop 0";
    if (!trial->is_scalar)
        return format_text("v_and_b32 v3, 1, v9 / v_cmp_ne_u32 %s, 0, v3 / v_mov_b32 v10, v8 / "
                           "v_mov_b32 v11, v9 / %s / %s / v_cndmask_b32 v12, 0, 1, %s",
                           vcc, trial->line, restore, vcc);
    return format_text("v_readfirstlane_b32 s12, v4 / v_readfirstlane_b32 s13, v5 / "
                       "v_readfirstlane_b32 s14, v6 / v_readfirstlane_b32 s15, v7 / "
                       "v_readfirstlane_b32 s20, v8 / v_readfirstlane_b32 s21, v9 / "
                       "s_mov_b64 vcc, 0 / s_bitcmp1_b32 s21, 0 / %s %s, %s / %s / %s / "
                       "s_cselect_b32 s22, 1, 0 / v_mov_b32 v10, s20 / v_mov_b32 v11, s21 / "
                       "v_mov_b32 v12, s22 / v_mov_b32 v14, vcc_lo / v_mov_b32 v15, vcc_hi",
                       move, exec,
                       !on_exec    ? "-1"
                       : is_wave64 ? "s[14:15]"
                                   : "s14",
                       trial->line, restore);
}

static struct state expected_of(const struct trial *trial, size_t row, unsigned shift) {
    const unsigned traits = formulas[trial->index].traits;
    const uint64_t *const in = sources[row];
    struct state state = {trial->type,
                          row % trial->isa.wave,
                          {in[0] >> shift, in[1] >> shift, in[2] >> shift},
                          .flag = in[2] >> 32 & 1};
    evaluate_formula(trial->index, &state);
    if (trial->clamps)
        state.result =
            limited(state.result, (struct type){trial->result_bits, trial->type.is_signed});
    state.result &= low_bits(trial->result_bits);
    state.exec &= low_bits(trial->isa.wave);
    if (traits & TESTS_RESULT || (traits & ON_EXEC && trial->is_scalar))
        state.flag = (traits & ON_EXEC ? state.exec : state.result) != 0;
    return state;
}

static void check_trial(const struct trial *trial, const char *rows) {
    const char *const settings =
        format_text("target=%s wave=%u inputs=v[4:9] outs=%d group=%d", trial->isa.target->name,
                    trial->isa.wave, OUTPUTS, trial->is_scalar ? 1 : ROWS);
    const cop_record *const record = run_on_model(settings, body_of(trial), rows);
    cr_assert(!cop_record_error(record), "%s: %s", trial->line, hex_row(record, 0));
    const bool has_halves = formulas[trial->index].traits & EACH_HALF;
    const unsigned bits = has_halves ? 32 : trial->result_bits;
    size_t columns;
    const cop_values out = cop_record_out(record, &columns);
    for (size_t row = 0; row < ROWS; row++) {
        const uint32_t *const words = &out.words[row * columns];
        const uint8_t *const undefined = &out.undefined[row * columns];
        struct state expected = expected_of(trial, row, 0);
        if (has_halves)
            expected.result |= expected_of(trial, row, 16).result << 16;
        if ((load64(words) & low_bits(bits)) == expected.result && words[2] == expected.flag &&
            load64(words + 4) == expected.exec && !undefined[2] &&
            !((undefined[0] | undefined[1] << 4) & low_bits(bits / 8)))
            continue;
        cr_expect_fail("%s on %s of %lx, %lx, %lx gives %s, not %lx with flag %d", trial->line,
                       trial->isa.target->name, sources[row][0], sources[row][1], sources[row][2],
                       hex_row(record, row), (uint64_t)expected.result, expected.flag);
        return;
    }
}

static void check_formula(struct tally *tally, struct isa isa, size_t index, const char *rows) {
    const struct formula *const formula = &formulas[index];
    const bool has_clamp = formula->traits & CLAMPS || (formula->traits & CLAMPS_BEFORE_GFX125X &&
                                                        !target_in(isa.target, GFX125X));
    for (const char *type = formula->types; *type; type += strcspn(type, " "), type += *type == ' ')
        for (unsigned clamps = 0; clamps <= has_clamp; clamps++) {
            struct trial trial = {index,
                                  isa,
                                  {strtoul(type + 1, NULL, 10), *type == 'i'},
                                  clamps,
                                  formula->text[0] == 's'};
            write_line(&trial, type);
            if (trial.is_scalar && formula->traits & ON_EXEC && trial.type.bits != isa.wave)
                continue;
            if (tally_line(tally, isa, trial.line))
                check_trial(&trial, rows);
        }
}

Test(coverage, every_integer_instruction_follows_its_formula) {
    static struct tally tally;
    const char *const rows = make_rows();
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        for (size_t index = 0; index < COUNT_OF(formulas); index++)
            check_formula(&tally, isa_of(&machines[i]), index, rows);
    expect_whole_share(&tally, SHARE_INTEGER);
}
