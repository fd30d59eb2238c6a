#include "probe/patcher.h"

#include "probe/default_lds.h"
#include "probe/edge_rows.h"
#include "probe/grid.h"
#include "probe/lint.h"
#include "probe/pauses.h"

#include <stdlib.h>

enum {
    MANY_ROWS = 8192,
    MANY_LIKE_PROBES = 16,
    MOST_LEAN_BODY_WORDS = 256, /* which leaves the sled room for any wrapper */
};

enum { MOST_MFMA_WAIT_STATES = 20 };

/* A blob, parsed once, with its note widened so that any settings fit. */
struct opened_blob {
    struct prepared_kernel kernel;
    struct blob_layout layout;
    struct blob_marks marks;
    struct program program;
};

cop_patcher *cop_patcher_new(void) {
    return calloc(1, sizeof(cop_patcher));
}

void patcher_release(cop_patcher *patcher) {
    struct opened_blob *const blobs = patcher->blobs.data;
    for (size_t i = 0; i < patcher->blobs.size / sizeof *blobs; i++)
        buffer_free(&blobs[i].kernel.bytes);
    buffer_free(&patcher->blobs);
    buffer_free(&patcher->object);
    body_free(&patcher->body);
    wrapper_free(&patcher->wrapper);
}

void cop_patcher_free(cop_patcher *patcher) {
    if (patcher)
        patcher_release(patcher);
    free(patcher);
}

static bool open_blob(const struct target_id *id, struct opened_blob *blob, cop_message *error) {
    const struct blob *const packed = blob_find(id->target);
    struct buffer unpacked = {0};
    struct code_object object;
    if (!blob_check_target(id->target, error))
        return false;
    if (!packed)
        return refuse(error,
                      "this build of cop leaves out %s\nbuild it with that target in COP_TARGETS",
                      id->target->name);
    if (!blob_unpack(packed, &unpacked, error) ||
        !code_object_open(&object, unpacked.data, unpacked.size, error)) {
        buffer_free(&unpacked);
        return false;
    }
    const struct kernel *const kernel = code_object_find_kernel(&object, NULL, error);
    const bool ok = kernel && blob_layout_read(&object, kernel, &blob->layout, error) &&
                    kernel_prepare(&object, kernel, id, NULL, &blob->kernel, error);
    if (ok) {
        blob->program = program_of_kernel(&object, kernel);
        blob->program.bytes = NULL; /* each patch has its own */
        blob->program.target = *id;
        memcpy(&blob->marks, object.bytes + code_object_section(&object, ".cop.marks").at,
               sizeof blob->marks);
    }
    code_object_close(&object);
    buffer_free(&unpacked);
    return ok;
}

static const struct opened_blob *find_blob(cop_patcher *patcher, const struct target_id *id,
                                           cop_message *error) {
    const struct opened_blob *const known = patcher->blobs.data;
    for (size_t i = 0; i < patcher->blobs.size / sizeof *known; i++)
        if (target_id_equal(&known[i].kernel.target, id))
            return &known[i];
    struct opened_blob *const blob = buffer_reserve(&patcher->blobs, sizeof *blob);
    if (!blob) {
        (void)out_of_memory(error);
        return NULL;
    }
    *blob = (struct opened_blob){0};
    if (!open_blob(id, blob, error)) {
        buffer_free(&blob->kernel.bytes);
        return NULL;
    }
    patcher->blobs.size += sizeof *blob;
    return blob;
}

bool patcher_check_body(cop_patcher *patcher, const cop_probe *probe, size_t capacity,
                        cop_message *error) {
    const struct isa isa = {probe->target.target, probe_wave(probe)};
    struct body *const body = &patcher->body;
    patcher->settings = probe->settings;
    settings_complete(isa.target, &patcher->settings);
    if (!body_assemble(body, isa, probe_body(probe), capacity, error) ||
        !body_check_reserved(body, error))
        return false;
    if (probe->settings.value[SETTING_LDS] == UNSET)
        patcher->settings.value[SETTING_LDS] = (int32_t)default_lds(body, probe_group_lanes(probe));
    lint_body(body, false, target_id_may_replay(&probe->target));
    lint_early_end(body);
    return true;
}

static uint32_t agprs_in(const struct register_list *list) {
    uint32_t count = 0;
    for (const struct register_range *it = list->ranges; it < list->ranges + list->count; it++)
        count = it->kind == COLUMN_AGPR ? MAX(count, (uint32_t)it->first + it->count) : count;
    return count;
}

static struct registers registers_for(const struct blob_section *section, const struct body *body,
                                      const cop_probe *probe) {
    struct registers registers = {MAX(section->vgprs, body->registers.vgprs), body->registers.agprs,
                                  MAX(section->sgprs, body->registers.sgprs),
                                  body->registers.named_barriers};
    registers.vgprs = MAX(registers.vgprs, probe->options[OPTION_VGPRS]);
    registers.agprs =
        MAX(registers.agprs, MAX(agprs_in(&probe->inputs), agprs_in(&probe->outputs)));
    if (body->unknown) {
        registers.vgprs = MAX(registers.vgprs, UNCHECKED_VGPRS);
        registers.sgprs = MAX(registers.sgprs, UNCHECKED_SGPRS);
    }
    return registers;
}

static void write_body(const struct body *body, uint32_t sled_words, uint8_t *sled) {
    const struct isa isa = body->assembler.isa;
    size_t at = body_word_count(body);
    if (at)
        memcpy(sled, body_words(body), at * sizeof(uint32_t));
    /* Nothing makes a store wait for an MFMA, so the wave first runs through some of the sled's
     * NOPs. */
    if (body->has_matrix_product && target_in(isa.target, WITH_AGPRS))
        at += MOST_MFMA_WAIT_STATES;
    if (branch_is_mishandled(isa.target, (int64_t)(sled_words - at - 1)))
        at++;
    if (at + 1 >= sled_words)
        return;
    const uint32_t branch = S_NOP_WORD | (uint32_t)opcode_find(isa.target, OP_S_BRANCH)->code << 16;
    store32(sled + at * sizeof(uint32_t), branch | (uint16_t)(sled_words - at - 1));
}

static void write_parameters(const struct blob_layout *layout, const struct program *program,
                             enum fill fill, uint32_t lds, uint8_t *code) {
    /* shift, mask, factor and base: see the fill loop in blobs/probe.S */
    static const uint32_t patterns[FILL_BYTES + 1][4] = {
        [FILL_INDEX8] = {0, 0xff, 0x01010101, 0x03020100},
        [FILL_INDEX16] = {1, 0xffff, 0x00010001, 0x00010000},
        [FILL_INDEX32] = {2, 0xffffffff, 1, 0},
    };
    uint32_t values[PARAMETER_COUNT] = {program->input_prefix, program->output_prefix,
                                        fill == FILL_NONE ? 0 : lds};
    memcpy(&values[PARAMETER_FILL_SHIFT], patterns[fill], sizeof patterns[fill]);
    for (size_t i = 0; i < layout->place_count; i++)
        store32(code + layout->section.places[i].at, values[layout->section.places[i].parameter]);
}

/* Makes what was appended since `start` the content of one of the blob's sections. */
static void end_section(struct buffer *object, struct section section, size_t start) {
    if (object->failed || object->size == start)
        return;
    uint8_t *const header = (uint8_t *)object->data + section.header_at;
    store64(header + offsetof(Elf64_Shdr, sh_offset), start);
    store64(header + offsetof(Elf64_Shdr, sh_size), object->size - start);
}

/* Copies the blob, and after it the sections .cop.registers and .cop.fill. */
static bool start_object(const struct opened_blob *blob, const cop_probe *probe, uint32_t lds,
                         struct buffer *object, cop_message *error) {
    const struct buffer *const fill = &probe->fill_bytes;
    if (fill->size > lds)
        return refuse(error,
                      "the fill has %zu bytes, more than the %u of LDS\nuse --lds %zu, or fewer "
                      "bytes",
                      fill->size, lds, fill->size);
    buffer_assign(object, blob->kernel.bytes.data, blob->kernel.bytes.size);
    if (probe_is_wide(probe)) {
        register_list_format(&probe->inputs, object);
        buffer_puts(object, "\n");
        register_list_format(&probe->outputs, object);
        buffer_puts(object, "\n");
        end_section(object, blob->layout.lists, blob->kernel.bytes.size);
    }
    const size_t fill_at = object->size;
    buffer_append(object, fill->data, fill->size);
    end_section(object, blob->layout.fill, fill_at);
    return !object->failed || out_of_memory(error);
}

bool writes_a_result(const cop_probe *probe, const struct body *body) {
    const struct register_range usual = {COLUMN_VGPR, FIRST_RESULT, RESULTS};
    const struct register_range *const ranges =
        probe->outputs.count ? probe->outputs.ranges : &usual;
    if (body->unknown || (probe->options[OPTION_DUMP] && body_word_count(body)))
        return true;
    for (size_t i = 0; i < MAX(probe->outputs.count, 1U); i++) {
        const struct operand registers = {(uint16_t)column_code(ranges[i]), ranges[i].count};
        for (size_t at = 0; at < body_statement_count(body); at++)
            if (!is_vector_column(ranges[i]) ||
                insn_writes(body->assembler.isa, &body_statements(body)[at].insn, registers))
                return true;
    }
    return false;
}

uint32_t shown_columns(const cop_probe *probe, const struct body *body) {
    const uint32_t asked = probe->options[OPTION_OUTS];
    const uint32_t stored = probe->outputs.count ? probe_outputs(probe).count : RESULTS;
    if (asked)
        return MIN(asked, stored);
    return body && !probe->outputs.count ? body->outs : stored;
}

static struct wrapper_plan plan_wrapper(const cop_patcher *patcher, const cop_probe *probe) {
    return (struct wrapper_plan){.isa = patcher->body.assembler.isa,
                                 .inputs = probe_inputs(probe),
                                 .outputs = probe_outputs(probe),
                                 .zeroed_end = FIRST_RESULT + RESULTS,
                                 .input_prefix = patcher->program.input_prefix,
                                 .output_prefix = patcher->program.output_prefix,
                                 .fills = probe->fill != FILL_NONE};
}

/* A lean kernel leaves out the loads and stores that neither the body nor the record can see.
 * Writing one is worth the time for many rows, and on the model also for a run of probes that can
 * all use the same one. */
static bool plan_lean_wrapper(cop_patcher *patcher, const cop_probe *probe, enum purpose purpose,
                              struct wrapper_plan *plan) {
    const struct body *const body = &patcher->body;
    const bool has_many_rows = cop_probe_row_count(probe) >= MANY_ROWS;
    if (purpose == FOR_ANY_RUNNER || (purpose == FOR_A_GPU && !has_many_rows) ||
        !body->is_contained || body_word_count(body) > MOST_LEAN_BODY_WORDS)
        return false;
    *plan = plan_wrapper(patcher, probe);
    plan->zeroed_end = MIN(plan->zeroed_end, body->registers.vgprs);
    if (!probe->outputs.count)
        plan->outputs.count = shown_columns(probe, body);
    if (!wrapper_plans_equal(plan, &patcher->last_lean_plan)) {
        patcher->last_lean_plan = *plan;
        patcher->like_probes = 0;
    }
    return ++patcher->like_probes >= MANY_LIKE_PROBES || has_many_rows;
}

static bool wrap(cop_patcher *patcher, const struct opened_blob *blob, const cop_probe *probe,
                 enum purpose purpose, struct blob_section *section, cop_message *error) {
    struct program *const program = &patcher->program;
    const struct body *const body = &patcher->body;
    struct wrapper_plan plan;
    if (!plan_lean_wrapper(patcher, probe, purpose, &plan)) {
        if (!probe_is_wide(probe))
            return true;
        plan = plan_wrapper(patcher, probe);
    }
    if (!wrapper_write(&patcher->wrapper, &plan, &blob->marks, section,
                       (uint8_t *)patcher->object.data + program->code_at, error))
        return false;
    section->version = FORMAT_OF_WIDE_PROBES;
    program->body_at = section->body_at;
    program_add_columns(program, &plan.inputs, &plan.outputs);
    return body_word_count(body) <= section->sled_words ||
           refuse(error,
                  "the body is too long: beside these inputs and outputs, the sled holds %u "
                  "words\nshorten the body, or name fewer registers",
                  section->sled_words);
}

static bool write_object(cop_patcher *patcher, const struct opened_blob *blob,
                         const cop_probe *probe, enum purpose purpose, cop_message *error) {
    const uint32_t lds = (uint32_t)patcher->settings.value[SETTING_LDS];
    uint8_t *const bytes = patcher->object.data;
    struct program *const program = &patcher->program;
    struct blob_section section = blob->layout.section;
    section.facts = (struct patch_facts){(uint32_t)body_word_count(&patcher->body),
                                         probe->options[OPTION_OUTS],
                                         probe->options[OPTION_GROUP],
                                         probe->options[OPTION_VGPRS],
                                         probe->fill,
                                         probe->options[OPTION_DUMP]};
    *program = blob->program;
    program->bytes = bytes;
    program->size = patcher->object.size;
    program_add_facts(program, &section, lds);
    write_parameters(&blob->layout, program, probe->fill, lds, bytes + program->code_at);
    if (!wrap(patcher, blob, probe, purpose, &section, error))
        return false;
    write_body(&patcher->body, section.sled_words, bytes + program->code_at + section.body_at);
    memcpy(bytes + blob->layout.section_at, &section, offsetof(struct blob_section, places));
    const struct registers registers = registers_for(&section, &patcher->body, probe);
    kernel_apply(&blob->kernel,
                 &(struct kernel_changes){patcher->settings, &registers, MAX_GROUP_LANES}, bytes);
    const struct descriptor descriptor = program_descriptor(program);
    program->max_group = descriptor_max_group(program->target.target, &descriptor);
    return true;
}

bool patcher_conclude(cop_patcher *patcher, const struct program *program, const cop_probe *probe,
                      cop_message *error) {
    struct grid grid;
    if (!grid_plan(&grid, program, probe, error))
        return false;
    lint_private_addresses(&patcher->body, grid.group_rows,
                           (uint32_t)patcher->settings.value[SETTING_LDS]);
    return messages_conclude(patcher_warnings(patcher), probe->options[OPTION_STRICT], error);
}

bool patcher_patch_for(cop_patcher *patcher, const cop_probe *probe, enum purpose purpose,
                       cop_message *error) {
    buffer_clear(&patcher_warnings(patcher)->items);
    patcher->program = (struct program){0};
    if (!probe_check(probe, error))
        return false;
    const struct opened_blob *const blob = find_blob(patcher, &probe->target, error);
    if (!blob)
        return false;
    if (!patcher_check_body(patcher, probe, blob->layout.section.sled_words, error))
        return false;
    return start_object(blob, probe, (uint32_t)patcher->settings.value[SETTING_LDS],
                        &patcher->object, error) &&
           write_object(patcher, blob, probe, purpose, error) &&
           patcher_conclude(patcher, &patcher->program, probe, error);
}

bool patcher_make_edge_rows(cop_patcher *patcher, cop_probe *probe, cop_message *error) {
    if (!probe->options[OPTION_EDGE_ROWS])
        return true;
    if (!patcher_patch(patcher, probe, error)) /* a fault in the body is told as such */
        return false;
    if (probe->rows.size)
        return refuse(error, "rows are given, but edge-rows would replace them\nuse one of them");
    const struct column_types types = probe_column_types(probe);
    if (types.lacked_memory)
        return out_of_memory(error);
    if (!add_edge_rows(probe, types.inputs, USUAL_EDGE_ROWS, error))
        return false;
    probe->options[OPTION_EDGE_ROWS] = 0;
    return true;
}

cop_status cop_patch(cop_patcher *patcher, const cop_probe *probe, const void **object,
                     size_t *size, cop_message *error) {
    const bool ok = patcher_patch(patcher, probe, error);
    *object = ok ? patcher->object.data : NULL;
    *size = ok ? patcher->object.size : 0;
    return status_of(ok, error);
}

const cop_message *cop_patcher_warning(const cop_patcher *patcher, size_t index) {
    return messages_at(&patcher->body.assembler.warnings, index);
}

void cop_patcher_prefixes(const cop_patcher *patcher, size_t *input, size_t *output) {
    *input = patcher->program.input_prefix;
    *output = patcher->program.output_prefix;
}
