#include "base/json_writer.h"
#include "cli/output/inspect_output.h"
#include "inspect/descriptor_fields.h"
#include "object/metadata.h"

/* Leaves out the key `without`, and any that is not a string. */
static void put_map(struct buffer *out, const char *map_key, const msgpack_object_map *map,
                    const char *without) {
    json_open_object(out, map_key);
    for (uint32_t i = 0; i < map->size; i++) {
        const msgpack_object *const key = &map->ptr[i].key;
        const struct text name = {key->via.str.ptr, key->via.str.size};
        if (key->type != MSGPACK_OBJECT_STR || (without && text_is(name, without)))
            continue;
        json_add_key(out, name);
        json_add_msgpack(out, NULL, &map->ptr[i].val);
    }
    json_close_object(out);
}

/* msgpack-c limits the depth. */
void json_add_msgpack(struct buffer *out, const char *key, const msgpack_object *value) {
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_BOOLEAN: json_add_bool(out, key, value->via.boolean); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: json_add_unsigned(out, key, value->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: json_add_signed(out, key, value->via.i64); break;
    case MSGPACK_OBJECT_STR:
        json_add_text(out, key, (struct text){value->via.str.ptr, value->via.str.size});
        break;
    case MSGPACK_OBJECT_MAP: put_map(out, key, &value->via.map, NULL); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: json_add_real(out, key, value->via.f64); break;
    case MSGPACK_OBJECT_ARRAY:
        json_open_array(out, key);
        for (uint32_t i = 0; i < value->via.array.size; i++)
            json_add_msgpack(out, NULL, &value->via.array.ptr[i]);
        json_close_array(out);
        break;
    default: json_add_null(out, key);
    }
}

static void put_findings(struct buffer *out, struct finding_range range, bool faults) {
    json_open_array(out, faults ? "faults" : "notes");
    for (size_t i = range.first; i < range.end; i++) {
        const struct finding *const finding = findings_at(range.findings, i);
        if (finding->is_fault != faults)
            continue;
        json_open_object(out, NULL);
        json_add_string(out, "kind", finding->kind);
        json_add_string(out, "message", finding_text(range.findings, finding));
        json_add_string(out, "remedy", finding_remedy(range.findings, finding));
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_descriptor(struct buffer *out, const struct code_object *object,
                           const struct kernel *kernel) {
    struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS];
    if (!kernel->descriptor_at) {
        json_add_null(out, "descriptor");
        return;
    }
    json_open_object(out, "descriptor");
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    const size_t count = descriptor_fields(object->target.target, &descriptor, fields);
    json_add_unsigned(out, "address", kernel->descriptor_address);
    for (size_t i = 0; i < count; i++)
        json_add_unsigned(out, fields[i].name, fields[i].value);
    json_close_object(out);
}

static void put_sleds(struct listing *listing, const struct code_object *object,
                      const struct kernel *kernel) {
    struct buffer *const out = &listing->out;
    out->failed |= !sleds_find(object, kernel, &listing->sleds);
    const struct sled *const sleds = listing->sleds.data;
    json_open_array(out, "sleds");
    for (size_t i = 0; i < listing->sleds.size / sizeof *sleds; i++) {
        json_open_object(out, NULL);
        json_add_unsigned(out, "index", i);
        if (sleds[i].name.length)
            json_add_text(out, "name", sleds[i].name);
        json_add_unsigned(out, "offset", 4 * sleds[i].at);
        json_add_unsigned(out, "words", sleds[i].words);
        json_add_unsigned(out, "used", sleds[i].used);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_instructions(struct buffer *out, const struct code *code) {
    struct ds_insn insn = {0};
    json_open_array(out, "instructions");
    while (code_next_ds(code, &insn)) {
        json_open_object(out, NULL);
        json_add_unsigned(out, "offset", 4 * insn.at);
        json_open_array(out, "words");
        for (unsigned i = 0; i < insn.length; i++)
            json_add_unsigned(out, NULL, insn.words[i]);
        json_close_array(out);
        json_add_string(out, "text", insn.text);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_kernel(struct listing *listing, const struct code_object *object,
                       const struct kernel *kernel, struct finding_range findings) {
    const struct code code = code_of_kernel(object, kernel);
    struct buffer *const out = &listing->out;
    json_open_object(out, NULL);
    json_add_text(out, "name", kernel->name);
    if (!listing->brief) {
        json_add_text(out, "symbol", kernel->symbol);
        json_add_unsigned(out, "entry", kernel->code_address);
        json_add_unsigned(out, "size", kernel->code_size);
        put_descriptor(out, object, kernel);
        json_add_msgpack(out, "metadata", kernel->metadata);
        put_sleds(listing, object, kernel);
    }
    if (listing->disassemble)
        put_instructions(out, &code);
    put_findings(out, findings, true);
    put_findings(out, findings, false);
    json_close_object(out);
}

static void put_object(struct listing *listing, const cop_object *object) {
    const struct code_object *const code = &object->code;
    const struct note *const note = code->notes.data;
    struct buffer *const out = &listing->out;
    struct finding_range findings = {&object->findings};
    json_add_string(out, "target", cop_object_target(object));
    json_add_string(out, "processor", code->target.target->name);
    json_add_string(out, "sramecc", feature_state_name(code->target.sramecc));
    json_add_string(out, "xnack", feature_state_name(code->target.xnack));
    json_add_unsigned(out, "version", cop_object_version(object));
    if (code->target.target->generic)
        json_add_unsigned(out, "generic_version", code_object_generic_version(code));
    if (note)
        put_map(out, "metadata", &note->root.via.map, "amdhsa.kernels");
    else
        json_add_null(out, "metadata");
    finding_range_next(&findings, COP_NONE);
    put_findings(out, findings, true);
    put_findings(out, findings, false);
    json_open_array(out, "kernels");
    for (size_t i = 0; i < code_object_kernel_count(code); i++) {
        finding_range_next(&findings, i);
        if (listing_shows(listing, object, i))
            put_kernel(listing, code, code_object_kernel(code, i), findings);
    }
    json_close_array(out);
}

static void put_member(struct listing *listing, const struct listed_member *listed) {
    const struct member *const member = container_member(listing->container, listed->index);
    const struct bundle_place *const bundle =
        container_bundle_of(listing->container, listed->index);
    struct buffer *const out = &listing->out;
    buffer_puts(out, listing->members ? ",{" : "{"); /* the earlier ones have left the buffer */
    json_add_unsigned(out, "index", listed->index);
    json_add_string(out, "id", container_id(listing->container, listed->index));
    json_add_unsigned(out, "size", member->size);
    if (bundle)
        json_add_unsigned(out, "bundle", member->bundle);
    if (bundle && bundle->form.version)
        json_add_string(out, "compression", method_names[bundle->form.method]);
    if (listed->object)
        put_object(listing, listed->object);
    else if (listed->problem)
        json_add_string(out, "error", listed->problem->text);
    else
        json_add_string(out, "skipped", listed->description);
    json_close_object(out);
}

static void begin(struct listing *listing) {
    const enum file_kind kind = listing->container->kind;
    json_open_object(&listing->out, NULL);
    json_add_string(&listing->out, "file", listing->path);
    json_add_string(&listing->out, "kind",
                    kind == FILE_AMDGPU ? "code-object"
                    : kind == FILE_HOST ? "host"
                                        : "bundle");
    json_open_array(&listing->out, "members");
}

static void end(struct listing *listing, const struct findings *of_file) {
    json_close_array(&listing->out);
    put_findings(&listing->out, (struct finding_range){of_file, 0, findings_count(of_file)}, true);
    json_add_unsigned(&listing->out, "kernel_count", listing->kernels);
    json_add_unsigned(&listing->out, "fault_count", listing->faults);
    buffer_puts(&listing->out, "}\n");
}

const struct listing_format inspect_json = {begin, put_member, end};
