#include "cli/output/explanation.h"

#include "cli/output/print.h"
#include "cli/output/report.h"
#include "explain/cases.h"
#include "explain/summary.h"
#include "model/evidence.h"
#include "model/meaning.h"

enum { WIDTH = 80, NARROWEST = 16, LABEL_WIDTH = 11, MOST_MATCHES_SHOWN = 40 };

/* Prints the text from the present column on, wrapped at spaces, and empties it. */
static void print_wrapped(int column, struct buffer *text) {
    const size_t room = (size_t)MAX(WIDTH - column, NARROWEST);
    const char *rest = text->size ? text->data : "none";
    for (int indent = 0; *rest; indent = column) {
        size_t length = strlen(rest);
        if (length > room) {
            const char *const space = memrchr(rest, ' ', room + 1);
            length = space ? (size_t)(space - rest) : strcspn(rest, " ");
        }
        printf("%*s%.*s\n", indent, "", (int)length, rest);
        rest += length + (rest[length] == ' ');
    }
    text->size = 0;
}

static void print_entry(const char *label, struct buffer *text) {
    printf("%-*s", LABEL_WIDTH, label);
    print_wrapped(LABEL_WIDTH, text);
}

/* The one that the asked name belongs to. */
static const struct target *target_for(const struct opcode *op) {
    target_set rest = targets_with(op->mnemonic);
    const struct opcode *const usual = opcode_find(usual_target(), op->mnemonic);
    if (usual && usual->name == op->name)
        return usual_target();
    const struct target *found = first_target(rest);
    for (; rest; rest &= rest - 1)
        if (opcode_find(first_target(rest), op->mnemonic)->name == op->name &&
            (opcode_find(found, op->mnemonic)->name != op->name ||
             !target_in(first_target(rest), found->family->bit | GFX125X)))
            found = first_target(rest);
    return found;
}

static bool is_same_line(const struct opcode *op, const struct target *a, const struct target *b) {
    const struct opcode *const rows[] = {opcode_find(a, op->mnemonic),
                                         opcode_find(b, op->mnemonic)};
    const struct example examples[] = {example_of(rows[0], a), example_of(rows[1], b)};
    return rows[0]->name == rows[1]->name && rows[0]->code == rows[1]->code &&
           encoding_name(&examples[0]) == encoding_name(&examples[1]) &&
           is_modelled(a, rows[0]) == is_modelled(b, rows[1]) &&
           evidence_of(rows[0], a) == evidence_of(rows[1], b);
}

static void print_generations(const struct opcode *op, struct buffer *text) {
    int width = 4;
    for (target_set rest = targets_with(op->mnemonic); rest; rest &= rest - 1)
        width = MAX(width, (int)strlen(opcode_name(opcode_find(first_target(rest), op->mnemonic))));
    printf("\n  %-*s  %-12s  %-12s  targets\n", width, "name", "opcode", "evidence");
    for (target_set rest = targets_with(op->mnemonic); rest;) {
        const struct target *const first = first_target(rest);
        const struct opcode *const row = opcode_find(first, op->mnemonic);
        const struct example example = example_of(row, first);
        target_set alike = 0;
        for (target_set other = rest; other; other &= other - 1)
            alike |=
                is_same_line(op, first, first_target(other)) ? target_bit(first_target(other)) : 0;
        rest &= ~alike;
        target_set_format(alike, text);
        const int indent =
            printf("  %-*s  %-7s %4u  %-12s  ", width, opcode_name(row), encoding_name(&example),
                   row->code,
                   evidence_name_of(row, first) ? evidence_name_of(row, first) : "not modelled");
        print_wrapped(indent, text);
    }
}

static void put_modes(const struct trials *trials, struct buffer *text) {
    for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++) {
        if (!trials->obeying[mode])
            continue;
        buffer_printf(text, "%s%s", text->size ? "; " : "", setting_infos[mode].key);
        if (trials->obeying[mode] == trials->tried)
            continue;
        buffer_puts(text, " on ");
        target_set_format(trials->obeying[mode], text);
    }
}

static void put_evidence(const struct example *example, struct buffer *text) {
    static const char *const meanings[] = {
        [EVIDENCE_MEASURED] = "reproduces results captured on this generation",
        [EVIDENCE_RELATED] = "reproduces results captured on another generation",
        [EVIDENCE_MANUAL] = "rests on the manuals, and on no capture from a GPU"};
    const struct target *const target = example->isa.target;
    const struct opcode *const op = example->insn.op;
    char captures[CAPTURES_TEXT_SIZE];
    if (!is_modelled(target, op)) {
        buffer_printf(text,
                      "The model does not know this instruction on %s; only a GPU can run it.",
                      target->name);
        return;
    }
    buffer_printf(text, "For %s, the model %s", target->name, meanings[evidence_of(op, target)]);
    if (*evidence_captured_on(op, target, captures))
        buffer_printf(text, " (%s)", captures);
    buffer_puts(text, ".");
}

static void print_cases(const struct case_table *table) {
    int widths[MOST_CASE_COLUMNS] = {0};
    for (size_t row = 0; row < table->rows; row++)
        for (size_t column = 0; column < table->columns; column++)
            widths[column] = MAX(widths[column], (int)strlen(table->cells[row][column]));
    if (table->rows)
        puts("\nSpecial cases, as the model predicts them with the default modes:");
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < table->columns; column++)
            printf("  %-*s", column + 1 < table->columns ? widths[column] : 0,
                   table->cells[row][column]);
        putchar('\n');
    }
}

static void put_groups(const struct trials *trials, struct buffer *text) {
    if (trials->group_count == 1) {
        buffer_puts(text, "The model gives the same results on ");
        target_set_format(trials->groups->targets, text);
    } else {
        buffer_puts(text, trials->has_conflict
                              ? "The model's results differ between"
                              : "Only what the model leaves undefined differs between");
    }
    for (size_t i = 0; trials->group_count > 1 && i < trials->group_count; i++) {
        buffer_printf(text, "%s %c (",
                      !i                            ? ""
                      : i + 1 < trials->group_count ? ","
                                                    : " and",
                      (char)('A' + i));
        target_set_format(trials->groups[i].targets, text);
        buffer_puts(text, ")");
    }
    if (trials->unsure)
        buffer_puts(text, ". It leaves some of them undefined on ");
    target_set_format(trials->unsure, text);
    buffer_puts(text, ".");
}

static void print_syntax(const struct example *example, struct buffer *text) {
    const struct opcode *const op = example->insn.op;
    printf("%s on %s\n\n", opcode_name(op), example->isa.target->name);
    summary_write(opcode_name(op), text);
    print_entry("Does", text);
    printf("%-*s%s\n", LABEL_WIDTH, "Example", example->text);
    describe_operands(example, text);
    print_entry("Operands", text);
    describe_modifiers(example, text);
    print_entry("Modifiers", text);
}

static void print_behaviour(const struct trials *trials, const struct example *example,
                            struct buffer *text) {
    const struct opcode *const op = example->insn.op;
    const struct target *const target = example->isa.target;
    const bool is_tried = trials->tried & targets_in(target->family->bit);
    struct case_table table;
    if (trials->group_count) {
        put_modes(trials, text);
        print_entry("Modes", text);
    }
    print_generations(op, text);
    if (is_tried) {
        choose_cases(trials, example, &table);
        print_cases(&table);
    }
    putchar('\n');
    if (trials->group_count > 1 ||
        (is_tried && (trials->tried & ~targets_in(target->family->bit)))) {
        put_groups(trials, text);
        print_entry("Compared", text);
    }
    put_evidence(example, text);
    print_entry("Evidence", text);
    if (opcode_has(op, MATRIX))
        printf("%-*scop layout --target %s %s\n", LABEL_WIDTH, "Layout", target->name,
               opcode_name(op));
    else if (is_tried && !target->generic)
        printf("%-*scop sweep --target %s --insn @OP@ --set OP=%s\n", LABEL_WIDTH, "Run it",
               target->name, opcode_name(op));
}

enum exit_status print_explanation(const struct opcode *op, const struct target *target) {
    target = target ? target : target_for(op);
    const struct example example = example_of(opcode_find(target, op->mnemonic), target);
    struct buffer text = {0};
    struct trials trials;
    cop_message error;
    bool ok = trials_run(&trials, op->mnemonic, target, &error);
    if (ok) {
        print_syntax(&example, &text);
        print_behaviour(&trials, &example, &text);
        ok = !text.failed || out_of_memory(&error);
    }
    trials_release(&trials);
    buffer_free(&text);
    return ok ? EXIT_DONE : report_error(NULL, &error);
}

/* Adds the text as a member, and empties it. */
static void add_taken(struct buffer *out, const char *key, struct buffer *text) {
    json_add_string(out, key, buffer_text(text));
    out->failed |= text->failed;
    buffer_free(text);
}

static enum exit_status print_target_as_json(const struct opcode *op, const struct target *target,
                                             const struct trials *trials) {
    const struct example example = example_of(op, target);
    const target_set family = targets_in(target->family->bit);
    struct buffer text = {0};
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "target", target->name);
    json_add_string(&out, "name", opcode_name(op));
    json_add_string(&out, "example", example.text);
    summary_write(opcode_name(op), &text);
    add_taken(&out, "summary", &text);
    json_add_bool(&out, "modelled", is_modelled(target, op));
    json_add_string(&out, "evidence", evidence_name_of(op, target));
    json_add_string(&out, "encoding", encoding_name(&example));
    json_add_unsigned(&out, "opcode", op->code);
    describe_operands(&example, &text);
    add_taken(&out, "operands", &text);
    describe_modifiers(&example, &text);
    add_taken(&out, "modifiers", &text);
    if (trials->tried & family) {
        json_open_array(&out, "modes");
        for (enum setting mode = FIRST_MODE; mode < SETTING_COUNT; mode++)
            if (trials->obeying[mode] & family)
                json_add_string(&out, NULL, setting_infos[mode].key);
        json_close_array(&out);
    }
    json_close_object(&out);
    return print_json(&out);
}

enum exit_status print_explanation_as_json(const struct opcode *op, const struct target *target) {
    target_set rest = target ? target_bit(target) : targets_with(op->mnemonic);
    struct trials trials;
    cop_message error;
    enum exit_status status = trials_run(&trials, op->mnemonic, first_target(rest), &error)
                                  ? EXIT_DONE
                                  : report_error(NULL, &error);
    for (; rest && !status; rest &= rest - 1)
        status = print_target_as_json(opcode_find(first_target(rest), op->mnemonic),
                                      first_target(rest), &trials);
    trials_release(&trials);
    return status;
}

static enum exit_status print_match_as_json(const struct opcode *op, struct buffer *summary) {
    struct buffer out = {0};
    json_open_object(&out, NULL);
    json_add_string(&out, "name", opcode_name(op));
    add_taken(&out, "summary", summary);
    json_close_object(&out);
    return print_json(&out);
}

enum exit_status print_matches(const struct opcode *const *ops, size_t count, bool json) {
    const size_t shown = json ? count : MIN(count, MOST_MATCHES_SHOWN);
    enum exit_status status = EXIT_DONE;
    int width = 0;
    for (size_t i = 0; i < shown; i++)
        width = MAX(width, (int)strlen(opcode_name(ops[i])));
    for (size_t i = 0; i < shown && !status; i++) {
        struct buffer summary = {0};
        summary_write(opcode_name(ops[i]), &summary);
        if (summary.failed)
            status = report_out_of_memory();
        else if (json)
            status = print_match_as_json(ops[i], &summary);
        else
            printf("%-*s  %s\n", width, opcode_name(ops[i]), buffer_text(&summary));
        buffer_free(&summary);
    }
    if (shown < count)
        printf("and %zu more; add a word, or --target\n", count - shown);
    return status;
}
