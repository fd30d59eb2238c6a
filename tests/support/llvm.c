#include "support/llvm.h"

#include <stdlib.h>

const char *const family_targets[] = {
    "gfx900",  "gfx908",  "gfx90a",  "gfx942",        "gfx950",         "gfx1010", "gfx1030",
    "gfx1100", "gfx1200", "gfx1250", "gfx11-generic", "gfx9-4-generic", NULL};

static struct buffer results;

const struct target *target_named(const char *name) {
    struct target_id id;
    cop_message error;
    cr_assert(target_id_parse(name, &id, &error), "%s", error.text);
    return id.target;
}

const char *llvm_mc(struct isa isa) {
    need_tool("llvm-mc-22");
    return format_text("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=%s%s", isa.target->name,
                       isa.wave == target_default_wave(isa.target) ? ""
                                                                   : " -mattr=+wavefrontsize64");
}

static struct llvm_line read_listing(char *line) {
    struct llvm_line result = {line + strspn(line, " \t"), {0}, 0};
    char *const mark = strstr(line, "; encoding: [");
    size_t size = 0;
    for (char *at = strchr(mark, '['); *at != ']' && size / 4 < COUNT_OF(result.words); size++)
        ((uint8_t *)result.words)[size] = (uint8_t)strtoul(at + 1, &at, 16);
    result.count = size / 4;
    char *end = mark;
    while (end[-1] == ' ')
        end--;
    *end = '\0';
    return result;
}

/* A label starts a result; without labels, each listing is one. */
static const struct llvm_line *read_results(bool labelled, size_t *count) {
    buffer_clear(&results);
    char *rest = read_file("llvm.out", NULL);
    for (char *line; (line = strsep(&rest, "\n"));) {
        /* An A is a byte that it could not work out, and would refuse in an object. */
        const bool is_listing = strstr(line, "; encoding: [") && !strstr(line, "A,A");
        if (labelled ? line[0] == 'L' : is_listing)
            buffer_append(&results, &(struct llvm_line){0}, sizeof(struct llvm_line));
        if (is_listing)
            ((struct llvm_line *)((char *)results.data + results.size))[-1] = read_listing(line);
    }
    *count = results.size / sizeof(struct llvm_line);
    return results.data;
}

const struct llvm_line *llvm_assemble(struct isa isa, const char *lines, size_t *count) {
    write_text("llvm.s", lines);
    /* After some errors llvm-mc skips a line, so each has an empty one after it. */
    const struct outcome outcome = sh("awk '{print \"L\" NR \":\"; print; print \"\"}' llvm.s | %s "
                                      "--show-encoding 2>&1 >llvm.out | tail -n 40",
                                      llvm_mc(isa));
    cr_assert_leq(outcome.status, 1, "llvm-mc crashed:\n%s", outcome.out);
    return read_results(true, count);
}

const struct llvm_line *llvm_disassemble(struct isa isa, const char *lines, size_t *count) {
    write_text("llvm.txt", lines);
    sh("%s --disassemble --show-encoding llvm.txt >llvm.out 2>/dev/null", llvm_mc(isa));
    return read_results(false, count);
}

void put_byte_list(struct buffer *out, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        buffer_printf(out, "%s0x%02x", i ? "," : "[", ((const uint8_t *)words)[i]);
    buffer_puts(out, "]\n");
}
