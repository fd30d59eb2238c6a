#include "base/json_writer.h"
#include "base/utf8.h"
#include "cli/commands/routines.h"
#include "inspect/disassembly.h"

enum { COMMENT_COLUMN = 58, LINE_ROOM = INSN_TEXT_SIZE + 256 };

struct lister {
    struct buffer insns; /* of struct disassembled */
    struct buffer out;
    struct buffer opening; /* what each JSON line of a routine starts with */
};

/* At least four digits, without a prefix. */
static char *put_offset(char *out, uint32_t at) {
    const uint32_t offset = sizeof(uint32_t) * at;
    char digits[8];
    size_t count = 4;
    while (count < sizeof digits && offset >> 4 * count)
        count++;
    return mempcpy(out, put_hex8(digits, offset) - count, count);
}

/* The routine's number makes a label unique in its code object. */
static char *put_label(char *out, const struct routine *routine, uint32_t at) {
    out = put_decimal(put_string(out, ".L"), (uint32_t)routine->index);
    return put_offset(put_string(out, "_"), at);
}

static char *put_line(char *out, const struct routine *routine, const struct disassembled *item) {
    if (item->is_destination)
        out = put_string(put_label(out, routine, item->at), ":\n");
    char *const comment = out + COMMENT_COLUMN;
    out = disassembled_print(put_string(out, "  "), &routine->code, item);
    if (item->destination != NO_LABEL) {
        while (out[-1] != ' ') /* the distance is a branch's last operand */
            out--;
        out = put_label(out, routine, item->destination);
    }
    memset(out, ' ', COMMENT_COLUMN);
    out = put_string(put_offset(put_string(MAX(out, comment), " // "), item->at), ":");
    for (uint32_t i = 0; i < item->length; i++)
        out = put_hex8(put_string(out, " "), code_word(&routine->code, item->at + i));
    return put_string(out, "\n");
}

/* The writer for any JSON would take most of the time here. No text needs escapes but the quotes
 * of a swizzle. */
static char *put_json_line(char *out, const struct routine *routine,
                           const struct disassembled *item) {
    char text[INSN_TEXT_SIZE];
    out = put_decimal(put_string(out, ",\"offset\":"), sizeof(uint32_t) * item->at);
    out = put_string(out, ",\"words\":");
    for (uint32_t i = 0; i < item->length; i++) {
        *out++ = i ? ',' : '[';
        out = put_decimal(out, code_word(&routine->code, item->at + i));
    }
    out = put_string(out, "],\"text\":\"");
    const char *const end = disassembled_print(text, &routine->code, item);
    for (const char *at = text; at < end; *out++ = *at++)
        if (*at == '"')
            *out++ = '\\';
    out = put_string(out, "\"");
    if (item->is_destination)
        out = put_string(put_label(put_string(out, ",\"label\":\""), routine, item->at), "\"");
    if (item->destination != NO_LABEL)
        out =
            put_decimal(put_string(out, ",\"destination\":"), sizeof(uint32_t) * item->destination);
    return put_string(out, "}\n");
}

static void start_routine(struct lister *lister, const struct routine *routine, bool json) {
    char target[TARGET_ID_SIZE];
    target_id_format(&routine->object->target, target);
    buffer_clear(&lister->opening);
    if (json) {
        json_open_object(&lister->opening, NULL);
        json_add_unsigned(&lister->opening, "member", routine->member);
        json_add_string(&lister->opening, "target", target);
        json_add_text(&lister->opening, "kernel", routine->name);
        return;
    }
    buffer_printf(&lister->out, "; %s of member %zu, for %s in wave%u\n",
                  routine->kernel ? "kernel" : "function", routine->member, target,
                  routine->code.isa.wave);
    put_printable(&lister->out, routine->name);
    buffer_puts(&lister->out, ":\n");
}

static bool list_routine(const void *wants_json, void *state, const struct routine *routine,
                         cop_message *error) {
    const bool json = *(const bool *)wants_json;
    struct lister *const lister = state;
    if (!disassemble(&routine->code, &lister->insns, error))
        return false;
    start_routine(lister, routine, json);
    const struct disassembled *const insns = lister->insns.data;
    const struct text opening = {buffer_text(&lister->opening), lister->opening.size};
    for (size_t i = 0; i < lister->insns.size / sizeof *insns; i++) {
        char *const out = buffer_reserve(&lister->out, opening.length + LINE_ROOM);
        if (!out || lister->opening.failed)
            return out_of_memory(error);
        buffer_commit(&lister->out, json
                                        ? put_json_line(mempcpy(out, opening.start, opening.length),
                                                        routine, &insns[i])
                                        : put_line(out, routine, &insns[i]));
    }
    buffer_puts(&lister->out, json ? "" : "\n");
    return true;
}

static bool deliver(void *context, void *state, cop_message *error) {
    (void)context;
    return deliver_text(&((struct lister *)state)->out, error);
}

static void release(void *state) {
    struct lister *const lister = state;
    buffer_free(&lister->insns);
    buffer_free(&lister->out);
    buffer_free(&lister->opening);
}

static enum exit_status run(const struct arguments *arguments) {
    bool json;
    if (!argument_wants_json(arguments, &json))
        return EXIT_BAD_INPUT;
    return walk_file(
        arguments, arguments->operands[0],
        &(struct walk_steps){&json, sizeof(struct lister), list_routine, deliver, release});
}

const struct command disassemble_command = {
    .name = "disassemble",
    .summary = "list every instruction of a code object, bundle or library",
    .usage = "disassemble FILE [--kernel NAME] [--target GPU] [OPTION]...",
    .description =
        "Prints each kernel and device function in LLVM's spelling, with labels for the\n"
        "branches. A comment gives each instruction's offset from the entry, in hex, and\n"
        "its words. FILE is anything that 'cop inspect' takes.",
    .groups = {&routine_options, &table_or_json_options},
    .examples = "cop patch --target gfx942 --insn 'ds_read_b32 v10, v1' -o p.co\n"
                "cop disassemble p.co\n"
                "cop disassemble p.co --kernel probe --format json",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
