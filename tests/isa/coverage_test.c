/* LLVM says which instructions there are: cop must have all of them, and no others. */
#include "isa/example.h"
#include "isa/tables.h"
#include "support/parity.h"

#include <stdlib.h>

enum { MOST_SHAPES = 400 };

/* Some operands in some encoding, into which any opcode can be put. */
struct shape {
    const struct form *form;
    uint64_t operands;
};

static uint64_t operand_summary(const struct insn *insn) {
    uint64_t summary = insn_field(insn, FIELD_GDS) | insn_field(insn, FIELD_DMASK) << 1;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        summary = 3 * summary +
                  (!insn->operands[slot].count ? 0 : 1U + (insn->operands[slot].code >= REG_V0));
    return summary;
}

static bool is_new_shape(const struct insn *insn, struct shape *shapes, size_t *count) {
    const struct shape shape = {insn->form, operand_summary(insn)};
    for (size_t i = 0; i < *count; i++)
        if (shapes[i].operands == shape.operands &&
            form_layout(shapes[i].form)->format == insn_format(insn) &&
            form_layout(shapes[i].form)->extension == insn_extension(insn) &&
            shapes[i].form->words == shape.form->words &&
            (shapes[i].form->flags & FORM_SECOND_HALF) == (shape.form->flags & FORM_SECOND_HALF))
            return false;
    cr_assert_lt(*count, MOST_SHAPES);
    shapes[(*count)++] = shape;
    return true;
}

static int compare_words(const void *a, const void *b) {
    return memcmp(((const struct llvm_line *)a)->words, ((const struct llvm_line *)b)->words,
                  sizeof((struct llvm_line){0}).words);
}

/* Leaves the words that LLVM knows, once each, and with the bits that it ignores as it writes them.
 */
static void keep_canonical(struct isa isa, struct buffer *lists) {
    size_t count;
    struct llvm_line *const lines =
        (struct llvm_line *)llvm_disassemble(isa, buffer_text(lists), &count);
    qsort(lines, count, sizeof *lines, compare_words);
    buffer_clear(lists);
    for (size_t i = 0; i < count; i++)
        if (!i || compare_words(&lines[i - 1], &lines[i]) != 0)
            put_byte_list(lists, lines[i].words, lines[i].count);
}

/* Puts every value into the opcode field of every shape, whether or not cop has a row for it. */
static void walk_opcodes(struct isa isa) {
    struct buffer examples = list_examples(isa);
    struct buffer lists = {0};
    struct shape shapes[MOST_SHAPES];
    size_t shape_count = 0;
    for (const struct insn *example = examples.data;
         (const char *)example < (const char *)examples.data + examples.size; example++) {
        if (insn_extension(example) == EXTENSION_DPP8 ||
            !is_new_shape(example, shapes, &shape_count))
            continue;
        const struct bits *const opcode = &form_layout(example->form)->opcode;
        for (uint32_t code = 0; code >> bits_width(opcode) == 0; code++) {
            struct insn insn = *example;
            insn.words[insn.length] = 0x4321;
            bits_set(insn.words, opcode, code);
            const unsigned length = insn_length(isa.target, insn.words, COUNT_OF(insn.words));
            put_byte_list(&lists, insn.words, MAX(length, insn.length));
        }
    }
    keep_canonical(isa, &lists);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lists)), 1500, "%s", isa.target->name);
    buffer_free(&examples);
    buffer_free(&lists);
}

Test(coverage, every_opcode_of_every_encoding) {
    for_each_set(walk_opcodes);
}

/* This would find an encoding that the tables lack altogether. */
static void walk_prefixes(struct isa isa) {
    struct buffer lists = {0};
    for (uint32_t top = 3U << 14; top < 1U << 16; top += 3)
        put_byte_list(&lists, (uint32_t[]){top << 16, 0, 0}, 3);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lists)), 100, "%s", isa.target->name);
    buffer_free(&lists);
}

Test(coverage, every_encoding) {
    for_each_family(walk_prefixes);
}

static void check_examples(struct isa isa) {
    struct buffer examples = list_examples(isa);
    struct buffer lines = {0};
    struct buffer lists = {0};
    const size_t count = examples.size / sizeof(struct insn);
    for (size_t i = 0; i < count; i++) {
        const struct insn *const insn = (const struct insn *)examples.data + i;
        if (!insn_is_legal(isa, insn) && insn_format(insn) != FORMAT_VOPD)
            cr_expect_fail("the example of %s breaks a rule", opcode_name(insn->op));
        append_text(&lines, isa, insn);
        put_byte_list(&lists, insn->words, insn->length);
    }
    /* All but the true16 forms of gfx12, which LLVM takes only with a flag. */
    cr_expect_gt(compare_encoding(isa, buffer_text(&lines)), count * 3 / 4, "%s", isa.target->name);
    cr_expect_gt(compare_decoding(isa, buffer_text(&lists)), count * 3 / 4, "%s", isa.target->name);
    buffer_free(&examples);
    buffer_free(&lines);
    buffer_free(&lists);
}

Test(coverage, every_form_of_every_row) {
    for_each_family(check_examples);
}

/* Under each name, an instance from this target, or else from a near one, which both must refuse.
 */
Test(coverage, every_name_on_every_target) {
    for (const struct target *target = targets; target < targets + target_count; target++) {
        const struct isa isa = {target, target_default_wave(target)};
        struct buffer lines = {0};
        for (const struct spelling *name = spellings; name < spellings + spelling_count; name++) {
            const struct opcode *op = opcode_named(target, text_of(opcode_names + name->name));
            struct isa from = isa;
            for (const struct target *other = targets; !op && other < targets + target_count;
                 other++)
                if (other->family->generation == target->family->generation)
                    op = opcode_named(from.target = other, text_of(opcode_names + name->name));
            char text[INSN_TEXT_SIZE];
            if (op)
                buffer_printf(&lines, "%s%s\n", opcode_names + name->name,
                              strchrnul(insn_example_text(from, op, text), ' '));
        }
        cr_expect_gt(compare_encoding(isa, buffer_text(&lines)), 1000, "%s", target->name);
        buffer_free(&lines);
    }
}
