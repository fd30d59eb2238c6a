#include "base/utf8.h"
#include "cli/output/inspect_output.h"
#include "cli/output/report.h"
#include "inspect/descriptor_fields.h"
#include "object/metadata.h"

#include <inttypes.h>

enum { LABEL_WIDTH = 13 };

static void put_label(struct buffer *out, const char *label) {
    char *const to = buffer_extend(out, LABEL_WIDTH);
    if (to)
        put_string((char *)memset(to, ' ', LABEL_WIDTH) + 2, label);
}

/* A labelled list, with commas, that wraps. It appears with its first item. */
struct row {
    struct listing *listing;
    const char *label;
    size_t column; /* 0 before that */
};

/* Moves the listing's `item` into the row. */
static void row_add(struct row *row) {
    struct buffer *const out = &row->listing->out;
    struct buffer *const item = &row->listing->item;
    if (row->column && row->column + item->size + 3 <= row->listing->width) {
        buffer_append(out, ", ", 2);
        row->column += 2;
    } else {
        buffer_puts(out, row->column ? ",\n" : "");
        put_label(out, row->column ? "" : row->label);
        row->column = LABEL_WIDTH;
    }
    put_printable(out, (struct text){item->data, item->size});
    row->column += item->size;
    out->failed |= item->failed;
    buffer_clear(item);
}

static void row_end(const struct row *row) {
    buffer_puts(&row->listing->out, row->column ? "\n" : "");
}

static void put_field(struct buffer *item, const struct descriptor_field *field) {
    char *at = buffer_reserve(item, 64);
    if (!at)
        return;
    at = put_string(at, field->name);
    if (field->group == GROUP_WORDS)
        at = put_hex8(put_string(at, " 0x"), field->value);
    else if (field->group != GROUP_ENABLES)
        at = put_decimal(put_string(at, " "), field->value);
    if (field->meaning)
        at = put_string(put_string(put_string(at, " ("), field->meaning), ")");
    buffer_commit(item, at);
}

static void put_descriptor(struct listing *listing, const struct code_object *object,
                           const struct kernel *kernel) {
    static const char *const labels[GROUP_COUNT] = {"descriptor", "registers", "modes",
                                                    "setup",      "enables",   "words"};
    const struct descriptor descriptor = descriptor_load(object->bytes + kernel->descriptor_at);
    struct descriptor_field fields[MOST_DESCRIPTOR_FIELDS];
    const size_t count = descriptor_fields(object->target.target, &descriptor, fields);
    for (size_t i = 0; i < count;) {
        const enum field_group group = fields[i].group;
        struct row row = {listing, labels[group]};
        for (; i < count && fields[i].group == group; i++) {
            if (fields[i].value || (group != GROUP_SETUP && group != GROUP_ENABLES)) {
                put_field(&listing->item, &fields[i]);
                row_add(&row);
            }
        }
        row_end(&row);
    }
}

static void put_value(struct buffer *item, const msgpack_object *value) {
    struct buffer json = {0};
    if (value->type == MSGPACK_OBJECT_STR) {
        buffer_append(item, value->via.str.ptr, value->via.str.size);
        return;
    }
    json_add_msgpack(&json, NULL, value);
    buffer_puts(item, buffer_text(&json));
    item->failed |= json.failed;
    buffer_free(&json);
}

/* Adds a map's pairs, but for the keys in a NULL-terminated list. */
static void row_add_pairs(struct row *row, const msgpack_object *map, const char *const *without) {
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *const pair = &map->via.map.ptr[i];
        const struct text key = {pair->key.via.str.ptr, pair->key.via.str.size};
        bool is_shown = pair->key.type == MSGPACK_OBJECT_STR;
        for (const char *const *name = without; is_shown && *name; name++)
            is_shown = !text_is(key, *name);
        if (!is_shown)
            continue;
        buffer_append(&row->listing->item, key.start, key.length);
        buffer_append(&row->listing->item, " ", 1);
        put_value(&row->listing->item, &pair->val);
        row_add(row);
    }
}

static void put_metadata(struct listing *listing, const msgpack_object *entry) {
    const msgpack_object *const list = metadata_get(entry, ".args");
    struct row row = {listing, "metadata"};
    row_add_pairs(&row, entry, (const char *const[]){".args", ".name", ".symbol", NULL});
    row_end(&row);
    for (uint32_t i = 0; i < metadata_length(list); i++) {
        const msgpack_object *const argument = &list->via.array.ptr[i];
        const struct text kind = metadata_string(argument, ".value_kind");
        char label[32];
        char place[64];
        *put_decimal(put_string(label, "arg "), MIN(i, 999999)) = '\0';
        row = (struct row){listing, label};
        char *end =
            put_decimal(put_string(place, " of "), (uint32_t)metadata_number(argument, ".size"));
        end = put_decimal(put_string(end, " bytes at "),
                          (uint32_t)metadata_number(argument, ".offset"));
        buffer_append(&listing->item, kind.start, kind.length);
        buffer_append(&listing->item, place, (size_t)(end - place));
        row_add(&row);
        row_add_pairs(&row, argument,
                      (const char *const[]){".offset", ".size", ".value_kind", NULL});
        row_end(&row);
    }
}

static void put_sleds(struct listing *listing, const struct code_object *object,
                      const struct kernel *kernel) {
    struct buffer *const out = &listing->out;
    out->failed |= !sleds_find(object, kernel, &listing->sleds);
    const struct sled *const sleds = listing->sleds.data;
    for (size_t i = 0; i < listing->sleds.size / sizeof *sleds; i++) {
        buffer_printf(out, "  sled %-5zu ", i);
        put_printable(out, sleds[i].name);
        buffer_printf(out, "%s%zu word%s at 0x%zx", sleds[i].name.length ? ": " : "",
                      sleds[i].words, plural(sleds[i].words), 4 * sleds[i].at);
        if (sleds[i].used)
            buffer_printf(out, ", with a body of %zu", sleds[i].used);
        buffer_puts(out, "\n");
    }
}

static void put_findings(struct buffer *out, struct finding_range range, bool with_notes) {
    for (size_t i = range.first; i < range.end; i++) {
        const struct finding *const finding = findings_at(range.findings, i);
        const char *const remedy = finding_remedy(range.findings, finding);
        if (finding->is_fault || with_notes)
            buffer_printf(out, "  %s: %s\n%s%s%s", finding->is_fault ? "fault" : "note",
                          finding_text(range.findings, finding), *remedy ? "    help: " : "",
                          remedy, *remedy ? "\n" : "");
    }
}

static void put_kernel(struct listing *listing, const struct code_object *object,
                       const struct kernel *kernel) {
    const struct code code = code_of_kernel(object, kernel);
    struct buffer *const out = &listing->out;
    buffer_puts(out, listing->brief ? "kernel " : "\nkernel ");
    put_printable(out, kernel->name);
    buffer_puts(out, "\n");
    if (!listing->brief && kernel->code_at)
        buffer_printf(out, "  code       %zu bytes at address 0x%" PRIx64 "\n", kernel->code_size,
                      kernel->code_address);
    if (!listing->brief && kernel->descriptor_at)
        put_descriptor(listing, object, kernel);
    if (!listing->brief && kernel->metadata)
        put_metadata(listing, kernel->metadata);
    if (!listing->brief)
        put_sleds(listing, object, kernel);
    for (struct ds_insn insn = {0}; listing->disassemble && code_next_ds(&code, &insn);)
        buffer_printf(out, "  0x%04zx     %08x %08x  %s\n", 4 * insn.at, insn.words[0],
                      insn.words[1], insn.text);
}

static void put_object(struct listing *listing, const cop_object *object) {
    const struct code_object *const code = &object->code;
    const size_t count = code_object_kernel_count(code);
    const struct note *const note = code->notes.data;
    struct finding_range findings = {&object->findings};
    struct row row = {listing, "metadata"};
    buffer_printf(&listing->out, "code object version %u for %s, %zu kernel%s\n",
                  cop_object_version(object), cop_object_target(object), count, plural(count));
    if (!listing->brief)
        buffer_printf(&listing->out, "  target     %s (%s), sramecc %s, xnack %s\n",
                      code->target.target->name, code->target.target->architecture,
                      feature_state_name(code->target.sramecc),
                      feature_state_name(code->target.xnack));
    if (!listing->brief && note)
        row_add_pairs(&row, &note->root, (const char *const[]){"amdhsa.kernels", NULL});
    row_end(&row);
    finding_range_next(&findings, COP_NONE);
    put_findings(&listing->out, findings, !listing->brief);
    for (size_t i = 0; i < count; i++) {
        finding_range_next(&findings, i);
        if (!listing_shows(listing, object, i))
            continue;
        put_kernel(listing, code, code_object_kernel(code, i));
        put_findings(&listing->out, findings, !listing->brief);
    }
}

static void put_member(struct listing *listing, const struct listed_member *listed) {
    const struct member *const member = container_member(listing->container, listed->index);
    const struct bundle_place *const bundle =
        container_bundle_of(listing->container, listed->index);
    struct buffer *const out = &listing->out;
    if (bundle)
        buffer_printf(out, "\nmember %zu: %s, %zu bytes, in %s bundle %zu\n", listed->index,
                      container_id(listing->container, listed->index), member->size,
                      bundle->form.version ? method_names[bundle->form.method] : "plain",
                      member->bundle);
    if (listed->object)
        put_object(listing, listed->object);
    else if (listed->problem)
        buffer_puts(out, "unreadable\n");
    else
        buffer_printf(out, "%s, not a code object\n", listed->description);
}

static void begin(struct listing *listing) {
    const struct container *const container = listing->container;
    const size_t bundles = container_bundle_count(container);
    const size_t members = container_count(container);
    put_printable(&listing->out, text_of(listing->path));
    buffer_puts(&listing->out, ": ");
    if (container->kind == FILE_HOST)
        buffer_printf(&listing->out, "%s, whose .hip_fatbin has ",
                      file_describe(container->bytes, container->size));
    if (bundles)
        buffer_printf(&listing->out, "%zu offload bundle%s with %zu member%s\n", bundles,
                      plural(bundles), members, plural(members));
}

static void end(struct listing *listing, const struct findings *of_file) {
    struct buffer *const out = &listing->out;
    buffer_puts(out, findings_count(of_file) ? "\nthis machine\n" : "");
    put_findings(out, (struct finding_range){of_file, 0, findings_count(of_file)}, true);
    buffer_printf(out, "\n%zu kernel%s, ", listing->kernels, plural(listing->kernels));
    if (listing->unreadable)
        buffer_printf(out, "%zu unreadable member%s, ", listing->unreadable,
                      plural(listing->unreadable));
    buffer_printf(out, "%zu fault%s\n", listing->faults, plural(listing->faults));
}

const struct listing_format inspect_table = {begin, put_member, end};
