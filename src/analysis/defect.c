#include "analysis/defect.h"

#include <stdio.h>

void cure_add(struct defect *defect, const char *format, ...) {
    const size_t used = strlen(defect->cure);
    char line[CURE_SIZE];
    va_list values;
    va_start(values, format);
    const size_t length = (size_t)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    if (used + length + 2 <= CURE_SIZE)
        memcpy(mempcpy(defect->cure + used, line, length), "\n", 2);
}

uint32_t defect_cure_offset(const struct graph *graph, const struct defect *defect) {
    const struct step *const step = graph_step(graph, defect->step);
    return 4 * (step->at + (defect->cure_follows ? step->length : 0U));
}

struct writer {
    const struct graph *graph;
    const struct defect *defect;
    struct step_lines lines;
    char text[1024];
    size_t size;
};

PRINTF_LIKE(2, 3) static void put(struct writer *writer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length =
        vsnprintf(writer->text + writer->size, sizeof writer->text - writer->size, format, values);
    va_end(values);
    writer->size = MIN(writer->size + (size_t)length, sizeof writer->text - 1);
}

static const char *mnemonic_of(const struct step *step) {
    return step->op ? opcode_name(step->op) : "the word";
}

/* "on line 3" or "at 0x1c". */
static void put_place(struct writer *writer, uint32_t index) {
    const struct step *const step = graph_step(writer->graph, index);
    if (writer->lines.line_of)
        put(writer, "on line %u", writer->lines.line_of(writer->lines.context, step));
    else
        put(writer, "at 0x%x", 4 * step->at);
}

/* "line 3" or "v_mov_b32 at 0x1c". */
static void put_subject(struct writer *writer, uint32_t index) {
    if (index == NOWHERE) {
        put(writer, "the caller");
        return;
    }
    const struct step *const step = graph_step(writer->graph, index);
    if (writer->lines.line_of)
        put(writer, "line %u", writer->lines.line_of(writer->lines.context, step));
    else
        put(writer, "%s at 0x%x", mnemonic_of(step), 4 * step->at);
}

static void put_registers(struct writer *writer, struct touch touch) {
    if (touch.file & (FILE_SCC | FILE_EXEC)) {
        put(writer, touch.file == FILE_SCC ? "SCC" : "EXEC");
    } else if (touch.file == FILE_VGPR) { /* which may lie beyond the operand codes */
        const unsigned first = touch.first - (unsigned)REG_V0;
        if (touch.count == 1)
            put(writer, "v%u", first);
        else
            put(writer, "v[%u:%u]", first, first + touch.count - 1);
    } else {
        const struct operand operand = {.code = touch.first, .count = touch.count};
        put(writer, "%s", operand_name(writer->graph->isa.target, operand).text);
    }
}

static void put_count(struct writer *writer, uint32_t count) {
    static const char words[][6] = {"no", "one", "two", "three", "four", "five"};
    if (count < COUNT_OF(words))
        put(writer, "%s", words[count]);
    else
        put(writer, "%u", count);
}

static void put_field(struct writer *writer, char letter) {
    const struct defect *const defect = writer->defect;
    switch (letter) {
    case 's': put_subject(writer, defect->step); break;
    case 'o': put_subject(writer, defect->origin); break;
    case 'p': put_place(writer, defect->origin); break;
    case 'm': put(writer, "%s", mnemonic_of(graph_step(writer->graph, defect->step))); break;
    case 'r': put_registers(writer, defect->touch); break;
    case 'v': put(writer, defect->touch.roles & ROLE_READ ? "reads" : "overwrites"); break;
    case 'h': put(writer, "%u", defect->has); break;
    case 'n': put(writer, "%u", defect->needs); break;
    case 'w': put_count(writer, defect->needs); break;
    default:
        put_count(writer, defect->has);
        put(writer, defect->has == 1 ? " wait state" : " wait states");
    }
}

/* Lengthening an s_nop that is there already moves no code. */
static void put_longer_nop(struct writer *writer) {
    const struct defect *const defect = writer->defect;
    const struct graph *const graph = writer->graph;
    if (!defect->missing_wait_states ||
        graph_block(graph, graph_block_of(graph, defect->step))->first == defect->step)
        return;
    const struct step *const before = graph_step(graph, defect->step - 1);
    const unsigned total = step_wait_states(before) + defect->missing_wait_states;
    if (!step_is(before, OP_S_NOP) || total > 16)
        return;
    put(writer, ", or put 's_nop %u' in place of the s_nop ", total - 1);
    put_place(writer, defect->step - 1);
}

static void put_cure(struct writer *writer) {
    const struct defect *const defect = writer->defect;
    put(writer, "\nput ");
    for (const char *line = defect->cure; *line;) {
        const int length = (int)strcspn(line, "\n");
        unsigned times = 0;
        const char *next = line;
        for (; strncmp(next, line, (size_t)length + 1) == 0; next += length + 1)
            times++;
        put(writer, "%s'%.*s'", line == defect->cure ? "" : " and ", length, line);
        if (times > 1)
            put(writer, " %u times", times);
        line = next;
    }
    put(writer, defect->cure_follows ? " after " : " before ");
    put_subject(writer, defect->step);
    put_longer_nop(writer);
}

void defect_describe(const struct graph *graph, const struct defect *defect,
                     struct step_lines lines, cop_message *message) {
    struct writer writer = {graph, defect, lines};
    for (const char *at = defect->wording; *at;) {
        const int plain = (int)strcspn(at, "$");
        put(&writer, "%.*s", plain, at);
        at += plain;
        if (*at) {
            put_field(&writer, at[1]);
            at += 2;
        }
    }
    if (!strchr(defect->wording, '\n'))
        put_cure(&writer);
    const int length = (int)strcspn(writer.text, "\n");
    message_format(message, rule_is_note(defect->rule) ? COP_OK : COP_FAULT, "%.*s\n%s", length,
                   writer.text, writer.text + length + (writer.text[length] != '\0'));
}
