#include "base/json_text.h"
#include "cli/output/inspect_output.h"
#include "inspect/descriptor_fields.h"
#include "object/metadata.h"

#include <inttypes.h>
#include <math.h>

/* Starts an item, or with a key a member, after a comma unless it is the first. */
static void put_key(struct buffer *out, const char *key) {
    char *at = buffer_reserve(out, 64);
    if (!at)
        return;
    if (out->size && at[-1] != '{' && at[-1] != '[')
        *at++ = ',';
    buffer_commit(out, key ? put_string(put_string(put_string(at, "\""), key), "\":") : at);
}

static void put_raw(struct buffer *out, const char *key, const char *json) {
    put_key(out, key);
    buffer_puts(out, json);
}

static void put_text(struct buffer *out, const char *key, struct text text) {
    put_key(out, key);
    json_put_text(out, text);
}

static void put_unsigned(struct buffer *out, uint64_t value) {
    char digits[16];
    if (value > UINT32_MAX)
        buffer_printf(out, "%" PRIu64, value);
    else
        buffer_append(out, digits, (size_t)(put_decimal(digits, (uint32_t)value) - digits));
}

static void put_number(struct buffer *out, const char *key, uint64_t value) {
    put_key(out, key);
    put_unsigned(out, value);
}

/* Leaves out the key `without`, and any that is not a string. */
static void put_map(struct buffer *out, const msgpack_object_map *map, const char *without) {
    buffer_puts(out, "{");
    for (uint32_t i = 0; i < map->size; i++) {
        const msgpack_object *const key = &map->ptr[i].key;
        const struct text name = {key->via.str.ptr, key->via.str.size};
        if (key->type != MSGPACK_OBJECT_STR || (without && text_is(name, without)))
            continue;
        put_text(out, NULL, name);
        buffer_puts(out, ":");
        json_put_msgpack(out, &map->ptr[i].val);
    }
    buffer_puts(out, "}");
}

/* msgpack-c limits the depth. */
void json_put_msgpack(struct buffer *out, const msgpack_object *value) {
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_BOOLEAN: buffer_puts(out, value->via.boolean ? "true" : "false"); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: put_unsigned(out, value->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: buffer_printf(out, "%" PRId64, value->via.i64); break;
    case MSGPACK_OBJECT_STR:
        json_put_text(out, (struct text){value->via.str.ptr, value->via.str.size});
        break;
    case MSGPACK_OBJECT_MAP: put_map(out, &value->via.map, NULL); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        if (isfinite(value->via.f64))
            buffer_printf(out, "%.17g", value->via.f64);
        else
            buffer_puts(out, "null");
        break;
    case MSGPACK_OBJECT_ARRAY:
        buffer_puts(out, "[");
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            put_key(out, NULL);
            json_put_msgpack(out, &value->via.array.ptr[i]);
        }
        buffer_puts(out, "]");
        break;
    default: buffer_puts(out, "null");
    }
}

static void put_findings(struct buffer *out, struct finding_range range, bool faults) {
    put_raw(out, faults ? "faults" : "notes", "[");
    for (size_t i = range.first; i < range.end; i++) {
        const struct finding *const finding = findings_at(range.findings, i);
        if (finding->is_fault != faults)
            continue;
        put_raw(out, NULL, "{");
        put_text(out, "kind", text_of(finding->kind));
        put_text(out, "message", text_of(finding_text(range.findings, finding)));
        put_text(out, "remedy", text_of(finding_remedy(range.findings, finding)));
        buffer_puts(out, "}");
    }
    buffer_puts(out, "]");
}

static void put_descriptor(struct buffer *out, const struct code_object *object,
                           const struct kernel *kernel) {
    struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS];
    put_raw(out, "descriptor", kernel->descriptor_at ? "{" : "null");
    if (!kernel->descriptor_at)
        return;
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    const size_t count = descriptor_fields(object->target.target, &descriptor, fields);
    put_number(out, "address", kernel->descriptor_address);
    for (size_t i = 0; i < count; i++)
        put_number(out, fields[i].name, fields[i].value);
    buffer_puts(out, "}");
}

static void put_sleds(struct listing *listing, const struct code_object *object,
                      const struct kernel *kernel) {
    struct buffer *const out = &listing->out;
    out->failed |= !sleds_find(object, kernel, &listing->sleds);
    const struct sled *const sleds = listing->sleds.data;
    put_raw(out, "sleds", "[");
    for (size_t i = 0; i < listing->sleds.size / sizeof *sleds; i++) {
        put_raw(out, NULL, "{");
        put_number(out, "index", i);
        if (sleds[i].name.length)
            put_text(out, "name", sleds[i].name);
        put_number(out, "offset", 4 * sleds[i].at);
        put_number(out, "words", sleds[i].words);
        put_number(out, "used", sleds[i].used);
        buffer_puts(out, "}");
    }
    buffer_puts(out, "]");
}

static void put_instructions(struct buffer *out, const struct code *code) {
    struct ds_insn insn = {0};
    put_raw(out, "instructions", "[");
    while (code_next_ds(code, &insn)) {
        put_raw(out, NULL, "{");
        put_number(out, "offset", 4 * insn.at);
        put_raw(out, "words", "[");
        for (unsigned i = 0; i < insn.length; i++)
            put_number(out, NULL, insn.words[i]);
        buffer_puts(out, "]");
        put_text(out, "text", text_of(insn.text));
        buffer_puts(out, "}");
    }
    buffer_puts(out, "]");
}

static void put_kernel(struct listing *listing, const struct code_object *object,
                       const struct kernel *kernel, struct finding_range findings) {
    const struct code code = code_of_kernel(object, kernel);
    struct buffer *const out = &listing->out;
    put_raw(out, NULL, "{");
    put_text(out, "name", kernel->name);
    if (!listing->brief) {
        put_text(out, "symbol", kernel->symbol);
        put_number(out, "entry", kernel->code_address);
        put_number(out, "size", kernel->code_size);
        put_descriptor(out, object, kernel);
        put_key(out, "metadata");
        json_put_msgpack(out, kernel->metadata);
        put_sleds(listing, object, kernel);
    }
    if (listing->disassemble)
        put_instructions(out, &code);
    put_findings(out, findings, true);
    put_findings(out, findings, false);
    buffer_puts(out, "}");
}

static void put_object(struct listing *listing, const cop_object *object) {
    const struct code_object *const code = &object->code;
    const struct note *const note = code->notes.data;
    struct buffer *const out = &listing->out;
    struct finding_range findings = {&object->findings};
    put_text(out, "target", text_of(cop_object_target(object)));
    put_text(out, "processor", text_of(code->target.target->name));
    put_text(out, "sramecc", text_of(feature_state_name(code->target.sramecc)));
    put_text(out, "xnack", text_of(feature_state_name(code->target.xnack)));
    put_number(out, "version", cop_object_version(object));
    if (code->target.target->generic)
        put_number(out, "generic_version", code_object_generic_version(code));
    put_raw(out, "metadata", note ? "" : "null");
    if (note)
        put_map(out, &note->root.via.map, "amdhsa.kernels");
    finding_range_next(&findings, COP_NONE);
    put_findings(out, findings, true);
    put_findings(out, findings, false);
    put_raw(out, "kernels", "[");
    for (size_t i = 0; i < code_object_kernel_count(code); i++) {
        finding_range_next(&findings, i);
        if (listing_shows(listing, object, i))
            put_kernel(listing, code, code_object_kernel(code, i), findings);
    }
    buffer_puts(out, "]");
}

static void put_member(struct listing *listing, const struct listed_member *listed) {
    const struct member *const member = container_member(listing->container, listed->index);
    const struct bundle_place *const bundle =
        container_bundle_of(listing->container, listed->index);
    struct buffer *const out = &listing->out;
    buffer_puts(out, listing->members ? ",{" : "{");
    put_number(out, "index", listed->index);
    put_text(out, "id", text_of(container_id(listing->container, listed->index)));
    put_number(out, "size", member->size);
    if (bundle)
        put_number(out, "bundle", member->bundle);
    if (bundle && bundle->form.version)
        put_text(out, "compression", text_of(method_names[bundle->form.method]));
    if (listed->object)
        put_object(listing, listed->object);
    else if (listed->problem)
        put_text(out, "error", text_of(listed->problem->text));
    else
        put_text(out, "skipped", text_of(listed->description));
    buffer_puts(out, "}");
}

static void begin(struct listing *listing) {
    const enum file_kind kind = listing->container->kind;
    buffer_puts(&listing->out, "{");
    put_text(&listing->out, "file", text_of(listing->path));
    put_text(&listing->out, "kind",
             text_of(kind == FILE_AMDGPU ? "code-object"
                     : kind == FILE_HOST ? "host"
                                         : "bundle"));
    put_raw(&listing->out, "members", "[");
}

static void end(struct listing *listing, const struct findings *of_file) {
    buffer_puts(&listing->out, "]");
    put_findings(&listing->out, (struct finding_range){of_file, 0, findings_count(of_file)}, true);
    put_number(&listing->out, "kernel_count", listing->kernels);
    put_number(&listing->out, "fault_count", listing->faults);
    buffer_puts(&listing->out, "}\n");
}

const struct listing_format inspect_json = {begin, put_member, end};
