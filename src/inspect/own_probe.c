#include "inspect/own_probe.h"

#include "probe/patcher.h"

bool own_probe_suits_any_wave(const struct code *code, const struct blob_layout *layout) {
    const size_t start = layout->section.body_at / 4;
    uint32_t words[INSN_MAX_WORDS];
    struct insn insn;
    for (size_t at = start, length; at < start + layout->section.facts.body_words; at += length) {
        length = code_fetch(code, at, words);
        if (!insn_decode(code->isa, words, length, &insn) ||
            opcode_has(insn.op, READS_VCC | MATRIX) || insn_format(&insn) == FORMAT_VOPD ||
            insn_format(&insn) == FORMAT_VOPD3 ||
            insn_writes(code->isa, &insn, (struct operand){REG_EXEC, 2}))
            return false;
        for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
            if (insn.operands[slot].count && insn.operands[slot].type == TYPE_MASK)
                return false;
    }
    return true;
}

/* Records where the body now ends. Words written past the old end join it, in place of the branch
 * that skipped them. */
static void record_body(uint8_t *bytes, const struct kernel *kernel,
                        const struct blob_layout *layout, struct site site, size_t written) {
    const struct blob_section *const section = &layout->section;
    const size_t start = section->body_at / 4;
    size_t words = section->facts.body_words;
    if (site.at == start && site.words == section->sled_words) {
        words = written;
    } else if (site.words && site.at + site.words > start &&
               site.at < start + section->sled_words) {
        for (size_t at = start + words; at < site.at; at++)
            store32(bytes + kernel->code_at + 4 * at, S_NOP_WORD);
        words = MIN(MAX(words, site.at + site.words - start), section->sled_words);
    }
    store32(bytes + layout->section_at + offsetof(struct blob_section, facts.body_words),
            (uint32_t)words);
}

static bool overlay(cop_probe *probe, const cop_probe *given, cop_message *error) {
    for (enum probe_option option = 0; option < OPTION_STRICT; option++)
        probe->options[option] =
            given->options[option] ? given->options[option] : probe->options[option];
    if (given->fill == FILL_NONE)
        return true;
    probe->fill = given->fill;
    return buffer_copy(&probe->fill_bytes, &given->fill_bytes) || out_of_memory(error);
}

/* Takes from a fresh patch of the same probe all that the patcher writes, but the descriptor. */
static bool copy_from_fresh(const struct program *fresh, uint8_t *bytes,
                            const struct kernel *kernel, const struct blob_layout *layout,
                            cop_message *error) {
    struct code_object object;
    struct blob_layout theirs;
    if (!code_object_open(&object, fresh->bytes, fresh->size, error))
        return false;
    const bool ok = blob_layout_read(&object, code_object_kernel(&object, 0), &theirs, error);
    code_object_close(&object);
    if (!ok)
        return false;
    struct blob_section section = layout->section;
    section.facts = theirs.section.facts;
    if (memcmp(&section, &theirs.section, sizeof section) != 0)
        return refuse(error, "instructions were inserted into this probe, or another version of "
                             "cop made it\npatch the probe afresh, without --in, and insert last");
    const uint8_t *const from = fresh->bytes + fresh->code_at;
    uint8_t *const to = bytes + kernel->code_at;
    if (section.version == FORMAT_OF_WIDE_PROBES) /* whose wrapper depends on the settings */
        memcpy(to, from, MIN(fresh->code_size, kernel->code_size));
    memcpy(to + section.body_at, from + section.body_at, sizeof(uint32_t) * section.sled_words);
    for (size_t i = 0; i < layout->place_count; i++)
        store32(to + section.places[i].at, load32(from + section.places[i].at));
    memcpy(bytes + layout->section_at + offsetof(struct blob_section, facts), &section.facts,
           sizeof section.facts);
    return true;
}

static bool store_fill(struct buffer *bytes, struct section old, const struct buffer *fill,
                       cop_message *error) {
    const size_t at = fill->size <= old.size ? old.at : bytes->size;
    if (fill->size > old.size && !buffer_extend(bytes, fill->size))
        return out_of_memory(error);
    uint8_t *const start = bytes->data;
    if (fill->size)
        memcpy(start + at, fill->data, fill->size);
    store64(start + old.header_at + offsetof(Elf64_Shdr, sh_offset), at);
    store64(start + old.header_at + offsetof(Elf64_Shdr, sh_size), fill->size);
    return true;
}

bool own_probe_refresh(struct buffer *bytes, const cop_probe *given, struct site site,
                       size_t written, cop_message *error) {
    struct code_object object;
    struct blob_layout layout;
    struct program program;
    cop_patcher patcher = {0};
    cop_probe probe;
    if (!code_object_open(&object, bytes->data, bytes->size, error))
        return false;
    probe_init(&probe);
    const struct kernel *const kernel = code_object_find_kernel(&object, "probe", error);
    bool ok = kernel && blob_layout_read(&object, kernel, &layout, error);
    if (ok)
        record_body(bytes->data, kernel, &layout, site, written);
    ok = ok && program_from_object(&object, kernel, &program, &probe, error) &&
         overlay(&probe, given, error) && patcher_patch(&patcher, &probe, error) &&
         copy_from_fresh(&patcher.program, bytes->data, kernel, &layout, error);
    code_object_close(&object);
    ok = ok &&
         (given->fill != FILL_BYTES || store_fill(bytes, layout.fill, &given->fill_bytes, error));
    if (!ok)
        error->line = error->column =
            0; /* they would be of the recovered text, which nobody sees */
    patcher_release(&patcher);
    probe_release(&probe);
    return ok;
}
