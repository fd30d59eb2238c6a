#include "conform/suite.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "conform/fitting.h"
#include "conform/kernel_cases.h"
#include "conform/twists.h"
#include "probe/edge_rows.h"

#include <fnmatch.h>

enum {
    PLAIN_EDGE_ROWS = MOST_EDGES * MOST_EDGES,
    RANDOM_ROWS = 64,
    MOST_TYPED_COLUMNS = 8, /* with more, edge rows would only repeat themselves at great length */
};

enum case_kind { CASE_KERNEL, CASE_TWIST, CASE_ALL_16_BITS, CASE_PART_OF_32_BITS };

struct suite_case {
    uint16_t kind;    /* enum case_kind */
    uint16_t subject; /* in opcodes, or in kernel_cases */
    uint16_t detail;  /* the wave size of a kernel case, the twist, or the part */
};

static const char kernel_subject[] = "kernel";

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
    const struct suite_case *const item = case_at(suite, index);
    return item->kind == CASE_KERNEL ? kernel_subject : opcode_name(&opcodes[item->subject]);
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
    suite->instructions++;
    for (size_t twist = 0; twist < twist_count; twist++)
        if (start_draft(suite, op, twist, &draft))
            add_case(suite, CASE_TWIST, subject, twist);
    const unsigned bits = is_exhaustive && start_draft(suite, op, TWIST_PLAIN, &draft)
                              ? draft_sole_operand_bits(&draft)
                              : 0;
    suite->exhausted += bits != 0;
    if (bits == 16)
        add_case(suite, CASE_ALL_16_BITS, subject, 0);
    for (size_t part = 0; bits == 32 && part < (UINT64_C(1) << 32) / LIMIT_ROWS; part++)
        add_case(suite, CASE_PART_OF_32_BITS, subject, part);
}

static void add_kernel_cases(struct suite *suite) {
    for (unsigned wave = 32; wave <= 64; wave *= 2)
        for (size_t i = 0; i < kernel_case_count; i++)
            if (target_in(suite->target.target, wave == 32 ? WITH_WAVE32 : WITH_WAVE64))
                add_case(suite, CASE_KERNEL, i, wave);
}

/* Takes the next pattern off a list. One that is too long for any name is cut. */
struct pattern {
    char text[96];
};

static bool next_pattern(const char **rest, struct pattern *pattern) {
    *rest += strspn(*rest, ", ");
    const size_t length = strcspn(*rest, ", ");
    *pattern = (struct pattern){""};
    memcpy(pattern->text, *rest, MIN(length, sizeof pattern->text - 1));
    *rest += length;
    return length > 0;
}

/* An instruction has a row for each generation, and those lie together. Any of their names counts.
 */
static bool matches(const struct pattern *pattern, const struct opcode *op) {
    const struct opcode *row = op;
    if (!op)
        return fnmatch(pattern->text, kernel_subject, FNM_CASEFOLD) == 0;
    while (row > opcodes && row[-1].mnemonic == op->mnemonic)
        row--;
    for (; row < opcodes + opcode_count && row->mnemonic == op->mnemonic; row++)
        if (fnmatch(pattern->text, opcode_name(row), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* A NULL op stands for the kernel cases. */
static bool is_wanted(const char *only, const struct opcode *op) {
    for (struct pattern pattern; only && next_pattern(&only, &pattern);)
        if (matches(&pattern, op))
            return true;
    return !only;
}

static bool check_pattern(const struct suite *suite, const struct pattern *pattern,
                          cop_message *error) {
    const struct target *const target = suite->target.target;
    bool exists = false;
    if (matches(pattern, NULL))
        return true;
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++) {
        if (!opcode_exists(op, target) || !matches(pattern, op))
            continue;
        if (fitting_exists(usual_isa(suite), op))
            return true;
        exists = true;
    }
    if (exists)
        return refuse(
            error,
            "there is no probe for '%s': it is not modelled, or not safe to run alone\n'cop "
            "ops --all --target %s' says what is modelled",
            pattern->text, target->name);
    return refuse(error,
                  "no instruction of %s matches '%s'\nwrite a pattern such as 'v_cvt_*'; 'cop ops "
                  "--all --target %s' lists them",
                  target->name, pattern->text, target->name);
}

bool suite_plan(struct suite *suite, const struct target_id *target,
                const struct suite_options *options, cop_message *error) {
    const char *rest = options->only;
    *suite = (struct suite){.target = *target, .seed = options->seed};
    for (struct pattern pattern; rest && next_pattern(&rest, &pattern);)
        if (!check_pattern(suite, &pattern, error))
            return false;
    if (is_wanted(options->only, NULL))
        add_kernel_cases(suite);
    for (const struct opcode *op = opcodes; op < opcodes + opcode_count; op++)
        if (opcode_exists(op, target->target) && is_wanted(options->only, op) &&
            fitting_exists(usual_isa(suite), op))
            add_instruction(suite, op, options->is_exhaustive);
    if (suite->cases.failed)
        return out_of_memory(error);
    return suite_count(suite) ||
           refuse(error, "--only names nothing\nwrite a pattern such as 'v_cvt_*'");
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

static bool add_rows(cop_probe *probe, struct draft *draft, cop_message *error) {
    const struct opcode *const op = draft->insn.op;
    struct column_types types = probe_column_types(probe);
    size_t used = 0;
    if (types.lacked_memory)
        return out_of_memory(error);
    for (size_t i = 0; i < probe->row_width; i++)
        used += types.inputs[i].bits != 0;
    if (draft->wants_edges && draft->row_style == ROWS_MIXED && used &&
        used <= MOST_TYPED_COLUMNS && !add_edge_rows(probe, types.inputs, PLAIN_EDGE_ROWS, error))
        return false;
    /* A result's old value has no type, nor has what is reached through memory or M0. */
    const size_t first_untyped = !used || opcode_has(op, RELATIVE) ? 0 : ROW_VALUES;
    for (size_t i = first_untyped; i < probe->row_width; i++)
        types.inputs[i].bits = types.inputs[i].bits ? types.inputs[i].bits : 32;
    /* A scalar access is one case a wave. */
    const bool is_per_wave = opcode_unit(op) == UNIT_SMEM && opcode_has(op, LOADS | STORES);
    const uint32_t edges = probe->rows.size ? (uint32_t)cop_probe_row_count(probe) : 0;
    const uint32_t total =
        round_up(edges + RANDOM_ROWS / 2, is_per_wave ? 8 * RANDOM_ROWS : RANDOM_ROWS);
    if (!add_random_rows(probe, types.inputs, total - edges, draft->row_style, &draft->random,
                         error))
        return false;
    draft_shape_rows(draft, probe);
    return true;
}

static bool make_kernel_case(const struct suite *suite, const struct suite_case *item,
                             cop_record *record, cop_message *error) {
    struct buffer *const id = &record->texts[TEXT_ID];
    if (!kernel_case_make(&kernel_cases[item->subject], &suite->target, item->detail, record,
                          error))
        return false;
    buffer_clear(id);
    buffer_printf(id, "%s:%s-wave%u", kernel_subject, kernel_cases[item->subject].name,
                  item->detail);
    return !id->failed || out_of_memory(error);
}

bool suite_make(const struct suite *suite, size_t index, cop_record *record, cop_message *error) {
    const struct suite_case *const item = case_at(suite, index);
    struct buffer *const id = &record->texts[TEXT_ID];
    cop_probe *const probe = &record->probe;
    struct draft draft;
    probe_clear(probe);
    record_clear_result(record);
    if (item->kind == CASE_KERNEL)
        return make_kernel_case(suite, item, record, error);
    const struct opcode *const op = &opcodes[item->subject];
    const uint32_t first = (uint32_t)item->detail * LIMIT_ROWS;
    start_draft(suite, op, item->kind == CASE_TWIST ? item->detail : TWIST_PLAIN, &draft);
    probe->target = suite->target;
    if (item->kind == CASE_PART_OF_32_BITS)
        buffer_printf(id, "%s:all-from-0x%08x", opcode_name(op), first);
    else
        buffer_printf(id, "%s:%s", opcode_name(op),
                      item->kind == CASE_TWIST ? twist_name(item->detail) : "all");
    if (id->failed)
        return out_of_memory(error);
    if (!draft_write(&draft, probe, error))
        return false;
    if (item->kind == CASE_TWIST)
        return add_rows(probe, &draft, error);
    return add_counted_rows(probe, first, item->kind == CASE_ALL_16_BITS ? 1 << 16 : LIMIT_ROWS,
                            error);
}
