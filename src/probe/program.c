#include "probe/program.h"

#include "isa/insn.h"
#include "object/metadata.h"

struct program program_of_kernel(const struct code_object *object, const struct kernel *kernel) {
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    const struct meta_field stated = kernel->meta[META_MAX_GROUP];
    const uint32_t fitting = descriptor_max_group(object->target.target, &descriptor);
    return (struct program){
        .bytes = object->bytes,
        .size = object->size,
        .target = object->target,
        .version = object->version,
        .has_symtab = object->has_symtab,
        .has_metadata = kernel->metadata != NULL,
        .descriptor_at = kernel->descriptor_at,
        .code_at = kernel->code_at,
        .code_size = kernel->code_size,
        .kernarg_size =
            MAX(descriptor.kernarg_size, (uint32_t)kernel->meta[META_KERNARG_SIZE].value),
        .max_group = stated.value ? (uint32_t)MIN(stated.value, fitting) : fitting,
        .input_row = ROW_BYTES,
        .output_row = RESULT_BYTES,
        .defined_vectors = {DEFINED_VGPRS},
    };
}

void program_add_facts(struct program *program, const struct blob_section *section, uint32_t lds) {
    const uint32_t prefix = round_up(lds, 128); /* the kernel moves that much at a time */
    program->is_cop_probe = true;
    program->body_at = section->body_at;
    program->body_words = section->facts.body_words;
    program->input_prefix = section->facts.fill == FILL_BYTES ? prefix : 0;
    program->output_prefix = section->facts.dump ? prefix : 0;
}

static void define_vectors(struct program *program, const struct columns *columns) {
    for (unsigned i = 0; i < columns->count; i++) {
        const unsigned index = 256U * columns->items[i].kind + columns->items[i].first;
        if (is_vector_column(columns->items[i]))
            program->defined_vectors[index / 64] |= UINT64_C(1) << index % 64;
    }
}

void program_add_columns(struct program *program, const struct columns *inputs,
                         const struct columns *outputs) {
    program->input_row = sizeof(uint32_t) * inputs->count;
    program->output_row = sizeof(uint32_t) * outputs->count;
    program->defined_vectors[0] &= ~(low_bits(ROW_VALUES) << FIRST_INPUT);
    define_vectors(program, inputs);
    define_vectors(program, outputs);
}

static bool recover_registers(const struct blob_layout *layout, struct program *program,
                              cop_probe *probe, cop_message *error) {
    struct text rest = {(const char *)program->bytes + layout->lists.at, layout->lists.size};
    struct register_list lists[2] = {0};
    struct text line;
    if (layout->section.version < FORMAT_OF_WIDE_PROBES)
        rest.length = 0;
    for (size_t i = 0; i < COUNT_OF(lists) && text_next_line(&rest, &line); i++)
        if ((line.length && !register_list_parse(&lists[i], line, i == 0, error)) ||
            !register_list_check(&lists[i], program->target.target, probe_wave(probe), error))
            return refuse(error,
                          "the object's .cop.registers section is damaged\npatch the probe again");
    probe->outputs = lists[1];
    if (!probe_set_inputs(probe, &lists[0], error))
        return false;
    const struct columns inputs = probe_inputs(probe);
    const struct columns outputs = probe_outputs(probe);
    program_add_columns(program, &inputs, &outputs);
    return true;
}

static bool disassemble(const struct program *program, struct isa isa, uint32_t count,
                        struct buffer *text) {
    const uint8_t *const code = program->bytes + program->code_at + program->body_at;
    buffer_clear(text);
    for (unsigned at = 0, taken; at < count; at += taken) {
        uint32_t words[8];
        const size_t left = MIN(count - at, COUNT_OF(words));
        char line[INSN_TEXT_SIZE];
        memcpy(words, code + sizeof(uint32_t) * at, sizeof(uint32_t) * left);
        buffer_puts(text, at ? "\n" : "");
        buffer_append(text, line, (size_t)(words_print(line, isa, words, left, &taken) - line));
    }
    return !text->failed;
}

static bool recover_probe(const struct blob_layout *layout, struct program *program,
                          cop_probe *probe, cop_message *error) {
    const struct patch_facts *const facts = &layout->section.facts;
    const uint32_t lds = (uint32_t)probe->settings.value[SETTING_LDS];
    uint32_t *const options = probe->options;
    program_add_facts(program, &layout->section, lds);
    options[OPTION_DUMP] = facts->dump;
    options[OPTION_VGPRS] = facts->vgprs;
    options[OPTION_OUTS] = options[OPTION_OUTS] ? options[OPTION_OUTS] : facts->outs;
    options[OPTION_GROUP] = options[OPTION_GROUP] ? options[OPTION_GROUP] : facts->group;
    probe->fill = (enum fill)facts->fill;
    if (probe->fill == FILL_BYTES &&
        cop_probe_set_fill(probe, program->bytes + layout->fill.at, MIN(layout->fill.size, lds),
                           error) != COP_OK)
        return false;
    return disassemble(program, (struct isa){program->target.target, probe_wave(probe)},
                       facts->body_words, &probe->body) ||
           out_of_memory(error);
}

static unsigned count_own_arguments(const struct kernel *kernel) {
    const msgpack_object *const list = metadata_get(kernel->metadata, ".args");
    unsigned count = 0;
    for (uint32_t i = 0; i < metadata_length(list); i++)
        count +=
            !text_starts_with(metadata_string(&list->via.array.ptr[i], ".value_kind"), "hidden_");
    return count;
}

bool program_from_object(const struct code_object *object, const struct kernel *kernel,
                         struct program *program, cop_probe *probe, cop_message *error) {
    struct blob_layout layout;
    if (object->header.e_type != ET_DYN)
        return refuse(error,
                      "the file is %s, and no runtime can load it\nlink it first: ld.lld "
                      "-shared FILE -o probe.co",
                      object->header.e_type == ET_REL ? "relocatable" : "not a shared object");
    *program = program_of_kernel(object, kernel);
    program->argument_count = count_own_arguments(kernel);
    const struct descriptor descriptor = program_descriptor(program);
    probe->target = object->target;
    probe->settings = descriptor_settings(object->target.target, &descriptor);
    probe->fill = FILL_NONE;
    probe->options[OPTION_DUMP] = probe->options[OPTION_VGPRS] = 0;
    buffer_clear(&probe->body);
    buffer_clear(&probe->fill_bytes);
    if (!settings_check(object->target.target, &probe->settings, error) ||
        !blob_layout_read(object, kernel, &layout, error) ||
        !recover_registers(&layout, program, probe, error))
        return false;
    return !layout.section_at || recover_probe(&layout, program, probe, error);
}

bool program_check_object(const void *bytes, size_t size, const char *kernel, cop_probe *probe,
                          cop_message *error) {
    struct code_object object;
    struct program program;
    cop_probe own;
    if (!code_object_open(&object, bytes, size, error))
        return false;
    probe_init(&own);
    const struct kernel *const found = code_object_find_kernel(&object, kernel, error);
    const bool ok = found && program_from_object(&object, found, &program, &own, error) &&
                    probe_set_inputs(probe, &own.inputs, error);
    probe->outputs = own.outputs;
    probe_release(&own);
    code_object_close(&object);
    return ok;
}
