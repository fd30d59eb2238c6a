#include "backend/gpu/module.h"

#include "backend/gpu/link.h"
#include "object/metadata.h"

#include <stdio.h>

static void add_name(struct buffer *names, struct text name) {
    buffer_append(names, name.start, name.length);
    buffer_append(names, "", 1);
}

static bool take_whole(struct module *module, const struct program *program, cop_message *error) {
    const uint32_t lds = program_descriptor(program).lds;
    struct code_object object;
    if (!code_object_open(&object, program->bytes, program->size, error))
        return false;
    for (size_t i = 0; i < code_object_kernel_count(&object) && !module->names.size; i++) {
        const struct kernel *const kernel = code_object_kernel(&object, i);
        if (kernel->descriptor_at != program->descriptor_at)
            continue;
        module->more_lds[0] = lds - (uint32_t)MIN(kernel->meta[META_LDS].value, lds);
        add_name(&module->names, kernel->name);
        add_name(&module->names, kernel->symbol);
    }
    code_object_close(&object);
    return buffer_assign(&module->image, program->bytes, program->size) || out_of_memory(error);
}

static void pack_string(msgpack_packer *packer, const char *string) {
    msgpack_pack_str_with_body(packer, string, strlen(string));
}

static void pack_entry(msgpack_packer *packer, const msgpack_object *entry,
                       const struct linked_kernel *kernel) {
    msgpack_pack_map(packer, entry->via.map.size);
    for (uint32_t i = 0; i < entry->via.map.size; i++) {
        const msgpack_object_kv *const pair = &entry->via.map.ptr[i];
        msgpack_pack_object(packer, pair->key);
        if (&pair->val == metadata_get(entry, ".name"))
            pack_string(packer, kernel->name);
        else if (&pair->val == metadata_get(entry, ".symbol"))
            pack_string(packer, kernel->symbol);
        else
            msgpack_pack_object(packer, pair->val);
    }
}

/* All of the metadata up to the first kernel's entry. */
static void pack_heading(msgpack_packer *packer, const msgpack_object *root, size_t count) {
    static const char key[] = "amdhsa.kernels";
    msgpack_pack_map(packer, root->via.map.size);
    for (uint32_t i = 0; i < root->via.map.size; i++) {
        const msgpack_object_kv *const pair = &root->via.map.ptr[i];
        if (&pair->val != metadata_get(root, key)) {
            msgpack_pack_object(packer, pair->key);
            msgpack_pack_object(packer, pair->val);
        }
    }
    pack_string(packer, key);
    msgpack_pack_array(packer, count);
}

static bool join(struct module *module, struct job *const *jobs, size_t count,
                 struct buffer *metadata, cop_message *error) {
    struct linked_kernel kernels[BATCH_JOBS];
    msgpack_packer packer = metadata_packer(metadata);
    for (size_t i = 0; i < count; i++) {
        const struct program *const program = &jobs[i]->program;
        struct linked_kernel *const kernel = &kernels[i];
        struct code_object object;
        if (!code_object_open(&object, program->bytes, program->size, error))
            return false;
        const struct section text = code_object_section(&object, ".text");
        *kernel = (struct linked_kernel){.descriptor = program_descriptor(program),
                                         .code = program->bytes + program->code_at,
                                         .code_size = program->code_size,
                                         .padded_size = text.at + text.size - program->code_at};
        snprintf(kernel->name, sizeof kernel->name, "probe%u", (uint16_t)i);
        snprintf(kernel->symbol, sizeof kernel->symbol, "probe%u.kd", (uint16_t)i);
        if (i == 0)
            pack_heading(&packer, &((const struct note *)object.notes.data)->root, count);
        pack_entry(&packer, code_object_kernel(&object, 0)->metadata, kernel);
        add_name(&module->names, text_of(kernel->name));
        add_name(&module->names, text_of(kernel->symbol));
        code_object_close(&object);
    }
    return (!metadata->failed &&
            link_kernels(jobs[0]->program.bytes, kernels, count, metadata, &module->image)) ||
           out_of_memory(error);
}

bool module_build(struct module *module, struct job *const *jobs, size_t count,
                  cop_message *error) {
    struct buffer metadata = {0};
    buffer_clear(&module->names);
    memset(module->more_lds, 0, sizeof module->more_lds);
    const bool ok = count == 1 ? take_whole(module, &jobs[0]->program, error)
                               : join(module, jobs, count, &metadata, error);
    buffer_free(&metadata);
    return ok && (!module->names.failed || out_of_memory(error));
}

void module_release(struct module *module) {
    buffer_free(&module->image);
    buffer_free(&module->names);
}
