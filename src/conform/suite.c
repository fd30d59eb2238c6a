#include "conform/suite.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "conform/kernel_cases.h"
#include "conform/selection.h"
#include "conform/twists.h"
#include "isa/mnemonic.h"
#include "probe/blob.h"

#include <inttypes.h>
#include <stdio.h>

enum case_kind { CASE_KERNEL, CASE_TWIST, CASE_ALL_16_BITS, CASE_PART_OF_32_BITS };

struct suite_case {
    uint16_t kind;    /* enum case_kind */
    uint16_t subject; /* in opcodes, or in kernel_cases */
    uint16_t detail;  /* the wave size of a kernel case, the twist, or the part */
};

/* The part of an id after the colon. */
struct variant {
    char text[48];
};

static struct variant variant_of(const struct suite_case *item) {
    struct variant variant = {"all"};
    if (item->kind == CASE_KERNEL)
        snprintf(variant.text, sizeof variant.text, "%s-wave%u", kernel_cases[item->subject].name,
                 item->detail);
    else if (item->kind == CASE_TWIST)
        snprintf(variant.text, sizeof variant.text, "%s", twist_name(item->detail));
    else if (item->kind == CASE_PART_OF_32_BITS)
        snprintf(variant.text, sizeof variant.text, "all-from-0x%08x",
                 (uint32_t)item->detail * LIMIT_ROWS);
    return variant;
}

/* NULL for a kernel case. */
static const struct opcode *opcode_of(const struct suite_case *item) {
    return item->kind == CASE_KERNEL ? NULL : &opcodes[item->subject];
}

static const struct suite_case *case_at(const struct suite *suite, size_t index) {
    return (const struct suite_case *)suite->cases.data + index;
}

size_t suite_count(const struct suite *suite) {
    return suite->cases.size / sizeof(struct suite_case);
}

void suite_release(struct suite *suite) {
    buffer_free(&suite->cases);
}

const char *suite_subject(const struct suite *suite, size_t index) {
    const struct opcode *const op = opcode_of(case_at(suite, index));
    return op ? opcode_name(op) : KERNEL_SUBJECT;
}

size_t suite_twist(const struct suite *suite, size_t index) {
    const struct suite_case *const item = case_at(suite, index);
    return item->kind == CASE_TWIST ? item->detail : TWIST_PLAIN;
}

bool suite_is_large(const struct suite *suite, size_t index) {
    return case_at(suite, index)->kind == CASE_PART_OF_32_BITS;
}

static struct isa usual_isa(const struct suite *suite) {
    return (struct isa){suite->target.target, target_default_wave(suite->target.target)};
}

static bool start_draft(const struct suite *suite, const struct opcode *op, size_t twist,
                        struct draft *draft) {
    const char *const names[] = {opcode_name(op), twist_name(twist)};
    uint64_t random = suite->seed;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        random = hash_bytes(random, names[i], strlen(names[i]));
    return draft_start(draft, usual_isa(suite), op, random) && twist_apply(twist, draft);
}

static void add_case(struct suite *suite, enum case_kind kind, size_t subject, size_t detail) {
    const struct suite_case item = {(uint16_t)kind, (uint16_t)subject, (uint16_t)detail};
    buffer_append(&suite->cases, &item, sizeof item);
}

static void add_instruction(struct suite *suite, const struct opcode *op, bool is_exhaustive) {
    const size_t subject = (size_t)(op - opcodes);
    struct draft draft;
    for (size_t twist = 0; twist < TWIST_COUNT; twist++)
        if (start_draft(suite, op, twist, &draft))
            add_case(suite, CASE_TWIST, subject, twist);
    const unsigned bits = is_exhaustive && start_draft(suite, op, TWIST_PLAIN, &draft)
                              ? draft_sole_operand_bits(&draft)
                              : 0;
    if (bits == 16)
        add_case(suite, CASE_ALL_16_BITS, subject, 0);
    for (size_t part = 0; bits == 32 && part < (UINT64_C(1) << 32) / LIMIT_ROWS; part++)
        add_case(suite, CASE_PART_OF_32_BITS, subject, part);
}

static void add_kernel_cases(struct suite *suite) {
    for (unsigned wave = 32; wave <= 64; wave *= 2)
        for (size_t i = 0; i < kernel_case_count; i++)
            if (target_has_wave(suite->target.target, wave))
                add_case(suite, CASE_KERNEL, i, wave);
}

static bool check_subject(const struct suite *suite, const struct id_pattern *pattern,
                          cop_message *error) {
    const struct target *const target = suite->target.target;
    const struct text subject = text_of(pattern->subject);
    bool exists = false;
    if (id_pattern_matches(pattern, NULL, NULL))
        return true;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        if (!opcode_exists(op, target) || !id_pattern_matches(pattern, op, NULL))
            continue;
        if (draft_exists(usual_isa(suite), op))
            return true;
        exists = true;
    }
    if (exists)
        return refuse(error,
                      "there is no probe for '%s': it is not modelled, or not safe to run alone\n"
                      "'cop ops --all --target %s' says what is modelled",
                      pattern->subject, target->name);
    if (!strpbrk(pattern->subject, "*?[") && mnemonic_is_plausible(subject))
        return mnemonic_explain(target, subject, error);
    return refuse(error,
                  "no instruction of %s matches '%s'\nwrite a pattern such as 'v_cvt_*'; 'cop ops "
                  "--all --target %s' lists them",
                  target->name, pattern->subject, target->name);
}

/* The suite must still have every probe of the pattern's subjects. */
static bool check_variant(const struct suite *suite, const struct id_pattern *pattern,
                          cop_message *error) {
    for (size_t i = 0; i < suite_count(suite); i++) {
        const struct suite_case *const item = case_at(suite, i);
        if (id_pattern_matches(pattern, opcode_of(item), variant_of(item).text))
            return true;
    }
    return refuse(error,
                  "no probe of '%s' on %s has '%s' after the colon\nwrite an id as a failure or a "
                  "record shows it, or leave that part off%s",
                  pattern->subject, suite->target.target->name, pattern->variant,
                  text_starts_with(text_of(pattern->variant), "all") ? "; 'all' needs --exhaustive"
                                                                     : "");
}

static void keep_selected(struct suite *suite, const char *only, const char *skip) {
    struct suite_case *const items = suite->cases.data;
    const struct opcode *previous = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < suite_count(suite); i++) {
        const struct opcode *const op = opcode_of(&items[i]);
        const struct variant variant = variant_of(&items[i]);
        if (!selection_has(only, op, variant.text) || selection_has(skip, op, variant.text))
            continue;
        suite->instructions += op != previous;
        suite->has_exhaustive |= op && items[i].kind != CASE_TWIST;
        previous = op;
        items[kept++] = items[i];
    }
    suite->cases.size = kept * sizeof *items;
}

bool suite_plan(struct suite *suite, const struct target_id *target,
                const struct suite_options *options, cop_message *error) {
    const char *const only = options->only ? options->only : "*";
    struct id_pattern pattern;
    *suite = (struct suite){.target = *target, .seed = options->seed};
    if (!blob_check_target(target->target, error))
        return false;
    if (selection_has(only, NULL, NULL))
        add_kernel_cases(suite);
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        if (opcode_exists(op, target->target) && selection_has(only, op, NULL) &&
            draft_exists(usual_isa(suite), op))
            add_instruction(suite, op, options->is_exhaustive);
    if (suite->cases.failed)
        return out_of_memory(error);
    for (const char *rest = only; id_pattern_next(&rest, &pattern);)
        if (!check_subject(suite, &pattern, error) || !check_variant(suite, &pattern, error))
            return false;
    if (!suite_count(suite))
        return refuse(error, "--only names nothing\nwrite a pattern such as 'v_cvt_*'");
    keep_selected(suite, only, options->skip);
    return suite_count(suite) ||
           refuse(error, "--skip leaves no probe to run\nskip less, or widen --only");
}

static bool add_counted_rows(cop_probe *probe, uint32_t first, uint32_t count, cop_message *error) {
    uint32_t *const rows = buffer_resize(&probe->rows, count * probe_row_bytes(probe));
    if (!rows)
        return out_of_memory(error);
    memset(rows, 0, probe->rows.size);
    for (size_t row = 0; row < count; row++)
        rows[row * probe->row_width] = first + (uint32_t)row;
    return true;
}

static bool make_instruction_case(const struct suite *suite, size_t index, cop_probe *probe,
                                  cop_message *error) {
    const struct suite_case *const item = case_at(suite, index);
    struct draft draft;
    start_draft(suite, opcode_of(item), suite_twist(suite, index), &draft);
    probe->target = suite->target;
    if (!draft_write(&draft, probe, error))
        return false;
    if (item->kind == CASE_TWIST)
        return draft_add_rows(&draft, probe, error);
    return add_counted_rows(probe, (uint32_t)item->detail * LIMIT_ROWS,
                            item->kind == CASE_ALL_16_BITS ? 1 << 16 : LIMIT_ROWS, error);
}

bool suite_make(const struct suite *suite, size_t index, cop_record *record, cop_message *error) {
    const struct suite_case *const item = case_at(suite, index);
    struct buffer *const id = &record->texts[TEXT_ID];
    probe_clear(&record->probe);
    record_clear_result(record);
    const bool ok = item->kind == CASE_KERNEL
                        ? kernel_case_make(&kernel_cases[item->subject], &suite->target,
                                           item->detail, record, error)
                        : make_instruction_case(suite, index, &record->probe, error);
    buffer_clear(id);
    buffer_printf(id, "%s:%s", suite_subject(suite, index), variant_of(item).text);
    return ok && (!id->failed || out_of_memory(error));
}

static void describe_state(const struct suite *suite, const struct draft *draft,
                           struct buffer *out) {
    const size_t start = out->size;
    if (draft->isa.wave != usual_isa(suite).wave)
        buffer_printf(out, "  wave=%u", draft->isa.wave);
    if (draft->exec)
        buffer_printf(out, "  exec=%#" PRIx64, draft->exec);
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        const int32_t value = draft->settings.value[mode];
        if (value != UNSET && value != setting_infos[mode].fallback)
            buffer_printf(out, "  %s=%d", setting_infos[mode].key, value);
    }
    buffer_puts(out, out->size > start ? "\n" : "");
}

void suite_describe(const struct suite *suite, size_t index, const cop_probe *probe,
                    struct buffer *out) {
    const struct opcode *const op = opcode_of(case_at(suite, index));
    struct text rest = probe_body(probe);
    char text[INSN_TEXT_SIZE];
    struct draft draft;
    const bool has_draft = op && start_draft(suite, op, suite_twist(suite, index), &draft);
    if (has_draft && !draft.script)
        rest = text_between(text, insn_print(text, draft.isa, &draft.insn));
    for (struct text line; text_next_line(&rest, &line);)
        buffer_printf(out, "  %.*s\n", (int)line.length, line.start);
    if (has_draft)
        describe_state(suite, &draft, out);
}
