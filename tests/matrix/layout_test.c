/* cop layout: where the operands lie. */
#include "isa/example.h"
#include "matrix/support.h"

#include <zlib.h>

#define CALCULATOR_LINES "grep -v '^#' " SOURCE_DIR "/tests/matrix/calculator.txt"

static void check_digests(struct text line, struct text answer) {
    const char *const text = format_text("%.*s", (int)line.length, line.start);
    char *digests = format_text("%s", strchr(text, '\t') + 1);
    for (char *digest; (digest = strsep(&digests, " "));) {
        const char *const key = format_text("\"%s\":[[", strsep(&digest, "="));
        const char *const found = memmem(answer.start, answer.length, key, strlen(key));
        cr_assert_not_null(found, "%s: no %s", text, key);
        const char *const list = found + strlen(key) - 2;
        cr_expect_eq(crc32(0, (const Bytef *)list, strstr(list, "]]") + 2 - list),
                     strtoul(digest, NULL, 16), "%s: %s", text, key);
    }
}

Test(layout, agrees_with_the_calculator) {
    struct text lines = text_of(sh_ok(CALCULATOR_LINES));
    struct text answers =
        text_of(sh_ok(CALCULATOR_LINES " | cut -f1 | xargs -L1 cop layout --format json"));
    unsigned count = 0;
    for (struct text line, answer; text_next_line(&lines, &line); count++) {
        cr_assert(text_next_line(&answers, &answer));
        check_digests(line, answer);
    }
    cr_assert_gt(count, 149);
}

/* From the tables of the CDNA4 manual (7.1.5, 7.2 and 7.5.1) and the CDNA5 manual (7.12). */
Test(layout, agrees_with_the_manuals) {
    static const struct {
        const char *instruction, *operand;
        unsigned row, column;
        const char *place;
    } cases[] = {
        {"gfx950 v_mfma_f32_16x16x32_bf16", "A", 3, 21, "v2[31:16] of lane 35"},
        {"gfx950 v_mfma_i32_32x32x32_i8", "B", 25, 17, "v2[15:8] of lane 49"},
        {"gfx950 v_mfma_f32_32x32x64_f8f6f4 --a-format fp4", "A", 5, 41, "v1[7:4] of lane 37"},
        {"gfx950 v_smfmac_f32_16x16x64_f16", "B", 50, 1, "v5[15:0] of lane 33"},
        {"gfx950 v_smfmac_f32_32x32x32_f16", "B", 27, 20, "v5[31:16] of lane 52"},
        {"gfx950 v_smfmac_f32_16x16x64_f16 --abid 1", "index", 2, 12, "v0[31:28] of lane 2"},
        {"gfx950 v_mfma_scale_f32_16x16x128_f8f6f4 --a-scale 2", "scale_a", 4, 70,
         "v0[23:16] of lane 36"},
        {"gfx1250 v_wmma_f32_16x16x4_f32", "A", 1, 3, "v1 of lane 17"},
        {"gfx1250 v_wmma_f32_16x16x32_f16", "A", 2, 27, "v5[31:16] of lane 18"},
        {"gfx1250 v_wmma_f16_16x16x32_f16", "C", 11, 4, "v1[31:16] of lane 20"},
        {"gfx1250 v_wmma_i32_16x16x64_iu8", "A", 0, 25, "v2[15:8] of lane 16"},
        {"gfx1250 v_wmma_f32_16x16x128_f8f6f4", "A", 0, 49, "v4[15:8] of lane 16"},
        {"gfx1250 v_wmma_f32_16x16x128_f8f6f4 --b-format bf6", "B", 96, 3, "v6[5:0] of lane 19"},
        {"gfx1250 v_wmma_f32_32x16x128_f4", "A", 17, 40, "v9[3:0] of lane 17"},
        {"gfx1250 v_wmma_f32_32x16x128_f4", "C", 25, 2, "v9 of lane 18"},
        {"gfx1250 v_swmmac_f32_16x16x64_f16", "B", 49, 5, "v8[31:16] of lane 21"},
        {"gfx1250 v_swmmac_f32_16x16x64_f16", "index", 3, 52, "v0[23:20] of lane 19"},
        {"gfx1250 v_wmma_scale16_f32_16x16x128_f8f6f4 --b-scale 1", "scale_b", 85, 6,
         "v1[15:8] of lane 22"},
        {"gfx1250 v_wmma_scale_f32_32x16x128_f4", "scale_a", 20, 33, "v0[15:8] of lane 20"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const out =
            sh_ok("cop layout --target %s --operand %s --row %u --column %u", cases[i].instruction,
                  cases[i].operand, cases[i].row, cases[i].column);
        cr_expect(strstr(out, format_text("]: %s\n", cases[i].place)), "%s", out);
        assert_contains(out, "manual");
    }
}

/* In IREE, neighbouring lanes step across the matrix, and each further group of lanes has the next
 * stretch along it: of K, or of `run` rows of D. */
static unsigned lane_in_iree(const struct matrix *matrix, unsigned across, unsigned along,
                             unsigned run) {
    return (along / run * matrix->n + across) % matrix->isa.wave;
}

/* IREE may number K in its own order. Its product is still right if A and B lie alike. */
static void check_against_iree(const struct matrix *matrix, unsigned run, bool keeps_order) {
    const unsigned share = (unsigned)matrix->k * matrix->n / matrix->isa.wave;
    for (unsigned i = 0; i < matrix->m; i++) {
        for (unsigned k = 0; k < matrix->k; k++) {
            const struct matrix_place a =
                matrix_locate(matrix, MATRIX_A, (struct matrix_element){{0, i, k}});
            const struct matrix_place b =
                matrix_locate(matrix, MATRIX_B, (struct matrix_element){{0, k, i}});
            cr_assert(a.lane == b.lane && a.bit == b.bit && a.lane % matrix->m == i);
            cr_assert(!keeps_order || (a.lane == lane_in_iree(matrix, i, k, share) &&
                                       a.bit == k % share * matrix->rules[MATRIX_A].width),
                      "%s", matrix->name);
        }
        for (unsigned j = 0; j < matrix->n; j++) {
            const struct matrix_place d =
                matrix_locate(matrix, MATRIX_D, (struct matrix_element){{0, i, j}});
            const unsigned slot = i / (run * matrix->isa.wave / matrix->n) * run + i % run;
            cr_assert(d.lane == lane_in_iree(matrix, j, i, run) &&
                          d.bit == slot * matrix->rules[MATRIX_D].width,
                      "%s", matrix->name);
        }
    }
}

/* Source: getSingleSubgroupLayout in iree-org/iree. */
Test(layout, agrees_with_a_compiler_where_the_calculator_is_silent) {
    static const struct {
        const char *name;
        bool keeps_order;
    } cases[] = {{"v_mfma_f32_16x16x32_f16", true},      {"v_mfma_f32_32x32x16_bf16", true},
                 {"v_mfma_i32_16x16x64_i8", true},       {"v_mfma_i32_32x32x32_i8", true},
                 {"v_mfma_f32_16x16x128_f8f6f4", false}, {"v_mfma_f32_32x32x64_f8f6f4", false},
                 {"v_wmma_f32_16x16x4_f32", true},       {"v_wmma_f32_16x16x32_f16", false},
                 {"v_wmma_bf16_16x16x32_bf16", false},   {"v_wmma_f32_16x16x64_fp8_bf8", false},
                 {"v_wmma_i32_16x16x64_iu8", false},     {"v_wmma_f16_16x16x128_bf8_fp8", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bool is_mfma = strstr(cases[i].name, "mfma");
        const struct matrix matrix =
            matrix_named(is_mfma ? "gfx950" : "gfx1250", is_mfma ? 64 : 32, cases[i].name);
        check_against_iree(&matrix, is_mfma ? 4 : 8, cases[i].keeps_order);
    }
}

static void check_registers(const struct matrix *matrix) {
    const struct opcode *const op = opcode_named(matrix->isa.target, text_of(matrix->name));
    const enum slot slots[] = {SLOT_SOURCE0, SLOT_SOURCE1,
                               matrix->is_sparse ? SLOT_RESULT : SLOT_SOURCE2};
    struct insn insn;
    unsigned form = 0;
    while (!insn_example(matrix->isa, op, form, &insn))
        cr_assert_lt(++form, opcode_form_count(op));
    for (enum matrix_operand operand = MATRIX_A; operand <= MATRIX_C; operand++)
        cr_expect_eq(placement_registers(&matrix->rules[operand]),
                     insn.operands[slots[operand]].count, "%s, operand %d", matrix->name, operand);
}

Test(layout, fills_the_registers_that_the_assembler_asks_for) {
    visit_all_matrices(check_registers);
}

/* bash stands in for C. */
Test(layout, the_formulas_give_the_lists) {
    static const char *const cases[] = {"gfx942 v_mfma_f32_32x32x4_2b_f16 --operand D",
                                        "gfx90a v_mfma_f64_4x4x4f64 --operand B",
                                        "gfx1201 --wave64 v_wmma_i32_16x16x16_iu8 --operand A",
                                        "gfx1250 v_wmma_f32_32x16x128_f4 --operand A --lane 21"};
    need_tool("jq");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        sh_ok("cop layout --format json --target %s | jq -r '(.operands | keys[0]) as $k | "
              ".operands[$k] as $f | .[$k][] | \"lane=\\(.[0]) bit=\\(.[1]) block=\\(.[2]) "
              "row=\\(.[3]) column=\\(.[4]) n=\\(.[1] / $f.bits); (( lane == \\($f.lane) && bit == "
              "\\($f.bit) && block == \\($f.block) && row == \\($f.row) && column == \\($f.column) "
              "))\"' > check && test -s check && bash -e check",
              cases[i]);
}

#define LAYOUT "cop layout --target gfx942 "
#define DENSE LAYOUT "v_mfma_f32_32x32x8_f16 "
#define BLOCKS LAYOUT "v_mfma_f32_4x4x1_16b_f32 "

Test(layout, shows_one_element_or_one_register) {
    assert_contains(sh_ok(DENSE "--operand D --register 5 --lane 33"),
                    "\nD[13][1]: v5 of lane 33\n  k = 0: A's v0[15:0] of lane 13 times B's "
                    "v0[15:0] of lane 1\n");
    assert_contains(sh_ok(LAYOUT "V_MFMA_F32_32X32X8F16 --operand B --view lanes"), "\nv1.h ");
    assert_contains(
        sh_ok("cop layout --target gfx1201 --wave64 v_wmma_i32_16x16x16_iu4 --format formula"),
        "slot n of lanes 0-31,");
    assert_contains(sh_ok(DENSE "--operand A --svg -"), ">v1.h@48<");
    cr_assert_str_eq(sh_ok(BLOCKS "'a[0:3], v0, v1, 0' cbsz:2 abid:1 blgp:3"),
                     sh_ok(BLOCKS "--cbsz 2 --abid 1 --blgp 3"));
}

Test(layout, refuses_what_has_no_answer) {
    assert_fails(sh(LAYOUT "v_add_f32"), 2, "not a matrix product");
    assert_fails(sh(LAYOUT "v_wmma_f32_16x16x16_f16"), 2, "v_wmma_f32_16x16x16_f16");
    assert_fails(sh(DENSE "v0, v1"), 2, "<instruction>:1:");
    assert_fails(sh(DENSE "--operand index"), 2, "has no index");
    assert_fails(sh(DENSE "--operand A --column 8"), 2, "from 0 to 7");
    assert_fails(sh(DENSE "--cbsz 1"), 2, "the instruction has 1");
    assert_fails(sh(DENSE "--blgp 1"), 2, "does not support blgp");
    assert_fails(sh(BLOCKS "--abid 1"), 2, "not among the blocks");
    assert_fails(sh(DENSE "--a-format fp4"), 2, "does not move");
    assert_contains(sh(DENSE "--format formula --row 1").err, "--row");
    assert_fails(sh(DENSE "--pitch 64"), 2, "add --operand");
    assert_fails(sh(DENSE "--operand A --pitch 8"), 2, "which takes 16");
    assert_fails(sh(DENSE "--operand A --pitch 4096"), 2, "do not fit");
}
