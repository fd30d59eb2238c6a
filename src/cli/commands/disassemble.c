#include "base/json_writer.h"
#include "base/utf8.h"
#include "cli/options/member_options.h"
#include "cli/output/print.h"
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

/* `opening` starts the object, with the members that all lines of the routine share. */
static void add_json_line(struct buffer *out, struct text opening, const struct routine *routine,
                          const struct disassembled *item) {
    char text[INSN_TEXT_SIZE];
    uint32_t words[INSN_MAX_WORDS];
    code_copy(&routine->code, item->at, words);
    json_add_raw(out, NULL, opening);
    json_add_unsigned(out, "offset", sizeof(uint32_t) * item->at);
    json_add_words(out, "words", words, NULL, item->length, 0);
    json_add_text(out, "text", text_between(text, disassembled_print(text, &routine->code, item)));
    if (item->is_destination)
        json_add_text(out, "label", text_between(text, put_label(text, routine, item->at)));
    if (item->destination != NO_LABEL)
        json_add_unsigned(out, "destination", sizeof(uint32_t) * item->destination);
    json_close_object(out);
    buffer_puts(out, "\n");
}

static void add_text_line(struct buffer *out, const struct routine *routine,
                          const struct disassembled *item) {
    char *const room = buffer_reserve(out, LINE_ROOM);
    if (room)
        buffer_commit(out, put_line(room, routine, item));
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
        if (json)
            add_json_line(&lister->out, opening, routine, &insns[i]);
        else
            add_text_line(&lister->out, routine, &insns[i]);
    }
    buffer_puts(&lister->out, json ? "" : "\n");
    return !lister->opening.failed || out_of_memory(error);
}

static bool deliver(void *context, void *state, cop_message *error) {
    (void)context;
    return print_part(&((struct lister *)state)->out, error);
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
    .groups = {&member_options, &table_or_json_options},
    .examples = "cop patch --target gfx942 --insn 'ds_read_b32 v10, v1' -o p.co\n"
                "cop disassemble p.co\n"
                "cop disassemble p.co --kernel probe --format json",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
